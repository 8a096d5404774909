//! The HUD's readouts: the clocks, the keys held, the standings, and the hint for a door or portal.

use cubrace_core::map::{Map, TileKind};
use cubrace_core::sim::LEVER_TICKS;
use cubrace_core::time::Tick;

use super::flags::FLAG_COLOUR;
use super::{HudContext, HudLayout, key_icon, standings};
use crate::settings::Control;
use crate::ui::{Canvas, Colour, ControlLabels, Hint, InputDevice, Rect, TextStyle};
use crate::view::{PlayerRole, RacePhase, RaceView, cell_ahead};

/// The seconds left at which a countdown turns red.
const URGENT_SECONDS: f32 = 5.0;
/// How long a split is on show.
const SPLIT_DISPLAY_MS: u64 = 2500;

pub fn draw(canvas: &mut Canvas, context: HudContext) {
    let view = context.view;
    draw_clocks(canvas, view, context.map.flags().len());
    draw_keys(canvas, context);
    if view.phase == RacePhase::Racing
        && view.role == PlayerRole::Racing
        && let Some(hint) = obstacle_hint(view, context.map, context.labels)
    {
        let [x, y] = canvas.screen().centre();
        canvas.hint_strip(&[hint], [x, y + 46.0]);
    }
    if view.standings.racers > 1 {
        draw_standings(canvas, view);
    }
}

/// Draws the race's clock, and under it the gap to the ghost, a tour's count of `flags`, the ghost's time,
/// any countdowns and the latest split.
fn draw_clocks(canvas: &mut Canvas, view: &RaceView, flags: usize) {
    let mut column = HudLayout::new(canvas).clocks;
    let has_finished = matches!(view.role, PlayerRole::Finished { .. });

    let rect = add_clock_box(canvas, &mut column, 36.0);
    let colour = if has_finished {
        Colour::GOLD
    } else {
        Colour::CREAM
    };
    let style = TextStyle::bold(24.0).colour(colour).centred();
    canvas.label(&view.clock.to_string(), rect.inset(-8.0, 0.0), style);

    if let Some(gap) = view.ghost_gap
        && view.phase == RacePhase::Racing
    {
        let rect = add_clock_box(canvas, &mut column, 28.0);
        let (text, colour) = signed_gap(gap.millis);
        let style = TextStyle::bold(19.0).centred();
        if gap.is_on_line {
            canvas.label(&text, rect, style.colour(colour));
        } else {
            canvas.label(&format!("({text})"), rect, style.colour(Colour::MUTED));
        }
    }
    if flags > 0 {
        let rect = add_clock_box(canvas, &mut column, 24.0);
        draw_readout(
            canvas,
            rect,
            "FLAGS",
            &format!("{} / {flags}", view.scene.flags_taken),
            FLAG_COLOUR,
        );
    }
    if let Some(time) = view.ghost_time {
        let rect = add_clock_box(canvas, &mut column, 20.0);
        draw_readout(canvas, rect, "GHOST", &time.to_string(), Colour::MUTED);
    }

    if let Some(time) = view.best_time {
        let rect = add_clock_box(canvas, &mut column, 20.0);
        draw_readout(canvas, rect, "BEST", &time.to_string(), Colour::MINT);
    }
    if let Some(cut) = view.standings.cut
        && let Some(place) = cut.own_place
        && view.standings.racers > 1
    {
        let rect = add_clock_box(canvas, &mut column, 24.0);
        let (verdict, colour) = if place <= cut.survivors {
            ("safe", Colour::MINT)
        } else {
            ("going out", Colour::CORAL)
        };
        draw_readout(
            canvas,
            rect,
            &format!("TOP {}", cut.survivors),
            verdict,
            colour,
        );
    }
    if let Some(left) = view.time_left {
        let seconds = left.as_secs_f32();
        let leader = view.standings.top.first();
        let has_winner = leader.is_some_and(|leader| leader.time.is_some());
        // The long limit on a race that nobody has finished is not worth a place on the screen.
        if has_winner || seconds < 60.0 || view.is_time_attack() {
            let rect = add_clock_box(canvas, &mut column, 24.0);
            let colour = countdown_colour(seconds, Colour::GOLD);
            let whole = seconds.ceil() as u32;
            let text = if whole < 60 {
                format!("{whole} s")
            } else {
                format!("{}:{:02}", whole / 60, whole % 60)
            };
            draw_readout(canvas, rect, "RACE ENDS", &text, colour);
        }
    }

    if !has_finished && let Some(left) = view.lever_left {
        let seconds = left.as_secs_f32();
        let mut rect = add_clock_box(canvas, &mut column, 34.0);
        let colour = countdown_colour(seconds, Colour::CYAN);
        let text = format!("{seconds:.1} s");
        draw_readout(canvas, rect.cut_top(23.0, 0.0), "LEVER", &text, colour);
        let fraction = seconds / Tick(LEVER_TICKS).as_seconds() as f32;
        canvas.progress_bar(rect.cut_top(4.0, 0.0), fraction, colour);
    }

    // The split is last, so that no other box moves when it comes and goes.
    if let Some(split) = view.last_split
        && !has_finished
        && view.clock.0 < split.time.0 + SPLIT_DISPLAY_MS
    {
        let gap = split.gap().map(signed_gap);
        let mut rect = add_clock_box(canvas, &mut column, if gap.is_some() { 42.0 } else { 24.0 });
        let name = format!("{}%", split.percent);
        draw_readout(
            canvas,
            rect.cut_top(24.0, -4.0),
            &name,
            &split.time.to_string(),
            Colour::CYAN,
        );
        if let Some((text, colour)) = gap {
            draw_readout(canvas, rect.with_height(20.0), "SPLIT", &text, colour);
        }
    }
}

