//! The baked light of a level: a grid of samples, which is read with bilinear interpolation.

use cubrace_core::map::Rgb;

use super::{Light, LightPoint, POINT_BITS};

/// The light that does not move, sampled over the whole map.
pub struct Lightmap {
    /// In reading order. Each is the light in the middle of its part of a cell.
    pub(super) samples: Vec<Light>,
    /// The samples in a row. It and `height` are at least two.
    pub(super) width: usize,
    pub(super) height: usize,
    /// The base-2 logarithm of the samples along a cell's side.
    pub(super) density_bits: u32,
    /// The colour that far things fade to.
    pub fog: Rgb,
}

impl Lightmap {
    /// The same light everywhere.
    pub(super) fn uniform(light: Light, fog: Rgb) -> Self {
        Self {
            samples: vec![light; 4],
            width: 2,
            height: 2,
            density_bits: 0,
            fog,
        }
    }

    /// The light at `point`. Beyond the map it is that at the edge.
    #[inline(always)]
    pub fn at(&self, point: LightPoint) -> Light {
        // In samples, with eight fractional bits.
        let coordinate = |at: i32, samples: usize| {
            let from_first = (at >> (POINT_BITS - 8 - self.density_bits)) - 128;
            (from_first.max(0) as u32).min(((samples as u32 - 1) << 8) - 1)
        };
        let x = coordinate(point[0], self.width);
        let y = coordinate(point[1], self.height);
        let first = (y >> 8) as usize * self.width + (x >> 8) as usize;
        let around = &self.samples[first..first + self.width + 2];
        let upper = around[0].lerp(around[1], x & 0xff);
        let lower = around[self.width].lerp(around[self.width + 1], x & 0xff);
        upper.lerp(lower, y & 0xff)
    }
}
