//! What the server says of the player's timeline and of the rivals: snapshots, spans and corrections.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use cubrace_core::map::{Level, Map};
use cubrace_core::protocol::{RETRY_TICKS, RaceSnapshot, TimelineState};
use cubrace_core::sim::Span;
use cubrace_core::time::{Millis, Tick};

use super::ClientRace;
use crate::replica::ReplicaOutput;
use crate::replica::clock::in_ticks;
use crate::replica::prediction::Prediction;
use crate::replica::world_watcher::WorldChange;

type Outputs = VecDeque<ReplicaOutput>;

impl ClientRace {
    /// Takes part of the span log. After a reconnect the server sends it again from the start.
    pub fn add_spans(&mut self, first: u16, spans: &[Span]) {
        let known = self.spans.count().saturating_sub(first);
        for &span in spans.iter().skip(known.into()) {
            self.spans.append(span);
        }
    }

    /// Applies the server's copy of the player's timeline. Within a stint it is reconciled with the
    /// prediction, and a new stint starts a new prediction.
    pub fn apply_timeline(&mut self, state: TimelineState, outputs: &mut Outputs) {
        let Some(level) = self.level.clone() else {
            return;
        };
        let map = level.map();
        let TimelineState {
            start,
            origin,
            stint,
            timeline,
        } = state;
        let are_ticks_plausible = start.is_plausible() && origin.is_plausible();
        if !timeline.is_valid_for(map) || !are_ticks_plausible || self.results.is_some() {
            return;
        }
        if origin != self.origin {
            self.begin_try(origin);
        }
        self.start = Some(start);
        match &mut self.prediction {
            Some(prediction) if prediction.stint == stint => {
                if timeline.tick() < prediction.confirmed.tick() {
                    return;
                }
                if prediction.checksum_at(timeline.tick()) == Some(timeline.checksum()) {
                    self.confirm_until(map, timeline.tick(), outputs);
                }
                if let Some(prediction) = &mut self.prediction {
                    self.corrections += u32::from(prediction.reconcile(map, &self.spans, timeline));
                }
            }
            outdated => {
                let position = timeline.racer.body.position;
                let has_moved = |old: &Prediction| old.racer().body.position != position;
                self.corrections += u32::from(outdated.as_ref().is_some_and(has_moved));
                *outdated = Some(Prediction::new(stint, timeline));
                self.own_time_set_at = None;
            }
        }
    }

    /// Takes the newest snapshot so far, which the server sent at `room_tick`.
    pub fn apply_snapshot(
        &mut self,
        snapshot: RaceSnapshot,
        room_tick: Tick,
        now: Duration,
        outputs: &mut Outputs,
    ) {
        let Some(level) = self.level_for(&snapshot) else {
            return;
        };
        self.start = Some(snapshot.start);
        if self.solo_origin.is_none() {
            let wait = if self.origin > Tick(0) {
                RETRY_TICKS
            } else {
                snapshot.start.since(room_tick)
            };
            self.solo_origin = Some(in_ticks(now) + wait as f64);
        }
        if let Some(confirmation) = &snapshot.confirmation
            && let Some(prediction) = &mut self.prediction
            && prediction.apply_confirmation(confirmation)
        {
            self.confirm_until(level.map(), confirmation.tick, outputs);
        }
        // Past the finish, doors and levers follow from the spans alone.
        let world = match (&snapshot.watched, &self.prediction) {
            (Some(watched), _) => Some(&watched.world),
            (None, Some(own)) if own.confirmed.has_finished() => Some(&own.predicted.world),
            (None, _) => None,
        };
        if let Some(world) = world {
            self.confirmed_world.observe(world, report_to(outputs));
        }
        self.snapshots.add(snapshot);
    }

    /// Takes a snapshot that a newer one has overtaken. It only fills a gap for interpolation.
    pub fn add_late_snapshot(&mut self, snapshot: RaceSnapshot) {
        if self.level_for(&snapshot).is_some()
            && let Some(newest) = self.snapshots.newest()
            && snapshot.tick < newest.tick
        {
            self.snapshots.add(snapshot);
        }
    }

    /// Confirms the ticks up to a finish that the server has timed at `time`. The last finish ends a race at once,
    /// before any snapshot can confirm its last ticks.
    pub fn confirm_finish(&mut self, time: Millis, outputs: &mut Outputs) {
        if let Some(level) = self.level.clone()
            && let Some(prediction) = &self.prediction
            && prediction.racer().finish_time == Some(time)
        {
            self.confirm_until(level.map(), prediction.pending_end(), outputs);
        }
    }

    /// The level, if the race still takes snapshots and this one is valid for its map.
    fn level_for(&self, snapshot: &RaceSnapshot) -> Option<Arc<Level>> {
        let level = self.level.as_ref()?;
        if !snapshot.is_valid_for(level.map()) || self.results.is_some() {
            return None;
        }
        Some(level.clone())
    }

    /// Moves the confirmed timeline on to `tick`, and reports what its doors and levers did on the way.
    fn confirm_until(&mut self, map: &Map, tick: Tick, outputs: &mut Outputs) {
        let Some(prediction) = &mut self.prediction else {
            return;
        };
        while prediction.confirm_next(map, &self.spans, tick) {
            let confirmed = &prediction.confirmed;
            self.confirmed_world
                .observe(&confirmed.world, report_to(outputs));
            if self.input_end.is_some_and(|end| end <= confirmed.tick()) {
                self.body_at_input_end.get_or_insert(confirmed.racer.body);
            }
        }
    }
}

fn report_to(outputs: &mut Outputs) -> impl FnMut(WorldChange) {
    |change| outputs.push_back(ReplicaOutput::Report(change.confirmed_event()))
}
