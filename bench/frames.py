"""What a crowd, the HUD and a vast maze add to a frame, and what playing in a window costs.

    python3 -m bench.frames target/release

Needs Xvfb. Each ratio is the median over several turns of the two benchmarks, one after the other.
"""

import statistics
import sys
import time
from pathlib import Path

from tests.system.programs import Sandbox, sandbox

TURNS = 7
MAPS = ["maze:1", "morning-garden", "glacier-run", "palace-of-owls"]
WARM_UP_S, MEASURED_S = 2, 6


def frame_ms(box: Sandbox, options: str) -> float:
    (figures,) = box.run(f"client bench {options} --threads 1 --frames 300 --json").end()
    return float(figures["frame_ms"])


def compare(box: Sandbox, plain: str, variants: dict[str, str]) -> None:
    turns = [[frame_ms(box, way) for way in [plain, *variants.values()]] for _ in range(TURNS)]
    ratios = [
        f"{name} {statistics.median(turn[index] / turn[0] for turn in turns):.2f}x"
        for index, name in enumerate(variants, 1)
    ]
    print(f"{plain}: {statistics.median(turn[0] for turn in turns):.2f} ms;", ", ".join(ratios))


def watch_window(box: Sandbox, display: int, name: str, options: str) -> None:
    """In a network namespace, because the menu searches the LAN."""
    client = [str(box.binaries / "client"), "--size", "1920x1080", *options.split()]
    isolated = ["unshare", "--net", "--map-current-user", "env", f"DISPLAY=:{display}"]
    window = box.start([*isolated, *client])
    time.sleep(WARM_UP_S)
    before = window.cpu_seconds()
    time.sleep(MEASURED_S)
    share = (window.cpu_seconds() - before) / MEASURED_S
    print(f"{name}: {share:.1%} of a core, {window.mebibytes('VmHWM'):.0f} MiB")
    window.stop()


def main(binaries: str) -> None:
    with sandbox(Path(binaries)) as box:
        for name in MAPS:
            compare(box, name, {"256 racers": f"{name} --racers 256", "HUD": f"{name} --hud"})
        compare(box, "maze:1 --route", {"1001x1001": "maze:1:1001x1001 --route"})

        display = box.start_display((1920, 1080))
        for name in MAPS:
            watch_window(box, display, name, f"--solo {name} --autopilot --countdown 0")
        watch_window(box, display, "the menu", "")


if __name__ == "__main__":
    main(sys.argv[1])
