"""Chooses the fewest colours, up to 256, that a picture needs."""

import numpy as np
from numpy.typing import NDArray

from .fields import Field, field

Bytes = NDArray[np.uint8]


def nearest(colours: Field, palette: Field) -> NDArray[np.intp]:
    chunks = np.array_split(colours, len(colours) // 8192 + 1)
    lengths = (palette * palette).sum(axis=1)
    return np.concatenate([(lengths - 2 * chunk @ palette.T).argmin(axis=1) for chunk in chunks])


def clusters(colours: Field, weights: Field, most: int, tolerance: float) -> Field:
    """The centres of groups of `colours`, found by halving the worst group and then k-means."""

    def offsets(group: NDArray[np.intp]) -> Field:
        return field(colours[group] - np.average(colours[group], 0, weights[group]))

    def error(group: NDArray[np.intp]) -> float:
        return float((offsets(group) ** 2).sum(axis=1) @ weights[group])

    groups = [np.arange(len(colours))]
    errors = [error(groups[0])]
    while len(groups) < most and sum(errors) > tolerance**2 * weights.sum():
        worst = int(np.argmax(errors))
        group, _ = groups.pop(worst), errors.pop(worst)
        spread = offsets(group)
        above = spread @ np.linalg.eigh((spread.T * weights[group]) @ spread)[1][:, -1] > 0
        groups += [group[above], group[~above]]
        errors += [error(half) for half in groups[-2:]]
    centres = field([np.average(colours[group], 0, weights[group]) for group in groups])
    for _ in range(4):
        owner = nearest(colours, centres)
        centres = field(
            [np.average(colours[owner == i], 0, weights[owner == i]) for i in np.unique(owner)]
        )
    return centres


def quantised(pixels: Field, tolerance: float) -> tuple[Bytes, Bytes]:
    """Indices and a palette with straight alpha. What was clear or opaque stays exactly so.

    `tolerance` is the root mean square distance, in levels of 255, that colours may move.
    """
    levels = np.round(np.clip(pixels, 0, 1) * 255).astype(np.uint8)
    levels[levels[..., 3] < 3] = 0
    levels[..., 3][levels[..., 3] > 250] = 255
    codes, where, counts = np.unique(
        levels.view(np.uint32), return_inverse=True, return_counts=True
    )
    colours = field(codes.view(np.uint8).reshape(-1, 4))
    # Rare colours, such as highlights, count for more than their area.
    weights = field(counts**0.75)
    opaque = colours[:, 3] == 255
    sheer = ~opaque & (colours[:, 3] > 0)
    share = float(np.clip(weights[sheer].sum() / weights[sheer | opaque].sum(), 0.15, 0.45))

    palette, indices = field(np.zeros((1, 4))), np.zeros(len(colours), np.uint8)
    for kind, most in ((sheer, round(255 * share)), (opaque, 255)):
        if kind.any():
            centres = clusters(
                colours[kind], weights[kind], min(most, 256 - len(palette)), tolerance
            )
            # In order of brightness, neighbouring pixels have near indices, which filter well.
            centres = centres[np.argsort(centres.sum(axis=1))]
            indices[kind] = len(palette) + nearest(colours[kind], centres)
            palette = np.vstack([palette, centres])
    palette[:, :3] *= 255 / np.maximum(palette[:, 3:], 1)
    palette = np.round(np.clip(palette, 0, 255))
    if (opaque | sheer).all():
        palette, indices = palette[1:], indices - 1
    return indices[where].reshape(pixels.shape[:2]), palette.astype(np.uint8)
