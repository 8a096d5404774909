"""Walls that somebody built. Each theme is a base and two decorations that keep off its edges."""

import numpy as np

from . import palette as p
from . import shapes as s
from .canvas import Canvas
from .fields import Field, Plane, plane, ramp, repeat, step
from .foliage import sprig, vine
from .masonry import courses, grain, lay, veins, wobble

LIMESTONE = p.tones(0x5E4F56, 0xAD9C8C, 0xEBDDC2)


def archway(c: Canvas, z: Plane, radius: float, drop: float, tones: p.Tones) -> Field:
    """Draw a stone surround and its sill, and return the opening."""
    opening = s.arch(z, radius, drop)
    joints = np.where(
        z.imag < 0, abs(s.spokes(z * s.turn(12.86), 14).imag), abs(repeat(z.imag - 0.05, 0.1))
    )
    c.fill(opening - 0.062, tones.dark)
    c.solid(s.both(s.outline(opening - 0.03, 0.03), 0.003 - joints), tones, 0.01, 0.12)
    c.solid(s.box(z - (drop + 0.03) * 1j, radius + 0.09, 0.03, 0.008), tones, 0.01, 0.16, 0.035)
    return opening


def stone(c: Canvas) -> None:
    lay(c, courses(wobble(c, 0.002), 5, 3, 0.35, rounding=0.025, seed=3), p.STONE, bevel=0.02)


def stone_grate(c: Canvas) -> None:
    opening = archway(c, c.z + 0.06j, 0.15, 0.2, p.STONE)
    c.recess(opening, ramp(c.y * 2 + 0.4, p.INK, p.STONE.dark))
    bars = s.union(s.outline(repeat(c.x, 0.08), 0.011), s.outline(abs(c.y + 0.01) - 0.08, 0.009))
    c.solid(s.both(bars, opening), p.IRON, 0.008, 0.15, 0)


def stone_banner(c: Canvas) -> None:
    cloth = s.polygon(c.z, [-0.21 - 0.38j, 0.21 - 0.38j, 0.21 + 0.24j, 0.39j, -0.21 + 0.24j])
    folds = 0.09 * np.sin(c.x * 42 + c.y * 3) * step(-0.6, 0.3, c.y) - 0.12 * c.y
    c.solid(cloth, p.CLOTH, 0.006, folds, 0.04)
    c.fill(s.outline(cloth + 0.03, 0.007), ramp(0.5 + folds, *p.GOLD))
    tower = [0, 0.028, 0.028 + 0.04j, 0.06 + 0.04j, 0.06, 0.11, 0.11 + 0.08j, 0.075 + 0.11j]
    tower += [0.085 + 0.27j, 0.11 + 0.31j, -0.1 + 0.31j, -0.1]
    keep = s.both(s.polygon(s.mirror(c.z) + 0.19j, tower), -s.arch(c.z - 0.04j, 0.032, 0.2))
    c.solid(keep, p.GOLD, 0.007, folds, 0.01)
    rod = s.union(s.box(c.z + 0.38j, 0.27, 0.014), s.circle(s.mirror(c.z) - 0.28 + 0.38j, 0.027))
    c.solid(rod, p.GOLD)


def brick(c: Canvas) -> None:
    bricks = courses(wobble(c, 0.0012), 10, 4, 0.1, rounding=0.012, seed=5)
    lay(c, bricks, p.BRICK, 0.005, 0.011, 0.04 * bricks.luck, p.rgb(0x5E4648))
    trim = s.both(0.4 - abs(c.y), s.outline(repeat(c.x, 0.5), 0.246))
    c.fill(0.398 - abs(c.y), p.STONE.dark)
    c.solid(trim, LIMESTONE, 0.014, 0.05 * c.dabs(4, 0.02), 0.03)


def brick_ivy(c: Canvas) -> None:
    for i, (x, top) in enumerate(
        [(-0.27, 0.1), (-0.14, -0.25), (0.0, -0.05), (0.14, -0.34), (0.27, 0.05)]
    ):
        vine(c, x, 0.48, top, i)


