//! First-person pictures, for the vote and the board. They come from the game's own renderer.

use std::sync::Arc;

use cubrace_assets::bundle::AssetBundle;
use cubrace_core::map::Level;
use cubrace_render::scene::Scene;
use cubrace_render::{Frame, RenderLevel, RenderOptions, Renderer};

const JPEG_QUALITY: u8 = 78;
/// A little wider than a racer's own, so that a small picture shows more.
const FIELD_OF_VIEW: f64 = 78.0;

/// Draws one level. Making one decodes the level's art, so it is too slow for a tick.
pub struct LevelPainter {
    level: RenderLevel,
    renderer: Renderer,
}

impl LevelPainter {
    pub fn new(level: Arc<Level>, bundle: &AssetBundle) -> Self {
        Self {
            level: RenderLevel::new(level, bundle),
            renderer: Renderer::new(Some(1)),
        }
    }

    pub fn level(&self) -> &Arc<Level> {
        self.level.level()
    }

    /// A scene as a JPEG.
    pub fn jpeg(&mut self, mut scene: Scene, [width, height]: [usize; 2]) -> Vec<u8> {
        scene.camera.fov = FIELD_OF_VIEW;
        let mut pixels = vec![0; width * height];
        let mut frame = Frame {
            pixels: &mut pixels,
            width,
            height,
        };
        self.renderer
            .draw(&self.level, &scene, RenderOptions::default(), &mut frame);
        frame.to_jpeg(JPEG_QUALITY)
    }
}
