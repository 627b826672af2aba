#!/usr/bin/env python3
"""Checks each source of a compilation database by itself, with no output: compile_separately.py BUILD

Parsing Eigen would be half of the time, so it is precompiled. Only a source that includes it anyway is given that.
"""
import json
import os
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

BUILD = Path(sys.argv[1]).resolve()
EIGEN = BUILD / "eigen.hpp"


def words_of(command: str) -> list[str]:
    """Without the closing `-o OBJECT -c SOURCE`."""
    return shlex.split(command)[:-4]


def includes_eigen(unit: dict[str, str]) -> bool:
    listed = subprocess.run([*words_of(unit["command"]), "-M", unit["file"]], capture_output=True, text=True)
    return "Eigen/Geometry" in listed.stdout


def dialect(unit: dict[str, str]) -> tuple[str, ...]:
    """The flags that a precompiled header must share."""
    return tuple(word for word in words_of(unit["command"]) if word.startswith(("-O", "-f", "-std")))


def main() -> int:
    units = json.loads((BUILD / "compile_commands.json").read_text())
    EIGEN.write_text("#include <Eigen/Core>\n#include <Eigen/Geometry>\n")
    compiled = EIGEN.with_suffix(".hpp.gch")  # GCC takes the one in this folder that fits.
    compiled.mkdir(exist_ok=True)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        uses_eigen = list(pool.map(includes_eigen, units))
        examples = {dialect(unit): unit for unit, uses in zip(units, uses_eigen) if uses}
        headers = [[*words_of(unit["command"]), "-x", "c++-header", EIGEN, "-o", compiled / str(i)]
                   for i, unit in enumerate(examples.values())]
        sources = [[*words_of(unit["command"]), *(["-include", EIGEN] if uses else []), "-fsyntax-only", unit["file"]]
                   for unit, uses in zip(units, uses_eigen)]
        statuses = [*pool.map(subprocess.call, headers), *pool.map(subprocess.call, sources)]
    return 1 if any(statuses) else 0


if __name__ == "__main__":
    sys.exit(main())
