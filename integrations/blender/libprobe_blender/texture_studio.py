"""Has Cycles bake what a material emits into pixels, in a scene that holds nothing else."""
import math
from typing import Any, NamedTuple

import bmesh
import bpy
import numpy as np
from mathutils import Matrix

from .borrowing import Borrowed
from .color_space import Array, to_rec709
from .shader_nodes import add_node

UV_MAP = "libprobe material"
LARGEST_SIDE = 512
_TEXEL_SIZE = 0.02
"""Metres. Bounced light needs less, but the textures are seen in the result and in the exports too."""


class Canvas(NamedTuple):
    """The faces of one material slot of a mesh, whose UV_MAP spreads them over a square of `side` texels."""

    mesh: Any
    slot: int
    side: int
    world: Matrix = Matrix()
    object_color: Any = (1, 1, 1, 1)


class TextureStudio:
    def __init__(self, borrowed: Borrowed) -> None:
        self._scene = scene = borrowed.own(bpy.data.scenes.new("libprobe textures"))
        scene.render.engine = "CYCLES"
        scene.cycles.samples, scene.cycles.use_denoising = 4, False
        self._square = borrowed.own(bpy.data.meshes.new("libprobe square"))
        self._square.from_pydata([(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0)], [], [range(4)])
        self._square.uv_layers.new(name=UV_MAP).data.foreach_set("uv", [0, 0, 1, 0, 1, 1, 0, 1])
        self._square.materials.append(None)
        self._holder = borrowed.own(bpy.data.objects.new("libprobe canvas", self._square))
        scene.collection.objects.link(self._holder)
        self._layer = scene.view_layers[0]
        self._layer.update()
        self._layer.objects.active = self._holder
        self._holder.select_set(True, view_layer=self._layer)

    def _in_studio(self) -> Any:
        return bpy.context.temp_override(
            scene=self._scene, view_layer=self._layer, object=self._holder, active_object=self._holder,
            edit_object=self._holder, selected_objects=[self._holder], selected_editable_objects=[self._holder])

    def square(self, side: int) -> Canvas:
        return Canvas(self._square, 0, side)

    def unwrap(self, mesh: Any, slot: int, world: Matrix, object_color: Any) -> Canvas:
        if UV_MAP not in mesh.uv_layers:
            mesh.uv_layers.new(name=UV_MAP)
        mesh.uv_layers.active = mesh.uv_layers[UV_MAP]
        placed = bmesh.new()
        placed.from_mesh(mesh)
        placed.transform(world)
        area = sum(face.calc_area() for face in placed.faces if face.material_index == slot)
        placed.free()
        side = int(np.clip(math.sqrt(2 * area) / _TEXEL_SIZE, 32, LARGEST_SIDE))  # Islands fill about half.

        self._holder.data = mesh
        self._holder.active_material_index = slot
        with self._in_studio():
            bpy.ops.object.mode_set(mode="EDIT")
            try:
                bpy.ops.mesh.reveal()
                bpy.ops.mesh.select_mode(type="FACE")
                bpy.ops.mesh.select_all(action="DESELECT")
                bpy.ops.object.material_slot_select()
                bpy.ops.uv.smart_project(island_margin=2 / side, correct_aspect=False, scale_to_bounds=True)
            finally:
                bpy.ops.object.mode_set(mode="OBJECT")
        return Canvas(mesh, slot, side, world, object_color)

    def bake(self, material: Any, canvas: Canvas) -> Array:
        """(side, side, 3), in linear Rec. 709 if it is a colour: a grey is the same in every working space."""
        with Borrowed() as borrowed:
            image = borrowed.own(bpy.data.images.new("libprobe canvas", canvas.side, canvas.side, alpha=True,
                                                     float_buffer=True))
            image.generated_color = (0, 0, 0, 0)
            material.node_tree.nodes.active = target = add_node(material.node_tree, "TexImage", image=image)
            target.select = True
            # Cycles bakes into the active image of every slot, so the others get a material that has none.
            mesh, blank = borrowed.own(canvas.mesh.copy()), borrowed.own(bpy.data.materials.new("libprobe blank"))
            for slot in range(len(mesh.materials)):
                mesh.materials[slot] = material if slot == canvas.slot else blank
            borrowed.set(self._holder, "data", mesh)
            self._holder.matrix_world, self._holder.color = canvas.world, canvas.object_color
            with self._in_studio():
                bpy.ops.object.bake(type="EMIT", uv_layer=UV_MAP, use_clear=False, margin=4, margin_type="EXTEND")
            pixels = np.empty((canvas.side, canvas.side, 4), np.float32)
            image.pixels.foreach_get(pixels.ravel())
        # An island may be too thin to hold the centre of any texel.
        is_baked = pixels[..., 3] > 0
        pixels[~is_baked] = pixels[is_baked].mean(axis=0) if is_baked.any() else 0
        return to_rec709(pixels)
