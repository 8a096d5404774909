"""The floors that change how a racer moves. Each has a pattern that no other floor has."""

import numpy as np

from . import palette as p
from . import shapes as s
from .canvas import Canvas
from .effects import sparkle
from .fields import field, plane, ramp, repeat, step
from .masonry import cobbles, wobble

VOLT = p.rgb(0xD6FF2E)
GLAZE = (p.rgb(0x0B5F8A), p.rgb(0x1FB5CC), p.rgb(0x9DF2F0), p.WHITE)
MIRE = p.tones(0x170D0C, 0x4A2D19, 0x94683A)


def boost(c: Canvas) -> None:
    """Nested diamonds, which show as chevrons from whichever side they are met."""
    out = field(abs(c.x) + abs(c.y))
    c.wash(ramp(out * 1.4, p.rgb(0x0E6A46), p.rgb(0x06242A)))
    for radius, width, colour in ((0.66, 0.02, p.MINT), (0.44, 0.04, VOLT), (0.24, 0.034, VOLT)):
        stripe = s.outline((out - radius) * 0.707, width)
        c.glow(stripe, colour, 0.022, 0.55)
        c.fill(stripe, colour)
        c.wash(p.WHITE, 0.85 * step(-width * 0.45, -width * 0.85, stripe))
    c.tube(s.star(c.z, 4, 0.125, 0.04), VOLT, 0.02)
    c.tube(s.regular(s.corners(c.z) - (0.5 + 0.5j), 4, 0.15), VOLT, 0.02)


def sheet_ice(c: Canvas) -> None:
    depth = 0.36 + 0.07 * c.noise(30, 0.12) + 0.012 * c.noise(31, 0.02)
    sweep = c.x + c.y + 0.006 * c.noise(32, 0.1)
    for at, width, shine in (
        (0, 0.1, 0.4),
        (0.17, 0.022, 0.46),
        (0.52, 0.045, 0.3),
        (0.63, 0.01, 0.4),
    ):
        streak = step(width + 0.012, width - 0.012, abs(repeat(sweep - at, 1)))
        depth += shine * streak * (0.95 + 0.2 * c.noise(33, 0.12))
    c.wash(ramp(depth, *GLAZE))
    jagged = wobble(c, 0.002) + 0.0012 * plane(c.noise(34, 0.006), c.noise(35, 0.006))
    for columns, seed, width in ((5, 21, 0.0012), (2, 8, 0.0032)):
        edge = abs(cobbles(jagged, columns, columns, seed, 0.002).shape)
        shown = step(-0.5, 0.5, c.noise(seed, 0.08) + columns * -0.5 + 1.9)
        c.wash(GLAZE[0], 0.45 * shown * step(width * 7, 0, np.roll(edge, 5, axis=0)))
        c.fill(edge - width, p.WHITE, 0.95 * shown)
    rng = np.random.default_rng(5)
    for x, y in rng.uniform(-0.5, 0.5, (26, 2)).tolist():
        size = rng.uniform(0.004, 0.011)
        for v in c.near(complex(x, y), 0.02):
            v.fill(s.ring(v.z, size, 0.0016), p.WHITE, 0.5)
    for glint in (-0.27 - 0.02j, 0.3 + 0.03j, 0.04 + 0.33j):
        sparkle(c, glint, 0.05)


def mud(c: Canvas) -> None:
    """Churned ridges round puddles, with bubbles."""
    swell = c.noise(40, 0.06) + 0.22 * c.noise(41, 0.02)
    height = 0.016 * np.maximum(swell, -0.45) + 0.0035 * np.sin(swell * 6) * step(-0.45, 0, swell)
    height += 0.0004 * c.noise(42, 0.005) * step(-0.45, 0, swell)
    slope = (np.roll(height, -1, axis=0) - np.roll(height, 1, axis=0)) / (2 * c.sample)
    c.wash(ramp(0.43 + 0.07 * swell + 0.3 * slope, *MIRE))
    wet = p.rgb(0xE8D8C0)
    c.wash(wet, 0.55 * step(0.42, 0.7, slope) * step(-0.6, 0.6, c.noise(43, 0.025)))
    puddle = step(-0.42, -0.5, swell)
    sheen = step(0.2, 1, np.sin((c.x - c.y) * 6 * np.pi + c.noise(44, 0.05))) * step(
        -0.55, -0.9, swell
    )
    c.wash(ramp(sheen, MIRE.dark * 1.15, p.rgb(0x5A5252)), puddle)
    c.wash(wet, 0.45 * step(0.06, 0.01, abs(swell + 0.52)) * step(-0.3, 0.8, c.noise(45, 0.03)))
    rng = np.random.default_rng(9)
    for x, y in rng.uniform(-0.5, 0.5, (11, 2)).tolist():
        size = rng.uniform(0.012, 0.032)
        for v in c.near(complex(x, y), size * 2.2):
            v.fill(s.ring(v.z, size * 1.6, 0.003), MIRE.light, 0.4)
            v.solid(s.circle(v.z, size), MIRE, size * 0.7, 0.08, size * 0.5)
            v.fill(s.ellipse(v.z + size * (0.25 + 0.4j), size * 0.35, size * 0.22), wet, 0.9)


PAINTERS = {"boost": boost, "sheet-ice": sheet_ice, "mud": mud}
