//! One race on the server, from its countdown to its last finisher.
//!
//! The race has a clock, and each racer a timeline that is stepped when their inputs come. A timeline
//! may trail the clock by a window, and is never ahead of it. So a late input is waited for, and
//! never guessed.
//!
//! Timelines affect each other only through spans: a door that one racer opens, or a lever that they
//! pull, is logged with its tick, and applied to each rival's timeline once their inputs have seen it.

mod admission;
mod ending;
mod time_attack;

use std::collections::HashMap;

use cubrace_core::autopilot::LookaheadBudget;
use cubrace_core::map::Map;
use cubrace_core::mode::{GameMode, SeriesFormat};
use cubrace_core::protocol::{InputPacket, RIVAL_DELAY_TICKS, RacerId};
use cubrace_core::sim::Body;
use cubrace_core::standings::{Placing, rank};
use cubrace_core::time::{Millis, Tick, seconds};

use crate::course::Course;
use crate::racer_slot::{RacerSlot, StepContext};
use crate::roster::Roster;
use crate::span_logger::SpanLogger;
use crate::{Participant, RoomOutput, RoomSettings, run_recorder};

/// When catching up in solo play, or running the bots home, the clock goes at most this many times as
/// fast.
const MAX_CLOCK_SPEED: u64 = 32;
/// In solo play, a wait for the player's input that is longer than this is a pause, and is not made up.
const MAX_SOLO_BACKLOG_TICKS: u64 = seconds(1);
/// What all of a race's bots may spend on dodging: about a millisecond a tick, and three at once.
const BOT_LOOKAHEAD: LookaheadBudget = LookaheadBudget::new(90_000, 30_000);

/// The authoritative simulation of a race.
pub(crate) struct ServerRace {
    mode: GameMode,
    /// The room tick at which the race's clock reads zero.
    pub start: Tick,
    pub has_started: bool,
    /// Whether it is not to count in the series.
    pub is_void: bool,
    pub clock: Tick,
    /// The race tick that rivals are shown at.
    pub shown_tick: Tick,
    pub slots: Vec<RacerSlot>,
    pub spans: SpanLogger,
    /// The race tick at which it ends, once something has set one.
    pub deadline: Option<Tick>,
    /// Whether a finish has started the grace period.
    is_in_grace: bool,
    /// Every finisher's time, least first. In time attack, it is their best.
    finish_times: Vec<Millis>,
    /// The slots of the finishers whose places are provisional.
    unplaced: Vec<usize>,
    /// Whether someone who was in the room at the start may yet begin at tick zero.
    awaits_starter: bool,
    bot_lookahead: LookaheadBudget,
    /// Whether it goes on from a race whose map was edited, and so can set no records.
    was_edited: bool,
    /// Whether someone who left unfinished has been forgotten, to make room.
    has_dropped_leaver: bool,
    /// Where racers stood before the map was edited, until they are back in the race.
    resume_from: HashMap<RacerId, Body>,
}

impl ServerRace {
    pub fn starting_at(start: Tick, format: SeriesFormat) -> Self {
        let is_time_attack = format.mode == GameMode::TimeAttack;
        Self {
            mode: format.mode,
            start,
            is_void: false,
            has_started: false,
            clock: Tick(0),
            shown_tick: Tick(0),
            slots: Vec::new(),
            spans: SpanLogger::default(),
            deadline: is_time_attack.then(|| Tick(format.time_limit.to_ticks())),
            is_in_grace: false,
            finish_times: Vec::new(),
            unplaced: Vec::new(),
            awaits_starter: false,
            bot_lookahead: BOT_LOOKAHEAD,
            was_edited: false,
            has_dropped_leaver: false,
            resume_from: HashMap::new(),
        }
    }

    /// A race on an edited map, whose racers start from where they stood.
    pub fn resuming(
        start: Tick,
        format: SeriesFormat,
        resume_from: HashMap<RacerId, Body>,
    ) -> Self {
        Self {
            resume_from,
            was_edited: true,
            ..Self::starting_at(start, format)
        }
    }

    pub fn is_resuming(&self) -> bool {
        !self.resume_from.is_empty()
    }

    /// The tick that no timeline may pass.
    pub fn limit(&self) -> Tick {
        self.deadline.map_or(self.clock, |end| end.min(self.clock))
    }

    /// Where everyone but the bots stands.
    pub fn bodies(&self) -> HashMap<RacerId, Body> {
        let mut bodies = self.resume_from.clone();
        for slot in self.slots.iter().filter(|slot| !slot.is_bot()) {
            bodies.insert(slot.participant.id, slot.timeline.racer.body);
        }
        bodies
    }

