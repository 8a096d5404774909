"""Walls of steel and light."""

import numpy as np

from . import palette as p
from . import shapes as s
from .canvas import Canvas
from .fields import Field, plane, ramp, repeat, step
from .masonry import courses, lay


def hazard(c: Canvas, shape: Field) -> None:
    c.fill(shape, p.IRON.dark)
    c.fill(s.both(shape, s.outline(repeat(c.x + c.y, 0.125), 0.031)), p.GOLD.mid * 0.92)


def tech(c: Canvas) -> None:
    c.wash(p.STEEL.dark)
    z = plane(repeat(c.x + 0.25, 0.5), c.y - 0.025)
    panel = s.both(s.box(z, 0.243, 0.3), (abs(z.real) + abs(z.imag) - 0.5) * 0.7)
    c.solid(panel, p.STEEL, 0.014, 0.1 - 0.3 * c.y + 0.025 * c.dabs(4))
    c.solid(s.circle(s.corners(z) - (0.19 + 0.23j), 0.011), p.STEEL, tone=0.2, shadow=0.008)
    for y in (0.14, 0.175, 0.21):
        c.carve(s.box(z - y * 1j, 0.1, 0.007, 0.007), p.STEEL)
    c.carve(
        s.stroke(z, [-0.235 - 0.04j, -0.05 - 0.04j, 0.02 - 0.11j, 0.235 - 0.11j], 0.003), p.STEEL
    )
    c.solid(s.box(plane(z.real, abs(c.y) - 0.46), 0.246, 0.075, 0.008), p.STEEL, tone=-0.15)
    c.tube(s.box(plane(z.real, c.y + 0.33), 0.2, 0.012, 0.012), p.CYAN)
    hazard(c, s.band(c.z, 0.335, 0.38))


def tech_fan(c: Canvas) -> None:
    z = c.z - 0.02j
    c.solid(s.box(z, 0.26, 0.26, 0.04), p.STEEL, 0.014, -0.1, 0.035)
    c.recess(s.circle(z, 0.21), p.INK)
    c.solid(s.leaf((s.spokes(z, 7) - 0.115) * s.turn(22), 0.09, 0.036), p.STEEL, 0.03, -0.1)
    c.solid(s.union(s.ring(z, 0.215, 0.014), s.circle(z, 0.05)), p.STEEL, tone=0.2)
    c.solid(s.circle(s.corners(z) - (0.21 + 0.21j), 0.014), p.GOLD, shadow=0.008)


def tech_screen(c: Canvas) -> None:
    c.solid(s.box(c.z - 0.01j, 0.37, 0.27, 0.035), p.IRON, 0.016, shadow=0.035)
    screen = s.box(c.z + 0.02j, 0.33, 0.2, 0.02)
    c.recess(screen, ramp(abs(c.z) * 2, p.JADE.mid, p.JADE.dark))
    c.fill(
        s.both(screen, s.union(abs(repeat(c.x, 0.06)), abs(repeat(c.y, 0.06))) - 0.001), p.MINT, 0.2
    )
    radar = c.z + 0.14 + 0.02j
    c.fill(s.circle(radar, 0.15), p.MINT, 0.7 * step(1, np.pi, np.angle(radar * s.turn(220))))
    c.tube(s.union(s.ring(radar, 0.15, 0.005), s.ring(radar, 0.08, 0.003)), p.MINT, 0.015)
    for i, height in enumerate((0.05, 0.1, 0.075, 0.14)):
        c.tube(s.box(c.z - complex(0.09 + i * 0.06, 0.13 - height), 0.017, height), p.AMBER, 0.008)
    for i, colour in enumerate((p.CLOTH.mid, p.AMBER, p.MINT)):
        c.tube(s.circle(c.z - complex(0.16 + i * 0.06, 0.228), 0.013), colour, 0.01)


def neon(c: Canvas) -> None:
    lay(c, courses(c.z, 4, 4, stagger=0, rounding=0.012), p.NIGHT, 0.004, 0.01, 0.05, wear=0)
    c.tube(s.outline(c.y + 0.375, 0.01), p.PINK, 0.06)
    c.tube(s.outline(c.y - 0.375, 0.01), p.CYAN, 0.06)


def neon_diamonds(c: Canvas) -> None:
    c.tube(s.outline(s.regular(c.z, 4, 0.22), 0.008), p.rgb(0xA070FF), 0.04)
    c.tube(s.outline(s.regular(c.z, 4, 0.1), 0.008), p.CYAN)


def neon_sunset(c: Canvas) -> None:
    z = c.z - 0.02j
    slats = step(-0.12, 0.2, z.imag) * 0.018 - 0.002 - abs(repeat(z.imag, 0.05))
    sun = s.both(s.circle(z, 0.27), z.imag - 0.17)
    c.glow(sun, p.PINK, 0.06, 0.5)
    c.fill(s.both(sun, slats), ramp(z.imag * 2.2 + 0.6, p.GOLD.light, p.AMBER, p.PINK))
    for y, width in ((0.2, 0.36), (0.25, 0.24), (0.295, 0.12)):
        c.tube(s.box(z - y * 1j, width, 0.006, 0.006), p.CYAN, 0.015)
