//! The perspective projection between the map and the picture.
//!
//! A *depth* is a distance along the line of sight, not along a ray. That avoids the fisheye
//! effect, so straight walls stay straight.

use std::ops::Range;

use cubrace_core::geometry::Cell;
use cubrace_core::map::limits;

use crate::frame::RenderOptions;
use crate::pixel::FULL;
use crate::scene::Camera;

/// The depth at which rays give up. A wall there is a few pixels high.
pub const MAX_DEPTH: f64 = 256.0;
/// The share of full light that far things fade towards, so that a long hall can still be read.
pub const MIN_LIGHT: f32 = 0.3;
/// The depth at which light has fallen half way to [`MIN_LIGHT`].
pub const HALF_LIT_DEPTH: f32 = 9.0;

/// A camera fitted to a picture's size. It turns columns into rays, and points into columns.
#[derive(Clone, Copy, Debug)]
pub struct Projection {
    /// The camera's `[x, y]`, in cells.
    pub position: [f64; 2],
    /// The unit vector along the line of sight.
    pub forward: [f64; 2],
    /// The unit vector to the camera's right.
    pub right: [f64; 2],
    /// The focal length: the pixels that one cell spans at a depth of one.
    pub focal: f64,
    /// The picture's width, in pixels.
    pub width: usize,
    pub height: usize,
    pub options: RenderOptions,
}

impl Projection {
    pub fn new(camera: Camera, width: usize, height: usize, options: RenderOptions) -> Self {
        // Unlike `f64::clamp`, this turns NaN into a number.
        let clamp = |value: f64, min: f64, max: f64| value.max(min).min(max);
        let side = f64::from(limits::MAX_SIDE);
        let heading = if camera.pose.heading.is_finite() {
            camera.pose.heading
        } else {
            0.0
        };
        let (sin, cos) = heading.to_radians().sin_cos();
        let half_fov = (clamp(camera.fov, 1.0, 179.0) / 2.0).to_radians();
        Self {
            position: camera.pose.position.map(|at| clamp(at, -side, 2.0 * side)),
            forward: [sin, -cos],
            right: [cos, sin],
            focal: width as f64 / 2.0 / half_fov.tan(),
            width,
            height,
            options,
        }
    }

    /// The projection that sees out of the portal at `to` what this one sees into the one at
    /// `from`.
    pub fn through(mut self, from: Cell, to: Cell) -> Self {
        self.position[0] += f64::from(to.x - from.x);
        self.position[1] += f64::from(to.y - from.y);
        self
    }

    /// The cell that the camera is in.
    #[inline]
    pub fn cell(&self) -> Cell {
        Cell::new(
            self.position[0].floor() as i32,
            self.position[1].floor() as i32,
        )
    }

    /// The first row of the floor.
    #[inline]
    pub fn horizon(&self) -> i32 {
        self.height as i32 / 2
    }

    /// The *rank* of row `y`: its number when rows are counted outwards from the horizon, below and
    /// above in turn. Whatever is centred on the horizon and `n` rows high covers the ranks under
    /// `n`, so one comparison tests both its top and its bottom.
    #[inline]
    pub fn rank(&self, y: i32) -> i32 {
        let below = y - self.horizon();
        if below >= 0 {
            2 * below
        } else {
            -2 * below - 1
        }
    }

    /// How far the middle of column `x` lies to the right, for each unit of depth.
    #[inline]
    pub fn slope(&self, x: usize) -> f64 {
        (x as f64 + 0.5 - self.width as f64 / 2.0) * self.focal.recip()
    }

    /// The direction of column `x`'s ray, one unit of depth long.
    #[inline]
    pub fn ray(&self, x: usize) -> [f64; 2] {
        let slope = self.slope(x);
        [
            self.forward[0] + self.right[0] * slope,
            self.forward[1] + self.right[1] * slope,
        ]
    }

    /// Where the ray of column `x` is at `depth`.
    pub fn point_at(&self, x: usize, depth: f64) -> [f64; 2] {
        let ray = self.ray(x);
        [0, 1].map(|axis| self.position[axis] + ray[axis] * depth)
    }

    /// The picture's `x`, in pixels, of a point on the map, and the point's depth.
    pub fn project(&self, point: [f64; 2]) -> (f64, f64) {
        let along = |direction: [f64; 2]| {
            (point[0] - self.position[0]) * direction[0]
                + (point[1] - self.position[1]) * direction[1]
        };
        let depth = along(self.forward);
        let x = self.width as f64 / 2.0 + along(self.right) * self.focal / depth;
        (x, depth)
    }

    /// The share of [`FULL`] of a surface's light that is left at `depth`. Fog, or else black, is the
    /// rest.
    #[inline]
    pub fn light(&self, depth: f32) -> u32 {
        if !self.options.shading {
            return FULL;
        }
        let half_lit = HALF_LIT_DEPTH * HALF_LIT_DEPTH;
        let fading = (1.0 - MIN_LIGHT) * half_lit / (half_lit + depth * depth);
        ((MIN_LIGHT + fading) * FULL as f32) as u32
    }
}

/// The first pixel whose middle is at or past `edge`.
pub fn first_pixel(edge: f64) -> i32 {
    (edge - 0.5).ceil() as i32
}

/// Those of `columns` that are within `span`.
#[inline]
pub fn clip(columns: &Range<i32>, span: &Range<usize>) -> Range<usize> {
    let clamp = |x: i32| (x.max(0) as usize).max(span.start).min(span.end);
    clamp(columns.start)..clamp(columns.end.max(columns.start))
}
