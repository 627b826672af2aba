#!/usr/bin/env python3
"""compare_bakes.py DUMP DUMP REPORT REPORT: fails if two bakes of a level differ by more than their stated errors.

The dumps are from `probe-query --dump --json`, and the reports from `probe-bake --json`.
"""
import json
import math
import sys
from pathlib import Path

Sh = list[list[float]]


def probe_error(sh: Sh, other: Sh, darkest_lux: float) -> float:
    """As docs/conventions.md defines it, and relative to `darkest_lux` where the light is less."""
    weights = (1, 2 / 3, 2 / 3, 2 / 3)
    differences = (w * (a - b) for w, own, theirs in zip(weights, sh, other) for a, b in zip(own, theirs))
    darkest = darkest_lux * math.sqrt(3) / (math.pi * 0.282095)
    return math.hypot(*differences) / max(math.hypot(*other[0]), darkest)


def main() -> None:
    first, second, *reports = (json.loads(Path(name).read_bytes()) for name in sys.argv[1:])
    pairs = zip(first["volumes"][0]["probes"], second["volumes"][0]["probes"], strict=True)
    errors = [probe_error(a["sh"], b["sh"], reports[0]["darkest_lux"]) for a, b in pairs if a["valid"] and b["valid"]]
    found = math.hypot(*errors) / math.sqrt(len(errors))
    stated = math.hypot(*(report["error"]["rms"] for report in reports))
    print(f"{len(errors)} probes differ by {found:.2%} RMS. The two stated errors allow {stated:.2%}.")
    sys.exit(found > stated)


if __name__ == "__main__":
    main()
