//! The [`Rig`] drives a real [`Room`] and real [`ClientSession`]s on virtual time. It stands in for
//! both programs' I/O, and for the network between them, and has no policy of its own.

mod client;
mod transport;

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use cubrace_core::digest::Digest;
use cubrace_core::map::Level;
use cubrace_core::mode::SeriesFormat;
use cubrace_core::protocol::{
    ClientMessage, Hello, RaceResults, RacerId, ReconnectToken, ServerMessage, Snapshot,
};
use cubrace_core::standings::DriverKind;
use cubrace_core::time::{Tick, seconds};
use cubrace_core::{autopilot, codec, cub, solver};
use cubrace_game::replica::GhostChoice;
use cubrace_game::session::{ClientSession, ConnectFailure, HarnessOptions, Pilot, Script};
use cubrace_game::view::RaceView;
use cubrace_room::course::Course;
use cubrace_room::{
    FinishedRace, JoinAttempt, PlaylistEntry, Room, RoomEvent, RoomOutput, RoomSettings, SavedRoom,
    VoteCandidate,
};
use cubrace_service::config::ServerConfig;
use cubrace_service::records::{RecordStore, SeriesKey};

use crate::bad_link::{Packet, Quality};
use client::Client;
use transport::{Downstream, VirtualTransport};

/// How long [`Rig::run_until`] waits before it fails the test.
const TIMEOUT_TICKS: u64 = seconds(700);

/// The course of a sketched map.
pub fn course(text: &str) -> Arc<Course> {
    named_course("sketch", text)
}

pub fn named_course(name: &str, text: &str) -> Arc<Course> {
    let solver::SolvedMap { map, route } = solver::solve(cub::sketch(text)).unwrap();
    let par = route
        .as_ref()
        .and_then(|route| autopilot::par_time(&map, route));
    let level = Level::new(map, Vec::new()).unwrap();
    Arc::new(Course::new(name.into(), level, route, par))
}

/// A map that is in no playlist.
pub fn lone_entry(course: Arc<Course>) -> PlaylistEntry {
    PlaylistEntry::in_list(&[course], 0)
}

pub fn script(text: &str) -> Pilot {
    Pilot::Script(Script::parse(text).unwrap())
}

/// A server's default settings, but with a one-second countdown.
pub fn settings(min_racers: usize) -> RoomSettings {
    RoomSettings {
        min_racers,
        countdown_ticks: seconds(1),
        ..ServerConfig::default().room_settings(false)
    }
}

fn series_key(configured: SeriesFormat) -> SeriesKey {
    SeriesKey {
        game: "rig".into(),
        room: "main".into(),
        configured,
    }
}

pub struct Rig {
    pub room: Room,
    pub clients: Vec<Client>,
    /// The results of each race, as the server announced them.
    pub results: Vec<Arc<RaceResults>>,
    /// The same races, with their recordings.
    pub races: Vec<Arc<FinishedRace>>,
    pub records: Option<RecordStore>,
    /// The names of those whom the host has banned.
    pub banned: Vec<String>,
    /// The server's playlist.
    pub courses: Vec<Arc<Course>>,
    /// How many ticks the server takes to load a map.
    pub map_load_ticks: u64,
    /// Whether the server hangs up on every attempt to connect.
    pub hangs_up: bool,
    pub tick: Tick,
    /// The playlist position that is being loaded, and when it will be done.
    map_load: Option<(usize, Tick)>,
    /// The index of the client that was last given each id.
    client_indices: HashMap<RacerId, usize>,
    /// In solo play the server is in the client's process, and hands levels over as they are.
    is_solo: bool,
    seed: u64,
}

impl Rig {
    pub fn new(map: &str, settings: RoomSettings, seed: u64) -> Self {
        Self::with_playlist(vec![course(map)], settings, seed)
    }

