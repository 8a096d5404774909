//! Listing and reading replay files for the app. Every function here blocks.

use std::cmp::Reverse;
use std::fs;
use std::path::{Path, PathBuf};

use cubrace_assets::bundle::AssetBundle;
use cubrace_assets::bundled_ghosts;
use cubrace_core::digest::Digest;
use cubrace_core::replay::Replay;
use cubrace_game::platform::{PlatformEvent, ReplaySummary, is_replay};
use cubrace_native::replay_file;

use super::describe;
use crate::bests;

/// Lists the replays in the `data` folder, newest first. What cannot be listed is left out.
pub fn list(data: &Path) -> PlatformEvent {
    let mut paths = Vec::new();
    if let Ok(entries) = fs::read_dir(bests::replays_folder(data)) {
        paths.extend(entries.flatten().map(|entry| entry.path()));
    }
    paths.retain(|path| is_replay(path));
    paths.sort_by_cached_key(|path| {
        let modified = path.metadata().and_then(|metadata| metadata.modified());
        Reverse(modified.ok())
    });
    PlatformEvent::ReplaysListed(paths)
}

pub fn summarise(paths: Vec<PathBuf>) -> PlatformEvent {
    let summary = |path: PathBuf| match replay_file::read(&path) {
        Ok(replay) => ReplaySummary::new(path, &replay),
        Err(_) => ReplaySummary::unreadable(path),
    };
    PlatformEvent::ReplaysSummarised(paths.into_iter().map(summary).collect())
}

pub fn open(path: PathBuf) -> PlatformEvent {
    let replay = replay_file::read(&path).map_err(describe);
    PlatformEvent::ReplayOpened { path, replay }
}

/// Reads the searched run of a bundled level.
pub fn open_ghost(course: Digest, bundle: &'static AssetBundle) -> PlatformEvent {
    let mut ghosts = bundled_ghosts(bundle).into_iter();
    PlatformEvent::GhostOpened(match ghosts.find(|ghost| ghost.course == course) {
        Some(ghost) => Replay::from_bytes(ghost.file).map_err(|error| error.to_string()),
        None => Err("this course has none".into()),
    })
}
