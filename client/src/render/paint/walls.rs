//! Walls, in blocks of one vector by one band.
//!
//! A wall moves at most one texel a row. So four texels from each column, loaded once and shaded
//! once, serve from four to sixteen rows, each of which only has to choose between two of them.

use fearless_simd::{prelude::*, u32x4};

use super::band::{Band, ROWS};
use super::lanes::{self, Tints, if_negative, load, store};
use super::overlay::Overlay;
use crate::render::atlas::{Atlas, FRACTION, ONE_TEXEL};
use crate::render::columns::Columns;
use crate::render::view::View;

pub fn paint<S: Simd>(simd: S, atlas: &Atlas, view: &View, band: &mut Band, overlay: &Overlay) {
    simd.vectorize(
        #[inline(always)]
        || {
            let (vectors, lanes) = (view.vectors(S::u32s::LEN), S::u32s::LEN);
            let (innermost, outermost) = (band.innermost, band.outermost);
            let Columns { rows, middle, phase, half_step, light, .. } = &view.columns;
            let half_rows_down = S::i32s::splat(simd, 2 * (band.top - view.eye.horizon()) + 1);
            let texels = atlas.texels();
            // Zipped slices need no bounds checks.
            let columns = vectors.start * lanes..vectors.end * lanes;
            let fields = (rows[columns.clone()].chunks_exact(lanes))
                .zip(middle[columns.clone()].chunks_exact(lanes))
                .zip(phase[columns.clone()].chunks_exact(lanes))
                .zip(half_step[columns.clone()].chunks_exact(lanes))
                .zip(light[columns].chunks_exact(lanes));
            let states =
                view.strips[vectors.clone()].iter().zip(&overlay.coverage(vectors.end)[vectors.start..]);
            for (index, ((strip, coverage), ((((rows, middle), phase), half_step), light))) in
                states.zip(fields).enumerate()
            {
                if innermost >= strip.most_rows || coverage.is_opaque() {
                    continue;
                }
                let half_step = S::i32s::from_slice(simd, half_step);
                let block = Block {
                    simd,
                    texels,
                    x: (vectors.start + index) * lanes,
                    rows: S::i32s::from_slice(simd, rows),
                    middle: S::i32s::from_slice(simd, middle),
                    position: half_step * half_rows_down + S::i32s::from_slice(simd, phase),
                    step: half_step + half_step,
                    light: Tints::finishing(S::u32s::from_slice(simd, light)),
                };
                match outermost < strip.fewest_rows {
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
    fn paint<const RAGGED: bool>(self, band: &mut Band, longest_step: i32) {
        match longest_step {
            step if step <= ONE_TEXEL / 16 => self.paint_rows::<RAGGED, 2, 16, 16>(band),
            step if step <= ONE_TEXEL / 8 => self.paint_rows::<RAGGED, 3, 16, 8>(band),
            step if step <= 3 * ONE_TEXEL / 15 => self.paint_rows::<RAGGED, 4, 16, 4>(band),
            step if step <= 3 * ONE_TEXEL / 7 => self.paint_rows::<RAGGED, 4, 8, 2>(band),
            _ => self.paint_rows::<RAGGED, 4, 4, 1>(band),
        }
    }

    /// No column shows more than `TEXELS` texels in `LOAD` rows, or moves on by more than one in `SHIFT`.
    #[inline(always)]
    fn paint_rows<const RAGGED: bool, const TEXELS: usize, const LOAD: usize, const SHIFT: usize>(
        mut self,
        band: &mut Band,
    ) {
        // Scaled so that the sign bit says when a lane has passed into its next texel.
        let step = self.step << (31 - FRACTION);
        let ranks = band.ranks;
        let (block, stride) = band.block::<S>(self.x);
        for first in (0..ROWS / LOAD).map(|load| load * LOAD) {
            let mut texels =
                four_from_each(self.simd, self.texels, self.middle + (self.position >> FRACTION));
            for texel in &mut texels[..TEXELS] {
                *texel = self.light.apply(*texel);
            }
            let mut within = (self.position << (31 - FRACTION)) & i32::MAX;
            for row in 0..LOAD {
                let mut pixels =
                    if row == 0 { texels[0] } else { if_negative(self.simd, within, texels[1], texels[0]) };
                if row > 0 && row % SHIFT == 0 {
                    // Lanes that have passed take that texel as their first.
                    for index in 1..TEXELS {
                        texels[index - 1] = if_negative(self.simd, within, texels[index], texels[index - 1]);
                    }
                    within &= i32::MAX;
                }
                if RAGGED {
                    let ground = load(self.simd, block, (first + row) * stride);
                    pixels = self.rows.simd_gt(ranks[first + row]).select(pixels, ground);
                }
                store::<S>(pixels, block, (first + row) * stride);
                within += step;
            }
            self.position += self.step << LOAD.ilog2();
        }
    }
}

/// The texel at each lane's `start`, then the one after it, and so on.
#[inline(always)]
#[allow(unsafe_code, reason = "a bounds check for each lane makes a frame 6% slower")]
fn four_from_each<S: Simd>(simd: S, texels: &[u32], starts: S::i32s) -> [S::u32s; 4] {
    let last = texels.len().checked_sub(4).expect("an atlas starts with a blank row");
    // Lanes that hold no wall point anywhere.
    let starts = starts.cast_unsigned().min(last as u32);
    lanes::transposed(
        simd,
        #[inline(always)]
        |lane| {
            let start = starts[lane] as usize;
            // SAFETY: no start is past `last`, which is four before the end.
            u32x4::from_slice(simd, unsafe { texels.get_unchecked(start..start + 4) })
        },
    )
}
