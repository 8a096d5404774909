//! Floors, ceilings and plates, row by row, wherever no wall or sprite hides a whole block.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::Painter;
use super::band::{Band, ROWS};
use super::lanes::{self, Tints, load, pick, store};
use super::overlay::Overlay;
use crate::render::atlas::Atlas;
use crate::render::ground::{CELL_BITS, GroundLine, Plate, WITHIN_CELL};
use crate::render::pixel::{FULL, OPAQUE, Tint};
use crate::render::stage::{Plane, Stage};
use crate::render::view::View;
use crate::render::wardrobe::Cover;

pub fn paint<S: Simd>(simd: S, painter: Painter, view: &View, band: &mut Band, overlay: &Overlay) {
    simd.vectorize(
        #[inline(always)]
        || {
            let mut lines = [GroundLine::new(&view.eye, band.top); ROWS];
            for (row, line) in lines.iter_mut().enumerate().skip(1) {
                *line = GroundLine::new(&view.eye, band.top + row as i32);
            }
            let (mut vectors, outermost) = (view.vectors(S::u32s::LEN), band.outermost);
            let shows =
                |vector: usize| outermost >= view.strips[vector].fewest_rows && !overlay.hides(vector);
            while let Some(first) = vectors.find(|&vector| shows(vector)) {
                let end = vectors.find(|&vector| !shows(vector)).unwrap_or(vectors.end);
                for ((line, row), y) in lines.iter().zip(&mut band.rows).zip(band.top..) {
                    paint_run(simd, painter, view, line, y, first * S::u32s::LEN..end * S::u32s::LEN, row);
                }
            }
            for plate in &view.props.plates {
                for row in band.rows_within(&plate.rows) {
                    paint_plate(simd, &painter.stage.atlas, view, &lines[row], plate, band.rows[row]);
                }
            }
        },
    );
}

#[inline(always)]
fn paint_run<S: Simd>(
    simd: S,
    painter: Painter,
    view: &View,
    line: &GroundLine,
    y: i32,
    run: Range<usize>,
    row: &mut [u32],
) {
    let stage = painter.stage;
    let skylit = line.plane == Plane::Ceiling && stage.sky.is_some();
    if skylit {
        painter.sky.paint(simd, stage, &view.eye, y, run.clone(), row);
    }
    let brush = Brush { simd, skylit, light: Tints::splat(simd, Tint::light(line.light)) };
    let Some(cover) = stage.uniform(line.plane) else {
        return paint_cell_by_cell(brush, stage, line, run, row);
    };
    let sampler = Sampler::new(simd, &stage.atlas, line, cover);
    match sampler.flat() {
        Some(0) if skylit => {}
        Some(texel) if !skylit => {
            let pixels = S::u32s::splat(simd, Tint::light(line.light).apply(texel) & !OPAQUE);
            for vector in row[run].chunks_exact_mut(S::u32s::LEN) {
                pixels.store_slice(vector);
            }
        }
        _ => {
            for x in run.step_by(S::u32s::LEN) {
                brush.put(sampler.sample(x), row, x);
            }
        }
    }
}

#[inline(always)]
fn paint_cell_by_cell<S: Simd>(
    brush: Brush<S>,
    stage: &Stage,
    line: &GroundLine,
    run: Range<usize>,
    row: &mut [u32],
) {
    let simd = brush.simd;
    let mut cell = line.cell(run.start);
    let mut cover = stage.dress(cell).covers[line.plane as usize];
    let mut sampler = Sampler::new(simd, &stage.atlas, line, cover);
    for x in run.step_by(S::u32s::LEN) {
        let cells = Cells::new(simd, line, x);
        let mut texels = sampler.sample(x);
        let mut left = (!cells.are(line.relative(cell))).to_bitmask();
        while left != 0 {
            cell = line.cell(x + left.trailing_zeros() as usize);
            let here = cells.are(line.relative(cell));
            let next = stage.dress(cell).covers[line.plane as usize];
            if next != cover {
                (cover, sampler) = (next, Sampler::new(simd, &stage.atlas, line, next));
                // The lanes after these are in later cells, which either share this cover or replace it.
                texels = lanes::ordinals(simd)
                    .simd_ge(left.trailing_zeros() as i32)
                    .select(sampler.sample(x), texels);
            }
            left &= !here.to_bitmask();
        }
        brush.put(texels, row, x);
    }
}

#[inline(always)]
fn paint_plate<S: Simd>(
    simd: S,
    atlas: &Atlas,
    view: &View,
    line: &GroundLine,
    plate: &Plate,
    row: &mut [u32],
) {
    let sampler = Sampler::new(simd, atlas, line, plate.cover);
    let light = Tints::splat(simd, Tint::light(if plate.glows { FULL } else { line.light }));
    let start = (plate.columns.start.max(0) as usize).max(view.span.start) / S::u32s::LEN * S::u32s::LEN;
    for x in (start..(plate.columns.end.max(0) as usize).min(view.span.end)).step_by(S::u32s::LEN) {
        let here = Cells::new(simd, line, x).are(line.relative(plate.cell));
        if here.any_true() {
            lanes::blend(simd, here.select(light.apply(sampler.sample(x)), S::u32s::splat(simd, 0)), row, x);
        }
    }
}

