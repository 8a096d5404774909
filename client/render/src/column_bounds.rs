//! The extremes of the wall columns in each block, so that a kernel can judge a whole block at
//! once. For depth, this is a one-level hierarchical Z-buffer.

use std::ops::Range;

use fearless_simd::prelude::*;

use crate::blocks::{BlockGroup, GROUP_SIZE};
use crate::columns::WallColumns;
use crate::lanes::load;

/// The least and greatest of some [`WallColumns`] fields, indexed by block.
pub struct ColumnBounds {
    pub min_rows: Vec<i32>,
    pub max_rows: Vec<i32>,
    pub max_half_step: Vec<i32>,
    /// The mask with the most bits.
    pub weight_mask: Vec<i32>,
    /// Depths are held as their bits, which sort as the depths do, since those are positive.
    min_depth: Vec<i32>,
    max_depth: Vec<i32>,
}

impl ColumnBounds {
    /// Allocates for `count` blocks.
    pub fn new(count: usize) -> Self {
        let zeros = || vec![0; count.next_multiple_of(GROUP_SIZE)];
        Self {
            min_rows: zeros(),
            max_rows: zeros(),
            max_half_step: zeros(),
            weight_mask: zeros(),
            min_depth: zeros(),
            max_depth: zeros(),
        }
    }

    /// Recalculates the bounds of `blocks` from `columns`.
    #[inline(always)]
    pub fn measure<S: Simd>(&mut self, simd: S, columns: &WallColumns, blocks: Range<usize>) {
        for block in blocks {
            let x = block * S::i32s::LEN;
            let rows: S::i32s = load(simd, &columns.rows, x);
            let depths: S::i32s = load::<S, S::f32s>(simd, &columns.depth, x).bitcast();
            self.min_rows[block] = rows.reduce_min();
            self.max_rows[block] = rows.reduce_max();
            self.max_half_step[block] =
                load::<S, S::i32s>(simd, &columns.half_step, x).reduce_max();
            self.weight_mask[block] =
                load::<S, S::i32s>(simd, &columns.weight_mask, x).reduce_max();
            self.min_depth[block] = depths.reduce_min();
            self.max_depth[block] = depths.reduce_max();
        }
    }

    /// The blocks of `group` in which something at `depth` is in front of the wall in some column.
    #[inline(always)]
    pub fn partly_visible<S: Simd>(&self, simd: S, group: BlockGroup, depth: f32) -> BlockGroup {
        group.above(simd, &self.max_depth, depth.to_bits() as i32)
    }

    /// The blocks of `group` in which something at `depth` is in front of the wall in every column.
    #[inline(always)]
    pub fn fully_visible<S: Simd>(&self, simd: S, group: BlockGroup, depth: f32) -> BlockGroup {
        group.above(simd, &self.min_depth, depth.to_bits() as i32)
    }
}
