"""Writes a scene, as a render would show it, into level.glb and level.json.

Blender's exporter writes each distinct mesh once, with its materials. The nodes are written here, from the evaluated
scene, since that exporter misses the instances of particles and geometry nodes, and the sizes of lamps.
"""
import itertools
import json
import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import bpy
from mathutils import Matrix, Vector

from . import lamps
from .borrowing import Borrowed
from .edits import writing_level
from .glb import Y_UP, Glb, Json, lamp_matrix, mesh_matrix
from .materials import Materials
from .problems import Failure, Note
from .world import convert_world

_INHERITED = ("libprobe_lightmap", "libprobe_texel_size", "libprobe_lightmap_uv", "libprobe_shadow",
              "libprobe_keep", "libprobe_light_group", "libprobe_light_mode", "libprobe_occlusion_channel")
_UNBAKED_TYPES = {"CURVES": "hair", "POINTCLOUD": "a point cloud", "VOLUME": "a volume"}


def _lineage(*objects: Any) -> Iterator[Any]:
    for obj in objects:
        while obj is not None:
            yield obj
            obj = obj.parent


def _is_plain(value: object) -> bool:
    if isinstance(value, list):
        return all(map(_is_plain, value))
    return isinstance(value, (str, int)) or (isinstance(value, float) and math.isfinite(value))


def _extras(obj: Any, instancer: Any) -> Json:
    """Its custom properties, with those that it takes from its parents and from the object that instances it."""
    extras: Json = {}
    for owner in reversed(list(_lineage(obj, instancer))):
        if owner.get("libprobe") == "exclude":
            return {"libprobe": "exclude"}
        extras |= {key: owner[key] for key in _INHERITED if _is_plain(owner.get(key))}
        if owner.lightgroup:
            extras["libprobe_light_group"] = owner.lightgroup
    for key, value in obj.items():
        value = value.to_list() if hasattr(value, "to_list") else value
        if key not in _INHERITED and _is_plain(value):
            extras[key] = value
    if not obj.visible_shadow:
        extras["libprobe_shadow"] = False
    if any(map(_moves, _lineage(obj, instancer))):
        extras.setdefault("libprobe_lightmap", False)
    return extras


def _moves(obj: Any) -> bool:
    return bool(obj.animation_data and obj.animation_data.action
                or any(modifier.type == "ARMATURE" for modifier in obj.modifiers))