    pub fn with_playlist(courses: Vec<Arc<Course>>, settings: RoomSettings, seed: u64) -> Self {
        Self {
            is_solo: settings.lockstep,
            room: Room::new("main".into(), settings, PlaylistEntry::in_list(&courses, 0)),
            clients: Vec::new(),
            results: Vec::new(),
            races: Vec::new(),
            records: None,
            banned: Vec::new(),
            client_indices: HashMap::new(),
            courses,
            map_load_ticks: 0,
            hangs_up: false,
            tick: Tick(0),
            map_load: None,
            seed,
        }
    }

    /// Keeps records, in a folder that lasts as long as what is returned.
    pub fn keep_records(&mut self) -> tempfile::TempDir {
        let folder = tempfile::tempdir().unwrap();
        self.records = Some(RecordStore::open(folder.path()).unwrap());
        folder
    }

    pub fn now(&self) -> Duration {
        Duration::from_secs_f64(self.tick.as_seconds())
    }

    /// Adds a client that stays for every race, and returns its index. The first is the host. A person
    /// has to say that they are ready; the rest do so by themselves.
    pub fn join(&mut self, pilot: Pilot, quality: Quality) -> usize {
        self.join_as(pilot, quality, |_| {})
    }

    /// As [`Self::join`], with changes to the request to join.
    pub fn join_as(
        &mut self,
        pilot: Pilot,
        quality: Quality,
        adjust: impl FnOnce(&mut Hello),
    ) -> usize {
        let options = HarnessOptions {
            pilot,
            headless: false,
            races: Some(u32::MAX),
        };
        self.add_client(options, quality, adjust)
    }

    /// Adds a client that is always ready, and that the room takes for a person of this name.
    pub fn join_as_person(&mut self, name: &str, pilot: Pilot, quality: Quality) -> usize {
        let options = HarnessOptions {
            pilot,
            headless: true,
            races: Some(u32::MAX),
        };
        self.add_client(options, quality, |hello| {
            hello.name = name.into();
            hello.driver = DriverKind::Person;
        })
    }

    /// Kills the server, and starts another on its records. Every client's network is left down.
    pub fn restart_server(&mut self, settings: RoomSettings) {
        for index in 0..self.clients.len() {
            self.start_outage(index);
        }
        let key = series_key(settings.format);
        let saved = SavedRoom {
            series: self
                .records
                .as_ref()
                .unwrap()
                .unfinished_series(&key)
                .unwrap(),
            ..SavedRoom::default()
        };
        let first = PlaylistEntry::in_list(&self.courses, 0);
        self.room = Room::reopen("main".into(), settings, first, saved);
        self.map_load = None;
    }

    /// Adds a client that leaves after this many races, or with None, at the end of its script.
    pub fn join_for(&mut self, races: Option<u32>, pilot: Pilot, quality: Quality) -> usize {
        let options = HarnessOptions {
            pilot,
            headless: false,
            races,
        };
        self.add_client(options, quality, |_| {})
    }

    fn add_client(
        &mut self,
        options: HarnessOptions,
        quality: Quality,
        adjust: impl FnOnce(&mut Hello),
    ) -> usize {
        let index = self.clients.len();
        let mut hello = Hello::new(&format!("racer {index}"), options.pilot.driver());
        adjust(&mut hello);
        let seed = self.seed << 20 | (index as u64) << 1;
        let mut transport = VirtualTransport::new(quality, seed);
        transport.now = self.now();
        let session = ClientSession::new(hello, GhostChoice::default(), options);
        let clock_skew = Duration::from_millis(seed.wrapping_mul(7919) % 100_000);
        self.clients
            .push(Client::new(session, transport, clock_skew));
        self.clients[index].start();
        self.serve_connection(index);
        self.clients[index].handle_events();
        index
    }

