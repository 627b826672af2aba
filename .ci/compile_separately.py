#!/usr/bin/env python3
"""Checks each source of a compilation database by itself, with clang and no output: compile_separately.py BUILD

Most of the time would go into the same headers, so sources that share some are given those precompiled. A source gets
only the libraries that it includes anyway, and of our headers only what its first #include brings. So it sees nothing
of ours sooner than it would alone.
"""
import json
import os
import re
import shlex
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import count
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = Path(sys.argv[1]).resolve()
# What each takes to parse, as a multiple of one of our headers.
LIBRARIES = {"Eigen/Geometry": 40, "catch2/catch.hpp": 20, "nlohmann/json.hpp": 20, "filesystem": 10, "algorithm": 5,
             "functional": 5, "ranges": 5, "fmt/core.h": 5, "span": 2}
LEAST_SAVING = 25


@dataclass
class Source:
    command: list[str]
    file: str
    headers: set[str]  # Those that may be precompiled for it.

    @property
    def dialect(self) -> tuple[str, ...]:
        """The flags that a precompiled header must share."""
        return tuple(word for word in self.command if word.startswith(("-O", "-f", "-std")))


def read_source(unit: dict[str, str]) -> Source:
    command = shlex.split(unit["command"])[:-4]  # Without the closing `-o OBJECT -c SOURCE`.
    tree = subprocess.run([*command, "-M", "-H", unit["file"]], capture_output=True, text=True).stderr
    headers, includes = set(), 0
    for depth, path in re.findall(r"^(\.+) (.*)$", tree, re.MULTILINE):
        includes += depth == "."
        if includes == 1 and Path(path).is_relative_to(ROOT) and path.endswith(".hpp"):
            headers.add(os.path.normpath(path))
        headers.update(name for name in LIBRARIES if path.endswith(f"/{name}"))
    return Source(command, unit["file"], headers)


def commands(sources: list[Source], known: set[str], flags: list[str], names: Iterator[int]) -> list[list[str]]:
    """In an order in which to run them. `flags` name a precompiled header, which holds the `known` ones."""
    def shared_with(header: str) -> set[str]:
        return set.intersection(*(source.headers for source in sources if header in source.headers)) - known

    found = []
    while users := Counter(header for source in sources for header in source.headers - known):
        saving, best = max(((n - 2) * sum(LIBRARIES.get(each, 1) for each in shared_with(header)), header)
                           for header, n in users.items())
        if saving < LEAST_SAVING:
            break
        shared, group = shared_with(best), [source for source in sources if best in source.headers]
        text = BUILD / f"shared_{next(names)}.hpp"
        text.write_text("".join(f"#include <{header}>\n" for header in sorted(shared)))
        found.append([*group[0].command, *flags, "-fpch-instantiate-templates", "-x", "c++-header", str(text),
                      "-o", f"{text}.pch"])
        found += commands(group, known | shared, ["-include-pch", f"{text}.pch"], names)
        sources = [source for source in sources if best not in source.headers]
    return found + [[*source.command, *flags, "-fsyntax-only", source.file] for source in sources]


def main() -> int:
    units, names = json.loads((BUILD / "compile_commands.json").read_text()), count()
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        sources = list(pool.map(read_source, units))
        steps = [command for dialect in sorted({source.dialect for source in sources})
                 for command in commands([each for each in sources if each.dialect == dialect], set(), [], names)]
        statuses = [subprocess.call(command) for command in steps if "-o" in command]
        statuses += pool.map(subprocess.call, [command for command in steps if "-o" not in command])
    return 1 if any(statuses) else 0


if __name__ == "__main__":
    sys.exit(main())
