"""Runs the two programs in a scratch folder, and reads the JSON that they print. Linux only."""

import json
import os
import shlex
import subprocess
import tempfile
import threading
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

Event = dict[str, Any]
# Long enough for any race here. It ends a program that hangs, and so whatever waits for it.
LONGEST_RUN_S = 300


class Program:
    def __init__(self, process: "subprocess.Popen[str]") -> None:
        self.process = process
        self.seen: list[Event] = []
        self.reader: threading.Thread | None = None

    def events(self) -> Iterator[Event]:
        assert self.process.stdout is not None
        for line in self.process.stdout:
            self.seen.append(json.loads(line))
            yield self.seen[-1]

    def wait_for(self, name: str) -> Event:
        for event in self.events():
            if event.get("event") == name:
                return event
        raise SystemExit(f"{self.process.args!r} ended with no `{name}`, after {self.seen}")

    def keep_reading(self) -> None:
        """Goes on reading into `seen`, in the background."""
        self.reader = threading.Thread(target=lambda: list(self.events()))
        self.reader.start()

    def stop(self) -> None:
        self.process.terminate()
        if self.reader:
            self.reader.join()

    def end(self) -> list[Event]:
        """Everything that it printed."""
        list(self.events())
        if self.process.wait() != 0:
            raise SystemExit(f"{self.process.args!r} failed, after {self.seen}")
        return self.seen

    def cpu_seconds(self) -> float:
        fields = Path(f"/proc/{self.pid()}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    def mebibytes(self, field: str = "VmRSS") -> float:
        lines = Path(f"/proc/{self.pid()}/status").read_text().splitlines()
        return next(int(line.split()[1]) for line in lines if line.startswith(field)) / 1024

    def pid(self) -> int:
        """Of the program itself, which is the child of its `timeout`."""
        return int(Path(f"/proc/{self.process.pid}/task/{self.process.pid}/children").read_text())


class Sandbox:
    def __init__(self, binaries: Path, folder: Path, stack: ExitStack) -> None:
        self.binaries, self.folder, self.stack = binaries.resolve(), folder, stack

    def start(self, command: Sequence[str | Path], seconds: float = LONGEST_RUN_S) -> Program:
        process = subprocess.Popen(
            ["timeout", "--kill-after=5", str(seconds), *command],
            cwd=self.folder,
            env={"RUST_LOG": "error", **os.environ, "CUBRACE_DATA": "data"},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            text=True,
        )
        program = Program(self.stack.enter_context(process))
        self.stack.callback(program.stop)
        return program

    def run(
        self, line: str, namespace: str | None = None, seconds: float = LONGEST_RUN_S
    ) -> Program:
        """`line` is split as a shell would split it, and starts with the name of a binary."""
        program, *arguments = shlex.split(line)
        within = ["ip", "netns", "exec", namespace] if namespace else []
        return self.start([*within, self.binaries / program, *arguments], seconds)

    def start_display(self, size: tuple[int, int], seconds: float = LONGEST_RUN_S) -> int:
        """Starts Xvfb, and returns the number of its display. Its pixels are in `Xvfb_screen0`."""
        screen = f"-displayfd 1 -screen 0 {size[0]}x{size[1]}x24 -nolisten tcp -noreset -fbdir ."
        display = next(self.start(["Xvfb", *screen.split()], seconds).events())
        assert isinstance(display, int)
        return display

    def serve(self, options: str, seconds: float = LONGEST_RUN_S) -> tuple[Program, str]:
        """A server on a free port of loopback, and its address."""
        server = self.run(f"server --bind 127.0.0.1:0 --json {options}", seconds=seconds)
        return server, server.wait_for("listening")["address"]


@contextmanager
def sandbox(binaries: Path) -> Iterator[Sandbox]:
    """On the way out it stops whatever was started in it."""
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        yield Sandbox(binaries, Path(folder), stack)


def first(events: list[Event], name: str) -> Event:
    return next(event for event in events if event.get("event") == name)
