"""A level in NumPy arrays. It reaches the baker as glTF, so every setting and export works as it does for a file."""
import json
import struct
import zlib
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arguments import FilePath, Floats, floats, native_path, unit_vectors
from ._errors import Error


@dataclass(frozen=True, eq=False, kw_only=True)
class Material:
    """glTF's metallic-roughness material.

    A texture multiplies its colour. It is uint8 sRGB of the shape (height, width, 3 or 4), with row 0 at v = 0.
    """

    base_color: ArrayLike = (0.8, 0.8, 0.8)
    base_color_texture: ArrayLike | None = None
    emission: ArrayLike = (0, 0, 0)
    """cd/m², from the front, or from both sides if `double_sided`."""
    emission_texture: ArrayLike | None = None
    double_sided: bool = False
    alpha_cutoff: float | None = None
    """Makes holes where the alpha of `base_color_texture` is below this."""
    transmission: float = 0
    """The share of light that passes straight through, tinted by the base colour."""
    metallic: float = 0
    roughness: float = 1


@dataclass(frozen=True, eq=False)
class Mesh:
    """Triangles of one material, counter-clockwise from the front."""

    positions: ArrayLike
    """(n, 3)"""
    triangles: ArrayLike
    """(m, 3) indices into `positions`."""
    material: Material = Material()
    _: KW_ONLY
    name: str = ""
    """For warnings, and for the settings that name nodes, such as those of a light group."""
    normals: ArrayLike | None = None
    """(n, 3)"""
    uvs: ArrayLike | None = None
    """(n, 2), for the material's textures."""
    colors: ArrayLike | None = None
    """(n, 3), linear. They multiply the base colour."""
    transforms: ArrayLike | None = None
    """A 4 x 4 matrix for column vectors, or (k, 4, 4) to place the mesh k times. It is stored once."""
    lightmap: bool | None = None
    """False leaves it to the probes, and True gives it a lightmap however small it is."""


def save_gltf(path: FilePath, meshes: Sequence[Mesh]) -> None:
    """Writes a .glb for `probe-view` or an engine. Each placement is a node, in the order of `meshes`."""
    _native.save(native_path(path), encode_glb(meshes))


def encode_glb(meshes: Sequence[Mesh]) -> bytes:
    writer = _GlbWriter()
    for index, mesh in enumerate(meshes):
        if not isinstance(mesh, Mesh):
            raise Error(f"scene[{index}] is of the type {type(mesh).__name__}, but it must be a libprobe.Mesh.")
        try:
            writer.add_mesh(mesh)
        except Error as error:
            raise Error(f"scene[{index}].{error}") from None
    return writer.finish()


def _shaped(values: ArrayLike, name: str, shape: tuple[int, ...]) -> Floats:
    array = floats(values, name)
    if array.shape != shape:
        raise Error(f"{name} has the shape {array.shape}, but it must be {shape}.")
    return array


def _shares(values: ArrayLike, name: str, shape: tuple[int, ...] = ()) -> Floats:
    array = _shaped(values, name, shape)
    if (outside := array[(array < 0) | (array > 1)]).size:
        raise Error(f"{name} holds {outside[0]:g}, but it must be from 0 to 1.")
    return array


def _indices(values: ArrayLike, vertex_count: int) -> NDArray[np.uint32]:
    try:
        array = np.asarray(values)
    except ValueError:
        raise Error("triangles has rows of different lengths, but each must have 3 indices.") from None
    if array.dtype.kind not in "iu" or array.shape[1:] != (3,) or not array.size:
        raise Error(f"triangles is {array.dtype} of the shape {array.shape}, but it must be (m, 3) integers, m > 0.")
    if (outside := array[(array < 0) | (array >= vertex_count)]).size:
        raise Error(f"triangles holds {outside[0]}, but it must index the {vertex_count} positions, from 0.")
    return array.astype("<u4")


def _placements(values: ArrayLike | None) -> Floats:
    matrices = floats(np.eye(4) if values is None else values, "transforms")
    if matrices.shape[-2:] != (4, 4):
        raise Error(f"transforms has the shape {matrices.shape}, but it must be (4, 4) or (k, 4, 4).")
    if not np.allclose(matrices[..., 3, :], (0, 0, 0, 1), atol=1e-6):
        raise Error("transforms must end in the row 0, 0, 0, 1. If that holds the translation, transpose the matrix.")
    return matrices.reshape(-1, 4, 4)


def _png(values: ArrayLike, name: str) -> bytes:
    texels = np.asarray(values)
    if texels.dtype != np.uint8 or texels.shape[2:] not in [(3,), (4,)] or not texels.size:
        raise Error(f"{name} is {texels.dtype} of the shape {texels.shape}, "
                    "but it must be uint8 of the shape (height, width, 3 or 4).")
    height, width, channels = texels.shape
    header = struct.pack(">2I5B", width, height, 8, 2 if channels == 3 else 6, 0, 0, 0)
    unfiltered_rows = np.pad(texels.reshape(height, -1), ((0, 0), (1, 0)))
    chunks = [b"IHDR" + header, b"IDAT" + zlib.compress(unfiltered_rows.tobytes(), 1), b"IEND"]
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks)


