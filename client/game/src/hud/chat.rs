//! The latest lines of the chat, above the line being typed.

use std::collections::VecDeque;

use cubrace_core::text::MAX_LINE_CHARS;

use crate::ui::{Canvas, Colour, Rect, ShownField, TextStyle};
use crate::view::ChatLine;

const STYLE: TextStyle = TextStyle::plain(14.0);

/// Fills `rect` from the bottom with the `draft` being typed, and then the newest `lines`.
pub fn draw(canvas: &mut Canvas, mut rect: Rect, lines: &VecDeque<ChatLine>, draft: Option<&str>) {
    if let Some(draft) = draft {
        let height = canvas.shape().pick(28.0, 34.0, 34.0);
        draw_draft(canvas, rect.cut_bottom(height, 4.0), draft);
    }
    for ChatLine { from, text, .. } in lines.iter().rev() {
        let prefix = match from {
            Some(member) => format!("{}: ", member.profile.name),
            None => String::new(),
        };
        let message = format!("{prefix}{text}");
        let rows = canvas.wrap(&message, rect.width - 16.0, STYLE);
        for (index, row) in rows.into_iter().enumerate().rev() {
            if rect.height < STYLE.line_height() {
                return;
            }
            let mut strip = rect.cut_bottom(STYLE.line_height(), 0.0);
            let width = canvas.measure(row, STYLE);
            canvas.fill(strip.with_width(width + 16.0), Colour::BACKDROP);
            strip.cut_left(8.0, 0.0);

            let Some(member) = from else {
                // A line with no sender is the server's.
                canvas.label(row, strip, STYLE.colour(Colour::CYAN));
                continue;
            };
            if index == 0
                && let Some(words) = row.strip_prefix(&prefix)
            {
                let name_style = STYLE.colour(member.profile.colour.into());
                let prefix_width = canvas.label(&prefix, strip, name_style);
                canvas.label(words, strip.moved(prefix_width, 0.0), STYLE);
            } else {
                canvas.label(row, strip, STYLE);
            }
        }
    }
}

fn draw_draft(canvas: &mut Canvas, mut rect: Rect, draft: &str) {
    canvas.rounded_rect(rect, 6.0, Colour::RAISED);
    canvas.label(
        "SAY",
        rect.cut_left(44.0, 0.0),
        TextStyle::caption().centred(),
    );
    canvas.text_box(ShownField {
        rect: rect.inset(2.0, 2.0),
        label: "Chat".into(),
        text: draft.into(),
        max_chars: MAX_LINE_CHARS,
        is_focused: true,
        is_transient: true,
        ..ShownField::default()
    });
}
