//! A [`PeerSocket`] sends and receives the protocol's values, one in each WebSocket message.

use std::io::ErrorKind;
use std::time::Duration;

use cubrace_core::codec;
use cubrace_core::protocol::web_socket::{CHUNK_BYTES, MAX_CLIENT_BYTES, ServerSegment};
use cubrace_core::protocol::{DisconnectReason, JoinReply, PasswordProof};
use futures_util::{FutureExt, SinkExt, StreamExt};
use serde::Serialize;
use serde::de::DeserializeOwned;
use tokio::net::TcpStream;
use tokio::time::timeout;
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::error::ProtocolError;
use tokio_tungstenite::tungstenite::protocol::{Role, WebSocketConfig};
use tokio_tungstenite::tungstenite::{Error, Message};

use super::metered::MeteredStream;
use crate::listener::context::JoinExchange;
use crate::listener::message_limiter::MessageLimiter;

/// A client that takes nothing for this long has stopped reading.
const WRITE_TIMEOUT: Duration = Duration::from_secs(10);
/// The size of the read buffer. The library zeroes it before each read, so its default of 128 KiB
/// would cost more than the packet does.
const READ_BUFFER_BYTES: usize = 512;

/// The server's end of a WebSocket.
pub struct PeerSocket {
    stream: WebSocketStream<MeteredStream>,
    /// Counts the pings and pongs that a proxy or a browser may send.
    control_limiter: MessageLimiter,
}

impl PeerSocket {
    pub async fn new(stream: TcpStream) -> Self {
        let config = WebSocketConfig::default()
            .read_buffer_size(READ_BUFFER_BYTES)
            .max_message_size(Some(MAX_CLIENT_BYTES))
            .max_frame_size(Some(MAX_CLIENT_BYTES));
        Self {
            stream: WebSocketStream::from_raw_socket(
                MeteredStream::new(stream),
                Role::Server,
                Some(config),
            )
            .await,
            control_limiter: MessageLimiter::for_messages(),
        }
    }

    /// The next value. None once the client has gone. It is cancel safe.
    pub async fn receive<T: DeserializeOwned>(&mut self) -> Result<Option<T>, DisconnectReason> {
        loop {
            match self.stream.next().await {
                Some(Ok(Message::Binary(bytes))) => {
                    let value = codec::decode::<T, { 2 * MAX_CLIENT_BYTES }>(&bytes);
                    return value.map(Some).map_err(|_| DisconnectReason::Malformed);
                }
                Some(Ok(Message::Ping(_) | Message::Pong(_))) => self.control_limiter.count()?,
                Some(Err(Error::Io(error))) if error.kind() == ErrorKind::QuotaExceeded => {
                    return Err(DisconnectReason::Flooding);
                }
                None
                | Some(Ok(Message::Close(_)))
                | Some(Err(
                    Error::Io(_) | Error::Protocol(ProtocolError::ResetWithoutClosingHandshake),
                )) => {
                    return Ok(None);
                }
                Some(_) => return Err(DisconnectReason::Malformed),
            }
        }
    }

    /// The next value of the handshake, in which any fault just ends the connection.
    pub async fn read<T: DeserializeOwned>(&mut self) -> Option<T> {
        self.receive().await.ok()?
    }

    /// Sends a value. None if the client has gone, or has stopped reading.
    pub async fn send(&mut self, value: &(impl Serialize + Sync)) -> Option<()> {
        let message = Message::binary(codec::encode(value));
        let mut sending = self.stream.send(message);
        // Nearly every write is done at once, and is spared the timer.
        match (&mut sending).now_or_never() {
            Some(sent) => sent.ok(),
            None => timeout(WRITE_TIMEOUT, sending).await.ok()?.ok(),
        }
    }

    /// Sends an encoded `ServerMessage`, in pieces.
    pub async fn send_message(&mut self, encoded: &[u8]) -> Option<()> {
        let mut pieces = encoded.chunks(CHUNK_BYTES).peekable();
        while let Some(piece) = pieces.next() {
            let segment = ServerSegment::Message {
                piece: piece.into(),
                is_last: pieces.peek().is_none(),
            };
            self.send(&segment).await?;
        }
        Some(())
    }

    /// Waits for the client to close too. Closing with its data unread would reset the connection, and
    /// throw away whatever has not been delivered.
    pub async fn close(mut self) {
        if self.stream.close(None).await.is_ok() {
            while let Some(Ok(_)) = self.stream.next().await {}
        }
    }
}

impl JoinExchange for PeerSocket {
    async fn send_reply(&mut self, reply: &JoinReply) -> Option<()> {
        self.send(reply).await
    }

    async fn read_proof(&mut self) -> Option<PasswordProof> {
        self.read().await
    }
}
