"""What a bad link costs the autopilot, against its time on a direct one.

    python3 -m bench.lag target/release RELAY [RUNS]

RELAY is a program that takes a port, --rtt, --jitter, --loss, --repeat, --seconds and --seed, and
prints the port of a UDP relay on loopback. A spectator keeps the server from waiting for the racer,
as it would for one who is alone.
"""

import sys
from pathlib import Path

from tests.system.programs import Sandbox, first, sandbox

MAP = "03-castle-keep"
LINKS = {
    "direct": "",
    "200 ms, 5% loss": "--rtt 200 --loss 0.05",
    "200 ms, 25% loss, 40 ms jitter, repeats": "--rtt 200 --loss 0.25 --jitter 40 --repeat 0.1",
}


def race(box: Sandbox, relay: Path, link: str, runs: int) -> list[tuple[int, int]]:
    """Each run's time and corrections. They go at once, each in a room of its own."""
    _, address = box.serve(MAP)
    racers = []
    for run in range(runs):
        options = f"--room {run} --headless --json --races 1"
        box.run(f"client --connect {address} --spectate {options}").wait_for("joined")
        via = address
        if link:
            port = address.rpartition(":")[2]
            started = box.start([sys.executable, relay, port, *link.split(), "--seed", str(run)])
            via = f"127.0.0.1:{next(started.events())}"
        racers.append(box.run(f"client --connect {via} --data {run} --autopilot {options}"))
    ends = [racer.end() for racer in racers]
    return [(first(end, "finish")["time_ms"], first(end, "end")["corrections"]) for end in ends]


def main(binaries: str, relay: str, runs: str = "10") -> None:
    direct = None
    for name, link in LINKS.items():
        with sandbox(Path(binaries)) as box:
            times, corrections = zip(
                *race(box, Path(relay).resolve(), link, int(runs)), strict=True
            )
        direct = direct or min(times)
        print(f"{name}: ms lost {[time - direct for time in times]}, corrections {corrections}")


if __name__ == "__main__":
    main(*sys.argv[1:])
