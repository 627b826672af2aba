# mypy: allow-subclassing-any
import textwrap
from typing import Any

import bpy

from . import operators
from .operators import baked_scene


def _paragraphs(layout: Any, context: Any, text: str) -> None:
    """Labels do not wrap."""
    pixels_per_letter, margin = 6.2, 60
    width = (context.region.width / context.preferences.system.ui_scale - margin) / pixels_per_letter
    column = layout.column(align=True)
    column.scale_y = 0.8
    for paragraph in text.splitlines():
        for line in textwrap.wrap(paragraph, max(int(width), 16)):
            column.label(text=line, translate=False)


class _Panel(bpy.types.Panel):
    bl_space_type, bl_region_type, bl_category = "VIEW_3D", "UI", "libprobe"

    def form(self) -> Any:
        self.layout.use_property_split, self.layout.use_property_decorate = True, False
        return self.layout.column()


class _Options(_Panel):
    """Of the scene that is baked, so hidden in its result."""

    bl_options = {"DEFAULT_CLOSED"}

    @classmethod
    def poll(cls, context: Any) -> bool:
        return bool(context.scene == baked_scene(context))


class LIBPROBE_UL_warnings(bpy.types.UIList):
    def draw_item(self, _context: Any, layout: Any, _owner: Any, item: Any, _icon: int, _active_owner: Any,
                  _active_name: str, index: int) -> None:
        text = f"{item.object_name}: {item.code}" if item.object_name else item.code
        layout.operator("libprobe.select_warning", text=text, translate=False, emboss=False,
                        icon="RESTRICT_SELECT_OFF" if item.object_name else "ERROR").index = index


class LIBPROBE_PT_bake(_Panel):
    bl_label = "Bake"

    def draw(self, context: Any) -> None:
        layout, options = self.layout, baked_scene(context).libprobe_bake
        layout.row().prop(options, "quality", expand=True)
        button = layout.row()
        button.scale_y = 1.6
        if operators.running:
            process = operators.running.process
            button.operator("libprobe.cancel", text="Stopping" if process.is_cancelled else "Cancel", icon="CANCEL")
            layout.progress(factor=process.percent / 100, text=f"{process.percent}%  {process.time_left}")
            _paragraphs(layout, context, process.stage.capitalize())
        else:
            button.operator("libprobe.bake", icon="LIGHT_SUN")
            status = layout.column()
            status.alert = options.status.startswith("Failed")
            _paragraphs(status, context, options.status)
        switches = layout.column(align=True)
        switches.prop(options, "incremental")
        switches.prop(options, "follows_edits")
        if options.warnings:
            layout.template_list("LIBPROBE_UL_warnings", "", options, "warnings", options, "active_warning", rows=2)
            _paragraphs(layout, context, options.warnings[min(options.active_warning, len(options.warnings) - 1)].name)


class LIBPROBE_PT_result(_Panel):
    bl_label = "Result"

    @classmethod
    def poll(cls, context: Any) -> bool:
        return bool(baked_scene(context).libprobe_bake.baked_folder)

    def draw(self, context: Any) -> None:
        layout, options = self.layout, baked_scene(context).libprobe_bake
        is_shown = context.scene != baked_scene(context)
        sliders = layout.column(align=True)
        for group in options.mix:
            sliders.prop(group, "weight", text=group.name, translate=False, slider=True)
        layout.prop(options, "show_probes")
        layout.operator("libprobe.show_result", text="Update" if is_shown else "Show Result", icon="SHADING_RENDERED")
        if is_shown:
            layout.operator("libprobe.leave_result", icon="BACK")
        layout.operator_menu_enum("libprobe.export", "target", icon="EXPORT")


class LIBPROBE_PT_quality(_Options):
    bl_label = "Quality"

    def draw(self, context: Any) -> None:
        form = self.form()
        for name in ("error", "lamps", "materials", "folder"):
            form.prop(context.scene.libprobe_bake, name)


def _optional(form: Any, options: Any, name: str, heading: str) -> None:
    row = form.row(align=True, heading=heading)
    row.prop(options, f"use_{name}", text="")
    value = row.row()
    value.active = getattr(options, f"use_{name}")
    value.prop(options, name, text="")


class LIBPROBE_PT_volumes(_Options):
    bl_label = "Volumes"

    def draw(self, context: Any) -> None:
        form, options = self.form(), context.scene.libprobe_bake
        if count := sum(obj.get("libprobe") == "volume" and not obj.hide_render for obj in context.scene.objects):
            form.label(text=f"Probes fill {count} {'volume' if count == 1 else 'volumes'}")
        else:
            form.label(text="Probes fill the whole level")
            _optional(form, options, "spacing", "Spacing")
        form.operator("libprobe.add_box", text="Add Probe Volume", icon="CUBE").role = "volume"
        form.separator()
        form.prop(options, "reflections", text="Reflections")
        form.operator("libprobe.add_box", text="Add Reflection Probe", icon="SPHERE").role = "reflection"


class LIBPROBE_PT_lightmaps(_Options):
    bl_label = "Lightmaps"

    def draw_header(self, context: Any) -> None:
        self.layout.prop(context.scene.libprobe_bake, "lightmaps", text="")

    def draw(self, context: Any) -> None:
        form, options = self.form(), context.scene.libprobe_bake
        form.active = options.lightmaps
        _optional(form, options, "texel_size", "Texel Size")
        form.prop(options, "directional")


class LIBPROBE_PT_light_groups(_Options):
    """They are those of Cycles, so a scene that has some needs no more."""

    bl_label = "Light Groups"

    def draw_header(self, context: Any) -> None:
        self.layout.prop(context.scene.libprobe_bake, "light_groups", text="")

    def draw(self, context: Any) -> None:
        form, layer = self.form(), context.view_layer
        form.active = context.scene.libprobe_bake.light_groups
        row = form.row()
        row.template_list("UI_UL_list", "libprobe_groups", layer, "lightgroups", layer, "active_lightgroup_index",
                          rows=2)
        buttons = row.column(align=True)
        buttons.operator("scene.view_layer_add_lightgroup", text="", icon="ADD")
        buttons.operator("scene.view_layer_remove_lightgroup", text="", icon="REMOVE")
        for owner, label in ((context.scene.world, "World"), (context.object, context.object and context.object.name)):
            if owner:
                form.prop_search(owner, "lightgroup", layer, "lightgroups", text=label, translate=False)


class LIBPROBE_PT_object(_Options):
    bl_label = "Object"

    def draw(self, context: Any) -> None:
        form, obj = self.form(), context.object
        if obj is None:
            return
        form.prop(obj, "probe_role")
        by_role = {"volume": ["probe_spacing", "probe_adaptive"], "reflection": ["probe_resolution"],
                   "level": ["probe_lamp_mode"] if obj.type == "LIGHT" else ["probe_lightmap", "probe_texel_size"]}
        for name in by_role.get(obj.probe_role, []):
            form.prop(obj, name)
        if obj.probe_role == "level" and obj.type != "LIGHT":
            form.prop(obj, "visible_shadow", text="Casts Shadows")


CLASSES = [LIBPROBE_UL_warnings, LIBPROBE_PT_bake, LIBPROBE_PT_result, LIBPROBE_PT_quality, LIBPROBE_PT_volumes,
           LIBPROBE_PT_lightmaps, LIBPROBE_PT_light_groups, LIBPROBE_PT_object]
