//! Loading the maps that need no files: bundled levels and mazes.

use crate::bundle::AssetBundle;
use crate::daily::load_daily;
use crate::{
    LoadError, LoadOptions, LoadedMap, MapRef, load_bundled, load_fresh_maze, load_maze,
    no_such_map,
};

/// How many seeds a fresh maze is drawn from. Six digits are easy to read out to a friend.
pub const FRESH_SEEDS: u64 = 1_000_000;

/// Loads a bundled level or a maze. A reference to a file gives the error for no such map.
pub fn load_built_in(
    map: &MapRef,
    fresh_seed: fn() -> u64,
    options: &LoadOptions,
    bundle: &AssetBundle,
) -> Result<LoadedMap, LoadError> {
    match map {
        MapRef::Bundled(stem) => load_bundled(stem, options, bundle),
        MapRef::Maze(spec) => load_maze(*spec, options, bundle),
        MapRef::FreshMaze => load_fresh_maze(fresh_seed, options, bundle),
        MapRef::Daily(date) => load_daily(*date, options, bundle),
        MapRef::File(_) | MapRef::FromFolder { .. } => {
            Err(LoadError::from_issue(map, no_such_map(bundle)))
        }
    }
}
