//! The client's end of the protocol over a WebSocket, without the socket.
//!
//! A platform carries out its [`SocketCommand`]s, and tells it of each message, of the socket's closing
//! and of the time. A browser does, and so does `client swarm --websocket`.

use std::collections::VecDeque;
use std::time::Duration;

use cubrace_core::codec::{self, DecodeError};
use cubrace_core::digest::Digest;
use cubrace_core::password::{Admission, AdmissionError, Credentials, Entropy};
use cubrace_core::protocol::web_socket::{
    BrowserKey, ClientSegment, MAX_SERVER_BYTES, Nonce, ServerSegment,
};
use cubrace_core::protocol::{ClientMessage, Hello, LevelPackage, ProtocolVersion, ServerMessage};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{ConnectFailure, Transport, TransportEvent, TransportStats};

/// How long to wait for the server's first message. TCP's retries back off, so a new attempt is quicker.
const OPEN_TIMEOUT: Duration = Duration::from_secs(4);
/// How long to wait for the answer to a request to join. It is longer than a server makes a password wait.
const JOIN_TIMEOUT: Duration = Duration::from_secs(8);
/// A link that is silent for this long is down, as over QUIC.
const SILENCE_TIMEOUT: Duration = Duration::from_secs(5);
/// On a link that has been silent for this long, input packets go no more often than this. TCP would
/// deliver them all in the end, and each repeats the last.
const STALLED_AFTER: Duration = Duration::from_millis(500);
/// The most silence that one step of time counts for. A page that was busy or asleep may have messages
/// waiting.
const MAX_STEP: Duration = Duration::from_secs(1);
/// The bytes of WebSocket, TCP and IPv4 header on a small message.
const HEADER_BYTES: u64 = 56;

/// What the platform must do with its socket.
#[derive(Debug, PartialEq, Eq)]
pub enum SocketCommand {
    Open,
    /// Send a binary message. None is asked for before one has been received.
    Send(Vec<u8>),
    /// Close it, and report nothing more of it.
    Close,
}

/// Why another attempt to connect would not help.
#[derive(Clone, Debug, thiserror::Error)]
pub enum WebSocketError {
    #[error("the server runs {0}, and this is {ours}", ours = ProtocolVersion::current())]
    OtherVersion(ProtocolVersion),
    #[error(transparent)]
    Admission(AdmissionError),
    #[error("the server sent something that this client cannot understand: {0}")]
    Malformed(String),
}

impl From<DecodeError> for WebSocketError {
    fn from(error: DecodeError) -> Self {
        Self::Malformed(error.to_string())
    }
}

enum Stage {
    Closed,
    AwaitingVersion(Hello),
    AwaitingNonce(Hello),
    AwaitingReply(Nonce),
    Joined,
}

/// A [`Transport`] over a WebSocket.
pub struct WebSocketTransport {
    key: BrowserKey,
    credentials: Credentials,
    fresh_entropy: fn() -> Entropy,
    stage: Stage,
    link: Link,
    now: Duration,
    /// When the attempt to connect must have heard from the server.
    open_deadline: Duration,
    /// Why the last attempt failed, unless it just got no answer.
    error: Option<WebSocketError>,
    commands: VecDeque<SocketCommand>,
    events: VecDeque<TransportEvent>,
}

/// What is known of one connection.
#[derive(Default)]
struct Link {
    silent_for: Duration,
    datagram_sent_at: Duration,
    bytes_received: u64,
    /// The pieces of a message so far.
    message: Vec<u8>,
    /// The hash and the bytes so far of a level.
    level: Option<(Digest, Vec<u8>)>,
}

impl WebSocketTransport {
    pub fn new(
        key: BrowserKey,
        password: Option<String>,
        fresh_entropy: fn() -> Entropy,
        now: Duration,
    ) -> Self {
        Self {
            key,
            credentials: Credentials::new(password),
            fresh_entropy,
            stage: Stage::Closed,
            link: Link::default(),
            now,
            open_deadline: now,
            error: None,
            commands: VecDeque::new(),
            events: VecDeque::new(),
        }
    }

    pub fn poll_command(&mut self) -> Option<SocketCommand> {
        self.commands.pop_front()
    }

    pub fn poll_event(&mut self) -> Option<TransportEvent> {
        self.events.pop_front()
    }

    /// Why the last attempt to connect failed. None if it got no answer.
    pub fn error(&self) -> Option<&WebSocketError> {
        self.error.as_ref()
    }

