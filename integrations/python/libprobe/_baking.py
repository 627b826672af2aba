import json
import warnings
from collections.abc import Callable
from concurrent import futures
from typing import Any, NamedTuple

from . import _native
from ._arguments import FilePath, native_path
from ._errors import Error, LevelWarning
from ._inputs import Inputs, Scene, Settings, as_files, as_inputs
from ._light import Bake

_SECONDS_BETWEEN_REPORTS = 0.05
_MOST_THREADS = 1024


class Progress(NamedTuple):
    stage: str
    done: int
    """Tasks of this stage."""
    total: int


def bake(scene: Scene, settings: Settings | None = None, *, output: FilePath | None = None, preview: bool = False,
         threads: int = 0, progress: Callable[[Progress], object] | None = None) -> Bake:
    """Bakes a .gltf or .glb file, or meshes. Other Python threads run meanwhile, and Ctrl-C stops it.

    settings: A settings file, or a dict with the same keys.
    output:   A file to save the result in. A bake that is stopped then resumes from a checkpoint beside it.
    preview:  A rough bake, in seconds.
    threads:  0 is one for each core. The result does not depend on it.
    progress: Called on this thread, up to 20 times a second. An exception from it stops the bake, and is passed on.

    Raises Error. What is wrong with the level but does not stop the bake comes as a LevelWarning.
    """
    if not 0 <= threads <= _MOST_THREADS:
        raise Error(f"threads = {threads}, but it must be from 1 to {_MOST_THREADS}, or 0 for one on each core.")
    inputs = as_inputs(scene, settings)
    job, report = _run(inputs, output, threads, preview, False, progress)
    data = job.file()
    return Bake(_native.read_bytes(data, True), data, inputs, report)


def diagnose(scene: Scene, settings: Settings | None = None) -> dict[str, Any]:
    """Plans a bake and examines the level, as `probe-bake --dry-run` does, and returns the report."""
    return _run(as_inputs(scene, settings), None, 0, False, True, None)[1]


def _run(inputs: Inputs, output: FilePath | None, threads: int, preview: bool, dry_run: bool,
         progress: Callable[[Progress], object] | None) -> tuple[_native.BakeJob, dict[str, Any]]:
    with as_files(scene=inputs.scene, settings=inputs.settings) as (scene, settings):
        job = _native.BakeJob(scene, settings, b"" if output is None else native_path(output), threads, preview,
                              dry_run)
        report: dict[str, Any] = json.loads(_watch(job, progress))
    del report["seconds"]["serial"], report["up_to_date"]  # Only probe-bake knows these.
    for found in report["diagnostics"]:
        if not found["silenced"]:
            warning = LevelWarning(f"{found['message']} [{found['code']}]", found["code"], found["subject"])
            warnings.warn(warning, stacklevel=3)
    return job, report


def _watch(job: _native.BakeJob, progress: Callable[[Progress], object] | None) -> str:
    """Python handles signals only on its main thread, so the bake has another."""
    with futures.ThreadPoolExecutor(1, "libprobe") as executor:
        try:
            running = executor.submit(job.run)
            is_done = False
            while not is_done:
                is_done = bool(futures.wait([running], _SECONDS_BETWEEN_REPORTS).done)
                if progress is not None and (latest := job.take_progress()):
                    progress(Progress(*latest))
            return running.result()
        finally:
            job.cancel()
