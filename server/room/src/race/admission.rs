//! Putting a room's members on the start line.

use cubrace_core::autopilot::Bot;
use cubrace_core::protocol::{RETRY_TICKS, RacerId, RoundId};
use cubrace_core::replay::Recording;
use cubrace_core::sim::{Timeline, WINDOW_TICKS};
use cubrace_core::time::seconds;

use super::ServerRace;
use crate::Participant;
use crate::course::Course;
use crate::input_queue::InputQueue;
use crate::racer_slot::{InputSource, Presence, RacerSlot};
use crate::roster::Roster;
use crate::seat::{Occupant, Seat};

/// The most racers in one race: those in the room, and finishers who have left. Anyone past this waits
/// for the next.
const MAX_SLOTS: usize = 8192;
/// For this long, someone who was in the room at the start still begins at tick zero. It leaves them
/// some of their window.
const LATE_START_TICKS: u64 = WINDOW_TICKS - seconds(4);

impl ServerRace {
    /// Puts on the start line everyone who can race and is not yet in it, however late.
    pub fn admit(&mut self, course: &Course, roster: &mut Roster, round: RoundId) {
        self.awaits_starter = false;
        let mut waiting: Vec<RacerId> = Vec::new();
        for seat in roster.iter() {
            if seat.slot.is_some() || seat.is_spectator {
                continue;
            }
            if seat.has_level() || seat.is_bot() && course.route.is_some() {
                waiting.push(seat.id);
            } else if !seat.is_bot() {
                self.awaits_starter |= self.begins_at_zero(seat);
            }
        }
        for id in waiting {
            let Some(index) = self.claim_slot(roster) else {
                return;
            };
            let Some(seat) = roster.get_mut(id) else {
                continue;
            };
            seat.slot = Some(index);
            let slot = self.new_slot(index, seat, course, round);
            if index < self.slots.len() {
                self.slots[index] = slot;
            } else {
                self.slots.push(slot);
            }
        }
    }

    /// Whether a member's timeline would begin at tick zero, as if they had not been kept from the
    /// start by an outage or a download. A late joiner's begins at the race's clock.
    fn begins_at_zero(&self, seat: &Seat) -> bool {
        seat.joined_at <= self.start && self.clock.0 < LATE_START_TICKS
    }

    fn new_slot(
        &mut self,
        index: usize,
        seat: &Seat,
        course: &Course,
        round: RoundId,
    ) -> RacerSlot {
        let map = course.map();
        let mut timeline = Timeline::at_start(map, index as u16);
        let is_late = !self.begins_at_zero(seat);
        if is_late && !self.is_time_attack() {
            timeline.skip_to(map, self.limit());
        }
        let source = if let Occupant::Bot(skill) = seat.occupant
            && let Some(route) = &course.route
        {
            let seed = round.0 << 16 | u64::from(seat.id.0);
            InputSource::Bot(Box::new(Bot::new(route.clone(), skill, seed)))
        } else {
            if let Some(body) = self.resume_from.remove(&seat.id) {
                timeline.racer.move_to(map, body);
            }
            InputSource::Client(InputQueue::starting_at(timeline.tick()))
        };
        let participant = Participant {
            id: seat.id,
            profile: seat.profile.clone(),
            entrant: seat.entrant,
            is_banned: false,
        };
        let mut slot = RacerSlot::new(participant, source, timeline);
        if is_late && self.is_time_attack() {
            slot.begin_try(map, self.clock + RETRY_TICKS);
        }
        slot
    }

    /// The index for a new racer. Once a replay could hold no more, they replace someone who left
    /// unfinished.
    fn claim_slot(&mut self, roster: &mut Roster) -> Option<usize> {
        let has_left = |slot: &RacerSlot| {
            slot.presence == Presence::Out
                && slot.ranked_racer().finish_time.is_none()
                && roster.get(slot.participant.id).is_none()
        };
        if self.slots.len() >= Recording::MAX_RACERS
            && let Some(index) = self.slots.iter().position(has_left)
        {
            roster.release_id(self.slots[index].participant.id);
            self.has_dropped_leaver = true;
            return Some(index);
        }
        (self.slots.len() < MAX_SLOTS).then_some(self.slots.len())
    }
}
