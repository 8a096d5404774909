//! What a room asks of whoever drives it.

use std::sync::Arc;

use cubrace_core::digest::Digest;
use cubrace_core::protocol::{DisconnectReason, RaceResults, RacerId, RoundId, ServerMessage};
use cubrace_core::standings::RacerProfile;

use crate::FinishedRace;
use crate::course::Course;

/// A request from a room to its driver.
pub enum RoomOutput {
    /// Send a message reliably.
    Message(RacerId, ServerMessage),
    /// Send the same message to many. It need be encoded only once.
    Broadcast(Vec<RacerId>, ServerMessage),
    /// Send a snapshot, which may be lost.
    Datagram(RacerId, Vec<u8>),
    /// Send the course's level.
    SendLevel(RacerId, Arc<Course>),
    /// Say why, and close the connection. The seat is already gone.
    Disconnect(RacerId, DisconnectReason),
    /// The seat is no longer taken, or kept.
    SeatFreed(RacerId),
    /// Look up the runs for this racer to beat, and send them.
    SendGhosts {
        to: RacerId,
        key: Digest,
        round: RoundId,
        course: Digest,
    },
    /// A new round has begun.
    RoundOpened,
    /// Load the first map of the playlist that opens, from this position on and round again. Answer
    /// with [`Room::map_loaded`](crate::Room::map_loaded).
    LoadMap {
        position: usize,
    },
    /// The same ahead of time, so that guests can fetch its level during the race. Answer with
    /// [`Room::map_preloaded`](crate::Room::map_preloaded).
    PreloadMap {
        position: usize,
    },
    /// Load the maps to vote on, from this position on. Answer with
    /// [`Room::candidates_loaded`](crate::Room::candidates_loaded).
    LoadCandidates {
        position: usize,
    },
    /// The host has banned this key. The room has removed its members already.
    Ban {
        key: Digest,
        name: String,
    },
    /// [Verify](FinishedRace::verify) the race, and store its times, its results and its series. Answer with
    /// [`Room::publish_results`](crate::Room::publish_results).
    StoreResults(Arc<FinishedRace>),
    Log(RoomEvent),
}

/// Something that happened in a room, for the log, `--json` and the metrics.
pub enum RoomEvent {
    Join(RacerProfile),
    Leave(RacerProfile),
    Start {
        map: String,
        racers: usize,
    },
    Results {
        map: String,
        results: Arc<RaceResults>,
    },
    /// The end of a series or a knockout. It follows these results.
    Series(Arc<RaceResults>),
}
