//! The replays of the player's personal bests, in the format of a replay file.

use std::path::{Path, PathBuf};

use cubrace_core::replay::Replay;
use cubrace_game::personal_best::{file_name, is_verified_finish, winning_time};
use js_sys::Array;

use crate::page;

const STORE: &str = "replays";
/// The app knows a replay by a path. No file that a page is given has one that begins like this.
const FOLDER: &str = "/replays";

/// The paths of the stored replays, newest first.
pub async fn list() -> Vec<PathBuf> {
    let Ok(keys) = page::list_blobs(STORE).await else {
        return Vec::new();
    };
    let names = Array::from(&keys)
        .into_iter()
        .filter_map(|key| key.as_string());
    names.map(|name| Path::new(FOLDER).join(name)).collect()
}

/// The name of a stored replay, if that is what `path` is.
pub fn name_in(path: &Path) -> Option<&str> {
    path.strip_prefix(FOLDER).ok()?.to_str()
}

pub async fn read(name: &str) -> Result<Replay, String> {
    let blob = page::read_blob(STORE, name).await.map_err(page::describe)?;
    let bytes = page::to_bytes(blob).ok_or("it is no longer stored")?;
    Replay::from_bytes(&bytes).map_err(|error| error.to_string())
}

/// Verifies and saves a personal best, unless a better one is there.
pub async fn save(replay: Replay) -> Result<(), String> {
    if !is_verified_finish(&replay) {
        return Err("the server's replay of it does not give that time".into());
    }
    let name = file_name(&replay.map_name, replay.level.map(), ".best.replay");
    let stored = page::read_blob(STORE, &name)
        .await
        .map_err(page::describe)?;
    if let Some(bytes) = page::to_bytes(stored) {
        let earlier = Replay::from_bytes(&bytes)
            .map_err(|error| format!("the one before cannot be read: {error}"))?;
        if winning_time(&earlier) <= winning_time(&replay) {
            return Ok(());
        }
    }
    page::write_blob(STORE, &name, replay.to_bytes())
        .await
        .map_err(page::describe)
}
