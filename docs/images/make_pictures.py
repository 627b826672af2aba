#!/usr/bin/env python3
"""Makes the README's pictures of the example level, beside this script. Needs the viewer, and Pillow."""

import argparse
import json
import subprocess
import tempfile
from pathlib import Path

from PIL import Image

FOLDER = Path(__file__).resolve().parent

PICTURES: dict[str, list[str]] = {
    "flat-ambient": ["--flat-ambient"],
    "probes": ["--show-lightmaps", "off"],
    "lightmaps": [],
    "probe-view": ["--show-lightmaps", "off", "--probes", "irradiance", "--slice", "y=0.75", "--weights"],
    "reference": ["--reference", "--paths", "256"],
}

# The automatic probes do not set the gallery apart from the courtyard that it opens on.
REFLECTION_PROBES = [
    {"position": [-1.4, 1.2, 2.7], "resolution": 128, "box": {"min": [-5, 0, -3], "max": [0, 3.6, 8]}},
    {"position": [3.8, 0.4, 2.1], "resolution": 128, "box": {"min": [0, 0, -1], "max": [10, 12, 8]}},
    {"position": [-3, 1.7, -5.5], "resolution": 32, "box": {"min": [-10, 0, -8], "max": [-0.12, 4.8, -3.12]}},
]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", nargs="?", type=Path, default=FOLDER.parent.parent / "build", help="the build folder")
    build: Path = parser.parse_args().build
    scene = str(build / "example/level.glb")
    example = json.loads((build / "example/level.json").read_text())

    with tempfile.TemporaryDirectory() as scratch:
        baked, shot = f"{scratch}/level.probes", f"{scratch}/shot.png"
        changes = {"reflection_probes": REFLECTION_PROBES, "lightmaps": {"texel_size": 0.12}}
        Path(f"{scratch}/level.json").write_text(json.dumps({**example, **changes}))
        settings = ["-c", f"{scratch}/level.json"]
        # Finer than the example's own spacing, since here the probes light the walls too.
        subprocess.run([str(build / "bin/probe-bake"), scene, *settings, "--spacing", "0.5", "-o", baked], check=True)
        view = [str(build / "bin/probe-view"), scene, baked, *settings, "--size", "720x405", "--exposure", "-1.2"]
        for name, flags in PICTURES.items():
            subprocess.run([*view, "--character", "-2.55,1,2.95", "--screenshot", shot, *flags], check=True)
            with Image.open(shot) as picture:
                picture.convert("RGB").save(FOLDER / f"{name}.jpg", quality=85, subsampling=0, optimize=True)


if __name__ == "__main__":
    main()
