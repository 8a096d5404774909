//! The editor's files: maps, their images, and drafts. All of it blocks.

use std::cmp::Reverse;
use std::fs;
use std::io::{self, Cursor, ErrorKind};
use std::path::{Path, PathBuf};

use cubrace_assets::{
    ImageSource, LoadIssue, MAX_MAP_BYTES, MapRef, decode_image, has_cub_extension,
};
use cubrace_core::digest::Digest;
use cubrace_game::editor::{
    EditorEvent, ImageFile, MapDraft, SaveJob, SaveOutcome, path_within_folder,
};
use cubrace_native::files;
use cubrace_native::maps::{self, DiskImages, InputFiles};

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

/// The absolute path of a map. One with a relative path, or none yet, is in the data folder's `maps`.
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

/// Reads an image that is being added to a map. If the map may refer to the file where it is, it does.
/// Otherwise the image is copied when the map is saved.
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
        try_save(job, data).unwrap_or_else(|error| SaveOutcome::Failed(error.to_string())),
    )
}

fn try_save(job: &SaveJob, data: &Path) -> io::Result<SaveOutcome> {
    let path = resolve(Some(&job.path), data);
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
    let old_path = resolve(job.old_path.as_deref(), data);
    let images_lost = copy_linked_images(&job.linked_images, &old_path, &path)?;
    files::write_atomic(&path, &job.contents)?;
    Ok(SaveOutcome::Saved { path, images_lost })
}

/// Copies the images that a map finds from `old_map`, and would not find from `new_map`. Returns how many it
/// still lacks: no file is replaced, and an image that is withheld from guests stays where it is, since
/// its copy might not be withheld.
fn copy_linked_images(linked: &[String], old_map: &Path, new_map: &Path) -> io::Result<usize> {
    if old_map.parent() == new_map.parent() {
        return Ok(0);
    }
    // The search for an image begins in the map's folder, which must exist.
    fs::create_dir_all(new_map.with_file_name(""))?;
    let mut inputs = InputFiles::default();
    let mut source = DiskImages::new(&MapRef::File(old_map.into()), &mut inputs);
    let mut lost = 0;
    for written in linked {
        let Ok(found) = source.find(written) else {
            lost += 1;
            continue;
        };
        let bytes = files::read_limited(&found.file, ImageFile::MAX_BYTES)?;
        let is_in_reach = || {
            let file = maps::find_image(new_map, written);
            file.is_some_and(|file| read_image_bytes(&file).as_ref() == Ok(&bytes))
        };
        if is_in_reach() {
            continue;
        }
        let is_jpeg = decode_image(Cursor::new(&bytes)).is_ok_and(|image| image.is_jpeg);
        let copy = new_map.with_file_name(path_within_folder(written));
        if source.may_share(&found.file, is_jpeg) && !copy.exists() {
            files::write_atomic(&copy, &bytes)?;
        }
        if !is_in_reach() {
            lost += 1;
        }
    }
    Ok(lost)
}

fn draft_file(data: &Path, id: u64) -> PathBuf {
    data.join("drafts").join(format!("{id:016x}.draft"))
}

pub fn read_drafts(data: &Path) -> EditorEvent {
    EditorEvent::DraftsRead(newest_drafts(data, MapDraft::MAX_LISTED_BYTES as u64))
}

