"""One bake of a scene, from its export to the results in the panel; and what can be done with its files."""
import shutil
import tempfile
from pathlib import Path
from typing import Any

import bpy

from .level import Level, write_for_engine
from .problems import Failure, Note
from .programs import BakeProcess, Programs

_IN_BLENDER = {
    "lamp-enclosed": 'To let light through a cover, turn off its "Casts Shadows".',
    "hidden-sky": 'Here: set its role to Excluded, or turn off "Casts Shadows".',
    "level-units": "Here: scale the level so that a unit is a metre.",
}
"""The baker's messages name keys of its settings."""


def programs_of(context: Any) -> Programs:
    addon = context.preferences.addons.get(__package__)
    return Programs(bpy.path.abspath(addon.preferences.programs) if addon else "")


def _folder_for(scene: Any, notes: list[Note]) -> Path:
    parent = scene.libprobe_bake.folder
    if not bpy.data.filepath and (parent.startswith("//") or not parent):
        notes.append(Note("unsaved-file", "this file has not been saved, so its bake is in a temporary folder that "
                          "goes when Blender quits. Export the result, or save the file and bake again."))
        parent = bpy.app.tempdir
    name = bpy.path.clean_name(f"{Path(bpy.data.filepath).stem or 'untitled'}-{scene.name}")
    # That makes an underscore of every letter that is not ASCII, so such scenes would share a folder.
    if not scene.name.isascii():
        name += "-" + scene.name.encode().hex()[:64]
    return Path(bpy.path.abspath(parent or "//"), name).absolute()


def set_notes(options: Any, notes: list[Note]) -> None:
    options.warnings.clear()
    options.active_warning = 0
    for note in notes:
        item = options.warnings.add()
        item.code, item.object_name = note.code, note.object_name
        item.name = f"{note.message[:1].upper()}{note.message[1:]} {_IN_BLENDER.get(note.code, '')}".strip()


class Bake:
    """It works in a folder of its own, so that the last result stays whole until the next one is."""

    def __init__(self, context: Any) -> None:
        scene, programs = context.scene, programs_of(context)
        programs.path("probe-bake")
        self.scene_name = scene.name
        self._notes: list[Note] = []
        self._folder = _folder_for(scene, self._notes)
        # A preview works apart, so that it never takes the checkpoint of a final bake with it.
        is_preview = scene.libprobe_bake.quality == "preview"
        self._work = self._folder / ("unfinished-preview" if is_preview else "unfinished")
        self._work.mkdir(parents=True, exist_ok=True)
        self._level = Level(context, self._work)
        self._notes += self._level.notes
        set_notes(scene.libprobe_bake, self._notes)
        level = self._work / "level"
        files = [f"{level}.glb", f"--settings={level}.json", f"--output={level}.probes"]
        flags = ["--preview"] * is_preview
        cache = self._folder / ("level.probes.preview.cache" if is_preview else "level.probes.cache")
        if scene.libprobe_bake.incremental:
            flags.append("--incremental")
            if cache.is_file():
                shutil.copyfile(cache, self._work / cache.name)
        if scene.render.threads_mode == "FIXED":
            flags.append(f"--threads={scene.render.threads}")
        self.process = BakeProcess(programs, [*files, *flags])

    def finish(self, options: Any) -> bool:
        """Once the process has ended. Returns false if it was cancelled."""
        report = self.process.finish()
        if report is None:
            options.status = "Cancelled. The next bake carries on from here."
            return False
        for file in self._work.iterdir():
            file.replace(self._folder / file.name)
        self._work.rmdir()
        is_relative = bpy.data.filepath and options.folder.startswith("//")
        options.baked_folder = bpy.path.relpath(str(self._folder)) if is_relative else str(self._folder)
        options.has_lightmaps = bool(report.get("lightmaps", {}).get("pages"))
        set_notes(options, self._notes + [self._level.note_of(found) for found in report["diagnostics"]
                                          if not found["silenced"] and found["code"] != "checkpoint-stale"])

        weights = {group.name: group.weight for group in options.mix}
        options.mix.clear()
        for name in (found["name"] for found in report.get("light_groups", []) if found["name"]):
            group = options.mix.add()
            group.name, group.weight = name, weights.get(name, 1)
        probes = report["probes"] + sum(volume["probes"] for volume in report["adaptive"])
        lines = [f"{'Previewed' if report['preview'] else 'Baked'} in {report['seconds']['total']:.1f} s, "
                 f"{report['bytes'] / 1e6:.2f} MB", f"{probes:,} probes, {report['error']['rms']:.1%} error"]
        if options.has_lightmaps:
            lines.append(f"{report['lightmaps']['texels']:,} texels, {report['lightmaps']['error']['rms']:.1%} error")
        if (rebake := report.get("rebake")) and not rebake["fresh_because"]:
            lines.append(f"Redone: {rebake['probes']['redone']:,} probes, {rebake['texels']['redone']:,} texels")
        options.status = "\n".join(lines)
        return True


class Result:
    """The files of a scene's last bake, in the mix that its panel has."""

    def __init__(self, options: Any, programs: Programs) -> None:
        self._folder = Path(bpy.path.abspath(options.baked_folder))
        self._programs = programs
        self.level = self._folder / "level.glb"
        self.has_lightmaps = options.has_lightmaps
        self.weights = {group.name: group.weight for group in options.mix}
        if not (self._folder / "level.probes").is_file():
            raise Failure(f"{self._folder / 'level.probes'} is gone. Bake again.")

    def _run(self, program: str, *arguments: str | Path) -> Any:
        mix = ",".join(f"{name}={weight}" for name, weight in self.weights.items())
        return self._programs.run(program, self._folder / "level.probes", *arguments, *[f"--groups={mix}"] * bool(mix))

    def query(self, *arguments: str | Path) -> Any:
        return self._run("probe-query", *arguments)

    def export(self, target: str, folder: Path) -> list[str]:
        """`target` is "libprobe" or a format of probe-export. Returns the warnings."""
        if folder.resolve() == self._folder.resolve():
            raise Failure(f"{folder} holds the bake itself. Export into another folder.")
        if target in ("gltf", "godot") and not self.has_lightmaps:
            raise Failure("This bake has no lightmaps. Turn them on and bake again, or choose another format.")
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory() as scratch:
            writes_level = target in ("gltf", "godot") or (target == "bevy" and self.has_lightmaps)
            level = Path(scratch if writes_level else folder, "level.glb")
            write_for_engine(self.level, level)
            if target == "libprobe":
                shutil.copyfile(self._folder / "level.probes", folder / "level.probes")
                return []
            report = self._run("probe-export", f"--to={target}", f"--output={folder}",
                               *[f"--scene={level}", f"--config={self._folder / 'level.json'}"] * writes_level)
        return list(report["warnings"])
