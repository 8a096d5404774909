//! The [`RoomManager`] is the server without its network: it opens rooms on demand, runs each as a
//! task, and lends them the maps and the records. A client, over QUIC or in this process, holds a
//! [`RoomConnection`].

mod background_jobs;
mod closed_rooms;
mod connection;
mod handle;
mod history;
mod job_tracker;
mod log;
mod metrics;
mod room_task;
mod tick_timer;

#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::Instant;

use cubrace_assets::WithheldImages;
use cubrace_core::digest::Digest;
use cubrace_core::protocol::{DEFAULT_ROOM, DisconnectReason, Hello, ReconnectToken};
use cubrace_native::maps::TrackedLoadError;
use cubrace_native::net::{DatagramChannel, fresh_entropy};
use cubrace_native::program::BackgroundWriter;
use cubrace_room::{JoinAttempt, Room};
use parking_lot::Mutex;
use tokio::sync::{mpsc, oneshot};
use tracing::error;

pub use connection::{ReliableMessage, RoomConnection};
pub use handle::RoomHandle;
pub use history::LatestResults;
pub use metrics::Metrics;
pub use room_task::RoomTask;

use crate::admin::Ban;
use crate::config::ServerConfig;
use crate::connection_limiter::ConnectionLimiter;
use crate::playlist::Playlist;
use crate::records::{RecordStore, RecordsError, SeriesKey};
use closed_rooms::ClosedRooms;
use connection::PeerSender;
use handle::RoomCommand;
use history::ResultsHistory;
use job_tracker::JobTracker;

/// The most rooms that may be open, besides the default one. Each holds a map, and ticks.
const MAX_ROOMS: usize = 64;

/// What all of a server's rooms share.
pub struct RoomManagerConfig {
    /// The name under which the game is listed.
    pub name: String,
    pub playlist: Playlist,
    pub server: ServerConfig,
    /// The folder of the records.
    pub data_dir: PathBuf,
    /// One player, in this process: the race waits for them, and follows edits to the map's file.
    pub is_solo: bool,
    /// Where to print events, as JSON.
    pub json_output: Option<BackgroundWriter>,
}

/// All of a server's rooms.
pub struct RoomManager {
    pub config: RoomManagerConfig,
    pub metrics: Metrics,
    rooms: Mutex<BTreeMap<String, RoomHandle>>,
    closed_rooms: Mutex<ClosedRooms>,
    history: Mutex<ResultsHistory>,
    /// Where a host's bans go to be saved. Solo play has nobody to ban.
    pub(crate) host_bans: OnceLock<mpsc::UnboundedSender<Ban>>,
    /// Counts seats over all rooms, those kept for a reconnect included.
    seats: ConnectionLimiter,
    is_shutting_down: AtomicBool,
    /// The database. It is opened when first needed, and again after a failure.
    records: Mutex<Option<RecordStore>>,
    job_tracker: JobTracker,
    default_map: Mutex<DefaultRoomMap>,
    /// Why the watched map, as last saved, does not load.
    map_error: Mutex<Option<String>>,
}

/// What the LAN and a host's window are told of the default room's map, even while it is closed.
struct DefaultRoomMap {
    /// The name of the map that a newcomer would race.
    listed_name: String,
    /// The images that the current map lacks, with the hash of its level.
    withheld: Option<(Digest, WithheldImages)>,
}

impl RoomManager {
    /// Loads the first map, so that a server with none that can be played does not start. Blocks.
    pub fn open(config: RoomManagerConfig) -> Result<Arc<Self>, TrackedLoadError> {
        let first = config.playlist.load_from(0)?;
        Ok(Arc::new(Self {
            seats: ConnectionLimiter::new(
                config.server.max_racers,
                config.server.racers_per_address(),
            ),
            config,
            metrics: Metrics::default(),
            rooms: Mutex::default(),
            closed_rooms: Mutex::new(ClosedRooms::new(first.position)),
            history: Mutex::default(),
            host_bans: OnceLock::new(),
            is_shutting_down: AtomicBool::new(false),
            records: Mutex::default(),
            job_tracker: JobTracker::default(),
            default_map: Mutex::new(DefaultRoomMap {
                listed_name: first.listed_name(),
                withheld: None,
            }),
            map_error: Mutex::default(),
        }))
    }

    /// How many seats are taken, over all rooms.
    pub fn seat_count(&self) -> usize {
        self.seats.count()
    }

    /// The rooms that are running, by name.
    pub fn rooms(&self) -> BTreeMap<String, RoomHandle> {
        let mut rooms = self.rooms.lock().clone();
        rooms.retain(|_, room| room.has_opened() && !room.commands.is_closed());
        rooms
    }

    /// The latest results of a room, which may have closed since.
    pub fn latest_results(&self, room: &str) -> Option<Arc<LatestResults>> {
        self.history.lock().get(room)
    }

    /// What a room's series is saved under. None in solo play.
    fn series_key(&self, room: &str) -> Option<SeriesKey> {
        if self.config.is_solo {
            return None;
        }
        Some(SeriesKey {
            game: self.config.name.clone(),
            room: room.into(),
            configured: self.config.server.format,
        })
    }

