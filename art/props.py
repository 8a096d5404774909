"""Scenery for map authors. It has no shadow, since the renderer draws one."""

import math
from collections.abc import Iterator

import numpy as np

from . import palette as p
from . import shapes as s
from .canvas import Canvas
from .effects import flag as cloth
from .effects import flame, halo, sparkle
from .fields import Field, field, plane, ramp, repeat, step
from .foliage import flower, frond, sprig
from .materials import level_timber, timber, veined, weathered
from .noise import mottle
from .render import Part, posed, render
from .solids import (
    Solid,
    around,
    ball,
    blended,
    block,
    cut,
    drum,
    egg,
    faceted,
    front,
    gem,
    hoop,
    joined,
    lathe,
    limb,
    painted,
    paired,
    placed,
)

SIZE, TORCH_SIZE = 384, 256


def barrel(c: Canvas) -> None:
    def bulge(q: Field) -> Field:
        return field(np.hypot(q[0], q[2]) - 0.192 + 0.72 * (q[1] - 0.235) ** 2)

    def stave(q: Field) -> Field:
        return field(np.arctan2(q[0], q[2]) * 15 / math.tau + 0.3)

    def body(q: Field) -> Field:
        joints = 0.004 * step(0.42, 0.5, abs(repeat(stave(q), 1)))
        return s.both(bulge(q) * 0.9 + joints, abs(q[1] - 0.235) - 0.235)

    def staves(q: Field) -> Field:
        luck = np.sin(np.round(stave(q)) * 5)
        gaps = step(0.45, 0.49, abs(repeat(stave(q), 1)))
        return field(0.06 * luck - 0.35 * gaps + timber(q + luck))

    def bands(q: Field) -> Field:
        height = abs(abs(q[1] - 0.235) - 0.138) - 0.055
        return s.box(plane(bulge(q), height), 0.006, 0.016, 0.003)

    rivets = [
        ball((0, 0.235 + y, 0.196 - 0.72 * y * y), 0.007) for y in (-0.193, -0.083, 0.083, 0.193)
    ]
    bung = [
        Part(drum(0.021, 0, 0.014), p.SAND, 0, weathered),
        Part(hoop(0.003, 0.026, 0.005), p.BRONZE, 0.7),
    ]
    render(
        c,
        [
            Part(cut(body, drum(0.136, 0.455, 0.6)), p.WOOD, 0.08, staves),
            Part(bands, p.IRON, 0.45, lambda q: weathered(q) + 0.06),
            Part(around(11, joined(*rivets)), p.STEEL, 0.8),
            *posed(bung, (0, 0.235, 0.19), pitch=90),
        ],
        yaw=12,
    )


def crate(c: Canvas) -> None:
    def boards(q: Field) -> Field:
        gaps = step(0.005, 0.002, abs(repeat(q[1] - 0.025, 0.07)))
        luck = np.sin(np.floor((q[1] - 0.025) / 0.07) * 5)
        return field(-0.08 + 0.04 * luck - 0.35 * gaps + level_timber(q + luck))

    def corners(solid: Solid) -> Solid:
        return lambda q: solid(field([abs(q[0]), abs(q[1] - 0.2), abs(q[2])]))

    rails = joined(
        block((0, 0.17, 0.17), (0.14, 0.028, 0.028), 0.005),
        block((0.17, 0.17, 0), (0.028, 0.028, 0.14), 0.005),
    )
    brace = Part(
        block((0, 0, 0), (0.025, 0.22, 0.19), 0.005), p.WOOD, 0, lambda q: timber(q) + 0.06
    )
    cap = cut(
        block((0.167, 0.167, 0.167), (0.037, 0.037, 0.037), 0.006), ball((0.1, 0.1, 0.1), 0.112)
    )
    nails = [ball(at, 0.008) for at in ((0.174, 0.174, 0.202), (0.202, 0.174, 0.174))]
    nails += [
        ball(at, 0.006)
        for at in ((0.06, 0.17, 0.196), (0.196, 0.17, 0.06), (0.17, 0, 0.198), (0.198, 0, 0.17))
    ]
    render(
        c,
        [
            Part(block((0, 0.2, 0), (0.175, 0.18, 0.175)), p.WOOD, 0, boards),
            Part(
                corners(block((0.17, 0, 0.17), (0.03, 0.2, 0.03), 0.005)),
                p.WOOD,
                0,
                lambda q: timber(q) + 0.08,
            ),
            Part(corners(rails), p.WOOD, 0, lambda q: level_timber(q) + 0.1),
            *posed([brace], (0, 0.2, 0), 0, roll=45),
            *posed([brace], (0, 0.2, 0), 90, roll=45),
            Part(corners(cap), p.IRON, 0.4, weathered),
            Part(corners(joined(*nails)), p.STEEL, 0.8),
        ],
        yaw=24,
    )


