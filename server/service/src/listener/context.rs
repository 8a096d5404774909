//! What all of a server's connections share, whatever their transport: the limits, the password and the bans.

use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use cubrace_core::digest::Digest;
use cubrace_core::protocol::{DisconnectReason, Hello, JoinReply, PasswordProof};
use cubrace_core::standings::DriverKind;
use cubrace_native::net::DatagramChannel;
use tokio::sync::mpsc;
use tokio::time::{Instant, timeout_at};
use tracing::debug;

use super::pacer::Pacer;
use super::password_check::PasswordCheck;
use crate::admin::ServerState;
use crate::connection_limiter::ConnectionLimiter;
use crate::rooms::{ReliableMessage, RoomConnection};

/// The time for the handshake, the request and the proof of the password together.
pub const HANDSHAKE_TIMEOUT: Duration = Duration::from_secs(10);
/// The time for a client to read its last messages and close the connection.
pub const CLOSE_TIMEOUT: Duration = Duration::from_secs(2);
/// Connections allowed beyond the limit on racers, for handshakes, reconnects and status requests.
const SPARE_CONNECTIONS: usize = 256;
const SPARE_CONNECTIONS_PER_ADDRESS: usize = 16;
/// The least time between handshakes, whose signatures are made and checked on the thread that ticks.
pub const HANDSHAKE_INTERVAL: Duration = Duration::from_millis(2);

/// The state that a server's connections share.
pub struct ListenerContext {
    pub state: Arc<ServerState>,
    /// The fingerprint of the server's own identity. A client with that identity can read the data
    /// folder, and so is an admin.
    pub fingerprint: Digest,
    /// The password check. None for a game that is open to all.
    pub password: Option<PasswordCheck>,
    /// Counts QUIC connections and WebSockets together.
    pub connections: ConnectionLimiter,
    /// Spaces out WebSocket handshakes. QUIC has a pacer of its own, so that a crowd on one transport
    /// does not hold up the other.
    pub(super) web_socket_pacer: Pacer,
}

/// A client that has proved its key, and asks to join.
pub(super) struct JoiningClient<'a> {
    pub key: Digest,
    /// The address that the handshake validated.
    pub address: IpAddr,
    /// What ties a proof of the password to this connection.
    pub binding: &'a [u8],
    /// When its time for the proof runs out.
    pub deadline: Instant,
}

/// A connection, as the password exchange needs it.
pub(super) trait JoinExchange {
    /// Sends a reply. None if the connection has failed.
    fn send_reply(&mut self, reply: &JoinReply) -> impl Future<Output = Option<()>> + Send;

    fn read_proof(&mut self) -> impl Future<Output = Option<PasswordProof>> + Send;
}

impl ListenerContext {
    /// Makes the context. It must be called on a runtime.
    pub fn new(state: Arc<ServerState>, fingerprint: Digest, password: Option<String>) -> Self {
        let limits = &state.rooms.config.server;
        let per_address = limits
            .max_per_address
            .map_or(usize::MAX, |max| max + SPARE_CONNECTIONS_PER_ADDRESS);
        Self {
            connections: ConnectionLimiter::new(limits.max_racers + SPARE_CONNECTIONS, per_address),
            web_socket_pacer: Pacer::new(HANDSHAKE_INTERVAL),
            state,
            fingerprint,
            password: password.map(PasswordCheck::new),
        }
    }

    /// Answers a request to join, after the password exchange if the game has a password. Returns
    /// whether the client was accepted.
    pub(super) async fn admit(
        &self,
        client: JoiningClient<'_>,
        peer: &mut impl JoinExchange,
    ) -> bool {
        let Some(reply) = self.check_password(client, peer).await else {
            return false;
        };
        peer.send_reply(&reply).await.is_some() && matches!(reply, JoinReply::Accepted(_))
    }

    /// Runs the password exchange, and returns its last reply. None if the client gave no proof.
    async fn check_password(
        &self,
        client: JoiningClient<'_>,
        peer: &mut impl JoinExchange,
    ) -> Option<JoinReply> {
        let Some(check) = &self.password else {
            return Some(JoinReply::Accepted(None));
        };
        let (verifier, challenge) = check.challenge(client.binding).await;
        let exchange = async {
            peer.send_reply(&JoinReply::Challenge(challenge)).await?;
            peer.read_proof().await
        };
        let proof = timeout_at(client.deadline, exchange).await.ok()??;
        let ip = client.address;
        match check.verify(verifier, &proof, ip, client.key).await {
            Ok(confirmation) => Some(JoinReply::Accepted(Some(confirmation))),
            Err(reason) => {
                debug!(%ip, %reason, "a password was refused");
                Some(JoinReply::Refused(reason))
            }
        }
    }

    /// Seats an accepted client, unless they are banned.
    pub(super) async fn join_room(
        &self,
        mut hello: Hello,
        key: Digest,
        datagrams: DatagramChannel,
    ) -> Result<(RoomConnection, mpsc::Receiver<ReliableMessage>), DisconnectReason> {
        if self.state.is_banned(key, datagrams.peer_address()) {
            return Err(DisconnectReason::Banned);
        }
        // A host cannot kick a bot, so only a room's own bots may count as bots.
        if hello.driver == DriverKind::Bot {
            hello.driver = DriverKind::Autopilot;
        }
        let is_host = false;
        self.state.rooms.join(hello, key, is_host, datagrams).await
    }
}
