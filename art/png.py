"""Writes small PNGs, since phones download them and the binaries embed them."""

import struct
import zlib
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import zopfli.zlib  # type: ignore[import-untyped]

from .fields import Field
from .quantise import Bytes, quantised

# Wider opaque pictures are skies, whose gradients would band in a palette.
PALETTE_WIDTH = 256
TRUE_COLOUR, INDEXED = 2, 3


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


def save(pixels: Field, path: Path) -> None:
    """Write premultiplied `pixels`."""
    if pixels[..., 3].min() >= 0.999 and pixels.shape[1] > PALETTE_WIDTH:
        levels = np.clip(pixels[..., :3], 0, 1) * 255
        data = encoded((levels // 2 * 2 + 1).astype(np.uint8), TRUE_COLOUR)
    else:
        indices, palette = quantised(pixels)
        tables = chunk(b"PLTE", palette[:, :3].tobytes())
        if alphas := palette[:, 3].tobytes().rstrip(b"\xff"):
            tables += chunk(b"tRNS", alphas)
        data = encoded(indices[..., None], INDEXED, tables)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)
