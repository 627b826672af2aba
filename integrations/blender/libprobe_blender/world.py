"""The scene's world as a sky of libprobe: a colour, its own image, or a panorama that Cycles renders."""
import math
import shutil
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from mathutils import Vector

from .borrowing import Borrowed
from .color_space import to_rec709
from .glb import Y_UP, Json
from .gltf_graphs import is_missing
from .problems import Failure
from .shader_nodes import add_node, source, surface_of, tree_of, upstream

_PANORAMA_WIDTH, _WIDEST_PANORAMA = 512, 2048
_LINEAR_SPACES = ("Linear Rec.709", "Non-Color")


def convert_world(world: Any, folder: Path) -> tuple[Json, list[Json]]:
    """The setting "sky", whose image it writes into `folder`, and the suns of the world's Sky Textures."""
    if world is None or not world.cycles_visibility.diffuse:
        return {"color": [0, 0, 0]}, []
    if tree_of(world) is None:
        return {"color": to_rec709(world.color).tolist()}, []
    surface = surface_of(world.node_tree)
    if surface is None or (shader := source(surface)) is None:
        return {"color": [0, 0, 0]}, []
    for node in upstream(surface):
        if node.type == "TEX_ENVIRONMENT" and is_missing(node.image):
            raise Failure(f'The world "{world.name}" lacks the image of its {node.name}. '
                          "Use File > External Data > Find Missing Files.")
    if shader.type == "BACKGROUND" and not shader.inputs["Strength"].is_linked:
        color, intensity = shader.inputs["Color"], {"intensity": max(shader.inputs["Strength"].default_value, 0)}
        if source(color) is None:
            return {"color": to_rec709(color.default_value).tolist()} | intensity, []
        if sky := _copy_image(source(color), folder):
            return sky | intensity, []
    with Borrowed() as borrowed:
        rendered = _render(_Studio(world, borrowed), folder)
    return rendered


def _copy_image(node: Any, folder: Path) -> Json | None:
    """If the baker can read it as it is."""
    if node.type != "TEX_ENVIRONMENT" or node.projection != "EQUIRECTANGULAR":
        return None
    image, turn = node.image, _turn_about_z(source(node.inputs["Vector"]))
    suffix = Path(image.filepath).suffix.lower()
    if (turn is None or suffix not in (".hdr", ".exr") or image.source != "FILE" or image.is_dirty
            or image.colorspace_settings.name not in _LINEAR_SPACES):
        return None
    file = folder / f"sky{suffix}"
    if image.packed_file:
        file.write_bytes(image.packed_file.data)
    else:
        shutil.copyfile(bpy.path.abspath(image.filepath, library=image.library), file)
    return {"image": file.name, "rotation": math.degrees(turn)}


def _turn_about_z(mapping: Any) -> float | None:
    """Of the picture, if that is all that this node does."""
    if mapping is None:
        return 0
    if mapping.type != "MAPPING" or any(socket.is_linked for socket in mapping.inputs[1:]):
        return None
    vector, location, rotation, scale = mapping.inputs
    is_of_direction = vector.is_linked and vector.links[0].from_socket.name == "Generated"
    x, y, z = rotation.default_value
    if not is_of_direction or any(location.default_value) or x or y or tuple(scale.default_value) != (1, 1, 1):
        return None
    return float(z if mapping.vector_type == "TEXTURE" else -z)


class _Studio:
    """An empty scene with a copy of the world, which shows the camera what it would show a diffuse ray."""

    def __init__(self, world: Any, borrowed: Borrowed) -> None:
        self._borrowed = borrowed
        self._scene = scene = borrowed.own(bpy.data.scenes.new("libprobe sky"))
        scene.world = borrowed.own(world.copy())
        scene.world.cycles_visibility.camera = True
        scene.world.cycles.sampling_method = "NONE"
        tree = scene.world.node_tree
        for link in [link for link in tree.links if link.from_node.type == "LIGHT_PATH"]:
            value = add_node(tree, "Value").outputs[0]
            value.default_value = link.from_socket.name == "Is Diffuse Ray"
            tree.links.new(value, link.to_socket)
        self.nodes = upstream(surface_of(tree))

        scene.render.engine = "CYCLES"
        scene.render.image_settings.file_format, scene.render.image_settings.color_depth = "OPEN_EXR", "32"
        scene.render.image_settings.color_management = "OVERRIDE"
        scene.render.image_settings.linear_colorspace_settings.name = "Linear Rec.709"
        scene.cycles.use_denoising = scene.cycles.use_adaptive_sampling = False
        scene.cycles.pixel_filter_type = "BOX"
        self._lens = borrowed.own(bpy.data.cameras.new("libprobe sky"))
        scene.camera = borrowed.own(bpy.data.objects.new("libprobe sky", self._lens))
        scene.collection.objects.link(scene.camera)

    def write_panorama(self, file: Path, width: int, samples: int) -> None:
        self._lens.type, self._lens.panorama_type = "PANO", "EQUIRECTANGULAR"
        self._scene.camera.rotation_euler = (math.pi / 2, 0, -math.pi / 2)  # +X is in the middle.
        self._shoot(file, width, width // 2, samples)

    def irradiance_from(self, toward: Vector, angle: float, file: Path) -> Vector:
        """Of a square of the sky that is `angle` wide. It is flat enough to weigh all pixels alike."""
        self._lens.type, self._lens.sensor_width, self._lens.lens = "PERSP", 1, 0.5 / math.tan(angle / 2)
        self._scene.camera.rotation_euler = toward.to_track_quat("-Z", "Y").to_euler()
        self._shoot(file, 32, 32, 16)
        pixels = np.array(self._borrowed.own(bpy.data.images.load(str(file))).pixels).reshape(-1, 4)
        return Vector(to_rec709(pixels.mean(axis=0)) * angle ** 2)

    def _shoot(self, file: Path, width: int, height: int, samples: int) -> None:
        render = self._scene.render
        render.resolution_x, render.resolution_y, self._scene.cycles.samples = width, height, samples
        bpy.ops.render.render(scene=self._scene.name)
        result = next(image for image in bpy.data.images if image.type == "RENDER_RESULT")
        result.save_render(str(file), scene=self._scene)


def _render(studio: _Studio, folder: Path) -> tuple[Json, list[Json]]:
    file, suns = folder / "sky.exr", []
    for node in studio.nodes:
        if node.type != "TEX_SKY" or node.sky_type in ("PREETHAM", "HOSEK_WILKIE") or not node.sun_disc:
            continue
        # The disc is smaller than a texel, so it is measured by itself and becomes a lamp.
        up, around = node.sun_elevation, node.sun_rotation
        toward = Vector((math.sin(around) * math.cos(up), math.cos(around) * math.cos(up), math.sin(up)))
        with_disc = studio.irradiance_from(toward, 1.1 * node.sun_size, file)
        node.sun_disc = False
        lux = np.maximum(with_disc - studio.irradiance_from(toward, 1.1 * node.sun_size, file), 0)
        if lux.max() > 0:
            suns.append({"type": "directional", "direction": list(Y_UP.to_3x3() @ -toward),
                         "color": (lux / lux.max()).tolist(), "intensity": float(lux.max()),
                         "angular_diameter": math.degrees(node.sun_size)})
    widest = max([_PANORAMA_WIDTH] + [node.image.size[0] for node in studio.nodes if node.type == "TEX_ENVIRONMENT"])
    width = min(widest, _WIDEST_PANORAMA)
    studio.write_panorama(file, width, 4 * math.ceil(widest / width) ** 2)  # So that no texel with a sun is missed.
    return {"image": file.name}, suns
