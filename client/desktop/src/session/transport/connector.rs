//! Making one QUIC connection to a server: dial it, check its identity, and ask to join.
//!
//! Identities are trusted on first use, as in SSH.

use std::net::SocketAddr;
use std::time::Duration;

use cubrace_core::digest::Digest;
use cubrace_core::password::{AdmissionError, Credentials};
use cubrace_core::protocol::Hello;
use cubrace_game::platform::RemoteGame;
use cubrace_native::net::frames::FrameError;
use cubrace_native::net::{Identity, JoinError, ServerConnection, close_connection, dial};
use tokio::time::{Instant, timeout};
use tracing::warn;

use super::addresses::{ServerAddresses, parse_address_list};
use super::{KnownServers, no_answer_from};
use crate::session::SessionError;

/// How long to wait for the answer to a request to join. It is longer than a server makes a
/// password wait.
const JOIN_TIMEOUT: Duration = Duration::from_secs(8);

/// Connects to one server, as often as it is asked to.
pub struct QuicConnector {
    /// What messages call the server: what was typed, or for a list, the address that answered.
    server_label: String,
    addresses: ServerAddresses,
    identity: Identity,
    credentials: Credentials,
    /// Whether to accept an identity that differs from the pinned one.
    trust_changed_identity: bool,
    known_servers: Option<KnownServers>,
    /// The identity of the server that was first reached. A reconnect must find the same one, even
    /// with `trust_changed_identity`.
    first_fingerprint: Option<Digest>,
}

impl QuicConnector {
    /// With no `known_servers`, it trusts whoever answers first, and pins nothing.
    pub fn new(
        remote: RemoteGame,
        addresses: ServerAddresses,
        identity: Identity,
        known_servers: Option<KnownServers>,
    ) -> Self {
        Self {
            server_label: remote.address.trim().to_owned(),
            addresses,
            identity,
            credentials: Credentials::new(remote.password),
            trust_changed_identity: remote.trust,
            known_servers,
            first_fingerprint: None,
        }
    }

    pub(super) fn server_label(&self) -> &str {
        &self.server_label
    }

    /// Dials until `deadline`, and asks whoever answers to let us join.
    pub(super) async fn connect(
        &mut self,
        hello: Hello,
        deadline: Instant,
    ) -> Result<ServerConnection, SessionError> {
        let mut server = dial(&self.addresses.addresses, &self.identity, deadline)
            .await
            .map_err(|cause| SessionError::Unreachable {
                address: self.server_label.clone(),
                cause,
            })?;
        let reached = server.connection.remote_address();
        if parse_address_list(&self.server_label).is_some() {
            self.server_label = reached.to_string();
        }
        self.check_identity(server.fingerprint, reached)?;
        self.addresses.move_to_front(reached);

        let address = self.server_label.clone();
        let error = match timeout(JOIN_TIMEOUT, server.join(hello, &mut self.credentials)).await {
            Ok(Ok(())) => return Ok(server),
            Ok(Err(JoinError::Frame(FrameError::Closed(_)))) | Err(_) => {
                return Err(no_answer_from(&address));
            }
            Ok(Err(JoinError::Frame(error))) => SessionError::Protocol {
                address,
                cause: error.to_string(),
            },
            Ok(Err(JoinError::Admission(AdmissionError::Refused(why)))) => {
                SessionError::Disconnected { address, why }
            }
            Ok(Err(JoinError::Admission(AdmissionError::Unconfirmed))) => {
                SessionError::PasswordUnconfirmed { address }
            }
        };
        close_connection(&server.connection).await;
        Err(error)
    }

    /// Checks the identity of the server that answered. This comes before anything is said, so an
    /// impostor learns no name and gets no password proof.
    fn check_identity(&mut self, seen: Digest, reached: SocketAddr) -> Result<(), SessionError> {
        if let Some(expected) = self.first_fingerprint {
            if expected != seen {
                return Err(self.identity_changed(expected, seen));
            }
            return Ok(());
        }
        if let Some(known_servers) = &self.known_servers {
            self.check_pins(known_servers, seen, reached)?;
        }
        self.first_fingerprint = Some(seen);
        Ok(())
    }

    /// Compares an identity with those pinned for the server's addresses, and pins it on first use.
    fn check_pins(
        &self,
        known_servers: &KnownServers,
        seen: Digest,
        reached: SocketAddr,
    ) -> Result<(), SessionError> {
        let mut names_to_pin = Vec::new();
        for name in self.addresses.pin_names() {
            let pinned = known_servers
                .fingerprint_of(&name)
                .map_err(SessionError::Other)?;
            match pinned {
                Some(expected) if expected == seen => {}
                Some(expected) if !self.trust_changed_identity => {
                    return Err(self.identity_changed(expected, seen));
                }
                Some(_) => names_to_pin.push(name),
                // Anyone can announce any address, so only the one that answered gets a new pin.
                None if name == self.addresses.pin_name(reached) => names_to_pin.push(name),
                None => {}
            }
        }
        for name in names_to_pin {
            if let Err(error) = known_servers.pin(&name, seen) {
                warn!("the server's identity cannot be remembered: {error}");
                break;
            }
        }
        Ok(())
    }

    fn identity_changed(&self, expected: Digest, seen: Digest) -> SessionError {
        SessionError::IdentityChanged {
            address: self.server_label.clone(),
            was: expected,
            now: seen,
        }
    }
}
