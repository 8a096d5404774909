"""Races on loopback, and checks the board in headless Chromium.

    python3 -m tests.system.page target/release

Needs `chromium` on PATH, and `pip install playwright`.
"""

import argparse
import os
import re
import shutil
import signal
from pathlib import Path

from playwright.sync_api import Browser, Locator, Page, expect, sync_playwright

from tests.system.programs import Program, Sandbox, sandbox

HOSTILE_RACER = "<img src=x>"
HOSTILE_SERVER = "<img src=y> party"
RACERS = [HOSTILE_RACER, "Comet", "Zoë"]
# Never finishes but is never idle, so that a race and its standings last until the test ends it.
STRAGGLER = "Lost"
STRAGGLING = "30 forward\n30 back\n" * 600
BOTS = 20
FIELD = len(RACERS) + 1 + BOTS
MAPS = "maze:7:21x13 maze:8:21x13 maze:9:21x13"
UNDER_WAY = re.compile(r"0:(0[4-9]|[1-5]\d)\.\d")
PROJECTOR, PHONE = (1920, 1080), (390, 844)
# Only something that has hung takes this long, however busy the machine.
TIMEOUT_MS = 60_000

# How many colours a canvas has.
COLOURS = """canvas => {
  const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  return new Set(new Uint32Array(data.buffer)).size;
}"""
# Whether the map has the colour of this racer's dot in the standings.
SHOWS_RACER = """name => {
  const rows = [...document.querySelectorAll("#standings tr")];
  const dot = rows.find(row => row.textContent.includes(name))?.querySelector(".dot");
  if (!dot) return false;
  const [red, green, blue] = getComputedStyle(dot).backgroundColor.match(/\\d+/g).map(Number);
  const canvas = document.querySelector("#course");
  const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  return new Uint32Array(data.buffer).includes((255 << 24 | blue << 16 | green << 8 | red) >>> 0);
}"""


def row(page: Page, table: str, name: str) -> Locator:
    return page.locator(f"{table} tr", has_text=name)


def open_page(browser: Browser, url: str, size: tuple[int, int]) -> Page:
    page = browser.new_page(viewport={"width": size[0], "height": size[1]})
    page.goto(url)
    return page


def check_race(page: Page) -> None:
    expect(page.locator("#clock")).to_have_text(UNDER_WAY)
    expect(page.locator("#caption")).to_contain_text("Through the eyes of")
    assert page.locator("#view").evaluate(COLOURS) > 1000, "the leader's view is blank"
    expect(row(page, "#standings", STRAGGLER)).to_be_visible()
    assert page.evaluate(SHOWS_RACER, STRAGGLER), "a racer is missing from the map"
    print("ok: the leader's view is drawn, and the map with a racer on it")


def check_whole_field(page: Page) -> None:
    names: set[str] = set()
    for _ in range(TIMEOUT_MS // 500):
        shown = page.locator("#standings .name").all_inner_texts()
        assert len(shown) < FIELD, "the field fits on one page, so paging goes untested"
        names |= set(shown)
        if len(names) == FIELD:
            print(f"ok: the pages turn by themselves through all {FIELD} racers")
            return
        page.wait_for_timeout(500)
    raise SystemExit(f"only {len(names)} of {FIELD} racers were shown")


def check_phone(phone: Page) -> None:
    phone.get_by_label("Your name").fill(STRAGGLER.lower())
    expect(phone.locator("#standings .own")).to_contain_text(STRAGGLER)
    expect(phone.locator("#own-summary")).to_contain_text(re.compile(rf"Now: \d+ of {FIELD}"))
    assert phone.evaluate("document.documentElement.scrollWidth") == PHONE[0]
    print("ok: a phone finds its own row")


def check_results(page: Page, times: dict[str, str]) -> None:
    expect(page.locator("#podium")).to_be_visible()
    expect(page.locator("#podium .step")).to_have_count(3)
    for name, time in times.items():
        expect(row(page, "#results", name).locator(".time")).to_have_text(time)
        expect(row(page, "#series", name).locator(".time")).to_contain_text("pts")
    expect(page.locator("#autopilot-records tr")).to_have_count(3)
    expect(page.locator("#records tr")).to_have_count(0)
    expect(page.locator("#ballot .option")).to_have_count(3)
    print("ok: the results, the series, its podium, the vote and the autopilots' records")


def check_names_are_text(page: Page) -> None:
    expect(page.locator("#server")).to_contain_text(f"{HOSTILE_SERVER} · room main")
    for table in ["#standings", "#results", "#series"]:
        expect(page.locator(table)).to_contain_text(HOSTILE_RACER)
    assert page.locator("img").count() == 0, "a name became an element"
    print(f"ok: {HOSTILE_RACER} is shown as text")


def check_missing_room(browser: Browser, origin: str) -> None:
    page = open_page(browser, f"{origin}?room=<b>attic", PROJECTOR)
    expect(page.get_by_role("alert")).to_have_text("There is no room named “<b>attic”")
    expect(page.locator("#standings tr")).to_have_count(0)
    page.locator("#rooms a", has_text="main").click()
    expect(page.locator("#server")).to_contain_text("room main")
    expect(page.get_by_role("alert")).to_be_hidden()
    page.close()
    print("ok: a missing room is named, and the others are offered")


def check_silence(page: Page, server: Program) -> None:
    """A stopped server refuses nothing, as one whose cable is pulled does not."""
    # The page's own clock is stepped, so that a busy machine cannot fail the check.
    page.clock.install()
    page.reload()
    expect(page.locator("#results")).to_contain_text("Comet")
    os.kill(server.pid(), signal.SIGSTOP)
    try:
        page.wait_for_timeout(500)
        page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 4.3)
        page.clock.run_for(200)
        expect(page.get_by_role("alert")).to_have_text("The server is not answering")
        page.clock.resume()
    finally:
        os.kill(server.pid(), signal.SIGCONT)
    expect(page.get_by_role("alert")).to_be_hidden()
    print("ok: the page says within 5 s that the server is silent, and when it is back")


