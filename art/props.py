"""Scenery for map authors."""

import math
from collections.abc import Iterator

import numpy as np

from . import palette as p
from . import shapes as s
from .canvas import Canvas
from .effects import flag as cloth
from .effects import flame, halo, sparkle
from .fields import Field, field, ramp, repeat, step
from .foliage import flower, sprig
from .render import Part, standing
from .solids import ball, block, egg, faceted, gem, hoop, joined, lathe, limb, placed


def barrel() -> Canvas:
    def staves(q: Field) -> Field:
        angle = np.arctan2(q[0], q[2]) * 14 / math.tau
        return field(
            0.05 * np.sin(np.round(angle) * 5) - 0.3 * step(0.4, 0.5, abs(repeat(angle, 1)))
        )

    body = lathe(*((0.15 + 0.04 * math.sin(i * math.pi / 8), i * 0.058) for i in range(9)))
    bands = [
        lathe((a, y), (b, y + 0.025))
        for a, b, y in (
            (0.167, 0.174, 0.03),
            (0.192, 0.196, 0.14),
            (0.196, 0.192, 0.3),
            (0.174, 0.167, 0.41),
        )
    ]
    return standing([Part(body, p.WOOD, 0.05, staves), Part(joined(*bands), p.IRON, 0.35)], 0.23)


def crate() -> Canvas:
    def boards(q: Field) -> Field:
        return -0.08 - 0.3 * step(0.008, 0.002, abs(repeat(q[1], 0.08)))

    edges = []
    for a in (-0.17, 0.17):
        for b in (-0.17, 0.17):
            edges += [
                block((a, 0.2, b), (0.03, 0.2, 0.03)),
                block((0, 0.2 + a, b), (0.18, 0.028, 0.028)),
                block((b, 0.2 + a, 0), (0.028, 0.028, 0.18)),
            ]
    braces = [
        placed(block((0, 0, 0), (0.23, 0.025, 0.19)), (0, 0.2, 0), yaw, roll=45) for yaw in (0, 90)
    ]
    core = Part(block((0, 0.2, 0), (0.175, 0.18, 0.175)), p.WOOD, 0, boards)
    return standing(
        [core, Part(joined(*edges, *braces), p.WOOD, 0, lambda q: q[1] * 0.25)], 0.3, 24
    )


def pillar() -> Canvas:
    def flutes(q: Field) -> Field:
        return field(0.11 * np.cos(np.arctan2(q[0], q[2]) * 16) - 0.05)

    ends = joined(
        *(block((0, y, 0), (0.16, 0.035, 0.16)) for y in (0.03, 0.935)),
        hoop(0.085, 0.12, 0.028),
        hoop(0.88, 0.11, 0.028),
    )
    shaft = Part(lathe((0.115, 0.05), (0.1, 0.9)), p.MARBLE, 0.1, flutes)
    rings = Part(joined(hoop(0.13, 0.115, 0.012), hoop(0.83, 0.103, 0.012)), p.GOLD, 0.5)
    return standing([shaft, Part(ends, p.MARBLE), rings], 0.22)


def plant() -> Canvas:
    pot = lathe((0.07, 0), (0.108, 0.14), (0.122, 0.14), (0.122, 0.175))
    c = Canvas(128)
    for spread, reach, tone in ((80, 0.2, 0.25), (52, 0.27, 0.38), (66, 0.14, 0.56)):
        for degrees in np.linspace(-90 - spread, -90 + spread, 6).tolist():
            tip = 0.27j + reach * s.turn(degrees)
            c.fill(s.stroke(c.z, [0.33j, tip], 0.005), p.LEAF.dark)
            sprig(c, tip, degrees, 0.075, tone)
    for at in (-0.09 + 0.08j, 0.03 + 0.0j, 0.11 + 0.12j):
        flower(c, at, 0.036, p.shades(p.PINK))
    c.over(standing([Part(pot, p.BRICK)], 0.14))
    return c


def tree() -> Canvas:
    roots = [
        limb((0, 0.1, 0), (x, 0.012, z), 0.04, 0.016)
        for x, z in ((-0.11, 0.03), (0.1, 0.05), (-0.01, 0.1))
    ]
    boughs = [limb((0.01, 0.3, 0), (x, 0.55, 0), 0.034, 0.02) for x in (-0.15, 0.15)]
    c = standing(
        [
            Part(
                joined(limb((0, 0.05, 0), (0.01, 0.33, 0), 0.055, 0.038), *roots, *boughs),
                p.WOOD,
                0,
            )
        ],
        0.26,
    )
    rng = np.random.default_rng(8)
    for at in (-0.3j, -0.15 - 0.23j, 0.16 - 0.22j, -0.22 - 0.07j, 0.22 - 0.06j, -0.1j):
        c.fill(s.circle(c.z - at, 0.14), p.LEAF.dark)
        for i in range(64, 0, -1):
            degrees = i * 137.5
            offset = 0.0175 * i**0.5 * s.turn(degrees)
            tone = 0.46 - 1.9 * offset.imag - 0.7 * offset.real - 0.3 * (at.imag + 0.15)
            sprig(c, at + offset, degrees + rng.uniform(-30, 30), 0.036, tone)
    return c


