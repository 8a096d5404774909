"""Walls that grew, froze or cooled."""

import numpy as np

from . import palette as p
from . import shapes as s
from .canvas import Canvas
from .fields import Field, plane, ramp, repeat, step
from .foliage import flower, mushroom, sprig, vine
from .masonry import cobbles, courses, lay, wobble

ROSE = p.tones(0xA82F62, 0xF576A0, 0xFFD6DE)


def hedge(c: Canvas) -> None:
    rng = np.random.default_rng(1)
    c.wash(p.LEAF.dark)
    clumps = c.noise(10, 0.05)
    for count, size, tone in ((300, 0.05, 0.16), (330, 0.044, 0.33), (230, 0.04, 0.5)):
        for x, y in rng.uniform(-0.5, 0.5, (count, 2)).tolist():
            lift = float(clumps[int((y + 0.5) / c.sample), int((x + 0.5) / c.sample)])
            if tone < 0.5 or lift > -0.6:
                shade = tone + 0.05 * lift + rng.uniform(-0.05, 0.05)
                sprig(c, complex(x, y), rng.normal(90, 45), size, shade)
    c.lighten(p.LEAF.light, 0.18 * step(0, -0.5, c.y))


def hedge_flowers(c: Canvas) -> None:
    for i in range(15):
        at = 0.105 * (i + 0.6) ** 0.5 * s.turn(i * 137.5) - 0.03j
        flower(c, at, 0.03 + i % 3 * 0.006, ROSE if i % 3 else p.MARBLE)


def hedge_sun(c: Canvas) -> None:
    c.solid(s.circle(c.z, 0.27), p.MARBLE, 0.02, -0.05, 0.05)
    c.recess(s.circle(c.z, 0.225), p.TEAL)
    c.solid(s.star(c.z, 12, 0.21, 0.12), p.GOLD, 0.02)
    c.solid(s.circle(c.z, 0.1), p.GOLD, 0.025, 0.1)
    for i in range(14):
        flower(c, 0.315 * s.turn(i * 360 / 14), 0.052, ROSE if i % 2 else p.CLOTH)


def ice(c: Canvas) -> None:
    blocks = courses(wobble(c, 0.002), 3, 2, 0.25, rounding=0.035, seed=7)
    slant = blocks.local.real + 0.7 * blocks.local.imag + 0.1 * blocks.luck
    gleam = 0.15 * step(0.04, 0.03, abs(slant + 0.04)) + 0.12 * step(
        0.013, 0.007, abs(slant - 0.04)
    )
    depth = 0.06 * cobbles(c.z, 4, 4, 3).luck + blocks.local.imag * 1.1
    lay(c, blocks, p.ICE, 0.004, 0.024, gleam + depth + 0.05, p.ICE.dark, 0.4)
    rng = np.random.default_rng(2)
    for x in np.arange(-0.5, 0.5, 1 / 11).tolist():
        icicle = [-0.024 + 0j, 0.024, rng.uniform(0.09, 0.24) * 1j]
        z = plane(repeat(c.x - x - rng.uniform(0, 0.04), 1), c.y + 0.47)
        c.solid(s.polygon(z, icicle), p.ICE, 0.02, 0.33, 0.012)
    drifts = s.union(
        c.y + 0.425 + 0.012 * c.noise(11, 0.025, 1), 0.44 - c.y + 0.014 * c.noise(12, 0.05, 1)
    )
    c.solid(drifts, p.SNOW, 0.02, 0.15)


def ice_crack(c: Canvas) -> None:
    rng = np.random.default_rng(5)
    c.glow(s.circle(c.z - 0.05j, 0), p.WHITE, 0.07, 0.8)
    for degrees in (10, 55, 120, 165, 215, 290):
        reach = rng.uniform(0.06, 0.095)
        path = [0.05j + i * reach * s.turn(degrees + rng.uniform(-13, 13)) for i in range(5)]
        fork = [path[2], path[2] + (path[3] - path[2]) * s.turn(50)]
        lines = s.union(s.stroke(c.z, path), s.stroke(c.z, fork))
        crack = lines - 0.011 + 0.028 * abs(c.z - 0.05j)
        c.carve(crack, p.ICE)


