//! Works out which maps a `MAP` argument names: a maze, a bundled level, a file or a folder.

use std::ffi::OsStr;
use std::fs;
use std::path::Path;
use std::time::UNIX_EPOCH;

use cubrace_assets::bundle::AssetBundle;
use cubrace_assets::{self as assets, LoadIssue, MapRef, UtcDate};

use super::{InputFiles, TrackedLoadError};

/// The maps that one `MAP` argument names: at least one. A folder gives its `.cub` files, with
/// numbers in their order. A bundled level's full name always means that level, and `./NAME` a file.
/// `daily` is the maze of the date on which it is called.
pub fn expand(argument: &OsStr, bundle: &AssetBundle) -> Result<Vec<MapRef>, TrackedLoadError> {
    resolve(argument, bundle).map_err(|issue| {
        let origin = MapRef::File(argument.into());
        assets::LoadError::from_issue(&origin, issue).with_inputs(InputFiles::default())
    })
}

fn resolve(argument: &OsStr, bundle: &AssetBundle) -> Result<Vec<MapRef>, LoadIssue> {
    let name = argument.to_string_lossy();
    if let Some(maze) = assets::parse_maze_name(&name)? {
        return Ok(vec![maze]);
    }
    if let Some(daily) = assets::parse_daily_name(&name, today())? {
        return Ok(vec![daily]);
    }
    if assets::is_bundled_stem(&name, bundle) {
        return Ok(vec![MapRef::Bundled(name.into_owned())]);
    }

    let path = Path::new(argument);
    let looks_like_path = path.extension().is_some() || path.components().count() > 1;
    let on_disk = match fs::metadata(path) {
        Ok(metadata) if metadata.is_dir() => maps_in_folder(path),
        Ok(_) => Ok(vec![MapRef::File(path.to_owned())]),
        Err(error) if looks_like_path => Err(error.into()),
        Err(_) => Err(assets::no_such_map(bundle)),
    };
    // A level's short name comes last, but a folder that has no maps does not hide it.
    if on_disk.is_err()
        && let Some(level) = assets::find_bundled(&name, bundle)
    {
        return Ok(vec![level]);
    }
    on_disk
}

fn today() -> UtcDate {
    UtcDate::from_unix_time(UNIX_EPOCH.elapsed().unwrap_or_default().as_secs())
}

/// The folder's `.cub` files in natural order, so that `level2` comes before `level10`.
fn maps_in_folder(folder: &Path) -> Result<Vec<MapRef>, LoadIssue> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder)? {
        let file = entry?.path();
        if assets::is_listed_map(&file) && !file.is_dir() {
            files.push(file);
        }
    }
    if files.is_empty() {
        return Err(LoadIssue::EmptyFolder);
    }
    assets::sort_naturally(&mut files);
    Ok(files
        .into_iter()
        .map(|file| MapRef::FromFolder { file, depth: 0 })
        .collect())
}
