//! Client-side prediction of the player's own racer.
//!
//! Each input is applied at once, by the server's own simulation, and kept until the server confirms
//! its tick. The server steps the racer with the same inputs and the same spans, whenever they
//! arrive, so the prediction is exact and a snapshot need only carry a checksum.
//!
//! If that ever differs, the client asks for its timeline, and applies the unconfirmed inputs to it
//! again. Any difference from where the racer was drawn becomes an offset that decays, so nothing
//! jumps.

use std::collections::VecDeque;

use cubrace_core::geometry::{CELL, Point};
use cubrace_core::map::Map;
use cubrace_core::protocol::{Confirmation, InputPacket, StintId};
use cubrace_core::sim::{Body, Input, RaceEvent, Racer, SpanLog, Timeline, TimelineInput};
use cubrace_core::time::Tick;

/// The share of a correction that still shows after each tick, as a numerator and a denominator.
/// It leaves a tenth after a quarter of a second.
const SMOOTHING_DECAY: (i32, i32) = (6, 7);
/// A larger correction is a respawn or a portal, and sliding there would pass through walls.
const MAX_SMOOTHED_DISTANCE: i32 = 3 * CELL / 2;

/// The player's predicted timeline, and the inputs that lead to it from the confirmed one.
pub struct Prediction {
    /// The stint that the inputs belong to. The server's timeline of another stint replaces the prediction.
    pub stint: StintId,
    /// The timeline as of the newest input. Past the finish, only its doors and levers go on.
    pub predicted: Timeline,
    /// The timeline as far as the server is known to agree.
    pub confirmed: Timeline,
    /// The ticks from there on, oldest first, up to the finish.
    pending: VecDeque<PredictedTick>,
    /// The tick of the first input that the server lacks.
    received_until: Tick,
    /// Where the next packet starts, while the inputs that the server lacks fill more than one.
    backlog_cursor: Tick,
    /// The racer's body one tick ago.
    pub previous_body: Body,
    /// From the true position to where it is drawn, while a correction is smoothed away: one tick ago,
    /// and now.
    pub smoothing_offsets: [Point; 2],
    /// Whether the server's checksum differs from the predicted one.
    pub needs_timeline: bool,
}

/// An input, and the timeline's checksum after it.
struct PredictedTick {
    input: TimelineInput,
    checksum: u32,
}

impl Prediction {
    pub fn new(stint: StintId, timeline: Timeline) -> Self {
        Self {
            stint,
            pending: VecDeque::new(),
            received_until: timeline.tick(),
            backlog_cursor: timeline.tick(),
            previous_body: timeline.racer.body,
            smoothing_offsets: [Point::ZERO; 2],
            needs_timeline: false,
            predicted: timeline.clone(),
            confirmed: timeline,
        }
    }

    /// The racer as of the newest input.
    pub fn racer(&self) -> &Racer {
        &self.predicted.racer
    }

    /// The tick that the next input is for.
    pub fn tick(&self) -> Tick {
        self.predicted.tick()
    }

    /// How many inputs the server has yet to confirm.
    pub fn pending_ticks(&self) -> u64 {
        self.pending.len() as u64
    }

    /// The tick after that of the last input which the server needs.
    pub fn pending_end(&self) -> Tick {
        self.confirmed.tick() + self.pending_ticks()
    }

    /// Predicts one new tick, with every span that has come.
    pub fn step(
        &mut self,
        map: &Map,
        log: &SpanLog,
        input: Input,
        on_event: impl FnMut(RaceEvent),
    ) {
        let (numerator, denominator) = SMOOTHING_DECAY;
        let [_, offset] = self.smoothing_offsets;
        self.smoothing_offsets = [offset, offset.scaled(numerator, denominator)];
        let spans_seen = log.count();
        self.simulate(map, log, TimelineInput { input, spans_seen }, on_event);
    }

