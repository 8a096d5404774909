"""A door for each wall theme, painted over that theme's wall.

Each is a pair of leaves in a surround. Colours are muted and the middle is plain, so that a door
is not taken for a locked one, and a lock shows well on it.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from . import palette as p
from . import shapes as s
from .canvas import Canvas
from .fields import Field, Plane, field, plane, ramp, repeat, step
from .foliage import flower, sprig, vine
from .masonry import grain, veins
from .walls_built import LIMESTONE
from .walls_future import hazard
from .walls_wild import ROSE

OAK = p.tones(0x4A2C28, 0xA06C40, 0xE0B070)
BIRCH = p.tones(0x86644A, 0xDCC094, 0xFFF0CE)
WALNUT = p.tones(0x24141C, 0x5A3630, 0x9C6C4E)
SLATE = p.tones(0x12222E, 0x34545E, 0x7CA0A0)
COPPER = p.tones(0x3C2024, 0x8C5A40, 0xD8A074)
ALLOY = p.tones(0x5A6478, 0xB4BCC4, 0xF4F6F4)


def square(c: Canvas) -> Field:
    return s.box(c.z - 0.1j, 0.4, 0.5, 0.008)


def arched(c: Canvas) -> Field:
    return s.arch(c.z + 0.02j, 0.41, 0.7)


def pointed(c: Canvas) -> Field:
    return s.circle(plane(abs(c.x) + 0.1, np.minimum(c.y - 0.04, 0)), 0.51)


def chamfered(c: Canvas) -> Field:
    return s.both(square(c), (abs(c.x) - c.y - 0.66) * 0.707)


def leaves(c: Canvas, tones: p.Tones, tone: Field | float = 0) -> Canvas:
    """A layer to draw the leaves on, for `hang`."""
    layer = Canvas(len(c.z) // c.supersample)
    layer.wash(ramp(0.5 - 0.12 * c.y + tone, *tones))
    return layer


def planks(c: Canvas, tones: p.Tones, width: float) -> Canvas:
    luck = field(np.sin(np.floor(c.x / width) * 5 + 1))
    layer = leaves(c, tones, 0.04 * luck + 0.8 * grain(c, luck))
    joint = abs(repeat(c.x, width))
    layer.darken(0.2 * step(0.016, 0, joint))
    layer.fill(joint - 0.0028, tones.dark * 0.8)
    return layer


def hang(
    c: Canvas, layer: Canvas, opening: Field, surround: p.Tones, joints: Field | None = None
) -> None:
    """Put the leaves in `opening`, and a surround about it that is parted at `joints`."""
    layer.fill(abs(c.x) - 0.005, p.INK)
    layer.darken(0.55 * step(-0.045, 0.01, opening))
    layer.erase(-opening)
    band = s.outline(opening - 0.034, 0.034)
    c.darken(0.45 * step(0.1, 0.06, opening))
    c.fill(band - 0.004, surround.dark * 0.6)
    c.over(layer)
    stones = band if joints is None else s.both(band, 0.003 - joints)
    c.solid(stones, surround, 0.011, 0.08 + 0.035 * c.dabs(4, 0.02), 0)


def arch_joints(c: Canvas) -> Field:
    spokes = s.spokes((c.z + 0.02j) * s.turn(10), 18).imag
    return field(abs(np.where(c.y < -0.02, spokes, repeat(c.y + 0.02, 0.13))))


def studs(c: Canvas, z: Plane, tones: p.Tones, radius: float = 0.009) -> None:
    c.solid(s.circle(z, radius), tones, radius, 0.1, 0.008)


def hinges(c: Canvas, tones: p.Tones, heights: tuple[float, ...] = (-0.17, 0.35)) -> None:
    for y in heights:
        z = s.corners(c.z - y * 1j)
        curl = s.both(s.ring(z - (0.27 + 0.05j), 0.036, 0.008), 0.255 - z.real)
        strap = s.union(s.box(z - 0.31, 0.16, 0.02), s.regular(z - 0.14, 4, 0.042), curl)
        c.solid(strap, tones, 0.008, 0.05, 0.014)
        for x in (0.15, 0.25, 0.35):
            studs(c, z - x, p.SILVER, 0.007)


def rings(c: Canvas, tones: p.Tones) -> None:
    z = s.mirror(c.z) - (0.075 + 0.06j)
    c.solid(s.circle(z, 0.028), tones, 0.012, -0.12, 0.012)
    c.solid(s.ring(z - 0.045j, 0.042, 0.009), tones, 0.009, 0.1, 0.016)


def pulls(c: Canvas, tones: p.Tones) -> None:
    z = s.corners(c.z - 0.08j) - 0.045
    c.solid(
        s.union(s.box(z, 0.011, 0.08, 0.01), s.circle(z - 0.07j, 0.018)), tones, 0.01, 0.1, 0.016
    )


def panel(c: Canvas, shape: Field, tones: p.Tones, tone: Field | float = 0) -> None:
    c.recess(shape, ramp(field(0.33 + tone), *tones), 0.012)
    c.solid(shape + 0.02, tones, 0.012, tone, 0)


def stone(c: Canvas) -> None:
    door = planks(c, OAK, 0.1)
    hinges(door, p.IRON)
    rings(door, p.STEEL)
    hang(c, door, arched(c), LIMESTONE, arch_joints(c))


def brick(c: Canvas) -> None:
    door = leaves(c, SLATE, 0.3 * grain(c, c.x * 0))
    z = s.mirror(c.z) - 0.215
    for y, half in ((0.02, 0.13), (0.31, 0.1)):
        panel(door, s.box(z - y * 1j, 0.125, half), SLATE)
    hub = c.z + 0.18j
    fanlight = s.both(arched(c) + 0.03, hub.imag)
    door.recess(fanlight, ramp(abs(hub) * 2.4, p.CREAM, p.GOLD.light, p.AMBER))
    bars = s.union(abs(s.spokes(hub, 12).imag), s.ring(hub, 0.09, 0), -fanlight) - 0.007
    door.solid(s.both(bars, fanlight - 0.01), SLATE, 0.006, 0, 0)
    door.solid(s.band(c.z, 0.445, 0.6), p.BRONZE, 0.008)
    pulls(door, p.GOLD)
    hang(c, door, arched(c), LIMESTONE, arch_joints(c))


def hedge(c: Canvas) -> None:
    door = planks(c, BIRCH, 0.082)
    top = c.y + 0.17 - 0.45 * c.x**2
    door.fill(top, p.LEAF.dark)
    slats = s.union(*(s.outline(repeat(c.x + sign * c.y, 0.11) * 0.707, 0.009) for sign in (1, -1)))
    door.solid(s.both(slats, top), BIRCH, 0.005, 0, 0)
    door.solid(s.union(s.outline(top, 0.025), s.band(c.z, 0.32, 0.38)), BIRCH, 0.009, 0.1)
    hinges(door, p.IRON, (-0.02, 0.35))
    rings(door, p.IRON)
    hang(c, door, arched(c), p.WOOD)
    rng = np.random.default_rng(3)
    for degrees in np.linspace(-195, 15, 44).tolist():
        at = rng.uniform(0.44, 0.48) * s.turn(degrees) - 0.02j
        sprig(c, at, rng.uniform(0, 360), 0.032, rng.uniform(0.35, 0.7))
    for degrees in range(-180, 1, 30):
        flower(c, 0.44 * s.turn(degrees) - 0.02j, 0.03, ROSE)


def sand(c: Canvas) -> None:
    opening = s.both(abs(c.x) - 0.375 - 0.06 * c.y, -0.33 - c.y)
    door = leaves(c, COPPER, 0.04 * c.dabs(4) - 0.04)
    for y in (-0.24, 0.39):
        door.solid(s.band(c.z, y - 0.045, y + 0.045), p.JADE, 0.008)
        zigzag = (abs(repeat(c.x, 0.1)) - 0.025 + c.y - y) * 0.707
        door.solid(s.outline(zigzag, 0.008), p.GOLD, 0.006, 0, 0)
    z = s.mirror(c.z) - (0.26 - 0.02j)
    petals = [s.leaf(s.frame(z, 0, -90 + lean) - 0.06, 0.06, 0.017) for lean in (-40, 0, 40)]
    door.carve(s.union(*petals, s.stroke(z, [0, 0.29j], 0.006)), COPPER)
    rings(door, p.GOLD)
    hang(c, door, opening, p.SAND)
    c.solid(s.box(c.z + 0.42j, 0.48, 0.07, 0.01), p.SAND, 0.012, 0.12, 0.03)
    for i in range(3):
        wing = s.leaf(
            s.mirror(c.z) - complex(0.2 - 0.04 * i, -0.448 + 0.028 * i), 0.19 - 0.04 * i, 0.018
        )
        c.solid(wing, p.JADE, 0.006, 0.15, 0.008)
    c.solid(s.circle(c.z + 0.42j, 0.052), p.GOLD, 0.02)


def ice(c: Canvas) -> None:
    door = planks(c, p.tones(0x1A1C38, 0x444C70, 0x8490B4), 0.135)
    hinges(door, p.SILVER)
    rings(door, p.SILVER)
    frost = arched(c) + 0.025 * c.noise(3, 0.02) + 0.012 * c.noise(4, 0.005)
    door.wash(p.ICE.light, 0.5 * step(-0.1, 0.02, frost))
    hang(c, door, arched(c), p.SNOW, arch_joints(c))
    for i, degrees in enumerate(range(-138, -40, 12)):
        z = c.z - 0.425 * s.turn(degrees) + 0.02j
        c.solid(
            s.polygon(z, [-0.018, 0.018, (0.08 + 0.045 * (i * 2 % 3) / 2) * 1j]),
            p.ICE,
            0.014,
            0.3,
            0.012,
        )
    c.solid(0.475 - 0.2 * c.x**2 - c.y + 0.008 * c.noise(12, 0.05, 1), p.SNOW, 0.014, 0.1, 0)


def lava(c: Canvas) -> None:
    opening = chamfered(c)
    door = leaves(c, COPPER, 0.05 * c.dabs(4, 0.015))
    z = s.mirror(c.z)
    for y in (-0.27, 0.38):
        vent = s.box(plane(repeat(z.real - 0.01, 0.06), c.y - y), 0.013, 0.045, 0.012)
        vent = s.both(vent, abs(z.real - 0.19) - 0.085)
        door.glow(vent, p.FIRE[1], 0.02, 0.5)
        door.recess(vent, ramp(0.6 + (c.y - y) * 8, *p.FIRE), 0.008)
    rails = abs(c.y - 0.055) - 0.225
    door.solid(s.union(s.outline(rails, 0.026), -opening - 0.05), p.IRON, 0.009, 0.1)
    studs(door, plane(repeat(c.x - 0.045, 0.09), rails), p.BRONZE, 0.011)
    rings(door, p.IRON)
    hang(c, door, opening, p.STEEL, abs(repeat(c.y, 0.25)))
    studs(c, plane(z.real - 0.434, repeat(np.maximum(c.y, -0.25) - 0.125, 0.25)), p.BRONZE, 0.014)


def tech(c: Canvas) -> None:
    opening = chamfered(c)
    door = leaves(c, ALLOY, 0.02 * c.dabs(4))
    z = s.mirror(c.z)
    door.carve(
        s.stroke(
            z,
            [0.42 - 0.08j, 0.3 - 0.08j, 0.24 - 0.02j, 0.24 + 0.2j, 0.3 + 0.26j, 0.42 + 0.26j],
            0.003,
        ),
        ALLOY,
    )
    window = s.both(s.box(z - (0.17 - 0.24j), 0.11, 0.055, 0.015), (z.real - c.y - 0.53) * 0.707)
    door.solid(window - 0.015, p.IRON, 0.008, 0.1, 0.01)
    door.recess(window, ramp(0.4 + 0.2 * step(0.3, 0.5, np.sin((c.x + c.y) * 45)), *SLATE), 0.015)
    door.solid(s.band(c.z, 0.33, 0.47), p.IRON)
    hazard(door, s.band(c.z, 0.345, 0.455))
    door.solid(abs(c.x) - 0.022, p.STEEL, 0.008)
    door.recess(s.box(z - (0.075 + 0.08j), 0.018, 0.075, 0.016), p.IRON.mid, 0.014)
    hang(c, door, opening, p.IRON)
    c.tube(
        s.union(
            s.box(z - (0.434 + 0.08j), 0.007, 0.2, 0.007), s.box(c.z + 0.434j, 0.14, 0.008, 0.008)
        ),
        p.CYAN,
        0.015,
    )


def wood(c: Canvas) -> None:
    door = planks(c, BIRCH, 0.1)
    z = s.mirror(c.z)
    braces = s.stroke(plane(z.real, abs(c.y - 0.05)), [0.38 + 0.03j, 0.06 + 0.38j], 0.03)
    door.solid(braces, BIRCH, 0.008, 0.5 * grain(c, c.x * 0) - 0.1)
    rails = abs(c.y - 0.05) - 0.385
    door.solid(
        s.union(s.outline(rails, 0.04), 0.335 - z.real),
        BIRCH,
        0.008,
        0.5 * grain(c, c.x * 0, False) - 0.1,
    )
    studs(door, plane(repeat(c.x - 0.05, 0.1), rails), p.IRON)
    for y in (-0.2, 0.3):
        door.solid(
            s.polygon(z - y * 1j, [0.42 - 0.035j, 0.42 + 0.035j, 0.26 + 0.01j, 0.26 - 0.01j])
            - 0.004,
            p.IRON,
            0.007,
        )
    pulls(door, p.IRON)
    hang(c, door, square(c), WALNUT)


def marble(c: Canvas) -> None:
    door = leaves(c, WALNUT, 0.6 * grain(c, c.x * 0))
    z = s.mirror(c.z) - 0.215
    for y, half in ((-0.25, 0.075), (0.05, 0.175), (0.35, 0.075)):
        shape = s.box(z - y * 1j, 0.125, half)
        panel(door, shape, WALNUT, 0.6 * grain(c, c.x * 0 + 1))
        door.solid(s.outline(shape, 0.005), p.GOLD, 0.005, -0.05, 0)
    for y in (-0.25, 0.35):
        door.solid(s.leaf(s.spokes(z - y * 1j, 8) - 0.022, 0.022, 0.008), p.GOLD, 0.005, 0, 0.008)
    pulls(door, p.GOLD)
    hang(c, door, square(c), p.MARBLE)
    c.solid(s.box(c.z + 0.45j, 0.49, 0.05), p.MARBLE, 0.01, 0.08 + veins(c), 0.03)
    c.solid(s.polygon(c.z, [-0.06 - 0.49j, 0.06 - 0.49j, 0.04 - 0.38j, -0.04 - 0.38j]), p.GOLD)


def moss(c: Canvas) -> None:
    opening = pointed(c)
    door = leaves(c, COPPER, 0.05 * c.dabs(4, 0.02))
    tarnish = c.noise(5, 0.03, 0.09) + 0.25 * c.noise(6, 0.006) + 9 * opening + 1.3 + 2 * c.y
    door.wash(p.JADE.light * 0.7, 0.6 * step(0.2, 1, tarnish))
    for inset in (0.06, 0.14):
        door.solid(s.outline(opening + inset, 0.008), p.BRONZE, 0.007, -0.1, 0.01)
    for y in (0.04, 0.16, 0.28, 0.4):
        studs(door, s.mirror(c.z) - complex(0.31, y), p.BRONZE, 0.015)
    door.carve(s.outline(s.leaf((c.z + 0.17j) * 1j, 0.09, 0.055), 0.005), COPPER)
    rings(door, p.BRONZE)
    hang(c, door, opening, p.RUIN, arch_joints(c))
    for i, (x, end) in enumerate(((-0.42, 0.15), (-0.3, -0.22), (0.33, -0.16), (0.43, 0.3))):
        vine(c, x, -0.5, end, i)


def crystal(c: Canvas) -> None:
    opening = pointed(c)
    pewter = p.tones(0x4A4668, 0xA4A0BC, 0xEEEAF8)
    door = leaves(c, pewter, 0.03 * c.dabs(4))
    z = s.mirror(c.z)
    panel(door, s.both(opening + 0.055, 0.085 - z.real, c.y - 0.44), pewter)
    for at, size in ((0.19 - 0.16j, 0.04), (0.22 + 0.31j, 0.05)):
        gem = s.emblem("blue", z - at, size)
        door.solid(gem - 0.01, p.IRON, 0.006, 0.1, 0.012)
        door.solid(gem, p.AMETHYST, size, 0.15, 0)
    pulls(door, p.AMETHYST)
    hang(c, door, opening, p.NIGHT, arch_joints(c))
    for at in (0.444 + 0.305j, 0.444 + 0.045j, 0.39 - 0.19j, 0.23 - 0.39j, -0.46j):
        gem = s.regular(z - at, 4, 0.028)
        c.glow(gem, p.CYAN, 0.015, 0.5)
        c.solid(gem, p.ICE, 0.028, 0.15, 0)


def neon(c: Canvas) -> None:
    opening = chamfered(c)
    gleam = 0.1 * step(0.5, 0.6, np.sin((c.x + c.y * 0.6) * 11 + 2))
    door = leaves(c, p.IRON, gleam + 0.08)
    z = s.mirror(c.z)
    for x in (0.23, 0.3):
        door.tube(s.stroke(z, [x - 0.02j, x + 0.06 + 0.07j, x + 0.16j], 0.007), p.CYAN, 0.012)
    for y in (-0.29, -0.25, 0.37, 0.41):
        door.carve(s.box(z - complex(0.17, y), 0.1, 0.007, 0.007), p.IRON)
    door.tube(s.outline(z.real - 0.02, 0.004), p.ICE.light, 0.015)
    hang(c, door, opening, p.NIGHT)
    c.tube(s.outline(opening - 0.034, 0.011), p.PINK, 0.035)


class Door(NamedTuple):
    paint: Callable[[Canvas], None]
    post: p.Tones
    """What the jamb's post is made of."""
    trim: p.Tones


DOORS = {
    "stone": Door(stone, LIMESTONE, p.IRON),
    "brick": Door(brick, LIMESTONE, SLATE),
    "hedge": Door(hedge, p.WOOD, BIRCH),
    "sand": Door(sand, p.SAND, p.JADE),
    "ice": Door(ice, p.SNOW, p.STEEL),
    "lava": Door(lava, p.STEEL, COPPER),
    "tech": Door(tech, p.IRON, p.GOLD),
    "wood": Door(wood, WALNUT, p.IRON),
    "marble": Door(marble, p.MARBLE, p.GOLD),
    "moss": Door(moss, p.RUIN, COPPER),
    "crystal": Door(crystal, p.NIGHT, p.SILVER),
    "neon": Door(neon, p.NIGHT, p.shades(p.PINK)),
}
