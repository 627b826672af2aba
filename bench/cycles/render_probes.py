"""Runs inside Blender: what Cycles finds at each probe of a job, twice, so that the difference shows its noise.

    blender -b -t 1 -P render_probes.py -- job.json result.json

The job holds "scene", "settings" and "positions". A panorama does not see lamps, so it holds their bounced light.
"""
import json
import sys
from pathlib import Path

import bpy

sys.path.append(str(Path(__file__).parent))
from time_cycles import configure_cycles, import_level, light_level, render, z_up  # noqa: E402


def main(job_file: str, result_file: str) -> None:
    job = json.loads(Path(job_file).read_text())
    import_level(job["scene"])
    light_level(job["settings"])
    configure_cycles()
    probes = []
    for position in job["positions"]:
        bpy.context.scene.camera.location = z_up(position)
        # project() scales band 1 by 2/3, and its axes are our y, -z and -x.
        probes.append([(render(256, 8, seed)[0] * [[1], [1.5], [-1.5], [-1.5]]).tolist() for seed in (1, 2)])
    Path(result_file).write_text(json.dumps({"version": bpy.app.version_string, "probes": probes}))


if __name__ == "__main__":
    main(*sys.argv[sys.argv.index("--") + 1:])
