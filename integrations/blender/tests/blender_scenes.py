"""Scenes that are made in Blender, and what Cycles makes of their light."""
import math
from pathlib import Path
from typing import Any

import bmesh
import bpy
import numpy as np
from mathutils import Matrix


def link(name: str, data: Any, location: Any = (0, 0, 0), rotation: Any = (0, 0, 0), scale: Any = (1, 1, 1)) -> Any:
    obj = bpy.data.objects.new(name, data)
    obj.location, obj.rotation_euler, obj.scale = location, rotation, scale
    bpy.context.scene.collection.objects.link(obj)
    return obj


def with_nodes(owner: Any) -> Any:
    if bpy.app.version < (5, 0):
        owner.use_nodes = True
    return owner.node_tree


def shader_node(tree: Any, kind: str, feeds: Any = None, **inputs: Any) -> Any:
    node = tree.nodes.new("ShaderNode" + kind)
    for name, value in inputs.items():
        node.inputs[name.replace("_", " ")].default_value = value
    if feeds:
        tree.links.new(node.outputs[0], feeds)
    return node


def material(name: str, kind: str = "BsdfDiffuse", **inputs: Any) -> Any:
    made = bpy.data.materials.new(name)
    with_nodes(made)
    shader_node(made.node_tree, kind, made.node_tree.nodes["Material Output"].inputs[0], **inputs).name = "Shader"
    return made


def block(name: str, low: Any, high: Any, paint: Any = None) -> Any:
    mesh, cube = bpy.data.meshes.new(name), bmesh.new()
    cube.loops.layers.uv.new()
    bmesh.ops.create_cube(cube, size=1, calc_uvs=True)
    cube.to_mesh(mesh)
    if paint:
        mesh.materials.append(paint)
    return link(name, mesh, np.add(low, high) / 2, scale=np.subtract(high, low))


def lamp(name: str, kind: str, location: Any, rotation: Any = (0, 0, 0), **fields: Any) -> Any:
    data = bpy.data.lights.new(name, kind)
    for field, value in fields.items():
        setattr(data, field, value)
    return link(name, data, location, rotation)


def image(name: str, pixels: Any, file: Path) -> Any:
    height, width, _ = pixels.shape
    made = bpy.data.images.new(name, width, height, float_buffer=file.suffix == ".exr")
    made.pixels = np.insert(pixels, 3, 1, axis=2).ravel().tolist()
    made.filepath_raw, made.file_format = str(file), "OPEN_EXR" if file.suffix == ".exr" else "PNG"
    made.save()
    bpy.data.images.remove(made)
    return bpy.data.images.load(str(file))


def background(**inputs: Any) -> Any:
    world = bpy.context.scene.world = bpy.data.worlds.new("World")
    with_nodes(world)
    return shader_node(world.node_tree, "Background", world.node_tree.nodes["World Output"].inputs[0], **inputs)


def turned_sky(folder: Path, rotation: Any) -> None:
    """Blue, with an orange patch on one side."""
    pixels = np.tile([0.2, 0.3, 0.6], (32, 64, 1))
    pixels[18:26, 8:20] = (9, 5, 2)
    shader = background(Strength=1.5)
    picture = shader_node(shader.id_data, "TexEnvironment", shader.inputs["Color"])
    picture.image = image("sky", pixels, folder / "sky.exr")
    mapping = shader_node(shader.id_data, "Mapping", picture.inputs["Vector"], Rotation=rotation)
    shader_node(shader.id_data, "TexCoord", mapping.inputs["Vector"])


def room(folder: Path) -> None:
    """Half roofed, and furnished in several of the ways in which Blender places a mesh."""
    tiles = material("Tiles")
    texture = shader_node(tiles.node_tree, "TexImage", tiles.node_tree.nodes["Shader"].inputs["Color"])
    texture.image = image("tiles", np.linspace([0.9, 0.8, 0.5], [0.4, 0.6, 0.8], 16).reshape(4, 4, 3),
                          folder / "tiles.png")
    block("Floor", (-2.2, -2.2, -0.2), (2.2, 2.2, 0), tiles)
    west = block("West", (-2.2, -2.2, 0), (-2, 2.2, 2.5), material("Red", Color=(0.7, 0.1, 0.1, 1)))
    west.data.vertex_colors.new(name="Unused").data.foreach_set("color", [0, 0, 1, 1] * 24)
    green = material("Green", "BsdfPrincipled", Base_Color=(0.1, 0.6, 0.2, 1))
    green.node_tree.nodes["Shader"].inputs["Specular IOR Level"].default_value = 0
    block("East", (2, -2.2, 0), (2.2, 2.2, 2.5), green)
    plaster = material("Plaster", Color=(0.7, 0.7, 0.7, 1))
    block("North", (-2, 2, 0), (2, 2.2, 2.5), plaster).hide_set(True)
    block("Roof", (-2.2, 0, 2.5), (2.2, 2.2, 2.7), plaster).hide_viewport = True
    block("Lid", (-3, -3, 2.8), (3, 3, 2.9), plaster).hide_render = True

    step = block("Step", (-0.2, -0.2, 0), (0.2, 0.2, 0.4), plaster)
    row = step.modifiers.new("Row", "ARRAY")
    row.count, row.relative_offset_displace, row.show_viewport = 3, (1.5, 0, 0), False
    kit = bpy.data.collections.new("Kit")
    kit.objects.link(step)
    bpy.context.scene.collection.objects.unlink(step)
    steps = link("Steps", None, (-1.2, 1.5, 0))
    steps.instance_type, steps.instance_collection = "COLLECTION", kit
    bpy.context.scene.camera = link("Camera", bpy.data.cameras.new("Camera"), (0.4, -4.6, 1.5), (1.5, 0, 0.05))
    bpy.context.scene.camera.data.lens = 40


