//! The player's own time, place and medal, at the top of the results.

use cubrace_core::mode::GameMode;
use cubrace_core::protocol::{RaceOutcome, RaceResults, RecordVerdict, Standing};
use cubrace_core::standings::DriverKind;
use cubrace_core::text::capitalise;
use cubrace_core::time::Millis;

use crate::hud::describe_ghost_gap;
use crate::hud::standings::ordinal;
use crate::medal::{Medal, MedalTimes};
use crate::ui::{Canvas, Colour, Rect, TextStyle};
use crate::view::RaceView;

/// The run's time, if it counts for medals. They follow from the records, so a run that is not in them earns
/// none. Nor does an assisted one, or a machine's.
pub fn medal_time(own: &Standing) -> Option<Millis> {
    let counts = own.profile.driver == DriverKind::Person
        && own.verdict.is_some_and(RecordVerdict::is_ranked);
    if counts { own.time } else { None }
}

fn medal(own: &Standing, times: Option<MedalTimes>) -> Option<Medal> {
    times?.earned(medal_time(own)?)
}

pub fn draw(
    canvas: &mut Canvas,
    rect: Rect,
    own: &Standing,
    view: &RaceView,
    results: &RaceResults,
) {
    canvas.rounded_rect(rect, 10.0, Colour::RAISED);
    // On a phone it is lower, and all in it shrinks to match.
    let scale = rect.height / 104.0;
    let mut rest = rect.inset(20.0 * scale, 10.0 * scale);
    let medal = medal(own, view.medal_times());
    if let Some(medal) = medal {
        canvas.bundled_image(
            medal.image_name(),
            rest.cut_left(72.0 * scale, 16.0 * scale)
                .centred(88.0 * scale, 88.0 * scale),
            1.0,
        );
    }
    let mut top = rest.cut_top(54.0 * scale, 0.0);
    if results.standings.len() > 1 {
        let style = TextStyle::display(36.0 * scale).colour(Colour::GOLD);
        let width = canvas.label(&ordinal(own.place), top, style.right_aligned());
        top.cut_right(width, 4.0);
    }
    match own.time {
        Some(time) => canvas.label(
            &time.to_string(),
            top,
            TextStyle::display(canvas.shape().pick(44.0, 34.0, 32.0)),
        ),
        None => canvas.label("Did not finish", top, TextStyle::display(32.0 * scale)),
    };
    if let Some((verdict, colour)) = knockout_verdict(own, results) {
        let width = canvas.label(
            verdict,
            rest,
            TextStyle::bold(15.0).colour(colour).right_aligned(),
        );
        rest.cut_right(width, 8.0);
    }
    let colour = if own.verdict.is_some_and(RecordVerdict::is_best) {
        Colour::MINT
    } else {
        Colour::MUTED
    };
    let ghost_time = if view.is_time_attack() {
        None
    } else {
        view.ghost_time
    };
    canvas.fitted_label(
        &remarks(own, medal, ghost_time),
        rest,
        TextStyle::bold(13.0).colour(colour),
    );
}

/// The line under the player's time: the medal, what became of the record, and the gap to the ghost.
fn remarks(own: &Standing, medal: Option<Medal>, ghost_time: Option<Millis>) -> String {
    let (Some(time), Some(verdict)) = (own.time, own.verdict) else {
        return String::new();
    };
    let driver = own.profile.driver;
    let mut remarks: Vec<String> = Vec::new();
    if !verdict.is_ranked() {
        remarks.extend(verdict.remark().map(capitalise));
    } else if driver != DriverKind::Person {
        remarks.push(format!("No medal: driven by the {}", driver.name()));
    } else {
        // With both a verdict and a gap, there is no room to name the medal too.
        if verdict.remark().is_none() || ghost_time.is_none() {
            remarks.push(format!("{} medal", medal.map_or("No", Medal::name)));
        }
        remarks.extend(verdict.remark().map(capitalise));
        if let Some(ghost_time) = ghost_time {
            let gap = time.0.wrapping_sub(ghost_time.0) as i64;
            remarks.push(capitalise(describe_ghost_gap(gap)));
        }
    }
    remarks.join("  ·  ")
}

fn knockout_verdict(own: &Standing, results: &RaceResults) -> Option<(&'static str, Colour)> {
    let series = &results.series;
    match own.outcome {
        _ if series.progress.format.mode != GameMode::Knockout => None,
        RaceOutcome::Scored if series.is_final => Some(("You win!", Colour::GOLD)),
        RaceOutcome::Scored => Some(("You go through", Colour::MINT)),
        RaceOutcome::KnockedOut => Some(("Knocked out", Colour::CORAL)),
        RaceOutcome::Unranked => None,
    }
}
