"""Runs probe-bake and the others. They are processes of their own, so a bake neither stalls Blender nor ends it."""
import contextlib
import json
import os
import re
import select
import shutil
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from .problems import Failure

_PROGRESS_BAR = re.compile(r"\r([^\r\n]*?) +\[[# ]+\] +(\d+)%(?:, ([^\r\n]*?))?\x1b\[K")


class Programs:
    def __init__(self, folder: str = "") -> None:
        """With no `folder`, those that came with the add-on, or else those on PATH."""
        self._folder = folder

    def path(self, name: str) -> str:
        bundled = Path(__file__).parent / "bin" / name
        if not self._folder and bundled.is_file():
            with contextlib.suppress(OSError):
                bundled.chmod(0o755)  # Blender unpacks a zip without its permissions.
            return str(bundled)
        if found := shutil.which(name, path=self._folder or None):
            return found
        raise Failure(f"{name} is not in {self._folder or 'the add-on or on PATH'}. "
                      "Give the folder of libprobe's programs in the add-on's preferences.")

    def run(self, name: str, *arguments: str | Path) -> Any:
        """What it prints for --json."""
        done = subprocess.run([self.path(name), *arguments, "--json"], capture_output=True, encoding="utf-8",
                              errors="replace")
        if done.returncode != 0:
            raise _failure(name, done.returncode, done.stderr)
        return json.loads(done.stdout)


class BakeProcess:
    """A running probe-bake. Its log goes to a terminal, since only there does it draw its progress often."""

    def __init__(self, programs: Programs, arguments: Sequence[str | Path]) -> None:
        command = [programs.path("probe-bake"), *arguments, "--json"]
        self.stage, self.percent, self.time_left = "loading", 0, ""
        self.is_cancelled = False
        self._log = b""
        self._report = tempfile.TemporaryFile()
        self._terminal, its_end = os.openpty()
        try:
            self._process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=self._report, stderr=its_end)
        finally:
            os.close(its_end)

    def poll(self, wait_seconds: float = 0) -> bool:
        """Reads the progress, and returns whether the bake has ended."""
        while select.select([self._terminal], [], [], wait_seconds)[0]:
            try:
                news = os.read(self._terminal, 1 << 16)
            except OSError:  # How Linux says that the other end is closed.
                news = b""
            if not news:
                self._process.wait()
                return True
            self._log = (self._log + news)[-(1 << 14):]
            if bars := _PROGRESS_BAR.findall(self._log.decode(errors="replace")):
                self.stage, percent, self.time_left = bars[-1]
                self.percent = int(percent)
            wait_seconds = 0
        return False

    def cancel(self) -> None:
        """It saves its checkpoint first. Asked again, it stops at once."""
        self.is_cancelled = True
        self._process.terminate()

    def finish(self) -> dict[str, Any] | None:
        """Once poll() is true: the report, or None if it was cancelled."""
        os.close(self._terminal)
        with self._report:
            if self._process.returncode == 0:
                self._report.seek(0)
                report: dict[str, Any] = json.load(self._report)
                return report
        if self.is_cancelled:
            return None
        raise _failure("probe-bake", self._process.returncode, self._log.decode(errors="replace"))


def _failure(name: str, status: int, log: str) -> Failure:
    text = _PROGRESS_BAR.sub("", log).replace("\x1b[K", "")
    if found := re.search(r"(?:^|[\r\n])error: (.*)", text, re.DOTALL):
        return Failure(" ".join(found[1].split()))
    return Failure(f"{name} ended with the status {status}. {' '.join(text.split())[-500:]}")
