//! The transport to a server over QUIC.
//!
//! Reliable messages are frames on one bidirectional stream, and unreliable ones are QUIC datagrams.
//! Each level comes on a stream of its own, so a download holds up nothing else.

use std::future::pending;
use std::pin::Pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use cubrace_core::digest::Digest;
use cubrace_core::protocol::{ClientMessage, Hello, LevelPackage, ServerMessage};
use cubrace_game::session::{ConnectFailure, Transport, TransportEvent, TransportStats};
use cubrace_native::net::frames::{self, FrameError};
use cubrace_native::net::{DatagramChannel, DialError, ServerConnection, close_connection};
use quinn::{Connection, Endpoint, RecvStream, SendStream};
use tokio::sync::{Mutex, mpsc};
use tokio::task::JoinSet;
use tokio::time::Instant;

use super::{AsyncTransport, QuicConnector, no_answer_from};
use crate::session::SessionError;

/// The most reliable messages that wait to be sent, so that a server which stops reading cannot make
/// the queue grow.
const MAX_QUEUED_MESSAGES: usize = 256;
/// The bytes of UDP and IP header on each packet.
const IPV4_HEADER_BYTES: u64 = 28;
const IPV6_HEADER_BYTES: u64 = 48;

pub struct QuicTransport {
    /// An attempt to connect holds the lock while it runs.
    connector: Arc<Mutex<QuicConnector>>,
    /// The connector's label, as of the last attempt.
    server_label: String,
    state: QuicState,
    /// Why the last attempt failed, if it did.
    connect_error: Option<SessionError>,
    /// The link that was closed last. It is kept so that the server can be told.
    closed_link: Option<QuicLink>,
}

enum QuicState {
    Closed,
    Connecting(Pin<Box<dyn Future<Output = FinishedAttempt> + Send>>),
    Connected(QuicLink),
}

struct FinishedAttempt {
    result: Result<ServerConnection, SessionError>,
    server_label: String,
}

impl QuicTransport {
    pub fn new(connector: QuicConnector) -> Self {
        Self {
            server_label: connector.server_label().to_owned(),
            connector: Arc::new(Mutex::new(connector)),
            state: QuicState::Closed,
            connect_error: None,
            closed_link: None,
        }
    }

    fn finish_attempt(&mut self, attempt: FinishedAttempt) -> TransportEvent {
        self.server_label = attempt.server_label;
        match attempt.result {
            Ok(connection) => {
                self.state = QuicState::Connected(QuicLink::new(connection));
                TransportEvent::Connected
            }
            Err(error) => {
                let failure = classify(&error);
                self.state = QuicState::Closed;
                self.connect_error = Some(error);
                TransportEvent::ConnectFailed(failure)
            }
        }
    }
}

fn classify(error: &SessionError) -> ConnectFailure {
    match error {
        SessionError::Unreachable {
            cause: DialError::NoAnswer | DialError::Socket(_),
            ..
        } => ConnectFailure::NoAnswer,
        SessionError::Disconnected { why, .. } => ConnectFailure::Refused(*why),
        _ => ConnectFailure::Fatal,
    }
}

impl Transport for QuicTransport {
    fn connect(&mut self, hello: Hello, timeout: Duration) {
        let deadline = Instant::now() + timeout;
        let connector = self.connector.clone();
        self.connect_error = None;
        self.closed_link = None;
        self.state = QuicState::Connecting(Box::pin(async move {
            let mut connector = connector.lock().await;
            let result = connector.connect(hello, deadline).await;
            FinishedAttempt {
                result,
                server_label: connector.server_label().to_owned(),
            }
        }));
    }

    fn send_reliable(&mut self, message: ClientMessage) {
        if let QuicState::Connected(link) = &self.state {
            // A link that cannot take it is down, as its events will show.
            let _ = link.outgoing.try_send(message);
        }
    }

    fn send_datagram(&mut self, bytes: Vec<u8>) {
        if let QuicState::Connected(link) = &self.state {
            link.datagrams.send(bytes);
        }
    }

    fn close(&mut self) {
        if let QuicState::Connected(mut link) =
            std::mem::replace(&mut self.state, QuicState::Closed)
        {
            link.connection.close(0_u8.into(), b"");
            link.tasks.abort_all();
            self.closed_link = Some(link);
        }
    }

    fn stats(&self) -> TransportStats {
        match &self.state {
            QuicState::Connected(link) => link.stats(),
            QuicState::Closed | QuicState::Connecting(_) => TransportStats::default(),
        }
    }
}

