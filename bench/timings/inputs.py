"""The files and the busy server that are timed, at one scale."""

import shutil
import sqlite3
import subprocess
import time
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from tests.system.browser.rig import ADDRESS, Rig
from tests.system.cable import HOST
from tests.system.programs import Sandbox

SCALES = (1, 10)
# A maze's side at each scale, for ten times the cells.
MAZE_SIDES = {1: 101, 10: 319}
# At scale 1.
MAPS = 20
RACERS = 20
REPLAYS = 50
RECORDS = 10_000
LIFETIME_S = 1800
# The server whose lobby is full of racers.
BUSY_PORT = 4242
BUSY_ADDRESS = f"{ADDRESS}:{BUSY_PORT}"

# What was timed, and its seconds.
Timings = Iterator[tuple[str, float]]


def run_timed(box: Sandbox, line: str) -> float:
    """Runs one of the programs to its end, and returns how long that took."""
    program, *arguments = line.split()
    began = time.monotonic()
    subprocess.run(
        [box.binaries / program, *arguments],
        cwd=box.folder,
        env={"RUST_LOG": "error", "CUBRACE_DATA": "data"},
        stdout=subprocess.DEVNULL,
        check=True,
    )
    return time.monotonic() - began


class Inputs:
    """Makes `big.cub`, `maps/`, `race.replay` and `data/` in the sandbox, and fills a lobby."""

    def __init__(self, rig: Rig, scale: int) -> None:
        box = rig.box
        self.size = f"{MAZE_SIDES[scale]}x{MAZE_SIDES[scale]}"
        self.racers = RACERS * scale
        write_maze(box, 31, self.size, box.folder / "big.cub")
        (box.folder / "maps").mkdir()
        for seed in range(MAPS * scale):
            write_maze(box, seed, "33x33", box.folder / f"maps/{seed}.cub")

        solo = "client --solo maze:4:11x11 --headless --autopilot --races 1 --countdown 0"
        run_timed(box, f"{solo} --bots {self.racers - 1} --record race.replay")
        multiply_records(box.folder / "data/records.sqlite", RECORDS * scale)
        (box.folder / "data/replays").mkdir(exist_ok=True)
        ghosts = sorted(Path("ghosts").glob("*.replay"))
        for index in range(REPLAYS * scale):
            copy = box.folder / f"data/replays/{index}.best.replay"
            shutil.copy(ghosts[index % len(ghosts)], copy)

        options = f"big.cub --min-racers 1000 --json --data busy --bind 0.0.0.0:{BUSY_PORT}"
        server = box.run(f"server {options}", HOST, LIFETIME_S)
        server.wait_for("listening")
        swarm = f"client swarm {BUSY_ADDRESS} --racers {self.racers} --seconds {LIFETIME_S}"
        box.run(swarm, seconds=LIFETIME_S)
        for _ in range(self.racers):
            server.wait_for("join")
        server.keep_reading()
        # The swarm is loading the map.
        time.sleep(5 + scale)


def write_maze(box: Sandbox, seed: int, size: str, path: Path) -> None:
    command = [str(box.binaries / "server"), "maze", "--seed", str(seed), "--size", size]
    path.write_bytes(subprocess.check_output(command))


def multiply_records(path: Path, rows: int) -> None:
    """Copies one race's rows until there are so many records, and as many results."""
    numbers = "WITH RECURSIVE n(i) AS (SELECT 2 UNION ALL SELECT i + 1 FROM n WHERE i < ?)"
    statements = [
        """INSERT INTO records SELECT course, rules, driver, printf('%064x', i), 'Racer ' || i,
           time_ms + i, set_at, track FROM n, (SELECT * FROM records LIMIT 1)""",
        """INSERT INTO races SELECT i, ended_at, room, mode, map, course
           FROM n, (SELECT * FROM races LIMIT 1) WHERE i % 20 = 0""",
        """INSERT INTO results SELECT i + 19 - (i + 19) % 20, racer, name, driver, place, time_ms,
           points, final_place FROM n, (SELECT * FROM results LIMIT 1)""",
    ]
    with closing(sqlite3.connect(path)) as database, database:
        for statement in statements:
            database.execute(f"{numbers} {statement}", [rows])
