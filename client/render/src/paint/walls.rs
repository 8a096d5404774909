//! The wall kernel, which paints a block of neighbouring columns at a time, one in each lane.
//!
//! Wall textures are stored by column, in a mip that moves at most one texel a row. So a few
//! consecutive texels for each lane, loaded once and shaded once, serve from four to sixteen rows.
//! They act as a shift register: each row only chooses between the first two, by the sign bit of a
//! fixed-point counter, and every few rows the lanes that have passed their first texel shift the
//! rest down.
//!
//! The more a wall is magnified, the rarer the loads and shifts can be. The kernel is compiled for
//! five rates, and each block takes the cheapest that suits all its columns.
//!
//! A filtered block also loads the next column of the texture, and mixes the two before they are
//! shaded. Each row then mixes its texel with the one below. That has rates of its own.

use fearless_simd::prelude::*;

use super::band::{Band, ROWS};
use super::plan::BandPlan;
use super::wall_starts::{BlockStarts, MAX_TEXELS};
use crate::atlas::{Atlas, FRACTION_BITS, ONE_TEXEL};
use crate::blocks::BlockGroup;
use crate::columns::WallColumns;
use crate::filter::Filter;
use crate::lanes::{load, mix, select_negative};
use crate::view::CastView;

/// Paints the blocks of `band` in which `plan` shows a wall.
pub fn paint<S: Simd>(simd: S, atlas: &Atlas, view: &CastView, band: &mut Band, plan: &BandPlan) {
    if plan.walls.is_empty() {
        return;
    }
    let has_filtered = simd.vectorize(
        #[inline(always)]
        || {
            let starts = &mut BlockStarts::<S, 1>::new(simd, atlas.texels());
            let mut has_filtered = false;
            for group in plan.walls.groups() {
                let filtered = group.above(simd, &view.bounds.weight_mask, 0);
                has_filtered |= !filtered.is_empty();
                let mut walls = WallPainter {
                    simd,
                    view,
                    band,
                    starts,
                    remaining: group - filtered,
                    edges: plan.floor.intersection(group),
                };
                walls.paint_up_to::<2, 16, 16, 0>(ONE_TEXEL / 16);
                walls.paint_up_to::<3, 16, 8, 0>(ONE_TEXEL / 8);
                walls.paint_up_to::<4, 16, 4, 0>(3 * ONE_TEXEL / 15);
                walls.paint_up_to::<4, 8, 2, 0>(3 * ONE_TEXEL / 7);
                walls.paint_up_to::<4, 4, 1, 0>(ONE_TEXEL);
            }
            has_filtered
        },
    );
    if !has_filtered {
        return;
    }
    simd.vectorize(
        #[inline(always)]
        || {
            let starts = &mut BlockStarts::<S, 2>::new(simd, atlas.texels());
            for group in plan.walls.groups() {
                let filtered = group.above(simd, &view.bounds.weight_mask, 0);
                let mut walls = WallPainter {
                    simd,
                    view,
                    band,
                    starts,
                    remaining: filtered,
                    edges: plan.floor.intersection(group),
                };
                walls.paint_up_to::<4, 16, 8, 3>(ONE_TEXEL / 8);
                walls.paint_up_to::<5, 16, 5, 2>(ONE_TEXEL / 5);
                walls.paint_up_to::<7, 16, 3, 2>(2 * ONE_TEXEL / 7);
                walls.paint_up_to::<5, 8, 2, 1>(3 * ONE_TEXEL / 7);
                walls.paint_up_to::<4, 4, 1, 3>(ONE_TEXEL);
            }
        },
    );
}

/// Paints the walls in one group of blocks, from `COLUMNS` columns of the texture for each lane.
struct WallPainter<'a, 'band, 'atlas, S: Simd, const COLUMNS: usize> {
    simd: S,
    view: &'a CastView,
    band: &'a mut Band<'band>,
    starts: &'a mut BlockStarts<'atlas, S, COLUMNS>,
    /// The blocks that are not painted yet.
    remaining: BlockGroup,
    /// The blocks that hold a wall's top or bottom edge, and keep the floor or ceiling beyond it.
    edges: BlockGroup,
}

