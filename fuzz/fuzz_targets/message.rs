//! Any bytes from a peer are refused, or are a message that survives being sent again.

#![no_main]

use std::time::Duration;

use cubrace_core::codec;
use cubrace_core::password::Entropy;
use cubrace_core::protocol::web_socket::{
    BrowserKey, ClientSegment, MAX_CLIENT_BYTES, MAX_SERVER_BYTES, Nonce, ServerSegment,
    SignedHello,
};
use cubrace_core::protocol::{
    ClientMessage, ConnectRequest, Hello, InputPacket, JoinReply, PasswordProof, ProtocolVersion,
    ServerMessage, SnapshotReader,
};
use cubrace_core::standings::DriverKind;
use cubrace_game::session::{Transport, WebSocketTransport};

macro_rules! assert_round_trip {
    ($bytes:expr, $kind:ty, $limit:expr) => {
        if let Ok(message) = codec::decode::<$kind, { $limit }>($bytes) {
            assert_eq!(
                codec::decode::<$kind, { $limit }>(&codec::encode(&message)).unwrap(),
                message
            );
        }
    };
}

/// Greets a page as a server does, and then sends it each line as a WebSocket message.
fn talk_to_a_page(lines: &[u8]) {
    let entropy = || Entropy([1; 32]);
    let key = BrowserKey::from_seed(entropy());
    let mut page = WebSocketTransport::new(key, Some("sesame".into()), entropy, Duration::ZERO);
    page.connect(
        Hello::new("Page", DriverKind::Person),
        Duration::from_secs(1),
    );
    page.handle_message(&codec::encode(&ProtocolVersion::current()));
    page.handle_message(&codec::encode(&Nonce([7; 32])));
    for line in lines.split(|&byte| byte == b'\n').skip(1) {
        page.handle_message(line);
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    assert_round_trip!(bytes, ProtocolVersion, ClientMessage::MAX_BYTES);
    assert_round_trip!(bytes, ConnectRequest, ClientMessage::MAX_BYTES);
    assert_round_trip!(bytes, JoinReply, ClientMessage::MAX_BYTES);
    assert_round_trip!(bytes, PasswordProof, ClientMessage::MAX_BYTES);
    assert_round_trip!(bytes, ClientMessage, ClientMessage::MAX_BYTES);
    assert_round_trip!(bytes, ServerMessage, ServerMessage::MAX_BYTES);
    assert_round_trip!(bytes, ClientSegment, MAX_CLIENT_BYTES);
    assert_round_trip!(bytes, ServerSegment, MAX_SERVER_BYTES);
    if let Ok(hello) = codec::decode::<SignedHello, MAX_CLIENT_BYTES>(bytes) {
        assert_eq!(hello.verify(Nonce([7; 32])), None);
    }
    if bytes.starts_with(b"\n") {
        talk_to_a_page(bytes);
    }
    if let Ok(packet) = InputPacket::decode(bytes) {
        assert_eq!(InputPacket::decode(&packet.encode()).unwrap(), packet);
    }
    // Snapshots are deltas against one another, so several go to one reader.
    let mut reader = SnapshotReader::default();
    for datagram in bytes.split(|&byte| byte == b'\n') {
        let _ = reader.read(datagram);
    }
});
