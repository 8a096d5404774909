"""The browser client in Chromium, from another network namespace. Needs root, iproute2, nftables,
`chromium`, `caddy` and `zbarimg` on PATH, and `pip install playwright`.

    python3 -m tests.system.browser target/release [SCENARIO...]
"""

import sys
from pathlib import Path

from tests.system.browser import editing, joining, playing, solo
from tests.system.browser.rig import chromium, guest_network, rig

SCENARIOS = [*joining.SCENARIOS, *playing.SCENARIOS, *solo.SCENARIOS, *editing.SCENARIOS]

if __name__ == "__main__":
    binaries, *wanted = sys.argv[1:]
    by_name = {scenario.__name__: scenario for scenario in SCENARIOS}
    with guest_network(), chromium() as browser:
        for name in wanted or by_name:
            with rig(Path(binaries), browser) as fresh:
                by_name[name](fresh)
            print(f"ok: {name.replace('_', ' ')}", flush=True)