class Level:
    """What has been written into `folder`."""

    def __init__(self, context: Any, folder: Path) -> None:
        self.notes: list[Note] = []
        self._options = context.scene.libprobe_bake
        self._objects: dict[str, str] = {}  # By what the baker calls them.
        self._captures: list[tuple[Vector, str]] = []
        self._settings: Json = {}
        self._nodes: list[Json] = []
        self._meshes: dict[Any, Any] = {}
        self._panels: list[tuple[Json, Json]] = []
        self._engine_lights: list[Json] = []
        self._has_volumes = False
        self._folder = folder
        self._profile_numbers = itertools.count()

        if context.mode != "OBJECT":
            bpy.ops.object.mode_set(mode="OBJECT")
        with writing_level(context.view_layer), Borrowed() as self._borrowed:
            self._borrowed.keep_selection(context.view_layer)
            self._borrowed.show_as_rendered(context.scene, context.view_layer)
            self._materials = Materials(self._borrowed, self.notes)
            for instance in context.evaluated_depsgraph_get().object_instances:
                self._add(instance, context.view_layer.material_override)
            if not self._meshes:
                raise Failure("No mesh of this scene is rendered, so there is nothing to bake.")
            self._materials.bake_textures()
            glb = self._export_meshes(context, folder / "level.glb")
            self._add_world(context.view_layer.world_override or context.scene.world, folder)
        self._write_nodes(glb, context.scene)
        glb.write(folder / "level.glb")
        (folder / "level.json").write_text(json.dumps(self._settings | self._quality(), indent=2) + "\n")
        self.notes = list(dict.fromkeys(self.notes))

    def note_of(self, diagnostic: Json) -> Note:
        """One of the baker's warnings, with the object that it is about."""
        subject, message = diagnostic["subject"], diagnostic["message"]
        name = self._objects.get(subject, "")
        if name and name != subject:
            message = message.replace(subject, f'the lamp "{name}"', 1)
        if diagnostic["code"] == "buried-reflection":
            place = Vector([float(value) for value in subject.strip("[]()").split(",")])
            name = next((owner for capture, owner in self._captures if (capture - place).length < 0.01), "")
        return Note(diagnostic["code"], message, name)

    def _add(self, instance: Any, material_override: Any) -> None:
        """`instance` and its evaluated object are valid only during this call."""
        obj, world = instance.object, instance.matrix_world.copy()
        original, instancer = obj.original, instance.parent.original if instance.is_instance else None
        extras = _extras(original, instancer)
        role = extras.get("libprobe")
        if role in ("exclude", "capture") or not instance.show_self:
            return
        # An object in an instanced collection may not be in the scene, where its instancer is.
        selectable = (instancer or original).name
        self._objects.setdefault(original.name, selectable)
        node = {"name": original.name, "extras": extras}
        if original.light_linking.receiver_collection or original.light_linking.blocker_collection:
            self.notes.append(Note("lamp-unread", f'"{original.name}" has light or shadow linking, and is baked '
                                   "without.", selectable))
        if role is not None:
            self._add_box(node, original, world, selectable)
        elif obj.type == "LIGHT" and original.visible_diffuse:
            self._add_lamp(node, obj.data, world, selectable)
        elif obj.type == "MESH" and obj.data.polygons and (original.visible_diffuse or original.visible_shadow):
            # Evaluated text and curves come as meshes too.
            slots = [material_override or slot.material for slot in obj.material_slots] or [material_override]
            materials = tuple(self._materials.copy_of(slot and slot.original, selectable) for slot in slots)
            # The instances of a mesh may be thousands, so they share the textures of the first.
            is_unique = not instance.is_instance and self._materials.need_the_place(materials)
            key = obj.data.as_pointer(), materials, is_unique and original.name
            if key not in self._meshes:
                mesh = self._meshes[key] = self._borrowed.own(bpy.data.meshes.new_from_object(obj))
                self._materials.dress(mesh, materials, world, obj.color)
            self._nodes.append(node | {"mesh": key, "matrix": mesh_matrix(world)})
        elif obj.type in _UNBAKED_TYPES and original.type == obj.type:
            self.notes.append(Note("object-unread", f'"{original.name}" is {_UNBAKED_TYPES[obj.type]}, and is left '
                                   "out. Convert it to a mesh, or set its role to Excluded.", selectable))

    def _add_box(self, node: Json, obj: Any, world: Matrix, selectable: str) -> None:
        if obj.type == "EMPTY":
            box = world @ Matrix.Scale(obj.empty_display_size, 4)
        else:
            low, high = Vector(obj.bound_box[0]), Vector(obj.bound_box[6])
            box = world @ Matrix.LocRotScale((low + high) / 2, None, (high - low) / 2)
        node |= {"matrix": mesh_matrix(box)}
        self._has_volumes |= node["extras"]["libprobe"] == "volume"
        capture = box.translation
        for child in obj.children:
            if child.get("libprobe") == "capture":
                capture = world @ obj.matrix_world.inverted_safe() @ child.matrix_world.translation
                node["children"] = [{"name": child.name, "extras": {"libprobe": "capture"},
                                     "translation": list(Y_UP @ box.inverted_safe() @ capture)}]
        self._captures.append((Y_UP @ capture, selectable))
        self._nodes.append(node)

    def _add_lamp(self, node: Json, lamp: Any, world: Matrix, selectable: str) -> None:
        notes: list[Note] = []
        strength = lamps.strength_of(lamp, world, node["name"], notes)
        self.notes += [note._replace(object_name=selectable) for note in notes]
        if lamp.type != "AREA":
            if max(strength) > 0:
                light = lamps.punctual_light(lamp, world, strength) | self._mode_of(node)
                profile = self._folder / f"lamp-{next(self._profile_numbers)}.ies"
                self._add_light(node, lamps.with_profile(light, lamp, world, profile),
                                lamps.blender_fields(lamp, strength), selectable)
        elif max(radiance := lamps.panel_radiance(lamp, world, strength)) > 0:
            key = lamps.is_round(lamp)
            if key not in self._meshes:
                self._meshes[key] = self._borrowed.own(lamps.panel_mesh(key))
            node |= {"mesh": key, "matrix": mesh_matrix(lamps.panel_matrix(lamp, world))}
            node["extras"] |= {"libprobe_lightmap": False}
            self._nodes.append(node)
            self._panels.append((node, lamps.panel_material(node["name"], radiance)))

    def _mode_of(self, node: Json) -> Json:
        return {"mode": node["extras"].get("libprobe_light_mode", self._options.lamps)}

    def _add_light(self, node: Json, light: Json, fields: dict[str, float], selectable: str) -> None:
        """The settings can give it a size, so the baker takes it from there. The node is for the engine."""
        extras = node["extras"]
        light |= self._mode_of(node)
        if "libprobe_occlusion_channel" in extras:
            light["occlusion_channel"] = extras["libprobe_occlusion_channel"]
        owner = self._group(extras.get("libprobe_light_group"))
        lights = owner.setdefault("lights", [])
        self._objects[f"{owner['name'] + '.' if 'name' in owner else ''}lights[{len(lights)}]"] = selectable
        lights.append(light)
        if light["mode"] == "indirect":
            turn = Vector(light.get("direction", (0, -1, 0))).to_track_quat("-Z", "Y")
            self._nodes.append(node | {
                "translation": light.get("position", [0, 0, 0]), "rotation": [*turn[1:], turn.w],
                "extras": extras | {"libprobe": "exclude", "blender_lamp": fields},
                "extensions": {"KHR_lights_punctual": {"light": len(self._engine_lights)}}})
            self._engine_lights.append(lamps.gltf_light(light) | {"name": node["name"]})

    def _group(self, name: str | None) -> Json:
        """The part of the settings that holds the sky and the lights of a group, or of none."""
        if not name or not self._options.light_groups:
            return self._settings
        groups: list[Json] = self._settings.setdefault("light_groups", [])
        if not any(group["name"] == name for group in groups):
            groups.append({"name": name})
        return next(group for group in groups if group["name"] == name)

    def _add_world(self, world: Any, folder: Path) -> None:
        group = world.lightgroup if world else ""
        self._settings["sky"] = {"color": [0, 0, 0]}  # With no sky at all, a dark scene would get a default daylight.
        self._group(group)["sky"], suns = convert_world(world, folder)
        for sun in suns:
            self._add_light({"name": world.name, "extras": {"libprobe_light_group": group}}, sun,
                            {"angle": math.radians(sun["angular_diameter"])}, "")

    def _export_meshes(self, context: Any, file: Path) -> Glb:
        for obj in list(context.view_layer.objects.selected):
            obj.select_set(False)
        keys = {}
        for key, mesh in self._meshes.items():
            holder = self._borrowed.own(bpy.data.objects.new("libprobe mesh", mesh))
            context.scene.collection.objects.link(holder)
            keys[holder.name] = key
        context.view_layer.update()
        for name in keys:
            context.view_layer.objects[name].select_set(True)
        try:
            bpy.ops.export_scene.gltf(filepath=str(file), export_format="GLB", use_selection=True,
                                      use_active_scene=True, export_current_frame=True, export_animations=False,
                                      export_skins=False, export_morph=False, export_all_vertex_colors=False,
                                      export_active_vertex_color_when_no_material=False)
        except AttributeError:
            raise Failure('Enable the add-on "glTF 2.0 format" in the preferences.') from None
        glb = Glb(file)
        numbers = {keys[node["name"]]: node.get("mesh") for node in glb.root["nodes"] if node["name"] in keys}
        for node in self._nodes:
            if "mesh" in node:
                node["mesh"] = numbers[node["mesh"]]
        self._nodes = [node for node in self._nodes if node.get("mesh", 0) is not None]

        materials = glb.root.get("materials", [])
        for primitive in (primitive for mesh in glb.root.get("meshes", []) for primitive in mesh["primitives"]):
            # In glTF they always multiply the base colour.
            if "material" in primitive and (
                    materials[primitive["material"]]["name"] not in self._materials.with_vertex_colors):
                primitive["attributes"].pop("COLOR_0", None)
        for material in materials:
            material["name"] = self._materials.original_names[material["name"]]
        return glb

    def _write_nodes(self, glb: Glb, scene: Any) -> None:
        for node, material in self._panels:
            primitive, = glb.root["meshes"][node["mesh"]]["primitives"]
            node["mesh"] = glb.add("meshes", {"primitives": [primitive | {"material": glb.add("materials", material)}]})
            for extension in material["extensions"]:
                glb.use_extension(extension)
        if self._engine_lights:
            glb.root.setdefault("extensions", {})["KHR_lights_punctual"] = {"lights": self._engine_lights}
            glb.use_extension("KHR_lights_punctual")
        if (camera := scene.camera) and camera.type == "CAMERA" and camera.data.type == "PERSP":
            top, bottom, *_ = camera.data.view_frame(scene=scene)
            angle = 2 * math.atan((top.y - bottom.y) / 2 / -top.z)
            lens = {"type": "perspective", "perspective": {"yfov": angle, "znear": camera.data.clip_start}}
            self._nodes.append({"name": camera.name, "camera": glb.add("cameras", lens), "extras": {},
                                "matrix": lamp_matrix(camera.matrix_world.normalized())})

        glb.root["nodes"] = list(self._nodes)
        glb.root["scene"], glb.root["scenes"] = 0, [{"name": scene.name, "nodes": list(range(len(self._nodes)))}]
        for node in self._nodes:
            if "children" in node:
                node["children"] = [glb.add("nodes", child) for child in node["children"]]
            if not self._options.light_groups:
                node["extras"].pop("libprobe_light_group", None)

    def _quality(self) -> Json:
        options = self._options
        settings: Json = {"error": round(options.error / 100, 6), "materials": options.materials}
        if options.use_spacing and not self._has_volumes:
            settings["spacing"] = options.spacing
        if not options.reflections:
            settings["reflection_probes"] = []
        if options.lightmaps:
            settings["lightmaps"] = {"directional": options.directional}
            if options.use_texel_size:
                settings["lightmaps"]["texel_size"] = options.texel_size
        return settings


def write_for_engine(baked: Path, file: Path) -> None:
    """A copy of a level.glb in which area lamps are unseen. It has the same geometry, so the lightmaps still fit."""
    glb = Glb(baked)
    for material in glb.root.get("materials", []):
        if "libprobe_area_lamp" in material.get("extras", {}):
            del material["emissiveFactor"], material["extensions"]
            material |= {"alphaMode": "MASK", "pbrMetallicRoughness": {"baseColorFactor": [0, 0, 0, 0]}}
    glb.write(file)
