//! The rows that choose a mode and its length, before hosting and in the game.

use cubrace_core::mode::{GameMode, SeriesFormat};
use cubrace_core::text::pluralise;
use cubrace_core::time::Millis;

use super::page_layout::{GAP, NOTE_STYLE, ROW_HEIGHT};
use crate::ui::{Form, Rect};

const SERIES_LENGTHS: [u32; 9] = [1, 2, 3, 4, 5, 6, 8, 10, 15];
const KNOCKOUT_LENGTHS: [u32; 7] = [2, 3, 4, 5, 6, 7, 8];
const TIME_LIMIT_MINUTES: [u64; 6] = [1, 2, 3, 5, 7, 10];

/// Cuts the rows, and a line on the mode's rule, off the top of `column`.
pub fn show(form: &mut Form, column: &mut Rect, format: &mut SeriesFormat) {
    let mut mode = format.mode;
    let title = |mode: GameMode| mode.title().into();
    form.choice(
        column.cut_top(ROW_HEIGHT, GAP),
        "Mode",
        (&mut mode, &GameMode::ALL),
        title,
    );
    if mode != format.mode {
        *format = SeriesFormat::new(mode);
    }

    let row = column.cut_top(ROW_HEIGHT, GAP);
    let races = |races: u32| pluralise(races as usize, "race");
    match mode {
        GameMode::Race => form.choice(row, "Length", (&mut format.races, &SERIES_LENGTHS), races),
        GameMode::Knockout => {
            let at_most = |count| format!("Up to {}", races(count));
            form.choice(
                row,
                "Length",
                (&mut format.races, &KNOCKOUT_LENGTHS),
                at_most,
            );
        }
        GameMode::TimeAttack => {
            let limits = TIME_LIMIT_MINUTES.map(|minutes| Millis(60_000 * minutes));
            form.choice(
                row,
                "Length",
                (&mut format.time_limit, &limits),
                describe_limit,
            );
        }
    }
    let note = column.cut_top(ROW_HEIGHT + 3.0, GAP - 3.0).inset(4.0, 0.0);
    form.canvas.paragraph(mode.rule(), note, NOTE_STYLE);
}

fn describe_limit(Millis(millis): Millis) -> String {
    if millis.is_multiple_of(60_000) {
        pluralise((millis / 60_000) as usize, "minute")
    } else {
        pluralise((millis / 1000) as usize, "second")
    }
}
