"""Door leaves and jambs."""

import copy
from collections.abc import Iterator

from . import palette as p
from . import shapes as s
from .canvas import Canvas
from .doors_themed import DOORS
from .fields import Field, plane, ramp, repeat
from .masonry import courses, grain, lay
from .walls import THEMES, grounded


def leaf(tones: p.Tones) -> Canvas:
    c = Canvas(256)
    planks = courses(c.z * 1j, 7, 1, stagger=0, rounding=0.004, seed=9)
    planks = planks._replace(local=planks.local * 0, luck=planks.luck * 0.5)
    lay(c, planks, tones, 0.003, 0.009, 0.6 * grain(c, planks.luck) - 0.06 - 0.12 * c.y, wear=0.2)
    straps = s.outline(abs(c.y) - 0.33, 0.032)
    c.solid(straps, p.IRON, tone=0.05)
    c.solid(-s.box(c.z, 0.44, 0.45, 0.03), p.IRON, 0.014, 0.1 + 0.04 * c.dabs(4), 0.03)
    studs = s.circle(plane(repeat(c.x, 1 / 7), abs(c.y) - 0.33), 0.013)
    rivets = s.circle(plane(abs(c.x) - 0.472, repeat(c.y, 0.22)), 0.012)
    c.solid(s.union(studs, rivets), p.SILVER, tone=-0.15, shadow=0.008)
    return c


def plain() -> Canvas:
    c = leaf(p.tones(0x5C3630, 0xB57F4A, 0xEBC080))
    c.solid(s.regular(c.z + 0.06j, 4, 0.11) - 0.01, p.IRON, tone=0.1)
    c.solid(s.ring(c.z - 0.04j, 0.095, 0.017), p.SILVER, 0.017, -0.12, 0.025)
    c.solid(s.circle(c.z + 0.06j, 0.035), p.SILVER, 0.025, -0.12)
    return c


def boss(c: Canvas, name: str, colour: Field, size: float = 0.205) -> None:
    """A key colour's emblem, in a dark disc."""
    c.recess(s.circle(c.z, 0.275), p.INK * 1.2)
    emblem = s.emblem(name, c.z, size)
    c.lighten(colour, 0.3 * c.inside(s.circle(c.z, 0.275)) * 0.02 / (0.02 + abs(emblem)))
    c.solid(emblem, p.shades(colour), 0.026, 0.06 - 0.35 * c.y, 0)


def locked(name: str, colour: Field) -> Canvas:
    c = leaf(p.shades(colour))
    c.solid(s.circle(c.z, 0.305), p.SILVER, 0.014, -0.15, 0.04)
    boss(c, name, colour)
    return c


def jamb(c: Canvas, post: p.Tones, trim: p.Tones, trim_tone: float = 0) -> Canvas:
    """A post over the wall in `c`, with the leaf's slot down its centre."""
    c.solid(abs(c.x) - 0.17, post, 0.016, 0.1 + 0.04 * c.dabs(4), 0.04)
    c.solid(abs(c.x) - 0.075, trim, 0.012, trim_tone)
    c.recess(s.outline(c.x, 0.05), ramp(abs(c.x) * 14, p.INK, p.IRON.mid))
    c.solid(
        s.circle(plane(abs(c.x) - 0.122, repeat(c.y, 0.22)), 0.014),
        p.SILVER,
        tone=-0.15,
        shadow=0.008,
    )
    return c


def frame() -> Canvas:
    c = Canvas(256)
    lay(c, courses(c.z, 4, 1, stagger=0), p.STONE, tone=-0.1)
    return jamb(c, p.IRON, p.SILVER, -0.2)


def pictures() -> Iterator[tuple[str, Field]]:
    yield "plain", grounded(plain())
    yield "frame", grounded(frame())
    for name, colour in p.KEYS.items():
        yield name, grounded(locked(name, colour))
    for theme, door in DOORS.items():
        wall = Canvas(256, tiles=True)
        THEMES[theme][0](wall)
        wall.tiles = False
        yield f"{theme}-frame", grounded(jamb(copy.deepcopy(wall), door.post, door.trim))
        door.paint(wall)
        yield theme, grounded(wall)
