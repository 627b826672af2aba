#!/usr/bin/env python3
"""Makes the manual's pictures of the example level, beside this script. Needs the viewer, and Pillow."""

import argparse
import itertools
import json
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

from PIL import Image

FOLDER = Path(__file__).resolve().parent
CHARACTER = ["--character", "-2.55,1,2.95"]
DAYLIGHT = ["--exposure", "-1.2"]

# The automatic probes do not set the gallery apart from the courtyard that it opens on.
REFLECTION_PROBES = [
    {"position": [-1.4, 1.2, 2.7], "resolution": 128, "box": {"min": [-5, 0, -3], "max": [0, 3.6, 8]}},
    {"position": [3.8, 0.4, 2.1], "resolution": 128, "box": {"min": [0, 0, -1], "max": [10, 12, 8]}},
    {"position": [-3, 1.7, -5.5], "resolution": 32, "box": {"min": [-10, 0, -8], "max": [-0.12, 4.8, -3.12]}},
]


class Bake:
    """The example level, baked with one of its settings files and some changes to it."""

    def __init__(self, build: Path, scratch: Path, settings: str, changes: dict[str, object], *flags: str) -> None:
        self.programs, self.folder = build / "bin", Path(tempfile.mkdtemp(dir=scratch))
        changed, baked = self.folder / "level.json", self.folder / "level.probes"
        changed.write_text(json.dumps(json.loads((build / "example" / settings).read_text()) | changes))
        scene = build / "example/level.glb"
        subprocess.run([self.programs / "probe-bake", scene, "-c", changed, "-o", baked, *flags], check=True)
        self.files: list[str | Path] = [scene, baked, "-c", changed]

    def picture(self, *flags: str, size: str = "720x405") -> Image.Image:
        shot = self.folder / "shot.png"
        command = [self.programs / "probe-view", *self.files, "--size", size, "--screenshot", shot, *flags]
        subprocess.run(command, check=True)
        with Image.open(shot) as picture:
            return picture.convert("RGB")


def save(name: str, *pictures: Image.Image) -> None:
    """Side by side."""
    gap, (width, height) = 4, pictures[0].size
    strip = Image.new("RGB", (len(pictures) * (width + gap) - gap, height), "white")
    for index, picture in enumerate(pictures):
        strip.paste(picture, (index * (width + gap), 0))
    strip.save(FOLDER / f"{name}.jpg", quality=85, subsampling=0, optimize=True)


def lightmaps(build: Path, scratch: Path) -> None:
    changes: dict[str, object] = {"reflection_probes": REFLECTION_PROBES, "lightmaps": {"texel_size": 0.12}}
    # Finer than the example's own spacing, since here the probes light the walls too.
    final = Bake(build, scratch, "level.json", changes, "--spacing", "0.5")
    preview = Bake(build, scratch, "level.json", changes, "--preview")
    view, probes_alone = [*CHARACTER, *DAYLIGHT], ["--show-lightmaps", "off"]
    save("lightmaps", final.picture(*view))
    save("reference", final.picture(*view, "--reference", "--paths", "256"))
    save("flat-ambient", final.picture(*view, "--flat-ambient"))
    save("probes", final.picture(*view, *probes_alone))
    save("probe-view", final.picture(*view, *probes_alone, "--probes", "irradiance", "--slice", "y=0.75", "--weights"))
    save("charts", *(final.picture(*view, "--show-lightmaps", shown, size="480x270") for shown in ("charts", "light")))
    save("preview-and-final", *(bake.picture(*view, size="480x270") for bake in (preview, final)))


def day_and_night(build: Path, scratch: Path) -> None:
    changes: dict[str, object] = {"reflection_probes": REFLECTION_PROBES[:2], "lightmaps": {"texel_size": 0.25}}
    bake = Bake(build, scratch, "day-and-night.json", changes, "--error", "0.06")
    mixes = [
        ["--hour", "7", *DAYLIGHT],
        ["--hour", "10", *DAYLIGHT],
        ["--hour", "17.5", "--exposure", "0"],
        ["--hour", "23", "--groups", "lanterns=1", "--exposure", "2"],
        ["--hour", "23", "--groups", "desk=0,study=0", "--exposure", "4"],
    ]
    save("day-and-night", *(bake.picture(*CHARACTER, *mix, size="280x280") for mix in mixes))