def statue() -> Canvas:
    """An owl on a plinth."""
    plinth = joined(
        block((0, 0.03, 0), (0.17, 0.03, 0.15)),
        block((0, 0.14, 0), (0.135, 0.12, 0.115)),
        block((0, 0.26, 0), (0.16, 0.022, 0.14)),
    )
    owl = [egg((0, 0.44, 0), (0.125, 0.17, 0.11)), egg((0, 0.62, 0.01), (0.125, 0.1, 0.1))]
    gold = [
        limb((0, 0.61, 0.105), (0, 0.57, 0.118), 0.017, 0.004),
        block((0, 0.15, 0.115), (0.075, 0.035, 0.006), 0.004),
    ]
    pupils = []
    for sign in (-1, 1):
        owl += [
            placed(egg((0, 0, 0), (0.042, 0.135, 0.08)), (sign * 0.112, 0.43, 0.01), roll=sign * 4),
            limb((sign * 0.03, 0.665, 0.08), (sign * 0.125, 0.74, 0.03), 0.026, 0.007),
            egg((sign * 0.05, 0.29, 0.08), (0.036, 0.02, 0.04)),
        ]
        gold.append(egg((sign * 0.052, 0.625, 0.092), (0.037, 0.037, 0.02)))
        pupils.append(ball((sign * 0.052, 0.625, 0.1), 0.018))
    parts = [Part(plinth, p.STONE), Part(joined(*owl), p.MARBLE), Part(joined(*gold), p.GOLD, 0.5)]
    return standing([*parts, Part(joined(*pupils), p.NIGHT, 0.6)], 0.23)


def lamp() -> Canvas:
    post = lathe((0.075, 0), (0.07, 0.03), (0.03, 0.07), (0.014, 0.2), (0.012, 0.58), (0.05, 0.62))
    cap = joined(lathe((0.095, 0.78), (0.03, 0.84), (0.006, 0.86)), ball((0, 0.875, 0), 0.016))
    bars = [
        limb((x * 0.05, 0.62, z * 0.05), (x * 0.078, 0.78, z * 0.078), 0.006)
        for x, z in ((-1, 0), (1, 0), (-0.4, 0.95), (0.4, 0.95))
    ]
    pane = Part(lathe((0.042, 0.62), (0.068, 0.78)), p.Tones(p.AMBER, p.GOLD.light, p.WHITE))
    c = standing([Part(joined(post, cap, hoop(0.2, 0.018, 0.01), *bars), p.IRON, 0.3), pane], 0.12)
    halo(c, -0.225j, 0.26, p.AMBER, 0.45)
    return c


def crystal() -> Canvas:
    spikes = (
        (0, 0.065, 0.58, 3),
        (-0.05, 0.048, 0.4, -24),
        (0.05, 0.05, 0.36, 27),
        (-0.09, 0.03, 0.22, -52),
        (0.1, 0.03, 0.2, 56),
    )
    gems = [
        placed(gem(r, 0.05, h), (x, 0.04, abs(x) * 0.6), 12, roll=lean) for x, r, h, lean in spikes
    ]
    glassy = p.tones(0x4A38B0, 0x58B8F0, 0xE6FFFF)
    c = Canvas(128)
    halo(c, 0.17j, 0.33, p.CYAN, 0.5)
    base = Part(egg((0, 0.03, 0), (0.17, 0.05, 0.13)), p.BASALT)
    c.over(standing([Part(joined(*gems), glassy, 0.5, lambda q: q[1] * 0.7 - 0.12), base], 0.22))
    sparkle(c, -0.04 - 0.02j, 0.04)
    return c


def flag() -> Canvas:
    c = Canvas(128)
    z, folds = cloth(c, -0.39j, 0.4, 0.26, 0.1)
    shape = s.polygon(z, [0, 1, 0.75 + 0.5j, 1 + 1j, 1j]) * 0.3
    c.fill(shape - 0.005, p.INK, 0.75)
    c.fill(shape, ramp(0.45 + 0.17 * folds, *p.AMETHYST))
    badge = s.outline(s.regular(z - 0.36 - 0.5j, 4, 0.22), 0.05)
    c.fill(badge * 0.3, ramp(0.6 + 0.17 * folds, *p.GOLD))
    pole = [
        Part(limb((0, 0, 0), (0, 0.88, 0), 0.012), p.WOOD),
        Part(ball((0, 0.9, 0), 0.025), p.GOLD, 0.6),
    ]
    c.over(standing([*pole, Part(lathe((0.09, 0), (0.08, 0.035), (0.03, 0.07)), p.STONE)], 0.13))
    return c


def rock() -> Canvas:
    rng = np.random.default_rng(6)
    stones = []
    for x, z, size in ((-0.03, 0, 0.19), (0.19, 0.08, 0.085), (-0.21, 0.12, 0.05)):
        planes = [((a, b, d), size * rng.uniform(0.85, 1)) for a, b, d in rng.normal(size=(34, 3))]
        stones.append(placed(faceted([*planes, ((0, -1, 0), size * 0.6)]), (x, size * 0.6, z)))
    return standing([Part(joined(*stones), p.STONE, 0)], 0.33)


def torch(phase: float) -> Canvas:
    stand = lathe((0.075, 0), (0.06, 0.025), (0.016, 0.06), (0.014, 0.1))
    cup = lathe((0.016, 0.48), (0.055, 0.54), (0.062, 0.575))
    c = Canvas(128)
    halo(c, -0.19j, 0.28 + 0.015 * math.sin(math.tau * phase), p.AMBER, 0.45)
    flame(c, -0.13j, 0.056, 0.22, phase)
    shaft = Part(limb((0, 0.05, 0), (0, 0.5, 0), 0.015), p.WOOD)
    c.over(
        standing(
            [Part(joined(stand, cup), p.IRON, 0.3), shaft, Part(hoop(0.57, 0.06, 0.009), p.GOLD)],
            0.12,
        )
    )
    return c


def pictures() -> Iterator[tuple[str, Field]]:
    for draw in (barrel, crate, pillar, plant, tree, statue, lamp, crystal, flag, rock):
        yield draw.__name__, draw().pixels()
    for i in range(4):
        yield f"torch-{i + 1}", torch(i / 4).pixels()
