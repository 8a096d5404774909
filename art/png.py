"""Writes small PNGs, since phones download them and the binaries embed them."""

import struct
import zlib
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import zopfli.zlib  # type: ignore[import-untyped]

from .fields import Field, field
from .quantise import Bytes, quantised

# Wider opaque pictures are skies, whose gradients would band in a palette.
PALETTE_WIDTH = 256
# Surfaces fill the screen with gentle gradients, so they show banding sooner than sprites do.
SURFACE_TOLERANCE, SPRITE_TOLERANCE = 1.2, 2.6
# A sprite that a palette moves further than this keeps its true colours.
WORST_ERROR = 4
RGB, INDEXED, RGBA = 2, 3, 6


def filterings(samples: Bytes) -> Iterator[bytes]:
    """The rows as each of PNG's five filters leaves them."""
    padded = np.pad(samples.astype(np.int16), ((1, 0), (1, 0), (0, 0)))
    left, up, corner = padded[1:, :-1], padded[:-1, 1:], padded[:-1, :-1]
    neighbours = np.array([left, up, corner])
    paeth = np.choose(abs(neighbours - (left + up - corner)).argmin(axis=0), neighbours)
    for kind, guess in enumerate((0 * left, left, up, (left + up) // 2, paeth)):
        rows = (samples - guess).astype(np.uint8).reshape(len(samples), -1)
        yield np.insert(rows, 0, kind, axis=1).tobytes()


def chunk(name: bytes, data: bytes) -> bytes:
    return struct.pack(">I", len(data)) + name + data + struct.pack(">I", zlib.crc32(name + data))


def encoded(samples: Bytes, colour_type: int, tables: bytes = b"") -> bytes:
    height, width, _ = samples.shape
    rows = min(filterings(samples), key=lambda data: len(zlib.compress(data)))
    return (
        b"\x89PNG\r\n\x1a\n"
        + chunk(b"IHDR", struct.pack(">IIBBxxx", width, height, 8, colour_type))
        + tables
        + chunk(b"IDAT", zopfli.zlib.compress(rows, numiterations=3))
        + chunk(b"IEND", b"")
    )


def premultiplied(colours: Bytes) -> Field:
    alpha = colours[..., 3:] / 255
    return field(np.concatenate([colours[..., :3] * alpha, colours[..., 3:]], axis=-1))


def coarsened(pixels: Field) -> Bytes:
    """Straight alpha, without the low bits that cost bytes and don't show."""
    alpha = np.round(np.clip(pixels[..., 3:], 0, 1) * 85) * 3
    colour = np.clip(pixels[..., :3] / np.maximum(pixels[..., 3:], 1e-6), 0, 1) * 255
    grain = np.where(alpha < 64, 15, 3)
    colour = np.round(colour / grain) * grain * (alpha > 0)
    return np.dstack([colour, alpha]).astype(np.uint8)


def compressed(pixels: Field) -> bytes:
    opaque = pixels[..., 3].min() >= 0.999
    if opaque and pixels.shape[1] > PALETTE_WIDTH:
        levels = np.clip(pixels[..., :3], 0, 1) * 255
        return encoded((levels // 2 * 2 + 1).astype(np.uint8), RGB)
    indices, palette = quantised(pixels, SURFACE_TOLERANCE if opaque else SPRITE_TOLERANCE)
    errors = (premultiplied(palette)[indices] - pixels * 255)[pixels[..., 3] > 0.01]
    if not opaque and (errors**2).sum(axis=1).mean() > WORST_ERROR**2:
        return encoded(coarsened(pixels), RGBA)
    tables = chunk(b"PLTE", palette[:, :3].tobytes())
    if alphas := palette[:, 3].tobytes().rstrip(b"\xff"):
        tables += chunk(b"tRNS", alphas)
    return encoded(indices[..., None], INDEXED, tables)


def save(pixels: Field, path: Path) -> None:
    """Write premultiplied `pixels`."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(compressed(pixels))
