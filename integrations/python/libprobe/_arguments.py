"""Checks what a caller passes, and puts it in the form that the native module takes."""
import os
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._errors import Error

Floats: TypeAlias = NDArray[np.float32]
FilePath: TypeAlias = str | os.PathLike[str]


def native_path(path: FilePath) -> bytes:
    encoded = os.fsencode(path)
    # On Windows a name must become UTF-16, and half of a surrogate pair does not.
    is_broken = os.name == "nt" and any("\ud800" <= letter <= "\udfff" for letter in os.fsdecode(path))
    if not encoded or b"\0" in encoded or is_broken:
        raise Error(f"{path!r} is not the name of a file.")
    return encoded


def floats(values: ArrayLike, name: str) -> Floats:
    try:
        with np.errstate(over="ignore"):
            array = np.asarray(values, np.float32, order="C")
    except (TypeError, ValueError) as error:
        raise Error(f"{name} must be an array of numbers: {error}") from None
    if not (finite := np.isfinite(array)).all():
        place = tuple(np.argwhere(~finite)[0].tolist())
        raise Error(f"{name}{list(place) if place else ''} = {array[place]}, but it must be a finite 32-bit float.")
    return array


def vectors(values: ArrayLike, name: str) -> Floats:
    array = floats(values, name)
    if array.shape[-1:] != (3,):
        raise Error(f"{name} has the shape {array.shape}, but its last axis must hold x, y and z.")
    return array


def unit_vectors(values: ArrayLike, name: str) -> Floats:
    array = vectors(values, name)
    lengths = np.linalg.norm(array.astype(np.float64), axis=-1, keepdims=True)
    if not lengths.all():
        place = np.argwhere(lengths == 0)[0, :-1].tolist()
        raise Error(f"{name}{place or ''} is zero, but it must be a direction.")
    unit: Floats = (array / lengths).astype(np.float32)
    return unit


def common_shape(**shapes: tuple[int, ...]) -> tuple[int, ...]:
    try:
        return np.broadcast_shapes(*shapes.values())
    except ValueError:
        found = ", and ".join(f"{shape} {name}" for name, shape in shapes.items())
        raise Error(f"there are {found}. Give as many of each, or shapes that broadcast.") from None
