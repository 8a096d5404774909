"""Ceiling cells, two of them open to the sky."""

from collections.abc import Iterator

import numpy as np

from . import palette as p
from . import shapes as s
from .canvas import Canvas
from .fields import Field, plane, ramp, repeat
from .foliage import sprig
from .masonry import cobbles, courses, grain, pave, wobble


def stone(c: Canvas) -> None:
    pave(c, courses(c.z, 1, 1), p.STONE, -0.02)
    for size, tone in ((0.38, 0.27), (0.28, 0.2)):
        c.recess(s.box(c.z, size, size, 0.02), ramp(tone + 0.03 * c.dabs(5), *p.STONE), 0.05)
    c.solid(s.leaf(s.spokes(c.z, 8) - 0.08, 0.07, 0.028), p.STONE, tone=-0.12)


def wood(c: Canvas) -> None:
    planks = courses(c.z, 5, 1, stagger=0, rounding=0.004)
    pave(c, planks, p.WOOD, 0.7 * grain(c, planks.luck, False) - 0.06)
    c.solid(0.4 - abs(c.x), p.WOOD, 0.02, grain(c, c.x * 0) - 0.26, 0.07)


def tech(c: Canvas) -> None:
    pave(c, courses(c.z, 2, 2, stagger=0), p.STEEL, -0.1)
    c.solid(s.box(c.z, 0.2, 0.2, 0.05), p.IRON)
    c.tube(s.box(c.z, 0.15, 0.15, 0.03), p.ICE.mid, 0.06)


def cave(c: Canvas) -> None:
    rocks = cobbles(wobble(c, 0.008), 3, 4, 17, 0.02)
    pave(c, rocks, p.BASALT, -1.6 * rocks.shape)


def lattice(c: Canvas) -> None:
    for sign in (1, -1):
        slat = s.outline(repeat(c.x + sign * c.y, 0.5) * 0.707, 0.03)
        c.solid(slat, p.WOOD, tone=0.04 * c.dabs(5))
    c.solid(-s.box(c.z, 0.455, 0.455), p.WOOD, tone=-0.15)
    rng = np.random.default_rng(4)
    for centre in (-0.5 - 0.5j, 0.25 + 0.25j, -0.4 + 0j):
        for _ in range(9):
            degrees = rng.uniform(0, 360)
            sprig(
                c,
                centre + rng.uniform(0.03, 0.12) * s.turn(degrees),
                degrees,
                0.055,
                rng.uniform(0.3, 0.65),
            )


def glass(c: Canvas) -> None:
    corner = plane(abs(c.x) - 0.5, abs(c.y) - 0.5)
    c.fill(s.circle(corner, 0.22), ramp(abs(corner) * 4.5, p.ICE.light, p.TEAL))
    c.fill(s.regular(c.z, 4, 0.1), p.AMBER)
    bars = s.both(s.union(abs(c.x), abs(c.y)), -s.regular(c.z, 4, 0.1))
    leads = s.union(bars, s.ring(corner, 0.22, 0), abs(s.regular(c.z, 4, 0.1))) - 0.013
    c.solid(s.union(leads, -s.box(c.z, 0.47, 0.47)), p.IRON, tone=0.1, shadow=0)


def pictures() -> Iterator[tuple[str, Field]]:
    for paint in (stone, wood, tech, cave, lattice, glass):
        c = Canvas(256, tiles=True)
        paint(c)
        pixels = c.pixels()
        # The renderer doesn't blend ceilings, so a texel is either there or not.
        alpha = pixels[..., 3:]
        yield paint.__name__, pixels / np.maximum(alpha, 0.5) * (alpha >= 0.5)
