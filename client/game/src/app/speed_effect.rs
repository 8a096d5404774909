//! The sense of speed above the top speed: a wider view, and streaks at the frame's edges.

use std::f32::consts::TAU;
use std::time::Duration;

use cubrace_core::sim::{Body, MAX_SPEED, TOP_SPEED};

use crate::ui::{Canvas, Colour};

/// How much wider the view is at the highest speed. It takes 66° to 80°.
const MAX_WIDENING: f64 = 0.3;
/// The seconds in which the effect gets halfway to what the speed asks for.
const EASING_SECONDS: f32 = 0.1;
/// A weaker effect than this is none, so that the view at the top speed is exactly the usual one.
const MIN_STRENGTH: f32 = 0.004;
const STREAKS: u8 = 44;
/// How many times a second each streak flies out.
const STREAK_RATE: f64 = 3.2;
/// Where a streak starts, and its length, as shares of the way from the centre to the edge.
const STREAK_START: f32 = 0.62;
const STREAK_LENGTH: f32 = 0.3;
/// The fraction of the golden ratio, whose multiples are spread evenly and never repeat.
const GOLDEN: f32 = 0.618_034;

#[derive(Default)]
pub struct SpeedEffect {
    /// From 0 at the top speed to 1 at the highest.
    strength: f32,
    updated_at: Duration,
}

impl SpeedEffect {
    /// Eases towards the speed of the `body` that the camera follows.
    pub fn update(&mut self, body: Option<Body>, now: Duration) {
        let speed = body.map_or(0, |body| body.velocity.length());
        let wanted = ((speed - TOP_SPEED) as f32 / (MAX_SPEED - TOP_SPEED) as f32).clamp(0.0, 1.0);
        let elapsed = now.saturating_sub(std::mem::replace(&mut self.updated_at, now));
        self.strength =
            wanted + (self.strength - wanted) * (-elapsed.as_secs_f32() / EASING_SECONDS).exp2();
        if self.strength.max(wanted) < MIN_STRENGTH {
            self.strength = 0.0;
        }
    }

    /// How many times as wide as usual the view is.
    pub fn widening(&self) -> f64 {
        1.0 + MAX_WIDENING * f64::from(self.strength)
    }

    /// Draws the streaks. `seconds` is the race's time, so they stop when a replay is paused.
    pub fn draw_streaks(&self, canvas: &mut Canvas, seconds: f64) {
        if self.strength == 0.0 {
            return;
        }
        let screen = canvas.screen();
        let [x, y] = screen.centre();
        let pixel = 1.0 / canvas.scale();
        for streak in (0..STREAKS).map(f32::from) {
            let flights = seconds * STREAK_RATE + f64::from(streak * GOLDEN);
            let progress = flights.fract() as f32;
            // Each flight is in another direction, within the streak's own share of the circle.
            let shift = ((flights.floor() as f32 + streak * streak) * GOLDEN).fract();
            let (sin, cos) = ((streak + shift) * TAU / f32::from(STREAKS)).sin_cos();
            let at = |share: f32, aside: f32| {
                [
                    x + cos * share * 0.62 * screen.width - sin * aside,
                    y + sin * share * 0.62 * screen.height + cos * aside,
                ]
            };
            let tail = STREAK_START + progress * (1.0 - STREAK_START);
            let colour = Colour::CREAM.faded(0.3 * self.strength * (3.0 * progress).min(1.0));
            // Hairlines that fan out from its tail make a thin wedge.
            for aside in [-1.5, -0.5, 0.5, 1.5] {
                canvas.hairline(
                    at(tail, 0.0),
                    at(tail + STREAK_LENGTH, aside * pixel),
                    colour,
                );
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use cubrace_core::geometry::Point;

    use super::*;

    #[test]
    fn the_view_widens_smoothly_above_the_top_speed_and_is_exact_at_it() {
        let mut effect = SpeedEffect::default();
        let mut frames = (1..).map(|frame| Duration::from_millis(16 * frame));
        let mut run_at = |speed| {
            let velocity = Point::new(speed, 0);
            for now in frames.by_ref().take(90) {
                let before = effect.widening();
                effect.update(
                    Some(Body {
                        velocity,
                        ..Body::default()
                    }),
                    now,
                );
                assert!((effect.widening() - before).abs() < MAX_WIDENING / 8.0);
            }
            effect.widening()
        };
        assert_eq!(run_at(TOP_SPEED + 2), 1.0);
        assert!(run_at(MAX_SPEED) > 1.29);
        assert_eq!(run_at(TOP_SPEED), 1.0);
    }
}
