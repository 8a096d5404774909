//! Samples a floor texture along a scanline without gather instructions, which are slow or missing.
//!
//! The mip is chosen so that a pixel moves at most one texel, and the flat is used whichever way
//! round makes the scanline run mostly along its rows. So the texels under one vector of pixels lie
//! in a patch that is at most one vector wide and a few rows high. The sampler loads each row of
//! that patch as a plain vector, permutes it to give each lane its column, and keeps it in the
//! lanes that have reached that row. The atlas pads each row and each mip with a repeat of its
//! start, so a load never has to wrap.

use fearless_simd::prelude::*;

use crate::atlas::{Atlas, REPEATED_ROWS};
use crate::atlas_builder::FlatTexture;
use crate::floor::{CELL_BITS, CELL_MASK, FloorScanline};
use crate::lanes::{self, load, permute, permute_near, select_negative};

/// The vectors of pixels whose patches are found in one pass.
const BATCH: usize = 64;
/// How far ahead a large frame is prefetched.
const PREFETCH_PIXELS: usize = 1024;

/// Reads a repeating texture along a scanline, one vector of pixels after another.
pub struct Sampler<'a, S: Simd> {
    simd: S,
    /// One mip, with its padding.
    texels: &'a [u32],
    /// The texels from row to row. It is narrow, so that the compiler knows that no row's start
    /// overflows.
    stride: u32,
    /// The position along the mip's rows.
    along: SamplerAxis<S>,
    /// The position from row to row.
    across: SamplerAxis<S>,
}

impl<'a, S: Simd> Sampler<'a, S> {
    /// A sampler that starts with the vector that holds column `x`.
    #[inline(always)]
    pub fn new(
        simd: S,
        atlas: &'a Atlas,
        scanline: &FloorScanline,
        flat: FlatTexture,
        x: usize,
    ) -> Self {
        let x = x - x % S::u32s::LEN;
        let runs_south = scanline.step[1].unsigned_abs() > scanline.step[0].unsigned_abs();
        let texture = if runs_south { flat.columns } else { flat.rows };
        let mip = scanline.mip(atlas, texture);
        let across = SamplerAxis::new(simd, scanline, x, usize::from(!runs_south), mip.height);
        Self {
            simd,
            texels: &atlas.texels()[mip.row(0)..mip.row(mip.height + REPEATED_ROWS as u32)],
            stride: mip.stride() as u32,
            along: SamplerAxis::new(simd, scanline, x, usize::from(runs_south), mip.width),
            across,
        }
    }

    /// Whether the texture is one transparent texel, as a missing ceiling is.
    #[inline(always)]
    pub fn is_blank(&self) -> bool {
        self.along.size == 0 && self.across.size == 0 && self.texels[0] == 0
    }

    /// The texels for the next vector of pixels.
    #[inline(always)]
    pub fn next(&mut self) -> S::u32s {
        let (column, indices) = self.along.next();
        let (mut row, row_offsets) = self.across.next();
        let simd = self.simd;
        let stride = self.stride as usize;
        let indices = indices >> CELL_BITS;
        let mut texels = permute(
            simd,
            load(simd, self.texels, row * stride + column),
            indices,
        );
        for crossed in 1..=self.across.max_advance {
            row = if row + 1 >= self.across.size as usize {
                0
            } else {
                row + 1
            };
            let farther = permute(
                simd,
                load(simd, self.texels, row * stride + column),
                indices,
            );
            texels = select_negative(simd, row_offsets - (crossed << CELL_BITS), texels, farther);
        }
        texels
    }

    /// How many rows of the texture one vector can touch, if it also keeps within
    /// [`lanes::near_lanes`] columns. That is the usual case, because the floor is magnified
    /// sideways. None otherwise, or if the mip is too large for [`SamplerAxis::next_per_lane`].
    #[inline(always)]
    fn patch_rows(&self) -> Option<usize> {
        let is_narrow = self.along.max_advance < lanes::near_lanes::<S>() as i32;
        let fits = self.along.size.max(self.across.size) <= SamplerAxis::<S>::MAX_PER_LANE_SIZE;
        (is_narrow && fits).then_some(self.across.max_advance as usize + 1)
    }

    /// Fills `pixels` with the texels of [`Self::next`], each put through `shade`. If it
    /// `prefetches`, it asks for the pixels that are painted next as it goes.
    #[inline(always)]
    pub fn fill(
        mut self,
        mut shade: impl FnMut(S::u32s) -> S::u32s,
        pixels: &mut [u32],
        prefetches: bool,
    ) {
        match self.patch_rows() {
            Some(1 | 2) => self.fill_from_patches::<2>(shade, pixels, prefetches),
            Some(3) => self.fill_from_patches::<3>(shade, pixels, prefetches),
            Some(4) => self.fill_from_patches::<4>(shade, pixels, prefetches),
            _ => {
                for vector in pixels.chunks_exact_mut(S::u32s::LEN) {
                    shade(self.next()).store_slice(vector);
                }
            }
        }
    }

