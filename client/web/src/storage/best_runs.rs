//! The player's best solo run on each course, for medals and ghosts.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;

use cubrace_core::codec;
use cubrace_core::digest::Digest;
use cubrace_core::protocol::GhostRecording;
use cubrace_core::replay::InputTrack;
use cubrace_core::sim::RULES_VERSION;
use cubrace_core::time::Millis;
use cubrace_game::platform::PlatformEvent;
use cubrace_game::session::BestRunStore;
use js_sys::Array;
use serde::{Deserialize, Serialize};
use wasm_bindgen::JsValue;

use crate::executor::Inbox;
use crate::page;

const STORE: &str = "bests";
const VERSION: u32 = 1;
const MAX_BYTES: usize = 16 << 20;

/// One blob. The fields are stored by position.
#[derive(Clone, Serialize, Deserialize)]
struct StoredRun {
    version: u32,
    rules: u32,
    course: [u8; 32],
    name: String,
    time_ms: u64,
    /// From [`InputTrack::to_stored_bytes`].
    track: Vec<u8>,
}

/// The stored runs as of one moment, and those that have been added since.
#[derive(Clone)]
pub struct BestRuns {
    runs: Rc<RefCell<HashMap<Digest, StoredRun>>>,
    /// Whether the browser lets the page use its database.
    has_storage: bool,
    inbox: Inbox,
}

impl BestRuns {
    pub async fn read(inbox: Inbox) -> Self {
        let blobs = page::read_all_blobs(STORE)
            .await
            .map(|blobs| Array::from(&blobs));
        let mut runs = HashMap::new();
        for blob in blobs.iter().flat_map(Array::iter) {
            if let Some(bytes) = page::to_bytes(blob)
                && let Ok(run) = codec::decode::<StoredRun, MAX_BYTES>(&bytes)
                && run.version == VERSION
                && run.rules == RULES_VERSION
            {
                runs.insert(Digest(run.course), run);
            }
        }
        Self {
            runs: Rc::new(runs.into()),
            has_storage: blobs.is_ok(),
            inbox,
        }
    }

    pub fn time(&self, course: Digest) -> Option<Millis> {
        Some(Millis(self.runs.borrow().get(&course)?.time_ms))
    }
}

impl BestRunStore for BestRuns {
    fn get(&self, course: Digest) -> Option<Arc<GhostRecording>> {
        let run = self.runs.borrow().get(&course)?.clone();
        let track = InputTrack::from_stored_bytes(&run.track).ok()?;
        Some(Arc::new(GhostRecording {
            name: run.name,
            time: Millis(run.time_ms),
            track,
        }))
    }

    fn put(&self, course: Digest, run: GhostRecording) -> bool {
        let stored = StoredRun {
            version: VERSION,
            rules: RULES_VERSION,
            course: course.0,
            name: run.name,
            time_ms: run.time.0,
            track: run.track.to_stored_bytes(),
        };
        let bytes = codec::encode(&stored);
        self.runs.borrow_mut().insert(course, stored);
        self.inbox.spawn(async move {
            let cause = page::describe(write_if_best(course, run.time, bytes).await.err()?);
            Some(PlatformEvent::NotSaved(format!(
                "Your time was not saved: {cause}"
            )))
        });
        self.has_storage
    }
}

/// Writes a run, unless another tab has stored a better one since the runs were read.
async fn write_if_best(course: Digest, time: Millis, bytes: Vec<u8>) -> Result<(), JsValue> {
    let key = format!("{VERSION}/{RULES_VERSION}/{course}");
    if let Some(other) = page::to_bytes(page::read_blob(STORE, &key).await?)
        && codec::decode::<StoredRun, MAX_BYTES>(&other).is_ok_and(|other| other.time_ms <= time.0)
    {
        return Ok(());
    }
    page::write_blob(STORE, &key, bytes).await
}
