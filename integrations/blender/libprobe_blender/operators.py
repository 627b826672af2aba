# mypy: allow-subclassing-any, allow-untyped-decorators
from pathlib import Path
from typing import Any

import bpy
from bpy.props import EnumProperty, IntProperty, StringProperty

from . import result_scene
from .baking import Bake, Result, programs_of
from .problems import Failure
from .properties import RELATIVE_PATH

running: Bake | None = None
"""The bake that the button has started."""

_SECONDS_BETWEEN_POLLS = 0.25


def baked_scene(context: Any) -> Any:
    """The current scene, or the one whose result it shows."""
    return context.scene.libprobe_bake.source or context.scene


def _sidebars(context: Any) -> list[Any]:
    return [region for window in context.window_manager.windows for area in window.screen.areas
            for region in area.regions if area.type == "VIEW_3D" and region.type == "UI"]


def _follow_bake() -> float | None:
    global running
    if running and running.process.poll():
        ended, running = running, None
        # A scene that was renamed meanwhile is most likely the current one.
        options = (bpy.data.scenes.get(ended.scene_name) or baked_scene(bpy.context)).libprobe_bake
        try:
            ended.finish(options)
        except (Failure, OSError) as failure:
            options.status = f"Failed: {failure}"
    for sidebar in _sidebars(bpy.context):
        sidebar.tag_redraw()
    return _SECONDS_BETWEEN_POLLS if running else None


def start_bake(context: Any) -> None:
    """Returns at once."""
    global running
    running = Bake(context)
    if not bpy.app.timers.is_registered(_follow_bake):
        bpy.app.timers.register(_follow_bake, persistent=True)


def _stop(bake: Bake) -> None:
    bake.process.cancel()
    while not bake.process.poll(1):
        pass
    bake.process.finish()


@bpy.app.handlers.persistent
def abandon_bake(*_unused: Any) -> None:
    """When its file is closed, or the add-on is."""
    global running
    if running:
        ended, running = running, None
        _stop(ended)


class _Operator(bpy.types.Operator):
    """Reports a failure of act() to the user."""

    def act(self, context: Any) -> None:
        raise NotImplementedError

    def execute(self, context: Any) -> set[str]:
        try:
            self.act(context)
        except (Failure, OSError) as failure:
            self.report({"ERROR"}, str(failure))
            return {"CANCELLED"}
        return {"FINISHED"}


class LIBPROBE_OT_bake(_Operator):
    """Export the scene as it is rendered, and bake its light"""

    bl_idname, bl_label = "libprobe.bake", "Bake"
    _waits = True

    @classmethod
    def poll(cls, _context: Any) -> bool:
        return running is None

    def invoke(self, context: Any, _event: Any) -> set[str]:
        """The button returns at once, where a script's call waits for the result."""
        self._waits = False
        return self.execute(context)

    def act(self, context: Any) -> None:
        if context.scene != baked_scene(context):
            _leave_result(context)
        if not self._waits:
            start_bake(context)
            return
        bake = Bake(context)
        while not bake.process.poll(1):
            pass
        bake.finish(context.scene.libprobe_bake)
        for warning in context.scene.libprobe_bake.warnings:
            self.report({"WARNING"}, f"{warning.name} [{warning.code}]")


class LIBPROBE_OT_cancel(_Operator):
    """Stop the bake. The last result stays, and the next bake of the same scene carries on from here"""

    bl_idname, bl_label = "libprobe.cancel", "Cancel"

    @classmethod
    def poll(cls, _context: Any) -> bool:
        return running is not None

    def act(self, _context: Any) -> None:
        if running:
            running.process.cancel()


class LIBPROBE_OT_select_warning(_Operator):
    """Read this warning, and select its object"""

    bl_idname, bl_label, bl_options = "libprobe.select_warning", "Select", {"UNDO", "INTERNAL"}
    __annotations__ = {"index": IntProperty(min=0)}

    def act(self, context: Any) -> None:
        options = baked_scene(context).libprobe_bake
        options.active_warning = self.index
        if not (name := options.warnings[self.index].object_name):
            return
        if context.scene != baked_scene(context):
            _leave_result(context)
        obj = context.view_layer.objects.get(name)
        if obj is None:
            raise Failure(f'"{name}" is no longer in this view layer.')
        if context.mode != "OBJECT":
            bpy.ops.object.mode_set(mode="OBJECT")
        for other in list(context.view_layer.objects.selected):
            other.select_set(False)
        obj.hide_set(False)
        obj.select_set(True)
        context.view_layer.objects.active = obj