def pillar(c: Canvas) -> None:
    shaft = cut(
        lathe((0.113, 0.05), (0.098, 0.9)),
        around(16, limb((0, 0.18, 0.124), (0, 0.78, 0.113), 0.017)),
    )
    base = joined(
        block((0, 0.025, 0), (0.16, 0.025, 0.16), 0.005),
        hoop(0.072, 0.125, 0.024),
        hoop(0.112, 0.115, 0.016),
    )
    top = joined(
        block((0, 0.96, 0), (0.16, 0.022, 0.14), 0.005),
        block((0, 0.915, 0), (0.13, 0.025, 0.122)),
        hoop(0.87, 0.1, 0.022),
    )

    def scroll(q: Field) -> Field:
        z = s.mirror(front(q, 0, 0.888)) - 0.128
        coil = abs(repeat(abs(z) + np.angle(z) * 0.018 / math.tau, 0.018))
        return s.both(s.circle(z, 0.05), abs(q[2]) - 0.13 + 0.005 * step(0.005, 0, coil)) * 0.8

    rings = joined(
        hoop(0.138, 0.116, 0.009),
        hoop(0.82, 0.104, 0.008),
        around(24, ball((0, 0.839, 0.106), 0.011)),
    )
    marble = [
        Part(solid, p.MARBLE, 0.25, lambda q: veined(q) - 0.05) for solid in (shaft, base, top)
    ]
    scrolls = Part(scroll, p.MARBLE, 0.2, lambda q: -0.4 * painted(abs(q[2]) - 0.128))
    render(c, [*marble, scrolls, Part(rings, p.GOLD, 0.8)])


def plant(c: Canvas) -> None:
    def glaze(q: Field) -> Field:
        zigzag = abs(repeat(np.arctan2(q[0], q[2]) * 0.1, 0.045)) + 0.07 - q[1]
        lines = s.union(abs(zigzag) - 0.004, abs(abs(q[1] - 0.081) - 0.026) - 0.002)
        return field(weathered(q) + 0.45 * painted(lines))

    pot = joined(
        lathe((0.066, 0.01), (0.09, 0.07), (0.104, 0.14)),
        drum(0.124, 0.135, 0.178, 0.012),
        drum(0.085, 0, 0.018, 0.008),
    )
    soil = Part(drum(0.108, 0.16, 0.172), p.BASALT, 0, weathered)
    render(c, [Part(cut(pot, drum(0.108, 0.16, 0.3)), p.BRICK, 0.25, glaze), soil])
    rng = np.random.default_rng(2)
    for spread, reach, count, tone in (
        (76, 0.2, 8, 0.26),
        (48, 0.26, 6, 0.38),
        (62, 0.15, 6, 0.48),
        (70, 0.08, 4, 0.6),
    ):
        for degrees in np.linspace(-90 - spread, -90 + spread, count).tolist():
            middle = 0.28j + reach * rng.uniform(0.92, 1.08) * s.turn(degrees)
            c.fill(
                s.stroke(c.z, [0.315j + middle.real * 0.2, middle], 0.004),
                ramp(field(tone - 0.12), *p.LEAF),
            )
            frond(c, middle, degrees + (degrees + 90) * 0.2 + rng.uniform(-9, 9), 0.07, tone)
    for at, size in (
        (-0.1 + 0.09j, 0.036),
        (0.025 + 0.01j, 0.042),
        (0.115 + 0.12j, 0.034),
        (-0.01 + 0.15j, 0.026),
    ):
        flower(c, at, size, p.shades(p.PINK))


