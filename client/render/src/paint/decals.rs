//! The kernel that blends a decal over the floor of its cell.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::band::Band;
use super::light;
use super::sampler::Sampler;
use crate::floor::{FloorDecal, FloorScanline};
use crate::lanes::{self, BlendLayer, Shades, Tints, load};
use crate::level::RenderLevel;
use crate::light::ScanlineLight;
use crate::pixel::{FULL, Tint};
use crate::view::CastView;

#[inline(always)]
pub fn paint<S: Simd>(
    simd: S,
    level: &RenderLevel,
    view: &CastView,
    band: &mut Band,
    decal: &FloorDecal,
) {
    for index in band.rows_within(&decal.rows) {
        let y = band.top + index as i32;
        let scanline = view.floor.scanline(&view.projection, y);
        let span = columns_in_cell(&scanline, view, decal);
        if span.is_empty() {
            continue;
        }
        let mut row = DecalRow {
            simd,
            sampler: Sampler::new(simd, &level.atlas, &scanline, decal.flat, span.start),
            span: span.clone(),
            pixels: band.row_mut(index),
        };
        let vectors = span.start - span.start % S::u32s::LEN..span.end;
        if let Some(lighting) = view.lighting(level)
            && !decal.glows
        {
            let light = ScanlineLight::of_row(lighting, &view.projection, &view.floor, y);
            let fog = Some(S::u32s::splat(simd, light.fog));
            light::for_each_vector(
                simd,
                &light,
                vectors,
                #[inline(always)]
                |x, red_blue, green| {
                    let tints = Tints::new(red_blue, green).keeping_alpha();
                    row.blend(x, Shades { tints, fog });
                },
            );
        } else {
            let brightness = if decal.glows { FULL } else { scanline.light };
            let tints = Tints::splat(simd, Tint::light(brightness));
            for x in vectors.step_by(S::u32s::LEN) {
                row.blend(x, Shades { tints, fog: None });
            }
        }
    }
}

/// The columns in which a scanline crosses a decal's cell.
#[inline(always)]
fn columns_in_cell(scanline: &FloorScanline, view: &CastView, decal: &FloorDecal) -> Range<usize> {
    let Range { start: mut x, end } = view.clip_columns(&decal.columns);
    while x < end && scanline.cell(x) != decal.cell {
        x = scanline.next_cell(x);
    }
    x..scanline.next_cell(x).min(end)
}

/// One row of a decal, which is blended a vector at a time from the left.
struct DecalRow<'a, S: Simd> {
    simd: S,
    sampler: Sampler<'a, S>,
    span: Range<usize>,
    pixels: &'a mut [u32],
}

impl<S: Simd> DecalRow<'_, S> {
    #[inline(always)]
    fn blend(&mut self, x: usize, shades: Shades<S>) {
        let simd = self.simd;
        let texels = lanes::in_columns(simd, x, &self.span)
            .select(self.sampler.next(), S::u32s::splat(simd, 0));
        let blended = BlendLayer::new(simd, shades.apply(texels)).over(load(simd, self.pixels, x));
        lanes::store::<S>(blended, self.pixels, x);
    }
}