    /// The fast form of [`Self::fill`]. `ROWS` must be at least [`Self::patch_rows`].
    #[inline(always)]
    fn fill_from_patches<const ROWS: usize>(
        mut self,
        mut shade: impl FnMut(S::u32s) -> S::u32s,
        pixels: &mut [u32],
        prefetches: bool,
    ) {
        const { assert!(ROWS <= REPEATED_ROWS + 1) };
        let simd = self.simd;
        let stride = self.stride as usize;
        // Slices of one known length need only one bounds check between them.
        let length = self.texels.len() - (ROWS - 1) * stride;
        let mut rows = [self.texels; ROWS];
        // The least fraction of the trailing lane at which each lane has reached each row.
        let mut thresholds = [S::i32s::splat(simd, 0); ROWS];
        for row in 0..ROWS {
            rows[row] = &self.texels[row * stride..][..length];
            thresholds[row] = -self.across.lane_offsets + ((row as i32) << CELL_BITS);
        }
        let mut starts = [0; BATCH];
        let mut column_fractions = [0; BATCH];
        let mut row_fractions = [0; BATCH];
        for batch in pixels.chunks_mut(BATCH * S::u32s::LEN) {
            // Find the patches, one in each lane.
            for at in (0..batch.len() / S::u32s::LEN).step_by(S::u32s::LEN) {
                let entries = at..at + S::u32s::LEN;
                let (columns, fractions) = self.along.next_per_lane(simd);
                fractions.store_slice(&mut column_fractions[entries.clone()]);
                let (rows, fractions) = self.across.next_per_lane(simd);
                fractions.store_slice(&mut row_fractions[entries.clone()]);
                (rows * self.stride + columns).store_slice(&mut starts[entries]);
            }
            // Sample each.
            for (vector, index) in batch.chunks_exact_mut(S::u32s::LEN).zip(0..BATCH) {
                let start = starts[index] as usize;
                let indices = (self.along.lane_offsets + column_fractions[index]) >> CELL_BITS;
                let mut texels = permute_near(simd, rows[0], start, indices);
                for row in 1..ROWS {
                    let farther = permute_near(simd, rows[row], start, indices);
                    let short = thresholds[row].simd_gt(row_fractions[index]);
                    texels = short.select(texels, farther);
                }
                shade(texels).store_slice(vector);
                if prefetches {
                    lanes::prefetch(simd, vector, PREFETCH_PIXELS);
                }
            }
        }
    }
}

/// A scanline's position along one axis of a texture, and what each vector adds to it. The
/// *trailing* lane is the one with the least coordinate, from which a load starts.
struct SamplerAxis<S: Simd> {
    /// The trailing lane's position, of which only the part within a cell counts.
    position: i32,
    position_step: i32,
    /// The texels in a cell; zero for a single one, as there is then nowhere to move.
    size: u32,
    /// How far each lane is ahead of the trailing one, in fixed-point texels.
    lane_offsets: S::i32s,
    /// The most texel boundaries that one vector can cross.
    max_advance: i32,
}

impl<S: Simd> SamplerAxis<S> {
    /// The greatest size at which a position in fixed-point texels fits in a lane.
    const MAX_PER_LANE_SIZE: u32 = 1 << (u32::BITS - CELL_BITS);

    #[inline(always)]
    fn new(simd: S, scanline: &FloorScanline, x: usize, axis: usize, texels: u32) -> Self {
        let step = scanline.step[axis];
        let last = S::u32s::LEN - 1;
        let size = if texels == 1 { 0 } else { texels };
        let trailing = if step < 0 { last } else { 0 };
        let texel_step = step * size as i32;
        Self {
            position: scanline.position(x + trailing)[axis],
            position_step: step.wrapping_mul(S::u32s::LEN as i32),
            size,
            lane_offsets: (lanes::lane_indices(simd) - trailing as i32) * texel_step,
            max_advance: (texel_step.abs() * last as i32 + CELL_MASK) >> CELL_BITS,
        }
    }

    /// Returns the trailing lane's texel and how far each lane is past its start, and moves on by
    /// one vector.
    #[inline(always)]
    fn next(&mut self) -> (usize, S::i32s) {
        let texels = (self.position & CELL_MASK) as u64 * u64::from(self.size);
        self.position = self.position.wrapping_add(self.position_step);
        let offsets = self.lane_offsets + (texels as i32 & CELL_MASK);
        ((texels >> CELL_BITS) as usize, offsets)
    }

    /// Moves on by as many vectors as there are lanes. For each it returns the trailing lane's
    /// texel, and that lane's fraction of it. The size must be at most [`Self::MAX_PER_LANE_SIZE`].
    #[inline(always)]
    fn next_per_lane(&mut self, simd: S) -> (S::u32s, S::i32s) {
        let positions = lanes::lane_indices(simd) * self.position_step + self.position;
        let step = self.position_step.wrapping_mul(S::u32s::LEN as i32);
        self.position = self.position.wrapping_add(step);
        let texels = (positions & CELL_MASK).cast_unsigned() * self.size;
        (texels >> CELL_BITS, texels.cast_signed() & CELL_MASK)
    }
}
