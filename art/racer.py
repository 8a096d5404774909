"""The racer's body: a small helmeted robot, in greys so that the renderer can tint it.

Each piece faces +z and has its origin at the joint that it turns about. All are symmetrical, so
that one side's limbs serve for the other, and a mirrored frame is still right.
"""

import numpy as np

from . import shapes as s
from .fields import Field, field, plane, repeat, step
from .palette import tones
from .render import Part, posed
from .solids import (
    ball,
    blended,
    block,
    cut,
    drum,
    egg,
    front,
    hoop,
    joined,
    lathe,
    limb,
    painted,
    paired,
    placed,
    slab,
)

SHELL = tones(0x505050, 0xD8D8D8, 0xF6F6F6)
TRIM = tones(0x282828, 0x8A8A8A, 0xD8D8D8)
SUIT = tones(0x080808, 0x303030, 0x747474)
SCREEN = tones(0x000000, 0x808080, 0xFFFFFF)
LAMP = tones(0xE0E0E0, 0xFFFFFF, 0xFFFFFF)

THIGH, SHIN, UPPER_ARM = 0.126, 0.119, 0.08


def ribs(q: Field) -> Field:
    return field(0.13 * np.cos(q[1] * 430))


def head() -> list[Part]:
    dome = blended(
        0.025,
        egg((0, 0.118, 0), (0.134, 0.122, 0.132)),
        egg((0, 0.05, 0.035), (0.095, 0.042, 0.088)),
    )

    def window(q: Field) -> Field:
        # Measured round the helmet, so that the visor shows from the side too.
        across = np.arctan2(abs(q[0]), q[2]) * 0.13
        return s.box(plane(across, q[1] - 0.112), 0.142, 0.055 - 0.3 * across**2, 0.045)

    def face(q: Field) -> Field:
        z = s.mirror(front(q, 0, 0.112))
        eyes = s.both(
            s.box(z - 0.046, 0.0175, 0.029, 0.0175), -0.026 - z.imag - 0.3 * (z.real - 0.046)
        )
        smile = s.both(s.ring(z - 0.017j, 0.021, 0.0028), 0.029 - z.imag)
        lit = s.union(eyes, smile)
        sky = 0.2 * painted(window(q) + 0.014) * step(0.135, 0.165, q[1])
        return field(-0.62 + sky + 2 * painted(lit) + 0.28 * step(0.016, -0.004, lit))

    def livery(q: Field) -> Field:
        stripes = painted(s.outline(abs(q[0]) - 0.033, 0.011)) * painted(0.092 - q[1])
        rear = painted(q[2] + 0.02)
        seam = painted(s.outline(q[1] - 0.087, 0.0016)) * rear
        vents = s.both(
            s.box(plane(repeat(q[0], 0.02), q[1] - 0.062), 0.0048, 0.014, 0.004), abs(q[0]) - 0.05
        )
        grille = s.both(
            s.box(plane(repeat(q[0], 0.014), q[1] - 0.036), 0.003, 0.008, 0.003), abs(q[0]) - 0.021
        )
        return field(
            -0.55 * stripes - 0.6 * seam - painted(vents) * rear - painted(grille) * (1 - rear)
        )

    def ear(part: Part) -> Part:
        return part._replace(solid=paired(placed(part.solid, (0.118, 0.108, -0.014), roll=90)))

    blade = slab(
        lambda z: (
            s.polygon(z, [0.015 + 0.012j, -0.03 + 0.014j, -0.094 - 0.072j, -0.005 - 0.03j]) - 0.005
        ),
        0.008,
        0.007,
    )
    return [
        Part(cut(dome, lambda q: np.maximum(window(q), -dome(q) - 0.02)), SHELL, 0.8, livery),
        Part(lambda q: np.maximum(dome(q) + 0.002, window(q)), SCREEN, 0.12, face),
        Part(lambda q: np.hypot(dome(q), window(q)) - 0.0065, TRIM, 0.6),
        Part(egg((0, 0.15, -0.02), (0.014, 0.104, 0.126)), SHELL, 0.8),
        ear(Part(drum(0.044, -0.02, 0.022, 0.01), SUIT, 0.4)),
        ear(Part(joined(hoop(0.025, 0.029, 0.007), drum(0.013, 0, 0.031)), SHELL, 0.7)),
        Part(paired(placed(blade, (0.136, 0.132, -0.022), yaw=76)), TRIM, 0.7),
    ]


