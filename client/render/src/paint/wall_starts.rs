//! Where each column of a wall starts in the atlas, and the loads of texels from there.

use fearless_simd::{prelude::*, u32x4};

use crate::blocks::GROUP_SIZE;
use crate::lanes;

/// The most texels that are loaded from one start.
pub const MAX_TEXELS: usize = 8;

/// The texel at which each lane of a group of blocks starts, in `COLUMNS` neighbouring columns of
/// its texture.
pub struct BlockStarts<'a, S: Simd, const COLUMNS: usize> {
    simd: S,
    texels: &'a [u32],
    /// For each lane, an index into `texels` that is known to have [`MAX_TEXELS`] from it on.
    indices: [[S::u32s; COLUMNS]; GROUP_SIZE],
    /// The greatest such index, in every lane.
    max_index: S::u32s,
    /// Each start in fixed point, counted from the middle of the wall.
    positions: [S::i32s; GROUP_SIZE],
}

impl<'a, S: Simd, const COLUMNS: usize> BlockStarts<'a, S, COLUMNS> {
    #[inline(always)]
    pub fn new(simd: S, texels: &'a [u32]) -> Self {
        let max_index = texels
            .len()
            .checked_sub(MAX_TEXELS)
            .expect("an atlas starts with a margin");
        Self {
            simd,
            texels,
            indices: [[S::u32s::splat(simd, 0); COLUMNS]; GROUP_SIZE],
            max_index: S::u32s::splat(simd, max_index as u32),
            positions: [S::i32s::splat(simd, 0); GROUP_SIZE],
        }
    }

    /// Records a block's starts: `indices` in the first column, and `strides` on in each next one.
    /// Lanes that hold no wall point anywhere, and are clamped to the atlas.
    #[inline(always)]
    pub fn set(
        &mut self,
        block: usize,
        mut indices: S::i32s,
        strides: S::i32s,
        positions: S::i32s,
    ) {
        for column in 0..COLUMNS {
            self.indices[block % GROUP_SIZE][column] = indices.cast_unsigned().min(self.max_index);
            indices += strides;
        }
        self.positions[block % GROUP_SIZE] = positions;
    }

    #[inline(always)]
    pub fn position(&self, block: usize) -> S::i32s {
        self.positions[block % GROUP_SIZE]
    }

    /// The texel at each lane's start in `column`, then the one after it, and so on. The compiler
    /// drops the loads of those that are not used.
    #[inline(always)]
    pub fn load_per_lane(&self, block: usize, column: usize) -> [S::u32s; MAX_TEXELS] {
        let [a, b, c, d] = self.load_four_per_lane::<0>(block, column);
        let [e, f, g, h] = self.load_four_per_lane::<4>(block, column);
        [a, b, c, d, e, f, g, h]
    }

    #[inline(always)]
    #[allow(
        unsafe_code,
        reason = "a bounds check for each lane makes a frame 6% slower"
    )]
    fn load_four_per_lane<const SKIPPED: usize>(
        &self,
        block: usize,
        column: usize,
    ) -> [S::u32s; 4] {
        const { assert!(SKIPPED + 4 <= MAX_TEXELS) };
        lanes::transposed(
            self.simd,
            #[inline(always)]
            |lane| {
                let start = self.indices[block % GROUP_SIZE][column][lane] as usize + SKIPPED;
                // SAFETY: `new` and `set` keep every index at least `MAX_TEXELS` before the end.
                u32x4::from_slice(self.simd, unsafe {
                    self.texels.get_unchecked(start..start + 4)
                })
            },
        )
    }
}
