"""A server in one network namespace, and Chromium in another. It reaches the game over plain http,
so it is no secure context, as a phone on a LAN is not."""

import json
import shutil
import sys
import time
import urllib.request
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from playwright.sync_api import Browser, BrowserContext, ConsoleMessage, sync_playwright

from tests.system.cable import HOST, become_guest, lay_cable
from tests.system.programs import Event, Program, Sandbox, sandbox

ADDRESS, GUEST_ADDRESS = "192.0.2.1", "192.0.2.2"
# The browser takes this name to be the server's.
DOMAIN = "race.example.org"
URL = f"http://{ADDRESS}:4242/"
LAPTOP, LANDSCAPE, PORTRAIT = (1280, 720), (844, 390), (390, 844)
# Only something that has hung takes this long, however busy the machine.
TIMEOUT_S = 120
STATIC_HOST = """
import http.server, json, os, sys
os.chdir(sys.argv[2])
files = http.server.SimpleHTTPRequestHandler
files.log_message = lambda *_: None
server = http.server.ThreadingHTTPServer((sys.argv[1], 0), files)
print(json.dumps({"port": server.server_port}), flush=True)
server.serve_forever()
"""


CAMERA = """async () => {
  await new Promise(requestAnimationFrame);
  return window.cubraceCamera?.() ?? [];
}"""
MEMORY_BYTES = "function () { return Math.max(...this.map(memory => memory.buffer.byteLength)); }"


class Tab:
    """A page, with the events that it prints."""

    def __init__(self, context: BrowserContext) -> None:
        self.context = context
        self.page = context.new_page()
        self.devtools = context.new_cdp_session(self.page)
        self.seen: list[Event] = []
        self.taken = 0
        self.errors: list[str] = []
        self.page.on("console", self.hear)
        self.page.on("pageerror", lambda error: self.errors.append(error.message))

    def hear(self, line: ConsoleMessage) -> None:
        if line.text.startswith("{"):
            self.seen.append(json.loads(line.text))
        elif line.type == "log":
            self.errors.append(line.text)

    def open(self, query: str = "", url: str = URL) -> "Tab":
        self.page.goto(f"{url}?json&{query}")
        return self

    def sleep(self, seconds: float) -> None:
        self.page.wait_for_timeout(1000 * seconds)

    def has(self, name: str | None) -> bool:
        """Whether such an event has come since the last that was waited for."""
        return any(event.get("event") == name for event in self.seen[self.taken :])

    def wait_until(self, condition: Callable[[], bool]) -> None:
        deadline = time.monotonic() + TIMEOUT_S
        while not condition():
            assert not self.errors, self.errors
            assert time.monotonic() < deadline, f"timed out at {self.camera()}, after {self.seen}"
            self.sleep(0.02)

    def hold(self, key: str, seconds: float) -> None:
        self.page.keyboard.down(key)
        self.sleep(seconds)
        self.page.keyboard.up(key)

    def wait_for(self, name: str | None) -> Event:
        self.wait_until(lambda: self.has(name))
        while self.seen[self.taken].get("event") != name:
            self.taken += 1
        self.taken += 1
        return self.seen[self.taken - 1]

    def camera(self) -> list[float]:
        """The x, y and heading in the next frame. Empty outside a race."""
        camera: list[float] = self.page.evaluate(CAMERA)
        return camera

    def mebibytes(self) -> float:
        """The size of the game's WebAssembly memory, which never shrinks."""
        evaluate = {"expression": "WebAssembly.Memory.prototype"}
        prototype = self.devtools.send("Runtime.evaluate", evaluate)["result"]["objectId"]
        found = self.devtools.send("Runtime.queryObjects", {"prototypeObjectId": prototype})
        call = {"objectId": found["objects"]["objectId"], "functionDeclaration": MEMORY_BYTES}
        return int(self.devtools.send("Runtime.callFunctionOn", call)["result"]["value"]) / 2**20

    def close(self) -> None:
        assert not self.errors, self.errors
        self.page.close()


class Rig:
    def __init__(self, box: Sandbox, browser: Browser) -> None:
        self.box, self.browser = box, browser

    def serve(self, options: str) -> Program:
        server = self.box.run(f"server --json {options}", HOST)
        assert server.wait_for("listening")["url"] == URL
        return server

    def serve_folder(self, folder: str) -> str:
        """Starts a static web host, and returns its URL."""
        program = [sys.executable, "-c", STATIC_HOST, ADDRESS, folder]
        port = next(self.box.start(["ip", "netns", "exec", HOST, *program]).events())["port"]
        return f"http://{ADDRESS}:{port}/"

    def board_state(self) -> Event:
        """From a server with `--http` on port 8080."""
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        state: Event = json.load(direct.open(f"http://{ADDRESS}:8080/state.json"))
        return state

    def on_host(self, line: str) -> Program:
        return self.box.run(line, HOST)

    def new_tab(self, size: tuple[int, int] = LAPTOP, pixel_ratio: int = 2) -> Tab:
        """A tab of a browser with nothing stored. At any size but a laptop's, it is a phone's."""
        options: dict[str, Any] = {"viewport": {"width": size[0], "height": size[1]}}
        if size != LAPTOP:
            options |= {"has_touch": True, "is_mobile": True, "device_scale_factor": pixel_ratio}
        context = self.browser.new_context(ignore_https_errors=True, **options)
        self.box.stack.callback(context.close)
        return Tab(context)


@contextmanager
def guest_network() -> Iterator[None]:
    with ExitStack() as stack:
        lay_cable(stack, f"{ADDRESS}/24", f"{GUEST_ADDRESS}/24")
        become_guest()
        yield


@contextmanager
def chromium() -> Iterator[Browser]:
    """It must be started on the guest's network."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"),
            args=["--disable-gpu", f"--host-resolver-rules=MAP {DOMAIN} {ADDRESS}"],
        )
        yield browser
        browser.close()


@contextmanager
def rig(binaries: Path, browser: Browser) -> Iterator[Rig]:
    with sandbox(binaries) as box:
        yield Rig(box, browser)
