//! The replay viewer's control bar: the title, the play button, the timeline and the key hints.

use cubrace_core::standings::StandingLine;
use cubrace_core::time::{Millis, Tick};

use super::{RACE_CONTROL, ReplayViewer, SPEEDS};
use crate::hud::standings;
use crate::settings::Control::*;
use crate::ui::{
    Canvas, Colour, ControlLabels, Focus, Form, Hint, InputDevice, Rect, ScreenShape, TextStyle,
    UiEvent,
};

/// Where the bar is.
pub(super) fn bar_rect(canvas: &Canvas) -> Rect {
    let (height, margin) = canvas
        .shape()
        .pick((92.0, 12.0), (108.0, 6.0), (150.0, 8.0));
    let mut area = canvas.safe_area().inset(8.0, margin);
    area.cut_bottom(height, 0.0).centred_within(900.0, height)
}

impl ReplayViewer {
    /// Draws the control bar and handles `event`. A click or a drag along the timeline seeks.
    pub fn show_timeline_bar(
        &mut self,
        canvas: &mut Canvas,
        event: Option<UiEvent>,
        labels: ControlLabels,
    ) {
        let shape = canvas.shape();
        let bar = bar_rect(canvas);
        canvas.rounded_rect(bar, 12.0, Colour::INK.faded(0.88));
        let mut rest = bar.inset(18.0, 8.0);
        let title = rest.cut_top(24.0, 0.0);
        let mut track = rest.cut_top(shape.pick(24.0, 32.0, 32.0), 0.0);
        let play_button = track.cut_left(shape.pick(22.0, 36.0, 36.0), 10.0);

        Form::run(canvas, &mut Focus::default(), event, |form| {
            let dragged_to = form.take_drag().filter(|&[_, y]| y > bar.y);
            if let Some([x, _]) = form.custom_widget(track).clicked_at.or(dragged_to) {
                self.seek(f64::from((x - track.x) / track.width) * self.length());
            }
            if form.custom_widget(play_button).pressed {
                self.toggle_playback();
            }
        });

        let placings = &self.replay().recording.placings;
        let race_rect = Rect::new(bar.right() - 124.0, bar.y - 42.0, 124.0, 36.0);
        if placings.iter().any(|placing| placing.time.is_some()) {
            canvas.hint_strip(
                &[labels.hint(&[RACE_CONTROL], "Race this")],
                race_rect.centre(),
            );
            // The mouse is free here, so it can press it too.
            canvas.touch_button(race_rect, RACE_CONTROL);
        }
        self.draw_title(canvas, title);
        self.draw_play_button(canvas, play_button);
        let progress = (self.time / self.length().max(1.0)) as f32;
        canvas.bar_with_handle(track, progress, Colour::GOLD);
        let [play, seek, speed, racer, view, rewind, leave] = self.hints(labels);
        let rest = rest.moved(0.0, 2.0);
        match shape {
            ScreenShape::Full if labels.names.device != InputDevice::Touch => {
                canvas.hints(&[play, seek, speed, racer, view, rewind, leave], rest)
            }
            // The play button and the timeline do the rest.
            ScreenShape::Full | ScreenShape::Short => {
                canvas.hints(&[speed, racer, view, leave], rest)
            }
            ScreenShape::Narrow => {
                for (hints, row) in [[speed, racer], [view, leave]]
                    .iter()
                    .zip(rest.grid(1, 2, 0.0))
                {
                    canvas.hints(hints, row);
                }
            }
        }
    }

    fn hints(&self, labels: ControlLabels) -> [Hint; 7] {
        let play_action = if self.is_playing() { "Pause" } else { "Play" };
        let other_view = if self.is_top_down {
            "Their eyes"
        } else {
            "From above"
        };
        [
            labels.hint(&[Use], play_action),
            labels.hint(&[TurnLeft, TurnRight], "Seek"),
            labels.hint(&[Slower, Faster], "Speed"),
            labels.hint(&[ZoomIn, ZoomOut], "Racer"),
            labels.hint(&[Standings], other_view),
            labels.hint(&[Restart], "Rewind"),
            labels.hint(&[Leave], "Leave"),
        ]
    }

    /// Draws the map's name, the racer being followed, the speed and the time.
    fn draw_title(&self, canvas: &mut Canvas, mut rect: Rect) {
        let replay = &self.seeker.replay;
        let now = Millis::from_tick(self.seeker.tick());
        let end = Millis::from_tick(Tick(self.length() as u64));
        let speed = SPEEDS[self.speed_index];
        let is_narrow = canvas.shape() == ScreenShape::Narrow;
        let progress = if is_narrow {
            format!("{speed}×   {now}")
        } else {
            format!("{speed}×     {now} / {end}")
        };
        let width = canvas.label(&progress, rect, TextStyle::bold(14.0).right_aligned());
        rect.cut_right(width, 12.0);

        let name_style = TextStyle::display(17.0).colour(Colour::GOLD);
        let width = canvas.label(
            &replay.map_name,
            rect.with_width(rect.width.min(380.0)),
            name_style,
        );
        if is_narrow {
            return;
        }
        rect.cut_left(width, 12.0);
        let profile = &replay.recording.racers[self.followed_racer()].profile;
        standings::draw_row(canvas, rect, StandingLine::unplaced(profile), false);
    }

    fn draw_play_button(&self, canvas: &mut Canvas, rect: Rect) {
        if self.is_playing() {
            for pause_bar in rect.centred(12.0, 14.0).grid(2, 1, 3.0) {
                canvas.fill(pause_bar, Colour::CREAM);
            }
        } else {
            canvas.arrow(rect.centre(), 90.0, 9.0, Colour::CREAM);
        }
    }
}
