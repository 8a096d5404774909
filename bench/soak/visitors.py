"""Swarms of racers who come and go, and now and then freeze or crash."""

import os
import random
import signal
import time
from collections import Counter

from tests.system.programs import Sandbox

RACERS_A_SWARM = 10


def come_and_go(box: Sandbox, address: str, seed: int, end: float) -> Counter[str]:
    """Sends one swarm after another. Adds up the figures of those that were left in peace."""
    chance = random.Random(seed)
    totals = Counter[str]()
    while (left := end - time.monotonic()) > 20:
        stay = min(chance.uniform(20, 150), left)
        size = f"--racers {RACERS_A_SWARM} --rooms {chance.choice([1, 1, 2])} --seconds {stay}"
        transport = chance.choice(["", "--websocket"])
        skill = chance.choice(["", "--mixed"])
        swarm = box.run(f"client swarm {address} {size} {transport} {skill} --json")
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
        totals[fate] += RACERS_A_SWARM
    return totals
