#!/usr/bin/env python3
"""compile_for_macos.py BUILD ZIG OPENMP_HEADERS: compiles the libraries and programs of a Linux build for macOS on ARM.

Zig brings Clang, libc++ and the headers of the system's C library, and nothing of Apple's SDK. So nothing is linked.
"""
import json
import os
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path


def main() -> None:
    build, zig, openmp_headers = sys.argv[1:]
    units = [unit for unit in json.loads(Path(build, "compile_commands.json").read_text())
             if unit["file"].endswith(("cpp", "cxx"))
             and re.search(r" -o (bake|libprobe|runtime|viewer)/", unit["command"])]

    def compile_unit(unit: dict[str, str]) -> bool:
        flags = re.findall(r"(?<= )(?:-[DI]|-isystem )\S+", unit["command"].replace('\\"', '"'))
        with tempfile.TemporaryDirectory() as folder:
            source = Path(folder, "unit.cpp")
            text = Path(unit["file"]).read_text() if "/Unity/" in unit["file"] else f'#include "{unit["file"]}"\n'
            source.write_text(text.replace("headless_context_egl", "headless_context_glfw"))
            command = [zig, "c++", "-target", "aarch64-macos", "-std=c++20", "-O0", "-g0", "-fno-sanitize=undefined",
                       "-Xclang", "-fopenmp", "-idirafter", openmp_headers, "-w", *" ".join(flags).split(),
                       "-c", str(source), "-o", f"{source}.o"]
            return subprocess.run(command, cwd=unit["directory"]).returncode == 0

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        passed = list(pool.map(compile_unit, units))
    print(f"{sum(passed)} of {len(units)} units compile for macOS")
    sys.exit(not units or not all(passed))


if __name__ == "__main__":
    main()
