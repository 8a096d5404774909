//! Running a race's clock, and making and predicting one input for each of its ticks.

use std::sync::Arc;
use std::time::Duration;

use cubrace_core::map::Map;
use cubrace_core::protocol::RIVAL_DELAY_TICKS;
use cubrace_core::sim::WINDOW_TICKS;
use cubrace_core::time::seconds;

use super::ClientRace;
use crate::pace::{GhostRun, ReplayGhost};
use crate::replica::clock::{ClockSync, in_ticks};
use crate::replica::{Controls, InputContext, InputProvider};
use crate::view::FeedbackEvent;

/// How many unconfirmed ticks the client will predict: the input window, and time for a round trip.
const MAX_PREDICTION: u64 = WINDOW_TICKS + seconds(2);
/// The same in solo play, where the clock waits for the server.
const MAX_SOLO_PREDICTION: u64 = seconds(1);
/// The most that the player's clock runs fast to catch up with the race's. It is too little to notice.
const MAX_CLOCK_RATE: f64 = 1.02;
/// Past the finish, doors and levers stay as they are if the clock jumps by more ticks than this.
const MAX_FINISHED_CATCH_UP: f64 = seconds(60) as f64;
/// In solo play, a stall of more ticks than this pauses the race, so that no ticks pass unseen.
const MAX_SOLO_STALL: f64 = 15.0;
/// In solo play, bots are shown this many ticks behind: the time for an input to come back as a
/// snapshot, and some to spare.
const SOLO_INTERPOLATION_DELAY: f64 = 8.0;

/// The parts of the replica that a race takes inputs from, and gives feedback to.
pub struct LocalPlayer<'a> {
    pub input: &'a mut dyn InputProvider,
    pub controls: &'a mut Controls,
    pub feedback: &'a mut Vec<FeedbackEvent>,
    pub has_rivals: bool,
    pub replay_ghost: Option<&'a ReplayGhost>,
}

impl ClientRace {
    /// Moves the race's clock on to `now`, and predicts the ticks that have fallen due.
    pub fn advance(&mut self, now: Duration, clock: &ClockSync, player: &mut LocalPlayer) {
        let Some(level) = self.level.clone() else {
            return;
        };
        let Some(start) = self.start else { return };
        let has_clock = if self.lockstep {
            self.solo_origin.is_some()
        } else {
            clock.is_synchronised()
        };
        if self.results.is_some() || !has_clock {
            return;
        }

        let was_counting_down = self.own_time < 0.0;
        if self.lockstep {
            self.advance_solo_clock(now, player.controls.paused);
        } else {
            self.advance_own_clock(
                now,
                clock.input_tick(now) - (start + self.origin.0).0 as f64,
            );
            self.rival_time = clock.interpolation_tick(now) - (start + RIVAL_DELAY_TICKS).0 as f64;
        }
        if was_counting_down && self.own_time >= 0.0 {
            // A press during the countdown does not carry over into the race.
            player.controls.press = None;
            if !self.round.resumes {
                player.feedback.push(FeedbackEvent::Go);
            }
        }
        if let Some(recording) = self.pending_ghost.take() {
            self.server_ghost = GhostRun::from_server(level.map(), &recording).map(Arc::new);
        }
        let ghost = match player.replay_ghost {
            Some(ghost) if ghost.course == self.round.course => Some(&ghost.run),
            _ => self.server_ghost.as_ref(),
        };
        self.run.set_ghost(level.map(), ghost.cloned());

        if let Some(newest) = self.snapshots.newest()
            && let Some(watched) = &newest.watched
        {
            self.shown_world.observe(&watched.world, |change| {
                player.feedback.push(change.feedback());
            });
        } else if !self.has_given_up {
            while self.is_tick_due() {
                self.predict_tick(level.map(), player);
            }
        }
    }

    /// Moves the player's clock on, whatever becomes of the link. It never jumps forward to the race's,
    /// which would run those ticks unseen: a timeline that comes late is run from its first tick, behind.
    fn advance_own_clock(&mut self, now: Duration, race_time: f64) {
        let Some(prediction) = &self.prediction else {
            self.own_time = race_time;
            return;
        };
        let reachable = match self.own_time_set_at.replace(now) {
            Some(then) => self.own_time + MAX_CLOCK_RATE * in_ticks(now.saturating_sub(then)),
            None => prediction.tick().0 as f64,
        };
        // The deadline's own tick is not run.
        let end = self.standings.deadline.map_or(f64::INFINITY, |deadline| {
            (deadline.since(self.origin) as f64).next_down()
        });
        self.own_time = race_time.min(reachable).min(end);
    }

    /// In solo play the client owns the clock. A pause or a stall moves its origin later.
    fn advance_solo_clock(&mut self, now: Duration, paused: bool) {
        let elapsed = in_ticks(now) - self.solo_origin.unwrap_or_default();
        let time = if paused && self.own_time.is_finite() {
            self.own_time
        } else if let Some(prediction) = self.active_prediction() {
            elapsed.min(prediction.tick().0 as f64 + MAX_SOLO_STALL)
        } else {
            elapsed
        };
        self.solo_origin = Some(in_ticks(now) - time);
        self.own_time = time;
        self.rival_time = self.origin.0 as f64 + time - SOLO_INTERPOLATION_DELAY;
    }

    fn is_tick_due(&self) -> bool {
        let Some(prediction) = &self.prediction else {
            return false;
        };
        let max_ahead = if self.lockstep {
            MAX_SOLO_PREDICTION
        } else {
            MAX_PREDICTION
        };
        let ticks_due = self.own_time - prediction.tick().0 as f64;
        // Past the finish nothing is pending, so a jump of the clock needs a limit of its own.
        let is_too_far_behind =
            prediction.predicted.has_finished() && ticks_due > MAX_FINISHED_CATCH_UP;
        ticks_due >= 0.0 && prediction.pending_ticks() < max_ahead && !is_too_far_behind
    }

    /// Makes the next input and predicts its tick.
    fn predict_tick(&mut self, map: &Map, player: &mut LocalPlayer) {
        let Some(prediction) = &mut self.prediction else {
            return;
        };
        let tick = prediction.tick();
        let context = InputContext {
            map,
            world: &prediction.predicted.world,
            racer: prediction.racer(),
            has_rivals: player.has_rivals,
        };
        let input = player.input.next_input(&context, player.controls);
        if player.input.is_exhausted() && self.input_end.is_none() {
            self.input_end = Some(tick + 1);
        }

        let fireballs_before = prediction.racer().extra.fireballs.len();
        let mut events = Vec::new();
        prediction.step(map, &self.spans, input, |event| events.push(event));

        let fireballs = &prediction.racer().extra.fireballs;
        for fireball in fireballs.iter().skip(fireballs_before) {
            let cell = fireball.position.cell();
            player.feedback.push(FeedbackEvent::FireballLaunched(cell));
        }
        self.shown_world
            .observe(&prediction.predicted.world, |change| {
                player.feedback.push(change.feedback());
            });
        self.run
            .observe(map, prediction.racer(), &prediction.predicted.world);
        for event in events {
            self.show_event(tick, event, player.controls, player.feedback);
        }
    }
}
