"""Bakes a Blender scene with libprobe's programs. docs/blender.md is its manual."""
import bpy

from . import following, operators, panels, properties

_register_classes, _unregister_classes = bpy.utils.register_classes_factory(
    properties.CLASSES + operators.CLASSES + panels.CLASSES)


def register() -> None:
    _register_classes()
    properties.attach()
    bpy.app.handlers.load_pre.append(operators.abandon_bake)
    bpy.app.handlers.depsgraph_update_post.append(following.notice_edit)


def unregister() -> None:
    bpy.app.handlers.depsgraph_update_post.remove(following.notice_edit)
    following.stop()
    operators.abandon_bake()
    bpy.app.handlers.load_pre.remove(operators.abandon_bake)
    properties.detach()
    _unregister_classes()
