"""One floor cell per theme, and the coloured ones that mark a way."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from . import palette as p
from . import shapes as s
from . import surfaces
from .canvas import Canvas
from .fields import Field, plane, ramp, repeat, step
from .masonry import cobbles, courses, grain, pave, veins, wobble

# Each floor differs from its wall in hue or value, so that corners read at speed.
FLAGSTONE = p.tones(0x36343F, 0x716D70, 0xB0A89E)
DUNE = p.tones(0x855138, 0xC48F5A, 0xEDCB91)
LAKE = p.tones(0x24508F, 0x4F93CC, 0xBDE8FA)
BOARDS = p.tones(0x5C3D38, 0xB58A5A, 0xE8C68F)
WOOLS = {
    "red": p.tones(0x451222, 0x93262C, 0xD0564A),
    "teal": p.tones(0x0F4250, 0x1F8C8C, 0x62CCB8),
}
GLAZES = {
    "red": p.tones(0x4A1A28, 0xA83A36, 0xE27A62),
    "blue": p.tones(0x1A2452, 0x3A5EB0, 0x7CA6E4),
    "purple": p.tones(0x321C52, 0x7A48AC, 0xB98AE0),
}
LIGHTS = {"cyan": 0x28BEDC, "gold": 0xE8AC2C, "orange": 0xFA8C28, "pink": 0xDC32A0}


def stone(c: Canvas) -> None:
    pave(c, courses(wobble(c, 0.003), 2, 2, 0.3, rounding=0.04, seed=1), FLAGSTONE)


def brick(c: Canvas) -> None:
    pave(
        c,
        courses(wobble(c, 0.002), 4, 4, 0.2, rounding=0.05),
        p.tones(0x463A45, 0x8C7A74, 0xC9B5A0),
    )


def hedge(c: Canvas) -> None:
    lawn = p.tones(0x2C5C3A, 0x6BA148, 0xBFDB70)
    c.wash(ramp(0.45 + 0.04 * c.dabs(20, 0.04), *lawn))
    rng = np.random.default_rng(3)
    for x, y in rng.uniform(-0.5, 0.5, (420, 2)).tolist():
        lean, colour = s.turn(rng.uniform(0, 180)), ramp(rng.uniform(0.33, 0.62, 1), *lawn)
        for v in c.near(complex(x, y), 0.04):
            v.fill(s.leaf(v.z * lean, 0.032, 0.008), colour, 0.8)


def sand(c: Canvas) -> None:
    phase = c.y * 8 * np.pi + 1.1 * c.noise(21, 0.09)
    ripples = np.sin(phase + 0.6 * np.sin(phase))
    c.wash(ramp(0.45 + 0.05 * ripples + 0.012 * c.noise(22, 0.004), *DUNE))


def ice(c: Canvas) -> None:
    floes = cobbles(wobble(c, 0.002), 3, 2, 4, 0.004)
    c.wash(
        ramp(
            0.56 + 0.05 * floes.luck + 0.025 * c.dabs(5) + 0.12 * step(-0.07, 0, floes.shape),
            *LAKE,
        )
    )
    c.fill(-floes.shape - 0.005, LAKE.light, 0.45)


def lava(c: Canvas) -> None:
    crust = cobbles(wobble(c, 0.004), 3, 4, 6)
    pave(c, crust, p.BASALT, 0.08)
    c.lighten(
        p.FIRE[1] * 0.9,
        step(-0.3, 1.8, c.noise(23, 0.08)) * np.exp(np.minimum(crust.shape, 0) / 0.01) * 0.8,
    )


def tech(c: Canvas) -> None:
    plates = courses(c.z, 2, 2, stagger=0, rounding=0.03)
    pave(c, plates, p.IRON, 0.14)
    studs = s.circle(plane(repeat(c.x, 1 / 12), repeat(c.y, 1 / 12)), 0.014)
    c.fill(s.both(studs, plates.shape + 0.06), p.IRON.light, 0.3)


def wood(c: Canvas) -> None:
    planks = courses(c.z, 4, 1, 0.3, rounding=0.006, seed=2)
    pave(c, planks, BOARDS, 0.7 * grain(c, planks.luck, False))


def marble(c: Canvas) -> None:
    pave(c, courses(c.z, 1, 1, rounding=0.002), p.MARBLE, 0.04 + 0.7 * veins(c))
    lozenge = s.regular(s.corners(c.z) - (0.5 + 0.5j), 4, 0.24)
    c.fill(lozenge - 0.014, p.GOLD.mid * 0.8)
    c.fill(lozenge, ramp(0.58 - veins(c), *p.JADE))


def moss(c: Canvas) -> None:
    stones = cobbles(wobble(c, 0.004), 3, 4, 9, 0.02)
    pave(c, stones, p.RUIN)
    growth = -stones.shape - 0.016 - 0.014 * c.noise(16, 0.06) - 0.004 * c.noise(17, 0.007)
    c.fill(growth, ramp(0.3 + 0.04 * c.noise(18, 0.006), *p.MOSS))


def crystal(c: Canvas) -> None:
    facets = cobbles(c.z, 3, 4, 14, 0.002)
    pave(
        c,
        facets,
        p.tones(0x201A42, 0x4B3D80, 0x9480CC),
        0.4 * (facets.local * np.exp(9j * facets.luck)).real,
    )


def neon(c: Canvas) -> None:
    pave(c, courses(c.z, 2, 2, stagger=0), p.NIGHT, 0.05)
    grid = -s.box(c.z, 0.49, 0.49)
    c.glow(grid, p.rgb(0x6650F0), 0.04, 0.4)
    c.fill(grid, p.rgb(0x8272F5))


def snow(c: Canvas) -> None:
    drifts = 0.07 * c.noise(24, 0.16, 0.07) + 0.02 * c.dabs(25) + 0.02 * c.noise(26, 0.004)
    c.wash(ramp(0.58 + drifts, *p.tones(0x8FA6D4, 0xD8E4F6, 0xFFFFFF)))


def carpet(wool: p.Tones, c: Canvas) -> None:
    c.wash(ramp(0.48 + 0.02 * c.dabs(27) + 0.035 * c.noise(28, 0.004), *wool))
    motif = plane(repeat(c.x, 0.5), repeat(c.y, 0.5))
    from_centre = np.abs(motif.real) + np.abs(motif.imag)
    c.fill(from_centre - 0.25, wool.dark, 0.3)
    c.fill(np.abs(from_centre - 0.25) - 0.008, p.GOLD.mid, 0.5)
    c.fill(from_centre - 0.05, p.GOLD.mid, 0.6)


def paving(glaze: p.Tones, c: Canvas) -> None:
    pave(c, courses(wobble(c, 0.002), 4, 4, 0.2, rounding=0.05), glaze)


def lit(colour: int, c: Canvas) -> None:
    """A dark plate with four panels that glow."""
    light = p.rgb(colour)
    c.wash(light * 0.3 + p.NIGHT.dark * 0.7)
    panels = s.box(plane(repeat(c.x - 0.25, 0.5), repeat(c.y - 0.25, 0.5)), 0.215, 0.215)
    c.glow(panels, light, 0.02, 0.5)
    c.fill(panels, light * 0.85)
    c.lighten(p.rgb(0xFFFFFF), 0.3 * step(0.02, 0.3, -panels))


def pictures() -> Iterator[tuple[str, Field]]:
    themes = (stone, brick, hedge, sand, ice, lava, tech, wood, marble, moss, crystal, neon, snow)
    painters: dict[str, Callable[[Canvas], None]] = {
        **{paint.__name__: paint for paint in themes},
        **{f"carpet-{name}": partial(carpet, wool) for name, wool in WOOLS.items()},
        **{f"paving-{name}": partial(paving, glaze) for name, glaze in GLAZES.items()},
        **{f"lit-{name}": partial(lit, colour) for name, colour in LIGHTS.items()},
        **surfaces.PAINTERS,
    }
    for name, paint in painters.items():
        c = Canvas(256, tiles=True)
        paint(c)
        yield name, c.pixels()
