"""Runs inside Blender: the CPU time and the median noise of Cycles's own bake of a lightmap, on the texels of ours.

    blender -b -t 1 -P time_lightmap.py -- job.json result.json

The job holds "folder" (from probe-export --to gltf, with one page), "settings", "darkest_lux" and "samples". Cycles is
not charged for loading the scene, or for the fixed cost of a bake call.
"""
import json
import math
import struct
import sys
import time
from pathlib import Path

import bpy
import numpy as np

sys.path.append(str(Path(__file__).parent))
from time_cycles import Array, configure_cycles, import_level, light_level  # noqa: E402


def read_page(folder: Path) -> Array:
    """In lux, with Blender's order of rows."""
    page, = json.loads((folder / "gltf.json").read_text())["lightmaps"]
    file = (folder / page["irradiance"]).read_bytes()
    width, height = struct.unpack_from("<2I", file, 20)
    words = np.frombuffer(file, np.uint32, width * height, struct.unpack_from("<Q", file, 80)[0]).reshape(height, width)
    step = page["scale"] * 2.0 ** ((words >> 27).astype(np.float64) - 24)
    lux: Array = np.stack([(words >> shift & 511) * step for shift in (0, 9, 18)], axis=-1)[::-1]
    return lux


def join_lit_objects() -> None:
    """Into one, with the page's coordinates, since Cycles loads the whole scene again for each object that it bakes."""
    bpy.ops.object.select_all(action="DESELECT")
    for placed in bpy.data.objects:
        if not (rectangle := placed.get("libprobe_lightmap")):
            continue
        mesh = placed.data = placed.data.copy()
        layer = mesh.uv_layers[rectangle["texCoord"]]
        uvs = np.empty((len(layer.data), 2), np.float32)
        layer.data.foreach_get("uv", uvs.ravel())
        # The importer turns v over, and gives (0, 0) to a primitive without the set, which then covers no texel.
        on_page = (uvs * [1, -1] + [0, 1]) * list(rectangle["scale"]) + list(rectangle["offset"])
        mesh.uv_layers.new(name="page").data.foreach_set("uv", (on_page * [1, -1] + [0, 1]).ravel())
        placed.select_set(True)
        bpy.context.view_layer.objects.active = placed
    bpy.ops.object.join()


def bake(height: int, width: int, samples: int, seed: int) -> tuple[Array, float]:
    """Lux, with NaN where no triangle is, and the CPU seconds of the call."""
    image = bpy.data.images.new("page", width, height, alpha=True, float_buffer=True)
    for material in bpy.data.materials:
        nodes = material.node_tree.nodes
        nodes.active = nodes.new("ShaderNodeTexImage")
        nodes.active.image = image
    bpy.context.scene.cycles.samples, bpy.context.scene.cycles.seed = samples, seed
    start = time.process_time()
    bpy.ops.object.bake(type="DIFFUSE", pass_filter={"DIRECT", "INDIRECT"}, margin=0, uv_layer="page", use_clear=True)
    seconds = time.process_time() - start
    pixels = np.empty((height, width, 4), np.float32)
    image.pixels.foreach_get(pixels.ravel())
    return np.where(pixels[:, :, 3:] > 0, math.pi * pixels[:, :, :3].astype(np.float64), np.nan), seconds


def main(job_file: str, result_file: str) -> None:
    job = json.loads(Path(job_file).read_text())
    ours = read_page(Path(job["folder"]))
    import_level(str(Path(job["folder"], "lit.glb")))
    light_level(job["settings"])
    configure_cycles()
    join_lit_objects()
    height, width, _ = ours.shape
    fixed_cost = bake(height, width, 1, 0)[1]
    (a, seconds), (b, _) = (bake(height, width, job["samples"], seed) for seed in (1, 2))

    lit = np.isfinite(a[:, :, 0]) & (ours.sum(axis=2) > 0)
    scale = np.maximum(np.linalg.norm(ours[lit], axis=1), math.sqrt(3) * job["darkest_lux"])
    noise = np.linalg.norm((a - b)[lit], axis=1) / math.sqrt(2) / scale
    Path(result_file).write_text(json.dumps({
        "version": bpy.app.version_string,
        "seconds": (seconds - fixed_cost) * job["samples"] / (job["samples"] - 1),
        "noise": float(np.median(noise)),
        "ratio": float((a + b)[lit].sum() / 2 / ours[lit].sum())}))


if __name__ == "__main__":
    main(*sys.argv[sys.argv.index("--") + 1:])
