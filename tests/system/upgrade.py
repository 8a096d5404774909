"""A data folder that release 0.1.0 made opens whole.

python3 -m tests.system.upgrade target/release

In `upgrade-0.1.0`, `data` belongs to Comet, who played alone, joined servers and ran one, and
banned `pest`. `records.jsonl` is what that release listed. The keys are used nowhere else.
"""

import json
import shutil
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

from tests.system.programs import Event, Sandbox, first, sandbox

RELEASED = Path(__file__).with_name("upgrade-0.1.0")
PINNED_ADDRESS = "127.0.0.1:24242"
MAPS = ("morning-garden", "maze:3:7x7", "yard.cub")


def check_records(box: Sandbox) -> None:
    """Every record is listed as it was, and belongs to one of the maps as they are today."""
    lines = (RELEASED / "records.jsonl").read_text().splitlines()
    released: list[Event] = [json.loads(line) for line in lines]
    by_map = [record for name in MAPS for record in box.run(f"server records {name} --json").end()]
    for listed in (box.run("server records --json").end(), by_map):
        assert len(listed) == len(released), listed
        for record in released:
            assert any(record.items() <= found.items() for found in listed), (record, listed)


def ghosts(folder: Path) -> list[tuple[str, str, bytes]]:
    uri = f"{(folder / 'data/records.sqlite').resolve().as_uri()}?immutable=1"
    with closing(sqlite3.connect(uri, uri=True)) as records:
        sql = "SELECT course, racer, track FROM records WHERE driver = 'person' ORDER BY course"
        return records.execute(sql).fetchall()


def check_replays(box: Sandbox) -> None:
    """Each verifies, and a personal best can be raced on today's map."""
    replays = list(box.folder.rglob("*.replay"))
    assert len(replays) == 4, replays
    for replay in replays:
        box.run(f"server verify {replay.relative_to(box.folder)} --json").end()
    ghost = "data/replays/morning-garden-57c28302.best.replay"
    race = "--headless --autopilot --countdown 0 --races 1 --json --data visitor"
    first(box.run(f"client --solo morning-garden --ghost {ghost} {race}").end(), "finish")


def check_server(box: Sandbox) -> None:
    """The server is known again and keeps its ban, and Comet keeps their name and key."""
    server, address = box.serve("yard.cub --countdown 0")
    # The server has a free port now, and the pin moves with it.
    pins = box.folder / "data/known-servers.txt"
    pinned = pins.read_text().replace(PINNED_ADDRESS, address)
    assert address in pinned
    pins.write_text(pinned)

    join = f"client --connect {address} --headless --autopilot --races 1 --json"
    assert box.run(f"{join} --data pest").process.wait() == 1
    results = first(box.run(join).end(), "results")
    assert [standing["name"] for standing in results["standings"]] == ["Comet"]
    assert pins.read_text() == pinned
    server.stop()
    server.process.wait()


if __name__ == "__main__":
    with sandbox(Path(sys.argv[1])) as box:
        shutil.copytree(RELEASED, box.folder, dirs_exist_ok=True)
        check_records(box)
        check_replays(box)
        check_server(box)
        # The server has migrated the database, and the same time by a new key would add a record.
        check_records(box)
        assert ghosts(box.folder) == ghosts(RELEASED) != []
        for name in ("racer.identity", "server.identity", "settings.toml", "bans.toml"):
            kept = (box.folder / "data" / name).read_bytes()
            assert kept == (RELEASED / "data" / name).read_bytes(), name
