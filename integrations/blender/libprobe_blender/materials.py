"""Copies of materials, in the one form that the glTF exporter reads as Cycles does.

That is one Principled BSDF with plain values and images. Cycles bakes any other input into a texture: once for the
material if it is a function of images alone, and otherwise for each mesh.
"""
from functools import cached_property
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix

from . import closures, gltf_graphs
from .borrowing import Borrowed
from .closures import ALPHA, COLOR, EMISSION, INPUTS, METALLIC, ROUGHNESS, STRENGTH
from .color_space import Array, to_rec709, works_in_rec709
from .problems import Note
from .shader_nodes import (add_node, fed_by, feed, is_socket, new_tree, origin, source, surface_of, tree_of, unlink,
                           upstream)
from .texture_studio import LARGEST_SIDE, UV_MAP, Canvas, TextureStudio

_SHARING_A_TEXTURE = [{COLOR, ALPHA}, {METALLIC, ROUGHNESS}]
_PRINCIPLED = "libprobe principled"


class _Recipe:
    """What must be baked of one material."""

    def __init__(self, material: Any, borrowed: Borrowed) -> None:
        self._borrowed = borrowed
        self.material = material
        tree = material.node_tree
        shader = source(surface_of(tree))
        self._is_mixed = not closures.is_closure(shader)
        plain_inputs, self.baked_inputs = self._sort_mixture() if self._is_mixed else self._sort_closure(shader)
        self._emitters = {name: self._emitter_of(name) for name in self.baked_inputs}
        self._baked_nodes = {node for emitter in self._emitters.values()
                             for node in gltf_graphs.contributors(surface_of(emitter.node_tree))}
        self.needs_the_place = gltf_graphs.needs_the_place(self._baked_nodes)
        self.needs_the_mesh = gltf_graphs.needs_the_mesh(self._baked_nodes) or len(self._coordinates()) > 1

        principled = shader if shader.type == "BSDF_PRINCIPLED" else tree.nodes.new("ShaderNodeBsdfPrincipled")
        principled.name = _PRINCIPLED
        self._is_clipped = bool((last := source(principled.inputs[ALPHA])) and gltf_graphs.is_alpha_clip(last))
        for name, value in plain_inputs.items():
            feed(tree, principled.inputs[name], (*to_rec709(value), 1) if isinstance(value, tuple) else value)
        for socket in principled.inputs:  # The exporter would make a material for each tile of a UDIM.
            if socket.name not in INPUTS and any(
                    node.type == "TEX_IMAGE" and not gltf_graphs.is_plain_image(node) for node in upstream(socket)):
                unlink(tree, socket)
        tree.links.new(principled.outputs[0], surface_of(tree))

    def _sort_closure(self, closure: Any) -> tuple[dict[str, Any], list[str]]:
        inputs = closures.inputs_of(closure)
        if inputs[STRENGTH] == 0 or inputs[EMISSION] == (0, 0, 0, 1):
            inputs |= {EMISSION: (0, 0, 0, 1), STRENGTH: 0}
        linked = {name for name in INPUTS if is_socket(inputs[name])}
        baked = {name for name in linked if not gltf_graphs.fits_gltf(inputs[name], name == ALPHA)}
        if not works_in_rec709():  # The exporter converts no factor and no vertex colour.
            baked |= {name for name in linked & {COLOR, EMISSION} if inputs[name].node.type != "TEX_IMAGE"}
        if STRENGTH in linked:
            baked = baked - {STRENGTH} | {EMISSION}
        baked |= {name for pair in _SHARING_A_TEXTURE if pair & baked for name in pair & linked}
        return {name: inputs[name] for name in INPUTS if name not in baked}, [name for name in INPUTS if name in baked]

    def _sort_mixture(self) -> tuple[dict[str, Any], list[str]]:
        """An input that all its closures leave at rest needs no bake."""
        nodes = gltf_graphs.contributors(surface_of(self.material.node_tree))
        parts = [closures.inputs_of(node) for node in nodes if closures.is_closure(node)]
        at_rest = {ALPHA: 1, closures.TRANSMISSION: 0, METALLIC: 0, ROUGHNESS: 1, STRENGTH: 0}
        plain = {name: value for name, value in at_rest.items() if all(part[name] == value for part in parts)}
        unbaked = {STRENGTH, *plain, *[EMISSION] * (STRENGTH in plain)}
        return plain, [name for name in INPUTS if name not in unbaked]

    def _emitter_of(self, name: str) -> Any:
        emitter = self._borrowed.own(self.material.copy())
        closures.emit_input(emitter.node_tree, name, self._is_mixed, self._borrowed)
        emitter.cycles.emission_sampling = "NONE"
        return emitter

    def _images(self) -> list[Any]:
        return [node for node in self._baked_nodes if node.type == "TEX_IMAGE"]

    def _coordinates(self) -> set[Any]:
        """What feeds those images in the material itself, whose nodes have the names of the emitters' nodes."""
        nodes = self.material.node_tree.nodes
        return {origin(nodes[node.name].inputs["Vector"]) if node.id_data.is_embedded_data else None
                for node in self._images()}

    def bake_tile(self, studio: TextureStudio) -> None:
        """Into one square of UV space, which repeats as the images do."""
        images, (coordinates, *_) = self._images(), (*self._coordinates(), None)
        for node in images:
            if node.inputs["Vector"].is_linked:
                unlink(node.id_data, node.inputs["Vector"])
        side = min(max((max(node.image.size) for node in images), default=2), 2 * LARGEST_SIDE)
        self._wire(self.material, self._bake(studio, studio.square(side)), coordinates)

    def baked_on(self, studio: TextureStudio, canvas: Canvas) -> Any:
        """A material for that canvas alone."""
        material = self._borrowed.own(self.material.copy())
        uvs = add_node(material.node_tree, "UVMap", uv_map=UV_MAP).outputs[0]
        self._wire(material, self._bake(studio, canvas), uvs)
        return material

    def _bake(self, studio: TextureStudio, canvas: Canvas) -> dict[str, Array]:
        baked = {name: np.maximum(studio.bake(emitter, canvas), 0) for name, emitter in self._emitters.items()}
        if ALPHA in baked:
            alpha = np.clip(1 - baked.pop(ALPHA), 0, 1)
            for name, weighted in baked.items() if self._is_mixed else ():
                # A hole gets the mean, so that filtering draws no dark line around it.
                mean = weighted.sum(axis=(0, 1)) / max(alpha[..., 0].sum(), 1e-6)
                baked[name] = np.where(alpha > 1e-3, weighted / np.maximum(alpha, 1e-3), mean)
            baked[ALPHA] = alpha
        return baked

    def _wire(self, material: Any, baked: dict[str, Array], coordinates: Any) -> None:
        tree = material.node_tree
        inputs = tree.nodes[_PRINCIPLED].inputs
        for name, pixels in baked.items():
            if name == EMISSION:
                feed(tree, inputs[STRENGTH], strength := float(pixels.max()))
                pixels = pixels / (strength or 1)
            pixels, is_color = np.minimum(pixels, 1), name in (COLOR, EMISSION)
            if np.ptp(pixels, axis=(0, 1)).max() < 1e-4:
                feed(tree, inputs[name], (*pixels[0, 0], 1) if is_color else pixels[0, 0, 0])
                continue
            output = add_node(tree, "TexImage", coordinates, image=self._image_of(pixels, name, is_color)).outputs[0]
            if name == ALPHA and self._is_clipped:
                output = add_node(tree, "Math", output, operation="ROUND").outputs[0]
            feed(tree, inputs[name], output)

    def _image_of(self, pixels: Array, name: str, is_color: bool) -> Any:
        image = self._borrowed.own(bpy.data.images.new(name, *pixels.shape[:2], is_data=not is_color))
        if is_color:
            pixels = np.where(pixels < 0.0031308, 12.92 * pixels, 1.055 * pixels ** (1 / 2.4) - 0.055)
        image.pixels.foreach_set(np.insert(pixels, 3, 1, axis=2).astype(np.float32).ravel())
        return image


