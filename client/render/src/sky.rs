//! The sky: a cylindrical panorama around the camera, standing on the horizon.

use std::f64::consts::TAU;

use cubrace_core::map::{Paint, Rgb};

use crate::atlas::{Atlas, Mip, Texture};
use crate::atlas_builder::AtlasBuilder;
use crate::filter::{Filter, WHOLE_WEIGHT};
use crate::images::PANORAMA_ASPECT;
use crate::projection::Projection;

const DEFAULT_COLOUR: Rgb = Rgb([58, 78, 118]);

/// The sky's texture, and how it is wrapped round the camera.
pub struct Sky {
    texture: Texture,
    /// How many times it goes into one turn.
    repeats: u32,
    /// Its height at a depth of one.
    height: f64,
}

impl Sky {
    pub fn new(paint: Option<Paint>, builder: &mut AtlasBuilder) -> Self {
        /// The aspect of a panorama that reaches about 45° up.
        const ONE_TURN: f64 = 8.0;
        let texture = builder.sky(builder.source(paint.unwrap_or(Paint::Colour(DEFAULT_COLOUR))));
        let aspect = f64::from(texture.width) / f64::from(texture.height);
        let repeats = if aspect >= PANORAMA_ASPECT as f64 {
            1.0
        } else {
            (ONE_TURN / aspect).round().min(12.0)
        };
        Self {
            texture,
            repeats: repeats as u32,
            height: (TAU / repeats / aspect).clamp(0.4, 0.8),
        }
    }

    /// The mip that moves at most one texel a pixel, even in the middle of the picture.
    pub fn mip(&self, atlas: &Atlas, projection: &Projection) -> Mip {
        atlas.mip(self.texture, self.texels_per_pixel(projection))
    }

    /// The filter for both axes.
    pub fn filter(&self, projection: &Projection) -> Filter {
        Filter::new(self.texture.smooth, self.texels_per_pixel(projection))
    }

    fn texels_per_pixel(&self, projection: &Projection) -> f32 {
        let texels_per_radian = f64::from(self.texture.width) * f64::from(self.repeats) / TAU;
        (1.001 * texels_per_radian / projection.focal) as f32
    }

    /// The angle from the line of sight to column `x`. A whole turn is 2³².
    pub fn bearing(projection: &Projection, x: usize) -> u32 {
        binary_angle(projection.slope(x).atan())
    }

    /// The camera's heading, clockwise from north. A whole turn is 2³².
    pub fn heading(projection: &Projection) -> u32 {
        binary_angle(projection.right[1].atan2(projection.right[0]))
    }

    /// The texture's column in the direction `angle`, clockwise from north, and the weight of the
    /// next.
    #[inline]
    pub fn column(&self, mip: Mip, filter: Filter, angle: u32) -> (u32, i32) {
        let position = u64::from(angle.wrapping_mul(self.repeats)) * u64::from(mip.width);
        (
            (position >> 32) as u32,
            (position >> 1) as i32 & filter.mask(),
        )
    }

    /// The texture's row for row `y` of the picture, and the weight of the next. Its top row goes on
    /// upwards.
    #[inline]
    pub fn row(&self, mip: Mip, filter: Filter, projection: &Projection, y: i32) -> (u32, i32) {
        let mut height = projection.focal * self.height;
        // An upright phone sees so far up that a third of its sky would be that one row.
        if projection.height > projection.width {
            height = height.max(f64::from(projection.horizon()));
        }
        let up = (f64::from(projection.horizon() - y) - 0.5) / height;
        let position =
            ((1.0 - up) * f64::from(filter.span(mip.height))).clamp(0.0, f64::from(mip.height - 1));
        let fixed = (position * f64::from(WHOLE_WEIGHT)) as i64;
        ((fixed >> 31) as u32, fixed as i32 & filter.mask())
    }
}

/// An angle in units of 2⁻³² of a turn, which wraps round as the integer does.
fn binary_angle(radians: f64) -> u32 {
    (radians / TAU * 2.0_f64.powi(32)) as i64 as u32
}
