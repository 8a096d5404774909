"""Overlays that show a door's key colour, on any leaf."""

from collections.abc import Iterator

from . import palette as p
from . import shapes as s
from .canvas import Canvas
from .doors import boss
from .fields import Field, plane, repeat, step


def lock(name: str, colour: Field) -> Canvas:
    """Two bands across the door, and the emblem over them."""
    c = Canvas(256)
    tones = p.shades(colour)

    def bar(shape: Field) -> None:
        c.wash(p.INK, 0.5 * step(0.035, 0, shape))
        c.fill(shape - 0.008, p.INK)
        c.solid(shape, tones, 0.013, 0.02 - 0.12 * c.y, 0)

    across = abs(c.y) - 0.19
    bar(s.outline(across, 0.078))
    c.carve(s.outline(abs(across) - 0.05, 0.002), tones)
    c.solid(
        s.circle(plane(repeat(abs(c.x) - 0.45, 0.1), across), 0.017), p.SILVER, 0.014, -0.1, 0.012
    )
    bar(s.circle(c.z, 0.315))
    boss(c, name, colour, 0.23)
    return c


def pictures() -> Iterator[tuple[str, Field]]:
    for name, colour in p.KEYS.items():
        yield name, lock(name, colour).pixels()
