"""Writes small PNGs, since they are embedded in the binaries."""

from pathlib import Path

import numpy as np
from PIL import Image

from .fields import Field

# Wider opaque pictures are skies, whose gradients would band in a palette.
PALETTE_WIDTH = 256


def coarsened(pixels: Field) -> Image.Image:
    """Straight alpha, without the low bits that cost bytes and don't show."""
    alpha = np.round(np.clip(pixels[..., 3:], 0, 1) * 85) * 3
    colour = np.clip(pixels[..., :3] / np.maximum(pixels[..., 3:], 1e-6), 0, 1) * 255
    grain = np.where(alpha < 64, 15, 3)
    colour = np.round(colour / grain) * grain * (alpha > 0)
    return Image.fromarray(np.dstack([colour, alpha]).astype(np.uint8))


def save(pixels: Field, path: Path) -> None:
    """Write premultiplied `pixels`."""
    if pixels[..., 3].min() < 0.999:
        image = coarsened(pixels)
    else:
        levels = np.clip(pixels[..., :3], 0, 1) * 255
        if pixels.shape[1] <= PALETTE_WIDTH:
            image = Image.fromarray(np.round(levels).astype(np.uint8))
            image = image.quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=4)
        else:
            image = Image.fromarray((levels // 2 * 2 + 1).astype(np.uint8))
    path.parent.mkdir(parents=True, exist_ok=True)
    image.save(path, optimize=True)
