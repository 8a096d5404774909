//! What a client sends on the reliable stream once it has joined.

use serde::{Deserialize, Serialize};

use super::{RacerId, RoundId};
use crate::digest::Digest;
use crate::mode::SeriesFormat;

/// A reliable message from a client to its room.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ClientMessage {
    /// Asks for the level with this hash. Only the round's level and the next are ever sent.
    FetchLevel(Digest),
    /// The client has the level of `ServerMessage::NextLevel`.
    Prefetched,
    /// The client has loaded the round's level and synchronised its clock.
    Loaded(RoundId),
    /// Whether the racer is ready to leave the lobby.
    Ready(bool),
    Chat(#[serde(deserialize_with = "crate::text::deserialize_line")] String),
    /// Chooses whom to spectate, once out of the race. None is one's own racer, or else any.
    Spectate(Option<RacerId>),
    /// Retires from this race, and stays in the room.
    GiveUp,
    /// Votes for the map at this index of the round's ballot, in place of any earlier vote.
    Vote(u8),
    /// A command that only the room's host may give.
    Host(HostCommand),
    /// Leaves the room for good.
    Leave,
}

impl ClientMessage {
    /// The most bytes in a frame from a client: room for the longest chat line.
    pub const MAX_BYTES: usize = 1024;
}

/// What a room's host may do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum HostCommand {
    /// Keep everyone in the lobby, or stop doing so.
    Hold(bool),
    /// Leave the lobby now.
    Start,
    /// End the race as it stands, or outside a race go on to the next map.
    Skip,
    /// The same map again, at once.
    Restart,
    /// From the next round on, a series of this format, with everyone at zero.
    NewSeries(SeriesFormat),
    /// Sets whether racers vote on each next map.
    OfferVote(bool),
    /// Keep a member's lines out of the chat, or stop doing so.
    Mute(RacerId, bool),
    Kick(RacerId),
    /// Remove a member, and keep their key out of the server.
    Ban(RacerId),
}
