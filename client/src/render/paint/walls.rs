//! Walls, in blocks of one vector by one band.
//!
//! A wall moves at most one texel a row. So four texels from each column, loaded once and shaded
//! once, serve at least four rows, each of which only has to choose among them.

use fearless_simd::prelude::*;

use super::band::{Band, ROWS};
use super::lanes::{Tints, load, store};
use super::overlay::Overlay;
use crate::render::atlas::{Atlas, FRACTION, ONE_TEXEL, WIDEST_VECTOR};
use crate::render::view::{Columns, View};

pub fn paint<S: Simd>(simd: S, atlas: &Atlas, view: &View, band: &mut Band, overlay: &Overlay) {
    simd.vectorize(
        #[inline(always)]
        || {
            // Slices of one known length need only one bounds check between them.
            let (vectors, lanes) = (view.vectors(S::u32s::LEN), S::u32s::LEN);
            let Columns { rows, middle, phase, half_step, light, .. } = &view.columns;
            let end = vectors.end * lanes;
            let (rows, middle, phase, half_step, light) =
                (&rows[..end], &middle[..end], &phase[..end], &half_step[..end], &light[..end]);
            let half_rows_down = 2 * (band.top - view.eye.horizon()) + 1;
            let (texels, strips, coverage) =
                (atlas.texels(), &view.strips[..vectors.end], overlay.coverage(vectors.end));
            let band = &mut band.up_to(end);
            for vector in vectors {
                let (strip, x) = (strips[vector], vector * lanes);
                if band.innermost >= strip.most_rows || coverage[vector].is_opaque() {
                    continue;
                }
                let half_step: S::i32s = load(simd, half_step, x);
                let block = Block {
                    simd,
                    texels,
                    x,
                    rows: load(simd, rows, x),
                    middle: load(simd, middle, x),
                    position: half_step * half_rows_down + load::<S, S::i32s>(simd, phase, x),
                    step: half_step + half_step,
                    light: Tints::finishing(load(simd, light, x)),
                };
                match band.outermost < strip.fewest_rows {
                    true => block.paint::<false>(band, 2 * strip.longest_half_step),
                    false => block.paint::<true>(band, 2 * strip.longest_half_step),
                }
            }
        },
    );
}

struct Block<'a, S: Simd> {
    simd: S,
    texels: &'a [u32],
    x: usize,
    rows: S::i32s,
    middle: S::i32s,
    /// The next row's place in the texture, from `middle`.
    position: S::i32s,
    step: S::i32s,
    light: Tints<S>,
}

impl<S: Simd> Block<'_, S> {
    /// A `RAGGED` block holds a wall's top or bottom edge, and keeps the ground beyond it.
    #[inline(always)]
    fn paint<const RAGGED: bool>(mut self, band: &mut Band, longest_step: i32) {
        if longest_step <= ONE_TEXEL / (ROWS as i32 - 1) {
            self.paint_rows::<RAGGED, 2, ROWS>(band, 0);
        } else if longest_step <= 3 * ONE_TEXEL / (ROWS as i32 - 1) {
            self.paint_rows::<RAGGED, 4, ROWS>(band, 0);
        } else {
            self.paint_rows::<RAGGED, 4, 4>(band, 0);
            self.paint_rows::<RAGGED, 4, 4>(band, 4);
        }
    }

    /// Paints `COUNT` rows, in which no column shows more than `TEXELS` texels.
    #[inline(always)]
    fn paint_rows<const RAGGED: bool, const TEXELS: usize, const COUNT: usize>(
        &mut self,
        band: &mut Band,
        first: usize,
    ) {
        let mut texels = four_from_each(self.simd, self.texels, self.middle + (self.position >> FRACTION));
        for texel in &mut texels[..TEXELS] {
            *texel = self.light.apply(*texel);
        }
        let mut within = self.position & (ONE_TEXEL - 1);
        for row in first..first + COUNT {
            let mut pixels = texels[0];
            for (passed, &texel) in texels.iter().enumerate().take(TEXELS.min(row - first + 1)).skip(1) {
                pixels = within.simd_gt(passed as i32 * ONE_TEXEL - 1).select(texel, pixels);
            }
            if RAGGED {
                pixels = self
                    .rows
                    .simd_gt(band.ranks[row])
                    .select(pixels, load(self.simd, band.rows[row], self.x));
            }
            store::<S>(pixels, band.rows[row], self.x);
            within += self.step;
        }
        self.position += self.step << COUNT.ilog2();
    }
}

/// The texel at each lane's `start`, then the one after it, and so on.
#[inline(always)]
fn four_from_each<S: Simd>(simd: S, texels: &[u32], start: S::i32s) -> [S::u32s; 4] {
    let lanes = S::u32s::LEN;
    // Lanes that hold no wall point anywhere.
    let start = start.cast_unsigned().min(texels.len() as u32 - 4);
    let mut loaded = [[0; 4]; WIDEST_VECTOR];
    for lane in 0..lanes {
        let at = start[lane] as usize;
        loaded[lane].copy_from_slice(&texels[at..at + 4]);
    }
    let loaded = loaded.as_flattened();
    let (even_low, odd_low) =
        load::<S, S::u32s>(simd, loaded, 0).deinterleave(load::<S, S::u32s>(simd, loaded, lanes));
    let (even_high, odd_high) =
        load::<S, S::u32s>(simd, loaded, 2 * lanes).deinterleave(load::<S, S::u32s>(simd, loaded, 3 * lanes));
    let ((first, third), (second, fourth)) =
        (even_low.deinterleave(even_high), odd_low.deinterleave(odd_high));
    [first, second, third, fourth]
}
