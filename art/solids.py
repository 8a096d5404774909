"""Solids as signed distances: x right, y up from the floor, z towards the viewer."""

import math
from collections.abc import Callable, Sequence
from functools import reduce

import numpy as np

from .fields import Field, Plane, field, plane, repeat, step
from .shapes import box, polygon

Point = tuple[float, float, float]
Solid = Callable[[Field], Field]
"""From points, shaped (3, n), to their distances."""


def column(point: Point) -> Field:
    return field(point)[:, None]


def length(v: Field) -> Field:
    return field(np.sqrt((v * v).sum(axis=0)))


def rotation(yaw: float = 0, pitch: float = 0, roll: float = 0) -> Field:
    """World to model. Yaw turns clockwise seen from above, and pitch tips the top forward."""
    (cy, sy), (cp, sp), (cr, sr) = (
        (math.cos(math.radians(a)), math.sin(math.radians(a))) for a in (yaw, pitch, roll)
    )
    about_y = field([[cy, 0, sy], [0, 1, 0], [-sy, 0, cy]])
    about_x = field([[1, 0, 0], [0, cp, sp], [0, -sp, cp]])
    about_z = field([[cr, -sr, 0], [sr, cr, 0], [0, 0, 1]])
    return about_z @ about_x @ about_y


def placed(solid: Solid, at: Point, yaw: float = 0, pitch: float = 0, roll: float = 0) -> Solid:
    matrix, origin = rotation(yaw, pitch, roll), column(at)
    return lambda q: solid(matrix @ (q - origin))


def ball(at: Point, radius: float) -> Solid:
    centre = column(at)
    return lambda q: length(q - centre) - radius


def egg(at: Point, radii: Point) -> Solid:
    centre, scale = column(at), column(radii)
    return lambda q: (length((q - centre) / scale) - 1) * min(radii)


def limb(a: Point, b: Point, radius: float, end: float | None = None) -> Solid:
    start, axis = column(a), column(b) - column(a)
    taper = 0 if end is None else end - radius

    def distance(q: Field) -> Field:
        t = np.clip(((q - start) * axis).sum(axis=0) / (axis * axis).sum(), 0, 1)
        return field(length(q - start - axis * t) - radius - taper * t)

    return distance


def block(at: Point, half: Point, rounding: float = 0.008) -> Solid:
    centre, size = column(at), column(half) - rounding

    def distance(q: Field) -> Field:
        d = abs(q - centre) - size
        return field(length(np.maximum(d, 0)) + np.minimum(d.max(axis=0), 0) - rounding)

    return distance


def lathe(*profile: tuple[float, float]) -> Solid:
    """Turn (radius, height) pairs, bottom first, about the y axis."""
    points = [complex(*pair) for pair in profile]
    points += [complex(-0.5, profile[-1][1]), complex(-0.5, profile[0][1])]
    return lambda q: polygon(plane(np.hypot(q[0], q[2]), q[1]), points) - 0.004


def hoop(height: float, radius: float, thickness: float) -> Solid:
    return lambda q: np.hypot(np.hypot(q[0], q[2]) - radius, q[1] - height) - thickness


def slab(shape: Callable[[Plane], Field], depth: float, rounding: float) -> Solid:
    """A flat shape given thickness."""

    def distance(q: Field) -> Field:
        a, b = shape(plane(q[0], -q[1])) + rounding, abs(q[2]) - depth + rounding
        outside = np.hypot(np.maximum(a, 0), np.maximum(b, 0))
        return field(outside + np.minimum(np.maximum(a, b), 0) - rounding)

    return distance


def faceted(planes: Sequence[tuple[Point, float]]) -> Solid:
    """The solid behind every plane, each given as a direction and a distance."""
    normals = field([direction for direction, _ in planes])
    normals /= length(normals.T)[:, None]
    offsets = field([[offset] for _, offset in planes])
    return lambda q: (normals @ q - offsets).max(axis=0)


def gem(radius: float, below: float, above: float) -> Solid:
    """A six-sided prism, pointed at both ends."""
    around = [(math.cos(i * math.tau / 6), math.sin(i * math.tau / 6)) for i in range(6)]
    planes = [((x, 0.0, z), radius) for x, z in around]
    planes += [((x, 0.6, z), above * 0.514) for x, z in around]
    planes += [((x, -0.6, z), below * 0.514) for x, z in around]
    return faceted(planes)


def joined(*solids: Solid) -> Solid:
    return lambda q: reduce(np.minimum, (solid(q) for solid in solids))


def blended(softness: float, *solids: Solid) -> Solid:
    """Joined, with the creases filled in."""

    def blend(a: Field, b: Field) -> Field:
        overlap = np.maximum(softness - abs(a - b), 0)
        return field(np.minimum(a, b) - overlap * overlap / (4 * softness))

    return lambda q: reduce(blend, (solid(q) for solid in solids))


def cut(solid: Solid, hole: Solid, rounding: float = 0.004) -> Solid:
    outside = blended(rounding, lambda q: -solid(q), hole)
    return lambda q: -outside(q)


def paired(solid: Solid) -> Solid:
    """What lies to the right, and its mirror image."""
    return lambda q: solid(field([abs(q[0]), q[1], q[2]]))


def around(count: int, solid: Solid) -> Solid:
    """What lies towards the viewer, repeated round the y axis."""

    def distance(q: Field) -> Field:
        angle, radius = repeat(np.arctan2(q[0], q[2]), math.tau / count), np.hypot(q[0], q[2])
        return solid(field([radius * np.sin(angle), q[1], radius * np.cos(angle)]))

    return distance


def drum(radius: float, bottom: float, top: float, rounding: float = 0.004) -> Solid:
    """An upright cylinder."""
    middle, half = (top + bottom) / 2, (top - bottom) / 2
    return lambda q: box(plane(np.hypot(q[0], q[2]), q[1] - middle), radius, half, rounding)


def front(q: Field, x: float = 0, y: float = 0) -> Plane:
    """Points as flat shapes see them from the front, about (x, y)."""
    return plane(q[0] - x, y - q[1])


def painted(shape: Field) -> Field:
    """1 inside a shape and 0 outside it, for a pattern."""
    return step(0.0007, -0.0007, shape)
