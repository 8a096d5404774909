"""Floor plates. Each reads the same from all four sides."""

from collections.abc import Iterator

from . import palette as p
from . import shapes as s
from .canvas import Canvas
from .fields import Field, ramp


def slab(rim: p.Tones) -> Canvas:
    c = Canvas(256)
    c.wash(p.INK)
    c.solid(s.box(c.z, 0.495, 0.495, 0.03), rim, 0.02)
    c.recess(s.box(c.z, 0.43, 0.43, 0.02), ramp(0.42 + 0.04 * c.dabs(5), *p.IRON))
    return c


def goal() -> Canvas:
    c = slab(p.GOLD)
    c.recess(s.box(c.z, 0.43, 0.43), ramp(s.chequer(c.z, 0.215), p.INK * 1.4, p.CREAM), 0.02)
    return c


def lever(on: bool) -> Canvas:
    c = slab(p.STONE)
    c.solid(s.circle(c.z, 0.34), p.IRON if on else p.STONE, 0.025, -0.1, 0.03)
    rune = s.union(s.outline(s.regular(c.z, 4, 0.21), 0.018), s.circle(c.z, 0.05))
    marks = s.union(rune, s.circle(s.corners(c.z) - (0.34 + 0.34j), 0.03))
    c.tube(marks, p.MINT if on else p.FIRE[1], 0.07 if on else 0.01)
    if on:
        c.tube(s.ring(c.z, 0.35, 0.012), p.MINT)
    return c


def checkpoint() -> Canvas:
    c = slab(p.STEEL)
    arrows = s.stroke(s.corners(s.spokes(c.z * s.turn(45), 4)), [0.41, 0.47 + 0.06j], 0.014)
    c.tube(s.union(s.ring(c.z, 0.32, 0.018), s.ring(c.z, 0.18, 0.01), arrows), p.CYAN)
    return c


def flag() -> Canvas:
    c = slab(p.BRONZE)
    c.tube(s.union(s.ring(c.z, 0.34, 0.022), s.ring(c.z, 0.2, 0.012)), p.AMBER)
    return c


def pictures() -> Iterator[tuple[str, Field]]:
    yield "goal", goal().pixels()
    yield "lever", lever(False).pixels()
    yield "lever-on", lever(True).pixels()
    yield "checkpoint", checkpoint().pixels()
    yield "flag", flag().pixels()
