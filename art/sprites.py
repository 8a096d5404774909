"""Animated sprites. Each function draws the frame at `phase`, from 0 to 1 over the loop."""

import math
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from . import fire, runner
from . import palette as p
from . import shapes as s
from .canvas import Canvas
from .effects import flag, halo, sparkle
from .fields import Field, Plane, field, plane, ramp, step
from .render import Part, posed, render
from .solids import ball, front, gem, hoop, joined, lathe, painted, placed, slab

SIZE = 256


def key(name: str, phase: float) -> Canvas:
    def shape(z: Plane) -> Field:
        bow = s.emblem(name, z + 0.1j, 0.105)
        if name != "white":
            bow = s.both(bow, -s.circle(z + (0.085j if name == "red" else 0.097j), 0.026))
        teeth = s.box(plane(z.real - 0.04, abs(z.imag - 0.15) - 0.03), 0.045, 0.018, 0.005)
        return s.union(
            bow, s.box(z - 0.085j, 0.02, 0.115, 0.015), s.box(z - 0.035j, 0.038, 0.013, 0.01), teeth
        )

    def engraving(q: Field) -> Field:
        inner = s.emblem(name, front(q) + 0.1j, 0.105) + 0.019
        return field(
            0.22 * painted(s.outline(inner, 0.003)) - 0.12 * painted(inner + 0.003) + q[1] * 0.5
        )

    c = Canvas(SIZE, supersample=3)
    colour, height = p.KEYS[name], 0.45 + 0.022 * math.sin(math.tau * phase)
    halo(c, (0.48 - height) * 1j, 0.32, colour, 0.5)
    # Half a turn per loop is smoother than a whole one, and the jump hides in the edge-on frame.
    yaw = (phase * 180 + 90) % 180 - 90
    part = Part(slab(shape, 0.024, 0.014), p.shades(colour), 0.8, engraving)
    render(c, posed([part], (0, height, 0)), yaw, 0, 0)
    for i, at in enumerate((0.14 - 0.14j, -0.13 + 0.12j)):
        sparkle(c, at, 0.035 * math.sin(math.tau * (phase - i / 2)))
    return c


def trophy(height: float) -> list[Part]:
    profile = [
        (0.085, 0),
        (0.08, 0.02),
        (0.022, 0.055),
        (0.018, 0.13),
        *(
            (0.132 * math.sin(i * math.pi / 28), 0.37 - 0.23 * math.cos(i * math.pi / 28))
            for i in range(2, 15)
        ),
    ]
    handles = slab(
        lambda z: s.outline(s.ellipse(s.mirror(z) - 0.135 + 0.275j, 0.065, 0.07), 0.013),
        0.013,
        0.012,
    )
    cup = joined(lathe(*profile), hoop(0.37, 0.133, 0.012), hoop(0.1, 0.022, 0.014), handles)
    badge = placed(slab(lambda z: s.star(z, 5, 0.06, 0.027), 0.134, 0.004), (0, 0.285, 0))
    return [
        Part(placed(cup, (0, height, 0)), p.GOLD, 0.9),
        Part(placed(badge, (0, height, 0)), p.MARBLE),
    ]


def goal(phase: float) -> Canvas:
    c = Canvas(SIZE, supersample=3)
    rays = 0.08 * np.sin(c.x * 60 + math.tau * phase) * np.sin(c.x * 23 - math.tau * phase)
    pool = step(0.02, -0.04, s.ellipse(plane(c.x, np.maximum(c.y - 0.4, 0)), 0.48, 0.085))
    beam = step(0.44, 0.12, abs(c.x) + 0.3 * rays) * step(-0.51, -0.42, c.y) * pool
    c.wash(ramp(abs(c.x) * 3 + rays, p.WHITE, p.GOLD.light, p.rgb(0xFFD24D), p.AMBER), beam)
    for sign in (-1, 1):
        hoist, foot = complex(sign * 0.2, -0.43), complex(sign * 0.1, 0.42)
        z, folds = flag(c, hoist + 0.02j, sign * 0.27, 0.22, phase + sign / 4)
        cloth = s.box(z - 0.5 - 0.5j, 0.5, 0.5) * 0.24
        c.fill(cloth - 0.005, p.INK)
        c.fill(cloth, ramp(s.chequer(z, 0.25) * 0.82 + 0.1 + 0.09 * folds, p.INK, p.WHITE))
        c.solid(
            s.union(s.stroke(c.z, [hoist, foot], 0.009), s.circle(c.z - hoist, 0.02)),
            p.BRONZE,
            shadow=0,
        )
    dais = Part(lathe((0.24, 0), (0.24, 0.045), (0.18, 0.05), (0.18, 0.09)), p.NIGHT, 0.3)
    trim = Part(joined(hoop(0.045, 0.24, 0.009), hoop(0.09, 0.18, 0.009)), p.GOLD, 0.6)
    render(
        c,
        [dais, trim, *trophy(0.2 + 0.02 * math.sin(math.tau * phase))],
        16 * math.cos(math.tau * phase),
    )
    for i in range(12):
        age = (phase + i * 0.382) % 1
        at = complex(0.34 * math.sin(i * 2.4), 0.42 - i * 0.05 - 0.2 * age)
        sparkle(c, at, 0.03 * math.sin(math.pi * age))
    return c


