"""The page, at 1280×720 in Chromium with an empty cache, one network namespace from its server."""

import time
from pathlib import Path

from playwright.sync_api import expect

from bench.timings.inputs import Inputs, Timings
from tests.system.browser.rig import URL, Rig, Tab
from tests.system.browser.solo import OPEN_A_MAP, open_page
from tests.system.browser.visit import measure_visit

# Notes the times of the last key and the last frame.
NOTE_TIMES = """addEventListener("keydown", () => window.keyAt = performance.now(), true);
const put = CanvasRenderingContext2D.prototype.putImageData;
CanvasRenderingContext2D.prototype.putImageData = function (...frame) {
  put.apply(this, frame);
  window.frameAt = performance.now();
};"""
IS_STILL = "window.frameAt > (window.keyAt ?? 0) && performance.now() > window.frameAt + 400"
# The first page's buttons, after "Play".
PAGES = {
    1: "Levels",
    2: "Random maze",
    4: "Open a map",
    5: "Replays",
    6: "Settings",
    7: "Map editor",
}


def until_still(tab: Tab) -> float:
    """From the last key, or from the start of the visit, to the last frame."""
    tab.page.wait_for_function(IS_STILL)
    return float(tab.page.evaluate("frameAt - (window.keyAt ?? 0)")) / 1000


def until_raced(tab: Tab, files: Path) -> float:
    """From picking a map's file to its race being loaded."""
    # Playwright starts to catch pickers only some time after the first listener is added.
    tab.page.on("filechooser", lambda _: None)
    open_page(tab, OPEN_A_MAP)
    with tab.page.expect_file_chooser() as chooser:
        tab.page.keyboard.press("Enter")
    began = time.monotonic()
    chooser.value.set_files(files)
    tab.wait_for("map")
    return time.monotonic() - began


def measure(rig: Rig, inputs: Inputs) -> Timings:
    if not (rig.box.folder / "site").exists():
        rig.box.run("server web -o site").process.wait()
    site = rig.serve_folder("site")

    tab = rig.new_tab()
    yield "Page, into the lobby: a map, racers", measure_visit(tab, "Guest").lobby_seconds
    tab.close()

    tab = rig.new_tab()
    began = time.monotonic()
    tab.open(url=f"{URL}board")
    expect(tab.page.locator("#standings")).to_contain_text("Swarm")
    yield "The board, to its names: racers", time.monotonic() - began
    tab.close()

    tab = rig.new_tab()
    tab.page.add_init_script(NOTE_TIMES)
    yield "Page, to the menu and the level behind it", until_still(tab.open(url=site))
    for position, name in PAGES.items():
        until_still(tab.open(url=site))
        open_page(tab, position)
        yield f"Page's menu, {name}", until_still(tab)
    tab.close()

    tab = rig.new_tab()
    began = time.monotonic()
    tab.open(f"solo=maze:33:{inputs.size}", site).wait_for("map")
    yield "Page, `solo=`, to the countdown: a map", time.monotonic() - began
    tab.close()

    tab = rig.new_tab().open(url=site)
    yield (
        "Page, a picked file, to the countdown: a map",
        until_raced(tab, rig.box.folder / "big.cub"),
    )
    tab.close()
