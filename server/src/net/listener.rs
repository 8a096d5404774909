use std::io::{self, ErrorKind};
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr, UdpSocket};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, anyhow};
use cubrace_shared::protocol::DEFAULT_PORT;
use quinn::{Endpoint, EndpointConfig, TokioRuntime};

use super::peer::{self, Door};
use super::{Identity, tls, transport};
use crate::hub::Hub;

/// First packets waiting to be looked at, and the bytes that may pile up behind them.
const MOST_INCOMING: usize = 1024;
const INCOMING_BYTES: u64 = 4 << 20;
/// Beyond the racers: handshakes, reconnects, and status requests.
const SPARE_CONNECTIONS: usize = 256;

pub struct ListenerOptions {
    pub bind: Option<SocketAddr>,
    pub password: Option<String>,
    pub identity: Identity,
}

/// A UDP port on which clients reach a hub.
pub struct Listener {
    endpoint: Endpoint,
    address: SocketAddr,
}

impl Listener {
    pub fn open(hub: Arc<Hub>, options: ListenerOptions) -> anyhow::Result<Self> {
        let socket = bind(options.bind).map_err(|error| {
            let place = options.bind.map_or(format!("port {DEFAULT_PORT}"), |address| address.to_string());
            match error.kind() {
                ErrorKind::AddrInUse => {
                    anyhow!("{place} is in use. Stop the other server, or choose another port with --bind")
                }
                _ => anyhow!("cannot listen on {place}: {error}. Choose another address with --bind"),
            }
        })?;
        let mut config = tls::server_config(&options.identity);
        config
            .max_incoming(MOST_INCOMING)
            .incoming_buffer_size(16 << 10)
            .incoming_buffer_size_total(INCOMING_BYTES);
        let endpoint = Endpoint::new(EndpointConfig::default(), Some(config), socket, Arc::new(TokioRuntime))
            .context("cannot set up the socket")?;
        tokio::spawn(accept(endpoint.clone(), Arc::new(Door::new(hub, options.password))));
        Ok(Self { address: endpoint.local_addr()?, endpoint })
    }

    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Gives farewells a moment to arrive, then hangs up on everyone.
    pub async fn close(&self) {
        const PATIENCE: Duration = Duration::from_secs(1);
        self.endpoint.set_server_config(None);
        let _ = tokio::time::timeout(PATIENCE, self.endpoint.wait_idle()).await;
        self.endpoint.close(0_u8.into(), b"");
    }
}

fn bind(address: Option<SocketAddr>) -> io::Result<UdpSocket> {
    match transport::server_socket(address.unwrap_or((Ipv6Addr::UNSPECIFIED, DEFAULT_PORT).into())) {
        // Some machines and containers have no IPv6.
        Err(error) if address.is_none() && error.kind() != ErrorKind::AddrInUse => {
            transport::server_socket((Ipv4Addr::UNSPECIFIED, DEFAULT_PORT).into())
        }
        outcome => outcome,
    }
}

async fn accept(endpoint: Endpoint, door: Arc<Door>) {
    while let Some(incoming) = endpoint.accept().await {
        if !incoming.remote_address_validated() {
            // One more round trip, so that a forged address gets no memory and no signature from us.
            let _ = incoming.retry();
        } else if endpoint.open_connections() >= door.hub.max_racers() + SPARE_CONNECTIONS {
            incoming.refuse();
        } else {
            tokio::spawn(peer::serve(incoming, door.clone()));
        }
    }
}
