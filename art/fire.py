"""Fireballs, and the pits that they come from. `phase` runs from 0 to 1 over a loop."""

import math
from itertools import pairwise

import numpy as np

from . import palette as p
from . import shapes as s
from .canvas import Canvas
from .effects import flame, halo
from .fields import Field, field, plane, ramp, repeat, step
from .materials import weathered
from .noise import mottle
from .render import Part, render
from .solids import around, ball, drum, hoop, joined, lathe, limb, paired, placed

WISP = (p.rgb(0x2A0A5E), p.rgb(0x7A22D8), p.rgb(0xD25CFF), p.rgb(0xFFD9FA))


def firepit(phase: float) -> Canvas:
    c = Canvas(256, supersample=3)
    halo(c, 0.16j, 0.34, p.FIRE[1], 0.55)
    flame(c, 0.28j, 0.14, 0.42, phase)
    bowl = lathe((0.06, 0.07), (0.115, 0.088), (0.16, 0.122), (0.195, 0.18))
    feet = placed(around(3, limb((0, 0.11, 0.11), (0, 0.016, 0.17), 0.022, 0.016)), (0, 0, 0), 60)
    trim = joined(hoop(0.18, 0.195, 0.014), around(16, ball((0, 0.142, 0.175), 0.009)))
    coals = around(11, ball((0, 0.18, 0.145), 0.036))
    hot = p.Tones(p.BASALT.dark, p.FIRE[0], p.FIRE[2])
    render(
        c,
        [
            Part(joined(bowl, feet), p.IRON, 0.4, weathered),
            Part(trim, p.BRONZE, 0.7),
            Part(coals, hot, 0, lambda q: 0.7 * step(0.5, 0, abs(mottle(q, 2, 0.014))) - 0.4),
        ],
    )
    return c


def fireball(colours: tuple[Field, ...], phase: float) -> Canvas:
    c = Canvas(256, supersample=3)
    z = c.z - 0.05j
    halo(c, 0.05j, 0.38, colours[1], 0.75)
    flame(c, 0.03j, 0.15, 0.34, phase, colours)
    angle, radius = np.angle(z), abs(z)
    licks = np.sin(angle * 7 + radius * 45 - math.tau * phase)
    heat = 1 - radius / (0.165 + 0.016 * licks)
    bands = 0.33 + 0.33 * step(0.12, 0.24, heat) + 0.34 * step(0.38, 0.55, heat)
    c.wash(
        ramp(bands, *colours),
        step(0, 0.05, heat) * np.maximum(step(-0.1, 0, z.imag), step(0.1, 0.3, heat)),
    )
    return c


def eye(c: Canvas, at: complex, size: float) -> None:
    """A glaring eye, `size` to each side of `at`."""
    z = (c.z - at) / size
    lids = s.both(s.leaf(z, 1, 0.62), -0.36 - 0.25 * abs(z.real) - z.imag) * size
    c.fill(lids - size * 0.12, p.INK)
    c.fill(lids, ramp(abs(z), p.WHITE, p.WHITE, WISP[3]))
    c.fill(s.both(lids, s.circle(z, 0.5) * size), ramp(abs(z) * 2, p.GOLD.light, p.PINK, WISP[1]))
    c.fill(s.both(lids, s.leaf(z * 1j, 0.46, 0.15) * size), p.INK)
    c.fill(s.circle(z + 0.2 + 0.14j, 0.09) * size, p.WHITE)


def wisp(c: Canvas, at: complex, size: float, phase: float) -> None:
    """A dark orb with an eye, in a wheel of curved arms that turns by one arm a loop."""
    z = (c.z - at) / size
    radius = field(abs(z))
    for reach, twist, tone in ((2.0, 3.6, 0.34), (1.6, 4.4, 0.62)):
        wave = 0.5 + 0.5 * np.sin(np.angle(z) * 6 + radius * twist + math.tau * phase + reach * 6)
        heat = (0.9 + (reach - 0.9) * wave**2.5 - radius) / reach
        c.wash(ramp(tone + heat * 0.9, *WISP), step(0, 0.035, heat))
    c.fill((radius - 0.98) * size, ramp(step(0.55, 1.25, radius) * 0.8, *WISP))
    eye(c, at, size * 0.8)
    for i in range(6):
        mote = at + size * (1.95 + 0.12 * math.sin(math.tau * phase)) * s.turn(60 * (i - phase))
        c.fill(s.regular(c.z - mote, 4, size * 0.09), WISP[3], 0.9)


def homing_fireball(phase: float) -> Canvas:
    c = Canvas(256, supersample=3)
    halo(c, 0.05j, 0.38, WISP[2], 0.7)
    wisp(c, 0.05j, 0.135, phase)
    return c


def homing_firepit(phase: float) -> Canvas:
    """A horned altar, with a wisp between its horns."""
    c = Canvas(256, supersample=3)
    halo(c, 0.12j, 0.34, WISP[2], 0.55)
    c.wash(WISP[2], 0.6 * step(0.12, 0.02, abs(c.x)) * step(0.1, 0.32, c.y) * step(0.36, 0.34, c.y))
    wisp(c, (0.115 + 0.012 * math.sin(math.tau * phase)) * 1j, 0.08, phase)
    altar = joined(
        drum(0.18, 0, 0.04, 0.01), lathe((0.13, 0.04), (0.115, 0.1), (0.16, 0.15), (0.16, 0.165))
    )
    bends = [
        (0.14, 0.14, 0.036),
        (0.2, 0.2, 0.03),
        (0.228, 0.28, 0.023),
        (0.226, 0.36, 0.015),
        (0.19, 0.45, 0.003),
    ]
    horn = joined(*(limb((x, y, 0), (u, v, 0), r, e) for (x, y, r), (u, v, e) in pairwise(bends)))

    def runes(q: Field) -> Field:
        z = plane(repeat(np.arctan2(q[0], q[2]) * 0.12, 0.075), q[1] - 0.08)
        return s.both(altar(q) - 0.002, s.regular(z, 4, 0.022))

    glowing = p.Tones(*WISP[1:])
    render(
        c,
        [
            Part(altar, p.NIGHT, 0.5, lambda q: weathered(q) + 0.15),
            Part(paired(horn), p.MARBLE, 0.4, lambda q: 0.06 * np.sin(q[1] * 240) + q[1] - 0.42),
            Part(joined(runes, hoop(0.168, 0.135, 0.007)), glowing, 0),
        ],
    )
    return c
