"""A LAN of two network namespaces: a guest with an empty cache finds the host, downloads its map,
and finishes the same race across a 12 s outage. Needs root, iproute2, dbus and avahi.

    python3 -m tests.system.lan target/release
"""

import os
import random
import struct
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path

from tests.system.programs import Sandbox, first, sandbox

HOST, GUEST = (f"cubrace-{role}-{os.getpid()}" for role in ("host", "guest"))
OUTAGE_S = 12
# The guest's namespace gets a bus and an Avahi of its own, with /run hidden from the machine's.
BROWSE = """
mount -t tmpfs none /run && mkdir /run/dbus
dbus-daemon --system --fork --nopidfile --print-pid >/run/bus.pid
avahi-daemon --daemonize --no-chroot --no-rlimits
sleep 2
avahi-browse --terminate --resolve --parsable _cubrace._udp
avahi-daemon --kill
kill "$(cat /run/bus.pid)"
"""


def ip(line: str) -> None:
    subprocess.run(["ip", *line.split()], check=True)


def lay_cable(stack: ExitStack) -> None:
    for namespace in (HOST, GUEST):
        ip(f"netns add {namespace}")
        stack.callback(ip, f"netns delete {namespace}")
    ip(f"link add lan netns {HOST} type veth peer name lan netns {GUEST}")
    for number, namespace in enumerate((HOST, GUEST), 1):
        ip(f"-n {namespace} address add 192.0.2.{number}/24 dev lan")
        ip(f"-n {namespace} address add 2001:db8::{number}/64 dev lan nodad")
        ip(f"-n {namespace} link set lo up")
        ip(f"-n {namespace} link set lan up")
    # The kernel takes up to a second to report a link as running.
    time.sleep(2)


def write_map(folder: Path) -> None:
    """A key, then a long run to its door, between walls of noise that cannot be compressed."""
    side = 256
    pixels = random.Random(1).randbytes(3 * side * side)
    header = struct.pack("<2sI4xIIiiHH24x", b"BM", 54 + len(pixels), 54, 40, side, side, 1, 24)
    (folder / "wall.bmp").write_bytes(header + pixels)
    walls = "".join(f"{key} wall.bmp\n" for key in ("NO", "SO", "WE", "EA"))
    row = f"1E0K{'0' * 40}D0G1"
    grid = f"{'1' * len(row)}\n{row}\n{'1' * len(row)}\n"
    (folder / "hall.cub").write_text(f"{walls}F 9,9,9\nC 99,99,99\n{grid}")


def race(box: Sandbox) -> None:
    write_map(box.folder)
    options = "--headless --json --autopilot"
    host = box.run(f"client --host hall.cub --name Attic --min-racers 2 {options}", HOST)
    host.wait_for("joined")
    # The count of racers is announced every two seconds.
    time.sleep(3)

    (game,) = box.run("client discover --json", GUEST).end()
    assert game == {"name": "Attic", "address": "192.0.2.1:4242", "map": "hall", "racers": 1}, game
    seen = subprocess.check_output(["ip", "netns", "exec", GUEST, "sh", "-c", BROWSE], text=True)
    assert ";192.0.2.1;4242;" in seen and '"name=Attic"' in seen, seen
    (status,) = box.run("server status [2001:db8::1] --json", GUEST).end()
    assert status["name"] == "Attic", status

    guest = box.run(f"client --connect Attic --data guest --races 1 {options}", GUEST)
    assert guest.wait_for("map")["downloaded_bytes"] > 100_000
    guest.wait_for("key")
    ip(f"-n {HOST} link set lan down")
    time.sleep(OUTAGE_S)
    ip(f"-n {HOST} link set lan up")

    events = guest.end()
    names = [event["event"] for event in events if event["event"] != "door"]
    assert names == ["joined", "map", "start", "key", "finish", "results", "end"], names
    assert first(events, "results") == host.wait_for("results")
    assert first(events, "finish")["time_ms"] > OUTAGE_S * 1000
    print("finished across the outage:", first(events, "results")["standings"])


if __name__ == "__main__":
    with ExitStack() as namespaces:
        lay_cable(namespaces)
        with sandbox(Path(sys.argv[1])) as box:
            race(box)
