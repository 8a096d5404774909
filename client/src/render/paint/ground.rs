//! Floors, ceilings, sky and plates, row by row, wherever no wall or sprite hides a whole block.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::Painter;
use super::band::{Band, ROWS};
use super::lanes::{self, Tints, load, over};
use super::overlay::Overlay;
use super::sampler::Sampler;
use crate::render::atlas::Atlas;
use crate::render::ground::{GroundLine, Plate};
use crate::render::pixel::{FULL, OPAQUE, Tint};
use crate::render::stage::{Plane, Stage};
use crate::render::view::View;
use crate::render::wardrobe::Cover;

pub fn paint<S: Simd>(simd: S, painter: Painter, view: &View, band: &mut Band, overlay: &Overlay) {
    simd.vectorize(
        #[inline(always)]
        || {
            let (mut vectors, outermost) = (view.vectors(S::u32s::LEN), band.outermost);
            let (strips, coverage) = (&view.strips[..vectors.end], overlay.coverage(vectors.end));
            let shows =
                |vector: usize| outermost >= strips[vector].fewest_rows && !coverage[vector].is_opaque();
            let mut lines = None;
            while let Some(first) = vectors.find(|&vector| shows(vector)) {
                let end = vectors.find(|&vector| !shows(vector)).unwrap_or(vectors.end);
                let lines = lines.get_or_insert_with(|| view.ground.lines::<ROWS>(&view.eye, band.top));
                for ((index, &line), y) in lines.iter().enumerate().zip(band.top..) {
                    let mut row = Row { simd, line, pixels: band.row_mut(index) };
                    row.paint(painter, view, y, first * S::u32s::LEN..end * S::u32s::LEN);
                }
            }
            for plate in &view.props.plates {
                for index in band.rows_within(&plate.rows) {
                    let line = view.ground.line(&view.eye, band.top + index as i32);
                    Row { simd, line, pixels: band.row_mut(index) }.lay_plate(
                        &painter.stage.atlas,
                        view,
                        plate,
                    );
                }
            }
        },
    );
}

struct Row<'a, S> {
    simd: S,
    line: GroundLine,
    pixels: &'a mut [u32],
}

impl<S: Simd> Row<'_, S> {
    /// `run` is whole vectors.
    #[inline(always)]
    fn paint(&mut self, painter: Painter, view: &View, y: i32, run: Range<usize>) {
        let (simd, line, stage) = (self.simd, self.line, painter.stage);
        if let Some(texel) = stage.flat(line.plane) {
            let pixels = S::u32s::splat(simd, Tint::light(line.light).apply(texel) & !OPAQUE);
            return self.sweep(
                run,
                #[inline(always)]
                |_| pixels,
            );
        }
        let sky =
            if line.plane == Plane::Ceiling { painter.sky.row(simd, stage, &view.eye, y) } else { None };
        let mut x = run.start;
        while x < run.end {
            let (cover, span) = span_of_one_cover(stage, &line, x..run.end);
            let mut sampler = Sampler::new(simd, &stage.atlas, &line, cover, x);
            x = span.end;
            match sky.filter(|_| !cover.rows.opaque) {
                None => self.sweep_opaque(span, sampler),
                Some(sky) if sampler.is_blank() => self.sweep(
                    span,
                    #[inline(always)]
                    |x| sky.sample(x) & !OPAQUE,
                ),
                Some(sky) => {
                    let light = Tints::splat(simd, Tint::light(line.light));
                    self.sweep(
                        span,
                        #[inline(always)]
                        |x| over(simd, light.apply(sampler.next()), sky.sample(x)) & !OPAQUE,
                    );
                }
            }
        }
    }

    #[inline(always)]
    fn sweep_opaque(&mut self, span: Range<usize>, mut sampler: Sampler<S>) {
        let light = Tints::<S>::finishing(S::u32s::splat(self.simd, self.line.light));
        self.paint_span(
            span,
            #[inline(always)]
            |_, pixels| match sampler.patch_rows() {
                Some(1 | 2) => sampler.sweep_patches::<2>(light, pixels),
                Some(3) => sampler.sweep_patches::<3>(light, pixels),
                Some(4) => sampler.sweep_patches::<4>(light, pixels),
                _ => {
                    for vector in pixels.chunks_exact_mut(S::u32s::LEN) {
                        light.apply(sampler.next()).store_slice(vector);
                    }
                }
            },
        );
    }

    #[inline(always)]
    fn sweep(&mut self, span: Range<usize>, mut vector_at: impl FnMut(usize) -> S::u32s) {
        self.paint_span(
            span,
            #[inline(always)]
            |start, pixels| {
                for (index, vector) in pixels.chunks_exact_mut(S::u32s::LEN).enumerate() {
                    vector_at(start + index * S::u32s::LEN).store_slice(vector);
                }
            },
        );
    }

    /// `paint` gets whole vectors, and the column of the first. What it paints before `span` is
    /// undone, and what it paints after it the next span paints over.
    #[inline(always)]
    fn paint_span(&mut self, span: Range<usize>, paint: impl FnOnce(usize, &mut [u32])) {
        let lanes = S::u32s::LEN;
        let (start, end) = (span.start / lanes * lanes, span.end.next_multiple_of(lanes));
        let before = (start < span.start).then(|| load::<S, S::u32s>(self.simd, self.pixels, start));
        paint(start, &mut self.pixels[start..end]);
        if let Some(before) = before {
            let earlier = lanes::ordinals(self.simd).simd_lt((span.start - start) as i32);
            lanes::store::<S>(
                earlier.select(before, load(self.simd, self.pixels, start)),
                self.pixels,
                start,
            );
        }
    }

    #[inline(always)]
    fn lay_plate(&mut self, atlas: &Atlas, view: &View, plate: &Plate) {
        let (simd, line) = (self.simd, self.line);
        let light = Tints::splat(simd, Tint::light(if plate.glows { FULL } else { line.light }));
        let Range { start: mut x, end } = view.within(&plate.columns);
        while x < end && line.cell(x) != plate.cell {
            x = line.next_cell(x);
        }
        let span = x..line.next_cell(x).min(end);
        if span.is_empty() {
            return;
        }
        let mut sampler = Sampler::new(simd, atlas, &line, plate.cover, span.start);
        for x in (span.start / S::u32s::LEN * S::u32s::LEN..span.end).step_by(S::u32s::LEN) {
            let texels = lanes::among(simd, x, &span).select(sampler.next(), S::u32s::splat(simd, 0));
            lanes::blend(simd, light.apply(texels), self.pixels, x);
        }
    }
}

/// The cover at the start of `run`, and how far it goes on.
#[inline(always)]
fn span_of_one_cover(stage: &Stage, line: &GroundLine, run: Range<usize>) -> (Cover, Range<usize>) {
    if let Some(cover) = stage.uniform(line.plane) {
        return (cover, run);
    }
    let cover_at = |x: usize| stage.dress(line.cell(x)).covers[line.plane as usize];
    let (cover, mut end) = (cover_at(run.start), line.next_cell(run.start));
    while end < run.end && cover_at(end) == cover {
        end = line.next_cell(end);
    }
    (cover, run.start..end.min(run.end))
}