def spot() -> Any:
    return lamp("Spot", "SPOT", (-1.3, -1.4, 2.3), (0.4, -0.4, 0), energy=150, spot_size=1.5, spot_blend=0.5,
                shadow_soft_size=0)


def ies_lamp(folder: Path, rotation: Any) -> Any:
    """With no symmetry, so that a turn or a mirror image shows."""
    down, around = np.arange(0, 181, 10), np.arange(0, 361, 15)
    turn = np.radians(around)[:, None]
    candela = (1.2 + np.cos(np.radians(down))) * (
        1 + np.sin(np.radians(down)) * (0.55 * np.cos(turn) + 0.4 * np.sin(turn)))
    rows = [[1, -1, 100, len(down), len(around), 1, 2, 0, 0, 0], [1, 1, 0], down, around, *candela]
    (folder / "é.ies").write_text("IESNA:LM-63-2002\nTILT=NONE\n" + "\n".join(" ".join(map(str, row)) for row in rows))
    made = lamp("IES", "POINT", (0, 0, 1.9), rotation, energy=10, shadow_soft_size=0)
    tree = with_nodes(made.data)
    profile = shader_node(tree, "TexIES", tree.nodes["Emission"].inputs["Strength"], Strength=0.5)
    profile.mode, profile.filepath = "EXTERNAL", "//é.ies"
    return made


def fence(folder: Path, hue: float | None) -> Any:
    """A tiled image that is its own mask, with its hue turned or as it is."""
    made = material(f"Fence {hue}", "BsdfPrincipled", Specular_IOR_Level=0)
    tree = made.node_tree
    color, alpha = (tree.nodes["Shader"].inputs[name] for name in ("Base Color", "Alpha"))
    if hue is not None:
        color = shader_node(tree, "HueSaturation", color, Hue=hue).inputs["Color"]
    picture = shader_node(tree, "TexImage", color)
    picture.image = image("green", np.linspace([0.2, 0.6, 0.2], [0.3, 0.9, 0.3], 256).reshape(16, 16, 3),
                          folder / "green.png")
    mask = shader_node(tree, "Math", alpha)
    mask.operation = "ROUND"
    tree.links.new(shader_node(tree, "SeparateColor").outputs["Green"], mask.inputs[0])
    tree.links.new(picture.outputs[0], mask.inputs[0].links[0].from_node.inputs[0])
    shader_node(tree, "UVMap", shader_node(tree, "Mapping", picture.inputs[0], Scale=(2.5, 3, 1)).inputs[0])
    return made


def materials_that_gltf_lacks(folder: Path) -> list[Any]:
    def painted(name: str, kind: str, **inputs: Any) -> tuple[Any, Any]:
        made = material(name)
        return made, shader_node(made.node_tree, kind, made.node_tree.nodes["Shader"].inputs["Color"], **inputs)

    bricks, _ = painted("Bricks", "TexBrick", Color1=(0.7, 0.1, 0.05, 1), Color2=(0.5, 0.2, 0.1, 1))

    # Red on one side of the world and below, and blue on the other side and above.
    by_place, mix = painted("By place", "MixRGB", Color1=(0.8, 0.1, 0.1, 1), Color2=(0.1, 0.1, 0.8, 1))
    product = shader_node(mix.id_data, "VectorMath")
    product.operation, product.inputs[1].default_value = "DOT_PRODUCT", (0.3, 0, 0.4)
    mix.id_data.links.new(product.outputs["Value"], mix.inputs[0])
    shader_node(mix.id_data, "NewGeometry", product.inputs[0])

    tiled, picture = painted("UDIM", "TexImage")
    image("tile", np.full((4, 4, 3), [0.9, 0.7, 0.2]), folder / "tile.1001.png")
    picture.image = bpy.data.images.load(str(folder / "tile.1001.png"))
    picture.image.source = "TILED"

    group = bpy.data.node_groups.new("Moss", "ShaderNodeTree")
    group.interface.new_socket("Shader", in_out="OUTPUT", socket_type="NodeSocketShader")
    shader_node(group, "BsdfDiffuse", group.nodes.new("NodeGroupOutput").inputs[0], Color=(0.1, 0.7, 0.1, 1))
    mixed = material("Mixed", "MixShader")
    tree, (share, first, second) = mixed.node_tree, mixed.node_tree.nodes["Shader"].inputs
    share.default_value = 0.3
    moss = shader_node(tree, "Group")
    moss.node_tree = group
    tree.links.new(moss.outputs[0], first)
    both = shader_node(tree, "AddShader", second)
    shader_node(tree, "BsdfDiffuse", both.inputs[0], Color=(0.8, 0.2, 0.8, 1))
    glow = shader_node(tree, "Emission", both.inputs[1], Color=(1, 0.5, 0.1, 1))
    shader_node(tree, "TexNoise", glow.inputs["Strength"])

    veil = material("Veil", "MixShader")
    _, first, second = veil.node_tree.nodes["Shader"].inputs
    shader_node(veil.node_tree, "BsdfTransparent", first)
    shader_node(veil.node_tree, "BsdfDiffuse", second, Color=(0.2, 0.8, 0.8, 1))
    return [bricks, fence(folder, 0.8), by_place, tiled, mixed, veil]


