//! Finishes, places, deadlines, and when a race is over.

use std::collections::HashMap;
use std::sync::Arc;

use cubrace_core::mode::GameMode;
use cubrace_core::protocol::ServerMessage;
use cubrace_core::replay::{RecordedRacer, Recording};
use cubrace_core::sim::{SpanLog, Timeline};
use cubrace_core::standings::DriverKind;
use cubrace_core::time::{Tick, seconds};

use super::ServerRace;
use crate::course::Course;
use crate::racer_slot::RacerSlot;
use crate::roster::Roster;
use crate::{FinishedRace, RoomOutput, RoomSettings, RunKind, Series};

/// A race that nobody finishes ends at the later of this and [`TIME_LIMIT_IN_PARS`] times its par.
const MIN_TIME_LIMIT_TICKS: u64 = seconds(300);
const TIME_LIMIT_IN_PARS: u64 = 5;

impl ServerRace {
    /// Sets or clears the deadline of a race that nobody has finished. Someone alone has none. When a
    /// rival comes, they still get a grace period's warning.
    pub(super) fn update_time_limit(
        &mut self,
        course: &Course,
        settings: &RoomSettings,
        roster: &Roster,
    ) {
        let racers = roster
            .iter()
            .filter(|seat| !seat.is_bot() && !seat.is_spectator);
        if racers.take(2).count() == 1 && !self.is_in_grace {
            self.deadline = None;
        } else if self.deadline.is_none() {
            let par_limit = course
                .par
                .map_or(0, |par| TIME_LIMIT_IN_PARS * par.to_ticks());
            let limit = Tick(par_limit.max(MIN_TIME_LIMIT_TICKS));
            self.deadline = Some(limit.max(self.clock + settings.grace_ticks));
        }
    }

    /// Notes a finisher's time, and starts the grace period if they are the first who counts.
    pub(super) fn handle_finish(&mut self, index: usize, settings: &RoomSettings) {
        let finisher = &self.slots[index];
        let Some(time) = finisher.timeline.racer.finish_time else {
            return;
        };
        let faster = self.finish_times.partition_point(|&other| other <= time);
        self.finish_times.insert(faster, time);
        self.unplaced.push(index);

        let is_person = |slot: &RacerSlot| slot.participant.profile.driver == DriverKind::Person;
        let is_racing_person = |slot: &RacerSlot| is_person(slot) && slot.can_still_finish();
        if !self.is_in_grace && (is_person(finisher) || !self.slots.iter().any(is_racing_person)) {
            let grace = settings.grace_ticks.max(finisher.timeline.tick().0 / 2);
            self.is_in_grace = true;
            // Once time is up for the rest, a finish that is heard of late does not start them again.
            if self.deadline.is_none_or(|deadline| self.clock < deadline) {
                self.deadline = Some(self.clock + grace);
            }
        }
    }

    /// The tick that every timeline which may go on has reached. Nobody can now finish before it.
    fn settled_tick(&self) -> Tick {
        if self.awaits_starter {
            return Tick(0);
        }
        let running = self.slots.iter().filter(|slot| slot.is_running());
        let earliest = running.map(RacerSlot::race_tick).min();
        earliest.unwrap_or(self.clock)
    }

    /// Tells finishers their places, once everyone who might beat them has caught up or run out of
    /// window.
    pub(super) fn confirm_places(&mut self, output: &mut Vec<RoomOutput>) {
        if self.unplaced.is_empty() {
            return;
        }
        let settled = self.settled_tick();
        let is_final = |&mut index: &mut usize| self.slots[index].timeline.tick() <= settled;
        let placed: Vec<usize> = self.unplaced.extract_if(.., is_final).collect();
        for index in placed {
            let slot = &mut self.slots[index];
            if let Some(time) = slot.timeline.racer.finish_time {
                let place = 1 + self.finish_times.partition_point(|&other| other < time) as u32;
                slot.place = Some(place);
                let message = ServerMessage::Placed { time, place };
                output.push(RoomOutput::Message(slot.participant.id, message));
            }
        }
    }

    pub fn is_over(&self) -> bool {
        if self.awaits_starter {
            return false;
        }
        let is_time_up = |deadline| self.clock >= deadline && self.settled_tick() >= deadline;
        if self.deadline.is_some_and(is_time_up) {
            return true;
        }
        if self.is_time_attack() {
            return self.have_all_guests_retired();
        }
        if !self.slots.iter().any(RacerSlot::can_still_finish) {
            return true;
        }
        // Nobody is kept waiting until a guest has finished or given up.
        let is_someone_waiting = self
            .slots
            .iter()
            .any(|slot| !slot.is_bot() && !slot.can_still_finish());
        if !is_someone_waiting {
            return false;
        }
        let bots_race_for_nobody = self.deadline.is_none() && self.only_bots_remain();
        bots_race_for_nobody
            || self
                .slots
                .iter()
                .all(|slot| !slot.can_still_finish() || slot.is_idle(self.clock))
    }

    /// Ranks everyone as they stand, scores `series`, and gives up the slots and their recordings.
    pub fn finish(&mut self, course: &Arc<Course>, series: &mut Series) -> FinishedRace {
        let placings = self.placings(course);
        let scores = if self.is_void {
            series.void_scores(self.slots.len())
        } else {
            series.score(&self.participants(), &placings)
        };
        let log = std::mem::take(&mut self.spans).log;
        let mut participants = Vec::new();
        let mut racers = Vec::new();
        let mut unrecorded = HashMap::new();
        let mut length = Tick(0);
        for (index, slot) in std::mem::take(&mut self.slots).into_iter().enumerate() {
            let (timeline, recorder) = match slot.best_try {
                Some(best) => (best.timeline, best.recorder),
                None => (slot.timeline, slot.recorder),
            };
            if !recorder.is_complete {
                unrecorded.insert(index, kind_without_inputs(&timeline, &log));
            }
            length = length.max(timeline.tick());
            racers.push(recorder.run);
            participants.push(slot.participant);
        }
        let changes: usize = racers.iter().map(RecordedRacer::change_count).sum();
        let recording = Recording {
            mode: self.mode,
            spans: (racers.len() > 1 || self.mode != GameMode::Race).then_some(log),
            racers,
            length,
            placings,
        };
        FinishedRace {
            course: course.clone(),
            participants,
            scores,
            was_edited: self.was_edited,
            is_replayable: !self.was_edited
                && !self.has_dropped_leaver
                && unrecorded.is_empty()
                && changes <= Recording::MAX_CHANGES
                && recording.is_within_limits(),
            recording: Arc::new(recording),
            unrecorded,
        }
    }
}

/// The kind of a run whose inputs were not kept. It is clean only if no rival's span ever reached it.
fn kind_without_inputs(timeline: &Timeline, log: &SpanLog) -> RunKind {
    let seen = &log.spans()[..usize::from(timeline.spans_seen)];
    if seen.iter().all(|span| span.racer == timeline.index) {
        RunKind::Clean
    } else {
        RunKind::Assisted
    }
}
