"""What the panels set. Each class lists its properties in __annotations__, where Blender looks for them."""
# mypy: allow-subclassing-any
from typing import Any

import bpy
from bpy.props import (BoolProperty, CollectionProperty, EnumProperty, FloatProperty, IntProperty, PointerProperty,
                       StringProperty)

_LAMP_MODES = [("indirect", "Bounce Only", "The engine draws the direct light"),
               ("baked", "Bounce and Direct", "Probes and lightmaps hold the direct light too")]
RELATIVE_PATH = {"PATH_SUPPORTS_BLEND_RELATIVE"} if bpy.app.version >= (4, 5) else set()
_KEYS_OF_ROLES = {"volume": ("libprobe_spacing", "libprobe_counts", "libprobe_adaptive"),
                  "reflection": ("libprobe_resolution", "libprobe_box")}


class Preferences(bpy.types.AddonPreferences):
    bl_idname = __package__
    __annotations__ = {"programs": StringProperty(
        name="Programs", subtype="DIR_PATH",
        description="The folder of probe-bake. Empty: the one that came with the add-on, or else the one on PATH")}

    def draw(self, _context: Any) -> None:
        self.layout.prop(self, "programs")


class LIBPROBE_PG_warning(bpy.types.PropertyGroup):
    """Its name is the message."""

    __annotations__ = {"code": StringProperty(), "object_name": StringProperty()}


class LIBPROBE_PG_group(bpy.types.PropertyGroup):
    __annotations__ = {"weight": FloatProperty(name="Weight", default=1, min=0, max=1e6, soft_max=2,
                                               description="Its part in the light that is shown and exported")}


class LIBPROBE_PG_bake(bpy.types.PropertyGroup):
    __annotations__ = {
        "quality": EnumProperty(name="Quality", default="final", items=[
            ("preview", "Preview", "A rough bake in seconds"), ("final", "Final", "Traces until the error is met")]),
        "incremental": BoolProperty(name="Only What Changed", default=True,
                                    description="Keeps the light that the edits since the last bake do not reach"),
        "follows_edits": BoolProperty(name="After Each Edit", description="Bakes by itself, once an edit has ended"),
        "error": FloatProperty(name="Error", default=3, min=0.1, max=50, soft_max=10, precision=1, subtype="PERCENTAGE",
                               description="The noise that may remain. Halving it costs up to 4 times the time"),
        "lamps": EnumProperty(name="Lamps", items=_LAMP_MODES,
                              description="For points, spots and suns. Area lamps and the world are always baked"),
        "materials": EnumProperty(name="Materials", items=[
            ("diffuse", "Diffuse", "Every surface is matte"), ("pbr", "PBR", "With metal, gloss and normal maps")]),
        "folder": StringProperty(name="Folder", default="//libprobe", subtype="DIR_PATH", options=RELATIVE_PATH,
                                 description="Each scene's bake goes into a folder within this one"),
        "use_spacing": BoolProperty(name="Fixed Spacing", description="A dense grid. Off: probes place themselves"),
        "spacing": FloatProperty(name="Spacing", default=1, min=0.01, unit="LENGTH"),
        "reflections": BoolProperty(name="Reflection Probes", default=True,
                                    description="Those of the scene, or else one for each room"),
        "lightmaps": BoolProperty(name="Lightmaps", default=True, description="They need no UVs"),
        "use_texel_size": BoolProperty(name="Fixed Texel Size", description="Off: one that suits the level"),
        "texel_size": FloatProperty(name="Texel Size", default=0.1, min=0.001, unit="LENGTH"),
        "directional": BoolProperty(name="Directional", description="Also stores what normal maps need"),
        "light_groups": BoolProperty(name="Light Groups",
                                     description="Bakes each light group apart, for the game to switch and dim"),
        "show_probes": BoolProperty(name="Probe Spheres", description="Shows the grids' probes in the result"),

        # Of the last bake.
        "status": StringProperty(),
        "baked_folder": StringProperty(),
        "has_lightmaps": BoolProperty(),
        "warnings": CollectionProperty(type=LIBPROBE_PG_warning),
        "active_warning": IntProperty(name="Warning"),
        "mix": CollectionProperty(type=LIBPROBE_PG_group),
        "source": PointerProperty(type=bpy.types.Scene, description="In a result, the scene that was baked"),
    }


