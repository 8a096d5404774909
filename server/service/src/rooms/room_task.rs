//! The tokio driver of a [`Room`]: its clock, its members' connections and its background jobs. A panic
//! here ends this room and nothing else.

use std::collections::HashMap;
use std::net::IpAddr;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Duration;

use cubrace_core::digest::Digest;
use cubrace_core::protocol::{DEFAULT_ROOM, DisconnectReason, RacerId};
use cubrace_native::net::frames::frame;
use cubrace_room::{JoinAttempt, Room, RoomEvent, RoomOutput, Series};
use parking_lot::Mutex;
use tokio::sync::{mpsc, oneshot};
use tokio::task::spawn_blocking;
use tokio::time::{Instant, MissedTickBehavior, interval, sleep_until};
use tracing::error;

use super::background_jobs::{BackgroundJobs, JobResult};
use super::connection::{PeerId, PeerSender};
use super::handle::{RoomCommand, RoomHandle};
use super::log::log_event;
use super::tick_timer::TickTimer;
use super::{ReliableMessage, RoomManager};
use crate::admin::Ban;
use crate::connection_limiter::Permit;
use crate::records::RecordStore;

/// Datagrams read from one client each tick. An honest one sends at most one every other tick, though a link
/// can bunch them up. The rest wait in a small buffer, from which the oldest are dropped.
const MAX_DATAGRAMS_PER_TICK: usize = 8;
/// How often a watched map's files are checked: so that an edit seems to show as it is saved.
const FILE_WATCH_INTERVAL: Duration = Duration::from_millis(250);

type CommandReceiver = mpsc::UnboundedReceiver<RoomCommand>;

/// A room, with what its task keeps to drive it.
pub struct RoomTask {
    pub room: Room,
    manager: Arc<RoomManager>,
    name: String,
    jobs: BackgroundJobs,
    /// Each seat's share of the server's limits.
    permits: HashMap<RacerId, Permit>,
    /// Each connected member's current connection.
    peers: HashMap<RacerId, (PeerId, PeerSender)>,
    racer_of_peer: HashMap<PeerId, RacerId>,
    last_peer: PeerId,
}

/// Starts the task of a room, which first loads its map.
pub(super) fn spawn(manager: Arc<RoomManager>, name: String) -> RoomHandle {
    let (sender, commands) = mpsc::unbounded_channel();
    let handle = RoomHandle {
        commands: sender,
        last_tick: Arc::default(),
    };
    let failed_rooms = manager.metrics.failed_rooms.clone();
    let room = name.clone();
    let last_tick = handle.last_tick.clone();
    let task = tokio::spawn(async move {
        match RoomTask::open(manager, name).await {
            Some(task) => task.run(commands, &last_tick).await,
            None => refuse_joins(commands).await,
        }
    });
    tokio::spawn(async move {
        if task.await.is_err_and(|error| error.is_panic()) {
            failed_rooms.inc();
            error!(room, "the room closed after a panic");
        }
    });
    handle
}

/// The series that a room was in before the server was restarted, if any. It opens the file for itself, so
/// that it creates none, and waits for no other room's results.
async fn load_series(manager: &RoomManager, room: &str) -> Option<Series> {
    let key = manager.series_key(room)?;
    let data = manager.config.data_dir.clone();
    let read = move || {
        RecordStore::open_existing(&data)
            .ok()??
            .unfinished_series(&key)
            .ok()?
    };
    spawn_blocking(read).await.ok()?
}

/// Answers those who are waiting for a room that has no map.
async fn refuse_joins(mut commands: CommandReceiver) {
    commands.close();
    while let Some(command) = commands.recv().await {
        if let RoomCommand::Join { reply, .. } = command {
            let _ = reply.send(Err(DisconnectReason::NoMap));
        }
    }
}

impl RoomTask {
    /// Where a guest came from. None for the host.
    pub fn address_of(&self, id: RacerId) -> Option<IpAddr> {
        self.permits.get(&id)?.address
    }

    /// Loads the room's map and its saved series, and opens it. None if no map loads.
    async fn open(manager: Arc<RoomManager>, name: String) -> Option<Self> {
        manager.history.lock().note_opened(&name);
        let mut saved = manager.closed_rooms.lock().take(&name);
        if saved.series.is_none() {
            saved.series = load_series(&manager, &name).await;
        }
        let mut jobs = BackgroundJobs::new(manager.clone());
        jobs.load_map(saved.position);
        let Some(JobResult::MapLoaded(loaded)) = jobs.next_result().await else {
            return None;
        };
        let first = loaded.or_else(|| saved.requested.clone())?;
        let settings = manager.config.server.room_settings(manager.config.is_solo);
        let task = Self {
            room: Room::reopen(name.clone(), settings, first, saved),
            manager,
            name,
            jobs,
            permits: HashMap::new(),
            peers: HashMap::new(),
            racer_of_peer: HashMap::new(),
            last_peer: PeerId(0),
        };
        task.publish_map();
        Some(task)
    }

