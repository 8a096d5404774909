//! The [`Overlay`] collects a band's sprites from front to back. A block that has become opaque
//! costs nothing more, so a crowd costs little more than its front row.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::band::{Band, ROWS};
use super::lanes::{self, Tints, load, over, pick, store};
use crate::render::atlas::{Atlas, FRACTION};
use crate::render::billboard::Billboard;
use crate::render::frame::PixelBuffer;
use crate::render::pixel::OPAQUE;
use crate::render::view::View;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Coverage {
    /// The block's pixels are stale.
    Clear,
    Partial,
    Opaque,
}

#[derive(Default)]
pub struct Overlay {
    /// Block after block, each of one vector by one band.
    blocks: PixelBuffer,
    coverage: Vec<Coverage>,
}

impl Overlay {
    pub fn fit(&mut self, stride: usize) {
        self.blocks.resize(stride * ROWS);
        self.coverage.resize(stride / 4, Coverage::Clear);
    }

    pub fn clear(&mut self) {
        self.coverage.fill(Coverage::Clear);
    }

    #[inline(always)]
    pub fn hides(&self, vector: usize) -> bool {
        self.coverage[vector] == Coverage::Opaque
    }

    pub fn add_billboard<S: Simd>(
        &mut self,
        simd: S,
        atlas: &Atlas,
        view: &View,
        band: &Band,
        billboard: &Billboard,
    ) {
        simd.vectorize(
            #[inline(always)]
            || {
                let Billboard { mip, across, down, .. } = billboard;
                let rows = band.rows_within(&down.pixels);
                let line = |row: usize| (down.at(band.top + row as i32) >> FRACTION) as u32;
                let columns = across.showing(atlas.inked(*mip, line(rows.start)..line(rows.end - 1) + 1));
                let vectors = vectors_within::<S>(view, &columns);
                if vectors.clone().all(|vector| self.hides(vector)) {
                    return;
                }
                let lines: [Option<usize>; ROWS] =
                    std::array::from_fn(|row| rows.contains(&row).then(|| mip.row(line(row))));
                let (tint, nothing) = (Tints::splat(simd, billboard.tint), S::u32s::splat(simd, 0));
                for vector in vectors {
                    if self.hides(vector) {
                        continue;
                    }
                    let x = vector * S::u32s::LEN;
                    let xs = lanes::ordinals(simd) + x as i32;
                    let in_front = load::<S, S::f32s>(simd, &view.columns.depth, x).simd_gt(billboard.depth);
                    let shown = in_front & xs.simd_ge(columns.start) & xs.simd_lt(columns.end);
                    let first = across.at(columns.start.max(x as i32)) >> FRACTION;
                    let picks =
                        ((lanes::ordinals(simd) * across.step + across.at(x as i32)) >> FRACTION) - first;
                    let mut block = [nothing; ROWS];
                    for (pixels, line) in block.iter_mut().zip(lines) {
                        if let Some(line) = line {
                            let texels = pick(simd, load(simd, atlas.texels(), line + first as usize), picks);
                            *pixels = shown.select(tint.apply(texels), nothing);
                        }
                    }
                    self.add_block(simd, vector, block);
                }
            },
        );
    }

    /// Adds what `far_view` has painted into `far_band`, as far as its opening shows it.
    pub fn add_opening<S: Simd>(&mut self, simd: S, far_view: &View, far_band: &Band) {
        simd.vectorize(
            #[inline(always)]
            || {
                for vector in far_view.vectors(S::u32s::LEN) {
                    let (x, nothing) = (vector * S::u32s::LEN, S::u32s::splat(simd, 0));
                    let shown: S::i32s = load(simd, &far_view.shown, x);
                    let mut block = [nothing; ROWS];
                    for (row, pixels) in block.iter_mut().enumerate() {
                        let far = load::<S, S::u32s>(simd, far_band.rows[row], x) | OPAQUE;
                        *pixels = shown.simd_gt(far_band.ranks[row]).select(far, nothing);
                    }
                    self.add_block(simd, vector, block);
                }
            },
        );
    }

    /// Puts `block` behind what is there.
    #[inline(always)]
    fn add_block<S: Simd>(&mut self, simd: S, vector: usize, block: [S::u32s; ROWS]) {
        let is_first = self.coverage[vector] == Coverage::Clear;
        let kept = self.block::<S>(vector);
        let mut common = S::u32s::splat(simd, OPAQUE);
        for (row, mut pixels) in block.into_iter().enumerate() {
            if !is_first {
                pixels = over(simd, load(simd, kept, row * S::u32s::LEN), pixels);
            }
            store::<S>(pixels, kept, row * S::u32s::LEN);
            common &= pixels;
        }
        self.coverage[vector] =
            if common.simd_eq(OPAQUE).all_true() { Coverage::Opaque } else { Coverage::Partial };
    }

    pub fn lay_over<S: Simd>(&mut self, simd: S, band: &mut Band) {
        simd.vectorize(
            #[inline(always)]
            || {
                for vector in 0..band.rows[0].len() / S::u32s::LEN {
                    let coverage = self.coverage[vector];
                    if coverage == Coverage::Clear {
                        continue;
                    }
                    let (x, kept) = (vector * S::u32s::LEN, self.block::<S>(vector));
                    for (index, row) in band.rows.iter_mut().enumerate() {
                        let front: S::u32s = load(simd, kept, index * S::u32s::LEN);
                        match coverage {
                            Coverage::Opaque => store::<S>(front & !OPAQUE, row, x),
                            _ => lanes::blend(simd, front, row, x),
                        }
                    }
                }
            },
        );
    }

    #[inline(always)]
    fn block<S: Simd>(&mut self, vector: usize) -> &mut [u32] {
        let size = ROWS * S::u32s::LEN;
        &mut self.blocks.pixels()[vector * size..][..size]
    }
}

/// The vectors of `view` that hold any of `columns`.
#[inline(always)]
fn vectors_within<S: Simd>(view: &View, columns: &Range<i32>) -> Range<usize> {
    let (start, end) =
        ((columns.start as usize).max(view.span.start), (columns.end as usize).min(view.span.end));
    if start < end { start / S::u32s::LEN..end.div_ceil(S::u32s::LEN) } else { 0..0 }
}
