"""The command lines, with no window."""

import shutil
import time

from bench.timings.inputs import BUSY_ADDRESS, Inputs, Timings, run_timed
from tests.system.browser.rig import Rig
from tests.system.programs import Sandbox


def until_event(box: Sandbox, line: str, event: str) -> float:
    began = time.monotonic()
    program = box.run(f"{line} --json")
    program.wait_for(event)
    seconds = time.monotonic() - began
    program.stop()
    program.process.wait()
    return seconds


def measure(rig: Rig, inputs: Inputs) -> Timings:
    box = rig.box
    for name, line in {
        "`server check`: a map": "server check big.cub",
        "`server check --tour`: a map": "server check big.cub --tour",
        "`server check --plot`: a map": "server check big.cub --plot out/plot.png",
        "`server check`: a folder": "server check maps",
        "`server maze`: a map": f"server maze --seed 32 --size {inputs.size}",
        "`server pack`: a map": "server pack big.cub -o out/packed",
        "`server verify`: racers": "server verify race.replay",
        "`server records`: data": "server records",
        "`server results --csv`: data": "server results --csv",
        "`server backup`: data": "server backup out/backup.tar",
        "`server restore`: data": "server restore out/backup.tar --data out/restored",
        "`server web`": "server web -o out/site",
        "`server status`: racers": f"server status {BUSY_ADDRESS}",
        "`client shot`: a map": "client shot big.cub -o out/shot.png",
        "`client discover`": "client discover",
    }.items():
        (box.folder / "out").mkdir(exist_ok=True)
        yield name, run_timed(box, line)

    began = time.monotonic()
    rig.on_host("server admin list --json --data busy").end()
    yield "`server admin list`: racers", time.monotonic() - began

    serve = "server maps --bind 127.0.0.1:0"
    yield "`server`, until it listens: a folder, data", until_event(box, serve, "listening")
    join = f"client --connect {BUSY_ADDRESS} --headless --data out/guest"
    yield "`client --connect`, into the lobby: a map, racers", until_event(box, join, "map")
    shutil.rmtree(box.folder / "out")