def checkpoint(lit: bool, phase: float) -> Canvas:
    c = Canvas(SIZE, supersample=3)
    colour = p.MINT if lit else p.CYAN * 0.9
    if lit:
        c.wash(colour, 0.4 * step(0.24, 0, abs(c.x)) * step(-0.45, 0.4, c.y))
    halo(c, -0.295j, 0.2, colour, 0.9 if lit else 0.3)
    z, folds = flag(c, -0.2j, 0.36, 0.26, phase)
    pennant = s.polygon(z, [0, 1 + 0.5j, 1j]) * 0.25
    c.fill(pennant - 0.004, p.INK, 0.85)
    c.fill(pennant, ramp(0.45 + 0.16 * folds, *p.shades(colour)))
    c.fill(s.outline(pennant + 0.012, 0.002), p.WHITE, 0.6)
    mark = (
        s.stroke(z, [0.13 + 0.5j, 0.25 + 0.66j, 0.47 + 0.38j], 0.055)
        if lit
        else s.ring(z - 0.28 - 0.5j, 0.13, 0.04)
    )
    c.fill(mark * 0.25, p.JADE.dark if lit else p.WHITE)
    post = lathe((0.09, 0), (0.08, 0.025), (0.025, 0.06), (0.009, 0.1), (0.008, 0.7), (0.022, 0.72))
    light = placed(gem(0.036, 0.062, 0.062), (0, 0.79, 0), phase * 60)
    bands = joined(hoop(0.03, 0.078, 0.007), *(hoop(y, 0.011, 0.006) for y in (0.11, 0.45, 0.69)))
    render(c, [Part(post, p.SILVER, 0.7), Part(joined(light, bands), p.shades(colour), 0.8)])
    return c


def tour_flag(phase: float) -> Canvas:
    c = Canvas(SIZE, supersample=3)
    c.wash(p.AMBER, 0.55 * step(0.3, 0, abs(c.x)) * step(-0.5, 0.3, c.y))
    halo(c, 0.08 - 0.26j, 0.3, p.AMBER, 0.7)
    z, folds = flag(c, -0.41j, 0.44, 0.32, phase)
    cloth = s.polygon(z, [0, 1, 0.78 + 0.5j, 1 + 1j, 1j]) * 0.3
    c.fill(cloth - 0.006, p.INK, 0.8)
    c.fill(cloth, ramp(0.5 + 0.2 * folds, *p.shades(p.FIRE[1])))
    c.fill(s.outline(cloth + 0.016, 0.004), ramp(0.7 + 0.2 * folds, *p.GOLD))
    c.fill(s.star((z.real - 0.38) * 1.35 + 1j * (z.imag - 0.52), 5, 0.34, 0.15) * 0.3, p.CREAM)
    post = lathe((0.1, 0), (0.09, 0.025), (0.025, 0.06), (0.011, 0.1), (0.01, 0.92))
    bands = joined(hoop(0.03, 0.087, 0.008), *(hoop(y, 0.013, 0.006) for y in (0.11, 0.59, 0.9)))
    render(
        c, [Part(post, p.SILVER, 0.7), Part(joined(ball((0, 0.94, 0), 0.028), bands), p.GOLD, 0.8)]
    )
    return c


