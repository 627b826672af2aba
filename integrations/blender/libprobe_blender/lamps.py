"""Cycles's lamps in libprobe's units, in which an Emission of strength 1 is 1 cd/m²."""
import math
from pathlib import Path
from typing import Any

import bpy
from mathutils import Matrix, Vector

from . import ies
from .color_space import to_rec709
from .glb import Y_UP, Json
from .problems import Failure, Note
from .shader_nodes import source, surface_of, tree_of

# Over a band of cosines, a spot of Cycles fades by a smoothstep, whose mean is 1/2, and one of glTF by a square, whose
# mean is 1/3. Across this share of the band the square gives the same flux: 3/4 / 3 + 1/4 = 1/2.
_SHARE_OF_BLEND = 3 / 4
_DISC_CORNERS = 24
_OUTLINES = {
    False: [(-0.5, -0.5), (-0.5, 0.5), (0.5, 0.5), (0.5, -0.5)],
    True: [(math.sin(math.tau * i / _DISC_CORNERS) / 2, math.cos(math.tau * i / _DISC_CORNERS) / 2)
           for i in range(_DISC_CORNERS)]}
"""By whether the lamp is round. Clockwise from above, so that the face looks along -Z."""


def _emission_of(lamp: Any) -> Any:
    """Its Emission node, if that is what its nodes end in."""
    shader = (tree := tree_of(lamp)) and (surface := surface_of(tree)) and source(surface)
    return shader if shader and shader.type == "EMISSION" else None


def _ies_node(lamp: Any) -> Any:
    node = lamp.type in ("POINT", "SPOT") and (shader := _emission_of(lamp)) and source(shader.inputs["Strength"])
    return node if node and node.type == "TEX_IES" and not any(map(source, node.inputs)) else None


def _area_of(lamp: Any, world: Matrix) -> float:
    """That by which Cycles divides its power, unless Normalize is off."""
    if lamp.type == "AREA":
        placed = panel_matrix(lamp, world)
        return float(placed.col[0].xyz.cross(placed.col[1].xyz).length * (math.pi / 4 if is_round(lamp) else 1))
    if lamp.type == "SUN":
        return math.pi * math.sin(lamp.angle / 2) ** 2 or 1
    return float(4 * math.pi * lamp.shadow_soft_size ** 2 or 4)


def strength_of(lamp: Any, world: Matrix, name: str, notes: list[Note]) -> Vector:
    """RGB, in watts, or for a sun in lux. Black if it cannot be baked, or is a portal, which only guides Cycles."""
    if lamp.type == "AREA" and lamp.cycles.is_portal:
        return Vector()
    strength = Vector(lamp.color) * lamp.energy
    if bpy.app.version >= (4, 5):
        strength *= 2 ** lamp.exposure * (1 if lamp.normalize else _area_of(lamp, world))
        if lamp.use_temperature:
            strength *= Vector(lamp.temperature_color)
    shader, profile = _emission_of(lamp), _ies_node(lamp)
    if shader:
        strength *= Vector(shader.inputs["Color"].default_value[:3])
        strength *= (profile or shader).inputs["Strength"].default_value
    if any(source(socket) not in (None, profile) for socket in shader.inputs) if shader else tree_of(lamp):
        notes.append(Note("lamp-unread", f'the nodes of the lamp "{name}" are not baked. Give it a plain colour, and '
                          "a plain power or an IES Texture.", name))
    if not lamp.use_shadow:
        notes.append(Note("lamp-unread", f'the lamp "{name}" has its shadow off, and is baked with one. To let it '
                          'through a mesh, turn off "Casts Shadows" on that.', name))
    if min(strength) < 0:
        notes.append(Note("lamp-unread", f'the lamp "{name}" is negative, and is left out.', name))
        return Vector()
    if lamp.type == "AREA" and lamp.spread < 0.99 * math.pi:
        notes.append(Note("lamp-unread", f'the area lamp "{name}" is baked with a spread of 180°, not '
                          f"{math.degrees(lamp.spread):.0f}°. For a narrow beam, use a spot.", name))
    return Vector(to_rec709(strength))


