//! Bit masks of where a sprite is visible and where it is opaque, so that occlusion can be worked
//! out without reading texels.

use std::iter;
use std::ops::Range;

use crate::pixel::OPAQUE;

/// The opacity of some rows of a texture, with a bit for each column. In a texture that is too wide
/// for that, a bit stands for a few columns.
#[derive(Clone, Copy)]
pub struct OpacityMask {
    /// The columns in which some texel is not fully transparent.
    visible: u128,
    /// The columns in which every texel is opaque.
    solid: u128,
}

impl OpacityMask {
    /// The mask of no rows, which is the identity for [`Self::merge`].
    pub const NO_ROWS: Self = Self {
        visible: 0,
        solid: u128::MAX,
    };

    /// The mask of one opaque row, `width` texels wide.
    pub fn opaque(width: usize) -> Self {
        let width = width as u32;
        let bits = u128::MAX >> (u128::BITS - width.div_ceil(columns_per_bit(width)));
        Self {
            visible: bits,
            solid: bits,
        }
    }

    /// The mask of one row of texels, which is transparent outside `columns`.
    pub fn of(row: &[u32], columns: Range<usize>) -> Self {
        let per_bit = columns_per_bit(row.len() as u32) as usize;
        let first_bit = columns.start / per_bit;
        let end = columns.end.next_multiple_of(per_bit).min(row.len());
        let mut visible = 0;
        let mut solid = 0;
        for texels in row[first_bit * per_bit..end].chunks(per_bit).rev() {
            visible = visible << 1 | u128::from(texels.iter().any(|&texel| texel != 0));
            solid = solid << 1 | u128::from(texels.iter().all(|&texel| texel >= OPAQUE));
        }
        Self {
            visible: visible << first_bit,
            solid: solid << first_bit,
        }
    }

    /// The mask of its rows and `other`'s together.
    #[inline(always)]
    pub fn merge(self, other: &Self) -> Self {
        Self {
            visible: self.visible | other.visible,
            solid: self.solid & other.solid,
        }
    }

    /// The runs of columns outside which every row is transparent.
    #[inline(always)]
    pub fn visible(self, width: u32) -> impl Iterator<Item = Range<u32>> {
        columns(self.visible, width)
    }

    /// Runs of columns in which every row is opaque.
    #[inline(always)]
    pub fn solid(self, width: u32) -> impl Iterator<Item = Range<u32>> {
        columns(self.solid, width)
    }
}

#[inline(always)]
fn columns_per_bit(width: u32) -> u32 {
    width.div_ceil(u128::BITS)
}

/// The runs of columns that the set `bits` stand for, in a texture `width` texels wide.
#[inline(always)]
fn columns(bits: u128, width: u32) -> impl Iterator<Item = Range<u32>> {
    let per_bit = columns_per_bit(width);
    runs_of_ones(bits).map(move |run| run.start * per_bit..run.end * per_bit)
}

/// The positions of each run of set bits, from the lowest.
#[inline(always)]
pub fn runs_of_ones(mut bits: u128) -> impl Iterator<Item = Range<u32>> {
    iter::from_fn(move || {
        if bits == 0 {
            return None;
        }
        // Adding its lowest bit carries through a run, and leaves a bit just past it.
        let carried = bits.wrapping_add(bits & bits.wrapping_neg());
        let run = bits.trailing_zeros()..carried.trailing_zeros();
        bits &= carried;
        Some(run)
    })
}
