"""Which graphs of nodes Blender's glTF exporter writes as Cycles shades them, and on what the others depend."""
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import bpy

from .shader_nodes import is_socket, origin, source

VERTEX_COLORS = {"VERTEX_COLOR", "ATTRIBUTE"}
_OF_THE_PLACE = {"NEW_GEOMETRY", "OBJECT_INFO", "VECT_TRANSFORM"}
_OF_THE_MESH = {"UVMAP", "TANGENT", "NORMAL_MAP", "BUMP", "BEVEL", "WIREFRAME", "AMBIENT_OCCLUSION", *VERTEX_COLORS}


def is_missing(image: Any) -> bool:
    if image is None:
        return True
    path = Path(bpy.path.abspath(image.filepath, library=image.library))
    return image.source == "FILE" and not image.packed_file and not image.has_data and not path.is_file()


def _is_uv(socket: Any) -> bool:
    """Whether an input of coordinates has those of a UV map, moved by at most one plain Mapping."""
    if (node := source(socket)) and node.type == "MAPPING":
        if any(map(source, node.inputs[1:])) or any(node.inputs["Rotation"].default_value[:2]):
            return False
        return (uvs := origin(node.inputs["Vector"])) is not None and uvs.name == "UV"
    return (uvs := origin(socket)) is None or uvs.name == "UV"


def is_plain_image(node: Any) -> bool:
    return bool(node.type == "TEX_IMAGE" and not is_missing(node.image) and node.image.source != "TILED"
                and node.projection == "FLAT" and _is_uv(node.inputs["Vector"]))


def is_alpha_clip(node: Any) -> bool:
    """Since 4.2 a mask is one of these: round(a), a > cutoff, or 1 - (a < cutoff)."""
    if node.type != "MATH":
        return False
    if node.operation == "SUBTRACT" and not node.inputs[0].is_linked and node.inputs[0].default_value == 1:
        return bool((test := source(node.inputs[1])) and test.type == "MATH" and test.operation == "LESS_THAN")
    return node.operation in ("ROUND", "GREATER_THAN")


def _factors(output: Any) -> Iterator[Any]:
    """The nodes whose product an output is, past a mask and a choice of one channel."""
    node = output.node
    is_product = (node.type in ("MIX", "MIX_RGB") and node.blend_type == "MULTIPLY"
                  and getattr(node, "data_type", "RGBA") == "RGBA"
                  and not node.inputs[0].is_linked and node.inputs[0].default_value == 1)
    is_mask = is_alpha_clip(node) or (node.type == "MATH" and node.operation == "LESS_THAN")
    if not (is_product or is_mask or node.type == "SEPARATE_COLOR"):
        yield node
        return
    for socket in node.inputs:
        if socket.enabled and (earlier := origin(socket)):
            yield from _factors(earlier)


def fits_gltf(value: Any, is_alpha: bool) -> bool:
    """Whether what feeds an input is a value, times at most one image, times vertex colours."""
    if not is_socket(value):
        return True
    if value.node.type == "MATH" and not (is_alpha and is_alpha_clip(value.node)):
        return False
    factors = list(_factors(value))
    images = [node for node in factors if node.type not in {"RGB", "VALUE", *VERTEX_COLORS}]
    return len(images) < 2 and all(map(is_plain_image, images))


def contributors(socket: Any) -> set[Any]:
    """All nodes that have a part in an input, those in groups too, but for the coordinates of plain images."""
    found: set[Any] = set()
    pending = [socket]
    while pending:
        if not (node := source(pending.pop())) or node in found:
            continue
        found.add(node)
        if node.type == "GROUP" and node.node_tree:
            pending += (each for end in node.node_tree.nodes if end.type == "GROUP_OUTPUT" for each in end.inputs)
        if not is_plain_image(node):
            pending += (each for each in node.inputs if each.enabled)
    return found


def needs_the_place(nodes: set[Any]) -> bool:
    return any(node.type in _OF_THE_PLACE or (node.type == "TEX_COORD" and node.object) for node in nodes)


def needs_the_mesh(nodes: set[Any]) -> bool:
    """False if they are a function of images that repeat, whose coordinates are not made within a group."""
    images = [node for node in nodes if is_plain_image(node)]
    others = nodes.difference(images)
    return (any(node.type.startswith("TEX_") or node.type in _OF_THE_PLACE | _OF_THE_MESH for node in others)
            or any(node.extension != "REPEAT" for node in images)
            or any(source(node.inputs["Vector"]) and not node.id_data.is_embedded_data for node in images))
