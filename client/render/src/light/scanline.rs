//! The light along one row of the floor or the ceiling. It is looked up at evenly spaced columns,
//! its *nodes*, and interpolated between them. Near the camera, where it changes little from row
//! to row, a few rows share it.

use std::ops::Range;

use super::{GlowSet, Light, Lighting, POINT_BITS};
use crate::floor::{CELL_BITS, FloorProjection, FloorScanline};
use crate::projection::Projection;

/// The least count of nodes across one cell, unless that would put them too near each other.
const NODES_PER_CELL: f32 = 3.5;
/// The limits on [`ScanlineLight::spacing_bits`].
const MIN_SPACING_BITS: u32 = 5;
const MAX_SPACING_BITS: u32 = 7;

/// The most rows that share their light. It divides a band's height.
const MAX_SHARING_ROWS: i32 = 8;
/// The least count of changes of light over one cell's depth, unless that is more than its rows.
const STEPS_PER_CELL: f32 = 24.0;

/// The rows of the picture that have the same light as row `y`.
#[inline(always)]
pub fn rows_sharing_light(projection: &Projection, y: i32) -> Range<i32> {
    let top = y - y % MAX_SHARING_ROWS - projection.horizon();
    let from_horizon = top.max(-top - MAX_SHARING_ROWS).max(0) as f32;
    let rows_per_cell = 2.0 * from_horizon * from_horizon / projection.focal as f32;
    let max_count = ((rows_per_cell / STEPS_PER_CELL) as i32).clamp(1, MAX_SHARING_ROWS);
    let count = 1 << max_count.ilog2();
    let first = y & -count;
    first..first + count
}

/// The light along one scanline.
#[derive(Clone, Copy)]
pub struct ScanlineLight<'a> {
    lighting: Lighting<'a>,
    scanline: FloorScanline,
    glows: GlowSet,
    /// The base-2 logarithm of the columns from one node to the next.
    pub spacing_bits: u32,
    pub fog: u32,
}

impl<'a> ScanlineLight<'a> {
    #[inline(always)]
    pub fn new(lighting: Lighting<'a>, projection: &Projection, scanline: &FloorScanline) -> Self {
        let spacing = projection.focal as f32 / (scanline.depth * NODES_PER_CELL);
        Self {
            lighting,
            scanline: *scanline,
            glows: lighting.glows.at_depth(scanline.depth),
            spacing_bits: (spacing as u32 | 1 << MIN_SPACING_BITS)
                .ilog2()
                .min(MAX_SPACING_BITS),
            fog: lighting.fog(scanline.light),
        }
    }

    /// The light of row `y`, which is that of the middle of the rows that share it.
    #[inline(always)]
    pub fn of_row(
        lighting: Lighting<'a>,
        projection: &Projection,
        floor: &FloorProjection,
        y: i32,
    ) -> Self {
        let rows = rows_sharing_light(projection, y);
        let middle = floor.scanline(projection, rows.start + rows.len() as i32 / 2);
        Self::new(lighting, projection, &middle)
    }

    /// The light at a node, counted from the left, less what the fog hides.
    #[inline(always)]
    pub fn node(&self, index: usize) -> Light {
        let [east, south] = self.scanline.position(index << self.spacing_bits);
        let origin = self.scanline.origin;
        let point = [
            (origin.x << POINT_BITS) + (east >> (CELL_BITS - POINT_BITS)),
            (origin.y << POINT_BITS) + (south >> (CELL_BITS - POINT_BITS)),
        ];
        self.lighting
            .at(point, self.glows)
            .scaled(self.scanline.light)
    }
}
