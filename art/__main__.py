"""Redraw textures/, or only the folders named."""

import argparse
from pathlib import Path

from . import ceilings, doors, floors, locks, plates, png, props, skies, sprites, ui, walls

TEXTURES = Path(__file__).resolve().parent.parent / "textures"
FOLDERS = {
    "wall": walls.pictures,
    "floor": floors.pictures,
    "ceiling": ceilings.pictures,
    "sky": skies.pictures,
    "door": doors.pictures,
    "lock": locks.pictures,
    "plate": plates.pictures,
    "prop": props.pictures,
    "sprite": sprites.pictures,
    "ui": ui.pictures,
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python3 -m art", description=__doc__)
    parser.add_argument("folders", nargs="*", metavar="FOLDER", help=", ".join(FOLDERS))
    folders = parser.parse_args().folders or list(FOLDERS)
    for folder in folders:
        if folder not in FOLDERS:
            parser.error(f"no folder {folder!r}; choose from {', '.join(FOLDERS)}")
    for folder in folders:
        for name, pixels in FOLDERS[folder]():
            png.save(pixels, TEXTURES / folder / f"{name}.png")
        print(f"drew {folder}/")


if __name__ == "__main__":
    main()
