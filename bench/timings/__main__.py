"""Times what users wait for, on a usual input and on one ten times as large.

    python3 -m bench.timings target/release [commands|window|page...]

It prints a Markdown table. Each time is wall-clock, and the median of three. It needs what
`tests.system.browser` does, and Xvfb and xdotool.
"""

import statistics
import sys
from collections import defaultdict
from pathlib import Path

from bench.timings import commands, page, window
from bench.timings.inputs import SCALES, Inputs
from tests.system.browser.rig import chromium, guest_network, rig

TURNS = 3
PARTS = {"commands": commands.measure, "window": window.measure, "page": page.measure}


def main(binaries: str, *wanted: str) -> None:
    seconds: dict[str, dict[int, list[float]]] = defaultdict(lambda: defaultdict(list))
    with guest_network(), chromium() as browser:
        for scale in SCALES:
            with rig(Path(binaries), browser) as fresh:
                inputs = Inputs(fresh, scale)
                for part in wanted or PARTS:
                    for _ in range(TURNS):
                        for name, time in PARTS[part](fresh, inputs):
                            seconds[name][scale].append(time)
    print("| What | Usual | Ten times as large | Ratio |\n|---|---|---|---|")
    for name, by_scale in seconds.items():
        usual, large = (1000 * statistics.median(by_scale[scale]) for scale in SCALES)
        print(f"| {name} | {usual:.0f} ms | {large:.0f} ms | {large / usual:.1f} |")


if __name__ == "__main__":
    main(*sys.argv[1:])
