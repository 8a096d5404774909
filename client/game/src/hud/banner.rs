//! The large text over the race: the level's name with the countdown, "GO!", and the finish.

use std::time::Duration;

use cubrace_core::maze::MapTitle;
use cubrace_core::time::Millis;

use super::HudContext;
use super::standings::ordinal;
use crate::medal::Medal;
use crate::ui::{Canvas, Colour, Rect, ScreenShape, TextStyle};
use crate::view::{PlayerRole, RacePhase, RaceView};

const GO_DURATION: Duration = Duration::from_millis(700);

/// Draws whichever banner is due, if any. `started_at` is when the race began.
pub fn draw(canvas: &mut Canvas, context: HudContext, started_at: Option<Duration>) {
    let HudContext { view, map, now, .. } = context;
    if let RacePhase::Countdown { left } = view.phase {
        if view.is_retry {
            draw_countdown(canvas, "READY", Colour::CREAM);
            return;
        }
        draw_title(canvas, view, map.parts().author.as_deref());
        let seconds = left.as_secs_f32();
        let number = seconds.ceil().max(1.0);
        // Each number fades towards the end of its second.
        let opacity = 0.3 + 3.0 * (seconds + 1.0 - number);
        draw_countdown(canvas, &number.to_string(), Colour::CREAM.faded(opacity));
    } else if let PlayerRole::Finished { time, place } = view.role {
        // A try that is not the player's best changes no place.
        let is_best = view.best_time.is_none_or(|best| time <= best);
        let place = if is_best { place } else { None };
        draw_finish(canvas, time, place, view.standings.racers);
    } else if let Some(started_at) = started_at {
        let elapsed = now.saturating_sub(started_at);
        if elapsed < GO_DURATION {
            let opacity = 2.0 * (1.0 - elapsed.div_duration_f32(GO_DURATION));
            draw_countdown(canvas, "GO!", Colour::MINT.faded(opacity));
        }
    }
}

fn draw_countdown(canvas: &mut Canvas, text: &str, colour: Colour) {
    // It is below the horizon, so that it hides only the floor.
    let (offset, size) = canvas
        .shape()
        .pick((115.0, 110.0), (72.0, 84.0), (100.0, 96.0));
    let rect = canvas.screen().centred(900.0, 60.0).moved(0.0, offset);
    let style = TextStyle::display(size).colour(colour).centred().shadowed();
    canvas.label(text, rect, style);
}

fn draw_finish(canvas: &mut Canvas, time: Millis, place: Option<u32>, racer_count: u32) {
    let offset = canvas.shape().pick(150.0, 62.0, 150.0);
    let mut band = draw_band(canvas, offset, 116.0).inset(0.0, 10.0);
    let heading = match place {
        Some(place) if racer_count > 1 => format!("{} PLACE", ordinal(place)),
        _ => "FINISH!".to_owned(),
    };
    let heading_style = TextStyle::display(52.0).colour(Colour::GOLD).centred();
    canvas.label(&heading, band.cut_top(60.0, 0.0), heading_style);
    canvas.label(&time.to_string(), band, TextStyle::bold(26.0).centred());
}

/// Draws the level's title, its place in the series, its author and the time that earns a gold medal.
fn draw_title(canvas: &mut Canvas, view: &RaceView, author: Option<&str>) {
    let Some(round) = &view.round else { return };
    let (offset, size) = canvas
        .shape()
        .pick((-150.0, 34.0), (-22.0, 30.0), (-110.0, 28.0));
    let width = (canvas.safe_area().width - 20.0).min(780.0);
    let mut band = draw_band(canvas, offset, 88.0).centred(width, 68.0);
    let name_style = TextStyle::display(size).colour(Colour::GOLD).centred();
    let MapTitle { title, seed } = MapTitle::of(&round.name);
    canvas.label(&title, band.cut_top(44.0, 0.0), name_style);

    let mut details = Vec::new();
    if view.members.len() > 1 || view.is_time_attack() {
        details.push(round.series.to_string());
    }
    if let Some(seed) = seed
        && canvas.shape() != ScreenShape::Narrow
    {
        details.push(seed.into());
    }
    if let Some(author) = author {
        details.push(format!("by {author}"));
    }
    if let Some(gold) = view
        .medal_times()
        .and_then(|times| times.target(Medal::Gold))
    {
        details.push(format!("Gold in {gold}"));
    }
    canvas.label(
        &details.join("  ·  "),
        band,
        TextStyle::plain(15.0).centred(),
    );
}

/// Draws a dark band that fades at both ends, `offset` below the middle of the screen, and
/// returns its rectangle.
fn draw_band(canvas: &mut Canvas, offset: f32, height: f32) -> Rect {
    let band = canvas.screen().centred(860.0, height).moved(0.0, offset);
    let mut middle = band;
    canvas.gradient(middle.cut_left(260.0, 0.0), Colour::BACKDROP, false);
    canvas.gradient(middle.cut_right(260.0, 0.0), Colour::BACKDROP, true);
    canvas.fill(middle, Colour::BACKDROP);
    band
}
