"""Getting into a game, staying in it, and being told why not."""

import math
import re
import subprocess
from pathlib import Path

from playwright.sync_api import expect

from tests.system.browser.rig import (
    ADDRESS,
    DOMAIN,
    GUEST_ADDRESS,
    PORTRAIT,
    TIMEOUT_S,
    URL,
    Rig,
    Tab,
)
from tests.system.browser.visit import measure_visit
from tests.system.cable import HOST, losing
from tests.system.programs import Program

MAZE = "maze:1:7x7"
MAX_FIRST_VISIT_BYTES = 1_500_000
MAX_SECOND_VISIT_BYTES = 5_000

expect.set_options(timeout=1000 * TIMEOUT_S)


def events_so_far(server: Program, name: str) -> list[str]:
    return [event["name"] for event in server.seen if event["event"] == name]


def the_boards_code_leads_a_guest_in_by_name(rig: Rig) -> None:
    rig.serve(f"{MAZE} --min-racers 2")
    board = rig.new_tab().open(url=f"{URL}board")
    expect(board.page.locator("#link")).to_have_text(f"{ADDRESS}:4242")
    board.page.screenshot(path=rig.box.folder / "board.png")
    scan = ["zbarimg", "--quiet", "--raw", "--nodbus", str(rig.box.folder / "board.png")]
    link = subprocess.check_output(scan, text=True).strip()

    guest = rig.new_tab(PORTRAIT).open(url=link)
    assert not guest.page.evaluate("isSecureContext")
    guest.page.get_by_label("Your name").tap()
    guest.page.keyboard.type("<b>Zoë\n")
    assert guest.wait_for("joined")["name"] == "<b>Zoë"
    expect(board.page.locator("#standings")).to_contain_text("<b>Zoë")


def a_first_visit_is_small_and_a_second_is_almost_nothing(rig: Rig) -> None:
    rig.serve("--min-racers 2")
    context = rig.new_tab(PORTRAIT).context
    first, second = (measure_visit(Tab(context), name) for name in ("One", "Two"))
    assert 500_000 < first.lobby_bytes < MAX_FIRST_VISIT_BYTES, first
    assert second.all_bytes < MAX_SECOND_VISIT_BYTES, second


def a_reload_another_tab_and_a_locked_phone_keep_the_seat(rig: Rig) -> None:
    server = rig.serve(f"maze:1:21x21 --countdown 0 --password sesame --http {ADDRESS}:8080")
    server.keep_reading()
    tab = rig.new_tab().open("name=Comet")
    for attempt in ("barley", "sesame"):
        tab.wait_for("end")
        tab.sleep(0.3)
        tab.page.get_by_label("Password").fill(attempt)
        tab.page.keyboard.press("Enter")
    tab.wait_for("start")
    start = tab.camera()
    tab.hold("w", 0.4)
    tab.hold("ArrowRight", 0.3)
    tab.sleep(1)
    before = tab.camera()
    assert before[:2] != start[:2]

    def is_back(tab: Tab) -> bool:
        return [round(value) for value in tab.camera()] == [round(value) for value in before]

    # The link has no name this time, and nobody types the password.
    tab.open()
    assert tab.wait_for("joined")["name"] == "Comet"
    tab.wait_until(lambda: is_back(tab))

    with losing(100):
        tab.devtools.send("Debugger.enable")
        tab.devtools.send("Debugger.pause")
        tab.sleep(14)
    tab.devtools.send("Debugger.resume")
    tab.sleep(1)
    tab.hold("s", 0.3)
    tab.sleep(2)
    moved = tab.camera()[:2]
    assert math.dist(moved, before[:2]) > 0.2
    tab.wait_until(lambda: math.dist(rig.board_state()["standings"][0]["at"], moved) < 0.05)

    other = Tab(tab.context).open("name=Comet")
    other.wait_for("end")
    other.page.get_by_label("Password").fill("sesame")
    other.page.keyboard.press("Enter")
    assert other.wait_for("joined")["name"] == "Comet"
    tab.wait_for("end")
    assert (events_so_far(server, "join"), events_so_far(server, "leave")) == (["Comet"], [])


def an_old_browser_or_a_stale_page_is_told_what_to_do(rig: Rig) -> None:
    rig.serve(MAZE)
    for script, words in [
        ("delete window.WebAssembly", "has no WebAssembly"),
        ("WebAssembly.validate = () => false", "update iOS"),
    ]:
        tab = rig.new_tab()
        tab.page.add_init_script(script)
        expect(tab.open().page.locator("#message")).to_contain_text(words)
    for gone in ("**/client.wasm", "**/art/wall/**"):
        tab = rig.new_tab()
        tab.page.route(gone, lambda route: route.fulfill(status=404))
        expect(tab.open("name=Late").page.locator("#message")).to_contain_text("out of date")
        expect(tab.page.locator("#reload")).to_be_visible()


def another_sites_page_gets_nothing(rig: Rig) -> None:
    server = rig.serve(MAZE)
    server.keep_reading()
    (rig.box.folder / "other").mkdir()
    (rig.box.folder / "other/index.html").write_text(f'<iframe src="{URL}?name=Framed"></iframe>')
    tab = rig.new_tab().open(url=rig.serve_folder("other"))
    attempts = """url => Promise.all([
      new Promise(done => Object.assign(new WebSocket(`${url.replace("http", "ws")}play`),
        { onopen: () => done(true), onerror: () => done(false) })),
      fetch(`${url}state.json`).then(() => true, () => false),
      Object.assign(new Image(), { src: `${url}board/logo.png` })
        .decode().then(() => true, () => false),
    ])"""
    own = rig.new_tab().open("name=Guest")
    own.wait_for("start")
    assert own.page.evaluate(attempts, URL) == [True] * 3
    assert tab.page.evaluate(attempts, URL) == [False] * 3
    assert events_so_far(server, "join") == ["Guest"]


def the_manuals_proxy_carries_a_race_over_https(rig: Rig) -> None:
    manual = Path("docs/hosting.md").read_text().partition("## Https")[2]
    site, command = re.findall(r"```(?:sh)?\n(.*?)```", manual, re.DOTALL)[:2]
    own_certificate = "{\nadmin off\nlocal_certs\nskip_install_trust\n}\n"
    (rig.box.folder / "Caddyfile").write_text(own_certificate + site)
    caddy = "env HOME=. XDG_DATA_HOME=. XDG_CONFIG_HOME=. caddy run"
    rig.box.start(["ip", "netns", "exec", HOST, "sh", "-c", f"exec {caddy} 2>caddy.log"])
    link = rig.on_host(f"{command} {MAZE} --json").wait_for("listening")["url"]
    assert link == f"https://{DOMAIN}/"
    log = rig.box.folder / "caddy.log"
    tab = rig.new_tab()
    tab.wait_until(lambda: "certificate obtained" in log.read_text())
    tab.sleep(1)
    tab.open("name=Far&autopilot", link).wait_for("finish")
    assert tab.page.evaluate("isSecureContext")
    # The guest's own address, and not the proxy's.
    assert GUEST_ADDRESS in str(rig.on_host("server admin list --json").end())


SCENARIOS = [
    the_boards_code_leads_a_guest_in_by_name,
    a_first_visit_is_small_and_a_second_is_almost_nothing,
    a_reload_another_tab_and_a_locked_phone_keep_the_seat,
    an_old_browser_or_a_stale_page_is_told_what_to_do,
    another_sites_page_gets_nothing,
    the_manuals_proxy_carries_a_race_over_https,
]