class Materials:
    def __init__(self, borrowed: Borrowed, notes: list[Note]) -> None:
        self._borrowed = borrowed
        self._notes = notes
        self._copies: dict[Any, Any] = {}
        self._recipes: dict[Any, _Recipe] = {}  # By the copy.
        self._placements: list[tuple[Any, Matrix, Any]] = []
        self.original_names: dict[str, str] = {}
        """By the name of the copy, as is the next."""
        self.with_vertex_colors: set[str] = set()

    def copy_of(self, material: Any, user: str) -> Any:
        """`material` is None for an empty slot, which is grey in Cycles and white in glTF."""
        if material not in self._copies:
            copy = self._copies[material] = self._borrowed.own(
                material.copy() if material else bpy.data.materials.new("Default"))
            copy.animation_data_clear()
            self.original_names[copy.name] = material.name if material else "Default"
            for loss in self._mend(copy):
                self._notes.append(Note("material-unread", f'the material "{material.name}" {loss}', user))
            self._recipes[copy] = _Recipe(copy, self._borrowed)
        return self._copies[material]

    def need_the_place(self, copies: tuple[Any, ...]) -> bool:
        return any(self._recipes[copy].needs_the_place for copy in copies)

    def dress(self, mesh: Any, copies: tuple[Any, ...], world: Matrix, object_color: Any) -> None:
        for _ in copies[len(mesh.materials):]:
            mesh.materials.append(None)
        for slot, copy in enumerate(copies):
            mesh.materials[slot] = copy
        self._placements.append((mesh, world, tuple(object_color)))

    def bake_textures(self) -> None:
        """Once all meshes are dressed, and the scene is no longer being walked."""
        for copy, shared in self._recipes.items():
            if not shared.needs_the_mesh:
                if shared.baked_inputs:
                    shared.bake_tile(self._studio)
                self._finish(copy)
        for mesh, world, color in self._placements:
            for slot in sorted({face.material_index for face in mesh.polygons} & {*range(len(mesh.materials))}):
                recipe = self._recipes.get(copy := mesh.materials[slot])
                if recipe and recipe.needs_the_mesh:
                    mesh.materials[slot] = own = recipe.baked_on(self._studio,
                                                                 self._studio.unwrap(mesh, slot, world, color))
                    self.original_names[own.name] = self.original_names[copy.name]
                    self._finish(own)

    @cached_property
    def _studio(self) -> TextureStudio:
        return TextureStudio(self._borrowed)

    def _finish(self, material: Any) -> None:
        inputs = material.node_tree.nodes[_PRINCIPLED].inputs
        if any(node.type in gltf_graphs.VERTEX_COLORS for node in upstream(inputs[COLOR])):
            self.with_vertex_colors.add(material.name)
        if fed_by(inputs[STRENGTH]) != 0:  # Cycles emits from both sides, whatever this says.
            material.use_backface_culling = False

    @staticmethod
    def _mend(material: Any) -> list[str]:
        """Gives it a surface, and takes out the images that are missing. Returns what is lost."""
        losses = []
        has_nodes, tree = tree_of(material) is not None, new_tree(material)
        if not has_nodes:
            tree.nodes.clear()
        surface = surface_of(tree) or tree.nodes.new("ShaderNodeOutputMaterial").inputs["Surface"]
        nodes = gltf_graphs.contributors(surface)
        if not any(map(closures.is_closure, nodes)):
            feed(tree, surface, add_node(tree, "BsdfDiffuse", material.diffuse_color).outputs[0])
            return ["has no surface shader that Cycles knows, so its viewport colour is baked."] * has_nodes
        for node in nodes:
            if node.type == "TEX_IMAGE" and gltf_graphs.is_missing(node.image):
                losses.append(f"lacks the image of its {node.name}. Use File > External Data > Find Missing Files.")
                for link in [link for output in node.outputs for link in output.links if node.id_data == tree]:
                    tree.links.remove(link)
        return losses
