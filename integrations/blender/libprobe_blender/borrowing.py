"""Changes to the user's file that last only for a `with` block."""
from contextlib import ExitStack
from typing import Any

import bpy


class Borrowed(ExitStack):
    def set(self, owner: Any, name: str, value: Any) -> None:
        if getattr(owner, name) != value:
            self.callback(setattr, owner, name, getattr(owner, name))
            setattr(owner, name, value)

    def own(self, block: Any) -> Any:
        """Returns a new data-block, and removes it at the end."""
        self.callback(bpy.data.batch_remove, [block])
        return block

    def keep_selection(self, view_layer: Any) -> None:
        selected, active = list(view_layer.objects.selected), view_layer.objects.active

        def restore() -> None:
            view_layer.update()
            for obj in selected:
                obj.select_set(True, view_layer=view_layer)
            view_layer.objects.active = active

        self.callback(restore)

    def show_as_rendered(self, scene: Any, view_layer: Any) -> None:
        """Scripts can evaluate only the viewport's scene, so this makes that the one that a render would show."""
        for block in (*bpy.data.objects, *bpy.data.collections):
            self.set(block, "hide_viewport", block.hide_render)
        self._unhide(view_layer.layer_collection)
        view_layer.update()
        for obj in view_layer.objects:
            if obj.hide_get(view_layer=view_layer):
                obj.hide_set(False, view_layer=view_layer)
                self.callback(obj.hide_set, True, view_layer=view_layer)
        for obj in bpy.data.objects:
            self.set(obj, "show_instancer_for_viewport", obj.show_instancer_for_render)
            for modifier in obj.modifiers:
                self.set(modifier, "show_viewport", modifier.show_render)
                if modifier.type in ("SUBSURF", "MULTIRES"):
                    self.set(modifier, "levels", modifier.render_levels)
        for particles in bpy.data.particles:
            self.set(particles, "display_percentage", 100)
            self.set(particles, "display_method", "RENDER")
        self.set(scene.render, "simplify_subdivision", scene.render.simplify_subdivision_render)

    def _unhide(self, layer: Any) -> None:
        for child in layer.children:
            self.set(child, "hide_viewport", False)
            self._unhide(child)
