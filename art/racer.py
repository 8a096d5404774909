"""The racer: a small helmeted robot, in greys so that the renderer can tint it."""

import math

import numpy as np

from .fields import Field, field
from .palette import tones
from .render import Part, standing
from .solids import Point, Solid, ball, block, egg, joined, limb, placed

SHELL = tones(0x7C7C84, 0xECECEE, 0xFFFFFF)
TRIM = tones(0x48484E, 0x9C9CA2, 0xD0D0D4)
JOINT = tones(0x0A0A0E, 0x1C1C22, 0x3C3C46)
LAMP = tones(0xFFFFFF, 0xFFFFFF, 0xFFFFFF)


def swing(start: Point, reach: float, degrees: float, out: float = 0) -> Point:
    """The end of a bone that hangs from `start`, swung forward."""
    angle = math.radians(degrees)
    return start[0] + out, start[1] - reach * math.cos(angle), start[2] + reach * math.sin(angle)


def side(sign: int, stride: int, bob: float) -> tuple[list[Solid], list[Solid]]:
    """One leg and arm, as shells and joints. Only row 2 lifts a passing foot, as row 0 stands."""
    thigh, shin, foot = ((4, -4, 0), (58, 8, -14), (4, -4, 0), (-32, -88, 68))[stride]
    if sign > 0 and stride == 0:
        thigh, shin, foot = 38, -62, 35
    hip = (sign * 0.056, 0.245 + bob, 0.0)
    knee = swing(hip, 0.1, thigh, sign * 0.006)
    ankle = swing(knee, 0.105, shin)
    upper = (-6, -52, -2, 42)[stride]
    shoulder = (sign * 0.125, 0.405 + bob, 0.012)
    elbow = swing(shoulder, 0.085, upper, sign * 0.03)
    hand = swing(elbow, 0.08, upper + (55, 70, 60, 80)[stride], sign * 0.004)
    boot = placed(block((0, -0.012, 0.02), (0.042, 0.029, 0.064), 0.027), ankle, pitch=foot)
    shells = [
        limb(knee, ankle, 0.034, 0.04),
        boot,
        ball(shoulder, 0.044),
        limb(elbow, hand, 0.027, 0.038),
    ]
    return shells, [limb(hip, knee, 0.032, 0.027), limb(shoulder, elbow, 0.023)]


def model(row: int) -> list[Part]:
    bob, lean = (0.012, 11) if row % 2 else (0.0, 4)
    left, right = side(-1, row, bob), side(1, (row + 2) % 4, bob)

    def body(*solids: Solid) -> Solid:
        return placed(joined(*solids), (0, 0.25 + bob, 0), pitch=lean)

    def pair(x: float, y: float, z: float, radii: Point) -> Solid:
        return joined(egg((x, y, z), radii), egg((-x, y, z), radii))

    helmet = egg((0, 0.315, 0), (0.148, 0.13, 0.14))
    chest = block((0, 0.115, 0), (0.095, 0.085, 0.072), 0.06)
    pack = [limb((x, 0.075, -0.1), (x, 0.16, -0.1), 0.04) for x in (-0.042, 0.042)]
    nozzles = [limb((x, 0.025, -0.1), (x, 0.05, -0.1), 0.027) for x in (-0.042, 0.042)]
    visor = block((0, 0.305, 0.068), (0.118, 0.078, 0.082), 0.07)
    crest = egg((0, 0.345, -0.018), (0.055, 0.115, 0.138))
    hips = egg((0, 0.015, 0), (0.085, 0.05, 0.062))
    eyes = pair(0.047, 0.312, 0.144, (0.019, 0.029, 0.011))
    return [
        Part(joined(body(helmet, chest), *left[0], *right[0]), SHELL, 0.7),
        Part(body(crest, pair(0.14, 0.3, -0.005, (0.028, 0.05, 0.05)), *pack), TRIM, 0.4),
        Part(
            joined(
                body(hips, egg((0, 0.125, 0.066), (0.036, 0.036, 0.012)), *nozzles),
                *left[1],
                *right[1],
            ),
            JOINT,
        ),
        Part(body(visor), JOINT, 0.25),
        Part(body(eyes, ball((0, 0.125, 0.068), 0.018)), LAMP),
    ]


def firmed(pixels: Field) -> Field:
    """Without the faint fringe, which is a blur up close and has to be blended in a crowd."""
    alpha = pixels[..., 3:]
    return field(pixels * np.clip((alpha - 0.15) / 0.7, 0, 1) / np.maximum(alpha, 1e-6))


def sheet() -> Field:
    rows = [[standing(model(row), 0.17, 45 * i).pixels() for i in range(8)] for row in range(4)]
    return firmed(np.vstack([np.hstack(row) for row in rows]))
