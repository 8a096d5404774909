//! Time attack: each racer makes try after try, and their best counts.
//!
//! A try is a fresh timeline with a clock of its own, which begins at some tick of the race's. No spans
//! are logged, so each is a run alone and can be a record.

use std::sync::Arc;

use cubrace_core::map::Map;
use cubrace_core::mode::GameMode;
use cubrace_core::protocol::{GhostRecording, RETRY_TICKS, ServerMessage, StintId};
use cubrace_core::standings::DriverKind;

use super::ServerRace;
use crate::RoomOutput;
use crate::racer_slot::{FinishedTry, Presence};

impl ServerRace {
    pub fn is_time_attack(&self) -> bool {
        self.mode == GameMode::TimeAttack
    }

    /// Ends the try of this stint, if it has begun, and lines the racer up for another.
    pub(super) fn retry(&mut self, index: usize, map: &Map, stint: StintId) {
        let is_open = self.is_time_attack() && self.has_started;
        let slot = &mut self.slots[index];
        if is_open
            && slot.stint == stint
            && slot.presence != Presence::Out
            && slot.origin <= self.clock
        {
            slot.begin_try(map, self.clock + RETRY_TICKS);
        }
    }

    /// Sends each bot off again, once it has been seen to finish.
    pub(super) fn restart_finished_bots(&mut self, map: &Map) {
        for slot in &mut self.slots {
            if slot.is_bot() && !slot.is_visible() {
                slot.begin_try(map, self.clock + RETRY_TICKS);
            }
        }
    }

    /// Tells a finisher where their time stands among the others' best, and keeps it if it is their own.
    pub(super) fn handle_finished_try(&mut self, index: usize, output: &mut Vec<RoomOutput>) {
        let slot = &mut self.slots[index];
        let Some(time) = slot.timeline.racer.finish_time else {
            return;
        };
        let old_best = slot
            .best_try
            .as_ref()
            .and_then(|best| best.timeline.racer.finish_time);
        let times = &mut self.finish_times;
        if let Some(old_best) = old_best {
            times.remove(times.partition_point(|&other| other < old_best));
        }
        let place = 1 + times.partition_point(|&other| other < time) as u32;
        let best = old_best.map_or(time, |old_best| old_best.min(time));
        times.insert(times.partition_point(|&other| other < best), best);

        let id = slot.participant.id;
        slot.place = Some(place);
        output.push(RoomOutput::Message(
            id,
            ServerMessage::Placed { time, place },
        ));
        if Some(best) == old_best {
            return;
        }
        slot.best_try = Some(Box::new(FinishedTry {
            timeline: slot.timeline.clone(),
            recorder: slot.recorder.clone(),
        }));
        let profile = &slot.participant.profile;
        if profile.driver == DriverKind::Person && time <= GhostRecording::MAX_TIME {
            let ghost = GhostRecording {
                name: profile.name.clone(),
                time,
                track: slot.recorder.run.track.clone(),
            };
            output.push(RoomOutput::Message(
                id,
                ServerMessage::BestTry(Arc::new(ghost)),
            ));
        }
    }

    /// Whether every guest who took part has given up or left.
    pub(super) fn have_all_guests_retired(&self) -> bool {
        let mut guests = self.slots.iter().filter(|slot| !slot.is_bot()).peekable();
        guests.peek().is_some() && guests.all(|slot| slot.presence == Presence::Out)
    }
}
