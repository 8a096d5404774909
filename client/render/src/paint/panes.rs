//! The kernel that blends a face of a see-through door over a band.

use fearless_simd::{prelude::*, u32x4};

use super::band::{Band, ROWS};
use crate::atlas::FRACTION_BITS;
use crate::columns::WallColumns;
use crate::door_pane::DoorPane;
use crate::lanes::{self, BlendLayer, load};
use crate::level::RenderLevel;
use crate::view::CastView;

/// A row moves at most one texel, so one load of four texels for each lane serves this many rows.
const LOAD_ROWS: usize = 4;

/// Paints `pane` wherever no wall is in front of it. `columns` is working space.
#[inline(always)]
pub fn paint<S: Simd>(
    simd: S,
    level: &RenderLevel,
    view: &CastView,
    band: &mut Band,
    pane: &DoorPane,
    columns: &mut WallColumns,
) {
    let atlas = &level.atlas;
    columns.fill(
        simd,
        atlas,
        view.lighting(level),
        &view.projection,
        &pane.face,
        pane.columns.clone(),
    );
    let ranks = band.ranks;
    let last_start = atlas.texels().len() as u32 - LOAD_ROWS as u32;
    let shades = columns.shades(simd);
    for x in lanes::vectors::<S>(&pane.columns).map(|block| block * S::u32s::LEN) {
        let in_front = load::<S, S::f32s>(simd, &columns.depth, x).simd_lt(load::<S, S::f32s>(
            simd,
            &view.columns.depth,
            x,
        ));
        let is_shown = in_front & lanes::in_columns(simd, x, &pane.columns);
        let rows = is_shown.select(load(simd, &columns.rows, x), S::i32s::splat(simd, 0));
        if rows.reduce_max() <= band.min_rank {
            continue;
        }
        let light = shades(x).keeping_alpha();
        let half_step: S::i32s = load(simd, &columns.half_step, x);
        for first in (0..ROWS).step_by(LOAD_ROWS) {
            let half_rows_down = 2 * (band.top + first as i32 - view.projection.horizon()) + 1;
            let mut position = half_step * S::i32s::splat(simd, half_rows_down)
                + load::<S, S::i32s>(simd, &columns.phase, x);
            let first_texel = position >> FRACTION_BITS;
            // A lane that is not shown may point anywhere.
            let starts = (load::<S, S::i32s>(simd, &columns.middle, x) + first_texel)
                .cast_unsigned()
                .min(last_start);
            let texels = lanes::transposed(
                simd,
                #[inline(always)]
                |lane| u32x4::from_slice(simd, &atlas.texels()[starts[lane] as usize..][..4]),
            );
            band.rows_mut(first, LOAD_ROWS).map_block(
                simd,
                x,
                #[inline(always)]
                |row, behind| {
                    let passed = (position >> FRACTION_BITS) - first_texel;
                    position += half_step + half_step;
                    let mut texel = texels[0];
                    for (count, &later) in (0..).zip(&texels[1..][..row]) {
                        texel = passed.simd_gt(count).select(later, texel);
                    }
                    let blended = BlendLayer::new(simd, light.apply(texel)).over(behind);
                    rows.simd_gt(ranks[first + row]).select(blended, behind)
                },
            );
        }
    }
}
