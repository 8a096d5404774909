"""What a swarm costs the server, which gets the first core to itself.

python3 -m bench.load target/release [RACERSxROOMS ...]
"""

import os
import sys
import time
from pathlib import Path

from tests.system.programs import sandbox

# A maze that takes longer than the measurement, so that everyone races throughout.
MAP = "maze:1:61x61"
WARM_UP_S, MEASURED_S = 12, 25


def measure(binaries: Path, racers: int, rooms: int) -> None:
    cores = sorted(os.sched_getaffinity(0))
    with sandbox(binaries) as box:
        os.sched_setaffinity(0, cores[:1])
        server = box.run(f"server {MAP} --bind 127.0.0.1:0 --max-racers 4096 --json")
        address = server.wait_for("listening")["address"]
        server.keep_reading()
        os.sched_setaffinity(0, cores[1:])
        size = f"--racers {racers} --rooms {rooms} --seconds {WARM_UP_S + MEASURED_S + 2}"
        swarm = box.run(f"client swarm {address} {size} --json")
        os.sched_setaffinity(0, cores)

        time.sleep(WARM_UP_S)
        before = server.cpu_seconds(), swarm.cpu_seconds()
        time.sleep(MEASURED_S)
        server_share = (server.cpu_seconds() - before[0]) / MEASURED_S
        swarm_share = (swarm.cpu_seconds() - before[1]) / MEASURED_S
        (status,) = box.run("server status --json").end()
        (figures,) = swarm.end()
        print(
            f"{racers} in {rooms}: server {server_share:.0%} of a core, "
            f"{server.mebibytes('VmHWM'):.0f} MiB, tick p99 {status['tick_ms_p99']} ms, "
            f"{status['late_ticks']} late; swarm {swarm_share:.0%}; {figures}"
        )


if __name__ == "__main__":
    for size in sys.argv[2:] or ["256x1", "512x8", "1000x16"]:
        measure(Path(sys.argv[1]), *map(int, size.split("x")))