def ice_flake(c: Canvas) -> None:
    z = c.z - 0.05j
    c.solid(s.regular(z, 6, 0.35), p.ICE, 0.02, 0.3, 0.03)
    c.recess(s.regular(z, 6, 0.31), p.rgb(0x22408C))
    arm = s.corners(s.spokes(z, 6))
    twigs = (
        s.stroke(arm, [at, at + size * s.turn(55)]) for at, size in ((0.11, 0.075), (0.18, 0.055))
    )
    c.tube(
        s.union(s.stroke(arm, [0, 0.255]), abs(s.regular(z, 6, 0.06)), *twigs) - 0.011,
        p.ICE.light * p.rgb(0xA0F0FF),
    )


def lava(c: Canvas) -> None:
    rocks = cobbles(wobble(c, 0.003), 4, 4, 11)
    heat = step(-0.7, 0.5, c.y + 0.16 * c.noise(13, 0.07))
    molten = ramp(heat * 0.85 + rocks.shape * 12, p.BASALT.dark, *p.FIRE[:3])
    lay(c, rocks, p.BASALT, 0.008, 0.028, mortar=molten)
    c.lighten(p.FIRE[1], heat**2 * 0.75 * np.exp(np.minimum(rocks.shape, 0) / 0.016))


def lava_vent(c: Canvas) -> None:
    c.solid(s.regular(c.z * s.turn(22.5), 8, 0.24), p.BASALT, 0.025, 0.1, 0.04)
    hole = s.circle(c.z, 0.16)
    c.glow(hole, p.FIRE[1], 0.035)
    c.fill(hole, ramp(0.95 - abs(c.z - 0.05j) * 4.5, *p.FIRE))
    c.solid(s.both(s.outline(repeat(c.x, 0.075), 0.014), hole - 0.01), p.BASALT, 0.01, -0.15, 0)


def lava_mask(c: Canvas) -> None:
    z = s.mirror(c.z)
    c.solid(
        s.polygon(z, [0.15 - 0.34j, 0.27 - 0.36j, 0.3 - 0.47j, 0.35 - 0.32j, 0.22 - 0.2j]),
        p.SAND,
        0.03,
        -0.2,
    )
    face = [-0.1 - 0.39j, 0.16 - 0.39j, 0.26 - 0.26j, 0.25 - 0.02j, 0.17 + 0.17j, -0.1 + 0.17j]
    c.solid(s.polygon(z, face), p.BASALT, 0.03, 0.22 + 0.05 * c.dabs(4), 0.05)
    c.tube(s.polygon(z, [0.05 - 0.17j, 0.19 - 0.25j, 0.16 - 0.15j]) - 0.006, p.FIRE[2], 0.02)
    c.solid(s.stroke(z, [0.02 - 0.2j, 0.21 - 0.29j], 0.022), p.BASALT, 0.016, 0.25)
    c.recess(s.box(c.z - 0.02j, 0.135, 0.075, 0.04), p.INK)
    flow = s.both(abs(c.x) - 0.09 - 0.1 * step(0.35, 0.6, c.y) + 0.004 * c.noise(14, 0.02), -c.y)
    c.glow(flow, p.FIRE[1], 0.05, 0.8)
    c.fill(flow, ramp(0.42 - flow * 3.5 + 0.11 * c.noise(15, 0.007, 0.07), *p.FIRE))
    c.solid(s.polygon(z, [0.05 - 0.055j, 0.12 - 0.055j, 0.085 + 0.04j]), p.SAND, 0.02, -0.1, 0.008)


