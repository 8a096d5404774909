"""Array types and the arithmetic that every picture shares."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Field = NDArray[np.floating[Any]]
"""One number per sample, or one colour with the channels last."""

Plane = NDArray[np.complexfloating[Any, Any]]
"""Positions as x + iy with y down, so that subtraction moves and multiplication turns."""


def field(values: object) -> Field:
    return np.asarray(values, dtype=np.float32)


def plane(x: object, y: object) -> Plane:
    return np.asarray(field(x) + 1j * field(y), dtype=np.complex64)


def step(start: float, end: float, x: Field) -> Field:
    """Ease from 0 at `start` to 1 at `end`, in either direction."""
    t = np.clip((x - start) / (end - start), 0, 1)
    return field(t * t * (3 - 2 * t))


def mix(a: Field, b: Field, amount: Field | float) -> Field:
    return field(a + (b - a) * field(amount)[..., None])


def ramp(t: Field, *colours: Field) -> Field:
    """Map 0..1 to evenly spaced colours."""
    stops = np.linspace(0, 1, len(colours))
    return field(np.stack([np.interp(t, stops, c) for c in np.array(colours).T], axis=-1))


def repeat(x: Field, period: float) -> Field:
    """The signed distance to the nearest multiple of `period`."""
    return field((x + period / 2) % period - period / 2)
