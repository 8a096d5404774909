//! The [`Overlay`] collects a band's sprites from front to back. A block that has become opaque
//! costs nothing more, so a crowd costs little more than its front row.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::band::{Band, ROWS};
use super::lanes::{self, Tints, load, over, pick, store};
use crate::render::atlas::{Atlas, BLANK_ROW, FRACTION};
use crate::render::billboard::Billboard;
use crate::render::frame::PixelBuffer;
use crate::render::pixel::OPAQUE;
use crate::render::view::View;

/// How much of a block the sprites so far have covered.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Coverage {
    /// A bit for each lane in which something may still show. Bits past the last lane are set only
    /// while the block is untouched, and its pixels stale.
    open: u32,
}

impl Coverage {
    const UNTOUCHED: Self = Self { open: u32::MAX };

    #[inline(always)]
    pub fn is_opaque(self) -> bool {
        self.open == 0
    }
}

#[derive(Default)]
pub struct Overlay {
    /// Block after block, each of one vector by one band.
    blocks: PixelBuffer,
    coverage: Vec<Coverage>,
    /// The blocks outside these are untouched.
    touched: Range<usize>,
}

impl Overlay {
    pub fn fit(&mut self, stride: usize) {
        self.clear();
        self.blocks.resize(stride * ROWS);
        self.coverage.resize(stride / 4, Coverage::UNTOUCHED);
    }

    pub fn clear(&mut self) {
        self.coverage[std::mem::take(&mut self.touched)].fill(Coverage::UNTOUCHED);
    }

    /// For the first `count` vectors.
    #[inline(always)]
    pub fn coverage(&self, count: usize) -> &[Coverage] {
        &self.coverage[..count]
    }

    #[inline(always)]
    pub fn add_billboard<S: Simd>(
        &mut self,
        simd: S,
        atlas: &Atlas,
        view: &View,
        band: &Band,
        billboard: &Billboard,
    ) {
        let Billboard { mip, across, down, .. } = billboard;
        let is_open = |vector: &usize| !self.coverage[*vector].is_opaque();
        let mut vectors = lanes::vectors::<S>(&view.within(&across.pixels));
        let Some(first_open) = vectors.find(is_open) else { return };
        let open = first_open..vectors.rfind(is_open).unwrap_or(first_open) + 1;

        // A near sprite shows each row of its texture many times, and works it out only for the first.
        let (mut lines, mut inked) = ([None; ROWS], Range { start: u32::MAX, end: 0 });
        let mut row_above = Some(u32::MAX);
        for (line, y) in lines.iter_mut().zip(band.top..) {
            let row = down.pixels.contains(&y).then(|| (down.at(y) >> FRACTION) as u32);
            if std::mem::replace(&mut row_above, row) != row {
                *line = Some(row.map_or(BLANK_ROW, |row| mip.row(row)));
                let ink = row.map_or(inked.clone(), |row| atlas.inked(*mip, row));
                inked = inked.start.min(ink.start)..inked.end.max(ink.end);
            }
        }
        prefetch_rows(simd, atlas, billboard, band.top + ROWS as i32);
        let columns = view.within(&across.showing(inked));
        let inked = lanes::vectors::<S>(&columns);
        let start = inked.start.max(open.start);

        let (texels, offsets) = (atlas.texels(), lanes::ordinals(simd) * across.step);
        for vector in self.touch(start..inked.end.min(open.end).max(start)) {
            let (x, coverage) = (vector * S::u32s::LEN, self.coverage[vector]);
            if coverage.is_opaque() {
                continue;
            }
            let in_front = load::<S, S::f32s>(simd, &view.columns.depth, x).simd_gt(billboard.depth);
            let shown = in_front & lanes::among(simd, x, &columns);
            if shown.to_bitmask() as u32 & coverage.open == 0 {
                continue;
            }
            let first = across.at(columns.start.max(x) as i32) >> FRACTION;
            let picks = ((offsets + across.at(x as i32)) >> FRACTION) - first;
            if coverage == Coverage::UNTOUCHED {
                // The frame's own lines can be on their way while the sprites are worked out.
                for row in 0..ROWS {
                    lanes::prefetch(simd, band.row(row), x);
                }
            }
            let (tints, mut pixels) = (Tints::only(simd, shown, billboard.tint), S::u32s::splat(simd, 0));
            self.add_block(
                simd,
                vector,
                #[inline(always)]
                |row| {
                    if let Some(line) = lines[row] {
                        pixels = tints.apply(pick(simd, load(simd, texels, line + first as usize), picks));
                    }
                    pixels
                },
            );
        }
    }