# An object's options are the custom properties that the baker reads from glTF, so a plain export carries them too.

def _choice(key: str, items: list[tuple[str, str, str]], values: list[Any], **details: Any) -> Any:
    """The first item stands for no property."""
    def read(obj: Any) -> int:
        return values.index(obj.get(key)) if obj.get(key) in values else 0

    def write(obj: Any, index: int) -> None:
        obj.pop(key, None)
        if index > 0:
            obj[key] = values[index]

    return EnumProperty(items=items, get=read, set=write, **details)


def _stored(kind: Any, key: str, absent: float, **details: Any) -> Any:
    def read(obj: Any) -> Any:
        return type(absent)(obj.get(key, absent))

    def write(obj: Any, value: float) -> None:
        obj.pop(key, None)
        if value != absent:
            obj[key] = value

    return kind(get=read, set=write, default=absent, **details)


def _drop_keys_of_other_roles(obj: Any, _context: Any) -> None:
    for role, keys in _KEYS_OF_ROLES.items():
        for key in keys if role != obj.get("libprobe") else ():
            obj.pop(key, None)


_RESOLUTIONS = [256, 32, 64, 128, 512, 1024]
_OBJECT_PROPERTIES = {
    "probe_role": _choice(
        "libprobe", [("level", "Level", "It is baked"), ("exclude", "Excluded", "It and its children are left out"),
                     ("volume", "Probe Volume", "Light probes fill its box"),
                     ("reflection", "Reflection Probe", "Its box is the room that it reflects"),
                     ("capture", "Capture Point", "Its parent, a reflection probe, is captured here")],
        [None, "exclude", "volume", "reflection", "capture"], name="Role", update=_drop_keys_of_other_roles),
    "probe_spacing": _stored(FloatProperty, "libprobe_spacing", 1.0, name="Spacing", min=0.01, unit="LENGTH"),
    "probe_adaptive": _stored(BoolProperty, "libprobe_adaptive", False, name="Adaptive",
                              description="Adds finer probes where the light needs them"),
    "probe_resolution": _choice("libprobe_resolution", [(str(side), str(side), "") for side in _RESOLUTIONS],
                                _RESOLUTIONS, name="Resolution"),
    "probe_lightmap": _choice(
        "libprobe_lightmap", [("auto", "Automatic", "As its parent, or unless it is clutter, foliage or moving"),
                              ("always", "Always", ""), ("never", "Never", "The probes light it")],
        [None, True, False], name="Lightmap"),
    "probe_texel_size": _stored(FloatProperty, "libprobe_texel_size", 0.0, name="Texel Size", min=0, unit="LENGTH",
                                description="0: that of its parent or of the scene"),
    "probe_lamp_mode": _choice("libprobe_light_mode", [("scene", "As the Scene", ""), *_LAMP_MODES],
                               [None, "indirect", "baked"], name="Lamp"),
}

CLASSES = [Preferences, LIBPROBE_PG_warning, LIBPROBE_PG_group, LIBPROBE_PG_bake]


def attach() -> None:
    bpy.types.Scene.libprobe_bake = PointerProperty(type=LIBPROBE_PG_bake)
    for name, definition in _OBJECT_PROPERTIES.items():
        setattr(bpy.types.Object, name, definition)


def detach() -> None:
    del bpy.types.Scene.libprobe_bake
    for name in _OBJECT_PROPERTIES:
        delattr(bpy.types.Object, name)
