//! The replay file.
//!
//! | Bytes | Contents |
//! |---|---|
//! | 8 | The signature |
//! | 4 | The format version, little-endian |
//! | 4 | The rules version, little-endian |
//! | 32 | The BLAKE3 checksum of the body |
//! | The rest | The body: the payload in its format's schema, compressed |
//!
//! A replay is written in the oldest format that can hold it, so that older releases can read it:
//!
//! - [`format1`]: a recording with no spans, such as a personal best.
//! - [`format2`]: a race with spans.
//! - [`format3`]: a knockout or a time attack.
//! - [`format4`]: any of those, of a tour or on a level with light, boost, ice or mud.

use std::cmp::Ordering;
use std::sync::Arc;

use super::format4::{self, EarlierFormat};
use super::{Recording, format1, format2, format3};
use crate::codec::{self, DecodeError};
use crate::digest::Digest;
use crate::map::Level;
use crate::sim::RULES_VERSION;

const SIGNATURE: &[u8; 8] = b"CUBRACE\n";
const OLDEST_FORMAT: u32 = 1;
const NEWEST_FORMAT: u32 = 4;

/// A recorded race with its level, so that it plays on a machine that never had the map.
#[derive(Clone, Debug, PartialEq)]
pub struct Replay {
    pub map_name: String,
    pub level: Arc<Level>,
    pub recording: Arc<Recording>,
}

/// Why bytes could not be read as a replay.
#[derive(Debug, thiserror::Error)]
pub enum ReplayError {
    #[error("it is not a Cubrace replay")]
    NotAReplay,
    #[error("it is cut off or damaged: its checksum does not match")]
    Damaged,
    #[error("it is larger or longer than any replay that Cubrace writes")]
    TooLarge,
    #[error(
        "it is in replay format {0}, and this release reads up to format version {NEWEST_FORMAT}; use a newer Cubrace"
    )]
    NewerFormat(u32),
    #[error(
        "it was raced under rules version {0}, and this release has version {RULES_VERSION}; use a newer Cubrace"
    )]
    NewerRules(u32),
    #[error(
        "it is in replay format {0}, and this release reads only format version {OLDEST_FORMAT} and later"
    )]
    OlderFormat(u32),
    #[error(
        "it was raced under rules version {0}, and this release has only version {RULES_VERSION}"
    )]
    OlderRules(u32),
    #[error("it is malformed: {0}")]
    Malformed(DecodeError),
}

impl Replay {
    /// The most bytes in a file, compressed or not: room for the largest level and the longest
    /// recording.
    pub const MAX_BYTES: usize = 144 << 20;

    /// The contents of the replay's file.
    pub fn to_bytes(&self) -> Vec<u8> {
        if format4::Replay::is_needed_for(self.level.map()) {
            return with_header(4, &codec::compress(&format4::Replay::from_live(self)));
        }
        match EarlierFormat::from_live(self) {
            EarlierFormat::One(payload) => with_header(1, &codec::compress(&payload)),
            EarlierFormat::Two(payload) => with_header(2, &codec::compress(&payload)),
            EarlierFormat::Three(payload) => with_header(3, &codec::compress(&payload)),
        }
    }

    /// Reads and validates a file, which may come from anyone.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, ReplayError> {
        let rest = bytes
            .strip_prefix(SIGNATURE)
            .ok_or(ReplayError::NotAReplay)?;
        let (format, rest) = rest.split_first_chunk().ok_or(ReplayError::Damaged)?;
        // Each version is checked before what follows it is read, which it may have changed.
        let format = u32::from_le_bytes(*format);
        if format > NEWEST_FORMAT {
            return Err(ReplayError::NewerFormat(format));
        }
        if format < OLDEST_FORMAT {
            return Err(ReplayError::OlderFormat(format));
        }
        let (rules, rest) = rest.split_first_chunk().ok_or(ReplayError::Damaged)?;
        let rules = u32::from_le_bytes(*rules);
        match rules.cmp(&RULES_VERSION) {
            Ordering::Greater => return Err(ReplayError::NewerRules(rules)),
            Ordering::Less => return Err(ReplayError::OlderRules(rules)),
            Ordering::Equal => {}
        }
        if bytes.len() > Self::MAX_BYTES {
            return Err(ReplayError::TooLarge);
        }
        let (checksum, body) = rest.split_first_chunk().ok_or(ReplayError::Damaged)?;
        if Digest::of(body) != Digest(*checksum) {
            return Err(ReplayError::Damaged);
        }
        let payload = codec::inflate(body, Self::MAX_BYTES).map_err(ReplayError::Malformed)?;
        Self::from_payload::<{ Self::MAX_BYTES }>(format, &payload)
    }

    /// Reads and validates a file's body once it is decompressed. `LIMIT` is that of
    /// [`codec::decode`]. It is public for the fuzzer, whose mutations never pass a checksum.
    pub fn from_payload<const LIMIT: usize>(
        format: u32,
        payload: &[u8],
    ) -> Result<Self, ReplayError> {
        let decoded = match format {
            1 => codec::decode::<_, LIMIT>(payload).map(format1::Replay::into_live),
            2 => codec::decode::<_, LIMIT>(payload).map(format2::Replay::into_live),
            3 => codec::decode::<_, LIMIT>(payload).map(format3::Replay::into_live),
            _ => codec::decode::<_, LIMIT>(payload).map(format4::Replay::into_live),
        };
        let replay = decoded
            .map_err(ReplayError::Malformed)?
            .map_err(|error| ReplayError::Malformed(DecodeError::Encoding(error.to_string())))?;
        if !replay.recording.is_within_limits() {
            return Err(ReplayError::TooLarge);
        }
        Ok(replay)
    }
}

/// A whole file, given its body.
pub(super) fn with_header(format: u32, body: &[u8]) -> Vec<u8> {
    [
        SIGNATURE,
        &format.to_le_bytes()[..],
        &RULES_VERSION.to_le_bytes(),
        &Digest::of(body).0,
        body,
    ]
    .concat()
}
