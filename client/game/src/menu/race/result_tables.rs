//! The standings of a race, and of its series. Each opens at the player's own row.

use cubrace_core::mode::GameMode;
use cubrace_core::protocol::{
    RaceOutcome, RaceResults, RacerId, RecordVerdict, SeriesTable, Standing,
};
use cubrace_core::standings::StandingLine;

use crate::hud::standings::draw_labelled_row;
use crate::ui::{Colour, Form, Rect, TextStyle};

const ROW: f32 = 26.0;

/// Shows a table's caption and pager. Returns the lines on the page, each with its background drawn.
fn show_page<'a, T>(
    form: &mut Form,
    mut rect: Rect,
    caption: &str,
    (lines, own): (&'a [T], Option<usize>),
    page: &mut Option<usize>,
) -> Vec<(&'a T, Rect)> {
    let mut heading = rect.cut_top(22.0, 3.0);
    let per_page = ((rect.height / ROW) as usize).max(1);
    let page = page.get_or_insert(own.unwrap_or(0) / per_page);
    let listed = form.pager(heading.cut_right(110.0, 4.0), page, lines.len(), per_page);
    form.canvas
        .label(&caption.to_uppercase(), heading, TextStyle::caption());

    let mut rows = Vec::new();
    // The last page is filled from the one before, so that nobody is shown without their neighbours.
    for line in &lines[listed.end.saturating_sub(per_page)..listed.end] {
        let mut row = rect.cut_top(ROW - 2.0, 2.0);
        form.canvas.rounded_rect(row, 6.0, Colour::INK.faded(0.6));
        row.cut_right(10.0, 0.0);
        rows.push((line, row));
    }
    rows
}

pub fn show_race(
    form: &mut Form,
    rect: Rect,
    results: &RaceResults,
    own_id: Option<RacerId>,
    page: &mut Option<usize>,
) {
    let progress = results.series.progress;
    let caption = if results.counts {
        progress.to_string()
    } else {
        "Ended early: it does not count".into()
    };
    let own = results
        .standings
        .iter()
        .position(|line| Some(line.id) == own_id);
    for (standing, mut row) in show_page(form, rect, &caption, (&results.standings, own), page) {
        let (gain, colour) = match standing.outcome {
            RaceOutcome::Unranked => (String::new(), Colour::MUTED),
            RaceOutcome::KnockedOut => ("out".into(), Colour::CORAL),
            RaceOutcome::Scored if progress.format.mode == GameMode::Knockout => {
                ("✓".into(), Colour::MINT)
            }
            RaceOutcome::Scored => (format!("+{}", standing.points), Colour::MINT),
        };
        let style = TextStyle::bold(13.0).colour(colour).right_aligned();
        form.canvas.label(&gain, row.cut_right(44.0, 2.0), style);
        draw_labelled_row(
            form.canvas,
            row,
            standing.line(),
            Some(standing.id) == own_id,
            remark(standing),
        );
    }
}

fn remark(standing: &Standing) -> Option<(&'static str, Colour)> {
    match standing.verdict {
        _ if standing.time.is_none() => Some(("unfinished", Colour::MUTED)),
        Some(RecordVerdict::Assisted) => Some(("assisted", Colour::MUTED)),
        Some(verdict) if verdict.is_best() => Some((verdict.remark()?, Colour::MINT)),
        _ => None,
    }
}

pub fn show_series(
    form: &mut Form,
    rect: Rect,
    series: &SeriesTable,
    own_id: Option<RacerId>,
    page: &mut Option<usize>,
) {
    let caption = if series.is_final {
        "Final standings".into()
    } else {
        format!("After race {}", series.progress.race)
    };
    let own = series.standings.iter().position(|line| line.id == own_id);
    for (standing, mut row) in show_page(form, rect, &caption, (&series.standings, own), page) {
        let colour = if standing.is_out {
            Colour::MUTED
        } else {
            Colour::CREAM
        };
        let style = TextStyle::bold(14.0).colour(colour).right_aligned();
        let width = form.canvas.label(&series.score_of(standing), row, style);
        row.cut_right(width, 8.0);
        let line = StandingLine::new(&standing.profile, standing.place, None);
        let label = standing.id.is_none().then_some(("left", Colour::MUTED));
        draw_labelled_row(form.canvas, row, line, standing.id == own_id, label);
    }
}
