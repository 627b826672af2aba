"""A bake's level and settings."""
import json
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from ._arguments import FilePath
from ._errors import Error
from ._meshes import Mesh, encode_glb

Scene: TypeAlias = FilePath | Mesh | Sequence[Mesh]
Settings: TypeAlias = FilePath | Mapping[str, Any]
Input: TypeAlias = Path | bytes | None
"""A file, or the content of one."""


class Inputs(NamedTuple):
    scene: Input = None
    settings: Input = None


def as_inputs(scene: Scene | None, settings: Settings | None) -> Inputs:
    if scene is None or isinstance(scene, (str, os.PathLike)):
        level: Input = _absolute(scene)
    else:
        level = encode_glb([scene] if isinstance(scene, Mesh) else scene)
    if isinstance(settings, Mapping):
        return Inputs(level, json.dumps(_as_json(settings, "settings")).encode())
    return Inputs(level, _absolute(settings))


def _absolute(path: FilePath | None) -> Path | None:
    """So that an export finds it from another working folder."""
    return None if path is None else Path(path).absolute()


def _as_json(value: Any, field: str) -> Any:
    if isinstance(value, (str, os.PathLike)):
        # The baker would look for it beside the settings' file.
        return str(_absolute(value)) if field.endswith("sky.image") else os.fspath(value)
    if isinstance(value, (np.ndarray, np.generic)):
        value = value.tolist()
    if isinstance(value, Mapping):
        return {str(key): _as_json(item, f"{field}.{key}") for key, item in value.items()}
    if isinstance(value, Sequence):
        return [_as_json(item, f"{field}[{index}]") for index, item in enumerate(value)]
    if value is None or isinstance(value, int) or (isinstance(value, float) and np.isfinite(value)):
        return value
    raise Error(f"{field} = {value!r}, but it must be a finite number, a bool, text, a list or a dict.")
