"""Edits the JSON of a .glb file, and converts Blender's axes to glTF's."""
import json
import struct
from pathlib import Path
from typing import Any

from mathutils import Matrix

Json = dict[str, Any]

Y_UP = Matrix(((1, 0, 0, 0), (0, 0, 1, 0), (0, -1, 0, 0), (0, 0, 0, 1)))
"""Blender's (x, y, z) is glTF's (x, z, -y)."""


def mesh_matrix(world: Matrix) -> list[float]:
    """For a node whose content the exporter has turned to +Y up too."""
    return lamp_matrix(world @ Y_UP.transposed())


def lamp_matrix(world: Matrix) -> list[float]:
    """For a lamp or a camera, which looks along its own -Z in both."""
    return [value for column in (Y_UP @ world).col for value in column]


class Glb:
    def __init__(self, file: Path) -> None:
        data = file.read_bytes()
        length, = struct.unpack_from("<I", data, 12)
        self.root: Json = json.loads(data[20:20 + length])
        self._binary_chunk = memoryview(data)[20 + length:]

    def add(self, key: str, item: Json) -> int:
        self.root.setdefault(key, []).append(item)
        return len(self.root[key]) - 1

    def use_extension(self, name: str) -> None:
        if name not in self.root.setdefault("extensionsUsed", []):
            self.root["extensionsUsed"].append(name)

    def write(self, file: Path) -> None:
        text = json.dumps(self.root).encode()
        text += b" " * (-len(text) % 4)
        with file.open("wb") as out:
            out.write(struct.pack("<4s3I4s", b"glTF", 2, 20 + len(text) + len(self._binary_chunk), len(text), b"JSON"))
            out.write(text)
            out.write(self._binary_chunk)
