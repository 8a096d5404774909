"""Ray-marches solids into a billboard. Each part is marched only within its bounding box."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from .canvas import Canvas
from .fields import Field, field, ramp, step
from .noise import blur
from .palette import INK, Tones
from .solids import Point, Solid, column, length, placed

SIDE_LIGHT = (-0.45, 0.68, 0.58)
FRONT_LIGHT = (0.0, 0.7, 0.71)
TOUCH = 0.0002
FAR = -1.0
"""The depth of a ray that meets nothing."""
GRID_STEP = 0.04
GRID = field(np.mgrid[-0.52:0.53:GRID_STEP, -0.4:1.05:GRID_STEP, -0.4:0.41:GRID_STEP]).reshape(
    3, -1
)
"""The points at which parts are looked for, to bound them."""
OUTLINE = 0.92
"""The width of a line, in pixels."""


class Part(NamedTuple):
    solid: Solid
    tones: Tones
    gloss: float = 0.1
    pattern: Callable[[Field], Field] | None = None
    """Added to the tone at each point."""


def posed(
    parts: Sequence[Part], at: Point, yaw: float = 0, pitch: float = 0, roll: float = 0
) -> list[Part]:
    """`parts` moved and turned together, with their patterns."""
    return [
        part._replace(
            solid=placed(part.solid, at, yaw, pitch, roll),
            pattern=part.pattern and placed(part.pattern, at, yaw, pitch, roll),
        )
        for part in parts
    ]


class Bounded:
    """A part, and a box round it."""

    def __init__(self, part: Part) -> None:
        near = GRID[:, part.solid(GRID) < GRID_STEP * 0.87]
        self.part = part
        self.low: Field = near.min(axis=1, keepdims=True) - GRID_STEP / 2
        self.high: Field = near.max(axis=1, keepdims=True) + GRID_STEP / 2

    def march(self, starts: Field, axis: int, sign: int) -> Field:
        """Where on `axis` each ray along it meets the part, or NaN."""
        points = starts.copy()
        entry, leave = (self.low, self.high)[::sign]
        points[axis] = entry[axis]
        met = field(np.full(points.shape[1], np.nan))
        live = np.arange(len(met))
        for _ in range(80):
            gap = self.part.solid(points)
            points[axis] += sign * gap * 0.95
            touching = gap < TOUCH
            met[live[touching]] = points[axis, touching]
            going = ~touching & (sign * (leave[axis] - points[axis]) > 0)
            points, live = points[:, going], live[going]
            if not len(live):
                break
        return met

    def lowest(self) -> float:
        x, z = np.meshgrid(*(np.arange(self.low[i, 0], self.high[i, 0], 0.004) for i in (0, 2)))
        met = self.march(field([x.ravel(), x.ravel() * 0, z.ravel()]), 1, 1)
        return float(np.nan_to_num(met, nan=1).min())


def openness(scene: Sequence[Bounded], points: Field, reach: float) -> Field:
    """The distance to the nearest part: 0 at its surface, 1 at `reach` or more."""
    gap = field(np.full(points.shape[1], reach))
    for item in scene:
        near = ((points > item.low - reach / 2) & (points < item.high + reach / 2)).all(axis=0)
        gap[near] = np.minimum(gap[near], item.part.solid(points[:, near]))
    return field(np.clip(gap / reach, 0, 1))


def shade(scene: Sequence[Bounded], owner: Field, points: Field, light: Field) -> Field:
    owned = [(item.part, np.flatnonzero(owner == i)) for i, item in enumerate(scene)]
    normal = np.zeros_like(points)
    for part, own in owned:
        for corner in ((1, 1, 1), (1, -1, -1), (-1, 1, -1), (-1, -1, 1)):
            normal[:, own] += column(corner) * part.solid(points[:, own] + column(corner) * 0.0005)
    normal /= length(normal) + 1e-9

    ambient = sum(openness(scene, points + normal * far, far * 0.85) for far in (0.008, 0.028)) / 2
    sunlit = np.min(
        [
            openness(scene, points + normal * 0.006 + light * far, 0.004 + far * 0.2)
            for far in (0.012, 0.028, 0.055)
        ],
        axis=0,
    )
    diffuse = step(-0.4, 1.05, (normal * light).sum(axis=0)) * (0.62 + 0.38 * sunlit)
    rim = step(0.55, 0.1, normal[2]) * step(0.5, -0.2, (normal * light).sum(axis=0))
    tone = 0.17 + 0.58 * diffuse + 0.15 * rim * ambient - 0.26 * (1 - ambient)
    halfway = light + column((0, 0, 1))
    aim = (normal * halfway / length(halfway)).sum(axis=0)
    glint = (0.25 * step(0.86, 1, aim) + 0.75 * step(0.975, 0.988, aim)) * sunlit
    # What is glossy reflects a dark horizon under a bright sky.
    skyward = 2 * normal[1] * normal[2] - 0.5 * normal[0] * light[0]
    mirror = 0.1 * step(-0.1, 0.1, skyward) - 0.16 * step(0.45, 0, abs(skyward + 0.35))

    colours = field(np.zeros((points.shape[1], 3)))
    for part, own in owned:
        pattern = part.pattern(points[:, own]) if part.pattern else 0
        base = ramp(tone[own] + mirror[own] * part.gloss**2 + pattern, *part.tones)
        colours[own] = base + (1 - base) * (glint[own] * part.gloss)[:, None]
    return colours


def spread(values: Field, radius: float) -> Field:
    """A blur that doesn't wrap."""
    return blur(np.pad(values, 16), radius, radius)[16:-16, 16:-16]


