"""Ray-marches solids into a billboard one cell wide and high."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from .canvas import Canvas
from .fields import Field, field, ramp, step
from .noise import blur
from .palette import INK, Tones
from .shapes import ellipse
from .solids import Solid, column, joined, length, rotation

LIGHT = column((-0.42, 0.72, 0.55))
GLINT = column((-0.26, 0.42, 0.87))
DEPTH = 0.5
TOUCH = 0.0008


class Part(NamedTuple):
    solid: Solid
    tones: Tones
    gloss: float = 0.1
    pattern: Callable[[Field], Field] | None = None
    """Added to the tone at each point."""


def march(scene: Solid, origins: Field, direction: Field) -> Field:
    """How far each ray travels; more than twice DEPTH for a miss."""
    travelled = field(np.zeros(origins.shape[1]))
    live = np.arange(len(travelled))
    for _ in range(70):
        gap = scene(origins[:, live] + direction * travelled[live])
        travelled[live] += gap * 0.95
        live = live[(gap > TOUCH) & (travelled[live] < 2 * DEPTH)]
        if not len(live):
            break
    return travelled


def shade(parts: Sequence[Part], points: Field, view: Field) -> Field:
    scene = joined(*(part.solid for part in parts))
    gaps = np.array([part.solid(points) for part in parts])
    nudges = [column(axis) * 0.001 for axis in ((1, 0, 0), (0, 1, 0), (0, 0, 1))]
    normal = field([scene(points + nudge) - scene(points - nudge) for nudge in nudges])
    normal /= length(normal) + 1e-9
    seen = view.T @ normal
    openness = np.clip(scene(points + normal * 0.03) / 0.03, 0, 1)
    sunlit = np.clip(scene(points + normal * 0.01 + view @ LIGHT * 0.05) / 0.025, 0, 1)
    diffuse = step(-0.35, 1, (seen * LIGHT).sum(axis=0)) * (0.7 + 0.3 * sunlit)
    rim = step(0.55, 1, seen[0] - 0.2 * seen[1])
    tone = 0.16 + 0.6 * diffuse + 0.16 * rim - 0.22 * (1 - openness)
    glint = step(0.93, 0.985, (seen * GLINT).sum(axis=0))
    colours = field(np.zeros((points.shape[1], 3)))
    for i, part in enumerate(parts):
        own = gaps.argmin(axis=0) == i
        base = ramp(tone[own] + (part.pattern(points[:, own]) if part.pattern else 0), *part.tones)
        colours[own] = base + (1 - base) * (glint[own] * part.gloss)[:, None]
    return colours


def render(
    c: Canvas, parts: Sequence[Part], yaw: float = 0, pitch: float = 8, lift: float = 0.03
) -> None:
    """Draw `parts` with a thin dark outline. `lift` keeps the near edge of a base in the frame."""
    view = rotation(yaw=yaw) @ rotation(pitch=pitch)
    x, y = c.x.ravel(), 0.5 - lift - c.y.ravel()
    origins = view @ field([x, y, np.full_like(x, DEPTH)])
    direction = view @ column((0, 0, -1))
    travelled = march(joined(*(part.solid for part in parts)), origins, direction)
    hit = travelled < 2 * DEPTH
    layer = field(np.zeros((len(x), 4)))
    layer[hit, :3] = shade(parts, origins[:, hit] + direction * travelled[hit], view)
    layer[hit, 3] = 1
    layer = layer.reshape(c.rgba.shape)
    spread = blur(np.pad(layer[..., 3], 8), 1.2, 1.2)[8:-8, 8:-8]
    c.wash(INK, 0.75 * step(0.03, 0.25, spread))
    c.wash(layer[..., :3], layer[..., 3])


def standing(parts: Sequence[Part], footprint: float, yaw: float = 0, size: int = 128) -> Canvas:
    """A model on its contact shadow."""
    c = Canvas(size)
    c.wash(INK, 0.4 * step(0.004, -0.02, ellipse(c.z - 0.466j, footprint, 0.031)))
    render(c, parts, yaw)
    return c
