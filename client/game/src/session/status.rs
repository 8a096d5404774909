//! What a session says about itself.

use std::net::SocketAddr;
use std::time::Duration;

/// What the player is told about a session, apart from the race.
///
/// The session keeps `connection` and `download_progress`. A platform that runs the server too fills in the rest.
#[derive(Clone, Debug, Default)]
pub struct SessionStatus {
    pub connection: ConnectionState,
    /// The progress of a level download, from 0 to 1, while there is one.
    pub download_progress: Option<f32>,
    /// The error that keeps the map, as last saved, from loading.
    pub map_error: Option<String>,
    /// The addresses at which guests can reach a host.
    pub addresses: Vec<SocketAddr>,
    /// The link at which browsers can join a host.
    pub guest_link: Option<String>,
    /// The printable paths of the images that a host's map names, but which stay on this machine.
    pub withheld_images: Vec<String>,
}

/// Whether a session is in touch with its server.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ConnectionState {
    /// The server has yet to be heard from.
    #[default]
    Connecting,
    Online,
    /// The connection was lost, and the session is trying to get its seat back.
    Reconnecting,
    /// The session is over. The platform sets this, once it has saved the session's files.
    Ended,
}

/// Counters for load tests.
#[derive(Clone, Copy, Debug, Default)]
pub struct SessionStats {
    /// Whether the server ever let the player in.
    pub joined: bool,
    pub connections_lost: u32,
    pub finishes: u32,
    /// The time spent on the course. The counters below run only during it.
    pub racing_time: Duration,
    pub snapshots: u64,
    /// The rivals in all those snapshots, added up.
    pub rivals: u64,
    pub bytes_received: u64,
}