def room_lights() -> list[Any]:
    return [
        lamp("Sun", "SUN", (0, 0, 5), (0.7, 0.3, 0.2), energy=2, angle=math.radians(20), color=(1, 0.9, 0.7)),
        lamp("Bulb", "POINT", (1.3, 1.2, 1.9), energy=40, shadow_soft_size=0.15, color=(1, 0.6, 0.3)),
        lamp("Panel", "AREA", (-0.6, 1, 2.3), (0.2, 0.3, 0.5), energy=25, shape="RECTANGLE", size=1.2, size_y=0.5),
        lamp("Disc", "AREA", (1.7, -0.5, 1.8), (0, 1.2, 0), energy=15, shape="ELLIPSE", size=0.8, size_y=0.4),
        block("Glow", (-1.9, -0.3, 1.8), (-1.7, 0.3, 2),
              material("Glow", "Emission", Color=(0.3, 0.6, 1, 1), Strength=12))]


def use_cycles(scene: Any, samples: int) -> None:
    """With no clamp, and no limit that would show."""
    scene.render.engine = "CYCLES"
    cycles = scene.cycles
    cycles.samples, cycles.use_denoising, cycles.use_adaptive_sampling = samples, False, False
    cycles.sample_clamp_indirect = cycles.light_sampling_threshold = 0
    cycles.max_bounces = cycles.diffuse_bounces = 32


def render(scene: Any, samples: int, file: Path) -> Any:
    use_cycles(scene, samples)
    scene.render.resolution_x, scene.render.resolution_y = 48, 27
    scene.render.image_settings.file_format, scene.render.filepath = "OPEN_EXR", str(file)
    bpy.ops.render.render(write_still=True, scene=scene.name)
    return np.array(bpy.data.images.load(str(file)).pixels).reshape(27, 48, 4)[..., :3]


class Meters:
    """Tiny white balls, on whose flat faces Cycles bakes the irradiance. Smooth ones would lose grazing rays."""

    def __init__(self, places: Any) -> None:
        mesh, balls = bpy.data.meshes.new("Meters"), bmesh.new()
        for place in places:
            bmesh.ops.create_icosphere(balls, subdivisions=2, radius=0.01, matrix=Matrix.Translation(place))
        balls.to_mesh(mesh)
        mesh.materials.append(material("White", Color=(1, 1, 1, 1)))
        mesh.color_attributes.active_color = mesh.color_attributes.new("Light", "FLOAT_COLOR", "CORNER")
        self._balls = link("Meters", mesh)
        self._balls.probe_role = "exclude"
        self._balls.visible_shadow = self._balls.visible_diffuse = False
        self._count = len(places)

    def read(self, samples: int, bounced: bool = True) -> Any:
        """(2, places, 4, 3): from two seeds, the radiance on bands 0 and 1 in glTF's axes, as a probe holds it."""
        return np.array([self._read_once(samples // 2, seed, bounced) for seed in (1, 2)])

    def _read_once(self, samples: int, seed: int, bounced: bool) -> Any:
        use_cycles(bpy.context.scene, samples)
        bpy.context.scene.cycles.seed = seed
        bpy.ops.object.select_all(action="DESELECT")
        self._balls.select_set(True)
        bpy.context.view_layer.objects.active = self._balls
        passes = {"DIRECT", "INDIRECT"} if bounced else {"DIRECT"}
        bpy.ops.object.bake(type="DIFFUSE", pass_filter=passes, target="VERTEX_COLORS")
        mesh = self._balls.data
        lux = math.pi * np.array([point.color[:3] for point in mesh.color_attributes["Light"].data])
        x, y, z = np.array([face.normal for face in mesh.polygons]).reshape(self._count, -1, 3)[0].T
        basis = math.pi * np.stack([np.full_like(x, 0.282095), *(2 / 3 * 0.488603 * np.array([z, -y, x]))], axis=1)
        return np.linalg.pinv(basis) @ lux.reshape(self._count, -1, 3, 3).mean(axis=2)
