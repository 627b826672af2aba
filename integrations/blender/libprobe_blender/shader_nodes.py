"""Reading and wiring shader nodes."""
from typing import Any

_NAMES_SINCE_4_0 = {"Emission": "Emission Color", "Transmission": "Transmission Weight"}


def principled_input(principled: Any, name: str) -> Any:
    return principled.inputs.get(name) or principled.inputs[_NAMES_SINCE_4_0[name]]


def source(socket: Any) -> Any:
    """The node that feeds an input, past reroutes and muted nodes, or None."""
    while links := [link for link in socket.links if not link.is_muted]:
        node = links[0].from_node
        if node.type != "REROUTE" and not node.mute:
            return node
        through = [link.from_socket for link in node.internal_links if link.to_socket == links[0].from_socket]
        if node.mute and not through:
            break
        socket = through[0] if node.mute else node.inputs[0]
    return None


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


def carry(tree: Any, old: Any, new: Any) -> None:
    """Gives an input the link or the value of another."""
    if old.is_linked:
        tree.links.new(old.links[0].from_socket, new)
    else:
        new.default_value = old.default_value


def unlink(tree: Any, socket: Any) -> None:
    for link in socket.links:
        tree.links.remove(link)


def add_node(tree: Any, kind: str, *inputs: Any, **fields: Any) -> Any:
    """`inputs` are output sockets or values, for the node's first inputs."""
    node = tree.nodes.new("ShaderNode" + kind)
    for name, value in fields.items():
        setattr(node, name, value)
    for socket, value in zip(node.inputs, inputs):
        if hasattr(value, "is_output"):
            tree.links.new(value, socket)
        elif value is not None:
            socket.default_value = value
    return node
