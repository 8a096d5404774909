"""The racer's poses, and the sheet of them."""

import math
from typing import NamedTuple

import numpy as np

from . import racer
from .canvas import Canvas
from .fields import Field, field
from .render import FRONT_LIGHT, Part, posed, render

WIDTH, HEIGHT, TEXELS_PER_CELL = 192, 320, 384
HEADINGS = (0, 45, 90, 135, 180)


class Limbs(NamedTuple):
    """One side's angles in degrees: thigh and arm swung forward, joints bent, toe pointed down."""

    thigh: float
    knee: float
    toe: float
    arm: float
    elbow: float


STAND = Limbs(3, 5, 0, -6, 24)
RUN = (
    Limbs(30, 12, -14, -58, 72),
    Limbs(22, 46, 0, -36, 76),
    Limbs(-8, 26, 12, 6, 88),
    Limbs(-31, 12, 50, 42, 98),
    Limbs(-24, 64, 100, 50, 100),
    Limbs(-10, 108, 125, 26, 94),
    Limbs(40, 108, 70, -16, 80),
    Limbs(64, 68, 8, -52, 72),
)
"""From the heel's landing, through the push and the kick behind, to the reach forward."""


def leg(side: int, pose: Limbs, splay: float) -> list[Part]:
    foot = posed(racer.shoe(), (0, 0, 0), -side * splay * 3, roll=side * splay)
    foot = posed(foot, (0, -racer.SHIN, 0), pitch=pose.toe + pose.thigh - pose.knee)
    lower = posed(racer.shin() + foot, (0, -racer.THIGH, 0), pitch=pose.knee)
    hip = (side * 0.048, 0, 0)
    return posed(racer.thigh() + lower, hip, pitch=-pose.thigh, roll=-side * splay)


def arm(side: int, pose: Limbs) -> list[Part]:
    lower = posed(racer.forearm(side), (0, -racer.UPPER_ARM, 0), pitch=-pose.elbow)
    return posed(
        racer.upper_arm() + lower, (side * 0.112, 0.15, 0), pitch=-pose.arm, roll=-side * 19
    )


def model(stride: int | None) -> list[Part]:
    """The racer at a step of the run cycle, or standing."""
    if stride is None:
        poses, lean, twist, sway, thrust, splay = (STAND, STAND), 0.0, 0.0, 0.0, 0.0, 4.0
    else:
        angle = math.tau * stride / len(RUN)
        poses = RUN[stride], RUN[stride - len(RUN) // 2]
        lean, twist, sway = (
            14 + 2 * math.sin(2 * angle),
            11 * math.cos(angle + 0.3),
            3 * math.sin(angle + 0.6),
        )
        thrust, splay = (0.04, 0.028, 0.05, 0.062)[stride % 4], 1
    head = posed(racer.head(), (0, 0.194, 0.004), twist * 0.75, -lean * 0.65, -sway * 0.4)
    body = racer.torso(thrust) + head + arm(1, poses[0]) + arm(-1, poses[1])
    parts = (
        posed(body, (0, 0, 0), -twist, lean, sway)
        + leg(1, poses[0], splay)
        + leg(-1, poses[1], splay)
    )
    return posed(parts, (0, 0.28, 0))


def frame(stride: int | None, heading: float) -> Field:
    c = Canvas(HEIGHT, WIDTH, supersample=3)
    render(c, model(stride), heading, 0, light=FRONT_LIGHT, cells=HEIGHT / TEXELS_PER_CELL)
    pixels = c.pixels()
    # The ink is not quite grey. A faint fringe would be a blur up close.
    pixels[..., :3] = pixels[..., :3].mean(axis=2, keepdims=True)
    alpha = pixels[..., 3:]
    return field(
        pixels * np.round(np.clip((alpha - 0.05) / 0.8, 0, 1) * 8) / 8 / np.maximum(alpha, 1e-6)
    )


def sheet() -> Field:
    strides = (None, *range(len(RUN)))
    return np.vstack([np.hstack([frame(i, heading) for heading in HEADINGS]) for i in strides])


def portrait() -> Field:
    """The racer standing and facing the viewer, in a square that is one cell wide."""
    figure = frame(None, HEADINGS[0])
    height, width = figure.shape[:2]
    beside = (TEXELS_PER_CELL - width) // 2
    return np.pad(figure, ((TEXELS_PER_CELL - height, 0), (beside, beside), (0, 0)))
