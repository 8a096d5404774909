"""Fire and light for sprites. `phase` runs from 0 to 1 over a loop."""

import math

import numpy as np

from . import shapes as s
from .canvas import Canvas
from .fields import Field, Plane, plane, ramp, step
from .palette import FIRE, WHITE


def halo(c: Canvas, at: complex, radius: float, colour: Field, opacity: float) -> None:
    c.wash(colour, opacity * step(radius, 0, abs(c.z - at)) ** 2)


def sparkle(c: Canvas, at: complex, size: float, colour: Field = WHITE) -> None:
    if size > 0.004:
        for v in c.near(at, size * 1.5):
            v.fill(s.star(v.z, 4, size, size * 0.25), colour)


def tongue(c: Canvas, foot: complex, width: float, height: float, phase: float) -> Field:
    """The heat of one flame: 0 at its edge, about 1 at its core."""
    z = c.z - foot
    up = -z.imag / (height * (1 + 0.12 * math.sin(math.tau * phase + 1)))
    rise = np.clip(up, 0, 1)
    x = z.real + 0.4 * width * rise * np.sin(rise * 6 - math.tau * phase)
    above = 1 - rise**1.3 - abs(x) / width * (1 + 0.3 * rise) - np.maximum(up - 1, 0)
    rounded = 1 - abs(plane(x, np.maximum(z.imag, 0))) / width
    return s.union(above, rounded)


def flame(
    c: Canvas,
    foot: complex,
    width: float,
    height: float,
    phase: float,
    colours: tuple[Field, ...] = FIRE,
) -> None:
    heat = s.both(
        tongue(c, foot, width, height, phase),
        tongue(c, foot - width * 0.55, width * 0.55, height * 0.62, phase + 0.35) * 0.7,
        tongue(c, foot + width * 0.55, width * 0.55, height * 0.7, phase + 0.7) * 0.7,
    )
    bands = (
        0.2
        + 0.15 * step(0.08, 0.16, heat)
        + 0.33 * step(0.28, 0.4, heat)
        + 0.32 * step(0.55, 0.75, heat)
    )
    c.wash(ramp(bands, *colours), step(0, 0.06, heat))
    for i in range(4):
        age = (phase + i / 4) % 1
        at = foot + complex(width * math.sin(i * 2.4 + age * 3), -height * (0.55 + 0.65 * age))
        c.fill(s.circle(c.z - at, 0.01 * (1 - age)), colours[2], 1 - age)


def flag(
    c: Canvas, hoist: complex, width: float, height: float, phase: float
) -> tuple[Plane, Field]:
    """Waving cloth: its own coordinates, 0..1 each way, and the light on its folds."""
    z = c.z - hoist
    u = z.real / width
    wave = u * 6.5 - math.tau * phase
    v = z.imag / height - 0.13 * np.clip(u, 0, 1) ** 0.7 * np.sin(wave)
    return plane(u, v), np.cos(wave)
