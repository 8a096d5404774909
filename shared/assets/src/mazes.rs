//! Generated mazes: their names, and loading them as any other map is.

use std::ops::RangeInclusive;

use cubrace_core::maze::{MazeSize, MazeSpec};
use cubrace_core::time::Millis;

use crate::bundle::AssetBundle;
use crate::{LoadError, LoadIssue, LoadOptions, LoadedMap, MapRef, NoImageFiles, load_map};

/// The par times that a fresh maze aims for.
const FRESH_PAR: RangeInclusive<Millis> = Millis(40_000)..=Millis(50_000);
/// How many seeds are tried for a fresh maze. The last is taken whatever its par time.
const MAX_FRESH_ATTEMPTS: usize = 12;

/// Parses `maze`, `maze:SEED` or `maze:SEED:WxH`. Gives None for a name that is not a maze's.
pub fn parse_maze_name(name: &str) -> Result<Option<MapRef>, LoadIssue> {
    if name == "maze" {
        return Ok(Some(MapRef::FreshMaze));
    }
    let Some(parameters) = name.strip_prefix("maze:") else {
        return Ok(None);
    };
    let (seed, size) = match parameters.split_once(':') {
        Some((seed, size)) => (seed, size.parse()?),
        None => (parameters, MazeSize::DEFAULT),
    };
    Ok(Some(MapRef::Maze(MazeSpec {
        seed: seed.parse().map_err(|_| LoadIssue::MazeSeed)?,
        size,
        keys: None,
    })))
}

/// Generates the maze that `spec` describes, and loads it.
pub fn load_maze(
    spec: MazeSpec,
    options: &LoadOptions,
    bundle: &AssetBundle,
) -> Result<LoadedMap, LoadError> {
    let text = spec.generate().text;
    let origin = MapRef::Maze(spec);
    load_map(&origin, text.as_bytes(), &mut NoImageFiles, options, bundle)
}

/// Loads a maze of the default size, trying a few seeds for one whose par time is about 45 seconds.
pub fn load_fresh_maze(
    mut next_seed: impl FnMut() -> u64,
    options: &LoadOptions,
    bundle: &AssetBundle,
) -> Result<LoadedMap, LoadError> {
    let mut next_spec = || MazeSpec {
        seed: next_seed(),
        size: MazeSize::DEFAULT,
        keys: None,
    };
    for _ in 1..MAX_FRESH_ATTEMPTS {
        let maze = load_maze(next_spec(), options, bundle)?;
        // A tour has its own length, whatever the seed.
        if !maze.level.map().flags().is_empty()
            || maze.par.is_some_and(|par| FRESH_PAR.contains(&par))
        {
            return Ok(maze);
        }
    }
    load_maze(next_spec(), options, bundle)
}
