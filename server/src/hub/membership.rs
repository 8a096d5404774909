//! The two ends of the line between a client and its room.

use bytes::Bytes;
use cubrace_shared::protocol::{ClientMessage, Farewell, Package};
use tokio::sync::mpsc;

use super::handle::Command;
use crate::net::Datagrams;

/// Enough for a full room all chatting at once. A peer who lets this many pile up is dropped.
pub(super) const MAIL_LIMIT: usize = 4096;

/// What a room sends a client reliably.
pub enum Mail {
    /// A `ServerMessage`, as `net::frames` writes it.
    Frame(Bytes),
    Level(Package),
    Farewell(Farewell),
}

/// One connection's time in a room. A racer who reconnects is the same racer, but a new peer.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct PeerId(pub u64);

/// The client's end. Dropping it without a `Leave` is a failed link, for which the seat is kept.
pub struct Membership {
    room: mpsc::UnboundedSender<Command>,
    peer: PeerId,
}

impl Membership {
    pub(super) fn new(room: mpsc::UnboundedSender<Command>, peer: PeerId) -> Self {
        Self { room, peer }
    }

    /// If the room has gone, the mail says so.
    pub fn send(&self, message: ClientMessage) {
        let _ = self.room.send(Command::Message(self.peer, message));
    }
}

impl Drop for Membership {
    fn drop(&mut self) {
        let _ = self.room.send(Command::Disconnect(self.peer));
    }
}

/// The room's end.
pub(super) struct Outlet {
    mail: mpsc::Sender<Mail>,
    pub datagrams: Datagrams,
}

impl Outlet {
    pub fn new(datagrams: Datagrams) -> (Self, mpsc::Receiver<Mail>) {
        let (mail, inbox) = mpsc::channel(MAIL_LIMIT);
        (Self { mail, datagrams }, inbox)
    }

    /// False if the peer has gone, or has stopped reading.
    pub fn post(&self, mail: Mail) -> bool {
        self.mail.try_send(mail).is_ok()
    }
}
