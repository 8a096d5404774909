//! The kernels that blend sprites, and the views through portals, over a band.

use fearless_simd::prelude::*;

use super::band::{Band, ROWS};
use crate::atlas::{Atlas, FRACTION_BITS};
use crate::billboard::Billboard;
use crate::blocks::BlockGroup;
use crate::filter::{Filter, MAX_WEIGHT_BITS};
use crate::lanes::{self, BlendLayer, Shades, Tints, load, permute};
use crate::view::CastView;

/// Paints a billboard, overwriting its `solid` blocks and blending into its `blended` ones.
///
/// It goes by rows of the texture, not of the band. A near sprite shows each of those many times,
/// but samples and shades it only once, or twice if it is mixed with the next.
#[inline(always)]
pub fn paint_billboard<S: Simd>(
    simd: S,
    atlas: &Atlas,
    view: &CastView,
    band: &mut Band,
    billboard: &Billboard,
    solid: BlockGroup,
    blended: BlockGroup,
) {
    let Billboard {
        mip,
        ref across,
        ref down,
        shade,
        depth,
        ..
    } = *billboard;
    let columns = view.clip_columns(&across.pixels);
    let fog = shade.fog.map(
        #[inline(always)]
        |fog| S::u32s::splat(simd, fog),
    );
    let band_top = band.top;
    let mut top = band.rows_within(&down.pixels).start;
    for row in down.texels_in(band.rows()) {
        let end = ROWS.min((down.first_showing(row + 1) - band_top) as usize);
        let (upper, lower) = (mip.row(row), mip.row(row + 1));
        let is_filtered = down.filter != Filter::NEAREST;
        let first_position = down.at(band_top + top as i32);
        let weights = |row: usize| down.filter.weight(first_position + row as i32 * down.step);
        let mut rows = band.rows_mut(top, end - top);
        top = end;
        for x in solid.map(|block| block * S::u32s::LEN) {
            let tints = Tints::splat(simd, shade.tint.for_frame());
            let shades = Shades { tints, fog };
            let upper = shades.apply_opaque(sample(simd, atlas, billboard, upper, x, x));
            if is_filtered {
                let lower = shades.apply_opaque(sample(simd, atlas, billboard, lower, x, x));
                rows.map_block(
                    simd,
                    x,
                    #[inline(always)]
                    |row, _| mix_by(simd, upper, lower, weights(row)),
                );
            } else {
                rows.map_block(
                    simd,
                    x,
                    #[inline(always)]
                    |_, _| upper,
                );
            }
        }
        for x in blended.map(|block| block * S::u32s::LEN) {
            let in_front = load::<S, S::f32s>(simd, &view.columns.depth, x).simd_gt(depth);
            let shown = in_front & lanes::in_columns(simd, x, &columns);
            let tints = Tints::masked(simd, shown, shade.tint);
            let shades = Shades { tints, fog };
            let first_shown = x.max(columns.start);
            let upper = shades.apply(sample(simd, atlas, billboard, upper, x, first_shown));
            if is_filtered {
                let lower = shades.apply(sample(simd, atlas, billboard, lower, x, first_shown));
                rows.map_block(
                    simd,
                    x,
                    #[inline(always)]
                    |row, behind| {
                        BlendLayer::new(simd, mix_by(simd, upper, lower, weights(row))).over(behind)
                    },
                );
            } else {
                let layer = BlendLayer::new(simd, upper);
                rows.map_block(
                    simd,
                    x,
                    #[inline(always)]
                    |_, behind| layer.over(behind),
                );
            }
        }
    }
}

/// [`lanes::mix`] with one weight for every lane.
#[inline(always)]
fn mix_by<S: Simd>(simd: S, from: S::u32s, to: S::u32s, weight: i32) -> S::u32s {
    lanes::mix::<S, MAX_WEIGHT_BITS>(simd, from, to, S::i32s::splat(simd, weight))
}

/// What the vector at `x` shows of the row of texels that starts at `row`, from column
/// `first_shown` on. A pixel moves at most one texel, so one load and a permute are enough, or two
/// with a filter.
#[inline(always)]
fn sample<S: Simd>(
    simd: S,
    atlas: &Atlas,
    billboard: &Billboard,
    row: usize,
    x: usize,
    first_shown: usize,
) -> S::u32s {
    let across = &billboard.across;
    let first = across.at(first_shown as i32) >> FRACTION_BITS;
    let positions =
        lanes::lane_indices(simd) * across.step + (across.at(x as i32) - (first << FRACTION_BITS));
    let mut indices = positions >> FRACTION_BITS;
    let mut start = row + first as usize;
    let mut next = start + 1;
    if billboard.mirrored {
        // The vector that ends at the first texel, read backwards.
        indices = S::i32s::splat(simd, S::i32s::LEN as i32 - 1) - indices;
        start = row + billboard.mip.width as usize - first as usize - S::i32s::LEN;
        next = start - 1;
    }
    let left = permute(simd, load(simd, atlas.texels(), start), indices);
    if across.filter == Filter::NEAREST {
        return left;
    }
    let right = permute(simd, load(simd, atlas.texels(), next), indices);
    let weights = positions << (31 - FRACTION_BITS) & across.filter.mask();
    lanes::mix::<S, MAX_WEIGHT_BITS>(simd, left, right, weights)
}

/// Copies what `portal_view` has painted into `portal_band`, as far as its opening shows it.
#[inline(always)]
pub fn paint_opening<S: Simd>(
    simd: S,
    portal_view: &CastView,
    portal_band: &Band,
    band: &mut Band,
) {
    for x in lanes::vectors::<S>(&portal_view.span).map(|block| block * S::u32s::LEN) {
        let shown: S::i32s = load(simd, &portal_view.opening_rows, x);
        band.rows_mut(0, ROWS).map_block(
            simd,
            x,
            #[inline(always)]
            |row, near| {
                shown
                    .simd_gt(portal_band.ranks[row])
                    .select(load(simd, portal_band.row(row), x), near)
            },
        );
    }
}
