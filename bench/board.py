"""What the board costs a server, and how long `server results` takes.

python3 -m bench.board target/release
"""

import http.client
import sqlite3
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tests.system.programs import Sandbox, sandbox

SECONDS = 10
# What a projector asks for, and how often in a second.
PROJECTOR = [("/state.json", 5), ("/view.jpg", 25)]
PHONE = [("/state.json", 1)]


def poll(address: str, path: str, rate: int) -> int:
    """Returns the bytes that came."""
    connection = http.client.HTTPConnection(address)
    began = time.monotonic()
    received = 0
    for count in range(1, SECONDS * rate + 1):
        connection.request("GET", path)
        received += len(connection.getresponse().read())
        time.sleep(max(0.0, began + count / rate - time.monotonic()))
    return received


def measure_board(box: Sandbox, racers: int) -> None:
    options = f"maze:1:61x61 --countdown 0 --min-racers {racers} --mode time-attack"
    server, address = box.serve(f"{options} --data {racers}")
    swarm = box.run(f"client swarm {address} --racers {racers} --mixed --seconds 60 --json")
    server.wait_for("start")
    audiences = {"no board": [], "a projector": PROJECTOR, "and 60 phones": PROJECTOR + 60 * PHONE}
    for audience, requests in audiences.items():
        before = server.cpu_seconds()
        with ThreadPoolExecutor(len(requests) + 1) as pool:
            pool.submit(time.sleep, SECONDS)
            received = sum(pool.map(lambda request: poll(address, *request), requests))
        share = (server.cpu_seconds() - before) / SECONDS
        rate = received / SECONDS / 1e6
        print(f"{racers} racers, {audience}: {share:.0%} of a core, {rate:.1f} MB/s")
    swarm.stop()
    server.stop()


def measure_export(box: Sandbox, races: int) -> None:
    """The results of one race of 100 are copied into so many."""
    data = f"export-{races}"
    solo = "client --solo maze:1:5x5 --headless --autopilot --races 1 --bots 99 --json"
    box.run(f"{solo} --countdown 0 --data {data}").end()
    with sqlite3.connect(box.folder / data / "records.sqlite") as database:
        for race in range(2, races + 1):
            copy = "SELECT ?, ended_at, room, mode, map, course FROM races WHERE id = 1"
            database.execute(f"INSERT INTO races {copy}", [race])
            copy = "SELECT ?, racer, name, driver, place, time_ms, points, final_place FROM results"
            database.execute(f"INSERT INTO results {copy} WHERE rowid <= 100", [race])
    database.close()
    began = time.monotonic()
    command = [str(box.binaries / "server"), "results", "--csv", "--data", data]
    rows = subprocess.check_output(command, cwd=box.folder).count(b"\n") - 1
    print(f"server results --csv, {rows} rows: {time.monotonic() - began:.3f} s")


if __name__ == "__main__":
    with sandbox(Path(sys.argv[1])) as scratch:
        for field in [60, 1000]:
            measure_board(scratch, field)
        for count in [100, 10_000]:
            measure_export(scratch, count)
