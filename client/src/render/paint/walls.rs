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

/// Where each block starts in the atlas is worked out for so many at once, ahead of painting them,
/// so that no block has to wait for its addresses.
const GROUP: usize = 16;

pub fn paint<S: Simd>(simd: S, atlas: &Atlas, view: &View, band: &mut Band, overlay: &Overlay) {
    simd.vectorize(
        #[inline(always)]
        || {
            let (mut vectors, lanes) = (view.vectors(S::u32s::LEN), S::u32s::LEN);
            let (texels, strips, coverage) =
                (atlas.texels(), &view.strips[..vectors.end], overlay.coverage(vectors.end));
            // Slices of one known length need only one bounds check between them.
            let (Columns { rows, middle, phase, half_step, light, .. }, end) =
                (&view.columns, vectors.end * lanes);
            let (rows, middle, phase, half_step, light) =
                (&rows[..end], &middle[..end], &phase[..end], &half_step[..end], &light[..end]);
            let (innermost, outermost) = (band.innermost, band.outermost);
            let half_rows_down = S::i32s::splat(simd, 2 * (band.top - view.eye.horizon()) + 1);
            let shows = |vector: usize| innermost < strips[vector].most_rows && !coverage[vector].is_opaque();

            let nowhere = S::i32s::splat(simd, 0);
            let mut ahead = [(nowhere, Starts::<S>::within(texels, nowhere)); GROUP];
            while let Some(first) = vectors.find(|&vector| shows(vector)) {
                let group = first..vectors.end.min(first + GROUP);
                vectors.start = group.end;
                for (x, ahead) in group.clone().map(|vector| vector * lanes).zip(&mut ahead) {
                    let position = load::<S, S::i32s>(simd, half_step, x) * half_rows_down
                        + load::<S, S::i32s>(simd, phase, x);
                    *ahead = (
                        position,
                        Starts::within(texels, load::<S, S::i32s>(simd, middle, x) + (position >> FRACTION)),
                    );
                }
                for (vector, (position, starts)) in group.zip(&ahead).filter(|&(vector, _)| shows(vector)) {
                    let (strip, x) = (strips[vector], vector * lanes);
                    let block = Block {
                        simd,
                        texels,
                        x,
                        rows: load(simd, rows, x),
                        middle: load(simd, middle, x),
                        position: *position,
                        starts,
                        step: load::<S, S::i32s>(simd, half_step, x) << 1,
                        light: Tints::finishing(load(simd, light, x)),
                    };
                    match outermost < strip.fewest_rows {
                        true => block.paint::<false>(band, 2 * strip.longest_half_step),
                        false => block.paint::<true>(band, 2 * strip.longest_half_step),
                    }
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
    /// Those of the first row.
    starts: &'a Starts<'a, S>,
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
            let mut texels = match first {
                0 => self.starts.four_from_each(self.simd),
                _ => Starts::within(self.texels, self.middle + (self.position >> FRACTION))
                    .four_from_each(self.simd),
            };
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

/// For each lane, a place that is known to have at least four texels from it on.
#[derive(Clone, Copy)]
struct Starts<'a, S: Simd> {
    texels: &'a [u32],
    places: S::u32s,
}

impl<'a, S: Simd> Starts<'a, S> {
    /// Lanes that hold no wall point anywhere, and are brought within `texels`.
    #[inline(always)]
    fn within(texels: &'a [u32], places: S::i32s) -> Self {
        let last = texels.len().checked_sub(4).expect("an atlas starts with a blank row");
        Self { texels, places: places.cast_unsigned().min(last as u32) }
    }

    /// The texel at each lane's place, then the one after it, and so on.
    #[inline(always)]
    #[allow(unsafe_code, reason = "a bounds check for each lane makes a frame 6% slower")]
    fn four_from_each(&self, simd: S) -> [S::u32s; 4] {
        lanes::transposed(
            simd,
            #[inline(always)]
            |lane| {
                let start = self.places[lane] as usize;
                // SAFETY: `within` keeps every place at least four before the end.
                u32x4::from_slice(simd, unsafe { self.texels.get_unchecked(start..start + 4) })
            },
        )
    }
}
