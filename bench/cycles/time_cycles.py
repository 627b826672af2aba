"""Runs inside Blender: the CPU time that Cycles needs to bring each probe of a job to the job's error.

    blender -b -t 1 -P time_cycles.py -- job.json result.json

A probe is an equirectangular panorama projected on SH. The job holds "scene", "settings" (a sky, and directional,
point and area lights, as in a settings file), "positions" and "error". Cycles is not charged for loading the scene, for
the fixed cost of a render call, or for the projection.
"""
import json
import math
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix, Vector
from numpy.typing import NDArray

Array = NDArray[np.float64]
SEEDS = 12
WIDTHS = [8, 16, 32, 64, 128, 256]
PATHS_PER_PIXEL = 4


def z_up(point: list[float]) -> Any:
    return Vector((point[0], -point[2], point[1]))


def make_diffuse(material: Any) -> None:
    """Swaps the importer's Principled BSDF for libprobe's default model: Lambert, emission and alpha."""
    tree = material.node_tree
    principled = next(node for node in tree.nodes if node.type == "BSDF_PRINCIPLED")

    def node(kind: str, *feeds: Any) -> Any:
        """A feed is a node, the name of an input of the Principled BSDF, or a number."""
        made = tree.nodes.new("ShaderNode" + kind)
        for socket, feed in zip(made.inputs, feeds):
            if isinstance(feed, float):
                socket.default_value = feed
            elif not isinstance(feed, str):
                tree.links.new(feed.outputs[0], socket)
            elif not principled.inputs[feed].is_linked:
                socket.default_value = principled.inputs[feed].default_value
            else:
                link = principled.inputs[feed].links[0]
                # Blender 3.4's importer takes a Mix node's number where it means its colour.
                tree.links.new(link.from_node.outputs[2] if link.from_node.type == "MIX" else link.from_socket, socket)
        return made

    surface = node("AddShader", node("BsdfDiffuse", "Base Color"), node("Emission", "Emission", "Emission Strength"))
    if material.blend_method == "CLIP":
        is_kept = node("Math", "Alpha", material.alpha_threshold)
        is_kept.operation = "GREATER_THAN"
        surface = node("MixShader", is_kept, node("BsdfTransparent"), surface)
    elif material.blend_method != "OPAQUE":
        surface = node("MixShader", "Alpha", node("BsdfTransparent"), surface)
    tree.links.new(surface.outputs[0], tree.get_output_node("CYCLES").inputs["Surface"])


def import_level(path: str) -> None:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    setattr(np, "bool", bool)  # The importer of Blender 3.4 predates NumPy 1.24.
    bpy.ops.import_scene.gltf(filepath=path, import_shading="FLAT")
    for material in bpy.data.materials:
        make_diffuse(material)
    for image in bpy.data.images:
        image.alpha_mode = "CHANNEL_PACKED"
    for lamp in bpy.data.lights:
        lamp.energy *= 683  # The importer turns lumens into watts, but leaves emission as it is.


def place(data: Any) -> Any:
    placed = bpy.data.objects.new(data.name, data)
    bpy.context.scene.collection.objects.link(placed)
    return placed


def lamp_pose(light: dict[str, Any]) -> Any:
    """With +X to the right of the lamp's frame, and +Y up."""
    forward = z_up(light.get("direction", [0, -1, 0])).normalized()
    right = forward.cross(Vector((0, 0, 1)))
    right = right.normalized() if right.length > 1e-4 else Vector((1, 0, 0))
    turn = Matrix((right, right.cross(forward), -forward)).transposed().to_4x4()
    return (Matrix.Translation(z_up(light.get("position", [0, 0, 0]))) @ turn
            @ Matrix.Rotation(math.radians(light.get("rotation", 0)), 4, "Z"))


def add_lamp(light: dict[str, Any]) -> None:
    lamp = bpy.data.lights.new("lamp", {"directional": "SUN", "point": "POINT", "area": "AREA"}[light["type"]])
    lamp.color, pose = light.get("color", [1, 1, 1]), lamp_pose(light)
    if lamp.type == "SUN":
        lamp.energy, lamp.angle = light["intensity"], 0
    elif lamp.type == "AREA":
        is_disc = light.get("shape") == "disc"
        lamp.shape, (lamp.size, lamp.size_y) = "ELLIPSE" if is_disc else "RECTANGLE", light["size"]
        # Before Blender 4.0, the radiance is a quarter of the power over the area.
        lamp.energy = 4 * light["intensity"] * lamp.size * lamp.size_y * (math.pi / 4 if is_disc else 1)
    else:
        lamp.energy, lamp.shadow_soft_size = 4 * math.pi * light["intensity"], 0
    if "ies" in light:
        lamp.use_nodes = True
        profile = lamp.node_tree.nodes.new("ShaderNodeTexIES")
        profile.mode, profile.filepath = "EXTERNAL", light["ies"]
        profile.inputs["Strength"].default_value = 177.83 / (4 * math.pi)  # Cycles divides candela by this.
        lamp.node_tree.links.new(profile.outputs[0], lamp.node_tree.nodes["Emission"].inputs["Strength"])
        pose @= Matrix.Rotation(math.pi / 2, 4, "Z")  # Its first plane is along -Y.
    place(lamp).matrix_world = pose


