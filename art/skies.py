"""Panoramas, eight units round and one high, with the horizon at y = 0.5."""

from collections.abc import Iterator

import numpy as np

from . import palette as p
from . import shapes as s
from .canvas import Canvas
from .fields import Field, ramp, step
from .palette import rgb, tones


def gradient(c: Canvas, *codes: int) -> None:
    c.wash(ramp(c.y[:, :1] + 0.5, *map(rgb, codes)))


def stars(c: Canvas, count: int) -> None:
    rng = np.random.default_rng(30)
    for x, y, size in rng.uniform((-4, -0.5, 0), (4, 0.3, 1), (count, 3)).tolist():
        for v in c.near(complex(x, y), 0.02):
            v.fill(s.circle(v.z, 0.0016 + 0.0026 * size**5), p.CREAM, (0.4 + size) * (0.45 - y))


def sun(c: Canvas, at: complex, radius: float, colour: Field, halo: Field) -> None:
    disc = s.circle(c.z - at, radius)
    c.glow(disc, halo, 0.22, 0.5)
    c.glow(disc, colour, 0.03, 0.6)
    c.fill(disc, colour)


def clouds(c: Canvas, seed: int, count: int, y: float, size: float, shades: p.Tones) -> None:
    """A layer of flat-bottomed clouds, each a heap of puffs lit from above."""
    rng = np.random.default_rng(seed)
    for i in range(count):
        at = complex((i + rng.uniform(0, 0.7)) * 8 / count - 4, y + rng.uniform(-0.07, 0.07))
        scale = size * rng.uniform(0.7, 1.25)
        along = rng.uniform(-1, 1, 34)
        heights = (1 - along**2) ** 1.5 * rng.uniform(0, 0.42, 34)
        radii = rng.uniform(0.11, 0.24, 34) * (1.1 - 0.65 * abs(along))
        for v in c.near(at, scale * 1.4):
            z = v.z / scale
            tone, cover = v.x * 0, v.x * 0
            for k in np.argsort(-heights):
                puff = z - complex(along[k], -heights[k])
                mask = step(0.012, -0.012, s.ellipse(puff, radii[k] * 1.3, radii[k]))
                lit = 0.45 - 1.1 * z.imag - 0.1 * (puff.imag + 0.4 * puff.real) / radii[k]
                tone = tone + (lit - tone) * np.maximum(mask, cover == 0)
                cover = np.maximum(cover, mask)
            v.wash(ramp(tone, *shades), cover * step(0.11, 0.0, z.imag) * 0.95)


def wisps(c: Canvas, seed: int, colour: Field, opacity: float) -> None:
    streaks = c.noise(seed, 0.22, 0.018) + 0.25 * c.noise(seed + 1, 0.05, 0.006)
    c.wash(colour, opacity * step(0.5, 2.2, streaks))


def mountains(c: Canvas, seed: int, far: int, near: int, snow: float = 0) -> None:
    haze = c.rgba[-1, 0, :3].copy()
    for layer in range(3):
        rng = np.random.default_rng((seed, layer))
        knots = np.sort(np.arange(36) * 8 / 36 + rng.uniform(0, 0.16, 36))
        peaks = np.arange(36) % 2 * rng.uniform(0.03, 0.15 - 0.045 * layer, 36)
        ridge = 0.33 + 0.06 * layer - np.interp(c.x[:1], knots, peaks, period=8)
        ridge = ridge + 0.004 * c.noise(41, 0.012, 1)[:1]
        bent = c.x + (c.y - ridge) * 0.25 * c.noise(42, 0.06, 0.025)
        slope = np.interp(bent + 0.004, knots, peaks, period=8) - np.interp(
            bent, knots, peaks, period=8
        )
        colour = rgb(far) + (rgb(near) - rgb(far)) * layer / 2
        c.fill(ridge - c.y, colour)
        if snow and not layer:
            c.fill(s.both(ridge - c.y, c.y - 0.26 + 0.01 * c.noise(43, 0.01)), p.SNOW.mid, snow)
        c.darken(c.inside(ridge - c.y) * (slope < 0) * 0.14 * step(0.16, 0, c.y - ridge))
        c.fill(ridge - c.y, haze, 0.35 * step(0.25 + 0.07 * layer, 0.5 + 0.1 * layer, c.y))


def day(c: Canvas) -> None:
    gradient(c, 0x3676D6, 0x58A2E8, 0x9CD2F2, 0xE3F2EE)
    wisps(c, 31, p.WHITE, 0.22)
    clouds(c, 1, 13, 0.19, 0.2, tones(0xA8CCEB, 0xDBEBF7, 0xFFFFFA))
    clouds(c, 2, 8, -0.08, 0.33, tones(0x9CB8E3, 0xE3ECFA, 0xFFFFFA))
    sun(c, 0.62 + 0.09j, 0.045, p.CREAM, p.GOLD.light)
    mountains(c, 1, 0x86A8D1, 0x4A8585, 0.85)


