//! The [`Hub`] is the server without its network: it opens rooms on demand, runs each as a task, and
//! lends them the maps and the records. A client, over QUIC or in this process, holds a [`Membership`].

mod chores;
mod log;
mod membership;
mod pulse;
mod room_task;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use cubrace_shared::digest::Digest;
use cubrace_shared::protocol::{DEFAULT_ROOM, Farewell, Hello, Token};
use parking_lot::Mutex;
use tokio::sync::{mpsc, oneshot};
use tracing::error;

pub use membership::{Mail, Membership};

use crate::maps::Refusal;
use crate::net::Datagrams;
use crate::options::ServeOptions;
use crate::playlist::Playlist;
use crate::records::Records;
use crate::room::{Arrival, RoomSettings};
use membership::Outlet;
use room_task::Command;

/// Each holds a map, and ticks.
const MOST_ROOMS: usize = 64;

pub struct HubOptions {
    pub playlist: Playlist,
    pub serve: ServeOptions,
    /// Where the records are.
    pub data: PathBuf,
    /// One player, in this process: the race waits for them, and follows edits to the map's file.
    pub solo: bool,
    /// Print events on standard output.
    pub json: bool,
}

pub struct Hub {
    options: HubOptions,
    rooms: Mutex<BTreeMap<String, mpsc::UnboundedSender<Command>>>,
    /// Over all rooms, those kept for a return included.
    seats: AtomicUsize,
    is_closing: AtomicBool,
    /// Opened when first needed, and again after a failure, which may have been mended since.
    records: Mutex<Option<Records>>,
    /// The default room's place in the playlist and its map's name. They outlast the room.
    showing: Mutex<(usize, String)>,
    /// Why the map, as last saved, does not load.
    map_fault: Mutex<Option<String>>,
}

impl Hub {
    /// Loads the first map, so that a server with none that can be played does not start.
    pub fn open(options: HubOptions) -> Result<Arc<Self>, Refusal> {
        let first = options.playlist.load_from(0)?;
        Ok(Arc::new(Self {
            options,
            rooms: Mutex::default(),
            seats: AtomicUsize::new(0),
            is_closing: AtomicBool::new(false),
            records: Mutex::default(),
            showing: Mutex::new((first.position, first.course.name.clone())),
            map_fault: Mutex::default(),
        }))
    }

    pub fn racers(&self) -> usize {
        self.seats.load(Ordering::Relaxed)
    }

    pub fn max_racers(&self) -> usize {
        self.options.serve.max_racers
    }

    pub fn map_name(&self) -> String {
        self.showing.lock().1.clone()
    }

    pub fn map_fault(&self) -> Option<String> {
        self.map_fault.lock().clone()
    }

    pub async fn join(
        self: &Arc<Self>,
        hello: Hello,
        key: Digest,
        is_host: bool,
        datagrams: Datagrams,
    ) -> Result<(Membership, mpsc::Receiver<Mail>), Farewell> {
        let mut token = Token([0; 16]);
        getrandom::fill(&mut token.0).expect("the system has randomness");
        let name = if hello.room.is_empty() { DEFAULT_ROOM.into() } else { hello.room.to_lowercase() };
        let ((outlet, mail), (reply, answer)) = (Outlet::new(datagrams), oneshot::channel());
        let arrival = Box::new(Arrival { hello, key, token, is_host });
        let room = self.send_to_room(name, Command::Join { arrival, outlet, reply })?;
        let peer = answer.await.map_err(|_| Farewell::RoomFailed)??;
        Ok((Membership::new(room, peer), mail))
    }

    /// Under the lock, so that a room cannot close between being found and getting the command.
    fn send_to_room(
        self: &Arc<Self>,
        name: String,
        command: Command,
    ) -> Result<mpsc::UnboundedSender<Command>, Farewell> {
        let mut rooms = self.rooms.lock();
        rooms.retain(|_, room| !room.is_closed());
        if self.is_closing.load(Ordering::Relaxed) {
            return Err(Farewell::ShuttingDown);
        }
        if name != DEFAULT_ROOM && !rooms.contains_key(&name) && rooms.len() >= MOST_ROOMS {
            return Err(Farewell::TooManyRooms);
        }
        let room = rooms.entry(name).or_insert_with_key(|name| room_task::spawn(self.clone(), name.clone()));
        room.send(command).map_err(|_| Farewell::RoomFailed)?;
        Ok(room.clone())
    }

    /// Ends every race, saves its times, and says farewell to everyone.
    pub async fn shut_down(&self) {
        self.is_closing.store(true, Ordering::Relaxed);
        let rooms: Vec<_> = self.rooms.lock().values().cloned().collect();
        rooms.iter().for_each(|room| _ = room.send(Command::ShutDown));
        for room in rooms {
            room.closed().await;
        }
    }

    fn room_settings(&self) -> RoomSettings {
        self.options.serve.room_settings(self.options.solo)
    }

    /// It waits for the disk. Races go on without records if they cannot be had.
    fn with_records<T>(&self, work: impl FnOnce(Option<&mut Records>) -> T) -> T {
        let mut records = self.records.lock();
        if records.is_none() {
            *records = Records::open(&self.options.data).inspect_err(|error| error!("{error}")).ok();
        }
        work(records.as_mut())
    }
}
