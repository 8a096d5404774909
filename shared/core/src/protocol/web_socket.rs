//! The protocol over a WebSocket, for browsers. Each binary message is one encoded value.
//!
//! 1. The server sends its [`ProtocolVersion`](super::ProtocolVersion), and then a [`Nonce`].
//! 2. The client sends its version, and then a [`SignedHello`].
//! 3. [`JoinReply`](super::JoinReply)s and any password proof follow, as over QUIC. The
//!    nonce binds the proof to the connection.
//! 4. From then on every message is a [`ClientSegment`] or a [`ServerSegment`].

use ed25519_dalek::{Signature, Signer, SigningKey, VerifyingKey};
use serde::{Deserialize, Serialize};

use super::{ClientMessage, Hello};
use crate::digest::Digest;
use crate::password::Entropy;

/// Where the socket is, relative to the game's page.
pub const PATH: &str = "play";
/// The most bytes in a message from a client.
pub const MAX_CLIENT_BYTES: usize = 2048;
/// The most bytes of a stream or of a level in one segment. Snapshots go between the segments.
pub const CHUNK_BYTES: usize = 16 << 10;
/// The most bytes in a message from a server.
pub const MAX_SERVER_BYTES: usize = CHUNK_BYTES + 64;

/// Random bytes that the server makes for one connection.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Nonce(pub [u8; 32]);

impl Nonce {
    fn signed_text(self) -> Vec<u8> {
        [b"cubrace web socket 1", &self.0[..]].concat()
    }
}

/// A browser's Ed25519 key pair, which stands in for the certificate of a desktop client.
#[derive(Clone)]
pub struct BrowserKey(SigningKey);

impl BrowserKey {
    /// The key that a secret seed gives. The seed is what a browser stores.
    pub fn from_seed(seed: Entropy) -> Self {
        Self(SigningKey::from_bytes(&seed.0))
    }

    /// The hash of the public key, which owns the racer's records.
    pub fn fingerprint(&self) -> Digest {
        Digest::of(self.0.verifying_key().as_bytes())
    }

    pub fn sign(&self, hello: Hello, nonce: Nonce) -> SignedHello {
        SignedHello {
            hello,
            public_key: self.0.verifying_key().to_bytes(),
            signature: self.0.sign(&nonce.signed_text()).to_bytes(),
        }
    }
}

/// A request to join, with proof that the client holds its key.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SignedHello {
    hello: Hello,
    public_key: [u8; 32],
    #[serde(with = "serde_bytes")]
    signature: [u8; 64],
}

impl SignedHello {
    /// The request and the fingerprint of its key. None unless that key signed this nonce.
    pub fn verify(self, nonce: Nonce) -> Option<(Hello, Digest)> {
        let key = VerifyingKey::from_bytes(&self.public_key).ok()?;
        let signature = Signature::from_bytes(&self.signature);
        key.verify_strict(&nonce.signed_text(), &signature).ok()?;
        Some((self.hello, Digest::of(&self.public_key)))
    }
}

/// What a client sends once it has been accepted.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ClientSegment {
    Message(ClientMessage),
    /// An encoded input packet.
    Datagram(#[serde(with = "serde_bytes")] Vec<u8>),
    /// One [`ServerSegment::LevelChunk`] has arrived.
    ChunkAck,
}

/// What a server sends once it has accepted a client.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ServerSegment {
    /// A piece of an encoded `ServerMessage`.
    Message {
        #[serde(with = "serde_bytes")]
        piece: Vec<u8>,
        is_last: bool,
    },
    /// An encoded snapshot.
    Datagram(#[serde(with = "serde_bytes")] Vec<u8>),
    /// The level with this hash follows, in place of any that is unfinished.
    LevelStart(Digest),
    LevelChunk(#[serde(with = "serde_bytes")] Vec<u8>),
    LevelEnd,
    /// Nothing else has been sent for a while. A page cannot see a WebSocket's own pings.
    KeepAlive,
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::standings::DriverKind;

    #[test]
    fn a_hello_proves_only_the_key_that_signed_this_nonce() {
        let key = BrowserKey::from_seed(Entropy([1; 32]));
        let hello = Hello::new("guest", DriverKind::Person);
        let signed = key.sign(hello.clone(), Nonce([7; 32]));
        assert_eq!(
            signed.clone().verify(Nonce([7; 32])),
            Some((hello.clone(), key.fingerprint()))
        );
        assert_eq!(signed.clone().verify(Nonce([8; 32])), None);

        let other = BrowserKey::from_seed(Entropy([2; 32])).sign(hello, Nonce([7; 32]));
        let forged = SignedHello {
            public_key: other.public_key,
            ..signed
        };
        assert_eq!(forged.verify(Nonce([7; 32])), None);
    }
}
