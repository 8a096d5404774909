"""The map editor in the page, with mouse and key events."""

from tests.system.browser.rig import Rig, Tab
from tests.system.browser.solo import open_page, static_host

# On the first page, after "Play", "Levels", the two mazes, "Open a map", "Replays" and "Settings".
MAP_EDITOR = 7
# Where the palette's buttons are on a laptop's page.
WALL, GOAL, KEY, DOOR = (61, 260), (61, 333), (61, 369), (169, 369)
PORTAL, LEVER, RED = (61, 405), (169, 405), (48, 612)


def cell(x: int, y: int) -> tuple[int, int]:
    """Where a cell of the small starting map is on the page."""
    return round(276 + 30.2 * x), round(217 + 30.2 * y)


def click(tab: Tab, *points: tuple[int, int]) -> None:
    for point in points:
        tab.page.mouse.click(*point)
        tab.sleep(0.15)


def press(tab: Tab, *keys: str) -> None:
    for key in keys:
        tab.page.keyboard.press(key)
        tab.sleep(0.5)


def draw_level(tab: Tab) -> None:
    """Two doors with their keys, and a goal that only a lever's portal leads to."""
    click(tab, KEY, cell(4, 1), DOOR, cell(6, 3))
    click(tab, RED, cell(6, 7), KEY, cell(16, 1))
    click(tab, WALL, cell(12, 7), GOAL, cell(13, 4))
    click(tab, PORTAL, cell(1, 6), cell(11, 6), LEVER, cell(4, 9), cell(1, 6))


def a_level_is_drawn_outlives_its_tab_and_is_raced_on_a_server(rig: Rig) -> None:
    url = static_host(rig)
    tab = rig.new_tab().open(url=url)
    open_page(tab, MAP_EDITOR)
    press(tab, "Enter")
    draw_level(tab)
    tab.sleep(2)
    tab.close()

    # The draft comes first among the things to start from.
    tab = Tab(tab.context).open(url=url)
    open_page(tab, MAP_EDITOR)
    press(tab, "Enter", "Control+s")
    with tab.page.expect_download() as download:
        press(tab, "Enter")
    download.value.save_as(rig.box.folder / "level.cub")
    tab.close()

    (check,) = rig.box.run("server check level.cub --json").end()
    rig.serve("level.cub --countdown 0")
    tab = rig.new_tab().open("autopilot&name=Ada")
    assert tab.wait_for("finish")["time_ms"] == check["par_ms"]
    met = [event["event"] for event in tab.seen]
    assert [met.count(name) for name in ("key", "lever", "portal")] == [2, 1, 1], met
    tab.close()


SCENARIOS = [a_level_is_drawn_outlives_its_tab_and_is_raced_on_a_server]
