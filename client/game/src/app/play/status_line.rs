//! The box across the top of a race that says what is wrong with the link or the map.

use cubrace_core::sim::WINDOW_TICKS;
use cubrace_core::time::ticks_to_duration;

use crate::session::{ConnectionState, SessionStatus};
use crate::ui::{Canvas, Colour, Rect, TextStyle};
use crate::view::{PlayerRole, RacePhase, RaceView};

const WIDTH: f32 = 480.0;
const DETAIL_STYLE: TextStyle = TextStyle::plain(14.0).centred();
const MAX_LINES: usize = 6;
const KEEP_RACING: &str = "Keep racing. A short outage costs you no time.";
const PLACE_IS_KEPT: &str = "Your place and your keys are being kept.";

/// Draws the box, or nothing if all is well.
pub fn draw(canvas: &mut Canvas, status: &SessionStatus, view: &RaceView) {
    let is_running = view.phase == RacePhase::Racing && view.role == PlayerRole::Racing;
    let advice = if is_running && view.network.unconfirmed < ticks_to_duration(WINDOW_TICKS as f64)
    {
        KEEP_RACING
    } else {
        PLACE_IS_KEPT
    };
    let (title, detail) = if status.connection == ConnectionState::Reconnecting {
        ("Link lost. Reconnecting…", advice)
    } else if view.network.is_silent {
        ("The server is not answering…", advice)
    } else if let Some(error) = &status.map_error {
        ("The map, as saved, does not load", error.as_str())
    } else {
        return;
    };
    let area = canvas.safe_area();
    let width = WIDTH.min(area.width - 24.0);
    let lines = canvas.wrap(detail, width - 32.0, DETAIL_STYLE).len();
    let height = 46.0 + lines.min(MAX_LINES) as f32 * DETAIL_STYLE.line_height();
    let panel = Rect {
        y: area.y + canvas.shape().pick(112.0, 56.0, 124.0),
        ..area.centred(width, height)
    };
    canvas.rounded_rect(panel.inset(-2.0, -2.0), 12.0, Colour::CORAL);
    canvas.rounded_rect(panel, 10.0, Colour::INK);
    let mut rest = panel.inset(16.0, 9.0);
    canvas.label(
        title,
        rest.cut_top(26.0, 0.0),
        TextStyle::bold(16.0).colour(Colour::CORAL).centred(),
    );
    canvas.paragraph(detail, rest, DETAIL_STYLE);
}
