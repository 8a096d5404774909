//! The player's tries in time attack.
//!
//! A client asks for another try in every input packet until it has begun, so no request is lost.

use std::sync::Arc;

use cubrace_core::mode::GameMode;
use cubrace_core::protocol::{GhostRecording, RETRY_TICKS, StintId};
use cubrace_core::time::Tick;

use super::ClientRace;
use crate::pace::RunTracker;

impl ClientRace {
    pub fn is_time_attack(&self) -> bool {
        self.round.series.format.mode == GameMode::TimeAttack
    }

    /// Whether the player has a try under way, or has finished one.
    pub fn can_retry(&self) -> bool {
        let is_in_race = self.prediction.is_some() && !self.has_given_up && self.results.is_none();
        self.is_time_attack() && is_in_race && self.own_time >= 0.0
    }

    /// The stint to ask the server to end. A finish is confirmed first, or the server would never see it.
    pub fn stint_to_retry(&self) -> Option<StintId> {
        let awaits_finish = self.has_finished() && self.placed.is_none();
        let stint = self.prediction.as_ref()?.stint;
        (self.wants_retry && !awaits_finish).then_some(stint)
    }

    /// Keeps a ghost for the tries to come, if it is the fastest so far.
    pub fn offer_ghost(&mut self, ghost: Arc<GhostRecording>) {
        if self
            .fastest_ghost
            .as_ref()
            .is_none_or(|fastest| ghost.time < fastest.time)
        {
            self.fastest_ghost = Some(ghost);
        }
    }

    /// The run that the results are about. None for a player who has only watched.
    pub fn best_run(&self) -> Option<&RunTracker> {
        match &self.best_try {
            Some(best) if best.finish_time() == self.best_time => Some(best),
            _ => self.prediction.is_some().then_some(&self.run),
        }
    }

    /// Forgets the last try, for one that begins at this race tick.
    pub(super) fn begin_try(&mut self, origin: Tick) {
        self.origin = origin;
        self.wants_retry = false;
        self.prediction = None;
        self.placed = None;
        self.asked_to_watch = None;
        self.own_time = -(RETRY_TICKS as f64);
        self.solo_origin = None;
        let next_run = self.run.for_next_try();
        let last_run = std::mem::replace(&mut self.run, next_run);
        if self.best_time.is_some() && last_run.finish_time() == self.best_time {
            self.best_try = Some(last_run);
        }
        self.server_ghost = None;
        self.pending_ghost = self.fastest_ghost.clone();
        self.keys_taken = 0;
        self.input_end = None;
        self.body_at_input_end = None;
        self.confirmed_events = Default::default();
        self.shown_events = Default::default();
        self.confirmed_world = Default::default();
        self.shown_world = Default::default();
    }
}
