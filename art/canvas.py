"""A supersampled picture, and the brushes that give all the art one style."""

import copy
from collections.abc import Iterator

import numpy as np

from .fields import Field, Plane, field, plane, ramp, step
from .noise import noise
from .palette import INK, Tones


class Canvas:
    """Premultiplied RGBA, one unit high, with the origin of `z` at its centre."""

    def __init__(
        self, height: int, width: int | None = None, tiles: bool = False, supersample: int = 2
    ) -> None:
        rows, columns = height * supersample, (width or height) * supersample
        y, x = np.mgrid[:rows, :columns] + 0.5
        self.z: Plane = plane((x - columns / 2) / rows, y / rows - 0.5)
        self.rgba: Field = field(np.zeros((rows, columns, 4)))
        self.sample = 1 / rows
        self.tiles = tiles
        self.supersample = supersample

    @property
    def x(self) -> Field:
        return field(self.z.real)

    @property
    def y(self) -> Field:
        return field(self.z.imag)

    def noise(self, seed: int, across: float, down: float | None = None) -> Field:
        return noise((self.z.shape[0], self.z.shape[1]), seed, across, down or across)

    def dabs(self, seed: int, size: float = 0.03) -> Field:
        """Flat patches with soft edges, within about -1..1, like strokes of a broad brush."""
        n = self.noise(seed, size * 1.4, size) + 0.3 * self.noise(seed + 1, size / 4)
        return (step(0.5, 0.75, n) - step(-0.5, -0.75, n)) * 0.7 + n * 0.15

    def near(self, centre: complex, radius: float) -> Iterator["Canvas"]:
        """Views centred on a point, for small details: several where a tile wraps."""
        rows, columns = self.z.shape
        wraps = (-1, 0, 1) if self.tiles else (0,)
        downs = wraps if rows == columns else (0,)
        for at in (centre + complex(i * columns / rows, j) for i in wraps for j in downs):
            x, y, r = at.real * rows + columns / 2, (at.imag + 0.5) * rows, radius * rows
            left, right = max(int(x - r), 0), min(int(x + r), columns)
            top, bottom = max(int(y - r), 0), min(int(y + r), rows)
            if right - left > 1 and bottom - top > 1:
                view = copy.copy(self)
                view.z = self.z[top:bottom, left:right] - at
                view.rgba = self.rgba[top:bottom, left:right]
                yield view

    def inside(self, shape: Field) -> Field:
        return step(self.sample, -self.sample, shape)

    def wash(self, colour: Field, opacity: Field | float = 1) -> None:
        alpha = np.clip(field(opacity), 0, 1)[..., None]
        self.rgba *= 1 - alpha
        self.rgba[..., :3] += colour * alpha
        self.rgba[..., 3:] += alpha

    def fill(self, shape: Field, colour: Field, opacity: Field | float = 1) -> None:
        self.wash(colour, self.inside(shape) * opacity)

    def over(self, other: "Canvas") -> None:
        self.rgba *= 1 - other.rgba[..., 3:]
        self.rgba += other.rgba

    def erase(self, shape: Field) -> None:
        self.rgba *= self.inside(-shape)[..., None]

    def darken(self, amount: Field) -> None:
        self.rgba[..., :3] *= 1 - amount[..., None] * (1 - INK * 1.8)

    def lighten(self, colour: Field, amount: Field) -> None:
        paint = self.rgba[..., :3]
        paint += (self.rgba[..., 3:] - paint) * np.clip(colour * amount[..., None], 0, 1)

    def glow(self, shape: Field, colour: Field, reach: float, strength: float = 0.6) -> None:
        self.lighten(colour, strength * np.exp(-np.maximum(shape, 0) / reach))

    def tube(self, shape: Field, colour: Field, reach: float = 0.03) -> None:
        """A glowing line with a hot core."""
        self.glow(shape, colour, reach)
        self.fill(shape, colour)
        self.wash(colour * 0.3 + 0.7, 0.8 * step(-0.002, -0.011, shape))

    def facing(self, height: Field) -> Field:
        """How far a relief turns towards the light, which is above and a little to the left."""
        down, across = np.gradient(height, self.sample)
        return field(np.clip(down * 0.9 + across * 0.35, -1.3, 1.3))

    def solid(
        self,
        shape: Field,
        tones: Tones,
        bevel: float = 0.012,
        tone: Field | float = 0,
        shadow: float = 0.02,
    ) -> None:
        """A raised, bevelled shape that casts a soft shadow."""
        if shadow:
            drop = int(shadow * 0.5 / self.sample)
            below = np.pad(shape, ((drop, 0), (0, 0)), mode="edge")[: len(shape)]
            self.darken(0.55 * step(shadow, -shadow * 0.5, below))
        light = self.facing(-shape) * step(-bevel * 1.2, -bevel * 0.5, shape)
        self.fill(shape, ramp(0.5 + tone + 0.36 * light, *tones))

    def recess(self, shape: Field, colour: Field, depth: float = 0.03) -> None:
        """A sunken shape, shaded under its upper lip."""
        self.fill(shape, colour)
        lip = 0.4 + 0.3 * self.facing(-shape)
        self.darken(self.inside(shape) * step(-depth, 0, shape) * lip)

    def carve(self, shape: Field, tones: Tones) -> None:
        self.fill(np.roll(shape, round(0.005 / self.sample), axis=0), tones.light, 0.7)
        self.fill(shape, tones.dark, 0.9)

    def pixels(self) -> Field:
        rows, columns, _ = self.rgba.shape
        n = self.supersample
        return field(self.rgba.reshape(rows // n, n, columns // n, n, 4).mean(axis=(1, 3)))
