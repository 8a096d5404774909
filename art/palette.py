"""The shared colours. Shadows lean violet and highlights cream, which ties the themes together."""

from typing import NamedTuple

from .fields import Field, field


def rgb(code: int) -> Field:
    return field([code >> 16, code >> 8 & 255, code & 255]) / 255


class Tones(NamedTuple):
    dark: Field
    mid: Field
    light: Field


def tones(dark: int, mid: int, light: int) -> Tones:
    return Tones(rgb(dark), rgb(mid), rgb(light))


INK = rgb(0x171526)
CREAM = rgb(0xFFF6DE)
WHITE = rgb(0xFFFFFF)
TEAL = rgb(0x2B9C9C)
CYAN = rgb(0x4FE6F5)
PINK = rgb(0xFF4FB4)
MINT = rgb(0x6DF5A8)
AMBER = rgb(0xFFB347)

STONE = tones(0x3D4359, 0x7F889C, 0xC5C9CC)
BRICK = tones(0x5C2C35, 0xB05A45, 0xE9A070)
LEAF = tones(0x14383A, 0x3F8C45, 0xB4DC66)
SAND = tones(0x94603F, 0xD9B074, 0xFBE8B4)
ICE = tones(0x3569AE, 0x7CBFE6, 0xE6FAFF)
BASALT = tones(0x1A1422, 0x40354A, 0x7D6873)
STEEL = tones(0x1F293D, 0x5C718C, 0xB8CCDA)
IRON = tones(0x161826, 0x3C4258, 0x8A93A8)
WOOD = tones(0x452830, 0x98623C, 0xDDA866)
MARBLE = tones(0x85819C, 0xDAD5D6, 0xFFFBEF)
JADE = tones(0x15333F, 0x2C6B6B, 0x86C2B0)
RUIN = tones(0x263838, 0x6B7D72, 0xB6BFA0)
MOSS = tones(0x24452F, 0x5C8C38, 0xB4CE5C)
AMETHYST = tones(0x241A4D, 0x6647A8, 0xCFA6F5)
NIGHT = tones(0x0D0B1F, 0x221E47, 0x504890)
GOLD = tones(0x96501E, 0xF0B83C, 0xFFF3B0)
SILVER = tones(0x566080, 0xBCC6D6, 0xFFFFFF)
PLATINUM = tones(0x4A54B8, 0xA8ECF8, 0xFFFFFF)
BRONZE = tones(0x5C2C22, 0xC47840, 0xFCCB98)
CLOTH = tones(0x5C1633, 0xC2353F, 0xF57F62)
SNOW = tones(0x93AEDB, 0xDEECFA, 0xFFFFFF)

FIRE = (rgb(0xC22B26), rgb(0xF56A1F), rgb(0xFFB833), rgb(0xFFF7CC))
COLD_FIRE = (rgb(0x1F6BB8), rgb(0x1FB8BD), rgb(0x73F0CC), rgb(0xEBFFF7))

KEYS = {
    "gold": rgb(0xF0C43C),
    "red": rgb(0xE2403C),
    "green": rgb(0x48BE5A),
    "blue": rgb(0x4078EB),
    "purple": rgb(0xA05ADC),
    "cyan": rgb(0x46D2DC),
    "orange": rgb(0xF5872D),
    "white": rgb(0xEBEBF0),
}


def shades(colour: Field) -> Tones:
    return Tones(colour * colour * 0.4 + INK * 0.7, colour, colour * 0.4 + CREAM * 0.6)
