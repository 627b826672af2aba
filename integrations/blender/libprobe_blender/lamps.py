"""Cycles's lamps in libprobe's units, in which an Emission of strength 1 is 1 cd/m²."""
import math
from typing import Any

import bpy
from mathutils import Matrix, Vector

from .glb import Y_UP, Json
from .problems import Note
from .shader_nodes import source, surface_of

# Over a band of cosines, a spot of Cycles fades by a smoothstep, whose mean is 1/2, and one of glTF by a square, whose
# mean is 1/3. Across this share of the band the square gives the same flux: 3/4 / 3 + 1/4 = 1/2.
_SHARE_OF_BLEND = 3 / 4
_DISC_CORNERS = 24
_OUTLINES = {
    False: [(-0.5, -0.5), (-0.5, 0.5), (0.5, 0.5), (0.5, -0.5)],
    True: [(math.sin(math.tau * i / _DISC_CORNERS) / 2, math.cos(math.tau * i / _DISC_CORNERS) / 2)
           for i in range(_DISC_CORNERS)]}
"""By whether the lamp is round. Clockwise from above, so that the face looks along -Z."""


def strength_of(lamp: Any, name: str, notes: list[Note]) -> Vector:
    """RGB, in watts, or for a sun in lux. Black if it cannot be baked."""
    strength = Vector(lamp.color) * lamp.energy * 2 ** getattr(lamp, "exposure", 0)
    if getattr(lamp, "use_temperature", False):
        strength *= Vector(lamp.temperature_color)
    if lamp.use_nodes and (surface := surface_of(lamp.node_tree)):
        shader = source(surface)
        is_emission = shader is not None and shader.type == "EMISSION"
        if is_emission:
            strength *= Vector(shader.inputs["Color"].default_value[:3]) * shader.inputs["Strength"].default_value
        if not is_emission or any(socket.is_linked for socket in shader.inputs):
            notes.append(Note("lamp-unread", f'the nodes of the lamp "{name}" are not baked. Give it a plain colour '
                              "and power.", name))
    if min(strength) < 0:
        notes.append(Note("lamp-unread", f'the lamp "{name}" is negative, and is left out.', name))
        return Vector()
    if lamp.type == "AREA" and lamp.spread < 0.99 * math.pi:
        notes.append(Note("lamp-unread", f'the area lamp "{name}" is baked with a spread of 180°, not '
                          f"{math.degrees(lamp.spread):.0f}°. For a narrow beam, use a spot.", name))
    return strength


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
        if bpy.app.version < (4, 0):
            light["intensity"] *= _mean_cosine(math.cos(outer), lamp.spot_blend)
    return light


def _mean_cosine(edge: float, blend: float) -> float:
    """Over the light of a spot. In Cycles 3 that is a disc, which dims by the cosine to its axis.

    The smoothstep S takes 1/2 of the band's width from the cone, and the integral of t (1 - S(t)) is 3/20.
    """
    band = blend * (1 - edge)
    return ((1 - edge ** 2) / 2 - band * (edge / 2 + 3 / 20 * band)) / (1 - edge - band / 2)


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
    watts_per_nit = (math.pi if bpy.app.version >= (4, 0) else 4) * area
    return strength / watts_per_nit if area > 0 else Vector()


def panel_material(name: str, radiance: Vector) -> Json:
    """Clear glass that glows, since in Cycles an area lamp blocks and reflects nothing."""
    return {"name": name, "pbrMetallicRoughness": {"metallicFactor": 0},
            "emissiveFactor": list(radiance / max(radiance)), "extras": {"libprobe_area_lamp": True},
            "extensions": {"KHR_materials_transmission": {"transmissionFactor": 1},
                           "KHR_materials_emissive_strength": {"emissiveStrength": max(radiance)}}}
