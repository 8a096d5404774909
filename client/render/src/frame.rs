//! The renderer's output buffer and its options.

use crate::lanes::MAX_LANES;

/// A borrowed buffer of pixels to draw into.
pub struct Frame<'a> {
    /// `0x00RRGGBB`, in rows of exactly `width`.
    pub pixels: &'a mut [u32],
    pub width: usize,
    pub height: usize,
}

impl Frame<'_> {
    /// Turns each pixel into opaque red, green, blue and alpha bytes, which is what a page's canvas takes.
    // Inlined, it would be optimised for size, as the browser's other crates are.
    #[inline(never)]
    pub fn convert_to_rgba(&mut self) {
        for pixel in self.pixels.iter_mut() {
            *pixel = u32::from_be(*pixel << 8) | u32::from_be(0xff);
        }
    }
}

/// An owned buffer whose pixels start on a cache line, as a window's do, so that no vector
/// straddles two.
#[derive(Default)]
pub struct PixelBuffer(Vec<u32>);

impl PixelBuffer {
    /// A buffer of `count` black pixels.
    pub fn new(count: usize) -> Self {
        Self(vec![0; count + MAX_LANES])
    }

    /// Changes the count of pixels. Allocates only to grow.
    pub fn resize(&mut self, count: usize) {
        self.0.resize(count + MAX_LANES, 0);
    }

    #[inline]
    pub fn pixels(&mut self) -> &mut [u32] {
        // The vector has a cache line to spare, so skip to the first boundary in it.
        let start = self.0.as_ptr().addr().wrapping_neg() / size_of::<u32>() % MAX_LANES;
        let count = self.0.len().saturating_sub(MAX_LANES);
        self.0.get_mut(start..start + count).unwrap_or_default()
    }
}

/// How a frame is drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RenderOptions {
    /// Darkens what is far away, and the walls that face east or west.
    pub shading: bool,
    /// Whether to show a goal that was placed automatically, because the map's file named none.
    pub show_automatic_goal: bool,
    /// The render scale, from 0.25 to 1. The picture is drawn this much smaller, and enlarged into
    /// the frame.
    pub scale: f32,
    pub debug_view: DebugView,
}

impl Default for RenderOptions {
    fn default() -> Self {
        Self {
            shading: true,
            show_automatic_goal: true,
            scale: 1.0,
            debug_view: DebugView::Off,
        }
    }
}

impl RenderOptions {
    const MIN_SCALE: f32 = 0.25;

    /// How many pixels are drawn for a side of the frame.
    pub(super) fn scaled(self, side: usize) -> usize {
        ((side as f32 * self.scale.clamp(Self::MIN_SCALE, 1.0)).round() as usize).max(1)
    }
}

/// Ways to show how raycasting works.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum DebugView {
    #[default]
    Off,
    /// Walls collapse to the one row that the rays measure.
    SingleRow,
    /// Only this share of the columns has been drawn so far, from the left.
    Columns(f32),
}

impl DebugView {
    /// The colour of the columns that are not drawn yet.
    pub(super) const UNDRAWN: u32 = 0x10_1014;

    /// How many columns of a frame, from the left, show the picture.
    pub(super) fn columns_drawn(self, width: usize) -> usize {
        match self {
            Self::Columns(share) => ((share * width as f32).ceil() as usize).min(width),
            Self::Off | Self::SingleRow => width,
        }
    }
}
