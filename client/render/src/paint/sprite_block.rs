//! Scales one block of a billboard, in two passes. The first samples and shades each row of the
//! texture once, however many rows of the band show it. The second stretches those down the band.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::band::{BandRows, ROWS};
use crate::atlas::{Atlas, FRACTION_BITS, ONE_TEXEL};
use crate::billboard::{Billboard, TextureAxis};
use crate::filter::{Filter, with_weight_bits};
use crate::lanes::{self, MAX_LANES, average, load, mix, permute};

/// Samples one block of a billboard. A pixel moves at most one texel, and under half of one where it
/// is filtered, so one load has all that the block needs from a row of the texture.
pub struct SpriteBlock<'a, S: Simd> {
    simd: S,
    texels: &'a [u32],
    /// Where the load starts for the texture's first row, and what each row adds to that.
    start: usize,
    stride: usize,
    /// Each lane's texel within the load, and the one that a filter mixes it with.
    indices: [S::i32s; 2],
    filter: Filter,
    weights: S::i32s,
}

impl<'a, S: Simd> SpriteBlock<'a, S> {
    /// The block at column `x`, of which the columns from `first_shown` on are wanted.
    #[inline(always)]
    pub fn new(
        simd: S,
        atlas: &'a Atlas,
        billboard: &Billboard,
        x: usize,
        first_shown: usize,
    ) -> Self {
        let Billboard { across, mip, .. } = billboard;
        let first = across.at(first_shown as i32) >> FRACTION_BITS;
        let positions = lanes::lane_indices(simd) * across.step
            + (across.at(x as i32) - (first << FRACTION_BITS));
        let index = positions >> FRACTION_BITS;
        let mut indices = [index, index + 1];
        let mut start = mip.row(0) + first as usize;
        if billboard.mirrored {
            // The vector that ends at the first texel, read backwards.
            let index = -index + (S::i32s::LEN as i32 - 1);
            indices = [index, index - 1];
            start = mip.row(0) + mip.width as usize - first as usize - S::i32s::LEN;
        }
        Self {
            simd,
            texels: atlas.texels(),
            start,
            stride: mip.stride(),
            indices,
            filter: across.filter,
            weights: positions << (31 - FRACTION_BITS) & across.filter.mask(),
        }
    }

    /// Puts the texture's `rows` through `shade`, into `shaded`.
    #[inline(always)]
    pub fn shade(
        self,
        rows: Range<u32>,
        shaded: &mut ShadedRows,
        shade: impl Fn(S::u32s) -> S::u32s,
    ) {
        let Self {
            simd,
            indices,
            weights,
            ..
        } = self;
        let mut start = self.start + rows.start as usize * self.stride;
        with_weight_bits!(self.filter, BITS => for pixels in &mut shaded.0[..rows.len()] {
            let texels = load(simd, self.texels, start);
            let left = permute(simd, texels, indices[0]);
            let right = permute(simd, texels, indices[1]);
            lanes::store::<S>(shade(mix::<S, BITS>(simd, left, right, weights)), pixels, 0);
            start += self.stride;
        })
    }
}

/// One block of the texture's rows that a band shows, after shading. There is at most one for each
/// row of the band, and one more for a filter.
#[derive(Default)]
#[repr(align(64))]
pub struct ShadedRows([[u32; MAX_LANES]; ROWS + 1]);

impl ShadedRows {
    /// Paints the block at `x` of `rows`, which start at row `y` of the picture. `combine` is given
    /// each row's pixels, and what was there.
    #[inline(always)]
    pub fn stretch<S: Simd>(
        &self,
        simd: S,
        rows: &mut BandRows,
        x: usize,
        y: i32,
        down: &TextureAxis,
        combine: impl Fn(S::u32s, S::u32s) -> S::u32s,
    ) {
        let step = down.step;
        let mut position = down.at(y) & (ONE_TEXEL - 1);
        with_weight_bits!(down.filter, BITS => rows.map_block(
            simd,
            x,
            #[inline(always)]
            |_, behind| {
                let pixels = self.sample::<S, BITS>(simd, position);
                position += step;
                combine(pixels, behind)
            },
        ));
    }

    /// The pixels at a fixed-point `position` down the rows. It is [`mix`], but as every lane has
    /// the same weight, each bit chooses a row to load.
    #[inline(always)]
    fn sample<S: Simd, const BITS: u32>(&self, simd: S, position: i32) -> S::u32s {
        let upper = (position >> FRACTION_BITS) as usize % ROWS;
        let mut pixels = load(simd, &self.0[upper], 0);
        for bit in FRACTION_BITS - BITS..FRACTION_BITS {
            let side = upper + (position >> bit & 1) as usize;
            pixels = average(simd, pixels, load(simd, &self.0[side], 0));
        }
        pixels
    }
}
