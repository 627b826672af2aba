import warnings
from collections.abc import Callable
from typing import Any

from . import _native
from ._arguments import FilePath, native_path
from ._errors import Error, LevelWarning
from ._inputs import Scene, Settings, as_inputs
from ._job import Progress, new_job, watch
from ._light import Bake

_MOST_THREADS = 1024
_MOST_POINTS = 1_000_000


def bake(scene: Scene, settings: Settings | None = None, *, output: FilePath | None = None, preview: bool = False,
         threads: int = 0, progress: Callable[[Progress], object] | None = None, verify_points: int = 0,
         incremental: bool = False) -> Bake:
    """Bakes a .gltf or .glb file, or meshes. Other Python threads run meanwhile, and Ctrl-C stops it.

    settings: A settings file, or a dict with the same keys.
    output:   A file to save the result in. A bake that is stopped then resumes from a checkpoint beside it.
    preview:  A rough bake, in seconds.
    threads:  0 is one for each core. The result does not depend on it.
    progress: Called on this thread, up to 20 times a second. An exception from it stops the bake, and is passed on.
    verify_points: If not 0, the report has "verify", as from `probe-bake --verify` at so many points.
    incremental: Keeps a cache beside `output`, and redoes only what has changed since. The report then has "rebake".

    Raises Error. What is wrong with the level but does not stop the bake comes as a LevelWarning.
    """
    if not 0 <= threads <= _MOST_THREADS:
        raise Error(f"threads = {threads}, but it must be from 1 to {_MOST_THREADS}, or 0 for one on each core.")
    if not 0 <= verify_points <= _MOST_POINTS:
        raise Error(f"verify_points = {verify_points}, but it must be from 0 to {_MOST_POINTS}.")
    if incremental and output is None:
        raise Error("an incremental bake keeps its cache beside its output. Give it one.")
    inputs, path = as_inputs(scene, settings), b"" if output is None else native_path(output)
    job = new_job(inputs)
    report = _warn(watch(job, lambda: job.bake(path, threads, preview, False, verify_points, incremental), progress))
    data = job.file()
    return Bake(_native.read_bytes(data, True), data, inputs, report)


def diagnose(scene: Scene, settings: Settings | None = None) -> dict[str, Any]:
    """Plans a bake and examines the level, as `probe-bake --dry-run` does, and returns the report."""
    job = new_job(as_inputs(scene, settings))
    return _warn(watch(job, lambda: job.bake(b"", 0, False, True, 0, False)))


def _warn(report: dict[str, Any]) -> dict[str, Any]:
    for found in report["diagnostics"]:
        if not found["silenced"]:
            warning = LevelWarning(f"{found['message']} [{found['code']}]", found["code"], found["subject"])
            warnings.warn(warning, stacklevel=3)
    return report
