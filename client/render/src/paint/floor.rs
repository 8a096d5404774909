//! The kernels for floors, ceilings and the sky, which paint wherever no wall or sprite
//! hides a whole block.
//!
//! Each row is split into spans that have one texture, and each span is filled by a [`Sampler`].

use std::ops::Range;

use fearless_simd::prelude::*;

use super::Painter;
use super::band::{Band, ROWS};
use super::decals;
use super::light::RowTints;
use super::plan::BandPlan;
use super::sampler::Sampler;
use super::sky::{SkyRow, StretchedSky};
use crate::atlas_builder::FlatTexture;
use crate::blocks::BlockSet;
use crate::floor::FloorScanline;
use crate::lanes::{self, BlendLayer, Tints, load};
use crate::level::{Plane, RenderLevel};
use crate::light::{Lighting, ScanlineLight, rows_sharing_light};
use crate::pixel::Tint;
use crate::view::CastView;

/// Up to so many hidden blocks are painted too, as that is quicker than starting another run.
const MAX_PAINTED_GAP: usize = 16;

/// The working space for one view's floor and ceiling.
#[derive(Default)]
pub struct FloorScratch {
    sky: StretchedSky,
    tints: RowTints,
}

impl FloorScratch {
    /// Makes room for so many columns.
    pub fn resize(&mut self, width: usize) {
        self.sky.resize(width);
        self.tints.resize(width);
    }
}

/// Paints the blocks of `band` in which `plan` shows floor or ceiling, and then the decals.
pub fn paint<S: Simd>(
    simd: S,
    painter: Painter,
    view: &CastView,
    band: &mut Band,
    plan: &BandPlan,
    scratch: &mut FloorScratch,
) {
    let level = painter.level;
    let lighting = view.lighting(level);
    if !plan.floor.is_empty() {
        let colours = [Plane::Floor, Plane::Ceiling].map(|plane| level.solid_colour(plane));
        match (lighting, colours) {
            (None, [Some(floor), Some(ceiling)]) => simd.vectorize(
                #[inline(always)]
                || paint_solid(simd, [floor, ceiling], view, band, plan),
            ),
            (None, _) => simd.vectorize(
                #[inline(always)]
                || paint_rows(simd, painter, view, band, &plan.floor, scratch, None),
            ),
            (Some(lighting), _) => simd.vectorize(
                #[inline(always)]
                || {
                    paint_rows(
                        simd,
                        painter,
                        view,
                        band,
                        &plan.floor,
                        scratch,
                        Some(lighting),
                    )
                },
            ),
        }
    }
    simd.vectorize(
        #[inline(always)]
        || {
            for decal in &view.sprites.decals {
                decals::paint(simd, level, view, band, decal);
            }
        },
    );
}

/// The fast path for a floor and a ceiling of one colour each, given as `texels`. It fills several
/// rows at once, which memory takes more quickly than one after another.
#[inline(always)]
fn paint_solid<S: Simd>(
    simd: S,
    texels: [u32; 2],
    view: &CastView,
    band: &mut Band,
    plan: &BandPlan,
) {
    const BATCH_ROWS: usize = 8;
    for first in (0..ROWS).step_by(BATCH_ROWS) {
        let mut colours = [0; BATCH_ROWS];
        for (colour, y) in colours.iter_mut().zip(band.top + first as i32..) {
            let scanline = view.floor.scanline(&view.projection, y);
            *colour = lit_colour(&scanline, texels[scanline.plane as usize]);
        }
        let mut rows = band.rows_mut(first, BATCH_ROWS);
        for group in plan.floor.groups() {
            // A wall is painted over part of these.
            let edges = plan.walls.intersection(group);
            for block in group {
                let x = block * S::u32s::LEN;
                if edges.contains(block) {
                    rows.map_block(
                        simd,
                        x,
                        #[inline(always)]
                        move |row, _| S::u32s::splat(simd, colours[row]),
                    );
                } else {
                    rows.fill_block(
                        simd,
                        x,
                        #[inline(always)]
                        move |row| S::u32s::splat(simd, colours[row]),
                    );
                }
            }
        }
    }
}

/// `texel` in the light of `scanline`.
#[inline(always)]
fn lit_colour(scanline: &FloorScanline, texel: u32) -> u32 {
    Tint::light(scanline.light).for_frame().apply(texel)
}

/// The general path, which paints each run of `blocks` row by row.
#[inline(always)]
fn paint_rows<S: Simd>(
    simd: S,
    painter: Painter,
    view: &CastView,
    band: &mut Band,
    blocks: &BlockSet,
    scratch: &mut FloorScratch,
    lighting: Option<Lighting>,
) {
    let scanlines = view.floor.scanlines::<ROWS>(&view.projection, band.top);
    for Range { start, end } in blocks.runs(MAX_PAINTED_GAP) {
        let run = start * S::u32s::LEN..end * S::u32s::LEN;
        scratch.sky.start_run(run.clone());
        let mut light = None;
        for ((index, scanline), y) in scanlines.iter().enumerate().zip(band.top..) {
            if let Some(lighting) = lighting
                && let rows = rows_sharing_light(&view.projection, y)
                && rows.start == y
            {
                let middle = &scanlines[index + rows.len() / 2];
                light = Some(ScanlineLight::new(lighting, &view.projection, middle));
                scratch.tints.clear();
            }
            let mut row = RowPainter {
                simd,
                scanline,
                light: light.as_ref(),
                tints: &mut scratch.tints,
                prefetches: band.is_uncached::<S>(),
                pixels: band.row_mut(index),
            };
            row.paint(painter, view, &mut scratch.sky, y, run.clone());
        }
    }
}

