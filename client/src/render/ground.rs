//! A row of pixels meets the floor or the ceiling in a straight [`GroundLine`], all at one depth.

use std::ops::Range;

use cubrace_shared::geometry::Cell;

use super::atlas::{Atlas, Mip, Texture};
use super::eye::{Eye, SIGHT, first_pixel};
use super::stage::Plane;
use super::wardrobe::Cover;

/// The bits after the point in a position on the ground. The rest reach past [`SIGHT`].
pub const CELL_BITS: u32 = 22;
pub const WITHIN_CELL: i32 = (1 << CELL_BITS) - 1;
/// The ground may skip this many texels from row to row before it takes a smaller mip, which also
/// blurs it sideways.
const SLANT: f64 = 2.5;

#[derive(Clone, Copy, Debug)]
pub struct GroundLine {
    pub plane: Plane,
    /// Positions count from this cell's corner.
    origin: Cell,
    start: [i32; 2],
    pub step: [i32; 2],
    cells_per_pixel: f32,
    pub light: u32,
}

impl GroundLine {
    #[inline(always)]
    pub fn new(eye: &Eye, y: i32) -> Self {
        let below = f64::from(y - eye.horizon()) + 0.5;
        let depth = (eye.focal / 2.0 / below.abs()).min(SIGHT);
        let (origin, first, pixel) = (eye.cell(), eye.reach(0, depth), depth / eye.focal);
        let fixed = |cells: f64| (cells * f64::from(1 << CELL_BITS)) as i64 as i32;
        Self {
            plane: if below > 0.0 { Plane::Floor } else { Plane::Ceiling },
            origin,
            start: [fixed(first[0] - f64::from(origin.x)), fixed(first[1] - f64::from(origin.y))],
            step: [fixed(eye.right[0] * pixel), fixed(eye.right[1] * pixel)],
            cells_per_pixel: (pixel * (2.0 * depth / SLANT).max(1.001)) as f32,
            light: eye.light(depth as f32),
        }
    }

    #[inline]
    pub fn position(&self, x: usize) -> [i32; 2] {
        let at = |axis: usize| self.start[axis].wrapping_add(self.step[axis].wrapping_mul(x as i32));
        [at(0), at(1)]
    }

    #[inline]
    pub fn cell(&self, x: usize) -> Cell {
        let [east, south] = self.position(x);
        self.origin.offset(east >> CELL_BITS, south >> CELL_BITS)
    }

    /// `cell` as positions count it.
    #[inline]
    pub fn relative(&self, cell: Cell) -> [i32; 2] {
        [cell.x - self.origin.x, cell.y - self.origin.y]
    }

    #[inline]
    pub fn mip(&self, atlas: &Atlas, texture: Texture) -> Mip {
        atlas.mip(texture, self.cells_per_pixel * f32::from(texture.width.max(texture.height)))
    }
}

/// A picture that lies on one cell of the floor.
#[derive(Clone, Debug)]
pub struct Plate {
    pub cell: Cell,
    pub cover: Cover,
    pub glows: bool,
    /// It lies somewhere within these.
    pub columns: Range<i32>,
    pub rows: Range<i32>,
}

impl Plate {
    pub fn new(eye: &Eye, cell: Cell, cover: Cover, glows: bool) -> Self {
        const MARGIN: f64 = 1.0 / 64.0;
        let sides = |at: i32| [f64::from(at) - MARGIN, f64::from(at + 1) + MARGIN];
        let (mut left, mut right, mut near, mut far) = (f64::MAX, f64::MIN, f64::MAX, 0.0_f64);
        for (x, depth) in sides(cell.x).into_iter().flat_map(|x| sides(cell.y).map(|y| eye.project([x, y]))) {
            (left, right, near, far) = (left.min(x), right.max(x), near.min(depth), far.max(depth));
        }
        let row = |depth: f64| first_pixel(f64::from(eye.horizon()) + eye.focal / 2.0 / depth);
        let (columns, bottom) = if near > 0.0 {
            (first_pixel(left)..first_pixel(right), row(near))
        } else {
            (0..i32::MAX, i32::MAX)
        };
        Self { cell, cover, glows, columns, rows: row(far)..bottom }
    }
}
