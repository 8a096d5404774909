//! The two ends of the channel between a client's connection and its room's task.

use std::sync::Arc;

use bytes::Bytes;
use cubrace_core::protocol::{ClientMessage, DisconnectReason};
use cubrace_native::net::{DatagramChannel, DatagramPoller};
use cubrace_room::course::Course;
use tokio::sync::mpsc;

use super::handle::RoomCommand;

/// The most reliable messages that may wait for one peer, who is then dropped. It is enough for a full
/// room all chatting at once.
pub(super) const MAX_QUEUED_MESSAGES: usize = 4096;

/// What a room sends a client reliably.
pub enum ReliableMessage {
    /// A `ServerMessage`, encoded as a frame.
    Frame(Bytes),
    /// A level to download. A client in this process can use the course as it is.
    Level(Arc<Course>),
    /// The last message: why the connection is being closed.
    Disconnect(DisconnectReason),
}

/// Names one connection to a room. A racer who reconnects is the same racer, but a new peer.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct PeerId(pub u64);

/// The client's end. Dropping it without a `Leave` is a failed connection, for which the seat is kept.
pub struct RoomConnection {
    room: mpsc::UnboundedSender<RoomCommand>,
    peer: PeerId,
}

impl RoomConnection {
    pub(super) fn new(room: mpsc::UnboundedSender<RoomCommand>, peer: PeerId) -> Self {
        Self { room, peer }
    }

    /// Passes a message to the room. If the room has gone, its reliable messages end.
    pub fn send(&self, message: ClientMessage) {
        let _ = self.room.send(RoomCommand::Message(self.peer, message));
    }
}

impl Drop for RoomConnection {
    fn drop(&mut self) {
        let _ = self.room.send(RoomCommand::Disconnect(self.peer));
    }
}

/// The room's end.
pub(super) struct PeerSender {
    reliable: mpsc::Sender<ReliableMessage>,
    pub datagrams: DatagramChannel,
    pub incoming: DatagramPoller,
}

impl PeerSender {
    /// The sender, and the receiver of its reliable messages.
    pub fn new(mut datagrams: DatagramChannel) -> (Self, mpsc::Receiver<ReliableMessage>) {
        let (reliable, receiver) = mpsc::channel(MAX_QUEUED_MESSAGES);
        (
            Self {
                reliable,
                incoming: datagrams.take_poller(),
                datagrams,
            },
            receiver,
        )
    }

    /// Queues a message. Returns false if the peer has gone, or has stopped reading.
    pub fn try_send(&self, message: ReliableMessage) -> bool {
        self.reliable.try_send(message).is_ok()
    }
}
