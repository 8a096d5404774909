//! The kernels that blend sprites, and the views through portals, over a band.

use fearless_simd::prelude::*;

use super::band::{Band, ROWS};
use super::plan::BillboardBlocks;
use super::sprite_block::{ShadedRows, SpriteBlock};
use crate::atlas::Atlas;
use crate::billboard::Billboard;
use crate::lanes::{self, BlendLayer, Shades, Tints, load};
use crate::view::CastView;

/// Paints a billboard, overwriting its `solid` blocks and blending into its `blended` ones.
#[inline(always)]
pub fn paint_billboard<S: Simd>(
    simd: S,
    atlas: &Atlas,
    view: &CastView,
    band: &mut Band,
    billboard: &Billboard,
    BillboardBlocks { solid, blended }: BillboardBlocks,
    shaded: &mut ShadedRows,
) {
    let Billboard {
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
    let shown_rows = band.rows_within(&down.pixels);
    let texel_rows = billboard.texel_rows(band.rows());
    let y = band.top + shown_rows.start as i32;
    let mut rows = band.rows_mut(shown_rows.start, shown_rows.len());
    for x in solid.map(|block| block * S::u32s::LEN) {
        let tints = Tints::splat(simd, shade.tint.for_frame());
        let shades = Shades { tints, fog };
        SpriteBlock::new(simd, atlas, billboard, x, x).shade(
            texel_rows.clone(),
            shaded,
            #[inline(always)]
            |texels| shades.apply_opaque(texels),
        );
        shaded.stretch(
            simd,
            &mut rows,
            x,
            y,
            down,
            #[inline(always)]
            |pixels, _| pixels,
        );
    }
    for x in blended.map(|block| block * S::u32s::LEN) {
        let in_front = load::<S, S::f32s>(simd, &view.columns.depth, x).simd_gt(depth);
        let shown = in_front & lanes::in_columns(simd, x, &columns);
        let shades = Shades {
            tints: Tints::masked(simd, shown, shade.tint),
            fog: fog.map(
                #[inline(always)]
                |fog| shown.select(fog, S::u32s::splat(simd, 0)),
            ),
        };
        SpriteBlock::new(simd, atlas, billboard, x, x.max(columns.start)).shade(
            texel_rows.clone(),
            shaded,
            #[inline(always)]
            |texels| shades.apply_to_sprite(simd, texels),
        );
        shaded.stretch(
            simd,
            &mut rows,
            x,
            y,
            down,
            #[inline(always)]
            |pixels, behind| BlendLayer::new(simd, pixels).over(behind),
        );
    }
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
