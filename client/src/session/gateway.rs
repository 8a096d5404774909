//! A [`Gateway`] makes links to one server: the first, and another whenever one fails.

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use cubrace_server::hub::Hub;
use cubrace_server::net::{DialError, Identity, dial, resolve};
use cubrace_shared::digest::Digest;
use cubrace_shared::protocol::{Hello, SEAT_HELD_SECONDS};
use tokio::time::{Instant, sleep_until};
use tracing::warn;

use super::known_servers::KnownServers;
use super::link::Link;
use super::{Failure, Remote};
use crate::discovery::Browser;

/// The refusal must come within ten seconds.
const FIRST_PATIENCE: Duration = Duration::from_secs(8);
/// A server that keeps hanging up is not hammered.
const RETRY_INTERVAL: Duration = Duration::from_millis(500);

pub enum Gateway {
    Hub { hub: Arc<Hub>, key: Digest },
    Quic(Box<QuicGateway>),
}

pub struct QuicGateway {
    remote: Remote,
    addresses: Vec<SocketAddr>,
    identity: Identity,
    /// None to trust whoever answers first, and keep no note.
    known: Option<KnownServers>,
    /// Whom we first reached. A reconnect must find the same server, whatever `trust` says.
    fingerprint: Option<Digest>,
    was_welcomed: bool,
    /// When to give up, counted from the last link on which we were let in.
    deadline: Option<Instant>,
    not_before: Instant,
}

impl Gateway {
    pub fn unpinned(remote: Remote, addresses: Vec<SocketAddr>, identity: Identity) -> Self {
        Self::quic(remote, addresses, identity, None)
    }

    pub(super) fn quic(
        remote: Remote,
        addresses: Vec<SocketAddr>,
        identity: Identity,
        known: Option<KnownServers>,
    ) -> Self {
        let (fingerprint, deadline, not_before) = (None, None, Instant::now());
        Self::Quic(Box::new(QuicGateway {
            remote,
            addresses,
            identity,
            known,
            fingerprint,
            was_welcomed: false,
            deadline,
            not_before,
        }))
    }

    pub(super) fn address(&self) -> &str {
        match self {
            Self::Hub { .. } => "the game in this program",
            Self::Quic(quic) => &quic.remote.address,
        }
    }

    pub(super) fn map_fault(&self) -> Option<String> {
        match self {
            Self::Hub { hub, .. } => hub.map_fault(),
            Self::Quic(_) => None,
        }
    }

    pub(super) fn note_welcome(&mut self) {
        if let Self::Quic(quic) = self {
            (quic.was_welcomed, quic.deadline) = (true, None);
        }
    }

    pub(super) async fn connect(&mut self, hello: Hello) -> Result<Link, Failure> {
        let address = self.address().to_owned();
        match self {
            Self::Hub { hub, key } => {
                Link::to_hub(hub, hello, *key).await.map_err(|why| Failure::Dismissed { address, why })
            }
            Self::Quic(quic) => quic.connect(hello, address).await,
        }
    }
}

impl QuicGateway {
    async fn connect(&mut self, hello: Hello, address: String) -> Result<Link, Failure> {
        let patience =
            if self.was_welcomed { Duration::from_secs(SEAT_HELD_SECONDS) } else { FIRST_PATIENCE };
        let deadline = *self.deadline.get_or_insert(Instant::now() + patience);
        sleep_until(self.not_before).await;
        self.not_before = Instant::now() + RETRY_INTERVAL;
        let line = match dial(&self.addresses, &self.identity, deadline).await {
            Ok(line) => line,
            Err(DialError::NoAnswer | DialError::Socket(_)) if self.was_welcomed => {
                return Err(Failure::Lost { address });
            }
            Err(cause) => return Err(Failure::Unreachable { address, cause }),
        };
        self.check_identity(line.fingerprint, address)?;
        Ok(Link::over_quic(line, hello, self.remote.password.as_deref()))
    }

    /// This comes before anything is said, so an impostor learns neither name nor password proof.
    fn check_identity(&mut self, now: Digest, address: String) -> Result<(), Failure> {
        let pin = format!("{}:{}", host_of(&address), self.addresses[0].port());
        let noted = self
            .known
            .as_ref()
            .map_or(Ok(None), |known| known.fingerprint_of(&pin))
            .map_err(Failure::Other)?;
        if let Some(was) = self.fingerprint.or(noted.filter(|_| !self.remote.trust)).filter(|&was| was != now)
        {
            return Err(Failure::IdentityChanged { address, was, now });
        }
        self.fingerprint = Some(now);
        if let Some(Err(error)) =
            self.known.as_ref().filter(|_| noted != Some(now)).map(|known| known.remember(&pin, now))
        {
            warn!("the server's identity cannot be remembered: {error}");
        }
        Ok(())
    }
}

/// So that `host` and `host:4242` are pinned as one.
fn host_of(address: &str) -> &str {
    match address.rsplit_once(':') {
        Some((host, _)) if host.ends_with(']') || !host.contains(':') => host,
        _ => address,
    }
    .trim_matches(['[', ']'])
}

/// What `HOST[:PORT]`, or the name of a game on the LAN, stands for: at least one address. It may take seconds.
pub fn find_addresses(address: &str) -> Result<Vec<SocketAddr>, Failure> {
    let unknown = |cause| Failure::UnknownAddress { address: address.into(), cause };
    match resolve(address) {
        Ok(found) if found.is_empty() => Err(unknown(std::io::ErrorKind::NotFound.into())),
        Ok(found) => Ok(found),
        Err(cause) if address.contains(':') => Err(unknown(cause)),
        Err(cause) => match Browser::addresses_of(address) {
            games if games.is_empty() => Err(unknown(cause)),
            games if games.len() > 1 => Err(Failure::SeveralGames { name: address.into(), games }),
            game => Ok(game),
        },
    }
}
