//! A [`Column`] is the slice of wall that one ray sees.

use cubrace_shared::geometry::Compass;

use super::atlas::{Atlas, FRACTION, ONE_TEXEL};
use super::eye::{Eye, SIGHT};
use super::frame::Lens;
use super::pixel::FULL;
use super::ray::Face;

/// An eye on the very face of a wall sees it from this far.
const NEAREST: f32 = 1e-3;
/// The light of walls that face east or west, so that corners stand out.
const SIDE_LIGHT: u32 = 205;
/// A wall seen aslant may skip this many texels across before it takes a smaller mip, which also
/// blurs it downwards.
const SLANT: f32 = 2.5;
/// The single row is a pixel thick for each so many of the picture's height, or it would not be seen.
const HEIGHT_EACH_PIXEL_OF_ROW: usize = 150;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Column {
    pub depth: f32,
    /// Its height, centred on the horizon.
    pub rows: i32,
    /// The texel of the atlas that lies on the horizon.
    pub middle: i32,
    /// How far into that texel the horizon lies.
    pub phase: i32,
    /// The texels in half a row; at most half of one.
    pub half_step: i32,
    pub light: u32,
}

impl Column {
    pub const EMPTY: Self =
        Self { depth: SIGHT as f32, rows: 0, middle: 0, phase: 0, half_step: 0, light: 0 };

    #[inline(always)]
    pub fn new(atlas: &Atlas, eye: &Eye, face: &Face, x: usize) -> Self {
        let (axis, ray) = (face.axis(), eye.ray(x));
        let pace = (ray[axis] as f32).recip();
        let depth = ((face.plane - eye.position[axis]) as f32 * pace).max(NEAREST);
        let along = (eye.position[1 - axis] - face.edge) as f32 + depth * ray[1 - axis] as f32;
        let from_left =
            if matches!(face.looking, Compass::North | Compass::East) { along } else { 1.0 - along };

        // The lens squashes the whole wall into its row.
        let (most_rows, least_cells_per_pixel) = match eye.style.lens {
            Lens::SingleRow => {
                let rows = (eye.height / HEIGHT_EACH_PIXEL_OF_ROW).max(1);
                (rows as i32, (rows as f32).recip())
            }
            Lens::Off | Lens::Columns(_) => (i32::MAX, 0.0),
        };
        let cells_per_pixel = (depth * (eye.focal as f32).recip()).max(least_cells_per_pixel);
        // The texture is transposed: its width runs down the wall.
        let across = f32::from(face.texture.height) * pace.abs() * (1.0 / SLANT);
        let mip = atlas.mip(face.texture, cells_per_pixel * across.max(f32::from(face.texture.width)));
        let line = ((from_left * mip.height as f32) as u32).min(mip.height - 1);
        // A hair short, so that rounding never carries the last row past the texture.
        let half_step = mip.width as f32 * cells_per_pixel * (0.499_99 * ONE_TEXEL as f32);

        let half_height = (0.5 / cells_per_pixel + 0.5).min(eye.height as f32) as i32;
        let side_light = if eye.style.shading && axis == 0 { SIDE_LIGHT } else { FULL };
        Self {
            depth,
            rows: (2 * half_height).min(most_rows),
            middle: mip.row(line) as i32 + mip.width as i32 / 2,
            phase: (mip.width as i32 % 2) << (FRACTION - 1),
            half_step: (half_step as i32).min(ONE_TEXEL / 2),
            light: eye.light(depth) * side_light / FULL,
        }
    }
}