def probes(build: Path, scratch: Path) -> None:
    volume = {"min": [-10, 0, -8], "max": [10, 4, 8], "spacing": 4, "adaptive": {"min_spacing": 0.25}}
    bricks = Bake(build, scratch, "level.json", {"volumes": [volume]}, "--no-reflections", "--error", "0.06")
    above = ["--camera", "0,19,9", "--look-at", "0,0,0.5", "--slice", "y=1.5", "--cut", "--no-character"]
    save("bricks", bricks.picture(*above, "--bricks", *DAYLIGHT))
    grid = Bake(build, scratch, "level.json", {}, "--no-reflections", "--spacing", "1")
    store = ["--camera", "-9.3,1.7,7.3", "--look-at", "-5.5,1.7,3", "--fov", "70", *DAYLIGHT, "--no-character"]
    save("leak", grid.picture(*store, "--no-leak-guard", size="480x270"), grid.picture(*store, size="480x270"))
    lantern = {"position": [-2.4, 2.2, 2], "color": [1, 0.66, 0.36], "intensity": 2, "radius": 0.05}
    lit = Bake(build, scratch, "level.json", {"lights": [lantern], "lightmaps": {"texel_size": 0.2}}, "--preview")
    lamp = ["--panel", "place", "--select", "lights/0", "--compare", "split", "--paths", "64", "--no-character"]
    save("first-level", lit.picture(*lamp, *DAYLIGHT, size="1100x620"))


def stage(build: Path, scratch: Path, lights: list[dict[str, object]], **changes: object) -> Bake:
    """The gallery by night and in plain grey, with nothing but these lamps."""
    dark: dict[str, object] = {"sky": {"color": [0, 0, 0]}, "scene_lights": {"scale": 0}, "reflection_probes": [],
                               "material_overrides": [{"names": ["*"], "color": [0.5] * 3, "emission": [0] * 3}]}
    return Bake(build, scratch, "level.json", dark | {"lights": lights, "lightmaps": {"texel_size": 0.1}} | changes)


def band2(build: Path, scratch: Path) -> None:
    panel: dict[str, object] = {"type": "area", "mode": "baked", "size": [1.5, 2], "temperature": 5500}
    panels = [panel | {"position": [-2.55, 1.6, -1.5], "direction": [0, 0, 1], "intensity": 20},
              panel | {"position": [-2.55, 1.6, 7.4], "direction": [0, 0, -1], "intensity": 14}]
    bake = stage(build, scratch, panels, band2=True)
    view = [*CHARACTER, "--camera", "-0.4,1.2,2.95", "--look-at", "-2.55,1,2.95", "--fov", "55", "--no-specular",
            "--roughness", "1", "--metallic", "0", "--exposure", "0"]
    modes = (["--basis", "zh3"], ["--basis", "band2"], ["--reference", "--paths", "512"])
    save("band2", *(bake.picture(*view, *mode, size="300x400") for mode in modes))


def lamps(build: Path, scratch: Path) -> None:
    profile, cookie = scratch / "downlight.ies", scratch / "window.png"
    profile.write_text("IESNA:LM-63-2002\nTILT=NONE\n1 -1 1 10 1 1 2 0 0 0\n1 1 10\n0 10 20 25 30 40 45 50 60 90\n0\n"
                       "9 10 8 3 2.5 5 4.5 1 0.3 0\n")
    panes = Image.new("L", (128, 128))
    for x, y in itertools.product((22, 67), repeat=2):
        panes.paste(255, (x, y, x + 39, y + 39))
    panes.convert("RGB").save(cookie)
    above: dict[str, object] = {"position": [-4.7, 2.8, 2], "intensity": 1}
    spot: dict[str, object] = {"type": "spot", "position": [-2.6, 2, 2], "direction": [-1, -0.3, 0], "intensity": 15}
    candle_to_shade = ((3.2, 1900), (2, 4000), (0.8, 10000))
    each: list[list[dict[str, object]]] = [
        [{"type": "area", "position": [-4.6, 2.6, 2], "size": [0.4, 2], "intensity": 8}],
        [above | {"ies": str(profile)}],
        [spot | {"cookie": str(cookie), "outer_cone": 35, "inner_cone": 34}],
        [above | {"position": [-4.6, 1.6, z], "temperature": kelvin} for z, kelvin in candle_to_shade],
    ]
    view = ["--camera", "-0.8,1.6,2", "--look-at", "-5,1.4,2", "--fov", "55", "--no-character", "--exposure", "0"]
    save("lamps", *(stage(build, scratch, lights, error=0.05).picture(*view, size="300x300") for lights in each))


SETS: dict[str, Callable[[Path, Path], None]] = {
    each.__name__: each for each in (lightmaps, day_and_night, probes, band2, lamps)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", nargs="?", type=Path, default=FOLDER.parent.parent / "build", help="the build folder")
    parser.add_argument("--only", choices=SETS, help="one set of pictures")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for name in [arguments.only] if arguments.only else SETS:
            SETS[name](arguments.build, Path(scratch))


if __name__ == "__main__":
    main()
