//! The datagram that a client sends.

use serde::{Deserialize, Serialize};

use super::{RoundId, StintId};
use crate::codec::{self, DecodeError};
use crate::sim::TimelineInput;
use crate::time::Tick;

/// A client's datagram. Each repeats the unacknowledged inputs, so a lost packet needs no
/// retransmission. It is sent from the lobby on, with no inputs, so that the clock is synchronised
/// before it matters.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct InputPacket {
    /// The packet's number. The server echoes it, which measures the round trip.
    pub sequence: u64,
    /// The room tick of the newest snapshot received, for the next to be a delta against.
    pub snapshot_ack: Option<Tick>,
    /// How much of the level has been downloaded, so that the lobby can wait for the rest.
    pub downloaded_bytes: u32,
    /// Asks for the racer's timeline, because the client's does not match the server's checksum.
    pub needs_timeline: bool,
    /// In time attack, asks to end this stint's try and begin another.
    pub wants_retry: bool,
    /// The race and the stint that `inputs` belong to.
    pub round: RoundId,
    pub stint: StintId,
    /// The race tick of the first of `inputs`.
    pub first_tick: Tick,
    /// Inputs that the server has not acknowledged: all of them, if they fit.
    pub inputs: Vec<TimelineInput>,
}

impl InputPacket {
    /// The most inputs in a packet. At nine bytes each at worst, they fit the smallest QUIC packet.
    pub const MAX_INPUTS: usize = 100;
    /// The limit for [`codec::decode`].
    const LIMIT: usize = 2048;

    pub fn encode(&self) -> Vec<u8> {
        codec::encode(self)
    }

    pub fn decode(bytes: &[u8]) -> Result<Self, DecodeError> {
        codec::decode::<_, { Self::LIMIT }>(bytes)
    }
}
