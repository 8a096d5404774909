"""Tiling patterns of blocks, and how they are laid."""

from typing import NamedTuple

import numpy as np

from .canvas import Canvas
from .fields import Field, Plane, field, plane, repeat, step
from .palette import INK, Tones
from .shapes import box


class Blocks(NamedTuple):
    shape: Field
    luck: Field
    """One random number per block, in -1..1."""
    local: Plane
    """The position from the block's centre."""


def wobble(c: Canvas, amount: float) -> Plane:
    """Positions bent a little, so that no line looks ruled."""
    return c.z + amount * plane(c.noise(1, 0.025), c.noise(2, 0.025))


def courses(
    z: Plane,
    rows: int,
    columns: int,
    jitter: float = 0,
    stagger: float = 0.5,
    rounding: float = 0.015,
    seed: int = 0,
) -> Blocks:
    rng = np.random.default_rng(seed)
    y = (z.imag + 0.5) % 1 * rows
    row = y.astype(int) % rows
    across, half, luck = (field(np.zeros(z.shape)) for _ in range(3))
    for r in range(rows):
        widths = 1 + jitter * rng.uniform(-1, 1, columns)
        joints = np.concatenate([[0], np.cumsum(widths)]) / widths.sum()
        here = row == r
        x = (z.real[here] + 0.5 + (r * stagger + jitter * rng.uniform(-0.3, 0.3)) / columns) % 1
        i = np.clip(np.searchsorted(joints, x) - 1, 0, columns - 1)
        across[here] = x - (joints[i] + joints[i + 1]) / 2
        half[here] = np.diff(joints)[i] / 2
        luck[here] = rng.uniform(-1, 1, columns)[i]
    local = plane(across, (y % 1 - 0.5) / rows)
    return Blocks(box(local, half, 0.5 / rows, rounding), luck, local)


def cobbles(z: Plane, columns: int, rows: int, seed: int, rounding: float = 0.012) -> Blocks:
    """Voronoi cells round a jittered honeycomb."""
    rng = np.random.default_rng(seed)
    j, i = np.mgrid[:rows, :columns]
    dx, dy = rng.uniform(-0.3, 0.3, (2, rows, columns))
    sites = plane((i + j % 2 / 2 + dx) / columns, (j + 0.3 + dy) / rows).ravel()
    offsets = np.stack(
        [plane(repeat(z.real - s.real, 1), repeat(z.imag - s.imag, 1)) for s in sites]
    )
    nearest = abs(offsets).argmin(axis=0)
    local = np.take_along_axis(offsets, nearest[None], axis=0)[0]
    total = np.zeros(z.shape)
    for k, offset in enumerate(offsets):
        edge = (abs(offset) ** 2 - abs(local) ** 2) / (2 * abs(offset - local) + 1e-9)
        total += np.exp(-edge / rounding) * (nearest != k)
    luck = rng.uniform(-1, 1, len(sites))[nearest]
    return Blocks(field(rounding * np.log(total + 1e-30)), field(luck), local)


def lay(
    c: Canvas,
    blocks: Blocks,
    tones: Tones,
    gap: float = 0.006,
    bevel: float = 0.016,
    tone: Field | float = 0,
    mortar: Field | None = None,
    wear: float = 1,
) -> None:
    chips = step(1.0, 2.4, c.noise(3, 0.012)) * 0.008 * wear
    shape = blocks.shape + gap + chips * step(-0.04, 0, blocks.shape)
    variety = 0.1 * blocks.luck + 0.045 * wear * c.dabs(4, 0.02) - 0.5 * field(blocks.local.imag)
    c.wash(tones.dark * 0.6 + INK * 0.4 if mortar is None else mortar)
    c.solid(shape, tones, bevel, tone + variety, shadow=0)
    c.darken(0.2 * step(-0.03, 0.004, shape))
    # A warm or cool cast per block keeps large walls from looking grey.
    cast = np.sin(blocks.luck * 40)[..., None] * field([0.035, 0.005, -0.035]) * wear
    c.rgba[..., :3] *= 1 + cast


def pave(c: Canvas, blocks: Blocks, tones: Tones, tone: Field | float = 0) -> None:
    """Like `lay` with little contrast, since a floor is seen from every side and at a slant."""
    shape = blocks.shape + 0.007
    c.wash(tones.dark * 0.75 + tones.mid * 0.2)
    worn = 0.09 * step(0, -0.05, shape) - 0.07 * c.facing(-shape) * step(-0.02, -0.008, shape) * 2
    c.solid(shape, tones, 0.016, tone - 0.16 + worn + 0.05 * blocks.luck + 0.03 * c.dabs(5), 0)


def grain(c: Canvas, luck: Field, upright: bool = True) -> Field:
    """Wood grain, different on each plank."""
    a, b = (0.014, 0.16) if upright else (0.16, 0.014)
    rings = np.sin(c.noise(6, a * 2, b) * 6 + luck * 20)
    return field(0.024 * c.noise(7, a / 4, b / 2) - 0.07 * step(0.6, 1, rings))


def veins(c: Canvas, seed: int = 8) -> Field:
    drift = 0.9 * c.noise(seed, 0.09) + 0.16 * c.noise(seed + 1, 0.015)
    wave = abs(np.sin((c.x + c.y) * 2 * np.pi + drift))
    return field(-0.11 * step(0.1, 0, wave) - 0.07 * step(0.6, 0, wave))
