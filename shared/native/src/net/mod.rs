//! QUIC, as both ends use it. The game's own messages are in `cubrace_core::protocol`.
//!
//! Each end proves an [`Identity`] in the [`tls`] handshake. A client connects with [`dial`], and
//! asks to [join](ServerConnection::join). From then on, reliable messages travel as [`frames`] on one
//! stream, and unreliable ones over a [`DatagramChannel`].

mod ack_delay;
mod address;
mod congestion;
mod datagram_poller;
mod datagrams;
mod dial;
pub mod frames;
mod identity;
pub mod interfaces;
mod join;

pub mod tls;
pub mod transport;

pub use address::{resolve, split_host_port};
pub use datagram_poller::DatagramPoller;
pub use datagrams::DatagramChannel;
pub use dial::{DialError, ServerConnection, close_connection, dial};
pub use identity::{Identity, IdentityError, RACER_IDENTITY_FILE, SERVER_IDENTITY_FILE};
pub use join::JoinError;

use cubrace_core::password::Entropy;

/// Bytes from the system's secure random generator.
pub fn fresh_entropy() -> Entropy {
    let mut bytes = [0; 32];
    getrandom::fill(&mut bytes).expect("the system has randomness");
    Entropy(bytes)
}