    /// Has so many racers enter the race that is on, and leave at once.
    pub fn add_leavers(&mut self, count: u128) {
        let round = self.view(0).round.unwrap().id;
        for visitor in 0..count {
            let bytes = visitor.to_le_bytes();
            let attempt = JoinAttempt {
                hello: Hello::new("visitor", DriverKind::Script),
                key: Digest::of(&bytes),
                token: ReconnectToken(bytes),
                is_host: false,
            };
            let id = self.room.join(attempt, Ok(())).unwrap();
            self.room.receive(id, ClientMessage::Loaded(round));
            self.run_for(1);
            self.room.receive(id, ClientMessage::Leave);
        }
    }

    /// Takes a client's network down. Both ends notice at once.
    pub fn start_outage(&mut self, index: usize) {
        let transport = &mut self.clients[index].transport;
        transport.is_in_outage = true;
        transport.lose_connection();
        self.serve_connection(index);
    }

    /// Brings a client's network back. Reconnecting is up to its session.
    pub fn end_outage(&mut self, index: usize) {
        self.clients[index].transport.is_in_outage = false;
    }

    pub fn set_quality(&mut self, index: usize, quality: Quality) {
        let transport = &mut self.clients[index].transport;
        transport.up.quality = quality;
        transport.down.quality = quality;
    }

    pub fn run_for(&mut self, ticks: u64) -> &mut Self {
        for _ in 0..ticks {
            self.step();
        }
        self
    }

    #[track_caller]
    pub fn run_until(&mut self, mut condition: impl FnMut(&Self) -> bool) -> &mut Self {
        let deadline = self.tick + TIMEOUT_TICKS;
        while !condition(self) {
            assert!(self.tick < deadline, "seed {}: timed out", self.seed);
            self.step();
        }
        self
    }

    #[track_caller]
    pub fn run_until_racing(&mut self) -> &mut Self {
        self.run_until(|rig| rig.clients.iter().any(Client::is_racing))
    }

    /// Runs until a client's session ends, and returns the ticks that that took.
    #[track_caller]
    pub fn run_until_ended(&mut self, index: usize) -> u64 {
        let start = self.tick;
        self.run_until(|rig| rig.clients[index].end.is_some());
        self.tick.since(start)
    }

    /// Runs until the first race's results have reached everyone who is still there, and returns them.
    #[track_caller]
    pub fn run_until_results(&mut self) -> Arc<RaceResults> {
        let has_them = |client: &Client| client.id.is_none() || client.results().next().is_some();
        self.run_until(|rig| !rig.results.is_empty() && rig.clients.iter().all(has_them));
        self.results[0].clone()
    }

    pub fn view(&mut self, index: usize) -> RaceView {
        let now = self.clients[index].now();
        let replica = &mut self.clients[index].session.replica;
        replica.advance(now);
        replica.view(now)
    }

    /// One tick: the server receives, ticks and sends, and then each client runs.
    fn step(&mut self) {
        self.tick += 1;
        let now = self.now();
        for index in 0..self.clients.len() {
            self.clients[index].transport.now = now;
            self.clients[index].transport.time_out_if_silent();
            self.serve_connection(index);
        }
        for client in &mut self.clients {
            while let Some(id) = client.id
                && let Some((_, packet)) = client.transport.up.receive(now)
            {
                match packet {
                    Packet::Datagram(bytes) => self.room.receive_datagram(id, &bytes),
                    Packet::Stream(message) => self.room.receive(id, message),
                }
            }
        }
        self.room.tick();
        for output in self.room.take_output() {
            self.carry_out(output);
        }
        if let Some((position, _)) = self.map_load.take_if(|(_, done_at)| *done_at <= self.tick) {
            let entry = PlaylistEntry::in_list(&self.courses, position);
            self.room.map_loaded(Some(entry));
        }
        for client in &mut self.clients {
            if !client.is_stalled && client.end.is_none() {
                client.step();
            }
        }
    }

