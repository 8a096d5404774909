//! The slice of wall in each column of the picture: its depth, height, texture coordinates and
//! light.
//!
//! They are stored as a structure of arrays and calculated a vector at a time. `reference.rs` has
//! the same arithmetic for a single column, and the two must round alike.

use std::ops::Range;

use cubrace_core::geometry::Compass;
use fearless_simd::prelude::*;

use crate::atlas::{Atlas, FRACTION_BITS, ONE_TEXEL, Texture};
use crate::filter::{Filter, MAX_STEPS, WHOLE_WEIGHT};
use crate::frame::DebugView;
use crate::lanes::{self, MAX_LANES, Shades, Tints, load};
use crate::light::{FaceLight, Lighting};
use crate::pixel::FULL;
use crate::projection::{HALF_LIT_DEPTH, MAX_DEPTH, MIN_LIGHT, Projection};
use crate::ray::WallFace;

/// The least depth of a wall. A camera on its very face sees it from this far.
pub const MIN_DEPTH: f32 = 1e-3;
/// Slightly under half a texel, so that rounding never carries the last row past the texture.
pub const HALF_TEXEL: f32 = 0.499_99 * ONE_TEXEL as f32;
/// The light of walls that face east or west, so that corners stand out.
const SIDE_LIGHT: u32 = 205;
/// How many texels a wall seen aslant may skip across before it takes a smaller mip, which also
/// blurs it downwards.
const MAX_ANISOTROPY: f32 = 2.5;
/// The picture's height over the thickness of [`DebugView::SingleRow`]'s row, which would be hard
/// to see as one pixel.
const SINGLE_ROW_DIVISOR: usize = 150;

/// The wall in each column of the picture.
#[derive(Default)]
pub struct WallColumns {
    /// The wall's depth, or [`MAX_DEPTH`] if there is none. This is the depth buffer for sprites.
    pub depth: Vec<f32>,
    /// The wall's height in rows, centred on the horizon.
    pub rows: Vec<i32>,
    /// The index in the atlas of the texel that lies on the horizon.
    pub middle: Vec<i32>,
    /// How far into that texel the horizon lies, in fixed point.
    pub phase: Vec<i32>,
    /// The texels in half a row, in fixed point. At most half of one.
    pub half_step: Vec<i32>,
    /// The [`Filter::mask`] for going down the wall.
    pub weight_mask: Vec<i32>,
    /// The weight of the texture's next column, and how far on that is in the atlas.
    pub next_weight: Vec<i32>,
    pub stride: Vec<i32>,
    /// The parts of the column's [`Shade`](crate::pixel::Shade), whose tint clears alpha. Unless
    /// the level is lit, the tint is grey and only `red_blue` is kept.
    red_blue: Vec<u32>,
    green: Vec<u32>,
    fog: Vec<u32>,
    is_lit: bool,
}

/// What is the same in every column that sees one face.
pub struct FaceParams {
    /// The axis that crosses the face.
    pub axis: usize,
    /// The signed distance from the camera to the face's plane.
    pub distance: f32,
    /// How far along the face the camera is, from its lesser edge.
    pub offset: f32,
    /// Whether that edge is on the left.
    pub starts_on_left: bool,
    /// The texture is transposed: its width runs down the wall.
    pub texture: Texture,
    /// The texels across the face, divided by [`MAX_ANISOTROPY`].
    pub texels_across: f32,
    /// The light for the direction that it faces.
    pub side_light: u32,
    /// The limit on the wall's height, which only [`DebugView::SingleRow`] sets.
    pub max_rows: i32,
    /// The limit on its magnification, so that the whole wall is squashed into those rows.
    pub min_cells_per_pixel: f32,
}

impl FaceParams {
    #[inline(always)]
    pub fn of(face: &WallFace, projection: &Projection) -> Self {
        let axis = face.axis();
        let single_row = match projection.options.debug_view {
            DebugView::SingleRow => Some((projection.height / SINGLE_ROW_DIVISOR).max(1)),
            DebugView::Off | DebugView::Columns(_) => None,
        };
        Self {
            axis,
            distance: (face.plane - projection.position[axis]) as f32,
            offset: (projection.position[1 - axis] - face.edge) as f32,
            starts_on_left: matches!(face.looking, Compass::North | Compass::East),
            texture: face.texture,
            texels_across: f32::from(face.texture.height) / MAX_ANISOTROPY,
            side_light: if projection.options.shading && axis == 0 {
                SIDE_LIGHT
            } else {
                FULL
            },
            max_rows: single_row.map_or(i32::MAX, |rows| rows as i32),
            min_cells_per_pixel: single_row.map_or(0.0, |rows| (rows as f32).recip()),
        }
    }
}

/// One component of column `x`'s ray, as its value at the last multiple of [`MAX_LANES`] and a
/// step for each column past that. So near a start, single precision is enough even for a component
/// that is nearly zero, and every vector width gets the same result.
#[inline(always)]
pub fn ray_component(projection: &Projection, x: usize, axis: usize) -> (f32, f32) {
    (
        projection.ray(x - x % MAX_LANES)[axis] as f32,
        (projection.right[axis] * projection.focal.recip()) as f32,
    )
}

