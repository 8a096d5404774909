//! The cache of downloaded levels. What is read back is checked against its hash.

use std::cell::RefCell;

use cubrace_core::digest::Digest;
use cubrace_core::protocol::LevelPackage;
use cubrace_game::session::{LevelJob, LevelJobResult, LevelStore};
use wasm_bindgen_futures::spawn_local;

use crate::page;

const STORE: &str = "levels";

/// The one package that a job will ask for, read ahead because a job cannot wait.
struct ReadAhead(RefCell<Option<LevelPackage>>);

impl LevelStore for ReadAhead {
    fn get(&self, digest: Digest) -> Option<LevelPackage> {
        self.0.take().filter(|package| package.digest() == digest)
    }

    /// Stores a package in the background. A failure is harmless: the level is downloaded again.
    fn put(&self, package: &LevelPackage) {
        let key = package.digest().to_string();
        let bytes = package.bytes().to_vec();
        spawn_local(async move {
            let _ = page::write_blob(STORE, &key, bytes).await;
        });
    }
}

pub async fn run_job(job: LevelJob) -> LevelJobResult {
    let mut cached = None;
    if let Some(digest) = job.cache_lookup()
        && let Ok(blob) = page::read_cached_blob(STORE, &digest.to_string()).await
    {
        cached = page::to_bytes(blob).map(LevelPackage::from);
    }
    job.run(Some(&ReadAhead(cached.into())))
}
