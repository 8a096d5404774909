//! The messages that open a connection: versions, the client's request, and the password exchange.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::DisconnectReason;
use crate::digest::Digest;
use crate::map::Rgb;
use crate::sim::RULES_VERSION;
use crate::standings::DriverKind;

/// The first message each way. Its layout must never change, so that any two releases can tell
/// each other apart.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ProtocolVersion {
    /// The version of the messages' layout.
    pub protocol: u32,
    /// The sender's [`RULES_VERSION`].
    pub rules: u32,
    /// The release's version number, which is only for showing.
    #[serde(deserialize_with = "crate::text::deserialize_name")]
    pub release: String,
}

impl ProtocolVersion {
    /// The versions of this build.
    pub fn current() -> Self {
        Self {
            protocol: 5,
            rules: RULES_VERSION,
            release: env!("CARGO_PKG_VERSION").into(),
        }
    }

    /// Whether the two builds are compatible.
    pub fn is_compatible_with(&self, other: &Self) -> bool {
        self.protocol == other.protocol && self.rules == other.rules
    }
}

impl fmt::Display for ProtocolVersion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "Cubrace {} (protocol {}, rules {})",
            self.release, self.protocol, self.rules
        )
    }
}

/// What a connection is for.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ConnectRequest {
    /// Asks to join a room. A [`JoinReply`] follows.
    Join(Hello),
    /// Asks how the server is doing, which anyone may. One response follows.
    Status,
    /// An admin request follows, and then one response. The connection must show the server's own
    /// identity.
    Admin,
}

/// The server's answer to a request to join, or to a [`PasswordProof`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum JoinReply {
    /// The room's messages follow. After a proof, it holds the server's key confirmation.
    Accepted(Option<Digest>),
    /// The server's SPAKE2 message, which asks for a [`PasswordProof`].
    Challenge(#[serde(with = "serde_bytes")] Vec<u8>),
    Refused(DisconnectReason),
}

/// A client's answer to a challenge. It holds for that connection only.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PasswordProof {
    /// The client's SPAKE2 message.
    #[serde(with = "serde_bytes")]
    pub message: Vec<u8>,
    /// A MAC under the key that the two messages give.
    pub confirmation: Digest,
}

/// Who a client is, and how it wants to join.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hello {
    #[serde(deserialize_with = "crate::text::deserialize_name")]
    pub name: String,
    /// The racer's colour. With none, the room picks one.
    pub colour: Option<Rgb>,
    pub driver: DriverKind,
    /// The room's name. Empty for the default room.
    #[serde(deserialize_with = "crate::text::deserialize_name")]
    pub room: String,
    pub spectator: bool,
    /// Whether to send this client each race's recording.
    pub wants_recordings: bool,
    /// The token from an earlier welcome, to take the same place again.
    pub token: Option<ReconnectToken>,
}

impl Hello {
    /// A racer new to the default room.
    pub fn new(name: &str, driver: DriverKind) -> Self {
        Self {
            name: name.into(),
            colour: None,
            driver,
            room: String::new(),
            spectator: false,
            wants_recordings: false,
            token: None,
        }
    }
}

/// A secret that lets a client take its place in a room again. It is not the racer's key, so two
/// clients on one machine do not collide.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ReconnectToken(pub [u8; 16]);