impl WallColumns {
    pub fn new(count: usize) -> Self {
        Self {
            depth: vec![0.0; count],
            rows: vec![0; count],
            middle: vec![0; count],
            phase: vec![0; count],
            half_step: vec![0; count],
            weight_mask: vec![0; count],
            next_weight: vec![0; count],
            stride: vec![0; count],
            red_blue: vec![0; count],
            green: vec![0; count],
            fog: vec![0; count],
            is_lit: false,
        }
    }

    /// Records that `columns` see no wall.
    pub fn clear(&mut self, columns: Range<usize>) {
        self.depth[columns.clone()].fill(MAX_DEPTH as f32);
        self.rows[columns.clone()].fill(0);
        self.half_step[columns.clone()].fill(0);
        self.weight_mask[columns].fill(0);
    }

    /// A function that gives the shades of the vector of columns at any `x`.
    #[inline(always)]
    pub fn shades<S: Simd>(&self, simd: S) -> impl Fn(usize) -> Shades<S> {
        // Slices of one known length need only one bounds check between them.
        let count = self.rows.len();
        let red_blue = &self.red_blue[..count];
        let green = &self.green[..count];
        let fog = &self.fog[..count];
        let is_lit = self.is_lit;
        #[inline(always)]
        move |x| {
            let red_blue: S::u32s = load(simd, red_blue, x);
            if is_lit {
                Shades {
                    tints: Tints::new(red_blue, load(simd, green, x)),
                    fog: Some(load(simd, fog, x)),
                }
            } else {
                Shades {
                    tints: Tints::new(red_blue, red_blue >> 16),
                    fog: None,
                }
            }
        }
    }

    /// Calculates the slices of `face` that `columns` see.
    #[inline(always)]
    pub fn fill<S: Simd>(
        &mut self,
        simd: S,
        atlas: &Atlas,
        lighting: Option<Lighting>,
        projection: &Projection,
        face: &WallFace,
        columns: Range<usize>,
    ) {
        let params = FaceParams::of(face, projection);
        let mut face_light = lighting.map(|lighting| FaceLight::new(lighting, face));
        self.is_lit = lighting.is_some();
        let splat = |value: f32| S::f32s::splat(simd, value);
        for x in lanes::vectors::<S>(&columns).map(|vector| vector * S::u32s::LEN) {
            // Intersect each lane's ray with the face.
            let offsets: S::f32s = (lanes::lane_indices(simd) + (x % MAX_LANES) as i32).to_float();
            let (facing, facing_step) = ray_component(projection, x, params.axis);
            let (sideways, sideways_step) = ray_component(projection, x, 1 - params.axis);
            let reciprocal = splat(1.0) / (offsets * facing_step + facing);
            let depth = (reciprocal * params.distance).max_precise(MIN_DEPTH);
            let along = depth * (offsets * sideways_step + sideways) + params.offset;
            let from_left = if params.starts_on_left {
                along
            } else {
                splat(1.0) - along
            };

            // Choose a mip in which a row moves at most one texel.
            let cells_per_pixel =
                (depth * (projection.focal as f32).recip()).max(params.min_cells_per_pixel);
            let texels =
                (reciprocal.abs() * params.texels_across).max(f32::from(params.texture.width));
            let in_range = lanes::in_columns(simd, x, &columns);
            let texels_per_pixel = in_range.select(cells_per_pixel * texels, splat(0.0));
            let [start, width, height] = select_mips(simd, atlas, params.texture, texels_per_pixel);

            // The texture is transposed, so a column of the wall is one of its rows.
            let height_f32: S::f32s = height.to_float();
            let width_f32: S::f32s = width.to_float();
            let mut down = Filters::<S>::nearest(simd);
            let mut across = down;
            if params.texture.smooth {
                // Only the finest mip is filtered, and no more finely across than down.
                let step = texels_per_pixel
                    .simd_le(1.0)
                    .select(width_f32 * cells_per_pixel, splat(1.0));
                down = Filters::new(simd, step);
                across = Filters::new(
                    simd,
                    step.max(height_f32 * cells_per_pixel * reciprocal.abs()),
                );
            }
            let position = (from_left * (height_f32 - 1.0 + across.step))
                .max_precise(0.0)
                .min(height_f32 - 1.0);
            let texture_row: S::i32s = position.to_int();
            let fraction = position - texture_row.to_float::<S::f32s>();
            let next_weight = (fraction * WHOLE_WEIGHT).to_int::<S::i32s>() & across.mask;
            let half_step: S::i32s = ((width_f32 - 1.0 + down.step) * cells_per_pixel * HALF_TEXEL)
                .min((ONE_TEXEL / 2) as f32)
                .to_int();
            let half_height: S::i32s = (splat(0.5) / cells_per_pixel + 0.5)
                .min(projection.height as f32)
                .to_int();

            store_where(simd, in_range, depth, &mut self.depth, x);
            let rows = (half_height + half_height).min(params.max_rows);
            store_where(simd, in_range, rows, &mut self.rows, x);
            let stride = width + MAX_LANES as i32;
            let middle = start + texture_row * stride + (width >> 1);
            store_where(simd, in_range, middle, &mut self.middle, x);
            // With an odd count of texels, the horizon runs through the middle of one. A
            // filter's span is shorter than the texture, which moves its middle up.
            let shortfall = (splat(1.0) - down.step) * (ONE_TEXEL / 2) as f32;
            let phase = ((width & 1) << (FRACTION_BITS - 1)) - shortfall.to_int::<S::i32s>();
            store_where(simd, in_range, phase, &mut self.phase, x);
            store_where(simd, in_range, half_step, &mut self.half_step, x);
            store_where(simd, in_range, down.mask, &mut self.weight_mask, x);
            store_where(simd, in_range, next_weight, &mut self.next_weight, x);
            store_where(simd, in_range, stride, &mut self.stride, x);

            let visibility = light_at(simd, projection, depth);
            let red_blue = if let Some(face_light) = &mut face_light {
                let hidden = S::u32s::splat(simd, FULL) - visibility;
                let fog = S::u32s::splat(simd, face_light.lighting.lightmap.fog.pixel());
                let fog = Tints::<S>::new(hidden << 16 | hidden, hidden).apply(fog);
                store_where(simd, in_range, fog, &mut self.fog, x);
                let (red_blue, green) = face_light.tints(simd, along, in_range, visibility);
                store_where(simd, in_range, green, &mut self.green, x);
                red_blue
            } else {
                let light = (visibility * params.side_light) >> FULL.ilog2();
                light << 16 | light
            };
            store_where(simd, in_range, red_blue, &mut self.red_blue, x);
        }
    }
}

