//! The light along one face of a wall. It is looked up at evenly spaced *nodes*, and interpolated
//! between them.

use cubrace_core::geometry::Compass;
use fearless_simd::prelude::*;

use super::{GlowSet, Light, LightPoint, Lighting, POINT_BITS, light_point};
use crate::pixel::FULL;
use crate::ray::WallFace;

/// The segments between nodes, across a face.
const SEGMENTS: i32 = 8;
/// Positions along a face count [`FULL`] to a segment.
pub const FACE_LENGTH: i32 = SEGMENTS * FULL as i32;
/// How far in front of a face its light is taken, in cells. At its very foot the floor is darker
/// than it is.
const OFFSET: f64 = 0.3;
/// The share of [`FULL`] by which the light is raised on faces across each axis, so that corners
/// stand out.
const SIDE_GAIN: [u32; 2] = [0, 44];

/// The light along one face, with a cache of its nodes.
pub struct FaceLight<'a> {
    pub lighting: Lighting<'a>,
    /// The point in front of its lesser edge.
    corner: LightPoint,
    axis: usize,
    glows: GlowSet,
    /// The nodes that have been looked up.
    nodes: [Option<Light>; SEGMENTS as usize + 1],
}

impl<'a> FaceLight<'a> {
    #[inline(always)]
    pub fn new(lighting: Lighting<'a>, face: &WallFace) -> Self {
        let mut corner = [face.edge; 2];
        corner[face.axis()] = match face.looking {
            Compass::East | Compass::South => face.plane - OFFSET,
            Compass::West | Compass::North => face.plane + OFFSET,
        };
        let corner = light_point(corner);
        Self {
            lighting,
            corner,
            axis: face.axis(),
            glows: lighting.glows.around(corner),
            nodes: Default::default(),
        }
    }

    /// The light at a node, counted from the lesser edge. It is looked up once, and cached.
    pub fn node(&mut self, index: i32) -> Light {
        *self.nodes[index as usize].get_or_insert_with(|| {
            let mut point = self.corner;
            point[1 - self.axis] += (index << POINT_BITS) / SEGMENTS;
            let light = self.lighting.at(point, self.glows);
            light.saturating_add(light.scaled(SIDE_GAIN[self.axis]))
        })
    }

    /// The two parts of the tint of each lane that is `wanted`. It is so far `along` the face, in
    /// cells, and a share of [`FULL`], its `visibility`, shows through the fog.
    #[inline(always)]
    pub fn tints<S: Simd>(
        &mut self,
        simd: S,
        along: S::f32s,
        wanted: S::mask32s,
        visibility: S::u32s,
    ) -> (S::u32s, S::u32s) {
        let splat = |value: i32| S::i32s::splat(simd, value);
        let pairs = |values: S::u32s| -> S::u16s { (values << 16 | values).bitcast() };
        let position: S::i32s = (along * FACE_LENGTH as f32)
            .max_precise(0.0)
            .min((FACE_LENGTH - 1) as f32)
            .to_int();
        let segment = position >> FULL.ilog2();
        let mut ends = [S::u32s::splat(simd, 0); 4];
        let first = wanted.select(segment, splat(SEGMENTS)).reduce_min();
        for index in first..wanted.select(segment, splat(0)).reduce_max() + 1 {
            let from = self.node(index).tint();
            let to = self.node(index + 1).tint();
            let parts = [from.red_blue, to.red_blue, from.alpha_green, to.alpha_green];
            for (end, part) in ends.iter_mut().zip(parts) {
                *end = segment
                    .simd_eq(index)
                    .select(S::u32s::splat(simd, part), *end);
            }
        }
        let share = pairs((position & (FULL as i32 - 1)).cast_unsigned());
        let lit = |from: S::u32s, to: S::u32s| -> S::u32s {
            let from: S::u16s = from.bitcast();
            let to: S::u16s = to.bitcast();
            let between = ((from << 8) + (to - from) * share) >> 8;
            ((between * pairs(visibility)) >> 8).bitcast()
        };
        (lit(ends[0], ends[1]), lit(ends[2], ends[3]))
    }
}