    fn simulate(
        &mut self,
        map: &Map,
        log: &SpanLog,
        input: TimelineInput,
        on_event: impl FnMut(RaceEvent),
    ) {
        let had_finished = self.predicted.has_finished();
        self.previous_body = self.racer().body;
        self.predicted.step(map, log, input, on_event);
        if !had_finished {
            let checksum = self.predicted.checksum();
            self.pending.push_back(PredictedTick { input, checksum });
        }
    }

    /// Whether the server lacks more inputs than fit in a packet.
    pub fn has_backlog(&self) -> bool {
        self.pending_end().since(self.received_until) > InputPacket::MAX_INPUTS as u64
    }

    /// The inputs for the next packet, with the tick of the first. A backlog is sent in parts,
    /// round-robin, without waiting a round trip for each part's acknowledgement.
    pub fn inputs_to_send(&mut self) -> (Tick, Vec<TimelineInput>) {
        let oldest = self
            .received_until
            .clamp(self.confirmed.tick(), self.pending_end());
        let is_mid_backlog =
            self.has_backlog() && (oldest..self.pending_end()).contains(&self.backlog_cursor);
        let first = if is_mid_backlog {
            self.backlog_cursor
        } else {
            oldest
        };
        self.backlog_cursor = first + InputPacket::MAX_INPUTS as u64;
        let from_first = self
            .pending
            .range(first.since(self.confirmed.tick()) as usize..);
        let inputs = from_first
            .take(InputPacket::MAX_INPUTS)
            .map(|tick| tick.input);
        (first, inputs.collect())
    }

    /// Records the server's acknowledgement. Returns whether its checksum agrees with the prediction,
    /// so that [`Self::confirm_next`] may go on up to its tick.
    pub fn apply_confirmation(&mut self, confirmation: &Confirmation) -> bool {
        if confirmation.stint != self.stint || confirmation.tick < self.confirmed.tick() {
            return false;
        }
        self.received_until = self.received_until.max(confirmation.received_until);
        let agrees = self.checksum_at(confirmation.tick) == Some(confirmation.checksum);
        self.needs_timeline = !agrees;
        agrees
    }

    /// The predicted checksum at a tick that is not before the confirmed one.
    pub fn checksum_at(&self, tick: Tick) -> Option<u32> {
        match tick.since(self.confirmed.tick()).checked_sub(1) {
            Some(index) => Some(self.pending.get(usize::try_from(index).ok()?)?.checksum),
            None => Some(self.confirmed.checksum()),
        }
    }

    /// Moves the confirmed timeline on by a tick, unless it has reached `tick`. Returns whether it did.
    pub fn confirm_next(&mut self, map: &Map, log: &SpanLog, tick: Tick) -> bool {
        if self.confirmed.tick() >= tick {
            return false;
        }
        let Some(next) = self.pending.pop_front() else {
            return false;
        };
        self.confirmed.step(map, log, next.input, drop);
        true
    }

    /// Server reconciliation: rolls back to the server's timeline, which is of this stint and not before
    /// the confirmed one, and replays the inputs since then. Returns whether that moved the racer.
    pub fn reconcile(&mut self, map: &Map, log: &SpanLog, timeline: Timeline) -> bool {
        let position = self.racer().body.position;
        let confirmed_ticks = timeline.tick().since(self.confirmed.tick());
        let pending = std::mem::take(&mut self.pending);
        let inputs = pending
            .iter()
            .skip(confirmed_ticks.min(pending.len() as u64) as usize);
        self.predicted = timeline.clone();
        self.confirmed = timeline;
        self.needs_timeline = false;
        self.previous_body = self.racer().body;
        for tick in inputs {
            self.simulate(map, log, tick.input, drop);
        }
        let error = position - self.racer().body.position;
        self.smoothing_offsets = self.smoothing_offsets.map(|offset| offset + error);
        if !self.smoothing_offsets[1].is_shorter_than(MAX_SMOOTHED_DISTANCE) {
            self.smoothing_offsets = [Point::ZERO; 2];
        }
        error != Point::ZERO
    }
}
