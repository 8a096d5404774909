//! The transport to a server in this process, for solo play and for the host.
//!
//! Messages and datagrams are the same bytes as over QUIC. A level is shared as it is.

use std::future::pending;
use std::pin::Pin;
use std::sync::Arc;
use std::time::Duration;

use cubrace_core::digest::Digest;
use cubrace_core::protocol::{ClientMessage, DisconnectReason, Hello, ServerMessage};
use cubrace_game::replica::UnpackedLevel;
use cubrace_game::session::{ConnectFailure, Transport, TransportEvent, TransportStats};
use cubrace_native::net::{DatagramChannel, frames};
use cubrace_service::admin::change_map;
use cubrace_service::rooms::{ReliableMessage, RoomConnection, RoomManager};
use tokio::sync::mpsc;

use super::AsyncTransport;
use crate::session::driver::SessionState;

pub struct LocalTransport {
    rooms: Arc<RoomManager>,
    /// The fingerprint of the player's identity, which owns their records.
    racer_key: Digest,
    state: LocalState,
}

enum LocalState {
    Closed,
    Connecting(Pin<Box<dyn Future<Output = Result<LocalLink, DisconnectReason>> + Send>>),
    Connected(LocalLink),
}

struct LocalLink {
    to_room: RoomConnection,
    from_room: mpsc::Receiver<ReliableMessage>,
    datagrams: DatagramChannel,
}

impl LocalTransport {
    pub fn new(rooms: Arc<RoomManager>, racer_key: Digest) -> Self {
        Self {
            rooms,
            racer_key,
            state: LocalState::Closed,
        }
    }
}

impl Transport for LocalTransport {
    /// There is no server to look for, so there is no timeout.
    fn connect(&mut self, hello: Hello, _timeout: Duration) {
        let rooms = self.rooms.clone();
        let racer_key = self.racer_key;
        self.state = LocalState::Connecting(Box::pin(async move {
            let (datagrams, room_datagrams) = DatagramChannel::local_pair(None);
            let is_host = true;
            let (to_room, from_room) = rooms
                .join(hello, racer_key, is_host, room_datagrams)
                .await?;
            Ok(LocalLink {
                to_room,
                from_room,
                datagrams,
            })
        }));
    }

    fn send_reliable(&mut self, message: ClientMessage) {
        if let LocalState::Connected(link) = &self.state {
            link.to_room.send(message);
        }
    }

    fn send_datagram(&mut self, bytes: Vec<u8>) {
        if let LocalState::Connected(link) = &self.state {
            link.datagrams.send(bytes);
        }
    }

    fn close(&mut self) {
        self.state = LocalState::Closed;
    }

    fn stats(&self) -> TransportStats {
        TransportStats::local()
    }
}

impl AsyncTransport for LocalTransport {
    async fn next_event(&mut self) -> TransportEvent {
        match &mut self.state {
            LocalState::Closed => pending().await,
            LocalState::Connecting(attempt) => match attempt.await {
                Ok(link) => {
                    self.state = LocalState::Connected(link);
                    TransportEvent::Connected
                }
                Err(reason) => {
                    self.state = LocalState::Closed;
                    TransportEvent::ConnectFailed(ConnectFailure::Refused(reason))
                }
            },
            LocalState::Connected(link) => tokio::select! {
                message = link.from_room.recv() => event_for(message).await,
                Some(bytes) = link.datagrams.receive() => TransportEvent::Datagram(bytes),
            },
        }
    }

    fn server_label(&self) -> &str {
        "the game in this program"
    }

    /// Reads the map's error and its withheld images, and passes on the host's consent to send them, and
    /// their choice of the next map.
    fn update_host_state(&self, state: &mut SessionState) {
        state.session.status.map_error = self.rooms.map_error();
        state.session.status.withheld_images = state.image_consent.sync_with(&self.rooms);
        if let Some(map) = state.next_map.take() {
            let rooms = self.rooms.clone();
            tokio::spawn(async move {
                if let Err(error) = change_map(&rooms, map.into(), None).await {
                    tracing::warn!("{error:#}");
                }
            });
        }
    }
}

/// The event for a message from the room, or for the end of its messages. It never has to wait,
/// since the frame is in memory, so it cannot be cancelled half-way.
async fn event_for(message: Option<ReliableMessage>) -> TransportEvent {
    let disconnect = |reason| TransportEvent::Message(ServerMessage::Disconnect(reason));
    match message {
        Some(ReliableMessage::Frame(frame)) => {
            match frames::read::<_, { ServerMessage::MAX_BYTES }>(&mut &frame[..]).await {
                Ok(message) => TransportEvent::Message(message),
                Err(error) => TransportEvent::Malformed(error.to_string()),
            }
        }
        Some(ReliableMessage::Level(course)) => {
            TransportEvent::LocalLevel(UnpackedLevel::from(&*course))
        }
        Some(ReliableMessage::Disconnect(reason)) => disconnect(reason),
        None => disconnect(DisconnectReason::RoomFailed),
    }
}
