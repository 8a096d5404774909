"""Solo play in the page, from a static web host."""

import shutil
import zipfile
from pathlib import Path

from tests.system.browser.rig import LANDSCAPE, PORTRAIT, Rig, Tab
from tests.system.browser.thumbs import Thumbs, learn_route

# It has a key and a door.
MAZE = "maze:2:25x25"
MAP = "NO tex/a.png\nSO tex/a.png\nWE tex/a.png\nEA tex/a.png\nF 9,9,9\nC 9,9,99\n"
GRID = "1111111111\n1E0K0D00G1\n1111111111\n"
# On the first page: "Play", "Levels", "Random maze", "Daily maze", and then "Open a map".
OPEN_A_MAP = 4


def static_host(rig: Rig) -> str:
    """The site is in a folder, as on a host that many share."""
    assert rig.box.run("server web -o pages/cubrace").process.wait() == 0
    return f"{rig.serve_folder('pages')}cubrace/"


def open_page(tab: Tab, index: int) -> None:
    tab.page.locator("#cover").wait_for(state="hidden")
    for key in ["Tab"] * index + ["Enter"]:
        tab.page.keyboard.press(key)
    tab.sleep(0.5)


def thumbs_finish_a_maze_either_way_up_and_the_best_is_kept(rig: Rig) -> None:
    url = static_host(rig)
    route = learn_route(rig, f"solo={MAZE}", url)
    for size in (LANDSCAPE, PORTRAIT):
        tab = rig.new_tab(size, pixel_ratio=1).open(f"solo={MAZE}", url)
        tab.wait_for("start")
        Thumbs(tab).follow(route)
        assert tab.has("key") and tab.has("door")
        tab.wait_for("results")

    tab.sleep(0.5)
    tab.open(url=url)
    stored = """async store => {
      const folder = document.querySelector("script[defer]").src;
      return (await (await import(new URL("storage.js", folder))).listBlobs(store)).length;
    }"""
    assert [tab.page.evaluate(stored, store) for store in ("bests", "replays")] == [1, 1]
    tab.close()


def a_zip_or_a_folder_is_raced_in_par_and_nothing_is_uploaded(rig: Rig) -> None:
    url = static_host(rig)
    project = rig.box.folder / "cub3d"
    (project / "maps").mkdir(parents=True)
    (project / "tex").mkdir()
    (project / "maps/a.cub").write_text(MAP + GRID)
    shutil.copy("textures/wall/brick.png", project / "tex/a.png")
    archive = rig.box.folder / "cub3d.zip"
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as packed:
        for file in project.rglob("*.*"):
            packed.write(file, file.relative_to(rig.box.folder))
    (check,) = rig.box.run("server check cub3d/maps/a.cub --json").end()

    def pick(path: Path) -> Tab:
        tab = rig.new_tab().open("autopilot&races=1", url)
        # Playwright starts to catch pickers only some time after the first listener is added.
        tab.page.on("filechooser", lambda _: None)
        open_page(tab, OPEN_A_MAP)
        tab.page.on("request", lambda request: requests.append((request.method, request.url)))
        if path.is_dir():
            tab.page.keyboard.press("Tab")
        with tab.page.expect_file_chooser() as chooser:
            tab.page.keyboard.press("Enter")
        chooser.value.set_files(path)
        return tab

    requests: list[tuple[str, str]] = []
    for path in (archive, project):
        tab = pick(path)
        assert tab.wait_for("finish")["time_ms"] == check["par_ms"]
        tab.close()
    assert all(how == "GET" and asked.startswith(f"{url}art/") for how, asked in requests), requests

    # With an error it asks first, and Enter guesses past it.
    (project / "tex/a.png").unlink()
    tab = pick(project)
    assert tab.wait_for("end")["x"] is None
    tab.sleep(0.5)
    tab.page.keyboard.press("Enter")
    tab.wait_for("finish")
    tab.close()


SCENARIOS = [
    thumbs_finish_a_maze_either_way_up_and_the_best_is_kept,
    a_zip_or_a_folder_is_raced_in_par_and_nothing_is_uploaded,
]
