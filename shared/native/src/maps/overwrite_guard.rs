//! Keeps a picture that a command writes from replacing a map or one of its images.

use std::path::{Path, PathBuf};

use anyhow::ensure;
use cubrace_assets::{LoadOptions, MapRef};
use cubrace_core::cub::{self, Quoted};
use cubrace_core::text;

use super::read_map_file;
use super::search::{Disk, search_path_of};
use crate::files::is_same_file;
use cubrace_assets::image_search::CaseMatching;

/// Fails if `output` is the map, or an image that it names, under any name. The map need not open, and
/// the image need not exist yet.
pub fn ensure_not_input(output: &Path, map: &MapRef, options: &LoadOptions) -> anyhow::Result<()> {
    let Some(map_file) = map.file() else {
        return Ok(());
    };
    ensure!(
        !is_same_file(map_file, output),
        "{output:?} is the map itself; give the picture another name"
    );
    // The load reports a map that cannot be read.
    let Ok(bytes) = read_map_file(map_file) else {
        return Ok(());
    };
    let Some(search_path) = search_path_of(map_file) else {
        return Ok(());
    };
    let output_key = resolve_folder(output).map(|path| match_key(&path));
    for written in cub::mentioned_paths(&text::decode(&bytes), &options.tile_overrides) {
        let mut candidates = search_path.candidates(&written);
        match search_path.find(&written, &Disk) {
            Ok(found) => candidates.push(found.file),
            // The author may have meant a path from the working folder, which is not searched.
            Err(_) => candidates.extend(resolve_folder(Path::new(&written))),
        }
        let is_output = |candidate: &PathBuf| {
            is_same_file(candidate, output) || Some(match_key(candidate)) == output_key
        };
        ensure!(
            !candidates.iter().any(is_output),
            "{output:?} is the image {} that the map names; give the picture another name",
            Quoted::from(written.as_str())
        );
    }
    Ok(())
}

/// The absolute path of `file`, with the links to its folder resolved. The file need not exist.
fn resolve_folder(file: &Path) -> Option<PathBuf> {
    let absolute = std::path::absolute(file).ok()?;
    let folder = absolute.parent()?.canonicalize().ok()?;
    Some(folder.join(file.file_name()?))
}

/// A key that is the same for all paths that the search for an image takes to be alike.
fn match_key(path: &Path) -> String {
    CaseMatching::Any.fold(&path.to_string_lossy())
}
