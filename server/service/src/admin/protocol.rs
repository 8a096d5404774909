//! The messages between `server admin` and a running server.

use std::net::IpAddr;

use cubrace_core::mode::SeriesFormat;
use cubrace_core::standings::DriverKind;
use serde::{Deserialize, Serialize};

use super::ban_list::Ban;

/// A command, and the room that it applies to.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct AdminRequest {
    pub command: AdminCommand,
    /// The room. None is the default room or, for the commands about people, every room.
    pub room: Option<String>,
}

impl AdminRequest {
    /// The most bytes in an encoded request: enough for the longest path.
    pub const MAX_BYTES: usize = 8 << 10;
}

/// What an admin asks for. Each `who` is a name, the start of a key, or an address.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum AdminCommand {
    /// Lists the racers and the bans, or those that a part of a name, a key or an address finds.
    List { filter: Option<String> },
    /// Keeps a racer's lines out of the chat, or stops doing so.
    Mute { who: String, muted: bool },
    /// Disconnects a racer, who may come back.
    Kick { who: String },
    /// Bans a racer's key, or an address and the keys of the racers at it.
    Ban { who: String },
    /// Lifts the bans of a name, key or address.
    Unban { who: String },
    /// Deletes the records of a name or key.
    Forget { who: String },
    /// Sends a line to the chat.
    Say { words: Vec<String> },
    /// Sets whether the lobby waits for `Start` before each race.
    Hold { held: bool },
    /// Starts the race, whoever is ready.
    Start,
    /// Ends the race, or outside a race goes on to the next map.
    Skip,
    /// Ends the race, and goes on to this map.
    Map { map: String },
    /// Begins a new series with the next round.
    NewSeries { format: SeriesFormat },
    /// Sets whether racers vote on each next map.
    Vote { offered: bool },
}

/// The result of a command, or the message of its error.
pub type AdminResponse = Result<AdminOutcome, String>;

/// The result of a command that succeeded.
#[derive(Debug, Serialize, Deserialize)]
pub enum AdminOutcome {
    /// A sentence that says what was done.
    Done(String),
    List {
        racers: Vec<RacerListing>,
        bans: Vec<Ban>,
    },
}

/// A racer or spectator, as `server admin list` shows them.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RacerListing {
    pub room: String,
    /// Their id within the room.
    pub id: u16,
    pub name: String,
    pub driver: DriverKind,
    /// The fingerprint of their identity, in hexadecimal.
    pub key: String,
    /// Their IP address. None for a host.
    pub address: Option<IpAddr>,
    pub spectator: bool,
    /// Whether their connection is down, while their seat is kept.
    pub away: bool,
    pub muted: bool,
}
