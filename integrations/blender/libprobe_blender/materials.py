"""Copies of materials, in the one form that the glTF exporter reads as Cycles does."""
from pathlib import Path
from typing import Any

import bpy

from .borrowing import Borrowed
from .problems import Note
from .shader_nodes import carry, principled_input, source, surface_of, unlink, upstream

# For each other shader: what a Principled BSDF takes from its inputs, and what else it needs to stand in.
_STAND_INS: dict[str, tuple[dict[str, str], dict[str, Any]]] = {
    "BSDF_DIFFUSE": ({"Color": "Base Color"}, {"Roughness": 1}),
    "BSDF_GLOSSY": ({"Color": "Base Color", "Roughness": "Roughness"}, {"Metallic": 1}),
    "BSDF_GLASS": ({"Color": "Base Color"}, {"Transmission": 1}),
    "BSDF_TRANSPARENT": ({"Color": "Base Color"}, {"Transmission": 1}),
    "EMISSION": ({"Color": "Emission", "Strength": "Emission Strength"}, {"Base Color": (0, 0, 0, 1)}),
}
_VERTEX_COLORS = {"VERTEX_COLOR", "ATTRIBUTE"}
_SOURCES = {"TEX_IMAGE", "RGB", "VALUE"} | _VERTEX_COLORS
_PLUMBING = {"TEX_COORD", "UVMAP", "MAPPING"}


def _is_product(node: Any) -> bool:
    if node.type not in ("MIX", "MIX_RGB"):
        return False
    return bool(node.blend_type == "MULTIPLY" and not node.inputs[0].is_linked and node.inputs[0].default_value == 1)


def is_missing(image: Any) -> bool:
    if image is None:
        return True
    path = Path(bpy.path.abspath(image.filepath, library=image.library))
    return image.source == "FILE" and not image.packed_file and not image.has_data and not path.is_file()


class Materials:
    def __init__(self, borrowed: Borrowed, notes: list[Note]) -> None:
        self._borrowed = borrowed
        self._notes = notes
        self._copies: dict[Any, Any] = {}
        self.original_names: dict[str, str] = {}
        """By the name of the copy, as is the next."""
        self.with_vertex_colors: set[str] = set()

    def copy_of(self, material: Any, user: str) -> Any:
        """`material` is None for an empty slot, which is grey in Cycles and white in glTF."""
        if material not in self._copies:
            copy = self._borrowed.own(material.copy() if material else bpy.data.materials.new("Default"))
            copy.animation_data_clear()
            self._copies[material] = copy
            self.original_names[copy.name] = material.name if material else "Default"
            if copy.use_nodes:
                for loss in self._simplify(copy):
                    self._notes.append(Note("material-unread", f'the material "{material.name}" {loss}', user))
        return self._copies[material]

    def _simplify(self, material: Any) -> list[str]:
        tree, losses = material.node_tree, []
        surface = surface_of(tree)
        if surface is None:
            surface = tree.nodes.new("ShaderNodeOutputMaterial").inputs["Surface"]
        shader = source(surface)
        if not shader or not (shader.type == "BSDF_PRINCIPLED" or shader.type in _STAND_INS):
            usable = [node for node in upstream(surface) if node.type == "BSDF_PRINCIPLED" or node.type in _STAND_INS]
            shader = min(usable, key=lambda node: (node.type != "BSDF_PRINCIPLED", node.name), default=None)
            losses.append(f"is baked as {f'its {shader.name} alone' if shader else 'its viewport colour'}, since glTF "
                          "holds one plain shader. Build it from one Principled BSDF.")
        if not shader or shader.type != "BSDF_PRINCIPLED":
            shader = self._stand_in(material, shader)
        tree.links.new(shader.outputs[0], surface)

        strength = shader.inputs["Emission Strength"]
        is_dark = not strength.is_linked and strength.default_value <= 0
        for name in ["Base Color", "Alpha", "Transmission"] + ["Emission", "Emission Strength"] * (not is_dark):
            losses += self._check_input(tree, principled_input(shader, name))
        if any(node.type in _VERTEX_COLORS for node in upstream(shader.inputs["Base Color"])):
            self.with_vertex_colors.add(material.name)

        # Cycles heeds neither of these two options: it blends by alpha, and emits from both sides.
        alpha, glow = shader.inputs["Alpha"], principled_input(shader, "Emission")
        if not alpha.is_linked and alpha.default_value >= 1:
            material.blend_method = "OPAQUE"
        elif material.blend_method == "OPAQUE":
            material.blend_method = "BLEND"
        if not is_dark and (glow.is_linked or any(glow.default_value[:3])):
            material.use_backface_culling = False
        return losses

    @staticmethod
    def _stand_in(material: Any, shader: Any) -> Any:
        principled = material.node_tree.nodes.new("ShaderNodeBsdfPrincipled")
        carried, fixed = _STAND_INS[shader.type] if shader else ({}, {"Base Color": material.diffuse_color})
        for old, new in carried.items():
            carry(material.node_tree, shader.inputs[old], principled_input(principled, new))
        for name, value in fixed.items():
            principled_input(principled, name).default_value = value
        return principled

    @staticmethod
    def _check_input(tree: Any, socket: Any) -> list[str]:
        nodes = upstream(socket)
        images = [node.image for node in nodes if node.type == "TEX_IMAGE"]
        if any(map(is_missing, images)):
            unlink(tree, socket)
            return [f"lacks the image of its {socket.name}. Use File > External Data > Find Missing Files."]
        unread = sorted(node.name for node in nodes if node.type not in _SOURCES | _PLUMBING and not _is_product(node))
        if not unread and len(images) < 2:
            return []
        if not images:  # The exporter would make it white.
            unlink(tree, socket)
        return [f"takes its {socket.name} from {', '.join(unread) or 'several images'}, which glTF cannot hold, so "
                f"{'one image as it is' if images else 'the value under the link'} is baked. Bake that to one image."]
