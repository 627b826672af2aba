"""Bakes by itself after each edit of a scene that asks for it."""
# mypy: allow-untyped-decorators
import time
from typing import Any

import bpy

from . import edits, operators
from .problems import Failure

_SECONDS_AT_REST = 0.5


@bpy.app.handlers.persistent
def notice_edit(scene: Any, depsgraph: Any) -> None:
    if scene.libprobe_bake.follows_edits and edits.notice(depsgraph):
        if not bpy.app.timers.is_registered(bake_when_at_rest):
            bpy.app.timers.register(bake_when_at_rest)


def stop() -> None:
    if bpy.app.timers.is_registered(bake_when_at_rest):
        bpy.app.timers.unregister(bake_when_at_rest)


def bake_when_at_rest() -> float | None:
    """Returns the seconds after which to ask again, or None."""
    context = bpy.context
    options = context.scene.libprobe_bake
    if not options.follows_edits or edits.last_edit is None:
        return None
    is_dragging = any(operator.bl_idname.startswith("TRANSFORM_OT") for window in context.window_manager.windows
                      for operator in window.modal_operators)
    if context.mode != "OBJECT" or is_dragging or time.monotonic() < edits.last_edit + _SECONDS_AT_REST:
        return _SECONDS_AT_REST
    if operators.running:
        if not operators.running.process.is_cancelled:
            operators.running.process.cancel()
        return _SECONDS_AT_REST
    try:
        with context.temp_override(window=context.window or context.window_manager.windows[0]):
            operators.start_bake(context)
    except (Failure, OSError) as failure:
        options.status = f"Failed: {failure}"
    return None