def pack(thrust: float) -> list[Part]:
    """Two jets either side of a case. `thrust` is the length of their flames."""

    def chevrons(q: Field) -> Field:
        z = s.mirror(front(q))
        marks = s.union(
            *(
                s.stroke(z, [y * 1j, 0.018 + (y + 0.015) * 1j], 0.0042)
                for y in (-0.03, -0.009, 0.012)
            )
        )
        return field(-0.5 + 2 * painted(marks) + 0.2 * step(0.008, 0, marks))

    def chequers(q: Field) -> Field:
        squares = s.chequer(plane(np.arctan2(abs(q[0]) - 0.068, -q[2]) / np.pi * 0.07, q[1]), 0.014)
        return field(-0.9 * squares * painted(abs(q[1] - 0.014) - 0.014))

    def jet(part: Part) -> Part:
        return part._replace(solid=paired(placed(part.solid, (0.068, 0, 0))))

    parts = [
        Part(block((0, 0.004, 0), (0.048, 0.064, 0.04), 0.02), SHELL, 0.6),
        Part(block((0, 0.006, -0.036), (0.03, 0.045, 0.008), 0.008), SCREEN, 0, chevrons),
        jet(Part(limb((0, -0.03, 0), (0, 0.042, 0), 0.031), SHELL, 0.8, chequers)),
        jet(Part(joined(hoop(-0.03, 0.029, 0.005), ball((0, 0.07, 0), 0.011)), TRIM, 0.7)),
        jet(Part(lathe((0.025, -0.08), (0.022, -0.068), (0.013, -0.052)), SUIT, 0.6)),
    ]
    if thrust:
        parts.append(
            jet(Part(limb((0, -0.085, 0), (0, -0.085 - thrust, -thrust * 0.5), 0.018, 0.002), LAMP))
        )
    return parts


def torso(thrust: float) -> list[Part]:
    def plating(q: Field) -> Field:
        z = s.mirror(front(q))
        straps = s.stroke(z, [0.052 - 0.2j, 0.06 - 0.13j, 0.09 - 0.09j], 0.009)
        seam = s.stroke(z, [-0.078j, 0.03 - 0.082j, 0.07 - 0.108j], 0.0014)
        return field(-0.5 * painted(straps) - 0.4 * painted(seam))

    chest = blended(
        0.03,
        block((0, 0.135, 0), (0.088, 0.048, 0.062), 0.042),
        egg((0, 0.1, 0.006), (0.07, 0.045, 0.06)),
    )
    hips = block((0, 0.028, 0), (0.071, 0.03, 0.057), 0.03)
    badge = [
        Part(hoop(0, 0.024, 0.0055), TRIM, 0.7),
        Part(drum(0.024, -0.01, 0.001), SUIT),
        Part(egg((0, 0, 0), (0.014, 0.007, 0.014)), LAMP),
    ]
    return [
        Part(chest, SHELL, 0.7, plating),
        Part(
            joined(egg((0, 0.05, 0), (0.06, 0.07, 0.05)), drum(0.038, 0.17, 0.22)), SUIT, 0.2, ribs
        ),
        Part(hoop(0.186, 0.05, 0.013), TRIM, 0.5),
        Part(hips, SUIT, 0.2),
        Part(lambda q: np.maximum(hips(q) - 0.005, abs(q[1] - 0.03) - 0.011), TRIM, 0.5),
        Part(block((0, 0.03, 0.062), (0.019, 0.014, 0.008), 0.006), SHELL, 0.8),
        *posed(badge, (0, 0.13, 0.066), pitch=90),
        *posed(pack(thrust), (0, 0.125, -0.092)),
    ]


