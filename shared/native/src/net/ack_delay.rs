//! Lets QUIC's acknowledgements wait for the next datagram, and so cost no packets of their own.
//!
//! quinn asks its peer to delay an acknowledgement by a round trip at most, or 25 ms. On a LAN every
//! snapshot would then be answered by a packet, which nearly doubles a server's work. But it never
//! asks for less than the peer's `min_ack_delay` transport parameter (draft-ietf-quic-ack-frequency).
//! quinn has no setting for that, so it is rewritten on its way into the handshake.

use std::sync::Arc;
use std::time::Duration;

use quinn::crypto::{ClientConfig, Keys, ServerConfig, Session, UnsupportedVersion};
use quinn::{ConnectError, ConnectionId, Side, VarInt};
use quinn_proto::coding::Codec;
use quinn_proto::transport_parameters::TransportParameters;

/// How long an acknowledgement may wait: a little longer than from one input packet to the next.
pub const ACK_DELAY: Duration = Duration::from_millis(125);

/// The ids of two transport parameters, of which the first is in milliseconds and the second in
/// microseconds.
const MAX_ACK_DELAY: VarInt = VarInt::from_u32(0x0b);
const MIN_ACK_DELAY: VarInt = VarInt::from_u32(0xff04_de1b);

/// A TLS configuration whose handshakes announce [`ACK_DELAY`].
pub struct WithAckDelay<Config>(pub Arc<Config>);

impl<Config: ClientConfig> ClientConfig for WithAckDelay<Config> {
    fn start_session(
        self: Arc<Self>,
        version: u32,
        server_name: &str,
        parameters: &TransportParameters,
    ) -> Result<Box<dyn Session>, ConnectError> {
        let parameters = with_ack_delay(parameters, Side::Server);
        self.0
            .clone()
            .start_session(version, server_name, &parameters)
    }
}

impl<Config: ServerConfig> ServerConfig for WithAckDelay<Config> {
    fn initial_keys(&self, version: u32, id: &ConnectionId) -> Result<Keys, UnsupportedVersion> {
        self.0.initial_keys(version, id)
    }

    fn retry_tag(&self, version: u32, id: &ConnectionId, packet: &[u8]) -> [u8; 16] {
        self.0.retry_tag(version, id, packet)
    }

    fn start_session(
        self: Arc<Self>,
        version: u32,
        parameters: &TransportParameters,
    ) -> Box<dyn Session> {
        let parameters = with_ack_delay(parameters, Side::Client);
        self.0.clone().start_session(version, &parameters)
    }
}

/// The same parameters, for the peer on the side `reader`, with both delays set to [`ACK_DELAY`].
/// Each is encoded as an id, a length and a value (RFC 9000, section 18).
fn with_ack_delay(parameters: &TransportParameters, reader: Side) -> TransportParameters {
    const WELL_FORMED: &str = "quinn reads the parameters that it writes";
    let mut original = Vec::new();
    parameters.write(&mut original);
    let mut rewritten = Vec::new();
    let mut rest = &original[..];
    while !rest.is_empty() {
        let id = VarInt::decode(&mut rest).expect(WELL_FORMED);
        let length = VarInt::decode(&mut rest).expect(WELL_FORMED);
        let value = rest
            .split_off(..length.into_inner() as usize)
            .expect(WELL_FORMED);
        if id != MAX_ACK_DELAY && id != MIN_ACK_DELAY {
            write_parameter(&mut rewritten, id, value);
        }
    }
    for (id, delay) in [
        (MAX_ACK_DELAY, ACK_DELAY.as_millis()),
        (MIN_ACK_DELAY, ACK_DELAY.as_micros()),
    ] {
        let mut value = Vec::new();
        VarInt::from_u32(delay as u32).encode(&mut value);
        write_parameter(&mut rewritten, id, &value);
    }
    TransportParameters::read(reader, &mut &rewritten[..]).expect(WELL_FORMED)
}

fn write_parameter(bytes: &mut Vec<u8>, id: VarInt, value: &[u8]) {
    id.encode(bytes);
    VarInt::from_u32(value.len() as u32).encode(bytes);
    bytes.extend_from_slice(value);
}

#[cfg(test)]
mod tests {
    use std::net::Ipv4Addr;

    use quinn::Endpoint;

    use crate::net::{Identity, tls};

    /// Timers that fire late only make fewer packets, so a busy machine cannot fail this.
    #[tokio::test]
    async fn most_snapshots_are_not_answered_by_a_packet() {
        const SNAPSHOTS: u64 = 30;
        let loopback = (Ipv4Addr::LOCALHOST, 0).into();
        let server =
            Endpoint::server(tls::server_config(&Identity::ephemeral()), loopback).unwrap();
        let client = Endpoint::client(loopback).unwrap();
        let config = tls::client_config(&Identity::ephemeral());
        let connecting = client.connect_with(config, server.local_addr().unwrap(), tls::NAME);
        let accepting = async { server.accept().await.unwrap().await };
        let (receiver, sender) = tokio::join!(connecting.unwrap(), accepting);
        let receiver = receiver.unwrap();
        let sender = sender.unwrap();

        let before = receiver.stats().frame_tx.acks;
        let mut timer = tokio::time::interval(super::ACK_DELAY / 4);
        for _ in 0..SNAPSHOTS {
            timer.tick().await;
            sender.send_datagram(vec![0].into()).unwrap();
        }
        let acks = receiver.stats().frame_tx.acks - before;
        assert!(acks < SNAPSHOTS * 2 / 3, "{acks}");
    }
}
