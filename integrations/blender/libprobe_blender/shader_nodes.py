"""Reading and wiring shader nodes."""
from typing import Any

import bpy


def tree_of(owner: Any) -> Any:
    """The nodes of a material, a world or a lamp, or None if it uses none. From Blender 5 they always do."""
    return owner.node_tree if bpy.app.version >= (5, 0) or owner.use_nodes else None


def new_tree(owner: Any) -> Any:
    """Gives it nodes, and returns them."""
    if tree_of(owner) is None:
        owner.use_nodes = True
    return owner.node_tree


def is_socket(value: Any) -> bool:
    return hasattr(value, "is_output")


def origin(socket: Any) -> Any:
    """The output that feeds an input, past reroutes and muted nodes, or None."""
    while links := [link for link in socket.links if not link.is_muted]:
        node = links[0].from_node
        if node.type != "REROUTE" and not node.mute:
            return links[0].from_socket
        through = [link.from_socket for link in node.internal_links if link.to_socket == links[0].from_socket]
        if node.mute and not through:
            break
        socket = through[0] if node.mute else node.inputs[0]
    return None


def source(socket: Any) -> Any:
    """The node of that output, or None."""
    return (output := origin(socket)) and output.node


def fed_by(socket: Any) -> Any:
    """That output, or else the input's own value."""
    value = origin(socket) or socket.default_value
    return tuple(value) if hasattr(value, "__len__") else value


def upstream(socket: Any) -> set[Any]:
    """All nodes that have a part in an input."""
    found: set[Any] = set()
    pending = [socket]
    while pending:
        if (node := source(pending.pop())) and node not in found:
            found.add(node)
            pending += node.inputs
    return found


def surface_of(tree: Any) -> Any:
    """The input of a material, world or lamp that Cycles shades, or None."""
    output = tree.get_output_node("CYCLES")
    return output.inputs["Surface"] if output else None


def feed(tree: Any, socket: Any, value: Any) -> None:
    """Gives an input an output socket, or a value."""
    if is_socket(value):
        tree.links.new(value, socket)
    else:
        unlink(tree, socket)
        socket.default_value = value


def unlink(tree: Any, socket: Any) -> None:
    for link in socket.links:
        tree.links.remove(link)


def add_node(tree: Any, kind: str, *inputs: Any, **fields: Any) -> Any:
    """`inputs` are output sockets or values, for the node's first inputs."""
    node = tree.nodes.new("ShaderNode" + kind)
    for name, value in fields.items():
        setattr(node, name, value)
    for socket, value in zip(node.inputs, inputs):
        if value is not None:
            feed(tree, socket, value)
    return node
