//! Coloured light, for a map that asks for it with `AMBIENT`, `FOG` or a light tile.
//!
//! What does not move (`sources.rs`) is baked (`bake.rs`) into a [`Lightmap`] when the level is
//! prepared. Fireballs add their [`Glows`] in each frame. Light varies across the map but not with
//! height, so floors, ceilings, walls and sprites all take it from [`Lighting::at`].

mod bake;
mod face;
mod glow;
mod lightmap;
mod scanline;
mod sources;

use cubrace_core::map::Rgb;

pub use bake::{TileSurfaces, bake};
#[cfg(test)]
pub use face::FACE_LENGTH;
pub use face::FaceLight;
pub use glow::{GlowSet, Glows};
pub use lightmap::Lightmap;
pub use scanline::{ScanlineLight, rows_sharing_light};
pub use sources::tile_lamp;

use crate::pixel::{FULL, Shade, Tint};

/// The fractional bits of a [`LightPoint`].
pub const POINT_BITS: u32 = 12;

/// A position on the map, in fixed-point cells.
pub type LightPoint = [i32; 2];

pub fn light_point(position: [f64; 2]) -> LightPoint {
    position.map(|cells| (cells * f64::from(1 << POINT_BITS)) as i32)
}

/// A factor from 0 to 255 for each colour, of which [`Self::UNIT`] leaves a surface as it is. They
/// are spaced out as in a [`Tint`], so that one multiplication serves all three.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Light(u64);

impl Light {
    pub const UNIT: u8 = 128;
    /// The lowest bit of each factor.
    const ONES: u64 = 0x0001_0001_0001;
    const MASK: u64 = 0xff * Self::ONES;

    pub const fn new([red, green, blue]: [u8; 3]) -> Self {
        Self((green as u64) << 32 | (red as u64) << 16 | blue as u64)
    }

    pub const fn factors(self) -> [u8; 3] {
        [(self.0 >> 16) as u8, (self.0 >> 32) as u8, self.0 as u8]
    }

    /// This light, times a `share` of [`FULL`].
    #[inline(always)]
    pub fn scaled(self, share: u32) -> Self {
        Self((self.0 * u64::from(share)) >> 8 & Self::MASK)
    }

    /// The light that is a `share` of [`FULL`] of the way to `other`.
    #[inline(always)]
    pub fn lerp(self, other: Self, share: u32) -> Self {
        let towards = other.0.wrapping_sub(self.0).wrapping_mul(share.into());
        Self((self.0 << 8).wrapping_add(towards) >> 8 & Self::MASK)
    }

    #[inline(always)]
    pub fn saturating_add(self, other: Self) -> Self {
        let sum = self.0 + other.0;
        Self((sum | ((sum >> 8 & Self::ONES) * 0xff)) & Self::MASK)
    }

    /// Its factors as a tint that clears alpha.
    #[inline(always)]
    pub fn tint(self) -> Tint {
        Tint {
            red_blue: self.0 as u32,
            alpha_green: (self.0 >> 32) as u32,
        }
    }
}

/// All the light in one view.
#[derive(Clone, Copy)]
pub struct Lighting<'a> {
    pub lightmap: &'a Lightmap,
    pub glows: &'a Glows,
}

impl Lighting<'_> {
    /// The light at `point`, where no glows but those in `near` reach.
    #[inline(always)]
    pub fn at(self, point: LightPoint, near: GlowSet) -> Light {
        self.glows.add_to(self.lightmap.at(point), point, near)
    }

    /// The fog in front of something of which a share, `visibility`, of [`FULL`] shows.
    #[inline(always)]
    pub fn fog(self, visibility: u32) -> u32 {
        Tint::light(FULL - visibility).apply(self.lightmap.fog.pixel())
    }

    /// The shade of a sprite that is tinted `colour`, and stands in `light`.
    pub fn sprite_shade(self, colour: Rgb, light: Light, visibility: u32, opacity: f64) -> Shade {
        let light = light.factors();
        let lit = std::array::from_fn(|index| {
            (u32::from(colour.0[index]) * u32::from(light[index]) / 255) as u8
        });
        Shade {
            tint: Tint::new(Rgb(lit), visibility, opacity),
            fog: Some(Tint::new(Rgb::WHITE, FULL, opacity).apply(self.fog(visibility))),
        }
    }
}
