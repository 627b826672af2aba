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
from functools import cache
from itertools import count
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = Path(sys.argv[1]).resolve()
# What each takes to parse, as a multiple of one of our headers.
LIBRARIES = {"Eigen/Geometry": 60, "catch2/catch.hpp": 20, "nlohmann/json.hpp": 20, "filesystem": 10, "algorithm": 5,
             "functional": 5, "ranges": 5, "fmt/core.h": 5, "span": 2}
LEAST_SAVING = 25
# In place of a library: the same, with templates that would otherwise be instantiated in every source.
INSTANTIATED = {"Eigen/Geometry": str(ROOT / ".ci/common_eigen.hpp")}
# These only shape the code, of which none is made. Without them, more sources can share a precompiled header.
CODE_FLAGS = r"-O.|-fPI[CE]|-ffp-contract=.*|-fno-(trapping-math|math-errno|semantic-interposition)"


@dataclass
class Source:
    command: list[str]
    file: str
    headers: set[str]  # Those that may be precompiled for it.

    @property
    def dialect(self) -> tuple[str, ...]:
        """The flags that a precompiled header must share."""
        return tuple(word for word in self.command if word.startswith(("-f", "-std")))


def includes_by_source() -> dict[str, list[str]]:
    """Every file that each source reads, in the order of first reading. The scanner reads a header once for all."""
    rules = subprocess.run(["clang-scan-deps-22", "-compilation-database", str(BUILD / "compile_commands.json")],
                           stdout=subprocess.PIPE, text=True, check=True).stdout
    lists = [[os.path.normpath(path.replace("\\ ", " ")) for path in re.findall(r"(?:\\ |\S)+", rule)[1:]]
             for rule in rules.replace("\\\n", "").splitlines()]
    return {source: included for source, *included in lists}


@cache
def include_lines(file: str) -> list[str]:
    return re.findall(r'^#include ["<](.*)[">]', Path(file).read_text(), re.MULTILINE)


@cache
def compiler(configured: str) -> list[str]:
    """Clang 19, which takes a quarter less than 22 over a small source. Debian lets only one of them have omp.h."""
    resources = subprocess.check_output([configured, "-print-resource-dir"], text=True).strip()
    return ["clang++-19" if "++" in configured else "clang-19", "-idirafter", f"{resources}/include"]


def read_source(unit: dict[str, str], included: list[str]) -> Source:
    words = shlex.split(unit["command"])[:-4]  # Without the closing `-o OBJECT -c SOURCE`.
    command = [*compiler(words[0]), *(word for word in words[1:] if not re.fullmatch(CODE_FLAGS, word))]
    ours = [path for path in included if Path(path).is_relative_to(ROOT) and path.endswith(".hpp")]
    headers = {name for name in LIBRARIES if any(path.endswith(f"/{name}") for path in included)}
    names = include_lines(unit["file"])[:1]
    while names:
        name = names.pop()
        found = [path for path in ours if path.endswith(f"/{name}")]
        if len(found) == 1 and found[0] not in headers:
            headers.add(found[0])
            names += include_lines(found[0])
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
        text.write_text("".join(f"#include <{INSTANTIATED.get(header, header)}>\n" for header in sorted(shared)))
        found.append([*group[0].command, *flags, "-fpch-instantiate-templates", "-x", "c++-header", str(text),
                      "-o", f"{text}.pch"])
        found += commands(group, known | shared, ["-include-pch", f"{text}.pch"], names)
        sources = [source for source in sources if best not in source.headers]
    return found + [[*source.command, *flags, "-fsyntax-only", source.file] for source in sources]


def check(command: list[str], alone: list[str]) -> int:
    """Clang 19 can lose a macro in a chain of precompiled headers. So a failure counts only if the source also fails
    with the configured compiler and none of them."""
    return subprocess.call(command, stderr=subprocess.DEVNULL) and subprocess.call(alone)


def main() -> int:
    units, names = json.loads((BUILD / "compile_commands.json").read_text()), count()
    included = includes_by_source()
    sources = [read_source(unit, included[os.path.normpath(unit["file"])]) for unit in units]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        steps = [command for dialect in sorted({source.dialect for source in sources})
                 for command in commands([each for each in sources if each.dialect == dialect], set(), [], names)]
        for command in steps:
            if "-o" in command:
                Path(command[-1]).unlink(missing_ok=True)
                subprocess.call(command, stderr=subprocess.DEVNULL)  # If it fails, so do its users, which then say why.
        alone = {unit["file"]: [*shlex.split(unit["command"])[:-4], "-fsyntax-only", unit["file"]] for unit in units}
        checks = [command for command in steps if "-o" not in command]
        statuses = list(pool.map(check, checks, [alone[command[-1]] for command in checks]))
    return 1 if any(statuses) else 0


if __name__ == "__main__":
    sys.exit(main())