def tree(c: Canvas) -> None:
    def furrows(q: Field) -> Field:
        return step(0.45, 0, abs(mottle(q, 8, 0.009, 7)))

    roots = [
        limb((0, 0.07, 0), (x, 0.012, z), 0.034, 0.012)
        for x, z in ((-0.13, 0.02), (0.125, 0.04), (-0.04, 0.1), (0.05, 0.09))
    ]
    boughs = [
        limb((0.01, 0.3, 0), (x, y, 0), 0.03, 0.016)
        for x, y in ((-0.17, 0.53), (0.18, 0.55), (-0.01, 0.6))
    ]
    wood = blended(0.025, limb((-0.005, 0.06, 0), (0.012, 0.3, 0), 0.048, 0.036), *roots, *boughs)
    knot = placed(hoop(0, 0.013, 0.007), (0, 0.22, 0.04), pitch=90)
    trunk = blended(0.01, wood, knot)
    render(c, [Part(trunk, p.WOOD, 0, lambda q: -0.2 * furrows(q) - 0.3 * step(0.28, 0.48, q[1]))])
    rng = np.random.default_rng(8)
    for at in (-0.3j, -0.15 - 0.23j, 0.16 - 0.22j, -0.22 - 0.07j, 0.22 - 0.06j, -0.1j):
        c.fill(s.circle(c.z - at, 0.135), p.LEAF.dark)
        for i in range(96, 0, -1):
            degrees = i * 137.5
            offset = 0.0146 * i**0.5 * s.turn(degrees)
            tone = 0.46 - 1.9 * offset.imag - 0.7 * offset.real - 0.3 * (at.imag + 0.15)
            sprig(
                c,
                at + offset,
                degrees + rng.uniform(-30, 30),
                0.029,
                tone + rng.uniform(-0.05, 0.05),
            )
    for at in (
        -0.26 - 0.03j,
        -0.17 - 0.25j,
        -0.06 - 0.04j,
        0.03 - 0.33j,
        0.07 - 0.14j,
        0.21 - 0.25j,
        0.25 - 0.01j,
    ):
        for v in c.near(at, 0.04):
            v.solid(s.circle(v.z, 0.018), p.CLOTH, 0.012, 0.1, 0.01)
            v.fill(s.circle(v.z + 0.006 + 0.007j, 0.004), p.CREAM, 0.8)


def statue(c: Canvas) -> None:
    """An owl on a plinth."""

    def feathers(q: Field) -> Field:
        row = np.floor(q[1] / 0.028)
        z = plane(repeat(q[0] + row * 0.018, 0.036), q[1] % 0.028 - 0.024)
        edges = painted(s.ring(z, 0.019, 0.0018)) * painted(z.imag)
        return field((-0.28 * edges - 2.5 * (z.imag + 0.01)) * step(0.55, 0.52, q[1]))

    def engraved(q: Field) -> Field:
        z = front(q, 0, 0.145)
        return -0.4 * painted(
            s.union(
                s.outline(s.box(z, 0.066, 0.029), 0.0015),
                s.star(z, 5, 0.02, 0.009),
                s.circle(s.mirror(z) - 0.04, 0.005),
            )
        )

    plinth = joined(
        block((0, 0.022, 0), (0.17, 0.022, 0.15), 0.006),
        block((0, 0.052, 0), (0.152, 0.012, 0.132), 0.01),
        cut(
            block((0, 0.14, 0), (0.135, 0.12, 0.115)),
            block((0, 0.145, 0.125), (0.108, 0.06, 0.018)),
        ),
        block((0, 0.235, 0), (0.146, 0.01, 0.126)),
        block((0, 0.262, 0), (0.162, 0.019, 0.142), 0.006),
    )
    body = blended(
        0.025, egg((0, 0.44, 0), (0.118, 0.165, 0.11)), egg((0, 0.62, 0.01), (0.125, 0.098, 0.1))
    )
    quills = [
        placed(egg((0, 0, 0), (0.024, long, 0.04)), (x, y, z), roll=lean)
        for x, y, z, long, lean in (
            (0.122, 0.41, -0.01, 0.12, 3),
            (0.112, 0.43, 0.028, 0.105, 2),
            (0.1, 0.465, 0.052, 0.08, -3),
        )
    ]
    brows = [limb((0.012, 0.652, 0.103), (0.13, y, 0.04), 0.016, 0.005) for y in (0.745, 0.705)]
    disc = placed(hoop(0, 0.043, 0.009), (0.052, 0.62, 0.098), -16, 90)
    toes = [
        limb((0.048, 0.305, 0.07), (x, 0.288, 0.122), 0.012, 0.007) for x in (0.026, 0.05, 0.074)
    ]
    gold = joined(
        egg((0.052, 0.62, 0.095), (0.034, 0.034, 0.02)),
        limb((0, 0.6, 0.108), (0, 0.558, 0.12), 0.016, 0.003),
        *toes,
    )
    render(
        c,
        [
            Part(plinth, p.STONE, 0.05, weathered),
            Part(block((0, 0.145, 0.108), (0.076, 0.038, 0.006), 0.004), p.GOLD, 0.4, engraved),
            Part(cut(body, paired(ball((0.058, 0.62, 0.145), 0.06))), p.MARBLE, 0.2, feathers),
            Part(paired(joined(*quills, *brows, disc)), p.MARBLE, 0.2, lambda q: veined(q) - 0.08),
            Part(paired(gold), p.GOLD, 0.6),
            Part(paired(ball((0.051, 0.62, 0.103), 0.019)), p.NIGHT, 1),
        ],
    )