def moss(c: Canvas) -> None:
    stones = courses(wobble(c, 0.005), 4, 3, 0.4, rounding=0.06, seed=12)
    lay(c, stones, p.RUIN, 0.006, 0.028)
    damp = 0.4 * c.noise(16, 0.06) + 0.1 * c.noise(17, 0.007, 0.012) + 5 * c.y**2
    growth = (0.72 - damp + 3.2 * stones.local.imag * step(0, -0.02, stones.shape)) * 0.04
    c.solid(
        growth,
        p.MOSS,
        0.006,
        0.035 * c.noise(18, 0.004) + 0.06 * c.dabs(19) - stones.shape * 1.5 - 0.1,
        0.012,
    )


def moss_mushrooms(c: Canvas) -> None:
    for i, (x, end) in enumerate([(-0.26, 0.1), (-0.08, -0.12), (0.24, 0.0)]):
        vine(c, x, -0.46, end, i + 7)
    for foot, size in ((0.06 + 0.44j, 0.11), (-0.11 + 0.46j, 0.07), (0.2 + 0.47j, 0.055)):
        mushroom(c, foot, size)


def moss_rune(c: Canvas) -> None:
    c.solid(s.circle(wobble(c, 0.002), 0.32), p.RUIN, 0.025, 0.05 * c.dabs(4), 0.05)
    c.recess(s.circle(c.z, 0.265), p.RUIN.dark)
    coil = [(0.012 + i * 0.0026) * s.turn(i * 14) for i in range(62)]
    c.tube(s.union(s.stroke(c.z, coil, 0.011), s.circle(s.spokes(c.z, 12) - 0.225, 0.012)), p.MINT)


def crystal(c: Canvas) -> None:
    facets = cobbles(c.z, 4, 4, 21, 0.002)
    lay(c, facets, p.AMETHYST, 0.003, 0.055, wear=0, tone=0.04 * cobbles(c.z, 6, 6, 2).luck)
    c.lighten(p.CYAN, 0.4 * step(0.45, 0.9, facets.luck) * step(-0.12, 0.12, facets.local.imag))
    c.lighten(p.PINK, 0.3 * step(-0.45, -0.9, facets.luck) * step(-0.12, 0.12, facets.local.imag))
    for at in (-0.3 - 0.27j, 0.17 - 0.08j, 0.36 + 0.3j, -0.13 + 0.22j):
        c.fill(s.star(c.z - at, 4, 0.028, 0.005), p.WHITE, 0.8)


def shard(c: Canvas, foot: complex, degrees: float, length: float, colour: Field) -> None:
    z = s.frame(c.z, foot, degrees - 90, length)
    shape = s.polygon(z, [-0.08j, 0.78 - 0.15j, 1, 0.78 + 0.15j, 0.08j]) * length
    c.glow(shape, colour, 0.035, 0.3)
    faces = 0.25 * (z.imag < -0.05) - 0.22 * (z.imag > 0.05) + 0.18 * (z.real > 0.76)
    c.fill(shape - 0.004, p.AMETHYST.dark)
    c.fill(shape, ramp(0.2 + 0.5 * z.real + faces, *p.shades(colour), p.WHITE))


def crystal_gems(c: Canvas) -> None:
    for foot in (-0.2 + 0.0j, 0.19 + 0.33j):
        for degrees, length in ((-38, 0.17), (36, 0.19), (-3, 0.27)):
            shard(c, foot, degrees, length, p.PINK)


def crystal_cluster(c: Canvas) -> None:
    c.recess(s.regular(c.z, 8, 0.42), p.AMETHYST.dark, 0.05)
    c.solid(s.outline(s.regular(c.z, 8, 0.42), 0.018), p.AMETHYST, 0.018, 0.15)
    for degrees, length in ((-52, 0.32), (50, 0.34), (-25, 0.5), (26, 0.47), (0, 0.66)):
        shard(c, 0.34j, degrees, length, p.CYAN)
    c.solid(s.ellipse(c.z - 0.35j, 0.14, 0.055), p.AMETHYST, 0.03)
