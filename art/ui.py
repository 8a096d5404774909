"""The logo, the icon and the medals."""

from collections.abc import Iterator

import numpy as np

from . import palette as p
from . import runner
from . import shapes as s
from .canvas import Canvas
from .effects import sparkle
from .fields import Field, Plane, field, plane, ramp, step

# Strokes on a grid 4 wide and 6 high, with corners cut like a maze's corridors.
LETTERS: dict[str, list[list[complex]]] = {
    "C": [[4, 1, 1j, 5j, 1 + 6j, 4 + 6j]],
    "U": [[0, 5j, 1 + 6j, 3 + 6j, 4 + 5j, 4]],
    "B": [[3j, 0, 3, 3.8 + 0.8j, 3.8 + 2.1j, 2.9 + 3j, 3j, 6j, 3 + 6j, 4 + 5j, 4 + 4j, 2.9 + 3j]],
    "R": [[6j, 0, 3, 4 + 1j, 4 + 2.4j, 3 + 3.4j, 3.4j], [2.2 + 3.4j, 4 + 6j]],
    "A": [[6j, 1.3j, 1.3, 2.7, 4 + 1.3j, 4 + 6j], [3.7j, 4 + 3.7j]],
    "E": [[4, 0, 6j, 4 + 6j], [3j, 3 + 3j]],
}


def cube(c: Canvas, z: Plane, size: float) -> None:
    """The game's mark: a cube with a chequered top and a maze on each side."""
    u = z / size
    c.fill(s.regular(z, 6, size) - size * 0.1, p.INK)
    for sign, tones in ((-1, p.GOLD), (1, p.shades(p.TEAL * 1.15))):
        across = sign * u.real / 0.866
        face = plane(across, u.imag + across / 2)
        c.solid(
            s.box(face - 0.5 - 0.5j, 0.48, 0.48, 0.03) * size,
            tones,
            size * 0.04,
            0.2 - 0.3 * face.imag,
            0,
        )
        coil = [0.24 + 0.96j, 0.24 + 0.25j, 0.76 + 0.25j, 0.76 + 0.73j, 0.5 + 0.73j, 0.5 + 0.5j]
        c.fill(s.stroke(face, coil, 0.06) * size, tones.dark * 0.7)
    top = plane(-u.imag + u.real / 1.732, -u.imag - u.real / 1.732)
    c.fill(
        s.box(top - 0.5 - 0.5j, 0.48, 0.48, 0.03) * size,
        ramp(s.chequer(top, 1 / 3), p.WHITE, p.IRON.mid),
    )


def logo() -> Canvas:
    c = Canvas(256, 1024)
    unit = 0.064
    z = plane(c.x + 0.18 * c.y + 0.97, c.y + 0.215) / unit
    letters = [
        s.union(*(s.stroke(z - i * 6.6, path, 0.8) for path in LETTERS[letter])) * unit
        for i, letter in enumerate("CUBRACE")
    ]
    word = s.union(*letters)
    deep = s.union(*(np.roll(word, drop, axis=0) for drop in range(0, 26, 2)))
    c.fill(deep - 0.034, p.INK)
    for part, tones in (
        (letters[:3], p.GOLD),
        (letters[3:], p.tones(0x2A7FA8, 0xA6E6F0, 0xFFFFFF)),
    ):
        shape = s.union(*part)
        c.fill(
            s.union(*(np.roll(shape, drop, axis=0) for drop in range(0, 24, 2))), tones.dark * 0.8
        )
        c.solid(shape, tones, 0.016, -0.55 * c.y + 0.1 * step(-0.02, -0.03, c.y), 0)
    cube(c, c.z + 1.56, 0.42)
    return c


def icon() -> Canvas:
    c = Canvas(64)
    cube(c, c.z, 0.445)
    return c


def ribbons(cloth: p.Tones) -> Canvas:
    c = Canvas(128)
    for sign in (1, -1):
        ribbon = s.polygon(
            plane(sign * c.x, c.y), [0.1 - 0.48j, 0.32 - 0.48j, 0.1 - 0.05j, -0.12 - 0.05j]
        )
        c.fill(ribbon - 0.012, p.INK)
        c.solid(ribbon, cloth, tone=-0.08 * sign, shadow=0)
        c.fill(
            s.both(ribbon, s.stroke(plane(sign * c.x, c.y), [0.22 - 0.5j, -0.01 - 0.05j], 0.025)),
            p.CREAM,
        )
    return c


def medal(tones: p.Tones) -> Canvas:
    c = ribbons(p.CLOTH)
    z = c.z - 0.14j
    c.fill(s.circle(z, 0.345), p.INK)
    c.solid(s.circle(z, 0.33), tones, 0.03, 0.12 - 0.5 * z.imag, 0)
    c.recess(s.circle(z, 0.255), ramp(0.36 + 0.4 * z.imag, *tones), 0.025)
    # Not a numeral, which would read as a place in the race.
    c.solid(s.star(z - 0.01j, 5, 0.215, 0.095), tones, 0.014, 0.35, 0.025)
    sparkle(c, -0.21 - 0.07j, 0.08)
    return c


def platinum() -> Canvas:
    """A cut gem on a sunburst, so that it differs from silver in outline too."""
    c = ribbons(p.AMETHYST)
    z = c.z - 0.1j
    burst = s.star(z, 12, 0.375, 0.29)
    c.fill(burst - 0.017, p.INK)
    c.solid(burst, p.PLATINUM, 0.025, 0.12 - 0.5 * z.imag, 0)
    c.recess(s.circle(z, 0.245), ramp(0.3 + 0.7 * z.imag, *p.AMETHYST), 0.025)
    for sign in (1, -1):
        half = plane(sign * z.real, z.imag)
        for facet, tone in (
            ([-0.13j, 0.11 - 0.13j, 0.19 - 0.035j, 0.19j], 0.5 - 0.2 * sign),
            ([-0.13j, 0.11 - 0.13j, 0.19 - 0.035j, -0.035j], 0.7 - 0.2 * sign),
            ([-0.01 - 0.13j, 0.08 - 0.035j, -0.01 - 0.035j], 1),
            ([-0.01 - 0.035j, 0.08 - 0.035j, 0.19j, -0.01 + 0.17j], 0.62),
        ):
            c.fill(s.polygon(half, facet), ramp(field(tone), *p.PLATINUM))
    sparkle(c, -0.22 - 0.1j, 0.1)
    sparkle(c, 0.25 + 0.27j, 0.07)
    return c


def pictures() -> Iterator[tuple[str, Field]]:
    yield "logo", logo().pixels()
    yield "icon", icon().pixels()
    for name, tones in {"gold": p.GOLD, "silver": p.SILVER, "bronze": p.BRONZE}.items():
        yield f"medal-{name}", medal(tones).pixels()
    yield "medal-platinum", platinum().pixels()
    yield "racer", runner.portrait()
