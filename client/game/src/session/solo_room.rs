//! A [`SoloRoom`] is a server for one player that needs no threads, for solo play in a browser.
//!
//! It drives the same [`Room`] as a real server does. Its records are the player's best runs alone.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use cubrace_core::digest::Digest;
use cubrace_core::protocol::{
    BestTime, ClientMessage, DEFAULT_ROOM, GhostRecording, Hello, RacerId, ReconnectToken,
    RecordVerdict, ServerMessage,
};
use cubrace_core::standings::DriverKind;
use cubrace_core::time::{duration_to_ticks, seconds};
use cubrace_room::{
    FinishedRace, JoinAttempt, PlaylistEntry, RaceVerdicts, Room, RoomOutput, RoomSettings, RunKind,
};

use super::{ConnectFailure, Transport, TransportEvent, TransportStats};
use crate::replica::UnpackedLevel;

/// The most ticks that are made up after a stall. The race itself waits for the player's inputs.
const MAX_CATCH_UP_TICKS: u64 = seconds(1);

/// The player's best run on each course, by the course's hash.
pub trait BestRunStore {
    fn get(&self, course: Digest) -> Option<Arc<GhostRecording>>;

    /// Stores a run. Returns false if it will be lost when the page closes.
    fn put(&self, course: Digest, run: GhostRecording) -> bool;
}

/// Loads the map at a position of the playlist, which wraps round. None if it does not load.
type MapLoader = Box<dyn FnMut(usize) -> Option<PlaylistEntry>>;

/// A room with its driver, which is also the player's [`Transport`] to it.
pub struct SoloRoom<Store> {
    room: Room,
    load_map: MapLoader,
    bests: Store,
    player: Option<RacerId>,
    /// The platform's time, in ticks, that the room has been run up to.
    run_until: Option<u64>,
    events: VecDeque<TransportEvent>,
}

impl<Store: BestRunStore> SoloRoom<Store> {
    pub fn new(first: PlaylistEntry, load_map: MapLoader, bots: usize, bests: Store) -> Self {
        let settings = RoomSettings {
            bots,
            lockstep: true,
            ..RoomSettings::default()
        };
        Self {
            room: Room::new(DEFAULT_ROOM.into(), settings, first),
            load_map,
            bests,
            player: None,
            run_until: None,
            events: VecDeque::new(),
        }
    }

    /// Runs the ticks that are due by `now`.
    pub fn advance(&mut self, now: Duration) {
        let now = duration_to_ticks(now);
        let due = now.saturating_sub(self.run_until.unwrap_or(now));
        self.run_until = Some(now);
        for _ in 0..due.min(MAX_CATCH_UP_TICKS) {
            self.room.tick();
            self.carry_out_output();
        }
    }

    pub fn poll_event(&mut self) -> Option<TransportEvent> {
        self.events.pop_front()
    }

    /// Ends a race that has a time to save, and saves it. Call it before the player leaves.
    pub fn shut_down(&mut self) {
        self.room.prepare_shutdown();
        self.carry_out_output();
    }

    fn carry_out_output(&mut self) {
        loop {
            let outputs = self.room.take_output();
            if outputs.is_empty() {
                return;
            }
            for output in outputs {
                self.carry_out_one(output);
            }
        }
    }

    fn carry_out_one(&mut self, output: RoomOutput) {
        match output {
            RoomOutput::Message(id, message) if Some(id) == self.player => self.deliver(message),
            RoomOutput::Broadcast(_, message) => self.deliver(message),
            RoomOutput::Disconnect(_, reason) => self.deliver(ServerMessage::Disconnect(reason)),
            RoomOutput::Datagram(_, bytes) => self
                .events
                .push_back(TransportEvent::Datagram(bytes.into())),
            RoomOutput::SendLevel(_, course) => {
                self.events
                    .push_back(TransportEvent::LocalLevel(UnpackedLevel::from(&*course)));
            }
            RoomOutput::SendGhosts { round, course, .. } => {
                let own = self.bests.get(course);
                self.deliver(ServerMessage::Ghosts {
                    round,
                    record: own.clone(),
                    own,
                });
            }
            RoomOutput::LoadMap { position } => self.room.map_loaded((self.load_map)(position)),
            RoomOutput::StoreResults(race) => {
                let verdicts = self.verify_and_store(&race);
                self.room.publish_results(verdicts);
            }
            RoomOutput::Message(..)
            | RoomOutput::PreloadMap { .. }
            | RoomOutput::LoadCandidates { .. }
            | RoomOutput::Ban { .. }
            | RoomOutput::SeatFreed(_)
            | RoomOutput::RoundOpened
            | RoomOutput::Log(_) => {}
        }
    }

    fn deliver(&mut self, message: ServerMessage) {
        self.events.push_back(TransportEvent::Message(message));
    }

    /// Verifies the race, and keeps the player's run if it is their best.
    fn verify_and_store(&self, race: &FinishedRace) -> RaceVerdicts {
        let course = race.course.digest;
        let mut verdicts = race.verify();
        for &(racer, time, kind) in &verdicts.runs {
            let entrant = &race.recording.racers[racer];
            let is_best = entrant.profile.driver == DriverKind::Person
                && self.bests.get(course).is_none_or(|best| time < best.time);
            let verdict = if kind == RunKind::Assisted {
                RecordVerdict::Assisted
            } else if !is_best {
                RecordVerdict::Stored
            } else {
                let run = GhostRecording {
                    name: entrant.profile.name.clone(),
                    time,
                    track: entrant.track.clone(),
                };
                if self.bests.put(course, run) {
                    RecordVerdict::PersonalBest
                } else {
                    RecordVerdict::NotSaved
                }
            };
            verdicts.verdicts[racer] = Some(verdict);
        }
        if let Some(best) = self.bests.get(course) {
            verdicts.records.push(BestTime {
                name: best.name.clone(),
                time: best.time,
            });
        }
        verdicts
    }
}

impl<Store: BestRunStore> Transport for SoloRoom<Store> {
    fn connect(&mut self, hello: Hello, _timeout: Duration) {
        // With one player, neither the key nor the token tells anyone apart.
        let attempt = JoinAttempt {
            hello,
            key: Digest([0; 32]),
            token: ReconnectToken([0; 16]),
            is_host: true,
        };
        match self.room.join(attempt, Ok(())) {
            Ok(id) => {
                self.player = Some(id);
                self.events.push_back(TransportEvent::Connected);
                self.carry_out_output();
            }
            Err(reason) => {
                self.events
                    .push_back(TransportEvent::ConnectFailed(ConnectFailure::Refused(
                        reason,
                    )))
            }
        }
    }

    fn send_reliable(&mut self, message: ClientMessage) {
        if let Some(id) = self.player {
            self.room.receive(id, message);
            self.carry_out_output();
        }
    }

    fn send_datagram(&mut self, bytes: Vec<u8>) {
        if let Some(id) = self.player {
            self.room.receive_datagram(id, &bytes);
        }
    }

    fn close(&mut self) {
        self.player = None;
        self.events.clear();
    }

    fn stats(&self) -> TransportStats {
        TransportStats::local()
    }
}