/// The newest drafts that fit in `max_bytes` together. One that does not fit is not read.
fn newest_drafts(data: &Path, max_bytes: u64) -> Vec<MapDraft> {
    let Ok(entries) = fs::read_dir(data.join("drafts")) else {
        return Vec::new();
    };
    let mut stored = Vec::new();
    for path in entries.flatten().map(|entry| entry.path()) {
        if path.extension().is_some_and(|ending| ending == "draft")
            && let Ok(metadata) = path.metadata()
        {
            stored.push((path, metadata));
        }
    }
    stored.sort_by_key(|(_, metadata)| Reverse(metadata.modified().ok()));

    let mut drafts = Vec::new();
    let mut spare_bytes = max_bytes;
    for (path, metadata) in stored {
        if drafts.len() == MAX_LISTED_DRAFTS {
            break;
        }
        let limit = spare_bytes.min(MapDraft::MAX_BYTES as u64);
        if metadata.len() <= limit
            && let Ok(bytes) = files::read_limited(&path, limit)
            && let Some(draft) = MapDraft::from_bytes(&bytes)
        {
            spare_bytes -= bytes.len() as u64;
            drafts.push(draft);
        }
    }
    drafts
}

pub fn save_draft(draft: &MapDraft, data: &Path) -> Option<EditorEvent> {
    let error = files::write_atomic(&draft_file(data, draft.id), &draft.to_bytes()).err()?;
    Some(EditorEvent::DraftNotSaved(error.to_string()))
}

pub fn delete_draft(id: u64, data: &Path) {
    // A failure is harmless: the draft is offered again.
    let _ = fs::remove_file(draft_file(data, id));
}

#[cfg(test)]
mod tests {
    use std::time::{Duration, UNIX_EPOCH};

    use super::*;

    #[test]
    fn the_newest_drafts_that_fit_are_offered_and_the_rest_are_kept() {
        let data = tempfile::tempdir().unwrap();
        let data = data.path();
        for (id, size) in [(1, 100), (2, 1000), (3, 1000)] {
            let draft = MapDraft {
                id,
                path: None,
                file_hash: None,
                contents: vec![b'1'; size],
                images: Vec::new(),
            };
            assert!(save_draft(&draft, data).is_none());
            let file = fs::File::options().write(true).open(draft_file(data, id));
            let saved_at = UNIX_EPOCH + Duration::from_secs(1000 * id);
            file.unwrap().set_modified(saved_at).unwrap();
        }
        let offered = |max_bytes| -> Vec<u64> {
            let drafts = newest_drafts(data, max_bytes);
            drafts.iter().map(|draft| draft.id).collect()
        };
        assert_eq!(offered(1500), [3, 1]);
        assert_eq!(offered(3000), [3, 2, 1]);
    }

    #[test]
    fn a_save_in_another_folder_copies_the_images_but_none_that_is_private_or_taken() {
        let root = tempfile::tempdir().unwrap();
        let path = |name: &str| root.path().join(name);
        let names = [
            "old/game/Makefile",
            "old/game/maps/a.cub",
            "old/game/maps/wall.png",
            "old/game/tex/door.png",
            "old/game/maps/taken.png",
            "old/private.png",
            "new/taken.png",
        ];
        for name in names {
            files::write_atomic(&path(name), name.as_bytes()).unwrap();
        }
        let linked = [
            "./wall.png",
            "../tex/door.png",
            "taken.png",
            "../../private.png",
        ];
        let job = SaveJob {
            path: path("new/b.cub"),
            contents: b"map".into(),
            replaces: None,
            images: [].into(),
            old_path: Some(path("old/game/maps/a.cub")),
            linked_images: linked.map(String::from).into(),
        };
        let outcome = try_save(&job, root.path()).unwrap();
        assert!(matches!(outcome, SaveOutcome::Saved { images_lost: 2, .. }));
        let image = |written| {
            let file = maps::find_image(&job.path, written).unwrap();
            fs::read_to_string(file).unwrap()
        };
        assert_eq!(image("./wall.png"), "old/game/maps/wall.png");
        assert_eq!(image("../tex/door.png"), "old/game/tex/door.png");
        assert_eq!(image("taken.png"), "new/taken.png");
        assert!(!path("new/private.png").exists());
    }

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
                old_path: None,
                linked_images: Vec::new(),
            };
            matches!(
                try_save(&job, folder.path()).unwrap(),
                SaveOutcome::Saved { .. }
            )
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
