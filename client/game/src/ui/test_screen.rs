//! Test support: a [`TestScreen`] that stands in for the window, and shorthand for key events.

use cubrace_assets::bundle::AssetBundle;
use cubrace_render::Frame;
use include_dir::include_dir;

use super::{Canvas, Colour, KeyCode, Typeface, UiEvent, UiResources};

/// The game's own maps, textures and ghosts.
pub static BUNDLE: AssetBundle = AssetBundle {
    maps: include_dir!("$CARGO_MANIFEST_DIR/../../maps"),
    textures: &include_dir!("$CARGO_MANIFEST_DIR/../../textures"),
    ghosts: include_dir!("$CARGO_MANIFEST_DIR/../../ghosts"),
    ..AssetBundle::EMPTY
};

/// Window sizes to test layouts at: one pixel, two thin strips, a tiny window, and the size at
/// which a unit is a pixel.
pub const SIZES: [[usize; 2]; 5] = [[1, 1], [2, 300], [700, 3], [97, 61], [960, 600]];

/// A frame buffer in memory.
pub struct TestScreen {
    pub pixels: Vec<u32>,
    size: [usize; 2],
    resources: UiResources,
}

impl TestScreen {
    pub fn new(size: [usize; 2]) -> Self {
        Self {
            pixels: vec![0; size[0] * size[1]],
            size,
            resources: UiResources::new(&BUNDLE, Typeface::FULL),
        }
    }

    /// A screen on which a unit is a pixel.
    pub fn unscaled() -> Self {
        Self::new([960, 600])
    }

    pub fn frame(&mut self) -> Frame<'_> {
        Frame {
            pixels: &mut self.pixels,
            width: self.size[0],
            height: self.size[1],
        }
    }

    /// Clears the screen to black, and runs `draw` on it.
    pub fn draw<T>(&mut self, draw: impl FnOnce(&mut Canvas) -> T) -> T {
        self.pixels.fill(0);
        let mut frame = Frame {
            pixels: &mut self.pixels,
            width: self.size[0],
            height: self.size[1],
        };
        draw(&mut Canvas::new(&mut frame, &mut self.resources))
    }

    /// How many pixels are exactly `colour`.
    pub fn count(&self, colour: Colour) -> usize {
        self.pixels
            .iter()
            .filter(|&&pixel| pixel == colour.pixel())
            .count()
    }
}

/// A press of `key` that types nothing.
pub fn key(key: KeyCode) -> Option<UiEvent> {
    Some(UiEvent::Key(key, String::new()))
}

/// A key press that types `text`.
pub fn typed(text: &str) -> Option<UiEvent> {
    Some(UiEvent::Key(KeyCode::KeyQ, text.into()))
}
