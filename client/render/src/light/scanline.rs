//! The light along one row of the floor or the ceiling. It is looked up at evenly spaced columns,
//! its *nodes*, and interpolated between them.

use super::{GlowSet, Light, Lighting, POINT_BITS};
use crate::floor::{CELL_BITS, FloorScanline};
use crate::projection::Projection;

/// The least count of nodes across one cell, unless that would put them too near each other.
const NODES_PER_CELL: f32 = 5.0;
/// The limits on [`ScanlineLight::spacing_bits`].
const MIN_SPACING_BITS: u32 = 5;
const MAX_SPACING_BITS: u32 = 7;

#[derive(Clone, Copy)]
pub struct ScanlineLight<'a> {
    lighting: Lighting<'a>,
    scanline: &'a FloorScanline,
    glows: GlowSet,
    /// The base-2 logarithm of the columns from one node to the next.
    pub spacing_bits: u32,
    pub fog: u32,
}

impl<'a> ScanlineLight<'a> {
    #[inline(always)]
    pub fn new(
        lighting: Lighting<'a>,
        projection: &Projection,
        scanline: &'a FloorScanline,
    ) -> Self {
        let spacing = projection.focal as f32 / (scanline.depth * NODES_PER_CELL);
        Self {
            lighting,
            scanline,
            glows: lighting.glows.at_depth(scanline.depth),
            spacing_bits: (spacing as u32 | 1 << MIN_SPACING_BITS)
                .ilog2()
                .min(MAX_SPACING_BITS),
            fog: lighting.fog(scanline.light),
        }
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
