"""Runs the baker's job on another thread, since Python handles signals only on its main one."""
import json
from collections.abc import Callable
from concurrent import futures
from typing import Any, NamedTuple

from . import _native
from ._arguments import native_path
from ._inputs import Input, Inputs

_SECONDS_BETWEEN_REPORTS = 0.05


class Progress(NamedTuple):
    stage: str
    done: int
    """Tasks of this stage."""
    total: int
    share: float
    """Of the whole bake, from 0 to 1. It never falls."""
    seconds_left: float
    """Of the whole bake. An estimate, which may rise."""


def new_job(inputs: Inputs) -> _native.Job:
    def source(given: Input, keyword: bytes) -> tuple[bytes, bytes | None]:
        """An Error calls one that is in memory by its keyword."""
        return (keyword, given) if isinstance(given, bytes) else (native_path(given) if given else b"", None)

    return _native.Job(source(inputs.scene, b"scene"), source(inputs.settings, b"settings"))


def watch(job: _native.Job, work: Callable[[], str],
          progress: Callable[[Progress], object] | None = None) -> dict[str, Any]:
    """Returns the report of `work`, which calls `job`."""
    with futures.ThreadPoolExecutor(1, "libprobe") as executor:
        try:
            running = executor.submit(work)
            is_done = False
            while not is_done:
                is_done = bool(futures.wait([running], _SECONDS_BETWEEN_REPORTS).done)
                if progress is not None and (latest := job.take_progress()):
                    progress(Progress(*latest))
            report: dict[str, Any] = json.loads(running.result())
            return report
        finally:
            job.cancel()
