//! Maps on disk. [`expand`] turns a `MAP` argument into [`MapRef`]s, and [`load`] reads one.
//!
//! The loading itself is in `cubrace_assets`. This module gives it the map's bytes and its image
//! files, decides which of those may leave this machine, and notes what was read.

mod args;
mod disk_images;
mod expand;
mod inputs;
mod overwrite_guard;
mod personal;
mod project;
mod search;
mod tree;

use std::fs;
use std::hash::{BuildHasher, RandomState};
use std::io::ErrorKind;
use std::path::Path;

use cubrace_assets::bundle::AssetBundle;
use cubrace_assets::{self as assets, FRESH_SEEDS, LoadIssue, MAX_MAP_BYTES};

pub use args::MapArgs;
use cubrace_assets::{LoadOptions, MapRef};
pub use disk_images::DiskImages;
pub use expand::expand;
pub use inputs::InputFiles;
pub use overwrite_guard::ensure_not_input;
pub use search::{find_image, path_to_write};
pub use tree::{MAX_TREE_ENTRIES, MapTree};

use crate::files;

/// A loaded map, with the files that it was read from.
pub type TrackedMap = assets::LoadedMap<InputFiles>;
/// Why a map does not open, with the files that were read or looked for.
pub type TrackedLoadError = assets::LoadError<InputFiles>;

/// Loads a map from wherever it is. Blocks.
pub fn load(
    map: &MapRef,
    options: &LoadOptions,
    bundle: &AssetBundle,
) -> Result<TrackedMap, TrackedLoadError> {
    let mut inputs = InputFiles::default();
    let result = match map.file() {
        Some(path) => load_file(map, path, &mut inputs, options, bundle),
        None => assets::load_built_in(map, fresh_seed, options, bundle),
    };
    match result {
        Ok(loaded) => Ok(loaded.with_inputs(inputs)),
        Err(error) => Err(error.with_inputs(inputs)),
    }
}

/// Loads a map as if its file held `bytes`. Blocks.
pub fn load_bytes(
    map: &MapRef,
    bytes: &[u8],
    options: &LoadOptions,
    bundle: &AssetBundle,
) -> Result<assets::LoadedMap, assets::LoadError> {
    let mut inputs = InputFiles::default();
    let mut images = DiskImages::new(map, &mut inputs);
    assets::load_map(map, bytes, &mut images, options, bundle)
}

/// A random seed for a maze.
pub fn fresh_seed() -> u64 {
    RandomState::new().hash_one(()) % FRESH_SEEDS
}

/// Loads `map`, whose file is `path`, and notes in `inputs` each file that it reads or looks for.
fn load_file(
    map: &MapRef,
    path: &Path,
    inputs: &mut InputFiles,
    options: &LoadOptions,
    bundle: &AssetBundle,
) -> Result<assets::LoadedMap, assets::LoadError> {
    inputs.note_map(path);
    let bytes = match read_map_file(path) {
        Ok(bytes) => bytes,
        Err(issue) => {
            if let LoadIssue::Unreadable(error) = &issue {
                inputs.note_error(error);
            }
            return Err(assets::LoadError::from_issue(map, issue));
        }
    };
    let mut images = DiskImages::new(map, inputs);
    assets::load_map(map, &bytes, &mut images, options, bundle)
}

/// The bytes of a map's file, if it is a regular one within the limit.
pub fn read_map_file(path: &Path) -> Result<Vec<u8>, LoadIssue> {
    // Opening a pipe would wait for ever, so look first.
    if !fs::metadata(path)?.is_file() {
        return Err(LoadIssue::NotAFile);
    }
    files::read_limited(path, MAX_MAP_BYTES).map_err(|error| match error.kind() {
        ErrorKind::FileTooLarge => LoadIssue::FileTooLarge,
        _ => error.into(),
    })
}
