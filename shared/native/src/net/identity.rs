//! The key pairs that identify servers and racers, and the files that hold them.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use cubrace_core::digest::Digest;
use quinn::rustls::pki_types::pem::PemObject;
use quinn::rustls::pki_types::{CertificateDer, PrivateKeyDer};
use quinn::rustls::sign::CertifiedKey;

use crate::files;

/// The file's first line, which is its format's version. PEM blocks follow.
const HEADER: &str = "cubrace identity 1";
/// The name of the server's identity in a data folder.
pub const SERVER_IDENTITY_FILE: &str = "server.identity";
/// The name of the racer's identity in a data folder.
pub const RACER_IDENTITY_FILE: &str = "racer.identity";
const MAX_FILE_BYTES: u64 = 64 << 10;

/// A key pair with a self-signed certificate. A server's is pinned by clients; a racer's owns their
/// records.
#[derive(Clone, Debug)]
pub struct Identity(pub(super) CertifiedKey);

/// Why an identity could not be loaded.
#[derive(Debug, thiserror::Error)]
pub enum IdentityError {
    #[error(
        "{0:?} is damaged, or from a newer Cubrace, and was left as it is. Restore it from a backup, or \
         move it away to get a new identity"
    )]
    Damaged(PathBuf),
    #[error(
        "{path:?} cannot be read or made: {cause}. Make that folder writable by this user (with chown or \
         chmod), or choose another with --data"
    )]
    Unavailable { path: PathBuf, cause: io::Error },
}

impl Identity {
    /// Loads the server's identity from a data folder, and creates it if there is none.
    pub fn load_or_create_server(data: &Path) -> Result<Self, IdentityError> {
        Self::load_or_create(&data.join(SERVER_IDENTITY_FILE))
    }

    /// Loads the server's identity, and never creates one. The admin commands authenticate with it.
    pub fn load_server(data: &Path) -> Result<Self, IdentityError> {
        Self::read(&data.join(SERVER_IDENTITY_FILE))
    }

    /// Loads the racer's identity from a data folder, and creates it if there is none.
    pub fn load_or_create_racer(data: &Path) -> Result<Self, IdentityError> {
        Self::load_or_create(&data.join(RACER_IDENTITY_FILE))
    }

    /// A fresh identity that is never saved.
    pub fn ephemeral() -> Self {
        Self::parse(generate_file_text().as_bytes()).expect("a fresh identity is well formed")
    }

    /// The hash of the certificate, by which others know this identity.
    pub fn fingerprint(&self) -> Digest {
        Digest::of(&self.0.cert[0])
    }

    /// Loads the file, creating it first if need be. If two programs create it at once, both get
    /// the one that was written first.
    fn load_or_create(path: &Path) -> Result<Self, IdentityError> {
        if !path.exists()
            && let Err(cause) = files::create_private(path, generate_file_text().as_bytes())
            && cause.kind() != ErrorKind::AlreadyExists
        {
            return Err(IdentityError::Unavailable {
                path: path.into(),
                cause,
            });
        }
        Self::read(path)
    }

    fn read(path: &Path) -> Result<Self, IdentityError> {
        let text = files::read_limited(path, MAX_FILE_BYTES).map_err(|cause| {
            IdentityError::Unavailable {
                path: path.into(),
                cause,
            }
        })?;
        Self::parse(&text).ok_or_else(|| IdentityError::Damaged(path.into()))
    }

    fn parse(text: &[u8]) -> Option<Self> {
        let pem = text.strip_prefix(HEADER.as_bytes())?;
        // Otherwise version 10 would pass for version 1.
        if !pem.first()?.is_ascii_whitespace() {
            return None;
        }
        let certificate = CertificateDer::from_pem_slice(pem).ok()?;
        let key = PrivateKeyDer::from_pem_slice(pem).ok()?;
        CertifiedKey::from_der(vec![certificate], key, &super::tls::provider())
            .ok()
            .map(Self)
    }
}

/// The text of an identity file, with a new key pair.
fn generate_file_text() -> String {
    let generated = rcgen::generate_simple_self_signed([super::tls::NAME.into()])
        .expect("the system has randomness");
    format!(
        "{HEADER}\n{}{}",
        generated.cert.pem(),
        generated.signing_key.serialize_pem()
    )
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn an_identity_is_kept_and_a_damaged_one_is_not_replaced() {
        let folder = tempfile::tempdir().unwrap();
        let fingerprint = || {
            Identity::load_or_create_server(folder.path()).map(|identity| identity.fingerprint())
        };
        assert_eq!(fingerprint().unwrap(), fingerprint().unwrap());

        let path = folder.path().join("server.identity");
        fs::write(&path, HEADER).unwrap();
        assert!(matches!(fingerprint(), Err(IdentityError::Damaged(_))));
        assert_eq!(fs::read_to_string(path).unwrap(), HEADER);
    }
}