    /// Runs the room until it is empty or shut down.
    async fn run(mut self, mut commands: CommandReceiver, last_tick: &Mutex<Option<Instant>>) {
        let mut timer = TickTimer::new();
        let mut file_watch = interval(FILE_WATCH_INTERVAL);
        file_watch.set_missed_tick_behavior(MissedTickBehavior::Delay);
        *last_tick.lock() = Some(Instant::now());
        while !self.close_if_empty(&mut commands) {
            let watches_files = self.jobs.is_idle() && self.room.watched_map().is_some();
            tokio::select! {
                () = sleep_until(timer.next()) => {
                    let began = Instant::now();
                    *last_tick.lock() = Some(began);
                    self.tick();
                    self.manager.metrics.note_tick(began - timer.due(), began.elapsed());
                    timer.advance();
                }
                Some(result) = self.jobs.next_result() => self.finish_job(result),
                Some(command) = commands.recv() => {
                    if self.handle(command).is_break() {
                        self.shut_down().await;
                        return;
                    }
                }
                _ = file_watch.tick(), if watches_files => self.check_map_files(),
            }
            self.dispatch_output();
        }
        self.manager
            .closed_rooms
            .lock()
            .save(self.name, self.room.close());
    }

    /// Closes the commands of an empty room, and returns whether it did. So an empty server sleeps.
    fn close_if_empty(&self, commands: &mut CommandReceiver) -> bool {
        if !self.permits.is_empty() || self.room.is_busy() || !self.jobs.is_idle() {
            return false;
        }
        // Under this lock nobody can send it a join.
        let _rooms = self.manager.rooms.lock();
        if commands.is_empty() {
            commands.close();
        }
        commands.is_closed()
    }

    fn tick(&mut self) {
        for (&id, (_, sender)) in &mut self.peers {
            for _ in 0..MAX_DATAGRAMS_PER_TICK {
                let Some(datagram) = sender.incoming.try_receive() else {
                    break;
                };
                self.room.receive_datagram(id, &datagram);
            }
        }
        self.room.tick();
        self.dispatch_output();
    }

    /// Runs a command. Breaks if it is to shut down.
    fn handle(&mut self, command: RoomCommand) -> ControlFlow<()> {
        match command {
            RoomCommand::Join {
                attempt,
                sender,
                reply,
            } => self.join(*attempt, sender, reply),
            RoomCommand::Message(peer, message) => {
                if let Some(&id) = self.racer_of_peer.get(&peer) {
                    self.room.receive(id, message);
                }
            }
            RoomCommand::Disconnect(peer) => {
                if let Some(&id) = self.racer_of_peer.get(&peer) {
                    self.drop_connection(id);
                }
            }
            RoomCommand::Run(work) => {
                work(self);
                self.publish_map();
            }
            RoomCommand::ShutDown => return ControlFlow::Break(()),
        }
        ControlFlow::Continue(())
    }

    fn join(
        &mut self,
        attempt: JoinAttempt,
        sender: PeerSender,
        reply: oneshot::Sender<Result<PeerId, DisconnectReason>>,
    ) {
        let permit = self
            .manager
            .seats
            .try_acquire(sender.datagrams.peer_address());
        let capacity = match &permit {
            Ok(_) => Ok(()),
            Err(reason) => Err(*reason),
        };
        let id = match self.room.join(attempt, capacity) {
            Ok(id) => id,
            Err(reason) => {
                let _ = reply.send(Err(reason));
                return;
            }
        };
        // One who is back has a permit already, and this one takes its place.
        if let Ok(permit) = permit {
            self.permits.insert(id, permit);
        }
        self.close_connection(id, DisconnectReason::Replaced);
        self.last_peer.0 += 1;
        self.peers.insert(id, (self.last_peer, sender));
        self.racer_of_peer.insert(self.last_peer, id);
        if reply.send(Ok(self.last_peer)).is_err() {
            self.drop_connection(id);
        }
    }

    /// Tells a member's connection why it is being closed, and forgets it.
    fn close_connection(&mut self, id: RacerId, reason: DisconnectReason) {
        if let Some((peer, sender)) = self.peers.remove(&id) {
            self.racer_of_peer.remove(&peer);
            sender.try_send(ReliableMessage::Disconnect(reason));
        }
    }

