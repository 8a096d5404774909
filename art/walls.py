"""The twelve wall themes."""

import copy
from collections.abc import Callable, Iterator

from . import walls_built as built
from . import walls_future as future
from . import walls_wild as wild
from .canvas import Canvas
from .fields import Field, step

Painter = Callable[[Canvas], None]

THEMES: dict[str, tuple[Painter, Painter, Painter]] = {
    "stone": (built.stone, built.stone_grate, built.stone_banner),
    "brick": (built.brick, built.brick_ivy, built.brick_window),
    "hedge": (wild.hedge, wild.hedge_flowers, wild.hedge_sun),
    "sand": (built.sand, built.sand_glyphs, built.sand_sun),
    "ice": (wild.ice, wild.ice_crack, wild.ice_flake),
    "lava": (wild.lava, wild.lava_vent, wild.lava_mask),
    "tech": (future.tech, future.tech_fan, future.tech_screen),
    "wood": (built.wood, built.wood_brace, built.wood_shield),
    "marble": (built.marble, built.marble_inlay, built.marble_laurel),
    "moss": (wild.moss, wild.moss_mushrooms, wild.moss_rune),
    "crystal": (wild.crystal, wild.crystal_gems, wild.crystal_cluster),
    "neon": (future.neon, future.neon_diamonds, future.neon_sunset),
}


def grounded(c: Canvas) -> Field:
    """Shade the foot of a wall, which the renderer's flat light would leave floating."""
    c.darken(0.1 * step(-0.2, 0.5, c.y) + 0.25 * step(0.4, 0.52, c.y))
    return c.pixels()


def pictures() -> Iterator[tuple[str, Field]]:
    for theme, (paint, vary, mark) in THEMES.items():
        base = Canvas(256, tiles=True)
        paint(base)
        for suffix, decorate in (("-b", vary), ("-mark", mark)):
            c = copy.deepcopy(base)
            c.tiles = False
            decorate(c)
            yield theme + suffix, grounded(c)
        yield theme, grounded(base)
