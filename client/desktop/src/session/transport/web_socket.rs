//! The browser's transport on a socket of our own, for `client swarm --websocket`.

use std::net::SocketAddr;
use std::time::Duration;

use cubrace_core::protocol::web_socket::{self, BrowserKey, MAX_SERVER_BYTES};
use cubrace_core::protocol::{ClientMessage, Hello};
use cubrace_game::platform::RemoteGame;
use cubrace_game::session::{
    SocketCommand, Transport, TransportEvent, TransportStats, WebSocketTransport,
};
use cubrace_native::net::fresh_entropy;
use futures_util::{SinkExt, StreamExt};
use tokio::net::TcpStream;
use tokio::sync::mpsc;
use tokio::time::{Instant, Interval, MissedTickBehavior, interval};
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::tungstenite::{Bytes, Message};

use super::addresses::ServerAddresses;
use super::{AsyncTransport, no_answer_from};
use crate::session::SessionError;

/// How often the transport is told the time, when nothing arrives.
const TIMER_INTERVAL: Duration = Duration::from_millis(250);
const READ_BUFFER_BYTES: usize = 1024;

/// A [`WebSocketTransport`] with a fresh key, and the socket that it works.
pub struct TcpWebSocket {
    transport: WebSocketTransport,
    server_label: String,
    addresses: Vec<SocketAddr>,
    epoch: Instant,
    timer: Interval,
    socket: Option<SocketTask>,
}

/// The channels to the task that owns a socket. It ends when they are dropped.
struct SocketTask {
    outgoing: mpsc::UnboundedSender<Vec<u8>>,
    incoming: mpsc::Receiver<Bytes>,
}

impl TcpWebSocket {
    pub fn new(remote: RemoteGame, addresses: ServerAddresses) -> Self {
        let key = BrowserKey::from_seed(fresh_entropy());
        let mut timer = interval(TIMER_INTERVAL);
        timer.set_missed_tick_behavior(MissedTickBehavior::Delay);
        Self {
            transport: WebSocketTransport::new(key, remote.password, fresh_entropy, Duration::ZERO),
            server_label: remote.address,
            addresses: addresses.addresses,
            epoch: Instant::now(),
            timer,
            socket: None,
        }
    }

    /// Gives the transport the time, calls it, and carries out its commands.
    fn drive(&mut self, call: impl FnOnce(&mut WebSocketTransport)) {
        self.transport.advance(self.epoch.elapsed());
        call(&mut self.transport);
        while let Some(command) = self.transport.poll_command() {
            match command {
                SocketCommand::Open => {
                    let (outgoing, to_send) = mpsc::unbounded_channel();
                    let (received, incoming) = mpsc::channel(16);
                    tokio::spawn(run_socket(self.addresses.clone(), to_send, received));
                    self.socket = Some(SocketTask { outgoing, incoming });
                }
                SocketCommand::Send(bytes) => {
                    if let Some(socket) = &self.socket {
                        let _ = socket.outgoing.send(bytes);
                    }
                }
                SocketCommand::Close => self.socket = None,
            }
        }
    }
}

impl Transport for TcpWebSocket {
    fn connect(&mut self, hello: Hello, timeout: Duration) {
        self.drive(|transport| transport.connect(hello, timeout));
    }

    fn send_reliable(&mut self, message: ClientMessage) {
        self.drive(|transport| transport.send_reliable(message));
    }

    fn send_datagram(&mut self, bytes: Vec<u8>) {
        self.drive(|transport| transport.send_datagram(bytes));
    }

    fn close(&mut self) {
        self.drive(Transport::close);
    }

    fn stats(&self) -> TransportStats {
        self.transport.stats()
    }
}

impl AsyncTransport for TcpWebSocket {
    async fn next_event(&mut self) -> TransportEvent {
        loop {
            if let Some(event) = self.transport.poll_event() {
                return event;
            }
            let Some(socket) = &mut self.socket else {
                return std::future::pending().await;
            };
            tokio::select! {
                message = socket.incoming.recv() => match message {
                    Some(bytes) => self.drive(|transport| transport.handle_message(&bytes)),
                    None => self.drive(WebSocketTransport::handle_close),
                },
                _ = self.timer.tick() => self.drive(|_| {}),
            }
        }
    }

    fn server_label(&self) -> &str {
        &self.server_label
    }

    fn take_connect_error(&mut self) -> SessionError {
        match self.transport.error() {
            Some(error) => SessionError::Other(anyhow::anyhow!("{}: {error}", self.server_label)),
            None => no_answer_from(&self.server_label),
        }
    }
}

/// Opens a WebSocket, and passes messages both ways until either end stops.
async fn run_socket(
    addresses: Vec<SocketAddr>,
    mut to_send: mpsc::UnboundedReceiver<Vec<u8>>,
    received: mpsc::Sender<Bytes>,
) -> Option<()> {
    let open = async {
        let stream = TcpStream::connect(&addresses[..]).await.ok()?;
        stream.set_nodelay(true).ok()?;
        let address = stream.peer_addr().ok()?;
        // A URL has no place for a scope id.
        let url = format!(
            "ws://{}/{}",
            SocketAddr::new(address.ip(), address.port()),
            web_socket::PATH
        );
        let config = WebSocketConfig::default()
            .read_buffer_size(READ_BUFFER_BYTES)
            .max_message_size(Some(MAX_SERVER_BYTES));
        tokio_tungstenite::client_async_with_config(url, stream, Some(config))
            .await
            .ok()
    };
    let (mut socket, _) = tokio::select! {
        opened = open => opened?,
        () = received.closed() => return None,
    };
    loop {
        tokio::select! {
            bytes = to_send.recv() => socket.send(Message::binary(bytes?)).await.ok()?,
            message = socket.next() => {
                if let Message::Binary(bytes) = message?.ok()? {
                    received.send(bytes).await.ok()?;
                }
            }
        }
    }
}
