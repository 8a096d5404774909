"""The window, at 1280×720 under Xvfb: from a command or a key to the pixels that answer it."""

import mmap
import os
import subprocess
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

from bench.timings.inputs import LIFETIME_S, Inputs, Timings
from tests.system.browser.rig import Rig
from tests.system.programs import Program, Sandbox

SIZE = (1280, 720)
POLL_S = 0.002
# A picture that has not changed for so long is taken to be complete.
STILL_S = 0.4
TIMEOUT_S = 30
# The first page's buttons, after "Play".
PAGES = {
    1: "Levels: data",
    2: "Random maze",
    4: "Join a game",
    5: "Host a game",
    6: "Replays: data",
    7: "Settings",
    8: "Map editor",
}


class Screen:
    def __init__(self, box: Sandbox) -> None:
        self.box = box
        self.display = f":{box.start_display(SIZE, LIFETIME_S)}"
        with open(box.folder / "Xvfb_screen0", "rb") as file:
            self.pixels = mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ)

    @contextmanager
    def client(self, options: str) -> Iterator[Program]:
        client = [str(self.box.binaries / "client"), "--size", f"{SIZE[0]}x{SIZE[1]}"]
        program = self.box.start(["env", f"DISPLAY={self.display}", *client, *options.split()])
        yield program
        program.stop()
        program.process.wait()
        time.sleep(STILL_S)

    def press(self, *keys: str) -> None:
        environment = {**os.environ, "DISPLAY": self.display}
        subprocess.run(["xdotool", "key", "--delay", "0", *keys], env=environment, check=True)

    def changes(self, before: int) -> Iterator[float]:
        """The times at which the picture changes from the one whose checksum is given, until it is
        still."""
        deadline = time.monotonic() + TIMEOUT_S
        until = deadline
        while (now := time.monotonic()) < until:
            if (checksum := self.checksum()) != before:
                before = checksum
                until = min(now + STILL_S, deadline)
                yield now
            time.sleep(POLL_S)

    def checksum(self) -> int:
        return zlib.crc32(self.pixels)

    def until_still(self, options: str) -> float:
        before = self.checksum()
        began = time.monotonic()
        with self.client(options):
            return max(self.changes(before)) - began


@cache
def screen_of(box: Sandbox) -> Screen:
    return Screen(box)


def measure(rig: Rig, _inputs: Inputs) -> Timings:
    screen = screen_of(rig.box)
    blank = screen.checksum()
    began = time.monotonic()
    with screen.client(""):
        first, *_, last = screen.changes(blank)
    yield "`client`, to the menu: data", first - began
    yield "`client`, to the level behind the menu: data", last - began
    for position, name in PAGES.items():
        blank = screen.checksum()
        with screen.client(""):
            list(screen.changes(blank))
            screen.press(*["Tab"] * position)
            time.sleep(STILL_S)
            before = screen.checksum()
            began = time.monotonic()
            screen.press("Return")
            yield f"Menu, {name}", max(screen.changes(before)) - began

    yield "`client --edit`, to the verdict: a map", screen.until_still("--edit big.cub")
    for name, options in {
        "`client --solo`, to the start: a map, data": "--solo big.cub",
        "`client --solo daily`, to the start": "--solo daily",
        "`client --solo`, the campaign, to the start: data": "--solo",
        "`client --host`, to the start: a folder, data": "--host maps --bind 127.0.0.1:0",
        "`client --ghost`, to the start: racers": "--ghost race.replay",
    }.items():
        began = time.monotonic()
        with screen.client(f"{options} --countdown 0 --autopilot --json") as client:
            client.wait_for("start")
            yield name, time.monotonic() - began

    blank = screen.checksum()
    began = time.monotonic()
    with screen.client("--watch race.replay"):
        yield "`client --watch`, to the first frame: racers", next(screen.changes(blank)) - began