    /// Adds what `far_view` has painted into `far_band`, as far as its opening shows it.
    #[inline(always)]
    pub fn add_opening<S: Simd>(&mut self, simd: S, far_view: &View, far_band: &Band) {
        for vector in self.touch(far_view.vectors(S::u32s::LEN)) {
            let (x, nothing) = (vector * S::u32s::LEN, S::u32s::splat(simd, 0));
            let shown: S::i32s = load(simd, &far_view.shown, x);
            self.add_block(
                simd,
                vector,
                #[inline(always)]
                |row| {
                    let far = load::<S, S::u32s>(simd, far_band.row(row), x) | OPAQUE;
                    shown.simd_gt(far_band.ranks[row]).select(far, nothing)
                },
            );
        }
    }

    #[inline(always)]
    fn touch(&mut self, vectors: Range<usize>) -> Range<usize> {
        self.touched = match self.touched.is_empty() {
            true => vectors.clone(),
            false => self.touched.start.min(vectors.start)..self.touched.end.max(vectors.end),
        };
        vectors
    }

    /// Puts a block behind what is there.
    #[inline(always)]
    fn add_block<S: Simd>(&mut self, simd: S, vector: usize, mut row_of_block: impl FnMut(usize) -> S::u32s) {
        let is_first = self.coverage[vector] == Coverage::UNTOUCHED;
        let kept = self.block::<S>(vector);
        let mut common = S::u32s::splat(simd, OPAQUE);
        for row in 0..ROWS {
            let mut pixels = row_of_block(row);
            if !is_first {
                pixels = over(simd, load(simd, kept, row * S::u32s::LEN), pixels);
            }
            store::<S>(pixels, kept, row * S::u32s::LEN);
            common &= pixels;
        }
        self.coverage[vector].open = common.simd_ne(OPAQUE).to_bitmask() as u32;
    }

    #[inline(always)]
    pub fn lay_over<S: Simd>(&mut self, simd: S, band: &mut Band) {
        for vector in self.touched.clone() {
            let coverage = self.coverage[vector];
            if coverage == Coverage::UNTOUCHED {
                continue;
            }
            let (x, kept) = (vector * S::u32s::LEN, self.block::<S>(vector));
            let (block, stride) = band.block::<S>(x);
            for index in 0..ROWS {
                let front: S::u32s = load(simd, kept, index * S::u32s::LEN);
                match coverage.is_opaque() {
                    true => store::<S>(front & !OPAQUE, block, index * stride),
                    false => lanes::blend(simd, front, block, index * stride),
                }
            }
        }
    }

    #[inline(always)]
    fn block<S: Simd>(&mut self, vector: usize) -> &mut [u32] {
        let size = ROWS * S::u32s::LEN;
        &mut self.blocks.pixels()[vector * size..][..size]
    }
}

/// Asks for the texels that the band at `top` will want. A crowd reads from so many places that the
/// processor cannot guess them.
#[inline(always)]
fn prefetch_rows<S: Simd>(simd: S, atlas: &Atlas, Billboard { mip, down, .. }: &Billboard, top: i32) {
    const CACHE_LINE: usize = 64 / size_of::<u32>();
    let row = |y: i32| (down.at(y.min(down.pixels.end - 1)) >> FRACTION) as u32;
    let [left, right] = mip.ink[0].map(usize::from);
    for row in row(top - 1) + 1..row(top + ROWS as i32 - 1) + 1 {
        for x in (left..right + CACHE_LINE).step_by(CACHE_LINE) {
            lanes::prefetch(simd, atlas.texels(), mip.row(row) + x);
        }
    }
}