/// Paints one row of a band.
struct RowPainter<'a, S> {
    simd: S,
    scanline: &'a FloorScanline,
    /// None unless the map is lit.
    light: Option<&'a ScanlineLight<'a>>,
    tints: &'a mut RowTints,
    pixels: &'a mut [u32],
    /// See [`Band::is_uncached`].
    prefetches: bool,
}

impl<S: Simd> RowPainter<'_, S> {
    /// Paints the columns in `run`, which is whole vectors, of row `y` of the picture.
    #[inline(always)]
    fn paint(
        &mut self,
        painter: Painter,
        view: &CastView,
        sky: &mut StretchedSky,
        y: i32,
        run: Range<usize>,
    ) {
        let Self { simd, scanline, .. } = *self;
        let level = painter.level;
        if self.light.is_none()
            && let Some(texel) = level.solid_colour(scanline.plane)
        {
            let colour = S::u32s::splat(simd, lit_colour(scanline, texel));
            for vector in self.pixels[run].chunks_exact_mut(S::u32s::LEN) {
                colour.store_slice(vector);
            }
            return;
        }
        let mut x = run.start;
        while x < run.end {
            let (flat, span) = span_of_one_flat(level, scanline, x..run.end);
            let sampler = Sampler::new(simd, &level.atlas, scanline, flat, x);
            let sky = if scanline.plane == Plane::Ceiling && !flat.rows.opaque {
                sky.row(simd, painter.sky, level, &view.projection, y)
            } else {
                None
            };
            // Whole vectors are painted. What that changes before the span is undone, and what it
            // changes after it the next span paints over.
            let start = x - x % S::u32s::LEN;
            let before: Option<S::u32s> = (start < x).then(
                #[inline(always)]
                || load(simd, self.pixels, start),
            );
            self.fill(start..span.end.next_multiple_of(S::u32s::LEN), sampler, sky);
            if let Some(before) = before {
                let earlier = lanes::lane_indices(simd).simd_lt((x - start) as i32);
                let restored = earlier.select(before, load(simd, self.pixels, start));
                lanes::store::<S>(restored, self.pixels, start);
            }
            x = span.end;
        }
    }

    /// Fills `columns`, which are whole vectors, with one texture and the `sky` that shows through.
    #[inline(always)]
    fn fill(&mut self, columns: Range<usize>, mut sampler: Sampler<S>, sky: Option<SkyRow<S>>) {
        let simd = self.simd;
        let start = columns.start;
        let pixels = &mut self.pixels[columns.clone()];
        let vectors = (start..).step_by(S::u32s::LEN);
        let dimmed = Tint::light(self.scanline.light);
        match (self.light, sky) {
            (_, Some(sky)) if sampler.is_blank() => sky.fill(start, pixels),
            (None, None) => {
                let tints = Tints::splat(simd, dimmed.for_frame());
                sampler.fill(
                    #[inline(always)]
                    |texels| tints.apply(texels),
                    pixels,
                    self.prefetches,
                );
            }
            (None, Some(sky)) => {
                let tints = Tints::splat(simd, dimmed);
                for (vector, x) in pixels.chunks_exact_mut(S::u32s::LEN).zip(vectors) {
                    let ceiling = BlendLayer::new(simd, tints.apply(sampler.next()));
                    ceiling.over(sky.sample(x)).store_slice(vector);
                }
            }
            (Some(light), None) => {
                let mut shades = self.tints.shades(simd, light, columns);
                sampler.fill(
                    #[inline(always)]
                    |texels| shades().apply_opaque(texels),
                    pixels,
                    self.prefetches,
                );
            }
            (Some(light), Some(sky)) => {
                let mut shades = self.tints.shades(simd, light, columns);
                for (vector, x) in pixels.chunks_exact_mut(S::u32s::LEN).zip(vectors) {
                    let ceiling = shades().keeping_alpha().apply(sampler.next());
                    BlendLayer::new(simd, ceiling)
                        .over(sky.sample(x))
                        .store_slice(vector);
                }
            }
        }
    }
}

/// The flat at the start of `run`, and the columns over which it stays the same.
#[inline(always)]
fn span_of_one_flat(
    level: &RenderLevel,
    scanline: &FloorScanline,
    run: Range<usize>,
) -> (FlatTexture, Range<usize>) {
    if let Some(flat) = level.uniform_flat(scanline.plane) {
        return (flat, run);
    }
    let flat_at = |x: usize| level.material(scanline.cell(x)).flats[scanline.plane as usize];
    let flat = flat_at(run.start);
    let mut end = scanline.next_cell(run.start);
    while end < run.end && flat_at(end) == flat {
        end = scanline.next_cell(end);
    }
    (flat, run.start..end.min(run.end))
}
