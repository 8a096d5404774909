//! A map's title, with a maze's seed beside it.

use cubrace_core::maze::MapTitle;

use crate::ui::{Canvas, Colour, Rect, TextStyle};

const SEED_STYLE: TextStyle = TextStyle::plain(13.0).colour(Colour::MUTED);

/// Draws the title of the map called `name` on the left of `rect`, and its seed after it.
pub fn draw(canvas: &mut Canvas, name: &str, mut rect: Rect, style: TextStyle) {
    let width = canvas.label(&MapTitle::of(name).title, rect, style);
    rect.cut_left(width, 12.0);
    draw_seed(canvas, name, rect);
}

/// Draws a maze's seed if there is room for all of it. Returns whether the map still has one to show.
pub fn draw_seed(canvas: &mut Canvas, name: &str, rect: Rect) -> bool {
    let Some(seed) = MapTitle::of(name).seed else {
        return false;
    };
    let fits = canvas.measure(seed, SEED_STYLE) <= rect.width;
    if fits {
        canvas.label(seed, rect.moved(0.0, 3.0), SEED_STYLE);
    }
    !fits
}
