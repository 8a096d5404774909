//! A [`Plan`] says what shows in each block of a band. It goes through the sprites from front to
//! back, and leaves out whatever they hide, so a crowd costs little more than its front row.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::band::{Band, ROWS};
use crate::render::atlas::Atlas;
use crate::render::billboard::Billboard;
use crate::render::blocks::{Blocks, Group};
use crate::render::lanes::{self, load};
use crate::render::view::{Sighting, USUAL_SIGHTINGS, View};

#[derive(Default)]
pub struct Plan {
    /// A block with a wall's top or bottom edge in it is in both.
    pub ground: Blocks,
    pub walls: Blocks,
    /// Nearest first.
    pub strokes: Vec<Stroke>,
    /// The blocks in which a farther sprite could still show.
    open: Blocks,
}

/// What is left to paint of a [`Sighting`].
#[derive(Clone, Copy)]
pub enum Stroke {
    /// The blocks that it fills, and those that something shows through.
    Billboard {
        index: usize,
        solid: Group,
        sheer: Group,
    },
    Opening {
        index: usize,
    },
}

impl Plan {
    /// Empties it, and makes room for `count` blocks.
    pub fn reset(&mut self, count: usize) {
        for blocks in [&mut self.ground, &mut self.walls, &mut self.open] {
            blocks.reset(count);
        }
        self.strokes.clear();
        self.strokes.reserve(USUAL_SIGHTINGS);
    }

    #[inline(always)]
    pub fn draw_up<S: Simd>(&mut self, simd: S, atlas: &Atlas, view: &View, band: &Band) {
        let blocks = lanes::vectors::<S>(&view.span);
        self.reset(blocks.end);
        for group in Group::covering(blocks) {
            self.ground.add(group - group.over(simd, &view.strips.fewest_rows, band.outermost));
            self.walls.add(group.over(simd, &view.strips.most_rows, band.innermost));
            self.open.add(group);
        }
        for sighting in &view.sightings {
            match *sighting {
                Sighting::Billboard { index, ref rows, glimpsed, clear } => {
                    let open = self.open.among(glimpsed);
                    if band.overlaps(rows) && !open.is_empty() {
                        self.add_billboard(
                            simd,
                            atlas,
                            band,
                            (index, &view.props.billboards[index]),
                            open,
                            clear,
                        );
                    }
                }
                Sighting::Opening { index } => self.add_opening(simd, band, (index, &view.beyond[index])),
            }
        }
    }

    #[inline(always)]
    fn add_billboard<S: Simd>(
        &mut self,
        simd: S,
        atlas: &Atlas,
        band: &Band,
        (index, billboard): (usize, &Billboard),
        open: Group,
        clear: Group,
    ) {
        let Billboard { mip, across, down, tint, .. } = billboard;
        let outline = atlas.outline(*mip, down.texels_in(band.rows()));
        let columns = |texels: Range<u32>| {
            let Range { start, end } = across.showing(texels);
            start as usize..end as usize
        };
        let shown = open.within(outline.inked(mip.width).map(|run| lanes::vectors::<S>(&columns(run))));
        if shown.is_empty() {
            return;
        }
        prefetch(simd, atlas, band, billboard, shown);
        let fills_height = tint.is_opaque() && band.rows_within(&down.pixels).len() == ROWS;
        let opaque = outline.solid(mip.width).take_while(|_| fills_height);
        let filled = shown.within(opaque.map(|run| lanes::whole_vectors::<S>(&columns(run))));
        // Where a wall hides part of such a block, it hides the farther sprites too.
        self.open.remove(filled);
        let solid = filled & clear;
        self.hide(solid);
        self.strokes.push(Stroke::Billboard { index, solid, sheer: shown - solid });
    }

    #[inline(always)]
    fn add_opening<S: Simd>(&mut self, simd: S, band: &Band, (index, far_view): (usize, &View)) {
        if !band.is_opened_by(far_view) {
            return;
        }
        for block in lanes::vectors::<S>(&far_view.span) {
            let shown: S::i32s = load(simd, &far_view.shown, block * S::i32s::LEN);
            if shown.simd_gt(band.outermost).all_true() {
                Group::covering(block..block + 1).for_each(|group| self.hide(group));
            }
        }
        self.strokes.push(Stroke::Opening { index });
    }

    #[inline(always)]
    fn hide(&mut self, group: Group) {
        self.ground.remove(group);
        self.walls.remove(group);
        self.open.remove(group);
    }
}

/// Sends for a stroke's texels while the walls are painted. A crowd reads from so many places that the
/// processor cannot guess them; past the first few lines of a row, it can.
#[inline(always)]
fn prefetch<S: Simd>(
    simd: S,
    atlas: &Atlas,
    band: &Band,
    Billboard { mip, across, down, .. }: &Billboard,
    blocks: Group,
) {
    const CACHE_LINE: usize = 64 / size_of::<u32>();
    const LINES: usize = 4;
    let (Range { start, end }, lanes) = (blocks.extent(), S::u32s::LEN);
    let columns = across.texels_in((start * lanes) as i32..(end * lanes) as i32);
    for row in down.texels_in(band.rows()) {
        for line in 0..LINES {
            let column = (columns.start as usize + line * CACHE_LINE).min(columns.end as usize + lanes);
            lanes::prefetch(simd, atlas.texels(), mip.row(row) + column);
        }
    }
}
