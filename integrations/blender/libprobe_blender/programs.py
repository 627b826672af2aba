"""Runs probe-bake and the others. They are processes of their own, so a bake neither stalls Blender nor ends it."""
import contextlib
import json
import queue
import shutil
import subprocess
import sys
import tempfile
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from .problems import Failure

_IS_WINDOWS = sys.platform == "win32"
_NO_CONSOLE = 0x08000000 * _IS_WINDOWS
"""CREATE_NO_WINDOW, a name that `subprocess` has only there."""


class Programs:
    def __init__(self, folder: str = "") -> None:
        """With no `folder`, those that came with the add-on, or else those on PATH."""
        self._folder = folder

    def path(self, name: str) -> str:
        bundled = Path(__file__).parent / "bin" / (name + ".exe" * _IS_WINDOWS)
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
                              errors="replace", creationflags=_NO_CONSOLE)
        if done.returncode != 0:
            raise _failure(name, done.returncode, done.stderr)
        return json.loads(done.stdout)


class BakeProcess:
    """A running probe-bake."""

    def __init__(self, programs: Programs, arguments: Sequence[str | Path]) -> None:
        command = [programs.path("probe-bake"), *arguments, "--json", "--json-progress"]
        self.stage, self.percent, self.time_left = "loading", 0, ""
        self.is_cancelled = False
        self._log = ""
        self._report = tempfile.TemporaryFile()
        self._process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=self._report, stderr=subprocess.PIPE,
                                         encoding="utf-8", errors="replace", creationflags=_NO_CONSOLE)
        self._lines: queue.SimpleQueue[str | None] = queue.SimpleQueue()
        self._has_ended = False
        threading.Thread(target=self._read_lines, daemon=True).start()

    def _read_lines(self) -> None:
        assert self._process.stderr
        with self._process.stderr as lines:
            for line in lines:
                self._lines.put(line)
        self._lines.put(None)

    def poll(self, wait_seconds: float = 0) -> bool:
        """Reads the progress, and returns whether the bake has ended."""
        with contextlib.suppress(queue.Empty):
            while not self._has_ended:
                self._take(self._lines.get(timeout=wait_seconds))
                wait_seconds = 0
        return self._has_ended

    def _take(self, line: str | None) -> None:
        if line is None:
            self._process.wait()
            self._has_ended = True
        elif not line.startswith("{"):  # From a library, or from the system.
            self._log += line
        elif "stage" in (news := json.loads(line)):
            self.stage, self.percent = news["stage"], int(100 * news["share"])
            minutes, seconds = divmod(round(news["seconds_left"]), 60)
            self.time_left = f"{minutes}:{seconds:02} left"
        elif "error" in news:
            self._log += f"error: {news['error']}\n"

    def cancel(self) -> None:
        """It saves its checkpoint first. On Windows, or when asked again, it stops at once."""
        self.is_cancelled = True
        self._process.terminate()

    def finish(self) -> dict[str, Any] | None:
        """Once poll() is true: the report, or None if it was cancelled."""
        with self._report:
            if self._process.returncode == 0:
                self._report.seek(0)
                report: dict[str, Any] = json.load(self._report)
                return report
        if self.is_cancelled:
            return None
        raise _failure("probe-bake", self._process.returncode, self._log)


def _failure(name: str, status: int, log: str) -> Failure:
    if (message := f"\n{log}".partition("\nerror: ")[2]):
        return Failure(" ".join(message.split()))
    return Failure(f"{name} ended with the status {status}. {' '.join(log.split())[-500:]}")