def lever(on: bool, phase: float) -> Canvas:
    c = Canvas(SIZE, supersample=3)
    colour = p.MINT if on else p.FIRE[1]
    at = (0.2 - 0.015 * math.sin(math.tau * phase)) * 1j
    c.wash(colour, 0.3 * step(0.16, 0, abs(c.x)) * step(0.15, 0.5, c.y))
    halo(c, at, 0.26, colour, 0.8 if on else 0.5)
    z = c.z - at
    tablet = s.regular(z, 4, 0.125) - 0.008
    c.fill(tablet - 0.006, p.INK, 0.75)
    c.solid(tablet, p.shades(colour), shadow=0)
    c.fill(tablet + 0.022, p.INK * 1.3)
    tip = complex(0.028 if on else -0.028, -0.025)
    rune = s.union(
        s.stroke(z, [0.035j, tip], 0.008),
        s.circle(z - tip, 0.019),
        s.box(z - 0.04j, 0.035, 0.009, 0.008),
    )
    c.fill(rune, p.shades(colour).light)
    for i in range(3):
        sparkle(
            c, at + 0.17 * s.turn(120 * (i + phase)), 0.024 if on else 0.014, p.shades(colour).light
        )
    return c


def portal(active: bool, phase: float) -> Canvas:
    c = Canvas(SIZE, supersample=3)
    edge = s.ellipse(c.z, 0.36, 0.46)
    angle = np.angle(plane(c.x / 0.36, c.y / 0.46))
    swirl = np.sin(angle * 7 + edge * 150 - math.tau * phase)
    if active:
        # There is more room beside the ring than above it.
        reach = 0.038 + 0.075 * np.cos(angle) ** 2
        out = edge / reach
        licks = np.sin(angle * 11 + out * 9 - math.tau * phase)
        c.fill(-edge, p.WHITE * 0.85, 0.65 * step(1, 0, out))
        c.fill(-edge, p.WHITE, step(1, 0.25, out) * step(0.05, -0.05, out - 0.55 - 0.35 * licks))
        grey = 0.8 + 0.2 * step(-0.4, 0.4, swirl) - 0.25 * step(0.012, 0.022, edge)
        c.fill(s.outline(edge - 0.006, 0.016), p.WHITE * grey[..., None])
        for i in range(9):
            around = s.turn(40 * (i + phase))
            sparkle(
                c, complex(around.real * 0.44, around.imag * 0.48), 0.008 + 0.016 * abs(around.real)
            )
    else:
        # A dim veil shows from afar, where the ring alone is lost against a wall.
        c.fill(edge, p.WHITE * 0.3, 0.6)
        grey = 0.74 + 0.08 * np.sin(angle * 6 - math.tau * phase) + 0.14 * c.facing(-abs(edge))
        c.fill(s.outline(edge, 0.018), p.WHITE * grey[..., None])
        for i in range(8):
            around = s.turn(45 * i)
            stud = s.regular(c.z - complex(around.real * 0.372, around.imag * 0.472), 4, 0.022)
            c.fill(stud, p.WHITE * (0.9 + 0.1 * math.sin(math.tau * (phase + i / 4))))
    return c


def strip(draw: Callable[[float], Canvas], frames: int) -> Field:
    return np.hstack([draw(i / frames).pixels() for i in range(frames)])


def pictures() -> Iterator[tuple[str, Field]]:
    for name in p.KEYS:
        yield f"key-{name}", strip(partial(key, name), 8)
    yield "goal", strip(goal, 8)
    yield "checkpoint", strip(partial(checkpoint, False), 4)
    yield "checkpoint-lit", strip(partial(checkpoint, True), 4)
    yield "flag", strip(tour_flag, 8)
    yield "lever", strip(partial(lever, False), 4)
    yield "lever-on", strip(partial(lever, True), 4)
    yield "portal", strip(partial(portal, True), 8)
    yield "portal-shut", strip(partial(portal, False), 4)
    yield "firepit", strip(fire.firepit, 8)
    yield "firepit-homing", strip(fire.homing_firepit, 8)
    yield "fireball-homing", strip(fire.homing_fireball, 8)
    yield "fireball", strip(partial(fire.fireball, p.FIRE), 8)
    yield "fireball-harmless", strip(partial(fire.fireball, p.COLD_FIRE), 8)
    yield "racer", runner.sheet()
