"""Seeded noise and blur. Both work in the frequency domain, so both wrap at the edges."""

from functools import lru_cache

import numpy as np

from .fields import Field, field


def blur(values: Field, across: float, down: float) -> Field:
    """A Gaussian blur, its radii in samples."""
    height, width = values.shape
    fx, fy = np.fft.rfftfreq(width)[None, :], np.fft.fftfreq(height)[:, None]
    kernel = np.exp(-2 * np.pi**2 * ((fx * across) ** 2 + (fy * down) ** 2))
    return field(np.fft.irfft2(np.fft.rfft2(values) * kernel, s=(height, width)))


@lru_cache(maxsize=32)
def noise(shape: tuple[int, int], seed: int, across: float, down: float) -> Field:
    """Smooth noise of mean 0 and deviation 1, its feature sizes as fractions of the height."""
    white = field(np.random.default_rng(seed).standard_normal(shape))
    smooth = blur(white, across * shape[0], down * shape[0])
    return field((smooth - smooth.mean()) / smooth.std())


def mottle(points: Field, seed: int, size: float, stretch: float = 1) -> Field:
    """Noise at points in space, of deviation 1, its features `stretch` times as tall as wide."""
    rng = np.random.default_rng(seed)
    waves = field(rng.normal(size=(14, 3)) / size * [1, 1 / stretch, 1])
    return field(np.sin(waves @ points + field(rng.uniform(0, 7, (14, 1)))).sum(axis=0) / 7**0.5)