impl AsyncTransport for QuicTransport {
    async fn next_event(&mut self) -> TransportEvent {
        match &mut self.state {
            QuicState::Closed => pending().await,
            QuicState::Connecting(attempt) => {
                let attempt = attempt.await;
                self.finish_attempt(attempt)
            }
            QuicState::Connected(link) => tokio::select! {
                event = link.incoming.recv() => event.unwrap_or(TransportEvent::ConnectionLost),
                Some(bytes) = link.datagrams.receive() => TransportEvent::Datagram(bytes),
            },
        }
    }

    fn server_label(&self) -> &str {
        &self.server_label
    }

    fn take_connect_error(&mut self) -> SessionError {
        self.connect_error
            .take()
            .unwrap_or_else(|| no_answer_from(&self.server_label))
    }

    async fn flush(&mut self) {
        if let Some(link) = self.closed_link.take() {
            close_connection(&link.connection).await;
        }
    }
}

/// A connection whose request to join has been accepted, with the tasks that work its streams.
struct QuicLink {
    /// The socket, which must outlive the connection.
    _endpoint: Endpoint,
    connection: Connection,
    datagrams: DatagramChannel,
    incoming: mpsc::Receiver<TransportEvent>,
    outgoing: mpsc::Sender<ClientMessage>,
    /// How much of the latest level download has come.
    level_bytes: Arc<AtomicUsize>,
    /// They are aborted when the link is dropped.
    tasks: JoinSet<()>,
}

impl QuicLink {
    fn new(server: ServerConnection) -> Self {
        // With room for one event, a server can send no faster than the session takes them.
        let (event_sender, incoming) = mpsc::channel(1);
        let (outgoing, message_receiver) = mpsc::channel(MAX_QUEUED_MESSAGES);
        let level_bytes = Arc::<AtomicUsize>::default();
        let mut tasks = JoinSet::new();
        tasks.spawn(write_messages(server.send, message_receiver));
        tasks.spawn(read_messages(server.receive, event_sender.clone()));
        tasks.spawn(read_levels(
            server.connection.clone(),
            event_sender,
            level_bytes.clone(),
        ));
        Self {
            _endpoint: server.endpoint,
            datagrams: DatagramChannel::Quic(server.connection.clone()),
            connection: server.connection,
            incoming,
            outgoing,
            level_bytes,
            tasks,
        }
    }

    fn stats(&self) -> TransportStats {
        let received = self.connection.stats().udp_rx;
        let header_bytes = if self.connection.remote_address().is_ipv4() {
            IPV4_HEADER_BYTES
        } else {
            IPV6_HEADER_BYTES
        };
        TransportStats {
            // QUIC's smoothed round trip would count our delayed acknowledgements.
            min_round_trip: self.connection.min_rtt(),
            bytes_received: received.bytes + header_bytes * received.datagrams,
            level_bytes_received: self.level_bytes.load(Ordering::Relaxed),
            is_local: false,
        }
    }
}

async fn write_messages(mut stream: SendStream, mut messages: mpsc::Receiver<ClientMessage>) {
    while let Some(message) = messages.recv().await {
        if stream.write_chunk(frames::frame(&message)).await.is_err() {
            return;
        }
    }
}

async fn read_messages(mut stream: RecvStream, events: mpsc::Sender<TransportEvent>) {
    let last_event = loop {
        let message = match frames::read::<_, { ServerMessage::MAX_BYTES }>(&mut stream).await {
            Ok(message) => message,
            Err(FrameError::Closed(_)) => break TransportEvent::ConnectionLost,
            Err(error) => break TransportEvent::Malformed(error.to_string()),
        };
        if events.send(TransportEvent::Message(message)).await.is_err() {
            return;
        }
    };
    let _ = events.send(last_event).await;
}

/// Reads the level streams, one at a time. Each has the level's hash, and then its package.
async fn read_levels(
    connection: Connection,
    events: mpsc::Sender<TransportEvent>,
    progress: Arc<AtomicUsize>,
) {
    while let Ok(mut stream) = connection.accept_uni().await {
        let mut claimed = Digest([0; 32]);
        if stream.read_exact(&mut claimed.0).await.is_err() {
            continue;
        }
        // It stops at the stream's end, at an error, or at the size limit.
        let mut bytes = Vec::new();
        while let Ok(Some(chunk)) = stream
            .read_chunk(LevelPackage::MAX_BYTES - bytes.len(), true)
            .await
            && !chunk.bytes.is_empty()
        {
            bytes.extend_from_slice(&chunk.bytes);
            progress.store(bytes.len(), Ordering::Relaxed);
        }
        progress.store(0, Ordering::Relaxed);
        let event = TransportEvent::LevelBytes {
            claimed,
            package: bytes.into(),
        };
        if events.send(event).await.is_err() {
            return;
        }
    }
}
