"""Bakes a Blender scene with libprobe's programs. docs/blender.md is its manual."""
import bpy

from . import operators, panels, properties

bl_info = {
    "name": "libprobe",
    "description": "Bakes light probes, reflection probes and lightmaps for game engines",
    "author": "The libprobe project",
    "version": (0, 2, 0),
    "blender": (3, 4, 0),
    "location": "3D Viewport > Sidebar > libprobe",
    "category": "Lighting",
}

_register_classes, _unregister_classes = bpy.utils.register_classes_factory(
    properties.CLASSES + operators.CLASSES + panels.CLASSES)


def register() -> None:
    _register_classes()
    properties.attach()
    bpy.app.handlers.load_pre.append(operators.abandon_bake)


def unregister() -> None:
    operators.abandon_bake()
    bpy.app.handlers.load_pre.remove(operators.abandon_bake)
    properties.detach()
    _unregister_classes()
