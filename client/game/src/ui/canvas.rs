//! The [`Canvas`] that the UI draws on, and the [`UiResources`] that it keeps between frames.

use std::collections::HashMap;

use cubrace_assets::bundle::AssetBundle;
use cubrace_core::digest::Digest;
use cubrace_core::map::Rgb;
use cubrace_render::Frame;
use cubrace_render::surface::{DrawTarget, Mask, PixelRect};
use fearless_simd::Level;
use qrcodegen::QrCode;

use super::display::ScreenLayout;
use super::font::Font;
use super::picture::{ImageCache, PictureSource};
use super::{Colour, DisplayMetrics, Picture, Rect, ScreenShape, ShownField, Typeface, UiPoint};
use crate::settings::Control;

/// What outlives any one frame: the caches, and what the last frame offered to be touched or typed in.
pub struct UiResources {
    pub(super) font: Font,
    /// Antialiased disc masks, by diameter in pixels.
    pub(super) discs: HashMap<usize, Mask>,
    images: ImageCache,
    /// The SIMD instructions that this processor has.
    simd: Level,
    /// The QR code that was drawn last, with its text.
    pub(super) qr_code: Option<(String, QrCode)>,
    /// The screen, with its pixels counted as the frame's.
    pub metrics: Option<DisplayMetrics>,
    /// The areas that work a control when they are touched, the topmost last.
    pub touch_buttons: Vec<(Rect, Control)>,
    /// The text fields on the screen.
    pub fields: Vec<ShownField>,
}

impl UiResources {
    pub fn new(bundle: &'static AssetBundle, typeface: Typeface) -> Self {
        Self {
            qr_code: None,
            metrics: None,
            touch_buttons: Vec::new(),
            fields: Vec::new(),
            font: Font::new(typeface),
            discs: HashMap::new(),
            images: ImageCache::new(bundle),
            simd: Level::new(),
        }
    }
}

/// One frame being drawn on. Positions and sizes are in units unless they say otherwise.
pub struct Canvas<'a> {
    pub(super) surface: DrawTarget<'a>,
    pub(super) resources: &'a mut UiResources,
    /// Pixels per unit.
    pub(super) scale: f32,
    layout: ScreenLayout,
}

impl<'a> Canvas<'a> {
    pub fn new(frame: &'a mut Frame, resources: &'a mut UiResources) -> Self {
        Self::from_pixels(frame.pixels, [frame.width, frame.height], resources)
    }

    /// A canvas that lays out and measures like one of `size` pixels, but draws nothing. It is for
    /// running a form to handle an event.
    pub fn layout_only(size: [usize; 2], resources: &'a mut UiResources) -> Self {
        Self::from_pixels(&mut [], size, resources)
    }

    fn from_pixels(
        pixels: &'a mut [u32],
        size: [usize; 2],
        resources: &'a mut UiResources,
    ) -> Self {
        let layout = ScreenLayout::new(size, resources.metrics);
        Self {
            surface: DrawTarget::new(pixels, size[0], resources.simd),
            resources,
            scale: layout.scale,
            layout,
        }
    }

    /// The whole frame.
    pub fn screen(&self) -> Rect {
        self.layout.screen
    }

    /// The part of the frame that no notch or rounded corner hides.
    pub fn safe_area(&self) -> Rect {
        self.layout.safe_area
    }

    /// The area for a menu, in the middle of the screen.
    pub fn page(&self) -> Rect {
        self.layout.page
    }

    /// The pixels in a unit.
    pub fn scale(&self) -> f32 {
        self.scale
    }

    pub fn shape(&self) -> ScreenShape {
        self.layout.shape
    }

    /// Makes a touch in `rect` work `control`, for as long as it is held.
    pub fn touch_button(&mut self, rect: Rect, control: Control) {
        if self.is_drawing() {
            self.resources.touch_buttons.push((rect, control));
        }
    }

    /// Forgets the touch buttons and text fields so far, because they are about to be covered.
    pub fn begin_layer(&mut self) {
        self.resources.touch_buttons.clear();
        self.resources.fields.clear();
    }

