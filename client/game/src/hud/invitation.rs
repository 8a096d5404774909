//! The link at which browsers join a host's game, with its QR code.

use super::HudLayout;
use crate::ui::{Canvas, Colour, Rect, TextStyle};

/// The link as someone would type it.
fn typed_form(link: &str) -> &str {
    link.strip_prefix("http://")
        .unwrap_or(link)
        .trim_end_matches('/')
}

/// Draws the code on the left of `rect`, as high as it is, and the link beside it.
pub fn draw(canvas: &mut Canvas, mut rect: Rect, link: &str) {
    canvas.qr_code(link, rect.cut_left(rect.height, 14.0));
    let mut lines = rect.centred(rect.width, 112.0);
    canvas.label(
        "Scan to race",
        lines.cut_top(30.0, 2.0),
        TextStyle::display(22.0).colour(Colour::GOLD),
    );
    canvas.label(
        "OR OPEN IN ANY BROWSER",
        lines.cut_top(22.0, 0.0),
        TextStyle::caption(),
    );
    canvas.paragraph(
        typed_form(link),
        lines,
        TextStyle::bold(16.0).colour(Colour::MINT),
    );
}

/// Draws the code and the link on the left of a race, for a host who is still alone.
pub fn draw_over_race(canvas: &mut Canvas, link: &str) {
    let area = HudLayout::new(canvas).area;
    let panel = Rect::new(area.x, area.centre()[1] - 110.0, 164.0, 212.0);
    canvas.rounded_rect(panel, 10.0, Colour::BACKDROP);
    let mut rest = panel.inset(10.0, 10.0);
    canvas.qr_code(link, rest.cut_top(rest.width, 6.0));
    canvas.label(
        "Scan to race",
        rest.cut_top(22.0, 0.0),
        TextStyle::display(17.0).colour(Colour::GOLD).centred(),
    );
    canvas.label(
        typed_form(link),
        rest.inset(-6.0, 0.0),
        TextStyle::bold(13.0).colour(Colour::MINT).centred(),
    );
}