    /// Tells the room if a client's connection has gone, and answers its attempt to make one.
    fn serve_connection(&mut self, index: usize) {
        let client = &mut self.clients[index];
        if !client.transport.is_connected
            && let Some(id) = client.id.take()
        {
            self.room.disconnect(id);
        }
        let Some(hello) = client.transport.take_hello() else {
            return;
        };
        if self.hangs_up {
            client.transport.fail_attempt(ConnectFailure::NoAnswer);
            return;
        }
        let attempt = JoinAttempt {
            key: Digest::of(hello.name.as_bytes()),
            hello,
            token: ReconnectToken((u128::from(self.tick.0) << 64 | index as u128).to_le_bytes()),
            is_host: index == 0,
        };
        match self.room.join(attempt, Ok(())) {
            Ok(id) => {
                client.id = Some(id);
                self.client_indices.insert(id, index);
                client.transport.accept_attempt();
            }
            Err(reason) => client
                .transport
                .fail_attempt(ConnectFailure::Refused(reason)),
        }
    }

    fn carry_out(&mut self, output: RoomOutput) {
        match output {
            RoomOutput::Message(id, message) => self.send_message(id, &message),
            RoomOutput::Broadcast(ids, message) => {
                for id in ids {
                    self.send_message(id, &message);
                }
            }
            RoomOutput::Datagram(id, bytes) => {
                assert!(bytes.len() <= Snapshot::MAX_BYTES);
                let now = self.now();
                if let Some(client) = self.client_with(id) {
                    client.transport.down.send_datagram(now, bytes);
                }
            }
            RoomOutput::SendLevel(id, course) if self.is_solo => {
                self.send(id, Downstream::LocalLevel(course));
            }
            RoomOutput::SendLevel(id, course) => {
                self.send(id, Downstream::Level(course.package.clone()));
            }
            RoomOutput::Disconnect(id, reason) => {
                self.send_message(id, &ServerMessage::Disconnect(reason));
                if let Some(client) = self.client_with(id) {
                    client.id = None;
                }
            }
            RoomOutput::SendGhosts {
                to,
                key,
                round,
                course,
            } => {
                let ghost = |key| {
                    let records = self.records.as_ref()?;
                    records.ghost(course, key).unwrap().map(Arc::new)
                };
                let own = ghost(Some(key));
                let record = ghost(None);
                self.send_message(to, &ServerMessage::Ghosts { round, own, record });
            }
            RoomOutput::LoadMap { position } => {
                assert!(self.map_load.is_none(), "two map loads at once");
                self.map_load = Some((position, self.tick + self.map_load_ticks));
            }
            RoomOutput::LoadCandidates { position } => {
                let candidate = |position| VoteCandidate {
                    entry: PlaylistEntry::in_list(&self.courses, position),
                    picture: Vec::new(),
                };
                let positions = position..position + self.courses.len().min(3);
                self.room
                    .candidates_loaded(positions.map(candidate).collect());
            }
            RoomOutput::Ban { name, .. } => self.banned.push(name),
            RoomOutput::PreloadMap { position } => {
                let course = PlaylistEntry::in_list(&self.courses, position).course;
                self.room.map_preloaded(position, Some(course));
            }
            RoomOutput::StoreResults(race) => {
                let mut verdicts = race.verify();
                if let Some(records) = &mut self.records {
                    records.store_race(
                        &race,
                        Some(&series_key(race.scores.series.format)),
                        &mut verdicts,
                    );
                }
                self.room.publish_results(verdicts);
                self.races.push(race);
            }
            RoomOutput::Log(RoomEvent::Results { results, .. }) => self.results.push(results),
            RoomOutput::Log(_) | RoomOutput::RoundOpened | RoomOutput::SeatFreed(_) => {}
        }
    }

    fn client_with(&mut self, id: RacerId) -> Option<&mut Client> {
        let client = &mut self.clients[*self.client_indices.get(&id)?];
        (client.id == Some(id)).then_some(client)
    }

    pub fn send_message(&mut self, id: RacerId, message: &ServerMessage) {
        self.send(id, Downstream::Message(codec::encode(message)));
    }

    fn send(&mut self, id: RacerId, payload: Downstream) {
        let now = self.now();
        if let Some(client) = self.client_with(id) {
            client.transport.down.send(now, payload);
        }
    }
}