class _GlbWriter:
    def __init__(self) -> None:
        self._root: dict[str, Any] = {"asset": {"version": "2.0", "generator": "libprobe"}}
        self._binary = bytearray()
        self._materials: dict[Material, int] = {}

    def add_mesh(self, mesh: Mesh) -> None:
        positions = floats(mesh.positions, "positions")
        if positions.shape[1:] != (3,):
            raise Error(f"positions has the shape {positions.shape}, but it must be (n, 3).")
        count = len(positions)
        indices = self._accessor(_indices(mesh.triangles, count).reshape(-1, 1))
        attributes = {"POSITION": self._accessor(positions, min=positions.min(0).tolist(),
                                                 max=positions.max(0).tolist())}
        if mesh.normals is not None:
            attributes["NORMAL"] = self._accessor(unit_vectors(_shaped(mesh.normals, "normals", (count, 3)), "normals"))
        if mesh.colors is not None:
            attributes["COLOR_0"] = self._accessor(_shares(mesh.colors, "colors", (count, 3)))
        if mesh.uvs is not None:
            attributes["TEXCOORD_0"] = self._accessor(_shaped(mesh.uvs, "uvs", (count, 2)))
        elif mesh.material.base_color_texture is not None or mesh.material.emission_texture is not None:
            raise Error("uvs is missing, but the material has a texture.")
        if mesh.material not in self._materials:
            self._materials[mesh.material] = self._material(mesh.material)

        primitive = {"attributes": attributes, "indices": indices, "material": self._materials[mesh.material]}
        index = self._add("meshes", {"primitives": [primitive]})
        node = {"name": str(mesh.name) or f"scene[{index}]", "mesh": index}
        if mesh.lightmap is not None:
            node["extras"] = {"libprobe_lightmap": bool(mesh.lightmap)}
        for matrix in _placements(mesh.transforms):
            self._add("nodes", {**node, "matrix": matrix.T.ravel().tolist()})

    def finish(self) -> bytes:
        self._root["scene"] = self._add("scenes", {"nodes": list(range(len(self._root.get("nodes", []))))})
        if self._binary:
            self._add("buffers", {"byteLength": len(self._binary)})
        text = json.dumps(self._root).encode()
        text += b" " * (-len(text) % 4)
        size = 20 + len(text) + (8 + len(self._binary) if self._binary else 0)
        parts: list[bytes | bytearray] = [struct.pack("<4s3I4s", b"glTF", 2, size, len(text), b"JSON"), text]
        if self._binary:
            parts += [struct.pack("<I4s", len(self._binary), b"BIN"), self._binary]
        return b"".join(parts)

    def _add(self, key: str, item: object) -> int:
        self._root.setdefault(key, []).append(item)
        return len(self._root[key]) - 1

    def _view(self, data: memoryview | bytes) -> int:
        start = len(self._binary)
        if start + len(data) > 2**32 - 2**28:  # The rest is left for the JSON.
            raise Error("positions, triangles and textures pass the 4 GiB of a .glb. Share meshes with `transforms`.")
        self._binary += data
        self._binary += bytes(-len(data) % 4)
        return self._add("bufferViews", {"buffer": 0, "byteOffset": start, "byteLength": len(data)})

    def _accessor(self, rows: NDArray[Any], **bounds: list[float]) -> int:
        return self._add("accessors", {
            "bufferView": self._view(np.ascontiguousarray(rows).data.cast("B")),
            "componentType": 5126 if rows.dtype.kind == "f" else 5125,  # FLOAT or UNSIGNED_INT
            "type": ["SCALAR", "VEC2", "VEC3"][rows.shape[1] - 1], "count": len(rows), **bounds})

    def _texture(self, texels: ArrayLike, name: str) -> dict[str, int]:
        image = self._add("images", {"bufferView": self._view(_png(texels, name)), "mimeType": "image/png"})
        return {"index": self._add("textures", {"source": image})}

    def _extend(self, owner: dict[str, Any], extension: str, **fields: float) -> None:
        owner.setdefault("extensions", {})[extension] = fields
        if extension not in self._root.get("extensionsUsed", []):
            self._add("extensionsUsed", extension)

    def _material(self, material: Material) -> int:
        surface: dict[str, Any] = {
            "baseColorFactor": [*_shares(material.base_color, "material.base_color", (3,)).tolist(), 1],
            "metallicFactor": float(_shares(material.metallic, "material.metallic")),
            "roughnessFactor": float(_shares(material.roughness, "material.roughness"))}
        entry = {"pbrMetallicRoughness": surface, "doubleSided": bool(material.double_sided)}
        if material.base_color_texture is not None:
            surface["baseColorTexture"] = self._texture(material.base_color_texture, "material.base_color_texture")
        if material.alpha_cutoff is not None:
            entry.update(alphaMode="MASK", alphaCutoff=float(_shares(material.alpha_cutoff, "material.alpha_cutoff")))
        if transmission := float(_shares(material.transmission, "material.transmission")):
            self._extend(entry, "KHR_materials_transmission", transmissionFactor=transmission)

        emission = _shaped(material.emission, "material.emission", (3,))
        if emission.min() < 0:
            raise Error(f"material.emission holds {emission.min():g}, but it must not be negative.")
        if strength := float(emission.max()):
            entry["emissiveFactor"] = (emission / strength).tolist()
            self._extend(entry, "KHR_materials_emissive_strength", emissiveStrength=strength)
        if material.emission_texture is not None:
            if not strength:
                raise Error("material.emission is black, and multiplies emission_texture. Give it a value in cd/m².")
            entry["emissiveTexture"] = self._texture(material.emission_texture, "material.emission_texture")
        return self._add("materials", entry)