    /// Everyone who has taken part, by slot.
    pub fn participants(&self) -> Vec<&Participant> {
        self.slots.iter().map(|slot| &slot.participant).collect()
    }

    /// Takes an input packet from the racer in this slot.
    pub fn receive(&mut self, index: usize, map: &Map, packet: &InputPacket) {
        let limit = self.limit();
        self.slots[index].receive(map, packet, limit);
        if packet.wants_retry {
            self.retry(index, map, packet.stint);
        }
    }

    pub fn has_finisher(&self) -> bool {
        !self.finish_times.is_empty()
    }

    pub fn placings(&self, course: &Course) -> Vec<Placing> {
        let racers = self.slots.iter().map(RacerSlot::ranked_racer);
        rank(course.map(), course.distances.as_ref(), racers)
    }

    /// The placings as rivals are shown. Those on clean links are then compared at one tick, and not at
    /// whichever their last packets reached.
    pub fn live_placings(&self, course: &Course) -> Vec<Placing> {
        let as_shown = |slot: &RacerSlot| {
            let mut racer = slot.ranked_racer().clone();
            if slot.is_running() && slot.playout.tick() == self.shown_tick {
                (racer.body.position, _) = slot.playout.pose();
            }
            racer
        };
        let racers: Vec<_> = self.slots.iter().map(as_shown).collect();
        rank(course.map(), course.distances.as_ref(), &racers)
    }

    /// Whether the countdown is over. After an edit, it waits for those who were racing to have the
    /// new map.
    pub fn can_start(&self, now: Tick, roster: &Roster) -> bool {
        now >= self.start && self.resume_from.keys().all(|&id| roster.get(id).is_none())
    }

    /// Brings the race's clock level with the room's, and steps the racers.
    ///
    /// In solo play the clock waits for the player's input. Once only bots are left and nobody is
    /// watching, it runs ahead to their finish.
    pub fn advance(
        &mut self,
        now: Tick,
        course: &Course,
        settings: &RoomSettings,
        roster: &Roster,
        output: &mut Vec<RoomOutput>,
    ) {
        if !self.is_time_attack() {
            self.update_time_limit(course, settings, roster);
        }
        self.bot_lookahead.refill();
        for _ in 0..MAX_CLOCK_SPEED {
            let is_held =
                settings.lockstep && self.slots.iter().any(RacerSlot::is_waiting_for_input);
            if is_held {
                self.start = self
                    .start
                    .max(now.saturating_sub(self.clock.0 + MAX_SOLO_BACKLOG_TICKS));
            }
            let is_due = now.since(self.start) > self.clock.0 && !is_held;
            if !(is_due || self.can_run_ahead(roster)) || self.is_over() {
                break;
            }
            self.tick(course, settings, output);
        }
        self.confirm_places(output);
    }

    fn can_run_ahead(&self, roster: &Roster) -> bool {
        !self.is_time_attack()
            && self.only_bots_remain()
            && self.bot_lookahead.is_half_full()
            && !roster.iter().any(|seat| seat.is_spectator)
    }

    fn only_bots_remain(&self) -> bool {
        let is_guest_racing = |slot: &RacerSlot| !slot.is_bot() && slot.can_still_finish();
        !self.awaits_starter && !self.slots.iter().any(is_guest_racing)
    }

    /// Moves the clock on by one tick.
    fn tick(&mut self, course: &Course, settings: &RoomSettings, output: &mut Vec<RoomOutput>) {
        self.clock += 1;
        // In solo play no input is ever late.
        let delay = if settings.lockstep {
            0
        } else {
            RIVAL_DELAY_TICKS
        };
        self.shown_tick = self.clock.saturating_sub(delay);
        let shares_doors = !self.is_time_attack();
        let mut context = StepContext {
            map: course.map(),
            clock: self.clock,
            limit: self.limit(),
            spans: shares_doors.then_some(&mut self.spans),
            bot_lookahead: &mut self.bot_lookahead,
            change_limit: run_recorder::change_limit(self.slots.len()),
            output,
        };
        let mut finishers = Vec::new();
        for (index, slot) in self.slots.iter_mut().enumerate() {
            if slot.advance(&mut context) {
                finishers.push(index);
            }
            slot.playout.advance(self.shown_tick);
        }
        if self.is_time_attack() {
            for index in finishers {
                self.handle_finished_try(index, output);
            }
            self.restart_finished_bots(course.map());
        } else {
            for index in finishers {
                self.handle_finish(index, settings);
            }
        }
    }
}
