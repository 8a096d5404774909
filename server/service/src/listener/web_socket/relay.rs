//! Relaying messages, snapshots, inputs and levels between one WebSocket and its room.
//!
//! TCP delivers everything, in order, however old. So nothing is written far ahead of what the client
//! has answered: snapshots are dropped instead, and a level waits.

use std::sync::Arc;
use std::time::Duration;

use cubrace_core::protocol::web_socket::{CHUNK_BYTES, ClientSegment, ServerSegment};
use cubrace_core::protocol::{ClientMessage, DisconnectReason};
use cubrace_native::net::{DatagramChannel, frames};
use tokio::sync::mpsc;
use tokio::time::{Instant, MissedTickBehavior, interval};

use super::KEEP_ALIVE_INTERVAL;
use super::socket::PeerSocket;
use super::upload_window::UploadWindow;
use super::wake_filter::WakeFilter;
use crate::listener::ConnectionEnd;
use crate::listener::message_limiter::MessageLimiter;
use crate::rooms::{ReliableMessage, RoomConnection};

/// A client that says nothing for this long is gone. Its seat is kept.
const IDLE_TIMEOUT: Duration = Duration::from_secs(10);
/// The most snapshots sent since the client was last heard: half a second's worth.
const MAX_UNANSWERED_SNAPSHOTS: u32 = 15;

struct Relay<'a> {
    socket: &'a mut PeerSocket,
    room: RoomConnection,
    datagrams: DatagramChannel,
    message_limiter: MessageLimiter,
    datagram_limiter: MessageLimiter,
    heard_at: Instant,
    unanswered_snapshots: u32,
    /// Whether a snapshot has been sent since the last chance for a keep-alive.
    has_sent_snapshot: bool,
    upload: Option<LevelUpload>,
    window: UploadWindow,
}

struct LevelUpload {
    package: Arc<[u8]>,
    sent: usize,
}

/// What a relay wakes for, other than a snapshot.
enum OtherEvent {
    /// None once the client has gone.
    Segment(Result<Option<ClientSegment>, DisconnectReason>),
    /// None once the room has gone.
    Reliable(Option<ReliableMessage>),
    Timer,
}

/// Why a relay stops: with a reason to send the client, or None if the link has failed.
type Stop = Option<DisconnectReason>;

/// Runs until either side ends the connection.
pub async fn run(
    socket: &mut PeerSocket,
    room: RoomConnection,
    outgoing: mpsc::Receiver<ReliableMessage>,
    datagrams: DatagramChannel,
) -> ConnectionEnd {
    let mut relay = Relay {
        socket,
        room,
        datagrams,
        message_limiter: MessageLimiter::for_messages(),
        datagram_limiter: MessageLimiter::for_datagrams(),
        heard_at: Instant::now(),
        unanswered_snapshots: 0,
        has_sent_snapshot: false,
        upload: None,
        window: UploadWindow::new(),
    };
    let Err(Some(reason)) = relay.run(outgoing).await else {
        return Ok(());
    };
    if matches!(
        reason,
        DisconnectReason::Flooding | DisconnectReason::Malformed
    ) {
        // No seat is kept for a client that misbehaves.
        relay.room.send(ClientMessage::Leave);
    }
    Err(reason)
}

impl Relay<'_> {
    async fn run(&mut self, mut outgoing: mpsc::Receiver<ReliableMessage>) -> Result<(), Stop> {
        let mut timer = interval(KEEP_ALIVE_INTERVAL);
        timer.set_missed_tick_behavior(MissedTickBehavior::Delay);
        let filter = WakeFilter::new().await;
        loop {
            let can_upload = self.upload.is_some() && self.window.has_room();
            let other = async {
                tokio::select! {
                    biased;
                    segment = self.socket.receive() => OtherEvent::Segment(segment),
                    message = outgoing.recv() => OtherEvent::Reliable(message),
                    _ = timer.tick() => OtherEvent::Timer,
                }
            };
            tokio::select! {
                biased;
                event = filter.run(other) => self.handle(event).await?,
                Some(snapshot) = self.datagrams.receive() => self.send_snapshot(snapshot.into()).await?,
                () = std::future::ready(()), if can_upload => self.send_chunk().await?,
            }
        }
    }

    async fn handle(&mut self, event: OtherEvent) -> Result<(), Stop> {
        match event {
            OtherEvent::Segment(Ok(Some(segment))) => self.handle_segment(segment).map_err(Some),
            OtherEvent::Segment(Ok(None)) => Err(None),
            OtherEvent::Segment(Err(reason)) => Err(Some(reason)),
            OtherEvent::Reliable(message) => {
                self.send_reliable(message.ok_or(DisconnectReason::RoomFailed)?)
                    .await
            }
            OtherEvent::Timer => self.keep_alive().await,
        }
    }

    fn handle_segment(&mut self, segment: ClientSegment) -> ConnectionEnd {
        self.heard_at = Instant::now();
        self.unanswered_snapshots = 0;
        match segment {
            ClientSegment::Message(message) => {
                self.message_limiter.count()?;
                self.room.send(message);
            }
            ClientSegment::Datagram(bytes) => {
                self.datagram_limiter.count()?;
                self.datagrams.send(bytes);
            }
            ClientSegment::ChunkAck => {
                self.window
                    .on_ack(self.heard_at)
                    .ok_or(DisconnectReason::Malformed)?;
            }
        }
        Ok(())
    }

    async fn send_reliable(&mut self, message: ReliableMessage) -> Result<(), Stop> {
        match message {
            ReliableMessage::Frame(frame) => self
                .socket
                .send_message(frames::body(&frame))
                .await
                .ok_or(None),
            ReliableMessage::Level(course) => {
                self.upload = Some(LevelUpload {
                    package: course.package.bytes().clone(),
                    sent: 0,
                });
                self.send(ServerSegment::LevelStart(course.package.digest()))
                    .await
            }
            ReliableMessage::Disconnect(reason) => Err(Some(reason)),
        }
    }

    async fn send_snapshot(&mut self, snapshot: Vec<u8>) -> Result<(), Stop> {
        if self.unanswered_snapshots == MAX_UNANSWERED_SNAPSHOTS {
            return Ok(());
        }
        self.unanswered_snapshots += 1;
        self.has_sent_snapshot = true;
        self.send(ServerSegment::Datagram(snapshot)).await
    }

    async fn send_chunk(&mut self) -> Result<(), Stop> {
        let Some(upload) = &mut self.upload else {
            return Ok(());
        };
        let Some(chunk) = upload.package[upload.sent..].chunks(CHUNK_BYTES).next() else {
            self.upload = None;
            return self.send(ServerSegment::LevelEnd).await;
        };
        let segment = ServerSegment::LevelChunk(chunk.into());
        upload.sent += chunk.len();
        self.window.on_sent(Instant::now());
        self.send(segment).await
    }

    async fn keep_alive(&mut self) -> Result<(), Stop> {
        if self.heard_at.elapsed() > IDLE_TIMEOUT {
            return Err(None);
        }
        if std::mem::take(&mut self.has_sent_snapshot) {
            return Ok(());
        }
        self.send(ServerSegment::KeepAlive).await
    }

    async fn send(&mut self, segment: ServerSegment) -> Result<(), Stop> {
        self.socket.send(&segment).await.ok_or(None)
    }
}
