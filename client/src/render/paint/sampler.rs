//! A [`Sampler`] reads the texels under a row of ground, a vector at a time.

use fearless_simd::prelude::*;

use super::lanes::{self, load, pick};
use crate::render::atlas::Atlas;
use crate::render::ground::{CELL_BITS, GroundLine, WITHIN_CELL};
use crate::render::wardrobe::Cover;

/// Reads a repeating texture along a line without gathering: a vector of pixels moves at most a
/// vector of texels along the texture's rows, and crosses only a few of them.
#[derive(Clone, Copy)]
pub struct Sampler<'a, S: Simd> {
    simd: S,
    texels: &'a [u32],
    stride: usize,
    along: Axis<S>,
    across: Axis<S>,
    /// The most rows that one vector can move on by.
    pub crossings: i32,
}

impl<'a, S: Simd> Sampler<'a, S> {
    #[inline(always)]
    pub fn new(simd: S, atlas: &'a Atlas, line: &GroundLine, cover: Cover) -> Self {
        let runs_south = line.step[1].unsigned_abs() > line.step[0].unsigned_abs();
        let mip = line.mip(atlas, if runs_south { cover.columns } else { cover.rows });
        let across = Axis::new(simd, line, usize::from(!runs_south), mip.height);
        Self {
            simd,
            texels: &atlas.texels()[mip.row(0)..mip.row(mip.height)],
            stride: mip.stride(),
            along: Axis::new(simd, line, usize::from(runs_south), mip.width),
            across,
            crossings: (across.reach + WITHIN_CELL) >> CELL_BITS,
        }
    }

    /// Whether the texture is one transparent texel, as a missing ceiling is.
    #[inline(always)]
    pub fn is_blank(&self) -> bool {
        self.along.size == 0 && self.across.size == 0 && self.texels[0] == 0
    }

    #[inline(always)]
    pub fn sample(&self, x: usize) -> S::u32s {
        self.sample_crossing(x, self.crossings)
    }

    /// For a count of `crossings` that is known when compiling. It may be too many.
    #[inline(always)]
    pub fn sample_crossing(&self, x: usize, crossings: i32) -> S::u32s {
        let ((column, picks), (row, rows_on)) = (self.along.at(x), self.across.at(x));
        let mut start = row * self.stride + column;
        let mut texels = pick(self.simd, load(self.simd, self.texels, start), picks);
        for crossed in 0..crossings {
            start += self.stride;
            if start >= self.texels.len() {
                start = column;
            }
            texels = rows_on
                .simd_gt(crossed)
                .select(pick(self.simd, load(self.simd, self.texels, start), picks), texels);
        }
        texels
    }
}

/// A line's progress along one side of a texture.
#[derive(Clone, Copy)]
struct Axis<S: Simd> {
    /// The position of the hindmost lane of the vector at column 0.
    start: i32,
    step: i32,
    /// The texels in a cell; zero for a single one, as there is then nowhere to move.
    size: u64,
    /// How far each lane is ahead of the hindmost, and the most of that.
    ahead: S::i32s,
    reach: i32,
}

impl<S: Simd> Axis<S> {
    #[inline(always)]
    fn new(simd: S, line: &GroundLine, axis: usize, texels: u32) -> Self {
        let (step, last) = (line.step[axis], S::u32s::LEN - 1);
        let size = if texels == 1 { 0 } else { texels as i32 };
        let hindmost = if step < 0 { last } else { 0 };
        Self {
            start: line.position(hindmost)[axis],
            step,
            size: size as u64,
            ahead: (lanes::ordinals(simd) - hindmost as i32) * (step * size),
            reach: (step * size).abs() * last as i32,
        }
    }

    /// The hindmost texel of the vector at `x`, and how many each lane is past it.
    #[inline(always)]
    fn at(&self, x: usize) -> (usize, S::i32s) {
        let position = self.start.wrapping_add(self.step.wrapping_mul(x as i32));
        let texel = (position & WITHIN_CELL) as u64 * self.size;
        ((texel >> CELL_BITS) as usize, (self.ahead + (texel as i32 & WITHIN_CELL)) >> CELL_BITS)
    }
}
