//! A [`Band`] is a few rows of the picture, which the kernels paint a row or a block at a time.

use std::ops::Range;

use fearless_simd::prelude::*;

use crate::lanes::{self, CACHE_LINE, load, stream};
use crate::projection::Projection;
use crate::view::CastView;

/// The height of a band: enough for one load of a wall's texels to serve many pixels, and few
/// enough to stay in the cache.
pub const ROWS: usize = 16;

/// The smallest frame that is streamed. A smaller one mostly stays in the cache.
pub const MIN_STREAMED_PIXELS: usize = 6_000_000;
/// One row in so many is streamed. A plain store waits for its line to be read from memory, and a
/// streaming one for it to be written, so a mix is quicker than either.
const STREAM_INTERVAL: usize = 2;
/// How many blocks ahead the other rows are prefetched.
const PREFETCH_BLOCKS: usize = 16;

/// The pixels of some rows of the picture. It is always [`ROWS`] rows of whole vectors, so that no
/// kernel has to handle a remainder.
pub struct Band<'a> {
    /// The picture's row at the top of the band.
    pub top: i32,
    /// Each row's [`Projection::rank`].
    pub ranks: [i32; ROWS],
    /// The least rank. Whatever is no taller than this misses the band.
    pub min_rank: i32,
    /// The greatest rank. Whatever is taller than this covers every row.
    pub max_rank: i32,
    pixels: &'a mut [u32],
    /// The pixels in a row. It is narrow, so that the compiler knows that no row's start overflows.
    stride: u32,
    /// Whether it is part of a large frame, and each row starts on a cache line.
    is_large_and_aligned: bool,
    /// Whether it is within [`Self::streaming`].
    is_streaming: bool,
}

impl<'a> Band<'a> {
    #[inline]
    pub fn new(projection: &Projection, top: i32, pixels: &'a mut [u32]) -> Self {
        let ranks: [i32; ROWS] = std::array::from_fn(|row| projection.rank(top + row as i32));
        Self {
            top,
            ranks,
            min_rank: ranks.into_iter().fold(i32::MAX, i32::min),
            max_rank: ranks.into_iter().fold(0, i32::max),
            stride: (pixels.len() / ROWS) as u32,
            pixels,
            is_large_and_aligned: false,
            is_streaming: false,
        }
    }

    /// A band whose `pixels` are the frame's own.
    #[inline]
    pub fn in_frame(projection: &Projection, top: i32, pixels: &'a mut [u32]) -> Self {
        let is_aligned = pixels.as_ptr().addr().is_multiple_of(CACHE_LINE)
            && (size_of_val(pixels) / ROWS).is_multiple_of(CACHE_LINE);
        Self {
            is_large_and_aligned: is_aligned
                && projection.width * projection.height >= MIN_STREAMED_PIXELS,
            ..Self::new(projection, top, pixels)
        }
    }

    /// Whether its pixels are likely to be out of the cache, and each vector is one cache line. Only
    /// then do streaming and prefetching pay.
    #[inline(always)]
    pub fn is_uncached<S: Simd>(&self) -> bool {
        stream::is_available::<S>() && self.is_large_and_aligned
    }

    /// Runs `paint`. If the band [is uncached](Self::is_uncached), its calls of
    /// [`BandRows::fill_block`] use streaming stores.
    ///
    /// # Safety
    ///
    /// `paint` must not read or write a block again after it has filled it.
    #[allow(unsafe_code, reason = "there is no safe streaming store")]
    pub unsafe fn streaming<S: Simd>(&mut self, simd: S, paint: impl FnOnce(&mut Self)) {
        self.is_streaming = self.is_uncached::<S>();
        paint(self);
        if std::mem::take(&mut self.is_streaming) {
            stream::fence(simd);
        }
    }

    #[inline(always)]
    pub fn row(&self, index: usize) -> &[u32] {
        &self.pixels[index * self.stride as usize..][..self.stride as usize]
    }

    #[inline(always)]
    pub fn row_mut(&mut self, index: usize) -> &mut [u32] {
        &mut self.pixels[index * self.stride as usize..][..self.stride as usize]
    }

