//! Rows of racers, for the live standings, the lobby and the results.

use cubrace_core::protocol::RacerId;
use cubrace_core::standings::{DriverKind, StandingLine};

use crate::ui::{Canvas, Colour, Rect, TextStyle};
use crate::view::{PlayerRole, RaceView};

/// Draws one racer in a list. The player, or the racer being watched, is highlighted.
pub fn draw_row(canvas: &mut Canvas, rect: Rect, line: StandingLine, is_highlighted: bool) {
    draw_labelled_row(canvas, rect, line, is_highlighted, None);
}

/// Like [`draw_row`], with a word after the name. It is left out if the name needs the room.
pub fn draw_labelled_row(
    canvas: &mut Canvas,
    rect: Rect,
    line: StandingLine,
    is_highlighted: bool,
    label: Option<(&str, Colour)>,
) {
    let size = (rect.height * 0.6).min(15.0);
    let style = if is_highlighted {
        TextStyle::bold(size).colour(Colour::GOLD)
    } else {
        TextStyle::plain(size)
    };
    let mut rest = rect;
    if let Some(place) = line.place {
        canvas.label(
            &place.to_string(),
            rest.cut_left(2.0 * size, 4.0),
            style.right_aligned(),
        );
    }
    canvas.disc(
        rest.cut_left(16.0, 4.0).centre(),
        size / 3.0,
        line.profile.colour.into(),
    );
    if let Some(time) = line.time {
        let width = canvas.label(&time.to_string(), rest, style.right_aligned());
        rest.cut_right(width, 8.0);
    }
    let name_width = canvas.fitted_label(&line.profile.name, rest, style);
    rest.cut_left(name_width, 6.0);

    // A racer who is not a person is tagged with what drives them.
    let driver = line.profile.driver;
    let driver_tag = (driver != DriverKind::Person).then_some((driver.name(), Colour::MUTED));
    for (tag, colour) in driver_tag.into_iter().chain(label) {
        let tag_style = TextStyle::plain(size - 3.0).colour(colour);
        let width = canvas.measure(tag, tag_style);
        if width <= rest.width {
            canvas.label(tag, rest.cut_left(width, 6.0).moved(0.0, 1.0), tag_style);
        }
    }
}

/// The racer whom the camera follows.
fn followed_racer(view: &RaceView) -> Option<RacerId> {
    match view.role {
        PlayerRole::Watching(id) => Some(id),
        _ => view.welcome.as_ref().map(|welcome| welcome.id),
    }
}

/// The rows of the first `max_leaders` racers, and then the player's if it is not among them. Each
/// comes with whether to highlight it.
pub fn live_rows(view: &RaceView, max_leaders: usize) -> Vec<(StandingLine<'_>, bool)> {
    let row_for = |id, place, time| {
        let member = view.members.get(&id)?;
        Some((
            StandingLine::new(&member.profile, place, time),
            Some(id) == followed_racer(view),
        ))
    };
    let leaders = &view.standings.top[..max_leaders.min(view.standings.top.len())];
    let mut rows: Vec<_> = leaders
        .iter()
        .filter_map(|leader| row_for(leader.racer, leader.place, leader.time))
        .collect();
    if let Some(welcome) = &view.welcome
        && let Some(place) = view.standings.own_place
        && leaders.iter().all(|leader| leader.racer != welcome.id)
        && let Some(own_row) = row_for(welcome.id, place, view.best_time)
    {
        rows.push(own_row);
    }
    rows
}

/// A place with its English ending: 1st, 2nd, 11th.
pub fn ordinal(place: u32) -> String {
    let ending = match (place % 100, place % 10) {
        (11..=13, _) => "th",
        (_, 1) => "st",
        (_, 2) => "nd",
        (_, 3) => "rd",
        _ => "th",
    };
    format!("{place}{ending}")
}
