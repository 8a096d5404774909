//! Preparing a level whose bundled art may still be on its way, as it is in a browser.

use std::cell::Cell;
use std::sync::Arc;

use cubrace_assets::bundle::AssetBundle;
use cubrace_core::map::{ArtSource, Bitmap, Level};
use cubrace_render::RenderLevel;

/// Prepares a level's textures, with what it can of the `previous` one's. None while any of its art
/// is pending.
pub fn prepare(
    level: &Arc<Level>,
    bundle: &AssetBundle,
    previous: Option<RenderLevel>,
) -> Option<RenderLevel> {
    let art = TrackedArt {
        bundle,
        decodes: true,
        is_pending: Cell::new(false),
    };
    let prepared = RenderLevel::unbaked(level.clone(), &art, previous);
    (!art.is_pending.get()).then_some(prepared)
}

/// Starts to fetch the art that a level shows, and decodes none of it.
pub fn request(level: &Arc<Level>, bundle: &AssetBundle) {
    let art = TrackedArt {
        bundle,
        decodes: false,
        is_pending: Cell::new(false),
    };
    RenderLevel::unbaked(level.clone(), &art, None);
}

/// Notes whether the renderer has asked for art that is pending.
struct TrackedArt<'a> {
    bundle: &'a AssetBundle,
    decodes: bool,
    is_pending: Cell<bool>,
}

impl ArtSource for TrackedArt<'_> {
    fn art(&self, name: &str) -> Option<Bitmap> {
        if self.bundle.is_art_pending(name) {
            self.is_pending.set(true);
        }
        if self.decodes && !self.is_pending.get() {
            self.bundle.art(name)
        } else {
            None
        }
    }
}