    /// `count` of its rows, from `first` down.
    #[inline(always)]
    pub fn rows_mut(&mut self, first: usize, count: usize) -> BandRows<'_> {
        assert!(count <= ROWS);
        let stride = self.stride as usize;
        BandRows {
            pixels: &mut self.pixels[first * stride..][..count * stride],
            stride,
            count,
            is_streaming: self.is_streaming,
        }
    }

    /// The rows of the picture that it holds.
    #[inline(always)]
    pub fn rows(&self) -> Range<i32> {
        self.top..self.top + ROWS as i32
    }

    /// Whether it holds any of `rows` of the picture.
    #[inline]
    pub fn overlaps(&self, rows: &Range<i32>) -> bool {
        rows.start < self.top + ROWS as i32 && self.top < rows.end
    }

    /// Those of its rows that lie within `rows` of the picture.
    #[inline]
    pub fn rows_within(&self, rows: &Range<i32>) -> Range<usize> {
        let within = |y: i32| y.saturating_sub(self.top).clamp(0, ROWS as i32) as usize;
        within(rows.start)..within(rows.end)
    }

    /// Whether the opening of `portal_view` reaches into the band.
    pub fn shows_portal_view(&self, portal_view: &CastView) -> bool {
        portal_view.opening_rows[portal_view.span.clone()]
            .iter()
            .any(|&rows| self.min_rank < rows)
    }
}

/// Some rows of a band, to paint a block at a time.
pub struct BandRows<'a> {
    pixels: &'a mut [u32],
    stride: usize,
    count: usize,
    is_streaming: bool,
}

impl BandRows<'_> {
    /// Replaces the vector at `x` in each row. `paint` is told the row, and what it held.
    #[inline(always)]
    pub fn map_block<S: Simd>(
        &mut self,
        simd: S,
        x: usize,
        mut paint: impl FnMut(usize, S::u32s) -> S::u32s,
    ) {
        self.for_each_row::<S>(
            x,
            #[inline(always)]
            |row, pixels| paint(row, load(simd, pixels, 0)).store_slice(pixels),
        );
    }

    /// As [`Self::map_block`], for a block that keeps nothing of what it held.
    #[inline(always)]
    #[allow(unsafe_code, reason = "there is no safe streaming store")]
    pub fn fill_block<S: Simd>(
        &mut self,
        simd: S,
        x: usize,
        mut paint: impl FnMut(usize) -> S::u32s,
    ) {
        if !(stream::is_available::<S>() && self.is_streaming) {
            self.for_each_row::<S>(
                x,
                #[inline(always)]
                |row, pixels| paint(row).store_slice(pixels),
            );
            return;
        }
        assert!(x.is_multiple_of(S::u32s::LEN));
        let mut ahead = PREFETCH_BLOCKS * S::u32s::LEN;
        if x + ahead >= self.stride {
            // What follows the end of a row is the same row of the next band.
            ahead += (ROWS - 1) * self.stride;
        }
        self.for_each_row::<S>(
            x,
            #[inline(always)]
            |row, pixels| {
                let vector = paint(row);
                if row.is_multiple_of(STREAM_INTERVAL) {
                    // SAFETY: the row starts on a cache line, and `x` is a whole number of them.
                    // Nothing comes back to the block until `Band::streaming` has fenced it.
                    unsafe { stream::store::<S>(vector, pixels) };
                } else {
                    vector.store_slice(pixels);
                    lanes::prefetch(simd, pixels, ahead);
                }
            },
        );
    }

    /// Calls `visit` with each row's index, and its vector of pixels at `x`.
    #[inline(always)]
    #[allow(
        unsafe_code,
        reason = "a bounds check for each row makes walls and sprites 4% slower"
    )]
    fn for_each_row<S: Simd>(&mut self, x: usize, mut visit: impl FnMut(usize, &mut [u32])) {
        assert!(x.saturating_add(S::u32s::LEN) <= self.stride);
        let mut start = self.pixels.as_mut_ptr().wrapping_add(x);
        for row in 0..self.count {
            // SAFETY: there are `count` rows of `stride` pixels, and the vector lies within its row.
            let pixels = unsafe { std::slice::from_raw_parts_mut(start, S::u32s::LEN) };
            visit(row, pixels);
            start = start.wrapping_add(self.stride);
        }
    }
}
