//! The key that owns this browser's records.

use cubrace_core::password::Entropy;
use cubrace_core::protocol::web_socket::BrowserKey;
use serde::{Deserialize, Serialize};

use super::LOCAL;
use crate::page;

const KEY: &str = "identity";
const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct StoredIdentity {
    version: u32,
    seed: [u8; 32],
}

/// The stored key, which is made on first use. If storage is refused, or holds what this release cannot
/// read, the key lasts only as long as the page.
pub fn load_or_create() -> BrowserKey {
    let mut identity = StoredIdentity {
        version: VERSION,
        seed: page::fresh_entropy().0,
    };
    if let Some(text) = page::read_text(LOCAL, KEY) {
        if let Ok(stored) = serde_json::from_str::<StoredIdentity>(&text)
            && stored.version == VERSION
        {
            identity = stored;
        }
    } else {
        let _ = page::write_text(LOCAL, KEY, Some(&page::to_json(&identity)));
    }
    BrowserKey::from_seed(Entropy(identity.seed))
}
