//! Floor casting, which also serves the ceiling. A row of pixels meets a horizontal plane in a
//! straight line, all at one depth, so positions on the plane advance by a constant step along it.

use std::ops::Range;

use cubrace_core::geometry::Cell;

use crate::atlas::{Atlas, Mip, Texture};
use crate::atlas_builder::FlatTexture;
use crate::level::Plane;
use crate::projection::{MAX_DEPTH, Projection, first_pixel};

/// The fractional bits of a fixed-point position on the floor. The rest reach past [`MAX_DEPTH`].
pub const CELL_BITS: u32 = 22;
/// The mask for those bits, which give the position within a cell.
pub const CELL_MASK: i32 = (1 << CELL_BITS) - 1;
/// How many texels the floor may skip from row to row before it takes a smaller mip, which also
/// blurs it sideways.
const MAX_ANISOTROPY: f32 = 2.5;

/// The line in which one row of the picture meets the floor or the ceiling.
#[derive(Clone, Copy, Debug)]
pub struct FloorScanline {
    pub plane: Plane,
    /// Positions count from this cell's corner.
    pub origin: Cell,
    /// The fixed-point position under column 0.
    start: [i32; 2],
    /// What each column adds to the position.
    pub step: [i32; 2],
    /// The size of a pixel on the plane, which chooses the mip.
    cells_per_pixel: f32,
    pub depth: f32,
    /// [`Projection::light`] at that depth.
    pub light: u32,
}

/// What all the [`FloorScanline`]s of one view have in common.
#[derive(Clone, Copy)]
pub struct FloorProjection {
    /// The camera's cell.
    origin: Cell,
    /// The camera's position in that cell, scaled as a fixed-point position is.
    camera: [f32; 2],
    /// Column 0's ray for each unit of depth, at the same scale.
    first_ray: [f32; 2],
    /// What each column adds to that ray.
    step: [f32; 2],
    focal: f32,
}

impl FloorProjection {
    pub fn new(projection: &Projection) -> Self {
        let fixed = |cells: f64| (cells * f64::from(1 << CELL_BITS)) as f32;
        Self {
            origin: projection.cell(),
            camera: projection.position.map(|at| fixed(at - at.floor())),
            first_ray: projection.ray(0).map(fixed),
            step: projection
                .right
                .map(|component| fixed(component / projection.focal)),
            focal: projection.focal as f32,
        }
    }

    /// The scanlines of `ROWS` rows from `top`, worked out together so that their divisions
    /// overlap.
    #[inline(always)]
    pub fn scanlines<const ROWS: usize>(
        &self,
        projection: &Projection,
        top: i32,
    ) -> [FloorScanline; ROWS] {
        let mut scanlines = [self.scanline(projection, top); ROWS];
        for (scanline, y) in scanlines.iter_mut().zip(top..) {
            *scanline = self.scanline(projection, y);
        }
        scanlines
    }

    /// The scanline of row `y`.
    #[inline(always)]
    pub fn scanline(&self, projection: &Projection, y: i32) -> FloorScanline {
        // From the horizon to the middle of the row. The camera is half a cell from either plane.
        let half_rows = 2 * (y - projection.horizon()) + 1;
        let depth = (self.focal / half_rows.abs() as f32).min(MAX_DEPTH as f32);
        let start = |axis: usize| (self.camera[axis] + self.first_ray[axis] * depth) as i64 as i32;
        FloorScanline {
            plane: if half_rows > 0 {
                Plane::Floor
            } else {
                Plane::Ceiling
            },
            origin: self.origin,
            start: [start(0), start(1)],
            step: [(self.step[0] * depth) as i32, (self.step[1] * depth) as i32],
            cells_per_pixel: depth / self.focal * (depth * (2.0 / MAX_ANISOTROPY)).max(1.001),
            depth,
            light: projection.light(depth),
        }
    }
}

impl FloorScanline {
    /// The fixed-point position under column `x`.
    #[inline]
    pub fn position(&self, x: usize) -> [i32; 2] {
        let at =
            |axis: usize| self.start[axis].wrapping_add(self.step[axis].wrapping_mul(x as i32));
        [at(0), at(1)]
    }

    /// The cell under column `x`.
    #[inline]
    pub fn cell(&self, x: usize) -> Cell {
        let [east, south] = self.position(x);
        self.origin.offset(east >> CELL_BITS, south >> CELL_BITS)
    }

    /// The first column after `x` that is in another cell.
    #[inline]
    pub fn next_cell(&self, x: usize) -> usize {
        let position = self.position(x);
        let columns_left = |axis: usize| {
            // The distance to the edge of the cell that the scanline is heading for.
            let distance = if self.step[axis] > 0 {
                !position[axis] & CELL_MASK
            } else {
                position[axis] & CELL_MASK
            };
            (distance as u32)
                .checked_div(self.step[axis].unsigned_abs())
                .unwrap_or(u16::MAX.into())
        };
        x + 1 + columns_left(0).min(columns_left(1)) as usize
    }

    #[inline]
    pub fn mip(&self, atlas: &Atlas, texture: Texture) -> Mip {
        atlas.mip(
            texture,
            self.cells_per_pixel * f32::from(texture.width.max(texture.height)),
        )
    }
}

/// An image that lies on one cell of the floor, such as the goal's marker.
#[derive(Clone, Debug)]
pub struct FloorDecal {
    pub cell: Cell,
    pub flat: FlatTexture,
    /// Whether it is fully lit at any depth.
    pub glows: bool,
    /// With `rows`, a bounding box for it in the picture.
    pub columns: Range<i32>,
    pub rows: Range<i32>,
}

impl FloorDecal {
    pub fn new(projection: &Projection, cell: Cell, flat: FlatTexture, glows: bool) -> Self {
        const MARGIN: f64 = 1.0 / 64.0;
        let sides = |at: i32| [f64::from(at) - MARGIN, f64::from(at + 1) + MARGIN];
        let mut left = f64::MAX;
        let mut right = f64::MIN;
        let mut near = f64::MAX;
        let mut far = 0.0_f64;
        for corner_x in sides(cell.x) {
            for corner_y in sides(cell.y) {
                let (x, depth) = projection.project([corner_x, corner_y]);
                left = left.min(x);
                right = right.max(x);
                near = near.min(depth);
                far = far.max(depth);
            }
        }
        let row = |depth: f64| {
            first_pixel(f64::from(projection.horizon()) + projection.focal / 2.0 / depth)
        };
        // A corner behind the camera has no place in the picture, so the box is then unbounded.
        let (columns, bottom) = if near > 0.0 {
            (first_pixel(left)..first_pixel(right), row(near))
        } else {
            (0..i32::MAX, i32::MAX)
        };
        Self {
            cell,
            flat,
            glows,
            columns,
            rows: row(far)..bottom,
        }
    }
}