def start_racers(box: Sandbox, address: str) -> dict[str, Program]:
    (box.folder / "script").write_text(STRAGGLING)
    racers = {}
    for number, name in enumerate([*RACERS, STRAGGLER]):
        pilot = "--script script --races 9" if name == STRAGGLER else "--autopilot"
        options = f"--connect {address} --headless --json --data {number} {pilot}"
        racers[name] = box.start([box.binaries / "client", "--name", name, *options.split()])
    return racers


def finish_time(racer: Program) -> str:
    minutes, millis = divmod(racer.wait_for("finish")["time_ms"], 60_000)
    return f"{minutes}:{millis / 1000:06.3f}"


def check_board(browser: Browser, box: Sandbox) -> None:
    options = f"--bind 127.0.0.1:0 --http 127.0.0.1:0 --json --countdown 1 --grace 600 {MAPS}"
    options += f" --bots {BOTS} --min-racers {FIELD} --series 1 --vote"
    server = box.start([box.binaries / "server", "--name", HOSTILE_SERVER, *options.split()])
    listening = server.wait_for("listening")
    origin = f"http://{listening['http']}/"

    requests: list[str] = []
    errors: list[str] = []
    page = open_page(browser, "about:blank", PROJECTOR)
    page.on("request", lambda request: requests.append(request.url))
    page.on("pageerror", lambda error: errors.append(error.message))
    page.on("console", lambda line: errors.append(line.text) if line.type == "error" else None)
    page.goto(origin)
    expect(page.locator("#stage")).to_have_text("Nobody is racing yet")
    expect(page.locator("#code")).to_be_in_viewport(ratio=1)

    racers = start_racers(box, listening["address"])
    check_race(page)
    check_whole_field(page)
    check_phone(open_page(browser, origin, PHONE))
    times = {name: finish_time(racers[name]) for name in RACERS}
    racers["Zoë"].stop()
    expect(row(page, "#standings", "Zoë")).to_contain_text("left")
    print("ok: a racer who has left is marked")

    # Someone who is never ready keeps the vote open.
    box.run("server admin hold --json").end()
    os.kill(racers[STRAGGLER].pid(), signal.SIGSTOP)
    box.run("server admin skip --json").end()
    try:
        expect(page.locator("#ballot .option")).to_have_count(3)
    finally:
        os.kill(racers[STRAGGLER].pid(), signal.SIGCONT)
    check_results(page, times)

    box.run("server admin start --json").end()
    expect(page.locator("#clock")).to_have_text(UNDER_WAY)
    expect(page.locator("#podium")).to_be_hidden()
    expect(row(page, "#results", "Comet").locator(".time")).to_have_text(times["Comet"])
    expect(page.locator("#code")).to_be_in_viewport(ratio=1)
    print("ok: the last results stay up through the next race")
    check_names_are_text(page)

    assert not errors, errors
    assert all(url.startswith(origin) for url in requests), set(requests)
    print("ok: no script failed, and nothing came from elsewhere")
    check_missing_room(browser, origin)
    check_silence(page, server)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", type=Path, help="the folder that holds server and client")
    arguments = parser.parse_args()
    chromium = shutil.which("chromium") or parser.error("chromium is not on PATH")

    expect.set_options(timeout=TIMEOUT_MS)
    with sync_playwright() as playwright, sandbox(arguments.programs) as box:
        # No name resolves, so the page gets no help from the internet.
        offline = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        browser = playwright.chromium.launch(
            executable_path=chromium, args=[offline, "--disable-gpu"]
        )
        check_board(browser, box)


if __name__ == "__main__":
    main()