def upper_arm() -> list[Part]:
    pad = cut(ball((0, 0, 0), 0.041), lambda q: q[1] + 0.02, 0.008)
    return [
        Part(pad, SHELL, 0.7, lambda q: -0.42 * painted(abs(q[1] + 0.006) - 0.004)),
        Part(limb((0, 0, 0), (0, -UPPER_ARM, 0), 0.021), SUIT, 0.2, ribs),
    ]


def forearm(side: int) -> list[Part]:
    """With a gloved fist, whose palm faces the body."""
    fingers = [
        limb((side * 0.01, -0.106, z), (side * -0.013, -0.108, z), 0.0105)
        for z in (-0.017, 0, 0.017)
    ]
    thumb = limb((side * -0.004, -0.078, 0.02), (side * -0.014, -0.096, 0.03), 0.0105)
    return [
        Part(ball((0, 0, 0), 0.025), TRIM, 0.6),
        Part(lathe((0.028, -0.058), (0.027, -0.04), (0.02, -0.016)), SHELL, 0.7),
        Part(hoop(-0.063, 0.024, 0.007), SUIT, 0.3),
        Part(
            joined(block((side * 0.003, -0.088, 0), (0.021, 0.022, 0.027), 0.016), *fingers, thumb),
            SHELL,
            0.3,
        ),
    ]


def thigh() -> list[Part]:
    plate = lathe((0.028, -0.095), (0.034, -0.05), (0.034, -0.025))
    return [
        Part(limb((0, 0, 0), (0, -THIGH, 0), 0.033, 0.023), SUIT, 0.2, ribs),
        Part(plate, SHELL, 0.7, lambda q: -0.42 * painted(abs(q[2]) - 0.006)),
    ]


def shin() -> list[Part]:
    guard = lathe((0.025, -0.1), (0.031, -0.05), (0.029, -0.035), (0.022, -0.022))
    return [
        Part(limb((0, 0, 0), (0, -SHIN, 0), 0.026, 0.022), SUIT, 0.3),
        Part(
            joined(
                egg((0, -0.002, 0.019), (0.024, 0.026, 0.017)),
                placed(drum(0.012, -0.03, 0.03), (0, 0, 0), roll=90),
            ),
            TRIM,
            0.7,
        ),
        Part(guard, SHELL, 0.7, lambda q: -0.42 * painted(abs(q[0]) - 0.005) * painted(q[2])),
    ]


def shoe() -> list[Part]:
    def laces(q: Field) -> Field:
        bars = s.both(abs(repeat(q[2], 0.014)) - 0.003, abs(q[0]) - 0.016, abs(q[2] - 0.042) - 0.02)
        flash = s.both(
            s.stroke(plane(q[2], q[1]), [-0.025 - 0.008j, -0.005 - 0.022j, 0.04 - 0.024j], 0.0035),
            0.02 - abs(q[0]),
        )
        return field(-0.55 * painted(s.union(bars, flash)))

    def tread(q: Field) -> Field:
        bars = abs(repeat(q[2] + 0.6 * abs(q[0]), 0.022)) - 0.005
        return field(0.6 * painted(s.both(bars, abs(q[0]) - 0.027, q[1] + 0.046)))

    def outline(q: Field) -> Field:
        return s.box(plane(q[0], q[2] - 0.024), 0.04, 0.068, 0.035)

    upper = blended(
        0.02,
        egg((0, -0.018, -0.002), (0.035, 0.036, 0.038)),
        egg((0, -0.03, 0.045), (0.037, 0.026, 0.044)),
    )
    return [
        Part(cut(upper, lambda q: q[1] + 0.04), SHELL, 0.6, laces),
        Part(
            lambda q: s.box(
                plane(np.maximum(outline(q) + 0.02, 0), q[1] + 0.042), 0.02, 0.008, 0.005
            ),
            SUIT,
            0.1,
            tread,
        ),
        Part(hoop(0.012, 0.026, 0.007), TRIM, 0.4),
    ]
