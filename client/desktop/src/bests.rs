//! The replays of the player's personal bests, which are saved without being asked for.

use std::cell::LazyCell;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use cubrace_assets::LoadOptions;
use cubrace_assets::bundle::AssetBundle;
use cubrace_core::replay::Replay;
use cubrace_game::personal_best::{file_name, is_verified_finish, winning_time};
use cubrace_native::{files, maps, replay_file};

/// Past either limit, replays are deleted, by [`KeepPriority`] and then by age. Their times stay in
/// the records.
const MAX_REPLAYS: usize = 10_000;
const MAX_BYTES: u64 = 1 << 30;

/// Where a best time was set. Each origin has the limits to itself, so no other server can crowd out
/// the times set on this machine.
#[derive(Clone, Copy)]
pub enum BestOrigin {
    /// On a server in this process.
    Local,
    /// On any other server.
    Remote,
}

impl BestOrigin {
    fn file_suffix(self) -> &'static str {
        match self {
            Self::Local => ".best.replay",
            Self::Remote => ".away.replay",
        }
    }
}

/// The order in which replays are deleted. Those of bundled levels never are.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum KeepPriority {
    GeneratedMaze,
    Map,
}

/// The folder of saved replays.
pub fn replays_folder(data_folder: &Path) -> PathBuf {
    data_folder.join("replays")
}

/// Verifies and saves a personal best, and then prunes the folder. The replays of `bundle`'s levels
/// are never pruned.
///
/// There is one file for each origin, map name and course. A best on one server never replaces a
/// better one from another.
pub fn save_replay(
    data_folder: &Path,
    replay: &Replay,
    origin: BestOrigin,
    bundle: Option<&AssetBundle>,
) -> anyhow::Result<()> {
    ensure!(
        is_verified_finish(replay),
        "the server's replay of your best time does not give that time, and was not saved"
    );
    let suffix = origin.file_suffix();
    let folder = replays_folder(data_folder);
    let path = folder.join(file_name(&replay.map_name, replay.level.map(), suffix));
    if let Ok(earlier) = replay_file::read(&path)
        && winning_time(&earlier) <= winning_time(replay)
    {
        return Ok(());
    }
    replay_file::write(&path, replay)?;

    // Files with another suffix have no priority, and are left alone.
    let priority_of = |file: &Path| {
        let stem = file.file_name()?.to_str()?.strip_suffix(suffix)?;
        Some(keep_priority(stem))
    };
    // Loading the levels takes a while, and is needed only past the limits.
    let bundled_names = LazyCell::new(|| match bundle {
        Some(bundle) => bundled_file_names(bundle, suffix),
        None => Vec::new(),
    });
    let is_protected =
        |file: &Path| file == path || bundled_names.iter().any(|name| file.ends_with(name));
    files::prune_by_priority(&folder, priority_of, is_protected, MAX_REPLAYS, MAX_BYTES)
        .with_context(|| format!("{folder:?} cannot be tidied"))
}

fn bundled_file_names(bundle: &AssetBundle, suffix: &str) -> Vec<String> {
    let mut names = Vec::new();
    for source in cubrace_assets::campaign(bundle) {
        if let Ok(loaded) = maps::load(&source, &LoadOptions::default(), bundle) {
            names.push(file_name(&loaded.name, loaded.level.map(), suffix));
        }
    }
    names
}

/// The priority of a file, from its stem. That of a generated maze is `maze-SEED-WxH-COURSE`.
fn keep_priority(stem: &str) -> KeepPriority {
    if let ["maze", seed, size, _course] = stem.split('-').collect::<Vec<_>>()[..]
        && seed.parse::<u64>().is_ok()
        && size.contains('x')
    {
        return KeepPriority::GeneratedMaze;
    }
    KeepPriority::Map
}
