//! The [`Room`]'s state, and its tick. The other modules add its methods, one topic each.

use std::sync::Arc;

use cubrace_core::mode::SeriesFormat;
use cubrace_core::protocol::{
    LobbyStatus, RaceResults, RoundId, ServerMessage, TICKS_PER_SNAPSHOT,
};
use cubrace_core::time::Tick;

use crate::announcements::{announce_start, announce_timeline};
use crate::course::Course;
use crate::exploration::Exploration;
use crate::moderation::Moderation;
use crate::race::ServerRace;
use crate::roster::Roster;
use crate::rotation::Rotation;
use crate::vote::OpenVote;
use crate::{FinishedRace, PlaylistEntry, RoomEvent, RoomOutput, RoomSettings, Series};

/// A group of racers who race the same maps together.
pub struct Room {
    pub(crate) name: String,
    pub(crate) settings: RoomSettings,
    /// The ticks since the room opened.
    pub(crate) now: Tick,
    pub(crate) roster: Roster,
    pub(crate) rotation: Rotation,
    pub(crate) round: RoundId,
    pub(crate) phase: Phase,
    /// Whether the lobby waits for the host or an admin to start the race.
    pub(crate) is_held: bool,
    /// Whether to go on as soon as possible, without waiting for anyone to be ready.
    pub(crate) is_start_requested: bool,
    /// Since when the lobby has been open, with someone ready.
    pub(crate) ready_since: Option<Tick>,
    /// The latest results, for anyone who was away when they were announced.
    pub(crate) last_results: Option<Arc<RaceResults>>,
    /// The format of a series that has been requested, and begins with the next round.
    pub(crate) next_format: Option<SeriesFormat>,
    /// Whether the room has reopened in the middle of a series, and is yet to race.
    pub(crate) is_resuming_series: bool,
    pub(crate) vote: Option<OpenVote>,
    pub(crate) moderation: Moderation,
    pub(crate) exploration: Exploration,
    pub(crate) output: Vec<RoomOutput>,
}

/// Where a room is in its round.
pub(crate) enum Phase {
    /// Waiting for racers to be ready. It holds the status that they were last told.
    Lobby(LobbyStatus),
    /// The countdown and the race.
    Racing(Box<ServerRace>),
    /// The race is over, and its times are being checked and saved.
    Verifying(Arc<FinishedRace>),
    /// The results, if there was a race, and the wait for the next map.
    Intermission { until: Tick },
}

/// What a room keeps when it closes, so that it can open again where it left off.
#[derive(Default)]
pub struct SavedRoom {
    /// The playlist position to load for its first round.
    pub position: usize,
    /// A map that was asked for out of turn, and comes before that one.
    pub requested: Option<PlaylistEntry>,
    pub is_held: bool,
    /// None to begin one, in the format of the settings.
    pub series: Option<Series>,
    /// None to follow the settings.
    pub offers_vote: Option<bool>,
}

impl Room {
    /// A fresh room, in the lobby of `first`.
    pub fn new(name: String, settings: RoomSettings, first: PlaylistEntry) -> Self {
        Self::reopen(name, settings, first, SavedRoom::default())
    }

    /// A room that carries on from [`Self::close`]. `first` is the map at [`SavedRoom::position`].
    pub fn reopen(
        name: String,
        mut settings: RoomSettings,
        first: PlaylistEntry,
        saved: SavedRoom,
    ) -> Self {
        settings.offers_vote = saved.offers_vote.unwrap_or(settings.offers_vote);
        let series = match saved.series {
            Some(series) if series.is_over => Series::new(series.format),
            Some(series) => series,
            None => Series::new(settings.format),
        };
        Self {
            name,
            is_resuming_series: series.races > 0,
            roster: Roster::new(settings.bots, series),
            rotation: Rotation::new(first, saved.requested),
            settings,
            now: Tick(0),
            round: RoundId(1),
            phase: Phase::Lobby(LobbyStatus::default()),
            is_held: saved.is_held,
            is_start_requested: false,
            ready_since: None,
            last_results: None,
            next_format: None,
            vote: None,
            moderation: Moderation::default(),
            exploration: Exploration::default(),
            output: Vec::new(),
        }
    }