def lamp(c: Canvas) -> None:
    def flame_within(q: Field) -> Field:
        z = front(q, 0, 0.69)
        return field(0.36 - 6 * abs(z) + 0.7 * step(0.006, -0.004, s.leaf(z * 1j, 0.038, 0.016)))

    foot = lathe(
        (0.075, 0),
        (0.075, 0.018),
        (0.058, 0.028),
        (0.054, 0.045),
        (0.032, 0.07),
        (0.024, 0.19),
        (0.012, 0.22),
        (0.009, 0.58),
        (0.05, 0.62),
    )
    post = cut(foot, around(8, limb((0, 0.085, 0.038), (0, 0.175, 0.032), 0.007)))
    cap = lathe((0.092, 0.78), (0.092, 0.787), (0.05, 0.808), (0.024, 0.84), (0.005, 0.86))
    bars = placed(around(6, limb((0, 0.62, 0.05), (0, 0.78, 0.076), 0.005)), (0, 0, 0), 30)
    curls = paired(
        joined(
            *(
                placed(hoop(0, r, 0.004), (x, y, 0), pitch=90)
                for x, y, r in ((0.034, 0.57, 0.021), (0.024, 0.533, 0.012))
            )
        )
    )
    brass = joined(
        hoop(0.2, 0.022, 0.008),
        hoop(0.5, 0.011, 0.006),
        hoop(0.048, 0.053, 0.005),
        hoop(0.622, 0.052, 0.006),
        ball((0, 0.875, 0), 0.015),
    )
    halo(c, -0.21j, 0.27, p.AMBER, 0.6)
    pane = Part(
        lathe((0.04, 0.62), (0.066, 0.78)),
        p.Tones(p.rgb(0xF59A2E), p.rgb(0xFFD978), p.WHITE),
        0,
        flame_within,
    )
    render(
        c,
        [
            *(Part(solid, p.IRON, 0.5) for solid in (post, cap, bars, curls)),
            Part(brass, p.GOLD, 0.8),
            pane,
        ],
    )


def crystal(c: Canvas) -> None:
    def depths(q: Field) -> Field:
        flaws = step(0.12, 0, abs(mottle(q, 9, 0.035))) * step(0.45, 0.1, q[1])
        gleam = step(0.6, 0.7, np.sin((q[1] + q[0] * 1.4) * 42))
        return field(q[1] * 0.7 - 0.17 + 0.12 * flaws + 0.07 * gleam)

    spikes = (
        (0, 0, 0.062, 0.58, 3),
        (-0.05, 0.03, 0.046, 0.4, -24),
        (0.05, 0.03, 0.048, 0.36, 27),
        (-0.09, 0.055, 0.03, 0.22, -52),
        (0.1, 0.06, 0.03, 0.2, 56),
        (-0.02, 0.09, 0.026, 0.19, -12),
        (0.04, 0.11, 0.018, 0.11, 22),
    )
    glassy = p.tones(0x4A38B0, 0x58B8F0, 0xE6FFFF)
    gems = [
        Part(placed(gem(r, 0.03, h), (x, 0.045, z), 12, roll=lean), glassy, 0.5, depths)
        for x, z, r, h, lean in spikes
    ]
    rubble = [
        boulder(i, x, z, size)
        for i, (x, z, size) in enumerate(
            (
                (-0.13, 0.06, 0.05),
                (0.135, 0.07, 0.046),
                (-0.06, 0.12, 0.04),
                (0.01, 0.14, 0.03),
                (0.08, 0.12, 0.036),
                (0, 0, 0.1),
            )
        )
    ]
    halo(c, 0.17j, 0.33, p.CYAN, 0.5)
    render(c, [*gems, *(Part(stone, p.BASALT, 0.1, weathered) for stone in rubble)])
    for at, size in ((-0.04 + 0j, 0.04), (0.16 + 0.2j, 0.025), (-0.15 + 0.17j, 0.018)):
        sparkle(c, at, size)