def light_level(settings: dict[str, Any]) -> int:
    """Returns the width of the sky image, or 0."""
    for light in settings.get("lights", []):
        add_lamp(light)

    sky = settings.get("sky", {})
    world = bpy.context.scene.world = bpy.data.worlds.new("sky")
    world.use_nodes = True
    colour, strength = world.node_tree.nodes["Background"].inputs[:2]
    colour.default_value, strength.default_value = (*sky.get("color", [0, 0, 0]), 1), sky.get("intensity", 1)
    if "image" not in sky:
        return 0
    texture = world.node_tree.nodes.new("ShaderNodeTexEnvironment")
    texture.image, texture.interpolation = bpy.data.images.load(sky["image"]), "Closest"
    world.node_tree.links.new(texture.outputs["Color"], colour)
    return int(texture.image.size[0])


def configure_cycles() -> None:
    """No clamp, denoiser or bounce limit that matters, as in libprobe."""
    scene = bpy.context.scene
    scene.render.engine, scene.render.use_persistent_data = "CYCLES", True
    scene.render.use_compositing = scene.render.use_sequencer = False
    for name, value in {"file_format": "OPEN_EXR", "color_depth": "32", "exr_codec": "NONE"}.items():
        setattr(scene.render.image_settings, name, value)
    for option, setting in {
        "use_denoising": False, "use_adaptive_sampling": False, "sample_clamp_indirect": 0,
        "light_sampling_threshold": 0, "max_bounces": 64, "diffuse_bounces": 64, "transparent_max_bounces": 64,
        "pixel_filter_type": "BOX", "sample_offset": PATHS_PER_PIXEL,  # Sample 0 is always at the pixel's centre.
    }.items():
        setattr(scene.cycles, option, setting)
    camera = bpy.data.cameras.new("probe")
    camera.type, camera.cycles.panorama_type, camera.clip_start, camera.clip_end = "PANO", "EQUIRECTANGULAR", 1e-4, 1e6
    scene.camera = place(camera)
    scene.camera.rotation_euler = (math.pi / 2, 0, -math.pi / 2)


def project(pixels: Array) -> Array:
    """SH of a panorama, with band 1 scaled by 2/3, so that the probe error is a plain norm."""
    height, width, _ = pixels.shape
    edges = np.linspace(-1, 1, height + 1)[:, None] * math.pi / 2
    latitude, longitude = (edges[1:] + edges[:-1]) / 2, (np.arange(width) + 0.5) * 2 * math.pi / width
    ring = np.cos(latitude)
    axes = [np.sin(latitude) + 0 * longitude, ring * np.sin(longitude), ring * np.cos(longitude)]
    basis = np.array([np.full((height, width), 0.282095)] + [2 / 3 * 0.488603 * axis for axis in axes])
    return np.tensordot(basis * np.diff(np.sin(edges), axis=0) * 2 * math.pi / width, pixels, 2)


def render(width: int, paths_per_pixel: int, seed: int) -> tuple[Array, float]:
    """The probe at the camera, and the CPU seconds of the call."""
    scene = bpy.context.scene
    scene.render.resolution_x, scene.render.resolution_y = width, width // 2
    scene.cycles.samples, scene.cycles.seed = paths_per_pixel, seed
    start = time.process_time()
    bpy.ops.render.render()
    seconds = time.process_time() - start
    with tempfile.TemporaryDirectory() as folder:
        bpy.data.images["Render Result"].save_render(f"{folder}/probe.exr")
        image = bpy.data.images.load(f"{folder}/probe.exr")
        pixels = np.empty((width // 2, width, 4), np.float32)
        image.pixels.foreach_get(pixels.ravel())
        bpy.data.images.remove(image)
    return project(pixels[:, :, :3].astype(np.float64)), seconds


def time_probe(goal: float, sky_width: int) -> dict[str, float]:
    fixed_cost = min(render(8, 1, seed)[1] for seed in range(4))
    # A panorama as wide as the sky image sees each of its texels, the sun too, exactly once.
    wide, per_pixel = (sky_width, 1) if sky_width else (WIDTHS[-1], PATHS_PER_PIXEL)
    truth, seconds = render(wide, per_pixel, 0)
    wide_paths, scale = wide * wide // 2 * per_pixel, float(np.linalg.norm(truth[0])) or 1.0

    paths, error = 0.0, 0.0
    for width in WIDTHS:
        runs = np.array([render(width, PATHS_PER_PIXEL, seed + 1)[0] for seed in range(SEEDS)])
        spread = float(np.sqrt(runs.var(axis=0, ddof=1).sum())) / scale
        # Runs that agree only because all of them missed the sun are not converged.
        miss = float(np.linalg.norm(runs.mean(axis=0) - truth)) / scale
        last_paths, last_error = paths, error
        paths, error = width * width // 2 * PATHS_PER_PIXEL, miss if miss > 4 * goal + spread else spread
        if error <= goal:
            break
    if error > goal:
        paths *= (error / goal) ** 2
    elif last_paths and error:
        paths = last_paths * (paths / last_paths) ** (math.log(last_error / goal) / math.log(last_error / error))
    if sky_width:
        paths = min(paths, wide_paths)
    return {"paths": paths, "seconds": paths * (seconds - fixed_cost) / wide_paths}


def main(job_file: str, result_file: str) -> None:
    job = json.loads(Path(job_file).read_text())
    import_level(job["scene"])
    sky_width = light_level(job["settings"])
    configure_cycles()
    results = []
    for position in job["positions"]:
        bpy.context.scene.camera.location = z_up(position)
        results.append(time_probe(job["error"], sky_width))
    Path(result_file).write_text(json.dumps({"version": bpy.app.version_string, "probes": results}))


if __name__ == "__main__":
    main(*sys.argv[sys.argv.index("--") + 1:])
