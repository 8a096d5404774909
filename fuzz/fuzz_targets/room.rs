//! Any sequence of joins, leaves, messages and inputs leaves a room sound: its snapshots fit, its
//! seats add up, and each race's recording gives the places that it announced.

#![no_main]

mod yard;

use std::collections::HashSet;

use cubrace_core::codec;
use cubrace_core::digest::Digest;
use cubrace_core::geometry::Heading;
use cubrace_core::mode::{GameMode, SeriesFormat};
use cubrace_core::protocol::{
    ClientMessage, Hello, InputPacket, RacerId, ReconnectToken, RoundId, ServerMessage, Snapshot,
};
use cubrace_core::sim::{Buttons, Input, OneShotAction, TimelineInput};
use cubrace_core::standings::DriverKind;
use cubrace_core::time::{Millis, Tick};
use cubrace_room::{JoinAttempt, Room, RoomOutput, RoomSettings, VoteCandidate};
use libfuzzer_sys::arbitrary::{self, Arbitrary};

use yard::{YARD, entry};

#[derive(Arbitrary, Debug)]
enum Step {
    Join {
        key: u8,
        returns: bool,
        spectator: bool,
        is_host: bool,
    },
    Disconnect(u8),
    Load(u8),
    Message(u8, Vec<u8>),
    Datagram(u8, Vec<u8>),
    Run {
        who: u8,
        first: u8,
        heading: u16,
        action: Option<bool>,
        spans_seen: u8,
    },
    Wait(u8),
    EditMap,
    FinishLoad {
        succeeds: bool,
    },
    RequestMap,
}

struct Harness {
    room: Room,
    round: RoundId,
    seated: HashSet<RacerId>,
    /// The position that the room has asked for, until a step answers.
    pending_load: Option<usize>,
}

impl Harness {
    fn take(&mut self, step: Step) {
        let id = |who: u8| RacerId(u16::from(who % 8));
        match step {
            Step::Join {
                key,
                returns,
                spectator,
                is_host,
            } => {
                let token = ReconnectToken([key % 4; 16]);
                let driver = DriverKind::ALL[usize::from(key) % DriverKind::ALL.len()];
                let hello = Hello {
                    spectator,
                    token: returns.then_some(token),
                    ..Hello::new("twin", driver)
                };
                let attempt = JoinAttempt {
                    hello,
                    key: Digest([key % 4; 32]),
                    token,
                    is_host,
                };
                self.seated.extend(self.room.join(attempt, Ok(())));
            }
            // The server passes on only what comes from someone that it seated.
            Step::Disconnect(who)
            | Step::Load(who)
            | Step::Message(who, _)
            | Step::Datagram(who, _)
            | Step::Run { who, .. }
                if !self.seated.contains(&id(who)) => {}
            Step::Disconnect(who) => self.room.disconnect(id(who)),
            Step::Load(who) => {
                self.room
                    .receive(id(who), ClientMessage::Loaded(self.round));
                self.room.receive(id(who), ClientMessage::Ready(true));
            }
            Step::Message(who, bytes) => {
                if let Ok(message) = codec::decode::<_, { ClientMessage::MAX_BYTES }>(&bytes) {
                    self.room.receive(id(who), message);
                }
            }
            Step::Datagram(who, bytes) => self.room.receive_datagram(id(who), &bytes),
            Step::Run {
                who,
                first,
                heading,
                action,
                spans_seen,
            } => {
                let action = action.map(|opens| {
                    if opens {
                        OneShotAction::Open
                    } else {
                        OneShotAction::Respawn
                    }
                });
                let input = TimelineInput {
                    input: Input {
                        action,
                        ..Input::holding(Buttons::FORWARD, Heading(heading))
                    },
                    spans_seen: spans_seen.into(),
                };
                let inputs = vec![input; 40];
                let packet = InputPacket {
                    round: self.round,
                    first_tick: Tick(first.into()),
                    wants_retry: first % 8 == 7,
                    inputs,
                    ..Default::default()
                };
                self.room.receive_datagram(id(who), &packet.encode());
            }
            Step::Wait(ticks) => (0..ticks).for_each(|_| self.room.tick()),
            Step::EditMap => self.room.map_edited(entry(0)),
            Step::FinishLoad { succeeds } => {
                if let Some(position) = self.pending_load.take() {
                    self.room.map_loaded(succeeds.then(|| entry(position)));
                }
            }
            Step::RequestMap => self.room.play_next(entry(0)),
        }
        self.room
            .take_output()
            .into_iter()
            .for_each(|output| self.check(output));
        assert_eq!(
            self.room
                .guests()
                .map(|guest| guest.id)
                .collect::<HashSet<_>>(),
            self.seated
        );
        drop(self.room.overview());
    }

    fn check(&mut self, output: RoomOutput) {
        match output {
            RoomOutput::Datagram(_, bytes) => assert!(bytes.len() <= Snapshot::MAX_BYTES),
            RoomOutput::Message(_, ServerMessage::Round(round)) => self.round = round.id,
            RoomOutput::SeatFreed(id) => _ = self.seated.remove(&id),
            RoomOutput::LoadMap { position } => self.pending_load = Some(position),
            RoomOutput::LoadCandidates { position } => {
                let candidate = |position| VoteCandidate {
                    entry: entry(position),
                    picture: Vec::new(),
                };
                self.room
                    .candidates_loaded((position..position + 3).map(candidate).collect());
            }
            RoomOutput::StoreResults(race) => {
                if race.is_replayable {
                    let placings = race
                        .recording
                        .resimulate(YARD.map(), YARD.distances.as_ref());
                    assert_eq!(placings.as_deref(), Some(race.placings()));
                }
                self.room.publish_results(race.verify());
            }
            _ => {}
        }
    }
}

libfuzzer_sys::fuzz_target!(|input: (bool, bool, u8, Vec<Step>)| {
    let (has_bot, lockstep, mode, steps) = input;
    let settings = RoomSettings {
        countdown_ticks: 0,
        grace_ticks: 60,
        bots: has_bot.into(),
        format: SeriesFormat {
            mode: GameMode::ALL[usize::from(mode) % GameMode::ALL.len()],
            races: 2,
            time_limit: Millis(5000),
        },
        offers_vote: mode >= 128,
        min_racers: 1,
        lockstep,
    };
    let room = Room::new("main".into(), settings, entry(0));
    let mut harness = Harness {
        room,
        round: RoundId::default(),
        seated: HashSet::new(),
        pending_load: None,
    };
    steps
        .into_iter()
        .take(200)
        .for_each(|step| harness.take(step));
});
