"""Any surface shader, told in the inputs of one Principled BSDF.

Mix Shader and Add Shader are linear. So when each closure of a material is replaced by an Emission of one of its
inputs, the whole material emits the mixture of that input, and Cycles can bake it.
"""
from typing import Any

from .borrowing import Borrowed
from .shader_nodes import add_node, feed, fed_by

COLOR, ALPHA, TRANSMISSION, METALLIC, ROUGHNESS, EMISSION, STRENGTH = INPUTS = (
    "Base Color", "Alpha", "Transmission Weight", "Metallic", "Roughness", "Emission Color", "Emission Strength")

_BLACK = (0, 0, 0, 1)
_MATTE = {COLOR: "Color", ALPHA: 1, TRANSMISSION: 0, METALLIC: 0, ROUGHNESS: 1, EMISSION: _BLACK, STRENGTH: 0}
_GLASS = _MATTE | {TRANSMISSION: 1, ROUGHNESS: "Roughness"}
_METAL = _MATTE | {METALLIC: 1, ROUGHNESS: "Roughness"}
_CLOSURES: dict[str, dict[str, Any]] = {
    "BSDF_PRINCIPLED": {name: name for name in INPUTS},
    "BSDF_GLASS": _GLASS, "BSDF_REFRACTION": _GLASS, "BSDF_TRANSPARENT": _GLASS | {ROUGHNESS: 0},
    "BSDF_GLOSSY": _METAL, "BSDF_METALLIC": _METAL | {COLOR: "Base Color"},
    "EMISSION": _MATTE | {COLOR: _BLACK, EMISSION: "Color", STRENGTH: "Strength"},
    **dict.fromkeys(["BSDF_DIFFUSE", "BSDF_TOON", "BSDF_SHEEN", "BSDF_TRANSLUCENT", "SUBSURFACE_SCATTERING",
                     "BSDF_HAIR", "BSDF_HAIR_PRINCIPLED"], _MATTE)}
"""For each input, its value or the name of the closure's own."""


def is_closure(node: Any) -> bool:
    return node.type in _CLOSURES


def inputs_of(closure: Any) -> dict[str, Any]:
    """For each of INPUTS, the output socket that feeds it, or its value."""
    inputs = {name: fed_by(closure.inputs[own]) if isinstance(own, str) else own
              for name, own in _CLOSURES[closure.type].items()}
    if closure.type == "BSDF_TRANSPARENT" and inputs[COLOR] == (1, 1, 1, 1):  # A hole, as in a leaf.
        inputs |= {ALPHA: 0, TRANSMISSION: 0}
    return inputs


def emit_input(tree: Any, name: str, is_weighted: bool, borrowed: Borrowed) -> None:
    """Makes a copy of a material's tree emit an input, if `is_weighted` times its alpha.

    For ALPHA it emits the rest to 1, so that two opaque closures add up to an opaque one. EMISSION has its strength.
    """
    for node in [node for node in tree.nodes if not node.mute]:
        if node.type == "GROUP" and node.node_tree and any(output.type == "SHADER" for output in node.outputs):
            node.node_tree = borrowed.own(node.node_tree.copy())
            emit_input(node.node_tree, name, is_weighted, borrowed)
        elif is_closure(node):
            inputs = inputs_of(node)
            value, weight = inputs[name], inputs[ALPHA] if is_weighted and name != ALPHA else 1
            if name == ALPHA:
                value = add_node(tree, "Math", 1, value, operation="SUBTRACT").outputs[0]
            elif name == EMISSION:
                weight = add_node(tree, "Math", weight, inputs[STRENGTH], operation="MULTIPLY").outputs[0]
            emission = add_node(tree, "Emission", (value,) * 4 if isinstance(value, (int, float)) else value, weight)
            for link in node.outputs[0].links:
                feed(tree, link.to_socket, emission.outputs[0])