def flag(c: Canvas) -> None:
    z, folds = cloth(c, -0.37j, 0.4, 0.26, 0.1)
    shape = s.polygon(z, [0, 1, 0.75 + 0.5j, 1 + 1j, 1j]) * 0.3
    c.fill(shape - 0.003, p.INK, 0.85)
    c.fill(shape, ramp(0.45 + 0.17 * folds, *p.AMETHYST))
    lozenge = s.regular(z - 0.36 - 0.5j, 4, 0.24) * 0.3
    thread = s.union(s.outline(lozenge, 0.009), lozenge + 0.03, s.outline(shape + 0.016, 0.004))
    c.fill(thread - 0.002, p.AMETHYST.dark, 0.6)
    c.fill(thread, ramp(0.6 + 0.17 * folds, *p.GOLD))
    finial = joined(ball((0, 0.89, 0), 0.02), limb((0, 0.91, 0), (0, 0.96, 0), 0.012, 0.002))
    rings = joined(*(hoop(y, 0.013, 0.006) for y in (0.085, 0.62, 0.735, 0.85)))
    base = joined(drum(0.095, 0, 0.03, 0.008), lathe((0.068, 0.03), (0.06, 0.05), (0.022, 0.075)))
    pole = Part(limb((0, 0.05, 0), (0, 0.88, 0), 0.012), p.WOOD, 0.2, timber)
    render(c, [pole, Part(joined(finial, rings), p.GOLD, 0.8), Part(base, p.STONE, 0.1, weathered)])


def boulder(seed: int, x: float, z: float, size: float) -> Solid:
    rng = np.random.default_rng(seed)
    planes = [((a, b, d), size * rng.uniform(0.85, 1)) for a, b, d in rng.normal(size=(40, 3))]
    return placed(faceted([*planes, ((0, -1, 0), size * 0.6)]), (x, size * 0.6, z))


def rock(c: Canvas) -> None:
    def cracked(q: Field) -> Field:
        cracks = abs(mottle(q, 11, 0.08) + 0.1 * mottle(q, 12, 0.01))
        return field(
            weathered(q) - 0.3 * step(0.05, 0.01, cracks) * step(-0.3, 0.4, mottle(q, 13, 0.07))
        )

    stones = (
        (-0.03, 0, 0.19),
        (0.19, 0.08, 0.085),
        (-0.21, 0.12, 0.05),
        (0.08, 0.17, 0.032),
        (-0.13, 0.18, 0.02),
    )
    render(c, [Part(boulder(6 + i, *stone), p.STONE, 0, cracked) for i, stone in enumerate(stones)])


def torch(phase: float) -> Canvas:
    c = Canvas(TORCH_SIZE, supersample=3)
    halo(c, -0.17j, 0.28 + 0.015 * math.sin(math.tau * phase), p.AMBER, 0.45)
    flame(c, -0.11j, 0.056, 0.22, phase)
    legs = around(
        3,
        joined(
            limb((0, 0.11, 0.01), (0, 0.06, 0.055), 0.008),
            limb((0, 0.06, 0.055), (0, 0.01, 0.075), 0.008, 0.011),
        ),
    )
    cage = around(
        8,
        joined(
            limb((0, 0.49, 0.016), (0, 0.545, 0.052), 0.006),
            limb((0, 0.545, 0.052), (0, 0.605, 0.064), 0.006, 0.003),
        ),
    )
    grip = Part(
        drum(0.02, 0.3, 0.4),
        p.CLOTH,
        0.1,
        lambda q: 0.14 * np.sin((q[1] + q[0] * 0.5) * 330) - 0.15,
    )
    embers = Part(
        egg((0, 0.555, 0), (0.046, 0.036, 0.046)),
        p.Tones(*p.FIRE[:3]),
        0,
        lambda q: 0.2 * mottle(q, 1, 0.007),
    )
    rings = joined(hoop(0.565, 0.057, 0.007), hoop(0.485, 0.017, 0.008), hoop(0.115, 0.017, 0.008))
    shaft = Part(limb((0, 0.08, 0), (0, 0.5, 0), 0.015), p.WOOD, 0.1, timber)
    render(
        c,
        [
            Part(legs, p.IRON, 0.5),
            Part(cage, p.IRON, 0.5),
            shaft,
            grip,
            embers,
            Part(rings, p.GOLD, 0.7),
        ],
    )
    return c


def pictures() -> Iterator[tuple[str, Field]]:
    for draw in (barrel, crate, pillar, plant, tree, statue, lamp, crystal, flag, rock):
        c = Canvas(SIZE, supersample=3)
        draw(c)
        yield draw.__name__, c.pixels()
    for i in range(4):
        yield f"torch-{i + 1}", torch(i / 4).pixels()
