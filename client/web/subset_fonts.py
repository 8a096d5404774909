"""Cuts Inter down to the letters and weights that the game draws, for browsers to download.

python3 subset_fonts.py FOLDER_OF_INTER OUTPUT_FOLDER
"""

import shutil
import sys
from pathlib import Path

from fontTools import subset
from fontTools.ttLib import TTFont
from fontTools.varLib import instancer

# Latin with its accents, Greek and Cyrillic, and then the UI's punctuation and symbols.
HEADING_LETTERS = "20-7e,a0-17f,218-21b,384-3ce,400-45f,490-491,2010-2015,2018-201e,2022,2026"
LETTERS = f"{HEADING_LETTERS},1a0-1b0,1ea0-1ef9,2039-203a,20ac,2190-2193,21ba,2212,2713"

Axes = dict[str, float | tuple[float, float]]


def cut(source: Path, letters: str, axes: Axes, output: Path) -> None:
    font = TTFont(source, recalcTimestamp=False)
    options = subset.Options(layout_features=["kern", "tnum"], hinting=False, notdef_outline=True)
    subsetter = subset.Subsetter(options)
    subsetter.populate(unicodes=subset.parse_unicodes(letters))
    subsetter.subset(font)
    instancer.instantiateVariableFont(font, axes, inplace=True)
    font.save(output)


def main() -> None:
    inter, output = map(Path, sys.argv[1:])
    # The axes are those of `FontFace::variations` in client/game/src/ui/font.rs.
    upright: Axes = {"wght": (460, 680), "opsz": 14}
    italic: Axes = {"wght": 880, "opsz": 20}
    cut(inter / "InterVariable.ttf", LETTERS, upright, output / "upright.ttf")
    cut(inter / "InterVariable-Italic.ttf", HEADING_LETTERS, italic, output / "italic.ttf")
    shutil.copyfile(inter / "LICENSE-Inter.txt", output / "font-license.txt")


if __name__ == "__main__":
    main()
