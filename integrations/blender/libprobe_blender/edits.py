"""Whether the scene has been edited since its level was last written."""
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import bpy

last_edit: float | None = None
"""By time.monotonic(), or None if there was none."""
_is_writing = False


def _changes_light(update: Any) -> bool:
    """Selecting an object, or moving the camera, is an update too."""
    if isinstance(update.id, bpy.types.Object):
        return update.id.type != "CAMERA" and bool(update.is_updated_transform or update.is_updated_geometry)
    return isinstance(update.id, (bpy.types.Material, bpy.types.World, bpy.types.Light, bpy.types.Image,
                                  bpy.types.Collection))


def notice(depsgraph: Any) -> bool:
    """Returns whether its updates are an edit."""
    global last_edit
    if _is_writing or not any(map(_changes_light, depsgraph.updates)):
        return False
    last_edit = time.monotonic()
    return True


@contextmanager
def writing_level(view_layer: Any) -> Iterator[None]:
    """That changes the scene for a moment, which is no edit."""
    global _is_writing, last_edit
    _is_writing = True
    try:
        yield
    finally:
        view_layer.update()
        _is_writing, last_edit = False, None