#[derive(Clone, Copy)]
struct Brush<S: Simd> {
    simd: S,
    /// The row already holds the sky.
    skylit: bool,
    light: Tints<S>,
}

impl<S: Simd> Brush<S> {
    #[inline(always)]
    fn put(self, texels: S::u32s, row: &mut [u32], x: usize) {
        match self.skylit {
            true => lanes::blend(self.simd, self.light.apply(texels), row, x),
            false => store::<S>(self.light.apply(texels) & !OPAQUE, row, x),
        }
    }
}

/// The cell under each pixel of a vector.
struct Cells<S: Simd>([S::i32s; 2]);

impl<S: Simd> Cells<S> {
    #[inline(always)]
    fn new(simd: S, line: &GroundLine, x: usize) -> Self {
        let ([east, south], lane) = (line.position(x), lanes::ordinals(simd));
        Self([(lane * line.step[0] + east) >> CELL_BITS, (lane * line.step[1] + south) >> CELL_BITS])
    }

    #[inline(always)]
    fn are(&self, [x, y]: [i32; 2]) -> S::mask32s {
        self.0[0].simd_eq(x) & self.0[1].simd_eq(y)
    }
}

/// Reads a repeating texture along a line without gathering: a vector of pixels moves at most a
/// vector of texels along the texture's rows, and crosses only a few of them.
#[derive(Clone, Copy)]
struct Sampler<'a, S: Simd> {
    simd: S,
    texels: &'a [u32],
    stride: usize,
    along: Axis<S>,
    across: Axis<S>,
    /// The most rows that one vector can move on by.
    crossings: i32,
}

impl<'a, S: Simd> Sampler<'a, S> {
    #[inline(always)]
    fn new(simd: S, atlas: &'a Atlas, line: &GroundLine, cover: Cover) -> Self {
        let runs_south = line.step[1].unsigned_abs() > line.step[0].unsigned_abs();
        let mip = line.mip(atlas, if runs_south { cover.columns } else { cover.rows });
        let across = Axis::new(simd, line, usize::from(!runs_south), mip.height);
        Self {
            simd,
            texels: &atlas.texels()[mip.row(0)..mip.row(mip.height)],
            stride: mip.stride(),
            along: Axis::new(simd, line, usize::from(runs_south), mip.width),
            across,
            crossings: (across.reach + WITHIN_CELL) >> CELL_BITS,
        }
    }

    /// The texel, if there is only one.
    #[inline(always)]
    fn flat(&self) -> Option<u32> {
        (self.along.size == 0 && self.across.size == 0).then_some(self.texels[0])
    }

    #[inline(always)]
    fn sample(&self, x: usize) -> S::u32s {
        let ((column, picks), (row, rows_on)) = (self.along.at(x), self.across.at(x));
        let mut start = row * self.stride + column;
        let mut texels = pick(self.simd, load(self.simd, self.texels, start), picks);
        for crossed in 0..self.crossings {
            start += self.stride;
            if start >= self.texels.len() {
                start = column;
            }
            texels = rows_on
                .simd_gt(crossed)
                .select(pick(self.simd, load(self.simd, self.texels, start), picks), texels);
        }
        texels
    }
}

/// A line's progress along one side of a texture.
#[derive(Clone, Copy)]
struct Axis<S: Simd> {
    /// The position of the hindmost lane of the vector at column 0.
    start: i32,
    step: i32,
    /// The texels in a cell; zero for a single one, as there is then nowhere to move.
    size: u64,
    /// How far each lane is ahead of the hindmost, and the most of that.
    ahead: S::i32s,
    reach: i32,
}

impl<S: Simd> Axis<S> {
    #[inline(always)]
    fn new(simd: S, line: &GroundLine, axis: usize, texels: u32) -> Self {
        let (step, last) = (line.step[axis], S::u32s::LEN - 1);
        let size = if texels == 1 { 0 } else { texels as i32 };
        let hindmost = if step < 0 { last } else { 0 };
        Self {
            start: line.position(hindmost)[axis],
            step,
            size: size as u64,
            ahead: (lanes::ordinals(simd) - hindmost as i32) * (step * size),
            reach: (step * size).abs() * last as i32,
        }
    }

    /// The hindmost texel of the vector at `x`, and how many each lane is past it.
    #[inline(always)]
    fn at(&self, x: usize) -> (usize, S::i32s) {
        let position = self.start.wrapping_add(self.step.wrapping_mul(x as i32));
        let texel = (position & WITHIN_CELL) as u64 * self.size;
        ((texel >> CELL_BITS) as usize, (self.ahead + (texel as i32 & WITHIN_CELL)) >> CELL_BITS)
    }
}
