"""Writes small PNGs, since they are embedded in the binaries."""

from pathlib import Path

import numpy as np
from PIL import Image

from .fields import Field

# Wider pictures are skies, whose gradients would band in a palette.
PALETTE_WIDTH = 256


def save(pixels: Field, path: Path) -> None:
    """Write premultiplied `pixels` with straight alpha."""
    alpha = pixels[..., 3:]
    straight = np.concatenate([pixels[..., :3] / np.maximum(alpha, 1e-6), alpha], axis=-1)
    data = np.round(np.clip(straight, 0, 1) * 255).astype(np.uint8)
    data[data[..., 3] == 0] = 0
    image = Image.fromarray(data)
    if data[..., 3].min() == 255:
        image = image.convert("RGB")
        if image.width <= PALETTE_WIDTH:
            image = image.quantize(128, Image.Quantize.MAXCOVERAGE, kmeans=4)
    path.parent.mkdir(parents=True, exist_ok=True)
    image.save(path, optimize=True)