/// A gap of so many milliseconds behind the ghost as signed seconds, such as "+0.42", and its colour.
pub fn signed_gap(millis: i64) -> (String, Colour) {
    let hundredths = (millis.unsigned_abs() + 5) / 10;
    let (sign, colour) = if hundredths == 0 {
        ("", Colour::CREAM)
    } else if millis < 0 {
        ("−", Colour::MINT)
    } else {
        ("+", Colour::CORAL)
    };
    (
        format!("{sign}{}.{:02}", hundredths / 100, hundredths % 100),
        colour,
    )
}

/// Cuts a box off the top of `column`, draws its background, and returns the space within it.
fn add_clock_box(canvas: &mut Canvas, column: &mut Rect, height: f32) -> Rect {
    let rect = column.cut_top(height, 4.0);
    canvas.rounded_rect(rect, 8.0, Colour::BACKDROP);
    rect.inset(11.0, 0.0)
}

fn countdown_colour(seconds_left: f32, normal: Colour) -> Colour {
    if seconds_left < URGENT_SECONDS {
        Colour::CORAL
    } else {
        normal
    }
}

fn draw_readout(canvas: &mut Canvas, rect: Rect, name: &str, value: &str, colour: Colour) {
    canvas.label(name, rect, TextStyle::bold(11.0).colour(Colour::MUTED));
    canvas.label(
        value,
        rect,
        TextStyle::bold(13.0).colour(colour).right_aligned(),
    );
}

/// Draws a slot for each colour of key in the map, under the minimap.
fn draw_keys(canvas: &mut Canvas, context: HudContext) {
    let minimap = HudLayout::new(canvas).minimap;
    let side = canvas.shape().pick(42.0, 34.0, 36.0);
    let mut column = Rect::new(
        minimap.right() + 2.0 - side,
        minimap.bottom() + 10.0,
        side,
        400.0,
    );
    for colour in context.map.key_colours().colours() {
        let slot = column.cut_top(side, 4.0);
        if context.view.keys.contains(colour) {
            canvas.rounded_rect(slot, 9.0, colour.rgb().into());
            canvas.rounded_rect(slot.inset(2.0, 2.0), 7.0, Colour::INK);
            key_icon::draw(canvas, colour, slot, 1.0);
        } else {
            canvas.rounded_rect(slot.inset(2.0, 2.0), 7.0, Colour::BACKDROP);
            key_icon::draw(canvas, colour, slot, 0.35);
        }
    }
}

/// Draws the player's place, above the first few racers.
fn draw_standings(canvas: &mut Canvas, view: &RaceView) {
    let layout = HudLayout::new(canvas);
    let mut rows = standings::live_rows(view, layout.leaders_shown.max(1));
    let own_row = rows.iter().find(|(_, is_highlighted)| *is_highlighted);
    let own_place = own_row.and_then(|(line, _)| line.place);
    if layout.leaders_shown == 0 {
        rows.clear();
    }
    let panel = layout
        .standings
        .with_height(46.0 + 20.0 * rows.len() as f32);
    canvas.rounded_rect(panel, 8.0, Colour::BACKDROP);
    let mut rest = panel.inset(10.0, 5.0);
    let mut heading = rest.cut_top(34.0, 0.0);
    let racers = view.standings.racers;
    if let Some(place) = own_place {
        let place_style = TextStyle::display(26.0).colour(Colour::GOLD);
        let width = canvas.label(&standings::ordinal(place), heading, place_style);
        heading.cut_left(width, 8.0);
        let total_style = TextStyle::bold(14.0).colour(Colour::MUTED);
        canvas.label(
            &format!("of {racers}"),
            heading.moved(0.0, 4.0),
            total_style,
        );
    } else {
        canvas.label(
            &format!("{racers} racers"),
            heading,
            TextStyle::display(20.0),
        );
    }
    // The places are right-aligned, so the rows may start in the margin.
    rest.cut_left(0.0, -8.0);
    for (line, is_highlighted) in rows {
        standings::draw_row(canvas, rest.cut_top(20.0, 0.0), line, is_highlighted);
    }
}

/// The hint for the door or the portal that is in the player's way, if one is.
pub fn obstacle_hint(view: &RaceView, map: &Map, labels: ControlLabels) -> Option<Hint> {
    door_hint(view, map, labels).or_else(|| portal_hint(view, map))
}

/// The hint for a shut door within reach.
fn door_hint(view: &RaceView, map: &Map, labels: ControlLabels) -> Option<Hint> {
    let cell = view.door_in_reach?;
    let is_open = view.scene.doors.iter().any(|&(door, _)| door == cell);
    if is_open {
        return None;
    }
    let TileKind::Door(colour) = map.kind(cell) else {
        return None;
    };
    if !map.can_open_door(colour, view.keys) {
        return Some(Hint::fixed(&[], &format!("Needs the {colour} key")));
    }
    // With any other device, running at the door opens it.
    let needs_press = labels.names.device == InputDevice::Keyboard;
    needs_press.then(|| labels.hint(&[Control::Use], "Open"))
}

/// The hint for a shut portal underfoot or one cell ahead.
fn portal_hint(view: &RaceView, map: &Map) -> Option<Hint> {
    let scene = &view.scene;
    for distance in [0.0, 1.0] {
        let cell = cell_ahead(scene.camera.pose, distance);
        if let TileKind::Portal { opened_by, .. } = map.kind(cell)
            && !scene.live_circuits.opens_portal(opened_by)
        {
            return Some(Hint::fixed(&[], "Shut: step on its lever first"));
        }
    }
    None
}
