//! The server's end of a browser's connection, from the WebSocket's upgrade to the disconnect.
//! `cubrace_core::protocol::web_socket` has the messages.

mod metered;
mod relay;
mod socket;
mod upload_window;
mod wake_filter;

use std::net::IpAddr;
use std::time::Duration;

use cubrace_core::codec;
use cubrace_core::digest::Digest;
use cubrace_core::protocol::web_socket::{Nonce, ServerSegment, SignedHello};
use cubrace_core::protocol::{DisconnectReason, Hello, JoinReply, ProtocolVersion, ServerMessage};
use cubrace_native::net::{DatagramChannel, fresh_entropy};
use tokio::net::TcpStream;
use tokio::time::{Instant, sleep, timeout, timeout_at};
use tracing::debug;

use super::ConnectionEnd;
use super::context::{CLOSE_TIMEOUT, HANDSHAKE_TIMEOUT, JoiningClient, ListenerContext};
use socket::PeerSocket;

/// How often a client that gets nothing else is told that the link is up.
const KEEP_ALIVE_INTERVAL: Duration = Duration::from_secs(1);

/// Runs one connection to its end. HTTP has already upgraded `stream`.
pub async fn serve(stream: TcpStream, address: IpAddr, context: &ListenerContext) {
    let mut socket = PeerSocket::new(stream).await;
    let deadline = Instant::now() + HANDSHAKE_TIMEOUT;
    let nonce = Nonce(fresh_entropy().0);
    let Ok(Some((hello, key))) = timeout_at(deadline, identify(&mut socket, nonce, context)).await
    else {
        return finish(socket, None).await;
    };
    // Until now it has counted only among the TCP connections, so silent ones keep out no QUIC client.
    let _permit = match context.connections.try_acquire(Some(address)) {
        Ok(permit) => permit,
        Err(reason) => {
            socket.send(&JoinReply::Refused(reason)).await;
            return finish(socket, None).await;
        }
    };
    let client = JoiningClient {
        key,
        address,
        binding: &nonce.0,
        deadline,
    };
    let mut outcome = Ok(());
    if context.admit(client, &mut socket).await {
        outcome = run_in_room(&mut socket, hello, key, address, context).await;
    }
    debug!(%address, ?outcome, "a WebSocket ended");
    finish(socket, outcome.err()).await;
}

/// Exchanges versions, and checks the client's signature. None for a client of another version, which
/// has ours by now and can report the mismatch itself.
async fn identify(
    socket: &mut PeerSocket,
    nonce: Nonce,
    context: &ListenerContext,
) -> Option<(Hello, Digest)> {
    socket.send(&ProtocolVersion::current()).await?;
    socket.send(&nonce).await?;
    let version: ProtocolVersion = socket.read().await?;
    if !version.is_compatible_with(&ProtocolVersion::current()) {
        return None;
    }
    let signed: SignedHello = socket.read().await?;
    context.web_socket_pacer.wait_for_turn().await;
    signed.verify(nonce)
}

async fn run_in_room(
    socket: &mut PeerSocket,
    hello: Hello,
    key: Digest,
    address: IpAddr,
    context: &ListenerContext,
) -> ConnectionEnd {
    let (datagrams, room_datagrams) = DatagramChannel::local_pair(Some(address));
    // A room that has to open first may take a while over its map.
    let keep_alive = async {
        loop {
            sleep(KEEP_ALIVE_INTERVAL).await;
            if socket.send(&ServerSegment::KeepAlive).await.is_none() {
                return;
            }
        }
    };
    let (room, outgoing) = tokio::select! {
        joined = context.join_room(hello, key, room_datagrams) => joined?,
        () = keep_alive => return Ok(()),
    };
    relay::run(socket, room, outgoing, datagrams).await
}

/// Sends the reason for disconnecting, if any, and closes.
async fn finish(mut socket: PeerSocket, reason: Option<DisconnectReason>) {
    let closing = async {
        if let Some(reason) = reason {
            socket
                .send_message(&codec::encode(&ServerMessage::Disconnect(reason)))
                .await;
        }
        socket.close().await;
    };
    let _ = timeout(CLOSE_TIMEOUT, closing).await;
}