def brick_window(c: Canvas) -> None:
    opening = archway(c, c.z + 0.1j, 0.18, 0.3, LIMESTONE)
    c.glow(opening, p.AMBER, 0.07, 0.5)
    c.recess(opening, ramp(abs(c.z - 0.08j) * 2.6, p.CREAM, p.FIRE[2], p.FIRE[1]))
    bars = s.union(
        abs(c.x),
        abs(c.y + 0.1),
        abs(c.y - 0.05),
        s.both(s.ring(c.z + 0.1j, 0.09, 0), c.y + 0.1),
        -opening,
    )
    c.solid(s.both(bars - 0.009, opening), p.WOOD, 0.006, -0.3, 0)


def sand(c: Canvas) -> None:
    blocks = courses(wobble(c, 0.0018), 4, 2, 0.25, rounding=0.02, seed=2)
    lay(c, blocks, p.SAND, 0.004, 0.016, 0.02 * c.noise(9, 0.12, 0.005), p.SAND.dark * 0.8)
    c.solid(s.band(c.z, -0.43, -0.26), p.SAND, 0.01, 0.15, 0.03)
    frieze = s.band(c.z, -0.4, -0.29)
    c.fill(frieze, p.TEAL)
    teeth = (abs(repeat(c.x, 0.125)) * 1.6 - c.y - 0.395) / 1.9
    c.fill(s.both(frieze, teeth - 0.007), p.SAND.light)
    c.fill(s.both(frieze, teeth + 0.002), p.BRICK.mid)
    c.darken(c.inside(frieze) * (0.12 + 0.08 * c.dabs(4, 0.02)))


def sand_glyphs(c: Canvas) -> None:
    c.solid(s.box(c.z - 0.1j, 0.31, 0.27, 0.03), p.SAND, 0.014, 0.08 + 0.04 * c.dabs(4))
    cell = [c.z - complex(x, y) for y in (-0.02, 0.22) for x in (-0.18, 0, 0.18)]
    wave = [complex(i * 0.02 - 0.06, i % 2 * 0.025) for i in range(7)]
    glyphs = s.union(
        s.union(abs(s.leaf(cell[0], 0.07, 0.035)), s.circle(cell[0], 0.01)),
        s.union(s.ring(cell[1] + 0.045j, 0.03, 0), s.stroke(cell[1], [-0.05, 0.05, 0, 0.08j])),
        s.stroke(plane(cell[2].real, abs(cell[2].imag)) - 0.02j, wave),
        abs(s.regular(cell[3] - 0.015j, 3, 0.07)),
        s.union(s.ring(cell[4], 0.028, 0), s.stroke(s.spokes(cell[4], 8), [0.05, 0.068])),
        abs(s.emblem("white", cell[5], 0.065)),
    )
    c.carve(glyphs - 0.007, p.SAND)


def sand_sun(c: Canvas) -> None:
    z = s.mirror(c.z) - 0.02j
    for i in range(5, -1, -1):
        length = 0.19 - 0.017 * i
        along = s.frame(z, 0, -20 + 17 * i)
        c.solid(s.leaf(along - length - 0.06, length, 0.042), p.GOLD, 0.006)
        c.solid(
            s.leaf(along - length - 0.06, length - 0.035, 0.026), p.shades(p.TEAL), 0.006, shadow=0
        )
    c.solid(s.circle(z, 0.135), p.GOLD, 0.016, shadow=0.03)
    c.solid(s.circle(z, 0.095), p.CLOTH, 0.03, -1.5 * z.imag, 0.008)


def wood(c: Canvas) -> None:
    planks = courses(wobble(c, 0.0008) * 1j, 6, 1, stagger=0, rounding=0.004, seed=4)
    planks = planks._replace(local=planks.local * 0)
    lay(c, planks, p.WOOD, 0.004, 0.01, grain(c, planks.luck), wear=0.4)
    beams = s.outline(abs(c.y) - 0.4, 0.052)
    c.solid(beams, p.WOOD, 0.012, grain(c, np.sign(c.y), False) - 0.15, 0.035)
    c.solid(
        s.circle(plane(repeat(c.x + 1 / 12, 1 / 6), abs(c.y) - 0.4), 0.013),
        p.IRON,
        0.01,
        0.15,
        0.008,
    )