/// The [`Filter::step`] and [`Filter::mask`] of each lane.
#[derive(Clone, Copy)]
struct Filters<S: Simd> {
    step: S::f32s,
    mask: S::i32s,
}

impl<S: Simd> Filters<S> {
    #[inline(always)]
    fn nearest(simd: S) -> Self {
        Self {
            step: S::f32s::splat(simd, Filter::NEAREST.step()),
            mask: S::i32s::splat(simd, Filter::NEAREST.mask()),
        }
    }

    /// As [`Filter::new`] picks them for a smooth texture.
    #[inline(always)]
    fn new(simd: S, texels_per_pixel: S::f32s) -> Self {
        let mut filters = Self::nearest(simd);
        for (max_step, bits) in MAX_STEPS.into_iter().zip(1..) {
            let suits = texels_per_pixel.simd_le(max_step);
            filters.step = suits.select(S::f32s::splat(simd, Filter { bits }.step()), filters.step);
            filters.mask = suits.select(S::i32s::splat(simd, Filter { bits }.mask()), filters.mask);
        }
        filters
    }
}

/// The first texel, the width and the height of each lane's mip, as [`Atlas::mip`] picks it.
#[inline(always)]
fn select_mips<S: Simd>(
    simd: S,
    atlas: &Atlas,
    texture: Texture,
    texels_per_pixel: S::f32s,
) -> [S::i32s; 3] {
    let mut selected = [S::i32s::splat(simd, 0); 3];
    let mut finer_mip_limit = -1.0;
    for (mip, halvings) in atlas.mips(texture).iter().zip(0..) {
        let needs_mip = texels_per_pixel.simd_gt(finer_mip_limit);
        if needs_mip.all_false() {
            break;
        }
        for (selected, value) in selected
            .iter_mut()
            .zip([mip.row(0) as u32, mip.width, mip.height])
        {
            *selected = needs_mip.select(S::i32s::splat(simd, value as i32), *selected);
        }
        finer_mip_limit = (1 << halvings) as f32;
    }
    selected
}

/// [`Projection::light`] for each lane.
#[inline(always)]
fn light_at<S: Simd>(simd: S, projection: &Projection, depth: S::f32s) -> S::u32s {
    if !projection.options.shading {
        return S::u32s::splat(simd, FULL);
    }
    let half_lit = HALF_LIT_DEPTH * HALF_LIT_DEPTH;
    let fading = S::f32s::splat(simd, (1.0 - MIN_LIGHT) * half_lit) / (depth * depth + half_lit);
    ((fading + MIN_LIGHT) * FULL as f32)
        .to_int::<S::i32s>()
        .cast_unsigned()
}

/// A masked store: writes the `in_range` lanes of `new_values` to `values` at `x`.
#[inline(always)]
fn store_where<S: Simd, V: SimdBase<S>>(
    simd: S,
    in_range: S::mask32s,
    new_values: V,
    values: &mut [V::Element],
    x: usize,
) where
    S::mask32s: Select<V>,
{
    in_range
        .select(new_values, load(simd, values, x))
        .store_slice(&mut values[x..x + V::LEN]);
}
