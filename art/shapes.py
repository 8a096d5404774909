"""Flat shapes as signed distances, negative inside."""

import cmath
import math
from collections.abc import Sequence
from functools import reduce
from itertools import pairwise

import numpy as np

from .fields import Field, Plane, field, plane


def turn(degrees: float) -> complex:
    return cmath.rect(1, math.radians(degrees))


def frame(z: Plane, origin: complex, degrees: float = 0, unit: float = 1) -> Plane:
    """Positions as seen from a moved, turned and scaled pair of axes."""
    local = (z - origin) / (turn(degrees) * unit)
    return plane(local.real, local.imag)


def mirror(z: Plane) -> Plane:
    return plane(abs(z.real), z.imag)


def corners(z: Plane) -> Plane:
    return plane(abs(z.real), abs(z.imag))


def spokes(z: Plane, count: int) -> Plane:
    """Repeat what lies along the positive x axis round the origin, one copy pointing up."""
    sector = math.tau / count
    angle = (np.angle(z * 1j) + sector / 2) % sector - sector / 2
    return plane(abs(z) * np.cos(angle), abs(z) * np.sin(angle))


def union(*shapes: Field) -> Field:
    return field(reduce(np.minimum, shapes))


def both(*shapes: Field) -> Field:
    return field(reduce(np.maximum, shapes))


def outline(shape: Field, radius: float) -> Field:
    return field(abs(shape) - radius)


def circle(z: Plane, radius: float) -> Field:
    return field(abs(z) - radius)


def ring(z: Plane, radius: float, thickness: float) -> Field:
    return outline(circle(z, radius), thickness)


def ellipse(z: Plane, a: float, b: float) -> Field:
    k = np.hypot(z.real / a, z.imag / b) + 1e-6
    return field(k * (k - 1) / (np.hypot(z.real / a**2, z.imag / b**2) + 1e-6))


def box(z: Plane, a: Field | float, b: Field | float, rounding: float = 0) -> Field:
    x, y = abs(z.real) - a + rounding, abs(z.imag) - b + rounding
    outside = np.hypot(np.maximum(x, 0), np.maximum(y, 0))
    return field(outside + np.minimum(np.maximum(x, y), 0) - rounding)


def band(z: Plane, top: float, bottom: float) -> Field:
    return both(top - z.imag, z.imag - bottom)


def arch(z: Plane, radius: float, drop: float) -> Field:
    """A half circle about the origin, on straight sides that reach down to `drop`."""
    return both(circle(plane(z.real, np.minimum(z.imag, 0)), radius), z.imag - drop)


def leaf(z: Plane, length: float, width: float) -> Field:
    """A lens along the x axis, from its half length and half width."""
    radius = (length**2 + width**2) / (2 * width)
    return circle(corners(z) + 1j * (radius - width), radius)


def stroke(z: Plane, points: Sequence[complex], radius: float = 0) -> Field:
    def segment(a: complex, b: complex) -> Field:
        along = np.clip(((z - a) / (b - a)).real, 0, 1)
        return field(abs(z - a - along * (b - a)))

    return union(*(segment(a, b) for a, b in pairwise(points))) - radius


def polygon(z: Plane, points: Sequence[complex]) -> Field:
    loop = [*points, points[0]]
    inside = np.zeros(z.shape, dtype=bool)
    for a, b in pairwise(loop):
        if a.imag != b.imag:
            crossing = a.real + (z.imag - a.imag) * (b.real - a.real) / (b.imag - a.imag)
            inside ^= ((a.imag > z.imag) != (b.imag > z.imag)) & (z.real < crossing)
    distance = stroke(z, loop)
    return field(np.where(inside, -distance, distance))


def regular(z: Plane, sides: int, radius: float) -> Field:
    return polygon(z, [radius * turn(360 * i / sides - 90) for i in range(sides)])


def star(z: Plane, points: int, outer: float, inner: float) -> Field:
    radii = [outer, inner] * points
    return polygon(z, [r * turn(180 * i / points - 90) for i, r in enumerate(radii)])


def chequer(z: Plane, size: float) -> Field:
    return field((np.floor(z.real / size) + np.floor(z.imag / size)) % 2)


def emblem(colour: str, z: Plane, size: float) -> Field:
    """The shape that stands for a key colour, about `size` in radius."""
    u = z / size
    match colour:
        case "gold":
            shape = circle(u, 0.9)
        case "red":
            shape = regular(u - 0.18j, 3, 1.02) - 0.07
        case "green":
            shape = box(u, 0.78, 0.78, 0.08)
        case "blue":
            shape = polygon(u, [-1.02j, 0.76, 1.02j, -0.76]) - 0.05
        case "purple":
            shape = star(u - 0.06j, 5, 1.06, 0.48) - 0.04
        case "cyan":
            shape = regular(u * 1j, 6, 0.96) - 0.03
        case "orange":
            shape = union(box(u, 0.95, 0.33, 0.06), box(u, 0.33, 0.95, 0.06))
        case "white":
            shape = both(circle(u, 0.95), -circle(u - (0.48 - 0.24j), 0.76))
        case _:
            raise ValueError(f"no emblem for {colour}")
    return shape * size
