//! The editor's files: maps, their images, and drafts. All of it blocks.

use std::cmp::Reverse;
use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use cubrace_assets::{LoadIssue, MAX_MAP_BYTES, has_cub_extension};
use cubrace_core::digest::Digest;
use cubrace_game::editor::{EditorEvent, ImageFile, MapDraft, SaveJob, SaveOutcome};
use cubrace_native::{files, maps};

/// How many of the newest drafts are offered. Older ones stay on the disk, and move up as these go.
const MAX_LISTED_DRAFTS: usize = 20;

pub fn read_map(path: PathBuf) -> EditorEvent {
    let path = std::path::absolute(&path).unwrap_or(path);
    let contents = match maps::read_map_file(&path) {
        // Saving would put a map in place of some other kind of file.
        _ if !has_cub_extension(&path) => Err(LoadIssue::NotCub.to_string()),
        Ok(bytes) => Ok(Some(bytes)),
        Err(LoadIssue::Unreadable(error)) if error.kind() == ErrorKind::NotFound => Ok(None),
        Err(issue) => Err(issue.to_string()),
    };
    EditorEvent::FileRead { path, contents }
}

/// Where a map goes that has no folder of its own.
fn resolve(map: Option<&Path>, data: &Path) -> PathBuf {
    let path = data.join("maps").join(map.unwrap_or(Path::new("new.cub")));
    std::path::absolute(&path).unwrap_or(path)
}

fn read_image_bytes(file: &Path) -> Result<Vec<u8>, String> {
    if !file.is_file() {
        return Err("it is not a file".into());
    }
    files::read_limited(file, ImageFile::MAX_BYTES).map_err(|error| error.to_string())
}

pub fn read_image(map: Option<&Path>, written: String, data: &Path) -> EditorEvent {
    let file = maps::find_image(&resolve(map, data), &written).ok_or("it was not found".to_owned());
    let image = file.and_then(|file| ImageFile::decode(&file, read_image_bytes(&file)?, false));
    EditorEvent::ImageRead { written, image }
}

/// An image that the map can reach is named where it lies. Any other is copied when the map is saved.
pub fn add_image(map: Option<&Path>, file: &Path, data: &Path) -> EditorEvent {
    let added = read_image_bytes(file).and_then(|bytes| {
        match maps::path_to_write(&resolve(map, data), file) {
            Some(written) => Ok((written, ImageFile::decode(file, bytes, false)?)),
            None => ImageFile::import(file, bytes),
        }
    });
    EditorEvent::ImageAdded(added)
}

pub fn save(job: &SaveJob, data: &Path) -> EditorEvent {
    EditorEvent::Saved(
        try_save(job, resolve(Some(&job.path), data))
            .unwrap_or_else(|error| SaveOutcome::Failed(error.to_string())),
    )
}

fn try_save(job: &SaveJob, path: PathBuf) -> io::Result<SaveOutcome> {
    if path.is_file() {
        let found = Digest::of(&files::read_limited(&path, MAX_MAP_BYTES)?);
        if job.replaces != Some(found) {
            return Ok(SaveOutcome::Conflict(found));
        }
    }
    // The map comes last, so that a game that watches it finds its images.
    for (name, bytes) in &job.images {
        let file = path.with_file_name(name);
        if !file.exists() {
            files::write_atomic(&file, bytes)?;
        }
    }
    files::write_atomic(&path, &job.contents)?;
    Ok(SaveOutcome::Saved(path))
}

fn draft_file(data: &Path, id: u64) -> PathBuf {
    data.join("drafts").join(format!("{id:016x}.draft"))
}

pub fn read_drafts(data: &Path) -> EditorEvent {
    let mut entries: Vec<_> = fs::read_dir(data.join("drafts"))
        .into_iter()
        .flatten()
        .flatten()
        .collect();
    entries.retain(|entry| {
        entry
            .path()
            .extension()
            .is_some_and(|ending| ending == "draft")
    });
    entries.sort_by_cached_key(|entry| {
        Reverse(
            entry
                .metadata()
                .and_then(|metadata| metadata.modified())
                .ok(),
        )
    });
    let read = |entry: fs::DirEntry| {
        MapDraft::from_bytes(&files::read_limited(&entry.path(), MapDraft::MAX_BYTES as u64).ok()?)
    };
    EditorEvent::DraftsRead(
        entries
            .into_iter()
            .filter_map(read)
            .take(MAX_LISTED_DRAFTS)
            .collect(),
    )
}

pub fn save_draft(draft: &MapDraft, data: &Path) -> Option<EditorEvent> {
    let error = files::write_atomic(&draft_file(data, draft.id), &draft.to_bytes()).err()?;
    Some(EditorEvent::DraftNotSaved(error.to_string()))
}

pub fn delete_draft(id: u64, data: &Path) {
    // One that stays is only offered again.
    let _ = fs::remove_file(draft_file(data, id));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_save_replaces_only_the_file_that_it_expects() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("new/a.cub");
        let save = |contents: &str, replaces: Option<&str>| {
            let images = [("images/a.png".into(), contents.as_bytes().into())].into();
            let job = SaveJob {
                path: path.clone(),
                contents: contents.into(),
                replaces: replaces.map(|old| Digest::of(old.as_bytes())),
                images,
            };
            matches!(try_save(&job, path.clone()).unwrap(), SaveOutcome::Saved(_))
        };
        assert!(save("first", None));
        assert!(!save("second", None) && !save("second", Some("other")));
        assert_eq!(fs::read(&path).unwrap(), b"first");
        assert!(save("second", Some("first")));
        assert_eq!(
            fs::read(folder.path().join("new/images/a.png")).unwrap(),
            b"first"
        );
    }
}