    /// Whether every room is ticking, and no background job is stuck.
    pub fn is_healthy(&self) -> bool {
        self.is_healthy_at(Instant::now())
    }

    fn is_healthy_at(&self, now: Instant) -> bool {
        !self.rooms().values().any(RoomHandle::is_stalled) && !self.job_tracker.is_any_overdue(now)
    }

    /// The name of the map that a newcomer to the default room would race.
    pub fn map_name(&self) -> String {
        self.default_map.lock().listed_name.clone()
    }

    /// The images that the default room's map lacks, with the hash of its level.
    pub fn withheld(&self) -> Option<(Digest, WithheldImages)> {
        self.default_map.lock().withheld.clone()
    }

    /// Why the watched map, as last saved, does not load.
    pub fn map_error(&self) -> Option<String> {
        self.map_error.lock().clone()
    }

    fn note_default_map(&self, room: &Room) {
        let course = room.course();
        *self.default_map.lock() = DefaultRoomMap {
            listed_name: room.upcoming_map().listed_name(),
            withheld: course
                .withheld
                .clone()
                .map(|withheld| (course.package.digest(), withheld)),
        };
    }

    /// Seats a client in the room that it asks for. Returns its connection, and the room's reliable
    /// messages to it.
    pub async fn join(
        self: &Arc<Self>,
        hello: Hello,
        key: Digest,
        is_host: bool,
        datagrams: DatagramChannel,
    ) -> Result<(RoomConnection, mpsc::Receiver<ReliableMessage>), DisconnectReason> {
        let entropy = fresh_entropy();
        let token = ReconnectToken(std::array::from_fn(|index| entropy.0[index]));
        let name = room_name(&hello.room);
        let (sender, messages) = PeerSender::new(datagrams);
        let (reply, answer) = oneshot::channel();
        let attempt = Box::new(JoinAttempt {
            hello,
            key,
            token,
            is_host,
        });
        let commands = self.with_room(name, |room| {
            let _ = room.commands.send(RoomCommand::Join {
                attempt,
                sender,
                reply,
            });
            room.commands.clone()
        })?;
        let peer = answer.await.map_err(|_| DisconnectReason::RoomFailed)??;
        Ok((RoomConnection::new(commands, peer), messages))
    }

    /// Runs `work` in a room's task. None if there is no such room. The default room is opened if need be.
    pub async fn run_in_room<T: Send + 'static>(
        self: &Arc<Self>,
        room: &str,
        work: impl FnOnce(&mut RoomTask) -> T + Send + 'static,
    ) -> Option<T> {
        let name = room_name(room);
        let answer = if name == DEFAULT_ROOM {
            self.with_room(name, |room| room.run(work)).ok()?
        } else {
            self.rooms().get(&name)?.run(work)
        };
        answer.await
    }

    /// Calls `send` with a room, which it opens if need be. It holds the lock meanwhile, so that the room
    /// cannot close between being found and getting a command.
    fn with_room<T>(
        self: &Arc<Self>,
        name: String,
        send: impl FnOnce(&RoomHandle) -> T,
    ) -> Result<T, DisconnectReason> {
        let mut rooms = self.rooms.lock();
        rooms.retain(|_, room| !room.commands.is_closed());
        if self.is_shutting_down.load(Ordering::Relaxed) {
            return Err(DisconnectReason::ShuttingDown);
        }
        if name != DEFAULT_ROOM && !rooms.contains_key(&name) && rooms.len() >= MAX_ROOMS {
            return Err(DisconnectReason::TooManyRooms);
        }
        let room = rooms
            .entry(name)
            .or_insert_with_key(|name| room_task::spawn(self.clone(), name.clone()));
        Ok(send(room))
    }

    /// Ends every race, saves its times, and disconnects everyone.
    pub async fn shut_down(&self) {
        self.is_shutting_down.store(true, Ordering::Relaxed);
        let rooms = self.rooms();
        for room in rooms.values() {
            let _ = room.commands.send(RoomCommand::ShutDown);
        }
        for room in rooms.values() {
            room.commands.closed().await;
        }
    }

    /// Opens and checks the records now, for a server that would rather learn at once of any damage.
    pub fn open_records(&self) -> Result<(), RecordsError> {
        *self.records.lock() = Some(RecordStore::open_checked(&self.config.data_dir)?);
        Ok(())
    }

    /// Runs `work` with the records database, or with None if it cannot be opened. Blocks.
    pub fn with_records<T>(&self, work: impl FnOnce(Option<&mut RecordStore>) -> T) -> T {
        let mut records = self.records.lock();
        if records.is_none() {
            match RecordStore::open(&self.config.data_dir) {
                Ok(opened) => *records = Some(opened),
                Err(error) => error!("{error}"),
            }
        }
        work(records.as_mut())
    }
}

/// The room that a client means: names ignore letter case, and an empty one is the default room.
pub fn room_name(requested: &str) -> String {
    if requested.is_empty() {
        DEFAULT_ROOM.into()
    } else {
        requested.to_lowercase()
    }
}
