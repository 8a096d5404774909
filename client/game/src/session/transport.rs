//! The interface between a session and whatever carries its packets.

use std::time::Duration;

use bytes::Bytes;
use cubrace_core::digest::Digest;
use cubrace_core::protocol::{ClientMessage, DisconnectReason, Hello, LevelPackage, ServerMessage};

use crate::replica::UnpackedLevel;

/// A way to reach one server. It has at most one connection at a time, which carries reliable
/// messages, unreliable datagrams and level downloads.
///
/// No method waits or fails. What comes of them arrives later as [`TransportEvent`]s, by whatever
/// means suits the platform. A transport never reconnects by itself.
pub trait Transport {
    /// Starts to connect and to ask to join. The answer is [`TransportEvent::Connected`] or
    /// [`TransportEvent::ConnectFailed`]. It stops looking for the server after `timeout`.
    fn connect(&mut self, hello: Hello, timeout: Duration);

    /// Sends a message that arrives once and in order, unless the connection is lost. A download is
    /// asked for in this way, with `ClientMessage::FetchLevel`.
    fn send_reliable(&mut self, message: ClientMessage);

    /// Sends a packet that may be lost, repeated or reordered.
    fn send_datagram(&mut self, bytes: Vec<u8>);

    /// Drops the connection, or the attempt to make one. No more events come from it.
    fn close(&mut self);

    /// The measurements of the current connection. They are all zero if there is none.
    fn stats(&self) -> TransportStats;

    /// Calls the method that `request` stands for.
    fn carry_out(&mut self, request: TransportRequest) {
        match request {
            TransportRequest::Connect { hello, timeout } => self.connect(hello, timeout),
            TransportRequest::SendReliable(message) => self.send_reliable(message),
            TransportRequest::SendDatagram(bytes) => self.send_datagram(bytes),
            TransportRequest::Close => self.close(),
        }
    }
}

/// A call of one of [`Transport`]'s methods, as a value.
pub enum TransportRequest {
    Connect { hello: Hello, timeout: Duration },
    SendReliable(ClientMessage),
    SendDatagram(Vec<u8>),
    Close,
}

/// Something that happened on a [`Transport`].
pub enum TransportEvent {
    /// The server has accepted the request to join.
    Connected,
    ConnectFailed(ConnectFailure),
    /// A reliable message.
    Message(ServerMessage),
    /// An unreliable packet.
    Datagram(Bytes),
    /// A level download has ended. It may be damaged, or cut short.
    LevelBytes {
        /// The hash that the server says it has.
        claimed: Digest,
        package: LevelPackage,
    },
    /// A level from a room in this process, which needs no checking, unpacking or solving.
    LocalLevel(UnpackedLevel),
    ConnectionLost,
    /// A reliable message could not be decoded, for this reason.
    Malformed(String),
}

/// Why an attempt to connect failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ConnectFailure {
    /// The server was not reached, or went silent before it answered. Another attempt may work.
    NoAnswer,
    /// The server said no.
    Refused(DisconnectReason),
    /// Another attempt would not help, as with a wrong identity or version.
    Fatal,
}

/// A transport's measurements of one connection.
#[derive(Clone, Copy, Debug, Default)]
pub struct TransportStats {
    /// The shortest round trip seen, or zero if it is not measured.
    pub min_round_trip: Duration,
    /// All the bytes received, with their headers.
    pub bytes_received: u64,
    /// How much of the latest level download has come.
    pub level_bytes_received: usize,
    /// Whether the room is in this process, so that a level is handed over and not downloaded.
    pub is_local: bool,
}

impl TransportStats {
    /// The measurements of a link to a room in this process, on which there is nothing to measure.
    pub fn local() -> Self {
        Self {
            is_local: true,
            ..Self::default()
        }
    }
}
