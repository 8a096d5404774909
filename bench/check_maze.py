#!/usr/bin/env python3
"""Times `server check` on a 1001x1001 maze with three keys, and on one with a tenth of the cells.

    bench/check_maze.py target/release/server

Prints the medians over several seeds. Linux and macOS only.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

LARGE, SMALL = 1001, 317
SEEDS = range(1, 8)
# macOS counts bytes, and Linux kibibytes.
RSS_UNITS_PER_MIB = 1 << (20 if sys.platform == "darwin" else 10)


class Cost(NamedTuple):
    seconds: float
    mebibytes: float


def check(server: str, side: int, seed: int, folder: Path) -> Cost:
    """Counts processor time, which other work on the machine disturbs least."""
    maze = folder / "maze.cub"
    with maze.open("wb") as file:
        recipe = ["--seed", str(seed), "--size", f"{side}x{side}", "--keys", "3"]
        subprocess.run([server, "maze", *recipe], stdout=file, check=True)
    with subprocess.Popen([server, "check", "--json", maze], stdout=subprocess.PIPE) as process:
        assert process.stdout is not None
        report = json.load(process.stdout)
        _, _, usage = os.wait4(process.pid, 0)
    if report.get("keys") != 3 or not report.get("par_ms"):
        sys.exit(f"the maze of seed {seed} was not finished: {report}")
    return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / RSS_UNITS_PER_MIB)


def main(server: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        runs = [
            [check(server, side, seed, Path(folder)) for side in (SMALL, LARGE)] for seed in SEEDS
        ]
    for side, costs in zip((SMALL, LARGE), zip(*runs, strict=True), strict=True):
        seconds = statistics.median(cost.seconds for cost in costs)
        peak = max(cost.mebibytes for cost in costs)
        print(f"{side}x{side}: {seconds:.3f} s, at most {peak:.0f} MiB")
    ratio = statistics.median(large.seconds / small.seconds for small, large in runs)
    print(f"ten times the cells take {ratio:.1f} times as long")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(sys.argv[1])
