//! The kernels that blend sprites, and the views through portals, over a band.

use fearless_simd::prelude::*;

use super::band::{Band, BandRows, ROWS};
use crate::atlas::{Atlas, FRACTION_BITS, ONE_TEXEL};
use crate::billboard::{Billboard, TextureAxis};
use crate::blocks::BlockGroup;
use crate::filter::Filter;
use crate::lanes::{self, BlendLayer, Shades, Tints, load, permute};
use crate::view::CastView;

/// Paints a billboard, overwriting its `solid` blocks and blending into its `blended` ones.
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
    let first_position = down.at(band.top + shown_rows.start as i32);
    let mut rows = band.rows_mut(shown_rows.start, shown_rows.len());
    for x in solid.map(|block| block * S::u32s::LEN) {
        let tints = Tints::splat(simd, shade.tint.for_frame());
        let shades = Shades { tints, fog };
        SpriteBlock::new(simd, atlas, billboard, x, x).paint(
            &mut rows,
            first_position,
            #[inline(always)]
            |texels| shades.apply_opaque(texels),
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
        SpriteBlock::new(simd, atlas, billboard, x, x.max(columns.start)).paint(
            &mut rows,
            first_position,
            #[inline(always)]
            |texels| shades.apply_to_sprite(simd, texels),
            #[inline(always)]
            |pixels, behind| BlendLayer::new(simd, pixels).over(behind),
        );
    }
}

/// Samples one block of a billboard. A pixel moves at most one texel, so for each row of the texture
/// one load and a permute are enough, or two with a filter.
struct SpriteBlock<'a, S: Simd> {
    simd: S,
    texels: &'a [u32],
    billboard: &'a Billboard,
    x: usize,
    /// Where the load starts for the texture's first row, and where that of the next column does.
    starts: [usize; 2],
    indices: S::i32s,
    weights: S::i32s,
}

impl<'a, S: Simd> SpriteBlock<'a, S> {
    /// The block at column `x`, of which the columns from `first_shown` on are wanted.
    #[inline(always)]
    fn new(
        simd: S,
        atlas: &'a Atlas,
        billboard: &'a Billboard,
        x: usize,
        first_shown: usize,
    ) -> Self {
        let Billboard { across, mip, .. } = billboard;
        let first = across.at(first_shown as i32) >> FRACTION_BITS;
        let positions = lanes::lane_indices(simd) * across.step
            + (across.at(x as i32) - (first << FRACTION_BITS));
        let mut indices = positions >> FRACTION_BITS;
        let start = mip.row(0) + first as usize;
        let mut starts = [start, start + 1];
        if billboard.mirrored {
            // The vector that ends at the first texel, read backwards.
            indices = S::i32s::splat(simd, S::i32s::LEN as i32 - 1) - indices;
            let start = mip.row(0) + mip.width as usize - first as usize - S::i32s::LEN;
            starts = [start, start - 1];
        }
        Self {
            simd,
            texels: atlas.texels(),
            billboard,
            x,
            starts,
            indices,
            weights: positions << (31 - FRACTION_BITS) & across.filter.mask(),
        }
    }

    /// Paints `rows`, of which the first is at `position` down the texture. `shade` is given each
    /// row of the texture once, however many show it, and `combine` each row's pixels with what was
    /// there.
    #[inline(always)]
    fn paint(
        self,
        rows: &mut BandRows,
        mut position: i32,
        shade: impl Fn(S::u32s) -> S::u32s,
        combine: impl Fn(S::u32s, S::u32s) -> S::u32s,
    ) {
        let simd = self.simd;
        let TextureAxis { step, filter, .. } = self.billboard.down;
        if filter == Filter::NEAREST && step > ONE_TEXEL / 3 {
            // Few rows repeat, and not in a pattern that the processor could predict.
            rows.map_block(
                simd,
                self.x,
                #[inline(always)]
                |_, behind| {
                    let pixels = shade(self.sample(position >> FRACTION_BITS));
                    position += step;
                    combine(pixels, behind)
                },
            );
            return;
        }
        let mut next_row = position >> FRACTION_BITS;
        let mut lower = shade(self.sample(next_row));
        let mut upper = lower;
        rows.map_block(
            simd,
            self.x,
            #[inline(always)]
            |_, behind| {
                if position >> FRACTION_BITS == next_row {
                    next_row += 1;
                    upper = std::mem::replace(&mut lower, shade(self.sample(next_row)));
                }
                let weights = S::i32s::splat(simd, filter.weight(position));
                position += step;
                combine(lanes::mix_with(simd, filter, upper, lower, weights), behind)
            },
        );
    }

    #[inline(always)]
    fn sample(&self, row: i32) -> S::u32s {
        let simd = self.simd;
        let row = row as usize * self.billboard.mip.stride();
        let left = permute(
            simd,
            load(simd, self.texels, self.starts[0] + row),
            self.indices,
        );
        if self.billboard.across.filter == Filter::NEAREST {
            return left;
        }
        let right = permute(
            simd,
            load(simd, self.texels, self.starts[1] + row),
            self.indices,
        );
        lanes::mix_with(
            simd,
            self.billboard.across.filter,
            left,
            right,
            self.weights,
        )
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
