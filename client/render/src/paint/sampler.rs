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
use crate::lanes::{self, load, permute, permute_near, select_negative, store};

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
    /// sideways.
    #[inline(always)]
    fn patch_rows(&self) -> Option<usize> {
        (self.along.max_advance < lanes::near_lanes::<S>() as i32)
            .then_some(self.across.max_advance as usize + 1)
    }

    /// Fills `pixels` with the texels of [`Self::next`], each put through `shade`.
    #[inline(always)]
    pub fn fill(mut self, mut shade: impl FnMut(S::u32s) -> S::u32s, pixels: &mut [u32]) {
        match self.patch_rows() {
            Some(1 | 2) => self.fill_from_patches::<2>(shade, pixels),
            Some(3) => self.fill_from_patches::<3>(shade, pixels),
            Some(4) => self.fill_from_patches::<4>(shade, pixels),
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
    ) {
        const { assert!(ROWS <= REPEATED_ROWS + 1) };
        // Counted from the second row, which spares `next_patch` a subtraction.
        self.across.lane_offsets -= 1 << CELL_BITS;
        // Two at a time halves the loop's own cost, which is a tenth of the whole.
        let mut pairs = pixels.chunks_exact_mut(2 * S::u32s::LEN);
        for pair in &mut pairs {
            store::<S>(shade(self.next_patch::<ROWS>()), pair, 0);
            store::<S>(shade(self.next_patch::<ROWS>()), pair, S::u32s::LEN);
        }
        let last = pairs.into_remainder();
        if !last.is_empty() {
            store::<S>(shade(self.next_patch::<ROWS>()), last, 0);
        }
    }

    /// [`Self::next`] for a patch of a fixed height, which unrolls and needs only one bounds check.
    #[inline(always)]
    fn next_patch<const ROWS: usize>(&mut self) -> S::u32s {
        let simd = self.simd;
        let stride = self.stride as usize;
        let (column, indices) = self.along.next();
        let (row, row_offsets) = self.across.next();
        let start = row * stride + column;
        let patch = &self.texels[start..start + (ROWS - 1) * stride + S::u32s::LEN];
        let indices = indices >> CELL_BITS;
        let mut texels = permute_near(simd, patch, 0, indices);
        for row in 1..ROWS {
            let farther = permute_near(simd, patch, row * stride, indices);
            let past_row = row_offsets - ((row as i32 - 1) << CELL_BITS);
            texels = select_negative(simd, past_row, texels, farther);
        }
        texels
    }
}

/// A scanline's position along one axis of a texture, and what each vector adds to it. The
/// *trailing* lane is the one with the least coordinate, from which a load starts.
struct SamplerAxis<S: Simd> {
    /// The trailing lane's position in its cell, scaled so that it wraps round at the cell's edge.
    position: u32,
    position_step: u32,
    /// The trailing lane's position within its texel, copied to every lane.
    fraction: S::i32s,
    fraction_step: S::i32s,
    /// The texels in a cell; zero for a single one, as there is then nowhere to move.
    size: u64,
    /// How far each lane is ahead of the trailing one, in fixed-point texels.
    lane_offsets: S::i32s,
    /// The most texel boundaries that one vector can cross.
    max_advance: i32,
}

impl<S: Simd> SamplerAxis<S> {
    #[inline(always)]
    fn new(simd: S, scanline: &FloorScanline, x: usize, axis: usize, texels: u32) -> Self {
        let step = scanline.step[axis];
        let last = S::u32s::LEN - 1;
        let size = if texels == 1 { 0 } else { texels as i32 };
        let trailing = if step < 0 { last } else { 0 };
        let position = scanline.position(x + trailing)[axis];
        let vector_step = step.wrapping_mul(S::u32s::LEN as i32);
        Self {
            position: (position as u32) << (u32::BITS - CELL_BITS),
            position_step: (vector_step as u32) << (u32::BITS - CELL_BITS),
            fraction: S::i32s::splat(simd, position.wrapping_mul(size) & CELL_MASK),
            fraction_step: S::i32s::splat(simd, vector_step.wrapping_mul(size)),
            size: size as u64,
            lane_offsets: (lanes::lane_indices(simd) - trailing as i32) * (step * size),
            max_advance: ((step * size).abs() * last as i32 + CELL_MASK) >> CELL_BITS,
        }
    }

    /// Returns the trailing lane's texel and how far each lane is past its start, and moves on by
    /// one vector.
    #[inline(always)]
    fn next(&mut self) -> (usize, S::i32s) {
        let texel = ((u64::from(self.position) * self.size) >> u32::BITS) as usize;
        let offsets = self.fraction + self.lane_offsets;
        self.position = self.position.wrapping_add(self.position_step);
        self.fraction = (self.fraction + self.fraction_step) & CELL_MASK;
        (texel, offsets)
    }
}
