//! The link to the page's own server, and the sentence for each way that it can end.

use std::time::Duration;

use cubrace_core::protocol::DisconnectReason;
use cubrace_core::protocol::web_socket::{self, BrowserKey};
use cubrace_game::platform::{FailureKind, SessionFailure};
use cubrace_game::session::{
    SessionEnd, SocketCommand, TransportEvent, WebSocketError, WebSocketTransport,
};

use crate::page::{self, GameSocket};

/// A [`WebSocketTransport`] with the page's socket.
pub struct RemoteLink {
    pub transport: WebSocketTransport,
    pub password: Option<String>,
    socket: Option<GameSocket>,
}

impl RemoteLink {
    pub fn new(key: BrowserKey, password: Option<String>) -> Self {
        Self {
            transport: WebSocketTransport::new(
                key,
                password.clone(),
                page::fresh_entropy,
                page::now(),
            ),
            password,
            socket: None,
        }
    }

    pub fn advance(&mut self, now: Duration) {
        self.transport.advance(now);
    }

    /// Carries out the transport's commands, and reads the socket until there is an event.
    pub fn poll_event(&mut self) -> Option<TransportEvent> {
        loop {
            while let Some(command) = self.transport.poll_command() {
                self.carry_out(command);
            }
            if let Some(event) = self.transport.poll_event() {
                return Some(event);
            }
            let socket = self.socket.as_ref()?;
            if let Some(bytes) = socket.receive() {
                self.transport.handle_message(&bytes);
            } else if socket.is_closed() {
                self.socket = None;
                self.transport.handle_close();
            } else {
                return None;
            }
        }
    }

    fn carry_out(&mut self, command: SocketCommand) {
        match (command, &self.socket) {
            (SocketCommand::Open, _) => self.socket = Some(GameSocket::new(web_socket::PATH)),
            (SocketCommand::Send(bytes), Some(socket)) => socket.send(&bytes),
            (SocketCommand::Close, Some(socket)) => {
                socket.close();
                self.socket = None;
            }
            (SocketCommand::Send(_) | SocketCommand::Close, None) => {}
        }
    }
}

/// Whether to forget the seat, so that a reload does not join again. After a failure it is kept, since a
/// reload is how the player tries again.
pub fn gives_up_seat(end: &SessionEnd) -> bool {
    match end {
        SessionEnd::Left => true,
        SessionEnd::Disconnected(reason) => *reason != DisconnectReason::ShuttingDown,
        SessionEnd::ConnectFailed | SessionEnd::Lost | SessionEnd::ProtocolError(_) => false,
    }
}

/// The result of a session that ended with `end`. `error` is the transport's, if it has one.
pub fn outcome_of(end: SessionEnd, error: Option<WebSocketError>) -> Result<(), SessionFailure> {
    let address = page::server_address();
    let (kind, message) = match (end, error) {
        (SessionEnd::Left, _) => return Ok(()),
        (SessionEnd::Disconnected(reason), _) => (
            FailureKind::Disconnected { address, reason },
            reason.to_string(),
        ),
        (_, Some(error @ WebSocketError::OtherVersion(_))) => {
            (FailureKind::Outdated, error.to_string())
        }
        (SessionEnd::ProtocolError(cause), _) => (
            FailureKind::Outdated,
            WebSocketError::Malformed(cause).to_string(),
        ),
        (_, Some(error)) => (FailureKind::Other, error.to_string()),
        (SessionEnd::ConnectFailed | SessionEnd::Lost, None) => (
            FailureKind::Other,
            format!(
                "the game at {address} does not answer. Check that it is still on, and that you are on its network"
            ),
        ),
    };
    Err(SessionFailure { kind, message })
}
