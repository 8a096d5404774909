//! Occlusion culling within a band, a block at a time.
//!
//! The sprites are visited from front to back. Where one is opaque over a whole block, that block
//! is dropped from the farther sprites, the walls and the floor. So a crowd costs little more than
//! its front row. Opacity comes from each mip's masks, so planning reads no texels.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::band::{Band, ROWS};
use crate::atlas::Atlas;
use crate::billboard::Billboard;
use crate::blocks::{BlockGroup, BlockSet};
use crate::lanes::{self, load};
use crate::view::{CastView, ForegroundPiece, RESERVED_OBJECTS};

/// What is to be painted in each block of a band.
#[derive(Default)]
pub struct BandPlan {
    /// The blocks that show floor, ceiling or sky.
    pub floor: BlockSet,
    /// The blocks that show wall. One with a wall's top or bottom edge in it is in both sets.
    pub walls: BlockSet,
    /// The sprites and portal views to paint over those, nearest first.
    pub spans: Vec<PendingSpan>,
    /// The blocks in which a farther sprite could still show.
    uncovered: BlockSet,
}

/// What is left to paint of a [`ForegroundPiece`].
#[derive(Clone, Copy)]
pub enum PendingSpan {
    /// The part of a billboard that lies in one group of blocks.
    Billboard {
        /// Its index among the view's billboards.
        index: usize,
        blocks: BillboardBlocks,
    },
    /// A face of a see-through door, by its index among the view's panes.
    Pane { index: usize },
    /// The view through a portal, by its index in [`CastView::portal_views`].
    Opening { index: usize },
}

/// The blocks in which a billboard shows.
#[derive(Clone, Copy)]
pub struct BillboardBlocks {
    /// Those that it covers completely, which are simply overwritten.
    pub solid: BlockGroup,
    /// Those that something shows through, which need blending and a depth test.
    pub blended: BlockGroup,
}

impl BandPlan {
    /// Empties it, and makes room for `count` blocks.
    pub fn reset(&mut self, count: usize) {
        for blocks in [&mut self.floor, &mut self.walls, &mut self.uncovered] {
            blocks.reset(count);
        }
        self.spans.clear();
        self.spans.reserve(RESERVED_OBJECTS);
    }

    /// Replaces the plan with that for `band` of `view`.
    #[inline(always)]
    pub fn build<S: Simd>(&mut self, simd: S, atlas: &Atlas, view: &CastView, band: &Band) {
        let blocks = lanes::vectors::<S>(&view.span);
        self.reset(blocks.end);
        for group in BlockGroup::covering(blocks) {
            let all_wall = group.above(simd, &view.bounds.min_rows, band.max_rank);
            self.floor.add(group - all_wall);
            let some_wall = group.above(simd, &view.bounds.max_rows, band.min_rank);
            self.walls.add(some_wall);
            self.uncovered.add(group);
        }
        for object in &view.objects {
            match *object {
                ForegroundPiece::Billboard {
                    index,
                    ref rows,
                    visible,
                    unoccluded,
                } => {
                    let uncovered = self.uncovered.intersection(visible);
                    if band.overlaps(rows) && !uncovered.is_empty() {
                        let billboard = &view.sprites.billboards[index];
                        self.add_billboard(
                            simd,
                            atlas,
                            band,
                            (index, billboard),
                            uncovered,
                            unoccluded,
                        );
                    }
                }
                ForegroundPiece::Pane { index } => {
                    if band.min_rank < view.sprites.panes[index].max_rows {
                        self.spans.push(PendingSpan::Pane { index });
                    }
                }
                ForegroundPiece::Opening { index } => {
                    self.add_opening(simd, band, index, &view.portal_views[index]);
                }
            }
        }
    }

    /// Plans a billboard's `uncovered` blocks. In those that are `unoccluded`, no wall is in front
    /// of it.
    #[inline(always)]
    fn add_billboard<S: Simd>(
        &mut self,
        simd: S,
        atlas: &Atlas,
        band: &Band,
        (index, billboard): (usize, &Billboard),
        uncovered: BlockGroup,
        unoccluded: BlockGroup,
    ) {
        let Billboard {
            mip,
            across,
            down,
            shade,
            ..
        } = billboard;
        let mask = atlas.mask(*mip, billboard.texel_rows(band.rows()));
        let columns = |pixels: Range<i32>| pixels.start as usize..pixels.end as usize;
        let runs = mask.visible(mip.width).map(|run| billboard.oriented(run));
        let shown = uncovered
            .in_ranges(runs.map(|run| lanes::vectors::<S>(&columns(across.touching(run)))));
        if shown.is_empty() {
            return;
        }
        prefetch(simd, atlas, band, billboard, shown);
        let fills_height = shade.tint.is_opaque() && band.rows_within(&down.pixels).len() == ROWS;
        let opaque = mask
            .solid(mip.width)
            .take_while(|_| fills_height)
            .map(|run| billboard.oriented(run));
        let filled = shown
            .in_ranges(opaque.map(|run| lanes::whole_vectors::<S>(&columns(across.within(run)))));
        // Where a wall hides part of such a block, it hides the farther sprites too.
        self.uncovered.remove(filled);
        let solid = filled & unoccluded;
        self.hide(solid);
        let blended = shown - solid;
        let blocks = BillboardBlocks { solid, blended };
        self.spans.push(PendingSpan::Billboard { index, blocks });
    }

    /// Plans the view through a portal, which hides the blocks that lie wholly inside its opening.
    #[inline(always)]
    fn add_opening<S: Simd>(&mut self, simd: S, band: &Band, index: usize, portal_view: &CastView) {
        if !band.shows_portal_view(portal_view) {
            return;
        }
        for block in lanes::vectors::<S>(&portal_view.span) {
            let shown: S::i32s = load(simd, &portal_view.opening_rows, block * S::i32s::LEN);
            if shown.simd_gt(band.max_rank).all_true() {
                for group in BlockGroup::covering(block..block + 1) {
                    self.hide(group);
                }
            }
        }
        self.spans.push(PendingSpan::Opening { index });
    }

    /// Drops these blocks from everything that lies farther away.
    #[inline(always)]
    fn hide(&mut self, group: BlockGroup) {
        self.floor.remove(group);
        self.walls.remove(group);
        self.uncovered.remove(group);
    }
}

/// Prefetches a billboard's texels, so that they arrive while the walls are painted. A crowd reads
/// from too many places for the processor to predict.
#[inline(always)]
fn prefetch<S: Simd>(
    simd: S,
    atlas: &Atlas,
    band: &Band,
    billboard: &Billboard,
    blocks: BlockGroup,
) {
    const LINE_TEXELS: usize = lanes::CACHE_LINE / size_of::<u32>();
    let Billboard { mip, across, .. } = billboard;
    let Range { start, end } = blocks.extent();
    let lanes = S::u32s::LEN;
    let columns =
        billboard.oriented(across.texels_in((start * lanes) as i32..(end * lanes) as i32));
    // A load reaches a vector past its first texel, or before it if the billboard is mirrored. It
    // need not start a cache line.
    let back = if billboard.mirrored { lanes } else { 0 };
    let length = columns.len() + lanes + LINE_TEXELS;
    for row in billboard.texel_rows(band.rows()) {
        let start = mip.row(row) + columns.start as usize - back;
        for at in (start..start + length).step_by(LINE_TEXELS) {
            lanes::prefetch(simd, atlas.texels(), at);
        }
    }
}