    /// Takes the time, which it needs before any other call and a few times a second.
    pub fn advance(&mut self, now: Duration) {
        self.link.silent_for += now.saturating_sub(self.now).min(MAX_STEP);
        self.now = now;
        let has_timed_out = match self.stage {
            Stage::Closed => false,
            Stage::AwaitingVersion(_) => {
                self.link.silent_for >= OPEN_TIMEOUT || now >= self.open_deadline
            }
            Stage::AwaitingNonce(_) | Stage::AwaitingReply(_) => {
                self.link.silent_for >= JOIN_TIMEOUT
            }
            Stage::Joined => self.link.silent_for >= SILENCE_TIMEOUT,
        };
        if has_timed_out {
            self.handle_close();
        }
    }

    /// Handles the closing of the socket, or its failure to open.
    pub fn handle_close(&mut self) {
        match self.stage {
            Stage::Closed => {}
            Stage::Joined => self.end_with(TransportEvent::ConnectionLost),
            _ => self.end_with(TransportEvent::ConnectFailed(ConnectFailure::NoAnswer)),
        }
    }

    /// Takes a binary message.
    pub fn handle_message(&mut self, bytes: &[u8]) {
        self.link.silent_for = Duration::ZERO;
        self.link.bytes_received += bytes.len() as u64 + HEADER_BYTES;
        let Err(error) = self.read_message(bytes) else {
            return;
        };
        self.end_with(match (&self.stage, &error) {
            (Stage::Joined, WebSocketError::Malformed(cause)) => {
                TransportEvent::Malformed(cause.clone())
            }
            (_, &WebSocketError::Admission(AdmissionError::Refused(reason))) => {
                TransportEvent::ConnectFailed(ConnectFailure::Refused(reason))
            }
            _ => TransportEvent::ConnectFailed(ConnectFailure::Fatal),
        });
        self.error = Some(error);
    }

    fn read_message(&mut self, bytes: &[u8]) -> Result<(), WebSocketError> {
        match &self.stage {
            Stage::Closed => {}
            Stage::AwaitingVersion(hello) => {
                let version: ProtocolVersion = decode(bytes)?;
                if !version.is_compatible_with(&ProtocolVersion::current()) {
                    return Err(WebSocketError::OtherVersion(version));
                }
                self.stage = Stage::AwaitingNonce(hello.clone());
                self.send(&ProtocolVersion::current());
            }
            Stage::AwaitingNonce(hello) => {
                let nonce = decode(bytes)?;
                self.send(&self.key.sign(hello.clone(), nonce));
                self.stage = Stage::AwaitingReply(nonce);
            }
            Stage::AwaitingReply(nonce) => {
                let admission =
                    self.credentials
                        .handle_reply(decode(bytes)?, &nonce.0, (self.fresh_entropy)());
                match admission.map_err(WebSocketError::Admission)? {
                    Admission::Prove(proof) => self.send(&proof),
                    Admission::Accepted => {
                        self.stage = Stage::Joined;
                        self.events.push_back(TransportEvent::Connected);
                    }
                }
            }
            Stage::Joined => self.read_segment(decode(bytes)?)?,
        }
        Ok(())
    }

    fn read_segment(&mut self, segment: ServerSegment) -> Result<(), WebSocketError> {
        match segment {
            ServerSegment::Message { piece, is_last } => {
                append(&mut self.link.message, &piece, ServerMessage::MAX_BYTES)?;
                if is_last {
                    let bytes = std::mem::take(&mut self.link.message);
                    let message = codec::decode::<_, { ServerMessage::MAX_BYTES }>(&bytes)?;
                    self.events.push_back(TransportEvent::Message(message));
                }
            }
            ServerSegment::Datagram(bytes) => self
                .events
                .push_back(TransportEvent::Datagram(bytes.into())),
            ServerSegment::LevelStart(digest) => self.link.level = Some((digest, Vec::new())),
            ServerSegment::LevelChunk(chunk) => {
                if let Some((_, bytes)) = &mut self.link.level {
                    append(bytes, &chunk, LevelPackage::MAX_BYTES)?;
                }
                self.send(&ClientSegment::ChunkAck);
            }
            ServerSegment::LevelEnd => {
                if let Some((claimed, bytes)) = self.link.level.take() {
                    self.events.push_back(TransportEvent::LevelBytes {
                        claimed,
                        package: bytes.into(),
                    });
                }
            }
            ServerSegment::KeepAlive => {}
        }
        Ok(())
    }

    fn send(&mut self, value: &impl Serialize) {
        self.commands
            .push_back(SocketCommand::Send(codec::encode(value)));
    }

