"""Some 200 racers join, leave, freeze and crash, among junk packets and rude peers.

    cargo build --release --bins --examples
    python3 -m bench.soak target/release [MINUTES]

Each minute it prints the server's memory and late ticks. Beside them is the machine's own noise:
how often a process that only sleeps, 60 times a second, woke more than a tick late. Those two have
the first core, and the visitors have the rest.
"""

import math
import os
import random
import signal
import socket
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from multiprocessing import Process, Value
from multiprocessing.sharedctypes import Synchronized
from pathlib import Path

from tests.system.programs import Event, Sandbox, sandbox

LANES, RACERS_A_LANE = 10, 20
TICK_S = 1 / 60
JUNK_A_SECOND = 500
IDLE_S = 20


def come_and_go(box: Sandbox, address: str, lane: int, end: float) -> Counter[str]:
    """Adds up the figures of the swarms that were left in peace."""
    chance, totals = random.Random(lane), Counter[str]()
    while (left := end - time.monotonic()) > 5:
        stay = min(chance.uniform(20, 150), left)
        size = f"--racers {RACERS_A_LANE} --rooms {chance.choice([1, 1, 2])} --seconds {stay}"
        swarm = box.run(f"client swarm {address} {size} --json")
        fate = chance.choice(["stays"] * 4 + ["freezes", "crashes"])
        if fate == "stays":
            totals.update({key: n for key, n in swarm.end()[0].items() if isinstance(n, int)})
            continue
        time.sleep(stay / 2)
        if fate == "crashes":
            os.kill(swarm.pid(), signal.SIGKILL)
        else:
            os.kill(swarm.pid(), signal.SIGSTOP)
            time.sleep(chance.uniform(1, 12))
            os.kill(swarm.pid(), signal.SIGCONT)
        swarm.process.wait()
        totals[fate] += RACERS_A_LANE
    return totals


def send_junk(address: str, end: float) -> None:
    """Half of it starts as a QUIC Initial packet does."""
    chance, (host, port) = random.Random(0), address.split(":")
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as udp:
        while time.monotonic() < end:
            start = chance.choice([b"", b"\xc3\0\0\0\1\x08"])
            udp.sendto(start + chance.randbytes(chance.randrange(1400)), (host, int(port)))
            time.sleep(1 / JUNK_A_SECOND)


def count_noise(noise: "Synchronized[int]", end: float) -> None:
    due = time.monotonic()
    while (due := due + TICK_S) < end:
        time.sleep(max(due - time.monotonic(), 0))
        noise.value += time.monotonic() - due > TICK_S


def lost_records(events: list[Event], records: list[Event]) -> tuple[int, int]:
    """Of the times announced as stored, how many the records lack, and how many there were."""
    best: dict[tuple[str, str], int] = {}
    for record in sorted(records, key=lambda record: -record["time_ms"]):
        best[record["map"], record["name"]] = record["time_ms"]
    stored = [(event["map"], line) for event in events for line in event.get("stored", [])]
    lost = sum(best.get((name, line["name"]), math.inf) > line["time_ms"] for name, line in stored)
    return lost, len(stored)


def main(binaries: str, minutes: str = "30") -> None:
    seconds, noise, cores = int(minutes) * 60, Value("i"), sorted(os.sched_getaffinity(0))
    end = time.monotonic() + seconds
    os.sched_setaffinity(0, cores[:1])
    Process(target=count_noise, args=(noise, end), daemon=True).start()
    with sandbox(Path(binaries)) as box, ThreadPoolExecutor(LANES + 1) as pool:
        server, address = box.serve("--grace 5", seconds + 120)
        os.sched_setaffinity(0, cores[1:])
        server.keep_reading()
        rude = box.run(f"examples/rude_peers {address} {seconds}", seconds=seconds + 60)
        junk = pool.submit(send_junk, address, end)
        lanes = [pool.submit(come_and_go, box, address, lane, end) for lane in range(LANES)]
        for minute in range(1, int(minutes) + 2):
            time.sleep(60)
            (status,) = box.run("server status --json").end()
            print(
                f"{minute:2} min: {server.mebibytes():5.1f} MiB, {status['racers']:3} racers in "
                f"{status['rooms']} rooms, tick p99 {status['tick_ms_p99']} ms, "
                f"{status['late_ticks']} late ticks, noise {noise.value}",
                flush=True,
            )
        before = server.cpu_seconds()
        time.sleep(IDLE_S)
        print(f"empty again, it takes {(server.cpu_seconds() - before) / IDLE_S:.2%} of a core")
        junk.result()
        print("swarms:", dict(sum((lane.result() for lane in lanes), Counter[str]())))
        print("visits by rude peers:", rude.end()[0])
        lost, stored = lost_records(server.seen, box.run("server records --json").end())
        print(f"{lost} of {stored} records were lost")


if __name__ == "__main__":
    main(*sys.argv[1:])
