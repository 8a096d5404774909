"""What goes wrong on the network: junk, loss and outages."""

import random
import socket
import time
from collections import Counter
from contextlib import suppress

from tests.system.cable import losing

JUNK_A_SECOND = 200
QUIC_INITIAL = b"\xc3\0\0\0\1\x08"
HTTP_START = b"GET /play HTTP/1.1\r\n"
# The percentage of packets that is lost, and for how many seconds.
LINK_FAULTS = [(100, 2), (100, 5), (5, 30)]


def send_junk(host: str, ports: list[int], end: float) -> None:
    """One piece in fifty goes by TCP. Half of the junk starts as a real packet or request does."""
    chance = random.Random(0)
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as udp:
        while time.monotonic() < end:
            address = (host, chance.choice(ports))
            junk = chance.randbytes(chance.randrange(1400))
            if chance.randrange(50) > 0:
                udp.sendto(chance.choice([b"", QUIC_INITIAL]) + junk, address)
            else:
                with suppress(OSError), socket.create_connection(address, timeout=1) as tcp:
                    tcp.sendall(chance.choice([b"", HTTP_START]) + junk)
            time.sleep(1 / JUNK_A_SECOND)


def spoil_link(end: float) -> Counter[str]:
    """Gives every guest a fault about once a minute, and counts the faults."""
    chance = random.Random(0)
    faults = Counter[str]()
    while end - time.monotonic() > 120:
        time.sleep(chance.uniform(20, 80))
        percent, seconds = chance.choice(LINK_FAULTS)
        with losing(percent):
            time.sleep(seconds)
        faults[f"{percent}% loss for {seconds} s"] += 1
    return faults
