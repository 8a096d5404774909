//! Bit sets of blocks. A *block* is the part of a band that is one vector wide. With a bit for
//! each, a kernel finds its next block, or a whole run of them, in a step or two.

use std::iter;
use std::ops::{BitAnd, Range, Sub};

use fearless_simd::prelude::*;

use crate::lanes::load;
use crate::opacity::runs_of_ones;

/// The blocks in a [`BlockGroup`].
pub const GROUP_SIZE: usize = u64::BITS as usize;

/// A set of the blocks of one band.
#[derive(Default)]
pub struct BlockSet(Vec<u64>);

impl BlockSet {
    /// Empties it, and makes room for `count` blocks.
    #[inline(always)]
    pub fn reset(&mut self, count: usize) {
        self.0.clear();
        self.0.resize(count.div_ceil(GROUP_SIZE), 0);
    }

    #[inline(always)]
    pub fn add(&mut self, group: BlockGroup) {
        self.0[group.index] |= group.bits;
    }

    #[inline(always)]
    pub fn remove(&mut self, group: BlockGroup) {
        self.0[group.index] &= !group.bits;
    }

    /// Those of `group` that are in the set.
    #[inline(always)]
    pub fn intersection(&self, group: BlockGroup) -> BlockGroup {
        group.masked(self.0[group.index])
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.groups().next().is_none()
    }

    /// The groups that are not empty.
    #[inline(always)]
    pub fn groups(&self) -> impl Iterator<Item = BlockGroup> {
        let groups = self
            .0
            .iter()
            .enumerate()
            .map(|(index, &bits)| BlockGroup { index, bits });
        groups.filter(|group| !group.is_empty())
    }

    /// The runs of blocks, each as long as it can be with no gap of more than `max_gap` in it.
    pub fn runs(&self, max_gap: usize) -> impl Iterator<Item = Range<usize>> {
        let mut runs = self.groups().flat_map(BlockGroup::runs).peekable();
        iter::from_fn(move || {
            let mut run = runs.next()?;
            while let Some(more) = runs.next_if(|next| next.start <= run.end + max_gap) {
                run.end = more.end;
            }
            Some(run)
        })
    }
}

/// One word of a [`BlockSet`]: a subset of [`GROUP_SIZE`] adjacent blocks. As an iterator it yields
/// their indices from the left.
#[derive(Clone, Copy)]
pub struct BlockGroup {
    /// The index of the word.
    index: usize,
    bits: u64,
}

impl BlockGroup {
    /// The groups that hold `blocks`, and nothing else.
    #[inline(always)]
    pub fn covering(blocks: Range<usize>) -> impl Iterator<Item = Self> {
        (blocks.start / GROUP_SIZE..blocks.end.div_ceil(GROUP_SIZE)).map(move |index| {
            let full = Self {
                index,
                bits: u64::MAX,
            };
            full.in_ranges([blocks.clone()])
        })
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.bits == 0
    }

    /// Whether it has `block`, which must be within its word.
    #[inline(always)]
    pub fn contains(self, block: usize) -> bool {
        self.bits >> (block % GROUP_SIZE) & 1 == 1
    }

    /// The range from its first block to its last. It must not be empty.
    #[inline(always)]
    pub fn extent(self) -> Range<usize> {
        self.block(self.bits.trailing_zeros())..self.block(u64::BITS - self.bits.leading_zeros())
    }

    /// Those of its blocks that are in any of `ranges`.
    #[inline(always)]
    pub fn in_ranges(self, ranges: impl IntoIterator<Item = Range<usize>>) -> Self {
        let from =
            |block: usize| u64::MAX.unbounded_shl(block.saturating_sub(self.block(0)) as u32);
        let mut bits = 0;
        for blocks in ranges {
            bits |= from(blocks.start) & !from(blocks.end);
        }
        self.masked(bits)
    }

    /// Those of its blocks whose entry in `values` is over `limit`. `values` must be padded to a
    /// whole number of groups.
    #[inline(always)]
    pub fn above<S: Simd>(self, simd: S, values: &[i32], limit: i32) -> Self {
        let values = &values[self.block(0)..][..GROUP_SIZE];
        let mut bits = 0;
        for at in (0..GROUP_SIZE).step_by(S::i32s::LEN) {
            bits |= load::<S, S::i32s>(simd, values, at)
                .simd_gt(limit)
                .to_bitmask()
                << at;
        }
        self.masked(bits)
    }

    /// The index of the block that `bit` stands for.
    #[inline(always)]
    fn block(self, bit: u32) -> usize {
        self.index * GROUP_SIZE + bit as usize
    }

    #[inline(always)]
    fn masked(self, bits: u64) -> Self {
        Self {
            bits: self.bits & bits,
            ..self
        }
    }

    fn runs(self) -> impl Iterator<Item = Range<usize>> {
        runs_of_ones(self.bits.into()).map(move |run| self.block(run.start)..self.block(run.end))
    }
}

impl Iterator for BlockGroup {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        if self.bits == 0 {
            return None;
        }
        let block = self.block(self.bits.trailing_zeros());
        self.bits &= self.bits - 1;
        Some(block)
    }
}

impl BitAnd for BlockGroup {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        self.masked(other.bits)
    }
}

impl Sub for BlockGroup {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        self.masked(!other.bits)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_run_carries_on_from_one_group_into_the_next() {
        let mut blocks = BlockSet::default();
        let runs = [0..1, 3..64, 65..200, 255..256];
        blocks.reset(256);
        for group in runs.iter().cloned().flat_map(BlockGroup::covering) {
            blocks.add(group);
        }
        assert_eq!(Vec::from_iter(blocks.runs(0)), runs);
        assert_eq!(Vec::from_iter(blocks.runs(1)), [0..1, 3..200, 255..256]);
        assert!(blocks.groups().flatten().eq(runs.into_iter().flatten()));
    }
}