impl<S: Simd, const COLUMNS: usize> WallPainter<'_, '_, '_, S, COLUMNS> {
    /// Paints the remaining blocks that move at most `step` texels a row, in fixed point, and have
    /// weights of at most `BITS` bits. At that rate no column shows more than `TEXELS` texels in
    /// `LOAD_ROWS` rows, or moves on by more than one in `SHIFT_ROWS` rows.
    #[inline(always)]
    fn paint_up_to<
        const TEXELS: usize,
        const LOAD_ROWS: usize,
        const SHIFT_ROWS: usize,
        const BITS: u32,
    >(
        &mut self,
        step: i32,
    ) {
        if self.remaining.is_empty() {
            return;
        }
        let half_steps = &self.view.bounds.max_half_step;
        let too_fast = self.remaining.above(self.simd, half_steps, step / 2);
        let mut blocks = self.remaining - too_fast;
        if BITS > 0 {
            let masks = &self.view.bounds.weight_mask;
            blocks = blocks - blocks.above(self.simd, masks, Filter { bits: BITS }.mask());
        }
        if blocks.is_empty() {
            return;
        }
        self.remaining = self.remaining - blocks;
        for first in (0..ROWS).step_by(LOAD_ROWS) {
            let blocks = self.reaching::<LOAD_ROWS>(blocks, first);
            self.find_starts(blocks, first);
            self.paint_rows::<false, TEXELS, LOAD_ROWS, SHIFT_ROWS, BITS>(
                blocks - self.edges,
                first,
            );
            self.paint_rows::<true, TEXELS, LOAD_ROWS, SHIFT_ROWS, BITS>(
                blocks & self.edges,
                first,
            );
        }
    }

    /// Those of `blocks` whose wall reaches into `LOAD_ROWS` rows from row `first`.
    #[inline(always)]
    fn reaching<const LOAD_ROWS: usize>(&self, blocks: BlockGroup, first: usize) -> BlockGroup {
        if LOAD_ROWS == ROWS {
            return blocks;
        }
        let ranks = &self.band.ranks[first..first + LOAD_ROWS];
        let min_rank = ranks.iter().copied().fold(i32::MAX, i32::min);
        blocks.above(self.simd, &self.view.bounds.max_rows, min_rank)
    }

    /// Works out where row `first` of each block is in the atlas. It is a pass of its own, so that
    /// the loads of texels do not wait for their addresses.
    #[inline(always)]
    fn find_starts(&mut self, blocks: BlockGroup, first: usize) {
        let simd = self.simd;
        let WallColumns {
            middle,
            phase,
            half_step,
            stride,
            ..
        } = &self.view.columns;
        // Slices of one known length need only one bounds check between them.
        let phase = &phase[..middle.len()];
        let half_step = &half_step[..middle.len()];
        let stride = &stride[..middle.len()];
        let half_rows_down =
            2 * (self.band.top + first as i32 - self.view.projection.horizon()) + 1;
        for block in blocks {
            let x = block * S::i32s::LEN;
            let position = load::<S, S::i32s>(simd, half_step, x)
                * S::i32s::splat(simd, half_rows_down)
                + load::<S, S::i32s>(simd, phase, x);
            let indices = load::<S, S::i32s>(simd, middle, x) + (position >> FRACTION_BITS);
            self.starts
                .set(block, indices, load(simd, stride, x), position);
        }
    }

    /// Paints `LOAD_ROWS` rows of each block, from row `first`. With `HAS_EDGE`, only as far as
    /// each column's wall reaches.
    #[inline(always)]
    fn paint_rows<
        const HAS_EDGE: bool,
        const TEXELS: usize,
        const LOAD_ROWS: usize,
        const SHIFT_ROWS: usize,
        const BITS: u32,
    >(
        &mut self,
        blocks: BlockGroup,
        first: usize,
    ) {
        if blocks.is_empty() {
            return;
        }
        let simd = self.simd;
        let columns = &self.view.columns;
        let rows = &columns.rows;
        let half_step = &columns.half_step[..rows.len()];
        let shades = columns.shades(simd);
        let ranks = self.band.ranks;
        let mut band = self.band.rows_mut(first, LOAD_ROWS);
        for block in blocks {
            let x = block * S::u32s::LEN;
            let mut texels = self.starts.load_per_lane(block, 0);
            let mut weight_mask = S::i32s::splat(simd, 0);
            if BITS > 0 {
                weight_mask = load(simd, &columns.weight_mask, x);
                let weights: S::i32s = load(simd, &columns.next_weight, x);
                if weights.simd_gt(0).any_true() {
                    let next = self.starts.load_per_lane(block, 1);
                    for (texel, next) in texels[..TEXELS].iter_mut().zip(&next) {
                        *texel = mix::<S, BITS>(simd, *texel, *next, weights);
                    }
                }
            }
            let shades = shades(x);
            for texel in &mut texels[..TEXELS] {
                *texel = shades.apply_opaque(*texel);
            }
            let mut register = ShiftRegister::<S, TEXELS, SHIFT_ROWS, BITS> {
                simd,
                texels,
                fraction: (self.starts.position(block) << (31 - FRACTION_BITS)) & i32::MAX,
                step: load::<S, S::i32s>(simd, half_step, x) << (32 - FRACTION_BITS),
                weight_mask,
            };
            if HAS_EDGE {
                let rows: S::i32s = load(simd, rows, x);
                band.map_block(
                    simd,
                    x,
                    #[inline(always)]
                    |row, floor| {
                        let wall = register.next(row);
                        rows.simd_gt(ranks[first + row]).select(wall, floor)
                    },
                );
            } else {
                band.fill_block(
                    simd,
                    x,
                    #[inline(always)]
                    |row| register.next(row),
                );
            }
        }
    }
}

/// The shaded texels of a block, which give one row after another.
struct ShiftRegister<S: Simd, const TEXELS: usize, const SHIFT_ROWS: usize, const BITS: u32> {
    simd: S,
    texels: [S::u32s; MAX_TEXELS],
    /// How far each lane is into its first texel, scaled so that the sign bit says when it has
    /// passed into the next.
    fraction: S::i32s,
    /// What each row adds to that.
    step: S::i32s,
    weight_mask: S::i32s,
}

impl<S: Simd, const TEXELS: usize, const SHIFT_ROWS: usize, const BITS: u32>
    ShiftRegister<S, TEXELS, SHIFT_ROWS, BITS>
{
    /// The pixels of `row`, which counts up from zero.
    #[inline(always)]
    fn next(&mut self, row: usize) -> S::u32s {
        let Self { simd, fraction, .. } = *self;
        let texels = &mut self.texels;
        let mut wall = texels[0];
        let mut below = texels[1];
        if row > 0 {
            wall = select_negative(simd, fraction, texels[1], texels[0]);
            below = select_negative(simd, fraction, texels[2], texels[1]);
        }
        if row > 0 && row.is_multiple_of(SHIFT_ROWS) {
            // Lanes that have passed take that texel as their first.
            for index in 1..TEXELS {
                texels[index - 1] =
                    select_negative(simd, fraction, texels[index], texels[index - 1]);
            }
            self.fraction &= i32::MAX;
        }
        self.fraction += self.step;
        mix::<S, BITS>(simd, wall, below, fraction & self.weight_mask)
    }
}
