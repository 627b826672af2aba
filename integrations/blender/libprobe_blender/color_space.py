"""The baker's colours are linear Rec. 709. From Blender 5, those of a file may be Rec. 2020 or ACEScg."""
from typing import Any

import numpy as np
from mathutils import Color
from numpy.typing import NDArray

Array = NDArray[Any]


def _to_rec709() -> Array:
    """For colours that are rows."""
    return np.array([Color(primary).from_scene_linear_to_rec709_linear() for primary in np.identity(3)])


def works_in_rec709() -> bool:
    return bool(np.allclose(_to_rec709(), np.identity(3), atol=1e-3))


def to_rec709(colors: Any) -> Array:
    """The last axis starts with red, green and blue. What lies outside the gamut is clipped."""
    rgb = np.array(colors)[..., :3]
    return rgb if works_in_rec709() else np.maximum(rgb @ _to_rec709(), 0)


def from_rec709(colors: Any) -> Array:
    rgb = np.array(colors)[..., :3]
    return rgb if works_in_rec709() else rgb @ np.linalg.inv(_to_rec709())
