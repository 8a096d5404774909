"""What light and filtering add to a frame along each level's route, and light to its loading.

    python3 -m bench.light target/release FOLDER [SIMD]

FOLDER has the programs of 0.1.0, which draw a copy of each level without its light. Each ratio is
the median over several turns, in which the two run one after the other.
"""

import json
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

TURNS = 3
LEVELS = Path(__file__).resolve().parent.parent / "maps"
BLANK = "blank.xpm"
BLANK_PIXELS = '/* XPM */\nstatic char *blank[] = {"1 1 1 1", ". c None", "."};\n'
MAZES = [("1", "33x33"), ("1", "1001x1001")]


def without_light(text: str) -> str:
    text = re.sub(r"^(AMBIENT|FOG) .*\n", "", text, flags=re.MULTILINE)
    text = re.sub(r"^(TILE .) light \S+ ", r"\1 sprite ", text, flags=re.MULTILINE)
    # A sprite takes the floor and the ceiling around it, as a light does.
    return re.sub(r"^(TILE .) light \S+$", rf"\1 sprite {BLANK}", text, flags=re.MULTILINE)


def without_surfaces(text: str) -> str:
    text = re.sub(
        r"^(TILE .) (boost|ice|mud)$", r"\1 floor art:floor/ice", text, flags=re.MULTILINE
    )
    text = re.sub(r"^(TILE .) (boost|ice|mud) ", r"\1 floor ", text, flags=re.MULTILINE)
    return re.sub(r"art:floor/(boost|sheet-ice|mud)\b", "art:floor/ice", text)


def output_of(*command: object) -> str:
    return subprocess.check_output([str(word) for word in command], text=True)


def compare(new: Callable[[], float], old: Callable[[], float]) -> tuple[float, float]:
    """The new figure, and its ratio to the old."""
    turns = [(new(), old()) for _ in range(TURNS)]
    return statistics.median(a for a, _ in turns), statistics.median(a / b for a, b in turns)


def measure(name: str, text: str, new: Path, old: Path, simd: str, work: Path) -> None:
    lit, unlit, plain = (work / f"{kind}.cub" for kind in ("lit", "unlit", "plain"))
    lit.write_text(text)
    unlit.write_text(without_light(text))
    plain.write_text(without_surfaces(without_light(text)))

    def frame_ms(client: Path, level: Path) -> float:
        options = f"--route --threads 1 --frames 300 --simd {simd} --json".split()
        figures = json.loads(output_of(client, "bench", level, *options, "--data", work))
        return float(figures["frame_ms"])

    def loading_ms(level: Path) -> float:
        start = time.perf_counter()
        output_of(new, "bench", level, "--size", "64x64", "--frames", 1, "--data", work)
        return 1000 * (time.perf_counter() - start)

    frame, frame_ratio = compare(lambda: frame_ms(new, lit), lambda: frame_ms(old, plain))
    loading, loading_ratio = compare(lambda: loading_ms(lit), lambda: loading_ms(unlit))
    print(
        f"{name}: a frame {frame:.2f} ms, {frame_ratio:.2f}x 0.1.0's;",
        f"loading {loading:.0f} ms, {loading_ratio:.2f}x unlit",
    )


def main(binaries: str, released: str, simd: str = "best") -> None:
    new, old = Path(binaries) / "client", Path(released) / "client"
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        (work / BLANK).write_text(BLANK_PIXELS)
        for level in sorted(LEVELS.glob("*.cub")):
            measure(level.stem, level.read_text(), new, old, simd, work)
        for seed, size in MAZES:
            options = ["--seed", seed, "--size", size, "--data", folder]
            text = output_of(Path(binaries) / "server", "maze", *options)
            measure(f"maze:{seed}:{size}", text, new, old, simd, work)


if __name__ == "__main__":
    main(*sys.argv[1:])
