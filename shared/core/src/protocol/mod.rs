//! What a client and a server say to each other.
//!
//! On the reliable stream each side sends its [`ProtocolVersion`], and the client makes a
//! [`ConnectRequest`]. Once a [`JoinReply`] accepts it, [`ClientMessage`]s and [`ServerMessage`]s
//! follow. In unreliable datagrams, [`InputPacket`]s go up and [`Snapshot`]s come down. A level
//! travels as a [`LevelPackage`], on a stream of its own. A browser has all three in one
//! [`web_socket`].
//!
//! Fields and variants are encoded by position, so a change to their order needs a new protocol
//! version.

mod ballot;
mod client_message;
mod delta;
mod disconnect_reason;
mod handshake;
mod input_packet;
mod level_package;
mod results;
mod server_message;
mod snapshot;
pub mod web_socket;

#[cfg(test)]
mod delta_tests;

pub use ballot::{Ballot, BallotOption};
pub use client_message::{ClientMessage, HostCommand};
pub use delta::{SnapshotReader, SnapshotWriter};
pub use disconnect_reason::DisconnectReason;
pub use handshake::{
    ConnectRequest, Hello, JoinReply, PasswordProof, ProtocolVersion, ReconnectToken,
};
pub use input_packet::InputPacket;
pub use level_package::LevelPackage;
pub use results::{
    BestTime, RaceOutcome, RaceResults, RecordVerdict, ResultLine, SeriesLine, SeriesStanding,
    SeriesTable, Standing,
};
pub use server_message::{
    GhostRecording, KnockoutCut, LevelInfo, LiveStandings, LobbyStatus, RoomMember, RoundInfo,
    ServerMessage, TimelineState, Welcome,
};
pub use snapshot::{Confirmation, InputAck, RaceSnapshot, RivalSnapshot, Snapshot, WatchedRacer};

use serde::{Deserialize, Serialize};

pub const DEFAULT_PORT: u16 = 4242;
/// The room that a client joins if it names none.
pub const DEFAULT_ROOM: &str = "main";
/// Ticks between one snapshot and the next. Packets, not simulation, are a server's cost.
pub const TICKS_PER_SNAPSHOT: u64 = 2;
/// The most ticks between one input packet and the next.
pub const TICKS_PER_INPUT_PACKET: u64 = 6;
/// How far snapshots show rivals behind the race's clock: enough that, on a clean link, every
/// racer's inputs have come.
pub const RIVAL_DELAY_TICKS: u64 = TICKS_PER_INPUT_PACKET + 1;
/// The highest playback speed of a rival who is catching up after an outage.
pub const MAX_CATCH_UP_SPEED: u64 = 3;
/// In time attack, the ticks from a restart to the start of its try.
pub const RETRY_TICKS: u64 = 30;
/// The most racers, spectators and bots in one room.
pub const MAX_ROOM_MEMBERS: usize = 1024;
/// The most lines of chat that a client keeps.
pub const MAX_CHAT_LINES: usize = 50;
/// How long a racer who has lost their connection keeps their place.
pub const RECONNECT_GRACE_SECONDS: u64 = 30;

/// Identifies a member of a room. It is small, because snapshots are full of them, so one is reused
/// long after it is freed.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct RacerId(pub u16);

/// Identifies a race in a room. It counts restarts too, so that nothing late from one race is taken
/// for the next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct RoundId(pub u64);

/// Identifies a stretch of one racer's timeline. A new one begins when they have fallen more than
/// [`WINDOW_TICKS`](crate::sim::WINDOW_TICKS) behind, or restart in time attack. Inputs from an
/// earlier one are dropped.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct StintId(pub u32);