class LIBPROBE_OT_add_box(_Operator):
    """Add a box at the 3D cursor. Scale it to fit a room"""

    bl_idname, bl_label, bl_options = "libprobe.add_box", "Add Box", {"UNDO"}
    __annotations__ = {"role": EnumProperty(items=[("volume", "Probe Volume", ""),
                                                   ("reflection", "Reflection Probe", "")])}

    def act(self, context: Any) -> None:
        bpy.ops.object.empty_add(type="CUBE")
        box = context.view_layer.objects.active
        box.name, box.probe_role = f"Probe {self.role.title()}", self.role


class _ResultOperator(_Operator):
    @classmethod
    def poll(cls, context: Any) -> bool:
        return bool(baked_scene(context).libprobe_bake.baked_folder)

    @staticmethod
    def result(context: Any) -> Result:
        return Result(baked_scene(context).libprobe_bake, programs_of(context))


class LIBPROBE_OT_show_result(_ResultOperator):
    """Open a scene that shows the level as an engine will, in this mix of the light groups"""

    bl_idname, bl_label, bl_options = "libprobe.show_result", "Show Result", {"UNDO"}

    def act(self, context: Any) -> None:
        if context.mode != "OBJECT":
            bpy.ops.object.mode_set(mode="OBJECT")
        scene, shown = baked_scene(context), context.scene.get("libprobe_shading")
        view = context.space_data if context.area and context.area.type == "VIEW_3D" else None
        perspective = view and view.region_3d.view_perspective
        result_scene.show(context, scene, self.result(context))
        if view:
            context.scene["libprobe_shading"] = shown or view.shading.type
            view.shading.type = "RENDERED"
            view.camera, view.region_3d.view_perspective = context.scene.camera, perspective


def _leave_result(context: Any) -> None:
    shown = context.scene
    if context.area and context.area.type == "VIEW_3D":
        context.space_data.shading.type = shown.get("libprobe_shading", "SOLID")
    context.window.scene = baked_scene(context)
    result_scene.remove(shown[result_scene.SOURCE])


class LIBPROBE_OT_leave_result(_Operator):
    """Go back to the scene that was baked, and remove this one"""

    bl_idname, bl_label, bl_options = "libprobe.leave_result", "Back to the Level", {"UNDO"}

    @classmethod
    def poll(cls, context: Any) -> bool:
        return bool(context.scene != baked_scene(context))

    def act(self, context: Any) -> None:
        _leave_result(context)


class LIBPROBE_OT_export(_ResultOperator):
    """Write the level and its baked light into a folder, for an engine"""

    bl_idname, bl_label = "libprobe.export", "Export"
    __annotations__ = {
        "directory": StringProperty(subtype="DIR_PATH", options=RELATIVE_PATH),
        "target": EnumProperty(name="For", items=[
            ("libprobe", "libprobe's Runtime", "level.glb and level.probes, with the leak guard and every light group"),
            ("godot", "Godot 4", "A folder that opens as a lit scene"),
            ("bevy", "Bevy", "Irradiance volumes, environment maps and lightmaps"),
            ("three", "three.js Light Probe Grids", "For three.js without libprobe's package"),
            ("gltf", "glTF with Lightmaps", "The level with its lightmap coordinates, and the pages"),
            ("ktx2", "KTX2", "3D textures and cubemaps"), ("exr", "OpenEXR", "Cubemaps and panoramas"),
            ("json", "JSON", "The coefficients of each probe")])}

    def invoke(self, context: Any, _event: Any) -> set[str]:
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def act(self, context: Any) -> None:
        if not self.directory:
            raise Failure("Choose a folder to export into.")
        folder = Path(bpy.path.abspath(self.directory))
        self.report({"INFO"}, f"Exporting to {folder}")
        for warning in self.result(context).export(self.target, folder):
            self.report({"WARNING"}, warning)


CLASSES = [LIBPROBE_OT_bake, LIBPROBE_OT_cancel, LIBPROBE_OT_select_warning, LIBPROBE_OT_add_box,
           LIBPROBE_OT_show_result, LIBPROBE_OT_leave_result, LIBPROBE_OT_export]
