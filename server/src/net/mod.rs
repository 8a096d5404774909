//! QUIC. A [`Listener`] lets clients in to a hub, and [`dial`] reaches a server; each end proves an
//! [`Identity`]. The game's own messages are in `cubrace_shared::protocol`.

mod address;
mod congestion;
mod datagrams;
mod dial;
mod door;
pub mod frames;
mod identity;
mod listener;
mod peer;
mod tls;
mod transport;

pub use address::resolve;
pub use datagrams::Datagrams;
pub use dial::{DialError, Line, dial, hang_up};
pub use identity::{Identity, IdentityError};
pub use listener::{Listener, ListenerOptions};
pub use tls::password_proof;
