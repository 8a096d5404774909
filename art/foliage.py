"""Leaves, flowers and what else grows on walls."""

import numpy as np

from .canvas import Canvas
from .fields import ramp, repeat, step
from .palette import AMBER, CYAN, LEAF, MARBLE, Tones, shades
from .shapes import both, circle, ellipse, leaf, spokes, stroke, turn, union


def sprig(
    c: Canvas, at: complex, degrees: float, size: float, tone: float, tones: Tones = LEAF
) -> None:
    for v in c.near(at, size * 1.7):
        z = v.z / turn(degrees)
        v.darken(0.4 * step(size * 0.3, -size * 0.2, leaf(z - 0.2 * size, size, size * 0.55)))
        fold = 0.09 * step(-0.002, 0.002, z.imag) + 0.12 * z.real / size
        v.fill(leaf(z, size, size * 0.55), ramp(tone + fold, *tones))


def frond(c: Canvas, at: complex, degrees: float, size: float, tone: float) -> None:
    """A leaf that is large enough to show its veins."""
    for v in c.near(at, size * 1.7):
        v.fill(leaf(v.z / turn(degrees), size, size * 0.55) - 0.002, LEAF.dark)
    sprig(c, at, degrees, size, tone)
    for v in c.near(at, size * 1.7):
        z = v.z / turn(degrees)
        ribs = abs(repeat(z.real - abs(z.imag), size * 0.36)) - 0.0008
        veins = both(union(abs(z.imag) - 0.0014, ribs), leaf(z, size, size * 0.55) + 0.005)
        v.fill(veins, LEAF.light, 0.4)


def flower(c: Canvas, at: complex, size: float, tones: Tones) -> None:
    for v in c.near(at, size * 1.8):
        petals = circle(spokes(v.z * turn(at.real * 900), 5) - size * 0.56, size * 0.44)
        v.solid(petals, tones, size * 0.2, 0.3 * abs(v.z) / size - 0.1, size * 0.4)
        v.fill(circle(v.z, size * 0.27), AMBER)


def vine(c: Canvas, x: float, start: float, end: float, seed: int) -> None:
    rng = np.random.default_rng(seed)
    heights = np.linspace(start, end, int(abs(end - start) / 0.032))
    path = [complex(x + 0.03 * np.sin(y * 13 + seed), y) for y in heights]
    c.fill(stroke(c.z, path, 0.005), LEAF.dark)
    for i, at in enumerate(path):
        degrees = 90 + (-1) ** i * rng.uniform(35, 80)
        size = 0.042 - 0.018 * i / len(path)
        sprig(c, at + size * turn(degrees), degrees, size, rng.uniform(0.42, 0.75))


def mushroom(c: Canvas, foot: complex, size: float) -> None:
    top = c.z - foot + size * 1j
    c.glow(circle(top, size * 0.5), CYAN, size * 0.8, 0.45)
    c.solid(stroke(top, [0, size * (0.1 + 1j)], size * 0.18), MARBLE, 0.006, shadow=0.01)
    c.solid(both(ellipse(top, size, size * 0.75), top.imag), shades(CYAN), 0.01, shadow=0.01)
    spots = union(
        *(circle(top - size * p, size * 0.11) for p in (-0.45 - 0.3j, 0.1 - 0.48j, 0.5 - 0.22j))
    )
    c.fill(spots, MARBLE.light)