def punctual_light(lamp: Any, world: Matrix, strength: Vector) -> Json:
    """A point lamp, a spot or a sun, as an item of the setting "lights"."""
    placed = Y_UP @ world
    light: Json = {"color": list(strength / max(strength)), "intensity": max(strength)}
    if lamp.type != "POINT":
        light["direction"] = list(-placed.col[2].xyz.normalized())
    if lamp.type == "SUN":
        return light | {"type": "directional", "angular_diameter": math.degrees(lamp.angle)}
    light |= {"type": lamp.type.lower(), "intensity": max(strength) / (4 * math.pi),
              "position": list(placed.translation), "radius": lamp.shadow_soft_size}
    if lamp.type == "SPOT":
        outer = min(lamp.spot_size / 2, math.pi / 2)
        inner = math.acos(math.cos(outer) + _SHARE_OF_BLEND * lamp.spot_blend * (1 - math.cos(outer)))
        light |= {"outer_cone": math.degrees(outer), "inner_cone": math.degrees(min(inner, 0.999 * outer))}
    return light


def with_profile(light: Json, lamp: Any, world: Matrix, file: Path) -> Json:
    """With the lamp's IES Texture, or a baked spot's fade in Cycles. It writes those into `file`."""
    if node := _ies_node(lamp):
        path = Path(bpy.path.abspath(node.filepath, library=lamp.library))
        if not (node.ies if node.mode == "INTERNAL" else path.is_file()):
            raise Failure(f'The lamp "{lamp.name}" lacks the file of its {node.name}. Choose one, or remove that node.')
        text = node.ies.as_string().encode() if node.mode == "INTERNAL" else path.read_bytes()
        file.write_bytes(ies.as_in_cycles(text))
        return light | {"ies": file.name, "intensity": light["intensity"] * ies.CYCLES_SCALE} | _ies_frame(Y_UP @ world)
    if lamp.type != "SPOT" or light["mode"] != "baked":  # The engine draws glTF's fade, so that is the one to bounce.
        return light
    file.write_bytes(ies.of_spot(light["outer_cone"], lamp.spot_blend))
    return light | {"ies": file.name, "inner_cone": 0.999 * light["outer_cone"]}


def _ies_frame(placed: Matrix) -> Json:
    """In Cycles the file's horizontal angles start along the lamp's -Y. See "A lamp's frame" in docs/lamps.md."""
    forward, start = -placed.col[2].xyz.normalized(), -placed.col[1].xyz
    right = forward.cross((0, 1, 0))
    right = (right if right.length >= 1e-4 else Vector((1, 0, 0))).normalized()
    return {"direction": list(forward),
            "rotation": math.degrees(math.atan2(start.dot(right.cross(forward)), start.dot(right)))}


def gltf_light(light: Json) -> Json:
    """The same in KHR_lights_punctual."""
    entry = {key: light[key] for key in ("type", "color", "intensity")}
    if light["type"] == "spot":
        entry["spot"] = {"innerConeAngle": math.radians(light["inner_cone"]),
                         "outerConeAngle": math.radians(light["outer_cone"])}
    return entry


def blender_fields(lamp: Any, strength: Vector) -> dict[str, float]:
    """What a trip through glTF changes or loses, for the lamp's twin in the result scene."""
    names = {"SUN": ["angle"], "POINT": ["shadow_soft_size"], "SPOT": ["shadow_soft_size", "spot_blend"]}[lamp.type]
    return {"energy": max(strength)} | {name: getattr(lamp, name) for name in names}


def is_round(lamp: Any) -> bool:
    return lamp.shape in ("DISK", "ELLIPSE")


def panel_mesh(round_one: bool) -> Any:
    """An area lamp of size 1."""
    mesh = bpy.data.meshes.new("Area lamp")
    mesh.from_pydata([(x, y, 0) for x, y in _OUTLINES[round_one]], [], [range(len(_OUTLINES[round_one]))])
    return mesh


def panel_matrix(lamp: Any, world: Matrix) -> Matrix:
    depth = lamp.size_y if lamp.shape in ("RECTANGLE", "ELLIPSE") else lamp.size
    return world @ Matrix.Diagonal((lamp.size, depth, 1, 1))


def panel_radiance(lamp: Any, world: Matrix, strength: Vector) -> Vector:
    """Black if it has no area."""
    placed = panel_matrix(lamp, world)
    area = placed.col[0].xyz.cross(placed.col[1].xyz).length
    if is_round(lamp):
        area *= _DISC_CORNERS / 8 * math.sin(math.tau / _DISC_CORNERS)
    return strength / (math.pi * area) if area > 0 else Vector()


def panel_material(name: str, radiance: Vector) -> Json:
    """Clear glass that glows, since in Cycles an area lamp blocks and reflects nothing."""
    return {"name": name, "pbrMetallicRoughness": {"metallicFactor": 0},
            "emissiveFactor": list(radiance / max(radiance)), "extras": {"libprobe_area_lamp": True},
            "extensions": {"KHR_materials_transmission": {"transmissionFactor": 1},
                           "KHR_materials_emissive_strength": {"emissiveStrength": max(radiance)}}}