def wood_brace(c: Canvas) -> None:
    for degrees in (45, -45):
        z = c.z * s.turn(degrees)
        streaks = 0.035 * np.sin(z.imag * 230 + 2 * c.noise(6, 0.05))
        c.solid(
            s.both(s.band(z, -0.045, 0.045), abs(c.y) - 0.348), p.WOOD, 0.012, streaks - 0.1, 0.03
        )
    c.solid(s.regular(c.z, 4, 0.085) - 0.008, p.IRON, tone=0.1)
    c.solid(s.circle(s.spokes(c.z, 4) - 0.048, 0.011), p.STEEL, shadow=0.006)


def wood_shield(c: Canvas) -> None:
    z = s.mirror(c.z) * s.turn(45)
    c.solid(s.polygon(z, [-0.03j, 0.37 - 0.03j, 0.44, 0.37 + 0.03j, 0.03j]), p.SILVER, 0.03)
    hilt = s.union(
        s.box(z - 0.34j, 0.015, 0.07),
        s.box(z - 0.31j, 0.07, 0.015, 0.01),
        s.circle(z - 0.42j, 0.026),
    )
    c.solid(hilt, p.GOLD)
    c.solid(s.circle(c.z, 0.25), p.GOLD, 0.014, -0.08, 0.04)
    chevrons = ramp(c.inside(s.outline(repeat(c.y - abs(c.x), 0.2), 0.035)), p.TEAL, p.CREAM)
    c.recess(s.circle(c.z, 0.205), chevrons * (0.93 - 0.5 * c.y[..., None]), 0.02)
    c.solid(s.circle(s.spokes(c.z, 12) - 0.227, 0.008), p.IRON, shadow=0)
    c.solid(s.circle(c.z, 0.065), p.GOLD, 0.04)


def marble(c: Canvas) -> None:
    tone = veins(c)
    c.wash(ramp(0.52 + tone, *p.MARBLE))
    panel = s.box(c.z + 0.05j, 0.33, 0.29)
    c.solid(s.outline(panel, 0.012), p.MARBLE, 0.01, 0.12, 0.014)
    c.fill(s.outline(panel + 0.035, 0.004), p.GOLD.mid * 0.88)
    edge = 0.5 - abs(c.x)
    c.solid(edge - 0.09, p.MARBLE, 0.01, 0.1 + 0.17 * np.cos(edge * 175), 0.035)
    c.solid(s.box(plane(edge, abs(c.y + 0.05) - 0.345), 0.11, 0.022, 0.01), p.GOLD, 0.01)
    c.solid(c.y + 0.415, p.MARBLE, 0.014, 0.15 + tone, 0.03)
    c.recess(s.box(plane(repeat(c.x, 0.0625), c.y + 0.462), 0.012, 0.018), p.MARBLE.dark, 0.01)
    c.solid(0.315 - c.y, p.JADE, 0.012, -tone * 1.3 - 0.05)
    c.solid(s.band(c.z, 0.31, 0.34), p.MARBLE, 0.01, 0.1)


def marble_inlay(c: Canvas) -> None:
    lozenge = s.regular(c.z + 0.05j, 4, 0.21)
    c.solid(lozenge - 0.014, p.GOLD, 0.008, shadow=0.012)
    c.recess(lozenge, ramp(0.5 - 1.5 * veins(c, 12), *p.JADE), 0.02)
    c.solid(s.star(c.z + 0.05j, 8, 0.1, 0.045), p.GOLD, 0.03)


def marble_laurel(c: Canvas) -> None:
    z = c.z + 0.05j
    c.solid(s.circle(z, 0.3), p.GOLD, shadow=0.03)
    c.recess(s.circle(z, 0.275), ramp(abs(z) * 3, p.rgb(0x4074CC), p.rgb(0x223470)))
    for side in (-1, 1):
        for i in range(7, -1, -1):
            for lean in (-30, 26):
                at = (0.2 - lean * 0.0007) * s.turn(90 + side * (14 + i * 19)) - 0.05j
                sprig(c, at, 90 + side * (104 + i * 19 + lean), 0.038, 0.5, p.GOLD)
    c.solid(s.star(z, 5, 0.125, 0.055), p.GOLD, 0.06)