    /// Gives up on a connection that has failed. The room keeps the seat.
    fn drop_connection(&mut self, id: RacerId) {
        self.close_connection(id, DisconnectReason::Goodbye);
        self.room.disconnect(id);
    }

    fn send(&mut self, id: RacerId, message: ReliableMessage) {
        if let Some((_, sender)) = self.peers.get(&id)
            && !sender.try_send(message)
        {
            self.drop_connection(id);
        }
    }

    fn dispatch_output(&mut self) {
        for output in self.room.take_output() {
            match output {
                RoomOutput::Datagram(id, bytes) => {
                    if let Some((_, sender)) = self.peers.get(&id) {
                        sender.datagrams.send(bytes);
                    }
                }
                RoomOutput::Message(id, message) => {
                    self.send(id, ReliableMessage::Frame(frame(&message)))
                }
                RoomOutput::Broadcast(ids, message) => {
                    let encoded = frame(&message);
                    for id in ids {
                        self.send(id, ReliableMessage::Frame(encoded.clone()));
                    }
                }
                RoomOutput::SendLevel(id, course) => self.send(id, ReliableMessage::Level(course)),
                RoomOutput::Disconnect(id, reason) => {
                    if reason == DisconnectReason::Banned {
                        self.manager.history.lock().erase(&self.name, id);
                    }
                    self.close_connection(id, reason);
                }
                RoomOutput::Ban { key, name } => self.save_ban(key, name),
                RoomOutput::SendGhosts {
                    to,
                    key,
                    round,
                    course,
                } => self.jobs.find_ghosts(to, key, round, course),
                RoomOutput::SeatFreed(id) => {
                    self.permits.remove(&id);
                }
                RoomOutput::LoadMap { position } => self.jobs.load_map(position),
                RoomOutput::LoadCandidates { position } => self.jobs.load_candidates(position),
                RoomOutput::PreloadMap { position } => self.jobs.preload_map(position),
                RoomOutput::RoundOpened => self.publish_map(),
                RoomOutput::StoreResults(race) => self
                    .jobs
                    .store_results(race, self.manager.series_key(&self.name)),
                RoomOutput::Log(event) => self.note_event(&event),
            }
        }
    }

    fn note_event(&self, event: &RoomEvent) {
        if let RoomEvent::Results { map, results } = event {
            self.manager
                .history
                .lock()
                .add(&self.name, map, self.room.course().digest, results);
        }
        self.manager.metrics.note_event(event);
        log_event(&self.name, event, self.manager.config.json_output.clone());
    }

    fn save_ban(&self, key: Digest, name: String) {
        if let Some(bans) = self.manager.host_bans.get() {
            let _ = bans.send(Ban {
                name: Some(name),
                key: Some(key.to_string()),
                address: None,
            });
        }
    }

    fn check_map_files(&mut self) {
        if let Some(watched) = self.room.watched_map() {
            self.jobs.check_map_files(watched.clone());
        }
    }

    fn finish_job(&mut self, result: JobResult) {
        match result {
            JobResult::MapLoaded(entry) => {
                self.room.map_loaded(entry);
                self.publish_map();
            }
            JobResult::CandidatesLoaded(candidates) => {
                self.room.candidates_loaded(candidates);
                self.publish_map();
            }
            JobResult::MapPreloaded(position, course) => self.room.map_preloaded(position, course),
            JobResult::MapChecked(Some(edited)) => self.room.map_edited(edited),
            JobResult::MapChecked(None) => {}
            JobResult::ResultsStored(verdicts) => self.room.publish_results(verdicts),
            JobResult::GhostsFound(id, ghosts) => {
                self.send(id, ReliableMessage::Frame(frame(&ghosts)))
            }
        }
    }

    /// Tells the manager which map is on, if this is the default room.
    fn publish_map(&self) {
        if self.name == DEFAULT_ROOM {
            self.manager.note_default_map(&self.room);
        }
    }

    /// Ends the race, waits for its times to be stored, and disconnects everyone.
    async fn shut_down(&mut self) {
        self.room.prepare_shutdown();
        self.dispatch_output();
        while self.room.is_verifying()
            && let Some(result) = self.jobs.next_result().await
        {
            self.finish_job(result);
            self.dispatch_output();
        }
        let connected: Vec<RacerId> = self.peers.keys().copied().collect();
        for id in connected {
            self.close_connection(id, DisconnectReason::ShuttingDown);
        }
    }
}
