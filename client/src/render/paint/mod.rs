//! The vector kernels. A [`Painter`] turns a view into pixels one [`Band`] of rows at a time, so
//! that each pixel goes out to memory once.
//!
//! Everything here is inlined into a function that is compiled once for each instruction set.

mod band;
mod ground;
pub mod lanes;
mod overlay;
mod sampler;
mod sky;
mod walls;
#[cfg(target_arch = "x86_64")]
mod x86;

use std::sync::Mutex;

use fearless_simd::{Level, dispatch, prelude::*};

pub use band::Bands;
pub use sky::SkyColumns;

use super::atlas::WIDEST_VECTOR;
use super::frame::PixelBuffer;
use super::stage::Stage;
use super::view::View;
use band::{Band, ROWS};

use overlay::Overlay;

/// The pixels in a vector.
pub fn lanes(simd: Level) -> usize {
    fn count<S: Simd>(_: S) -> usize {
        S::u32s::LEN
    }
    dispatch!(simd, simd => count(simd))
}

/// One thread's working space.
#[derive(Default)]
pub struct Palette {
    /// For a band that cannot be painted straight into the frame.
    spare: PixelBuffer,
    /// For the picture, the views through its portals, and the views through theirs.
    layers: [Layer; 3],
}

#[derive(Default)]
struct Layer {
    overlay: Overlay,
    /// For a view through one of its portals.
    beyond: PixelBuffer,
}

impl Palette {
    pub fn fit(&mut self, width: usize) {
        let stride = width.next_multiple_of(WIDEST_VECTOR);
        self.spare.resize(stride * ROWS);
        for layer in &mut self.layers {
            layer.overlay.fit(stride);
            layer.beyond.resize(stride * ROWS);
        }
    }
}

#[derive(Clone, Copy)]
pub struct Painter<'a> {
    pub stage: &'a Stage,
    pub sky: &'a SkyColumns,
}

impl Painter<'_> {
    /// Takes bands until there are none left.
    pub fn paint(self, simd: Level, view: &View, bands: &Mutex<Bands>, palette: &mut Palette) {
        let next = || bands.lock().ok()?.next();
        while let Some(part) = next() {
            dispatch!(simd, simd => self.paint_part(simd, view, part, palette));
        }
    }

    #[inline(always)]
    fn paint_part<S: Simd>(self, simd: S, view: &View, mut part: band::Part, palette: &mut Palette) {
        if let Some(mut band) = part.as_band(&view.eye) {
            self.paint_view(simd, view, &mut band, &mut palette.layers);
        } else {
            let mut band = Band::new(&view.eye, part.top, palette.spare.pixels());
            self.paint_view(simd, view, &mut band, &mut palette.layers);
            part.copy_from(simd, &view.eye, &band);
        }
        part.blank_undrawn(view.eye.style.lens);
    }

    /// Sprites come first, since whatever they hide need not be painted.
    fn paint_view<S: Simd>(self, simd: S, view: &View, band: &mut Band, layers: &mut [Layer]) {
        let [layer, deeper @ ..] = layers else { return };
        simd.vectorize(
            #[inline(always)]
            || self.collect_sprites(simd, view, band, layer, deeper),
        );
        ground::paint(simd, self, view, band, &layer.overlay);
        walls::paint(simd, &self.stage.atlas, view, band, &layer.overlay);
        simd.vectorize(
            #[inline(always)]
            || layer.overlay.lay_over(simd, band),
        );
    }

    #[inline(always)]
    fn collect_sprites<S: Simd>(
        self,
        simd: S,
        view: &View,
        band: &Band,
        layer: &mut Layer,
        deeper: &mut [Layer],
    ) {
        layer.overlay.clear();
        let mut far_views = view.beyond.iter();
        for billboard in &view.props.billboards {
            if band.overlaps(&billboard.down.pixels) {
                layer.overlay.add_billboard(simd, &self.stage.atlas, view, band, billboard);
            }
            if billboard.opening.is_some()
                && let Some(far_view) = far_views.next()
                && band.is_opened_by(far_view)
            {
                let mut far_band = Band::new(&view.eye, band.top, layer.beyond.pixels());
                self.paint_view(simd, far_view, &mut far_band, deeper);
                layer.overlay.add_opening(simd, far_view, &far_band);
            }
        }
    }
}