    pub fn close(mut self) -> SavedRoom {
        self.begin_series_if_due();
        let is_current_raced = matches!(self.phase, Phase::Intermission { .. });
        SavedRoom {
            position: self.rotation.upcoming().position,
            requested: self.rotation.unraced_request(is_current_raced),
            is_held: self.is_held,
            series: Some(self.roster.series),
            offers_vote: Some(self.settings.offers_vote),
        }
    }

    /// The map of the current round.
    pub fn course(&self) -> &Arc<Course> {
        &self.rotation.current().course
    }

    /// Takes everything that the room has asked for since the last call.
    pub fn take_output(&mut self) -> Vec<RoomOutput> {
        std::mem::take(&mut self.output)
    }

    /// Whether a race is on, or its times are yet to be saved.
    pub fn is_busy(&self) -> bool {
        matches!(self.phase, Phase::Racing(_) | Phase::Verifying(_))
    }

    /// Whether it is waiting for the answer to [`RoomOutput::StoreResults`].
    pub fn is_verifying(&self) -> bool {
        matches!(self.phase, Phase::Verifying(_))
    }

    /// Advances the room by one tick. Call it 60 times a second.
    pub fn tick(&mut self) {
        self.now += 1;
        self.free_abandoned_seats();
        match self.phase {
            Phase::Lobby(announced) => self.tick_lobby(announced),
            Phase::Racing(_) => self.tick_race(),
            Phase::Verifying(_) => {}
            Phase::Intermission { until } => self.tick_intermission(until),
        }
        self.announce_roster_changes();
        self.announce_votes();
        self.offer_next_level();
        self.send_snapshots();
    }

    /// Ends a race that has any time to save, as it stands. Call it before a shutdown.
    pub fn prepare_shutdown(&mut self) {
        if matches!(&self.phase, Phase::Racing(race) if race.has_finisher()) {
            self.end_race();
        }
    }

    pub(crate) fn tick_race(&mut self) {
        let Phase::Racing(race) = &mut self.phase else {
            return;
        };
        let course = &self.rotation.current().course;
        race.admit(course, &mut self.roster, self.round);
        if !self.roster.has_guests() {
            if race.has_started {
                self.cut_race_short();
            } else {
                self.open_round(Phase::Lobby(LobbyStatus::default()));
            }
            return;
        }
        if !race.has_started && race.can_start(self.now, &self.roster) {
            race.has_started = true;
            let event = RoomEvent::Start {
                map: course.name.clone(),
                racers: race.slots.len(),
            };
            self.output.push(RoomOutput::Log(event));
        }
        for seat in self.roster.iter_mut() {
            if seat.has_turn(self.now, TICKS_PER_SNAPSHOT) {
                announce_timeline(race, seat, self.now, &mut self.output);
            }
            if race.has_started {
                announce_start(race, seat, &mut self.output);
            }
        }
        if !race.has_started {
            return;
        }
        race.advance(
            self.now,
            course,
            &self.settings,
            &self.roster,
            &mut self.output,
        );
        self.exploration.update(race);
        if race.is_over() {
            self.end_race();
        } else {
            self.announce_live_standings();
        }
    }

    /// Ends a race before its time. If nobody has finished, it does not count in the series.
    pub(crate) fn cut_race_short(&mut self) {
        if let Phase::Racing(race) = &mut self.phase {
            race.is_void = !race.has_finisher();
        }
        self.end_race();
    }

    /// Ends the race as it stands, scores it, and asks for it to be stored.
    pub(crate) fn end_race(&mut self) {
        let Phase::Racing(race) = &mut self.phase else {
            return;
        };
        let course = &self.rotation.current().course;
        let finished = Arc::new(race.finish(course, &mut self.roster.series));
        self.output.push(RoomOutput::StoreResults(finished.clone()));
        self.phase = Phase::Verifying(finished);
        self.roster.clear_ready_marks();
    }

    /// Sends a message to everyone who is connected.
    pub(crate) fn broadcast(&mut self, message: ServerMessage) {
        self.output
            .push(RoomOutput::Broadcast(self.roster.connected_ids(), message));
    }
}