def dusk(c: Canvas) -> None:
    gradient(c, 0x302C6E, 0x75478F, 0xDB6B85, 0xFFAD70, 0xFFD68F)
    stars(c, 120)
    sun(c, 1.9 + 0.17j, 0.1, p.GOLD.light, p.AMBER)
    wisps(c, 33, rgb(0xFFB08F), 0.45)
    clouds(c, 3, 9, 0.1, 0.28, tones(0xFFD199, 0xD9738C, 0x854F8F))
    mountains(c, 2, 0x9C5C8C, 0x42305E)


def night(c: Canvas) -> None:
    gradient(c, 0x0A0D26, 0x141C47, 0x24386B, 0x3D5C8C)
    galaxy = step(0.24, 0, abs(c.y + 0.15 - 0.25 * np.sin(c.x * np.pi / 4)))
    c.lighten(rgb(0x7A6BD1), galaxy * (0.2 + 0.04 * c.noise(34, 0.04)))
    stars(c, 1100)
    moon = 0.2 + 0.09j
    sun(c, moon, 0.085, rgb(0xE8EEFA), rgb(0x4060A8))
    for at, radius in ((-0.03 - 0.025j, 0.022), (0.032 + 0.015j, 0.016), (-0.01 + 0.048j, 0.011)):
        c.fill(s.circle(c.z - moon - at, radius), p.SNOW.dark, 0.45)
    clouds(c, 5, 7, 0.17, 0.26, tones(0x1F2E5C, 0x334678, 0x6178AD))
    mountains(c, 3, 0x24325E, 0x111833, 0.22)


def storm(c: Canvas) -> None:
    gradient(c, 0x232838, 0x3D485C, 0x6B7D87, 0xA3B0A8)
    clouds(c, 6, 18, 0.14, 0.34, tones(0x4A5668, 0x627082, 0x8A98A6))
    rng = np.random.default_rng(35)
    for x in (-2.4, 1.2):
        path = [complex(rng.uniform(-0.04, 0.04), y) for y in np.linspace(-0.18, 0.4, 11)]
        fork = [path[4] + complex(i * 0.04 + i % 2 * 0.02, i * 0.04) for i in range(5)]
        for v in c.near(x, 0.8):
            bolt = s.union(s.stroke(v.z, path, 0.004), s.stroke(v.z, fork, 0.002))
            v.glow(bolt, p.SNOW.dark, 0.09, 0.6)
            v.tube(bolt, p.SNOW.light, 0.01)
    clouds(c, 7, 14, -0.1, 0.5, tones(0x2C3347, 0x465268, 0x6E7D94))
    clouds(c, 8, 16, -0.34, 0.6, tones(0x212638, 0x363F54, 0x58647D))
    mountains(c, 4, 0x4A5868, 0x252F3D)


def aurora(c: Canvas) -> None:
    gradient(c, 0x0A0F2B, 0x0F1F45, 0x143D5C, 0x28687A)
    stars(c, 700)
    for i, level in enumerate((0.0, 0.2)):
        hem = (
            level + 0.08 * np.sin(c.x * np.pi * (3 + i) / 4 + i) + 0.025 * c.noise(36 + i, 0.09, 1)
        )
        up = hem - c.y
        rays = np.clip(
            0.75 + 0.13 * c.noise(38 + i, 0.008, 0.4) + 0.25 * c.noise(50 + i, 0.2, 1), 0, 2
        )
        curtain = step(-0.025, 0.015, up) * np.exp(-np.maximum(up, 0) / 0.15) * rays
        c.lighten(ramp(up * 3.2, p.MINT, p.TEAL, p.PINK), curtain * 0.9)
    mountains(c, 5, 0x14294A, 0x0B152B, 0.45)


def ember(c: Canvas) -> None:
    gradient(c, 0x1F0F1F, 0x54192B, 0xAD3629, 0xF57A2E, 0xFFB84D)
    sun(c, -2 + 0.14j, 0.13, p.FIRE[2], p.FIRE[1])
    wisps(c, 52, p.BASALT.dark, 0.45)
    clouds(c, 9, 11, 0.04, 0.36, tones(0xE8612E, 0x662433, 0x2B1726))
    rng = np.random.default_rng(53)
    for x, y in rng.uniform((-4, -0.4), (4, 0.3), (160, 2)).tolist():
        for v in c.near(complex(x, y), 0.03):
            v.glow(s.circle(v.z, 0.002), p.FIRE[2], 0.003, 0.9)
    mountains(c, 6, 0x702B30, 0x26141F)


def pictures() -> Iterator[tuple[str, Field]]:
    for paint in (day, dusk, night, storm, aurora, ember):
        c = Canvas(256, 2048, tiles=True)
        paint(c)
        yield paint.__name__, c.pixels()
