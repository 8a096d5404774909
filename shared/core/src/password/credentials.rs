//! The client's side of the password exchange, whatever the transport.

use super::{Entropy, spake};
use crate::digest::Digest;
use crate::protocol::{DisconnectReason, JoinReply, PasswordProof};

/// Why a client was not let in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum AdmissionError {
    #[error(transparent)]
    Refused(DisconnectReason),
    #[error("the server asked for the password, and did not prove that it knows it")]
    Unconfirmed,
}

/// The client's next step after a [`JoinReply`] that does not refuse it.
#[derive(Debug)]
pub enum Admission {
    /// The room's messages follow.
    Accepted,
    /// Send this, and wait for another reply.
    Prove(PasswordProof),
}

/// A client's password for one server, kept across reconnects.
pub struct Credentials {
    password: Option<String>,
    /// Proofs sent since the server last showed that it knows the password.
    unconfirmed_proofs: u32,
    /// What the server must answer this connection's proof with.
    expected_confirmation: Option<Digest>,
}

impl Credentials {
    /// The most proofs sent to a server that has not shown that it knows the password. Each lets it
    /// test one guess, so it must not get more by forcing reconnects.
    pub const MAX_UNCONFIRMED_PROOFS: u32 = 3;

    pub fn new(password: Option<String>) -> Self {
        Self {
            password,
            unconfirmed_proofs: 0,
            expected_confirmation: None,
        }
    }

    /// Forgets any unfinished exchange. Call it before each request to join.
    pub fn begin_connection(&mut self) {
        self.expected_confirmation = None;
    }

    /// Takes the server's reply to the request to join, or to a proof.
    pub fn handle_reply(
        &mut self,
        reply: JoinReply,
        binding: &[u8],
        entropy: Entropy,
    ) -> Result<Admission, AdmissionError> {
        match (reply, self.expected_confirmation.take()) {
            (JoinReply::Refused(reason), _) => Err(AdmissionError::Refused(reason)),
            (JoinReply::Accepted(_), None) => Ok(Admission::Accepted),
            (JoinReply::Challenge(challenge), None) => self
                .prove(&challenge, binding, entropy)
                .map(Admission::Prove),
            (JoinReply::Accepted(Some(confirmation)), Some(expected))
                if confirmation.constant_time_eq(expected) =>
            {
                self.unconfirmed_proofs = 0;
                Ok(Admission::Accepted)
            }
            (JoinReply::Accepted(_) | JoinReply::Challenge(_), Some(_)) => {
                Err(AdmissionError::Unconfirmed)
            }
        }
    }

    fn prove(
        &mut self,
        challenge: &[u8],
        binding: &[u8],
        entropy: Entropy,
    ) -> Result<PasswordProof, AdmissionError> {
        let Some(password) = &self.password else {
            return Err(AdmissionError::Refused(DisconnectReason::PasswordNeeded));
        };
        if self.unconfirmed_proofs >= Self::MAX_UNCONFIRMED_PROOFS {
            return Err(AdmissionError::Unconfirmed);
        }
        let (proof, expected) = spake::prove(password, binding, challenge, entropy)
            .ok_or(AdmissionError::Unconfirmed)?;
        self.unconfirmed_proofs += 1;
        self.expected_confirmation = Some(expected);
        Ok(proof)
    }
}
