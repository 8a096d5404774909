//! Connecting to a server: the QUIC handshake, and the exchange of protocol versions.

use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::time::Duration;

use bytes::Bytes;
use cubrace_core::digest::Digest;
use cubrace_core::protocol::{ClientMessage, ProtocolVersion};
use cubrace_core::text::{self, MAX_LINE_CHARS};
use quinn::{Connection, ConnectionError, Endpoint, RecvStream, SendStream};
use serde::de::DeserializeOwned;
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep, sleep_until};

use super::frames::{self, FrameError};
use super::{Identity, tls};

/// QUIC's retries back off, so another attempt is started beside the earlier ones this often.
const ATTEMPT_INTERVAL: Duration = Duration::from_millis(1500);
/// The head start of each address over the next, as in Happy Eyeballs (RFC 8305).
const ADDRESS_DELAY: Duration = Duration::from_millis(150);

/// A connection to a server with a compatible version, on which no request has been sent yet.
pub struct ServerConnection {
    pub endpoint: Endpoint,
    pub connection: Connection,
    /// The sending half of the connection's one reliable stream.
    pub send: SendStream,
    /// The receiving half of that stream.
    pub receive: RecvStream,
    /// The fingerprint of the server's certificate. The caller decides whether to trust it.
    pub fingerprint: Digest,
}

impl ServerConnection {
    /// Sends the frames of a request, reads its one response, and closes the connection.
    pub async fn request<Response: DeserializeOwned>(
        mut self,
        request: &mut [Bytes],
    ) -> Result<Response, FrameError> {
        /// The most bytes in a response: enough to list the largest server's racers.
        const MAX_RESPONSE_BYTES: usize = 16 << 20;
        self.send
            .write_all_chunks(request)
            .await
            .map_err(io::Error::from)?;
        let response = frames::read::<Response, MAX_RESPONSE_BYTES>(&mut self.receive).await;
        close_connection(&self.connection).await;
        response
    }
}

/// Closes a connection, and waits a moment so that the peer is told.
pub async fn close_connection(connection: &Connection) {
    connection.close(0_u8.into(), b"");
    // Long enough for the connection's task to send that.
    sleep(Duration::from_millis(2)).await;
}

/// Why [`dial`] failed.
#[derive(Debug, thiserror::Error)]
pub enum DialError {
    #[error(
        "nothing answers there. Check the address, that the server is running, and that no firewall blocks UDP"
    )]
    NoAnswer,
    #[error("the server runs {0}, and this is {ours}. Both need the same release", ours = ProtocolVersion::current())]
    OtherVersion(ProtocolVersion),
    #[error("the server is too busy to take a connection; try again later")]
    Busy,
    #[error("{0}")]
    Socket(#[from] io::Error),
    #[error("the handshake failed, so it may not be a Cubrace server: {}", text::sanitise(.0, MAX_LINE_CHARS))]
    Handshake(String),
}

/// Tries all the addresses in parallel, again and again, until one answers or time is up. Earlier
/// addresses get a head start.
pub async fn dial(
    addresses: &[SocketAddr],
    identity: &Identity,
    deadline: Instant,
) -> Result<ServerConnection, DialError> {
    let mut attempts = JoinSet::new();
    let mut last_error = DialError::NoAnswer;
    // Every address is started within the first half of a round.
    let spacing = ADDRESS_DELAY.min(ATTEMPT_INTERVAL / 2 / addresses.len().max(1) as u32);
    loop {
        for (position, &address) in (0..).zip(addresses) {
            let config = tls::client_config(identity);
            attempts.spawn(async move {
                if position > 0 {
                    sleep(spacing * position).await;
                }
                connect(address, config).await
            });
        }
        // An error that retrying cannot fix. It waits for the round's other addresses.
        let mut fatal = None;
        let mut next_round = std::pin::pin!(sleep(ATTEMPT_INTERVAL));
        while fatal.is_none() || !attempts.is_empty() {
            tokio::select! {
                Some(Ok(outcome)) = attempts.join_next() => match outcome {
                    Ok(connection) => return Ok(connection),
                    Err(DialError::NoAnswer) => {}
                    // An address with no route says nothing about a server that is busy at another.
                    Err(DialError::Socket(_)) if matches!(last_error, DialError::Busy) => {}
                    Err(temporary @ (DialError::Socket(_) | DialError::Busy)) => last_error = temporary,
                    Err(permanent) => fatal = fatal.or(Some(permanent)),
                },
                () = &mut next_round => break,
                () = sleep_until(deadline) => return Err(fatal.unwrap_or(last_error)),
            }
        }
        if let Some(error) = fatal {
            return Err(error);
        }
    }
}

/// Makes one attempt at one address, from a fresh socket.
async fn connect(
    address: SocketAddr,
    config: quinn::ClientConfig,
) -> Result<ServerConnection, DialError> {
    // A game on loopback opens no socket to the network.
    let local: IpAddr = match address.ip() {
        IpAddr::V4(ip) if ip.is_loopback() => Ipv4Addr::LOCALHOST.into(),
        IpAddr::V6(ip) if ip.is_loopback() => Ipv6Addr::LOCALHOST.into(),
        IpAddr::V4(_) => Ipv4Addr::UNSPECIFIED.into(),
        IpAddr::V6(_) => Ipv6Addr::UNSPECIFIED.into(),
    };
    let endpoint = Endpoint::client(SocketAddr::new(local, 0))?;
    let connecting = endpoint.connect_with(config, address, tls::NAME);
    let connection = connecting
        .map_err(|error| DialError::Handshake(error.to_string()))?
        .await?;
    let fingerprint = tls::peer_fingerprint(&connection).ok_or(DialError::NoAnswer)?;
    let (mut send, mut receive) = connection.open_bi().await?;
    send.write_chunk(frames::frame(&ProtocolVersion::current()))
        .await
        .map_err(|_| DialError::NoAnswer)?;
    let version =
        match frames::read::<ProtocolVersion, { ClientMessage::MAX_BYTES }>(&mut receive).await {
            Ok(version) => version,
            Err(FrameError::Closed(_)) => return Err(DialError::NoAnswer),
            Err(error) => return Err(DialError::Handshake(error.to_string())),
        };
    if !version.is_compatible_with(&ProtocolVersion::current()) {
        return Err(DialError::OtherVersion(version));
    }
    Ok(ServerConnection {
        endpoint,
        connection,
        send,
        receive,
        fingerprint,
    })
}

impl From<ConnectionError> for DialError {
    fn from(error: ConnectionError) -> Self {
        match error {
            ConnectionError::ConnectionClosed(close)
                if close.error_code == quinn::TransportErrorCode::CONNECTION_REFUSED =>
            {
                Self::Busy
            }
            ConnectionError::TimedOut
            | ConnectionError::Reset
            | ConnectionError::ApplicationClosed(_) => Self::NoAnswer,
            error => Self::Handshake(error.to_string()),
        }
    }
}