    /// False if it only lays out.
    pub fn is_drawing(&self) -> bool {
        !self.surface.clip.is_empty()
    }

    /// Converts a position in pixels to units.
    pub fn to_units(&self, pixel: [f32; 2]) -> UiPoint {
        pixel.map(|side| side / self.scale)
    }

    pub fn fill(&mut self, rect: Rect, colour: Colour) {
        self.surface.fill(self.to_pixel_rect(rect), colour.into());
    }

    /// Darkens the whole frame, so that text can be read over it.
    pub fn dim(&mut self, opacity: f32) {
        self.fill(self.screen(), Colour::INK.faded(opacity));
    }

    /// Draws the bundled image called `name`, scaled to `rect`.
    pub fn bundled_image(&mut self, name: &str, rect: Rect, opacity: f32) {
        self.draw_picture(name, PictureSource::Bundled, rect, opacity);
    }

    /// Draws an image file, scaled to `rect`.
    pub fn encoded_image(&mut self, file: &[u8], rect: Rect) {
        self.draw_picture(
            &Digest::of(file).to_string(),
            PictureSource::Encoded(file),
            rect,
            1.0,
        );
    }

    /// Draws a racer who faces the viewer, and stands on the bottom edge of the square `rect`.
    pub fn racer(&mut self, colour: Rgb, rect: Rect) {
        self.draw_picture(
            &format!("racer/{}", colour.pixel()),
            PictureSource::Racer(colour),
            rect,
            1.0,
        );
    }

    /// Draws `picture` scaled to `rect`. The scaled copy is cached under `name`, which must be
    /// unique to this picture.
    pub fn picture(&mut self, name: &str, picture: &Picture, rect: Rect) {
        self.draw_picture(name, PictureSource::Pixels(picture), rect, 1.0);
    }

    /// Draws `picture` at its own size in pixels, from the corner of `rect`.
    pub fn unscaled_picture(&mut self, picture: &Picture, rect: Rect) {
        let area = self.to_pixel_rect(rect);
        self.surface
            .blit(picture.as_image(), [area.left, area.top], 1.0);
    }

    /// Fills `rect` with a grid of opaque squares, of which (0, 0) begins at `origin`. `colour` is
    /// given a square's column and row.
    pub fn tiles(
        &mut self,
        rect: Rect,
        origin: [f64; 2],
        side: f64,
        colour: impl Fn(i32, i32) -> Colour,
    ) {
        let scale = f64::from(self.scale);
        self.surface.fill_tiles(
            self.to_pixel_rect(rect),
            origin.map(|at| at * scale),
            side * scale,
            |column, row| colour(column, row).pixel(),
        );
    }

    /// Runs `draw` with all its drawing clipped to `rect`.
    pub fn clipped<T>(&mut self, rect: Rect, draw: impl FnOnce(&mut Self) -> T) {
        let outer = self.surface.clip;
        self.surface.clip = outer.intersection(self.to_pixel_rect(rect));
        draw(self);
        self.surface.clip = outer;
    }

    /// Converts `rect` to pixels, rounding each edge.
    pub(super) fn to_pixel_rect(&self, rect: Rect) -> PixelRect {
        let [left, top, right, bottom] = [rect.x, rect.y, rect.right(), rect.bottom()]
            .map(|edge| (edge * self.scale).round() as i32);
        PixelRect {
            left,
            top,
            right,
            bottom,
        }
    }

    fn draw_picture(&mut self, name: &str, source: PictureSource, rect: Rect, opacity: f32) {
        let area = self.to_pixel_rect(rect);
        if area.intersection(self.surface.clip).is_empty() {
            return;
        }
        // Not the area's own size, which varies by a pixel as the picture moves.
        let size = [rect.width, rect.height].map(|side| (side * self.scale).round() as usize);
        if let Some(picture) = self.resources.images.get_or_resize(name, source, size) {
            self.surface
                .blit(picture.as_image(), [area.left, area.top], opacity);
        }
    }
}
