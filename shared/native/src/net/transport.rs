//! QUIC's transport settings. The defaults suit file transfer between trusting peers; a game needs
//! smaller buffers and shorter timeouts.

use std::io;
use std::net::{SocketAddr, TcpListener, UdpSocket};
use std::sync::Arc;
use std::time::Duration;

use quinn::{AckFrequencyConfig, TransportConfig, VarInt};
use socket2::{Domain, Socket, Type};

use super::ack_delay::ACK_DELAY;
use super::congestion::LossTolerantCubic;

/// The idle timeout. Datagrams flow many times a second, so a link this quiet is down. A fresh
/// connection then recovers sooner than the old one would, whose retries have backed off.
const IDLE_TIMEOUT_MILLIS: u32 = 5000;
/// Bytes of datagrams waiting to be sent: only a few. The oldest is dropped to make room, so an
/// outage leaves no stale backlog.
const DATAGRAM_SEND_BUFFER: usize = 1024;
/// The most bytes of a download on their way at once: 20 MB/s at a round trip of 200 ms.
const DOWNLOAD_WINDOW: u32 = 4 << 20;

fn common() -> TransportConfig {
    // Acknowledgements then ride along with datagrams, rather than cost packets of their own.
    let mut acks = AckFrequencyConfig::default();
    acks.ack_eliciting_threshold(VarInt::from_u32(8))
        .max_ack_delay(Some(ACK_DELAY));
    let mut config = TransportConfig::default();
    config
        .max_idle_timeout(Some(VarInt::from_u32(IDLE_TIMEOUT_MILLIS).into()))
        .initial_rtt(Duration::from_millis(100))
        .mtu_discovery_config(None)
        .ack_frequency_config(Some(acks))
        .datagram_send_buffer_size(DATAGRAM_SEND_BUFFER)
        .congestion_controller_factory(Arc::new(LossTolerantCubic));
    config
}

/// The server's settings. A client gets one stream, with a small window.
pub fn for_server() -> Arc<TransportConfig> {
    let mut config = common();
    config
        .max_concurrent_bidi_streams(VarInt::from_u32(1))
        .max_concurrent_uni_streams(VarInt::from_u32(0))
        .stream_receive_window(VarInt::from_u32(16 << 10))
        .receive_window(VarInt::from_u32(16 << 10))
        .send_window(DOWNLOAD_WINDOW.into())
        .datagram_receive_buffer_size(Some(4 << 10));
    Arc::new(config)
}

/// The client's settings. A server may open streams only to send levels: the one that is wanted,
/// and one being cancelled.
pub fn for_client() -> Arc<TransportConfig> {
    let mut config = common();
    config
        // Nothing else is sent while a server loads a large map.
        .keep_alive_interval(Some(Duration::from_secs(1)))
        .max_concurrent_bidi_streams(VarInt::from_u32(0))
        .max_concurrent_uni_streams(VarInt::from_u32(2))
        .stream_receive_window(VarInt::from_u32(DOWNLOAD_WINDOW))
        .receive_window(VarInt::from_u32(2 * DOWNLOAD_WINDOW))
        .datagram_receive_buffer_size(Some(16 << 10));
    Arc::new(config)
}

/// Binds a server's UDP socket. On `[::]` it takes IPv4 too, which Windows does not by default.
pub fn server_socket(address: SocketAddr) -> io::Result<UdpSocket> {
    /// The size to ask for; the system may grant less. The default drops packets from a few hundred
    /// racers.
    const RECEIVE_BUFFER: usize = 4 << 20;
    let socket = Socket::new(Domain::for_address(address), Type::DGRAM, None)?;
    if address.is_ipv6() {
        socket.set_only_v6(false)?;
    }
    if let Err(error) = socket.set_recv_buffer_size(RECEIVE_BUFFER) {
        tracing::debug!("the receive buffer keeps its default size: {error}");
    }
    socket.bind(&address.into())?;
    Ok(socket.into())
}

/// Binds a server's TCP port. On `[::]` it takes IPv4 too.
pub fn tcp_listener(address: SocketAddr) -> io::Result<TcpListener> {
    /// Connections that may wait to be accepted: a room of phones that scan the code together.
    const BACKLOG: i32 = 1024;
    let socket = Socket::new(Domain::for_address(address), Type::STREAM, None)?;
    if address.is_ipv6() {
        socket.set_only_v6(false)?;
    }
    // A restart need not wait for old connections to time out. On Windows it would share the port.
    socket.set_reuse_address(cfg!(unix))?;
    socket.bind(&address.into())?;
    socket.listen(BACKLOG)?;
    socket.set_nonblocking(true)?;
    Ok(socket.into())
}
