//! A [`MapDraft`] is unsaved work, which the platform keeps in case of a crash or a closed tab.

use cubrace_core::codec;
use serde::{Deserialize, Serialize};

const VERSION: u32 = 1;

/// One stored draft. The fields are stored by position, after the format's version.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MapDraft {
    pub id: u64,
    /// Where the map was opened from or last saved.
    pub path: Option<String>,
    /// The hash of the file that was there then.
    pub file_hash: Option<[u8; 32]>,
    pub contents: Vec<u8>,
    /// The images that go with it, by the paths that it writes.
    pub images: Vec<(String, Vec<u8>)>,
}

impl MapDraft {
    pub const MAX_BYTES: usize = 256 << 20;
    /// The most bytes of images in a draft. It leaves room for the map.
    pub const MAX_IMAGE_BYTES: usize = 200 << 20;
    /// The most bytes in all the drafts that the editor offers, since it holds them in memory.
    pub const MAX_LISTED_BYTES: usize = 2 * Self::MAX_BYTES;

    pub fn to_bytes(&self) -> Vec<u8> {
        codec::encode(&(VERSION, self))
    }

    /// None if it is damaged, or from a newer release.
    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let (version, draft): (u32, Self) = codec::decode::<_, { Self::MAX_BYTES }>(bytes).ok()?;
        (version == VERSION).then_some(draft)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn version_1_is_read_and_written() {
        let draft = MapDraft {
            id: 7,
            path: Some("a".into()),
            file_hash: None,
            contents: b"11".to_vec(),
            images: vec![("b".into(), vec![9])],
        };
        let stored = b"\x01\x07\x01\x01a\x00\x0211\x01\x01b\x01\x09";
        assert_eq!(draft.to_bytes(), stored);
        assert_eq!(MapDraft::from_bytes(stored), Some(draft));
        assert_eq!(MapDraft::from_bytes(&[&[2], &stored[1..]].concat()), None);
    }
}
