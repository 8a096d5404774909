//! Splits a frame into [`FramePart`]s, each the rows that show one [`Band`]. They are more than the
//! band's if the picture is enlarged.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::band::{Band, ROWS};
use crate::frame::{DebugView, Frame};
use crate::lanes::{self, MAX_LANES, load};
use crate::projection::Projection;

/// An iterator that hands out a frame in parts, from the top.
pub struct BandQueue<'a> {
    /// The pixels that have not been handed out yet.
    rest: &'a mut [u32],
    /// The frame's width.
    width: usize,
    height: usize,
    picture_height: usize,
    /// The picture's row at the top of the next band.
    top: usize,
}

impl<'a> BandQueue<'a> {
    pub fn new(frame: &'a mut Frame, projection: &Projection) -> Self {
        let width = frame.width;
        let height = frame.height;
        Self {
            rest: &mut frame.pixels[..width * height],
            width,
            height,
            picture_height: projection.height,
            top: 0,
        }
    }

    /// The first row of the frame that shows row `y` of the picture, or one below it.
    fn frame_row(&self, y: usize) -> usize {
        (y * self.height)
            .div_ceil(self.picture_height)
            .min(self.height)
    }
}

impl<'a> Iterator for BandQueue<'a> {
    type Item = FramePart<'a>;

    fn next(&mut self) -> Option<FramePart<'a>> {
        let top = self.top;
        let rows = self.frame_row(self.top)..self.frame_row(self.top + ROWS);
        self.top += ROWS;
        let pixels = self.rest.split_off_mut(..rows.len() * self.width)?;
        if pixels.is_empty() {
            return None;
        }
        Some(FramePart {
            top: top as i32,
            pixels,
            rows,
            width: self.width,
            height: self.height,
        })
    }
}

/// The rows of the frame that show one band.
pub struct FramePart<'a> {
    /// The top row of its band.
    pub top: i32,
    pixels: &'a mut [u32],
    /// Which rows of the frame they are.
    rows: Range<usize>,
    /// The width of the whole frame.
    width: usize,
    height: usize,
}

impl FramePart<'_> {
    /// Its pixels as a band to paint into directly. None if it has another shape than a band.
    #[inline]
    pub fn as_band(&mut self, projection: &Projection) -> Option<Band<'_>> {
        let unscaled = self.width == projection.width && self.height == projection.height;
        if unscaled && self.rows.len() == ROWS && self.width.is_multiple_of(MAX_LANES) {
            Some(Band::in_frame(projection, self.top, self.pixels))
        } else {
            None
        }
    }

    /// Fills it from `band`, with nearest-neighbour scaling if the picture is smaller than the
    /// frame.
    #[inline(always)]
    pub fn copy_from<S: Simd>(&mut self, simd: S, projection: &Projection, band: &Band) {
        let source_row = |y: usize| y * projection.height / self.height - self.top as usize;
        for (index, y) in self.rows.clone().enumerate() {
            let row = index * self.width..(index + 1) * self.width;
            if index > 0 && source_row(y) == source_row(y - 1) {
                self.pixels
                    .copy_within(row.start - self.width..row.start, row.start);
            } else if self.width == projection.width {
                self.pixels[row].copy_from_slice(&band.row(source_row(y))[..self.width]);
            } else {
                let source = band.row(source_row(y));
                enlarge(simd, source, projection.width, &mut self.pixels[row]);
            }
        }
    }

    /// Blanks the columns that [`DebugView::Columns`] has not reached yet.
    pub fn blank_undrawn(&mut self, debug_view: DebugView) {
        let drawn = debug_view.columns_drawn(self.width);
        if drawn < self.width {
            for row in self.pixels.chunks_exact_mut(self.width) {
                row[drawn..].fill(DebugView::UNDRAWN);
            }
        }
    }
}

/// Stretches the first `width` pixels of `source` over `row`.
#[inline(always)]
fn enlarge<S: Simd>(simd: S, source: &[u32], width: usize, row: &mut [u32]) {
    // Positions in `source` are in 16.16 fixed point.
    let step = (width << 16) / row.len();
    let offsets = lanes::lane_indices(simd) * step as i32;
    for (vector, pixels) in row.chunks_mut(S::u32s::LEN).enumerate() {
        let position = vector * S::u32s::LEN * step;
        if pixels.len() == S::u32s::LEN && (position >> 16) + S::u32s::LEN <= source.len() {
            let indices = (offsets + (position & 0xffff) as i32) >> 16;
            lanes::permute(simd, load(simd, source, position >> 16), indices).store_slice(pixels);
        } else {
            for (lane, pixel) in pixels.iter_mut().enumerate() {
                *pixel = source[(position + lane * step) >> 16];
            }
        }
    }
}
