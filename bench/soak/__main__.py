"""A long evening: a server for each mode, with racers on both transports, outages and rude peers.

    cargo build --release --bins --examples
    python3 -m bench.soak target/release [MINUTES]

On each server a window and a page of Chromium stay throughout. Swarms join, leave, freeze and
crash around them. It needs what `tests.system.browser` does, and Xvfb.

Each minute it prints each server's memory and late ticks. Beside them is the machine's own noise:
how often a process that only sleeps, 60 times a second, woke more than a tick late.
"""

import math
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from multiprocessing import Process, Value
from multiprocessing.sharedctypes import Synchronized
from pathlib import Path

from bench.soak.faults import send_junk, spoil_link
from bench.soak.visitors import come_and_go
from tests.system.browser.rig import ADDRESS, Rig, chromium, guest_network, rig
from tests.system.cable import HOST
from tests.system.programs import Event, Program, Sandbox

MODES = {"race": "--vote", "knockout": "--bots 2", "time-attack": "--time-limit 90"}
FIRST_PORT = 4242
SWARMS_A_SERVER = 3
SIZE = (480, 270)
TICK_S = 1 / 60
IDLE_S = 20
# How long the programs may outlive the soak, while it reports.
SPARE_S = 300


@dataclass
class Server:
    mode: str
    port: int
    program: Program

    @classmethod
    def start(cls, box: Sandbox, mode: str, port: int, seconds: float) -> "Server":
        options = f"--bind 0.0.0.0:{port} --mode {mode} {MODES[mode]} --grace 10 --data {mode}"
        program = box.run(f"server {options} --json", HOST, seconds)
        program.wait_for("listening")
        program.keep_reading()
        return cls(mode, port, program)

    def address(self) -> str:
        return f"{ADDRESS}:{self.port}"

    def ask(self, box: Sandbox, command: str) -> list[Event]:
        return box.run(f"server {command} --json --data {self.mode}", HOST).end()

    def state(self, box: Sandbox) -> str:
        (status,) = self.ask(box, "status")
        return (
            f"{self.mode} {self.program.mebibytes():.0f} MiB, {status['racers']} racers, "
            f"p99 {status['tick_ms_p99']} ms, {status['late_ticks']} late"
        )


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


def tally(events: list[Event]) -> dict[str, int]:
    """How many races, finishes and series there were, and how many sessions ended."""
    counts = Counter(event.get("event") for event in events)
    return {name: counts[name] for name in ("start", "finish", "series", "end")}


def soak(rig: Rig, minutes: int) -> None:
    box = rig.box
    seconds = minutes * 60
    end = time.monotonic() + seconds
    noise = Value("i")
    Process(target=count_noise, args=(noise, end), daemon=True).start()
    servers = [
        Server.start(box, mode, port, seconds + SPARE_S)
        for port, mode in enumerate(MODES, FIRST_PORT)
    ]
    rude_peers = [
        box.run(f"examples/rude_peers 127.0.0.1:{server.port} {seconds}", HOST, seconds + SPARE_S)
        for server in servers
    ]

    display = box.start_display(SIZE, seconds + SPARE_S)
    client = ["env", f"DISPLAY=:{display}", str(box.binaries / "client")]
    client += ["--autopilot", "--json", "--size", f"{SIZE[0]}x{SIZE[1]}"]
    windows = []
    tabs = []
    for server in servers:
        options = ["--connect", server.address(), "--name", "Desk", "--data", f"desk-{server.mode}"]
        windows.append(box.start([*client, *options], seconds + SPARE_S))
        windows[-1].keep_reading()
        url = f"http://{server.address()}/"
        tabs.append(rig.new_tab(SIZE, pixel_ratio=1).open("name=Page&autopilot", url))

    addresses = [server.address() for server in servers] * SWARMS_A_SERVER
    with ThreadPoolExecutor(len(addresses) + 2) as pool:
        junk = pool.submit(send_junk, ADDRESS, [server.port for server in servers], end)
        faults = pool.submit(spoil_link, end)
        swarms = [
            pool.submit(come_and_go, box, address, seed, end)
            for seed, address in enumerate(addresses)
        ]
        for minute in range(1, minutes + 1):
            tabs[0].sleep(max(end - 60 * (minutes - minute) - time.monotonic(), 0))
            states = "; ".join(server.state(box) for server in servers)
            window_memory = "/".join(f"{window.mebibytes():.0f}" for window in windows)
            page_memory = "/".join(f"{tab.mebibytes():.0f}" for tab in tabs)
            print(
                f"{minute:2} min: {states}; noise {noise.value}; "
                f"windows {window_memory} MiB; pages {page_memory} MiB",
                flush=True,
            )
        junk.result()
        print("faults of the link:", dict(faults.result()))
        print("swarms:", dict(sum((swarm.result() for swarm in swarms), Counter[str]())))

    for server, window, tab in zip(servers, windows, tabs, strict=True):
        print(f"{server.mode}: window {tally(window.seen)}, page {tally(tab.seen)}")
        window.stop()
        tab.close()
    print("visits by rude peers:", sum(int(str(peers.end()[0])) for peers in rude_peers))
    # Until the seats of those who crashed are given up.
    time.sleep(60)
    before = [server.program.cpu_seconds() for server in servers]
    time.sleep(IDLE_S)
    for server, cpu_seconds in zip(servers, before, strict=True):
        share = (server.program.cpu_seconds() - cpu_seconds) / IDLE_S
        lost, stored = lost_records(server.program.seen, server.ask(box, "records"))
        print(f"{server.state(box)}, {share:.2%} of a core; {lost} of {stored} records were lost")


def main(binaries: str, minutes: str = "60") -> None:
    with guest_network(), chromium() as browser, rig(Path(binaries), browser) as fresh:
        soak(fresh, int(minutes))


if __name__ == "__main__":
    main(*sys.argv[1:])