def render(
    c: Canvas,
    parts: Sequence[Part],
    yaw: float = 0,
    pitch: float = 8,
    lift: float | None = None,
    light: Point = SIDE_LIGHT,
    cells: float = 1,
) -> None:
    """Draw `parts` with thin dark outlines, on a canvas that is `cells` high.

    The origin is `lift` above the bottom edge. Without one, the lowest point touches that edge.
    """
    scene = [Bounded(part) for part in posed(posed(parts, (0, 0, 0), yaw), (0, 0, 0), pitch=pitch)]
    if lift is None:
        floor = min(item.high[1, 0] for item in scene)
        lift = -min(item.lowest() for item in scene if item.low[1, 0] < floor)
    x, y = c.x * cells, (0.5 - c.y) * cells - lift
    depth, owner = np.full_like(x, FAR), np.full_like(x, -1)
    for i, item in enumerate(scene):
        within = (x > item.low[0]) & (x < item.high[0]) & (y > item.low[1]) & (y < item.high[1])
        met = item.march(field([x[within], y[within], depth[within]]), 2, -1)
        owner[within] = np.where(met > depth[within], i, owner[within])
        depth[within] = np.fmax(met, depth[within])

    hit = depth > FAR
    colours = field(np.zeros((*x.shape, 3)))
    colours[hit] = shade(scene, owner[hit], field([x[hit], y[hit], depth[hit]]), column(light))
    # A line is drawn on whatever lies just beside and well behind something else, beyond what
    # its own slope accounts for.
    width = OUTLINE * c.supersample
    behind = field(np.zeros(x.shape))
    for axis in (0, 1):
        for sign in (1, -1):
            beside, opposite = (np.roll(depth, way * round(width), axis) for way in (sign, -sign))
            slope = np.clip(depth - opposite, 0, 0.04) * (opposite > FAR)
            behind = np.maximum(behind, step(0.014, 0.03, beside - depth - slope))
    colours += (INK * 0.8 - colours) * 0.6 * spread(behind * hit, width * 0.3)[..., None]
    c.wash(INK, 0.9 * step(0.04, 0.22, spread(field(hit), width)))
    c.wash(colours, field(hit))
