"""Follows the Docker parts of docs/hosting.md, with guests in another network namespace. Needs the
image, root, iproute2, `chromium` on PATH, and `pip install playwright`.

    docker/with-engine python3 -m tests.system.compose target/release
"""

import json
import os
import shutil
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path

from tests.system.browser.rig import ADDRESS, GUEST_ADDRESS, TIMEOUT_S, Rig, chromium, rig
from tests.system.cable import GUEST, become_guest, ip
from tests.system.programs import first

ROOT = Path(__file__).parents[2]
COMPOSE = "docker compose -f docker/compose.yaml"
SERVER = "docker exec cubrace /server"
DESKTOP = f"client --connect {ADDRESS} --headless --autopilot --races 1 --json --name Desk"
TITLE = "Dropped in"
MAP = f"""NAME {TITLE}
NO ./textures/wall.xpm
SO ./textures/wall.xpm
WE ./textures/wall.xpm
EA ./textures/wall.xpm
F 90,90,90
C 40,40,60

111111111
1KE0D00G1
111111111
"""
IMAGE = '/* XPM */\nstatic char *wall[] = {"2 2 2 1", "a c #C04020", "b c #2040C0", "ab", "ba"};\n'


class Operator:
    """A shell in a folder that has the compose file where a clone has it."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        (folder / "docker/maps").mkdir(parents=True)
        shutil.copy(ROOT / "docker/compose.yaml", folder / "docker")

    def run(self, script: str) -> str:
        environment = {**os.environ, "HOME": str(self.folder), "COMPOSE_PROGRESS": "quiet"}
        return subprocess.check_output(
            ["bash", "-ec", script],
            cwd=self.folder,
            env=environment,
            stdin=subprocess.DEVNULL,
            text=True,
            timeout=TIMEOUT_S,
        )

    def wait_for(self, script: str, words: str) -> None:
        deadline = time.monotonic() + TIMEOUT_S
        while words not in (said := self.run(f"{script} 2>&1 || true")):
            assert time.monotonic() < deadline, f"`{script}` never said `{words}`, but: {said}"
            time.sleep(0.2)

    def wait_for_server(self) -> None:
        self.wait_for(f"{SERVER} status && echo answered", "answered")

    def records(self) -> dict[str, int]:
        lines = map(json.loads, self.run(f"{SERVER} records --json").splitlines())
        return {line["name"]: line["time_ms"] for line in lines if line["map"] == TITLE}


def recipe(words: str) -> str:
    """The manual's first block of commands with these words in it."""
    blocks = (ROOT / "docs/hosting.md").read_text().split("```")[1::2]
    return next(block for block in blocks if words in block).removeprefix("sh\n")


def join_engines_network(stack: ExitStack) -> None:
    engine = os.environ["ENGINE_NETNS"]
    ip(f"netns add {GUEST}")
    stack.callback(ip, f"netns delete {GUEST}")
    ip(f"-n {GUEST} link set lo up")
    ip(f"link add lan netns {engine} type veth peer name lan netns {GUEST}")
    for namespace, address in ((engine, ADDRESS), (GUEST, GUEST_ADDRESS)):
        ip(f"-n {namespace} address add {address}/24 dev lan")
        ip(f"-n {namespace} link set lan up")
    become_guest()


def race_a_dropped_project(guests: Rig, operator: Operator) -> None:
    operator.run(f"{SERVER} admin hold")
    desktop = guests.box.run(DESKTOP)
    desktop.wait_for("map")
    tab = guests.new_tab().open("name=Page&autopilot&races=1")
    tab.wait_for("map")
    listed = operator.run(f"{SERVER} admin list")
    assert listed.count(GUEST_ADDRESS) == 2, listed
    print("ok: a desktop and a browser join by the published ports, from their own address")

    project = operator.folder / "project"
    for name, text in (("maps/dropped.cub", MAP), ("textures/wall.xpm", IMAGE)):
        (project / name).parent.mkdir(parents=True)
        (project / name).write_text(text)
    operator.run("chmod -R a+rX project docker/maps && mv project docker/maps")
    operator.wait_for("docker logs cubrace", "took a map")
    operator.run(f"{SERVER} admin map '{TITLE}'")
    while desktop.wait_for("map")["name"] != TITLE:
        pass
    while tab.wait_for("map")["name"] != TITLE:
        pass
    operator.run(f"{SERVER} admin hold off")
    times = {"Page": tab.wait_for("finish")["time_ms"]}
    times["Desk"] = first(desktop.end(), "finish")["time_ms"]
    tab.close()
    for name in times:
        operator.wait_for(f"{SERVER} records", name)
    assert operator.records() == times
    print(f"ok: they race a dropped-in project: {times}")


def back_up_and_restore(guests: Rig, operator: Operator) -> None:
    records = operator.records()
    operator.run(recipe("cubrace backup -"))
    (backup,) = operator.folder.glob("cubrace-*.tar")
    operator.run(f"{COMPOSE} down -v && {COMPOSE} up -d")
    operator.wait_for_server()
    assert not operator.records()
    operator.run(recipe("server restore - < FILE &&").replace("FILE", backup.name))
    operator.wait_for_server()
    assert operator.records() == records
    # It would refuse a server with another identity.
    desktop = guests.box.run(DESKTOP)
    desktop.wait_for("map")
    desktop.stop()
    print("ok: the manual's backup and restore bring back the records and the identity")


def main() -> None:
    with ExitStack() as stack:
        join_engines_network(stack)
        guests = stack.enter_context(rig(Path(sys.argv[1]), stack.enter_context(chromium())))
        operator = Operator(guests.box.folder)
        stack.callback(operator.run, f"{COMPOSE} down -v")
        operator.run(recipe("compose.yaml up -d"))
        operator.wait_for("docker ps", "(healthy)")
        print("ok: compose brings it up healthy")
        race_a_dropped_project(guests, operator)
        back_up_and_restore(guests, operator)


if __name__ == "__main__":
    main()
