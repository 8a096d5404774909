//! What the results tell a player about their own run: the medal to aim for next, and the splits.

use cubrace_core::protocol::{RaceResults, Standing};
use cubrace_core::time::Millis;

use super::{RaceMenuAction, RaceMenuContext, headline};
use crate::hud::signed_gap;
use crate::medal::{Medal, MedalTimes};
use crate::menu::levels;
use crate::pace::Split;
use crate::ui::{Canvas, Colour, Form, Rect, TextStyle};

/// Cuts the medals off the top of `body`, with the next to aim for. Gold brings a button for the searched run.
pub fn show_medals(
    form: &mut Form,
    body: &mut Rect,
    context: RaceMenuContext,
    (results, own): (&RaceResults, &Standing),
) -> Option<RaceMenuAction> {
    let times = context.view.medal_times()?;
    let shape = form.canvas.shape();
    let record = results
        .records
        .iter()
        .find(|record| record.name == own.profile.name);
    let times_set = [headline::medal_time(own), record.map(|record| record.time)];
    let best = times_set.into_iter().flatten().min();
    let strip = body.cut_top(shape.pick(34.0, 28.0, 30.0), shape.pick(8.0, 2.0, 6.0));
    levels::draw_medal_targets(form.canvas, strip, times, best);

    let mut row = body.cut_top(shape.pick(38.0, 30.0, 38.0), shape.pick(10.0, 2.0, 8.0));
    let has_gold = best
        .and_then(|best| times.earned(best))
        .is_some_and(|medal| medal <= Medal::Gold);
    let mut is_pressed = false;
    if context.races_platinum || (has_gold && times.searched.is_some()) {
        let label = if context.races_platinum {
            "Usual ghost"
        } else {
            "Race Platinum"
        };
        is_pressed = form.button(row.cut_right(140.0, 8.0), label);
    }
    let style = TextStyle::bold(15.0).colour(Colour::GOLD);
    form.canvas.fitted_label(&next_aim(times, best), row, style);
    is_pressed.then_some(RaceMenuAction::SwitchGhost)
}

fn next_aim(times: MedalTimes, best: Option<Millis>) -> String {
    match (times.next_after(best), best) {
        (Some((medal, target)), Some(best)) => {
            let seconds = (best.0 - target.0) as f64 / 1000.0;
            format!("Your best is {seconds:.3} s from {}", medal.name())
        }
        (Some((medal, target)), None) => format!("{} takes {target}", medal.name()),
        (None, _) => "You have every medal here".into(),
    }
}

/// Cuts a table off the top of `body`: each split's time, the time since the one before, and the gap to the ghost.
pub fn draw_splits(canvas: &mut Canvas, body: &mut Rect, splits: &[Split]) {
    if splits.is_empty() {
        return;
    }
    let has_ghost = splits.iter().any(|split| split.ghost_time.is_some());
    let columns = if has_ghost { 4 } else { 3 };
    let draw_row =
        |canvas: &mut Canvas, row: Rect, cells: [(&str, Colour); 4], style: TextStyle| {
            let slots = row.inset(12.0, 0.0).grid(columns, 1, 0.0);
            for (index, (slot, (text, colour))) in slots.zip(cells).enumerate() {
                let style = if index == 0 {
                    style
                } else {
                    style.right_aligned()
                };
                canvas.label(text, slot, style.colour(colour));
            }
        };
    let captions = ["SPLIT", "TIME", "SECTION", "GHOST"].map(|caption| (caption, Colour::MUTED));
    draw_row(
        canvas,
        body.cut_top(20.0, 0.0),
        captions,
        TextStyle::caption(),
    );

    let height = (body.height / splits.len() as f32).min(30.0);
    let mut previous = Millis(0);
    for split in splits {
        let row = body.cut_top(height - 2.0, 2.0);
        canvas.rounded_rect(row, 6.0, Colour::INK.faded(0.6));
        let name = match split.percent {
            100 => "Finish".into(),
            percent => format!("{percent}%"),
        };
        let section = Millis(split.time.0.saturating_sub(previous.0));
        let (gap, gap_colour) = split
            .gap()
            .map_or((String::new(), Colour::MUTED), signed_gap);
        let cells = [
            (name.as_str(), Colour::CREAM),
            (&split.time.to_string(), Colour::CREAM),
            (&section.to_string(), Colour::MUTED),
            (&gap, gap_colour),
        ];
        draw_row(canvas, row, cells, TextStyle::bold(14.0));
        previous = split.time;
    }
    body.cut_top(8.0, 0.0);
}
