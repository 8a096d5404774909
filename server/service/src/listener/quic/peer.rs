//! The server's end of one connection, from the handshake to the disconnect.
//!
//! The two ends exchange protocol versions, and the client then sends one [`ConnectRequest`]. A
//! status or admin request gets one response. A request to join leads to the password exchange, and
//! then to a [`relay`] between the connection and its room.

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use cubrace_core::protocol::{
    ClientMessage, ConnectRequest, DisconnectReason, Hello, JoinReply, PasswordProof,
    ProtocolVersion, ServerMessage,
};

use cubrace_native::net::frames::{self, FrameError};
use cubrace_native::net::{DatagramChannel, tls};
use quinn::{Connection, Incoming, RecvStream, SendStream};
use serde::Serialize;
use tokio::time::{Instant, timeout, timeout_at};
use tracing::debug;

use super::relay;
use crate::admin::AdminRequest;
use crate::listener::ConnectionEnd;
use crate::listener::context::{
    CLOSE_TIMEOUT, HANDSHAKE_TIMEOUT, JoinExchange, JoiningClient, ListenerContext,
};

/// The time for a client to take a response.
const RESPONSE_TIMEOUT: Duration = Duration::from_secs(10);

/// A client whose handshake is complete.
struct Peer {
    context: Arc<ListenerContext>,
    /// The address that the handshake validated. One that the connection migrates to may be forged.
    handshake_address: SocketAddr,
    connection: Connection,
    send: SendStream,
    receive: RecvStream,
}

/// Runs one connection to its end.
pub async fn serve(incoming: Incoming, context: Arc<ListenerContext>) {
    let address = incoming.remote_address();
    let deadline = Instant::now() + HANDSHAKE_TIMEOUT;
    let Ok(Some(mut peer)) = timeout_at(deadline, Peer::accept(incoming, context)).await else {
        debug!(%address, "a handshake failed");
        return;
    };
    let outcome = peer.handle_request(deadline).await;
    debug!(%address, ?outcome, "a connection ended");
    let _ = timeout(CLOSE_TIMEOUT, peer.finish(outcome.err())).await;
    peer.connection.close(0_u8.into(), b"");
}

impl Peer {
    /// Completes the handshake, accepts the client's stream, and sends our version.
    async fn accept(incoming: Incoming, context: Arc<ListenerContext>) -> Option<Self> {
        let handshake_address = incoming.remote_address();
        let connection = incoming.await.ok()?;
        let (mut send, receive) = connection.accept_bi().await.ok()?;
        let version = frames::frame(&ProtocolVersion::current());
        send.write_chunk(version).await.ok()?;
        Some(Self {
            context,
            handshake_address,
            connection,
            send,
            receive,
        })
    }

    /// Serves the client's one request, which must have come by `deadline`.
    async fn handle_request(&mut self, deadline: Instant) -> ConnectionEnd {
        let request = match timeout_at(deadline, self.read_request()).await {
            Ok(Ok(Some(request))) => request,
            Ok(Err(error)) => return relay::end_after(&error),
            // Another version, or out of time.
            Ok(Ok(None)) | Err(_) => return Ok(()),
        };
        match request {
            ConnectRequest::Join(hello) => self.handle_join(hello, deadline).await,
            ConnectRequest::Admin => self.handle_admin().await,
            ConnectRequest::Status => {
                self.respond(&self.context.state.status()).await;
                Ok(())
            }
        }
    }

    /// Reads the client's version and request. None from a client of another version, which has
    /// ours by now and can report the mismatch itself.
    async fn read_request(&mut self) -> Result<Option<ConnectRequest>, FrameError> {
        let version =
            frames::read::<ProtocolVersion, { ClientMessage::MAX_BYTES }>(&mut self.receive)
                .await?;
        if !version.is_compatible_with(&ProtocolVersion::current()) {
            return Ok(None);
        }
        let request = frames::read::<_, { ClientMessage::MAX_BYTES }>(&mut self.receive).await?;
        Ok(Some(request))
    }

    /// Checks the password, whose proof must have come by `deadline`, and then relays reliable messages
    /// until either side ends the connection. The room sends and receives the datagrams itself.
    async fn handle_join(&mut self, hello: Hello, deadline: Instant) -> ConnectionEnd {
        let key = tls::peer_fingerprint(&self.connection).ok_or(DisconnectReason::Malformed)?;
        let client = JoiningClient {
            key,
            address: self.handshake_address.ip(),
            binding: &tls::channel_binding(&self.connection),
            deadline,
        };
        let context = self.context.clone();
        if !context.admit(client, self).await {
            return Ok(());
        }
        let datagrams = DatagramChannel::Quic(self.connection.clone());
        let (room, outgoing) = context.join_room(hello, key, datagrams).await?;
        tokio::select! {
            biased;
            end = relay::to_client(outgoing, &mut self.send, &self.connection) => end,
            end = relay::to_room(&mut self.receive, &room) => end,
        }
    }

    /// Executes one admin request, if the client has the server's own identity.
    async fn handle_admin(&mut self) -> ConnectionEnd {
        if tls::peer_fingerprint(&self.connection) != Some(self.context.fingerprint) {
            return Err(DisconnectReason::Malformed);
        }
        let request = frames::read::<_, { AdminRequest::MAX_BYTES }>(&mut self.receive)
            .await
            .map_err(|_| DisconnectReason::Malformed)?;
        let response = self.context.state.execute(request).await;
        self.respond(&response).await;
        Ok(())
    }

    /// Sends one frame. A client that does not take it loses only its own response.
    async fn respond(&mut self, response: &(impl Serialize + Sync)) {
        let frame = frames::frame(response);
        let _ = timeout(RESPONSE_TIMEOUT, self.send.write_chunk(frame)).await;
    }

    /// Sends the reason for disconnecting, if any, and waits for the client to close. Closing at
    /// once would throw away whatever has not been delivered.
    async fn finish(&mut self, reason: Option<DisconnectReason>) {
        if let Some(reason) = reason {
            let frame = frames::frame(&ServerMessage::Disconnect(reason));
            let _ = self.send.write_chunk(frame).await;
        }
        let _ = self.send.finish();
        self.connection.closed().await;
    }
}

impl JoinExchange for Peer {
    async fn send_reply(&mut self, reply: &JoinReply) -> Option<()> {
        self.respond(reply).await;
        Some(())
    }

    async fn read_proof(&mut self) -> Option<PasswordProof> {
        frames::read::<_, { ClientMessage::MAX_BYTES }>(&mut self.receive)
            .await
            .ok()
    }
}