    fn end_with(&mut self, event: TransportEvent) {
        self.close_socket();
        self.events.push_back(event);
    }

    fn close_socket(&mut self) {
        if !matches!(self.stage, Stage::Closed) {
            self.commands.push_back(SocketCommand::Close);
        }
        self.stage = Stage::Closed;
        self.link = Link::default();
    }
}

impl Transport for WebSocketTransport {
    fn connect(&mut self, hello: Hello, timeout: Duration) {
        self.close();
        self.error = None;
        self.credentials.begin_connection();
        self.open_deadline = self.now + timeout;
        self.stage = Stage::AwaitingVersion(hello);
        self.commands.push_back(SocketCommand::Open);
    }

    fn send_reliable(&mut self, message: ClientMessage) {
        if matches!(self.stage, Stage::Joined) {
            self.send(&ClientSegment::Message(message));
        }
    }

    fn send_datagram(&mut self, bytes: Vec<u8>) {
        let is_held_back = self.link.silent_for >= STALLED_AFTER
            && self.now < self.link.datagram_sent_at + STALLED_AFTER;
        if matches!(self.stage, Stage::Joined) && !is_held_back {
            self.link.datagram_sent_at = self.now;
            self.send(&ClientSegment::Datagram(bytes));
        }
    }

    fn close(&mut self) {
        self.close_socket();
        self.events.clear();
    }

    fn stats(&self) -> TransportStats {
        TransportStats {
            min_round_trip: Duration::ZERO,
            bytes_received: self.link.bytes_received,
            level_bytes_received: self.link.level.as_ref().map_or(0, |(_, bytes)| bytes.len()),
            is_local: false,
        }
    }
}

fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, DecodeError> {
    codec::decode::<T, MAX_SERVER_BYTES>(bytes)
}

fn append(whole: &mut Vec<u8>, piece: &[u8], limit: usize) -> Result<(), WebSocketError> {
    if whole.len() + piece.len() > limit {
        return Err(WebSocketError::Malformed(format!(
            "it is over {} MiB",
            limit >> 20
        )));
    }
    whole.extend_from_slice(piece);
    Ok(())
}

#[cfg(test)]
mod tests {
    use cubrace_core::protocol::JoinReply;
    use cubrace_core::standings::DriverKind;

    use super::*;

    fn connecting() -> WebSocketTransport {
        let key = BrowserKey::from_seed(Entropy([1; 32]));
        let mut transport = WebSocketTransport::new(key, None, || Entropy([2; 32]), Duration::ZERO);
        transport.connect(
            Hello::new("guest", DriverKind::Person),
            Duration::from_secs(8),
        );
        transport
    }

    fn joined() -> WebSocketTransport {
        let mut transport = connecting();
        transport.handle_message(&codec::encode(&ProtocolVersion::current()));
        transport.handle_message(&codec::encode(&Nonce([3; 32])));
        transport.handle_message(&codec::encode(&JoinReply::Accepted(None)));
        assert!(matches!(
            transport.poll_event(),
            Some(TransportEvent::Connected)
        ));
        transport.commands.clear();
        transport
    }

    #[test]
    fn a_server_of_another_version_is_named_and_told_nothing() {
        let mut transport = connecting();
        let theirs = ProtocolVersion {
            protocol: 99,
            release: "9.0.0".into(),
            ..ProtocolVersion::current()
        };
        transport.handle_message(&codec::encode(&theirs));
        assert!(matches!(
            transport.poll_event(),
            Some(TransportEvent::ConnectFailed(ConnectFailure::Fatal))
        ));
        assert!(
            transport
                .error()
                .unwrap()
                .to_string()
                .contains("Cubrace 9.0.0")
        );
        assert_eq!(
            transport.commands,
            [SocketCommand::Open, SocketCommand::Close]
        );
    }

    #[test]
    fn an_outage_queues_few_packets_and_then_ends_the_link() {
        let mut transport = joined();
        let mut now = Duration::ZERO;
        while transport.events.is_empty() {
            now += Duration::from_millis(100);
            transport.advance(now);
            transport.send_datagram(vec![0]);
        }
        assert_eq!(now, SILENCE_TIMEOUT);
        assert!(matches!(
            transport.poll_event(),
            Some(TransportEvent::ConnectionLost)
        ));
        assert!(
            (10..=15).contains(&transport.commands.len()),
            "{:?}",
            transport.commands
        );
    }

    #[test]
    fn a_page_that_was_busy_does_not_blame_the_link() {
        let mut transport = joined();
        transport.advance(Duration::from_secs(9));
        assert!(transport.poll_event().is_none());
    }
}
