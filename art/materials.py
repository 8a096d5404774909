"""Patterns for the parts of solids."""

import numpy as np

from .fields import Field, field, step
from .noise import mottle


def timber(q: Field) -> Field:
    """Upright grain."""
    rings = np.sin(mottle(q, 1, 0.03, 9) * 7)
    return field(0.028 * mottle(q, 2, 0.003, 14) - 0.1 * step(0.55, 1, rings))


def level_timber(q: Field) -> Field:
    return timber(field([q[1] + q[2] * 0.1, q[0] + q[2], q[1]]))


def weathered(q: Field) -> Field:
    """Patches and pits, for stone, clay and iron."""
    patches = mottle(q, 3, 0.022) + 0.35 * mottle(q, 4, 0.006)
    pits = step(2, 2.4, mottle(q, 5, 0.004))
    return field(0.04 * (step(0.4, 0.6, patches) - step(-0.5, -0.7, patches)) - 0.13 * pits)


def veined(q: Field) -> Field:
    wave = abs(np.sin((q[0] + q[1]) * 14 + mottle(q, 6, 0.06) + 0.18 * mottle(q, 7, 0.012)))
    return field(-0.1 * step(0.1, 0, wave) - 0.05 * step(0.5, 0, wave))
