//! Lists the maps in a folder and its subfolders, such as whole projects that were dropped there.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use cubrace_assets::{MapRef, is_listed_map, sort_naturally};

/// How many folders down maps are looked for.
pub const MAX_TREE_DEPTH: usize = 8;
/// The most files and folders that are looked at.
pub const MAX_TREE_ENTRIES: usize = 50_000;

/// What is in a folder and below it. Hidden folders, and links to folders, are left out.
#[derive(Default)]
pub struct MapTree {
    /// In natural order.
    pub maps: Vec<MapRef>,
    /// A hash that changes when any file is added, removed or written to.
    pub fingerprint: u64,
    /// Whether there was more than [`MAX_TREE_ENTRIES`], so that maps may have been missed.
    pub is_cut_short: bool,
}

impl MapTree {
    /// Lists the maps under `top`. A folder that cannot be read counts as empty.
    pub fn read(top: &Path) -> Self {
        let mut files = Vec::new();
        let mut hasher = DefaultHasher::new();
        let mut entries_left = MAX_TREE_ENTRIES;
        // Breadth first, so that the limit cuts off the deepest.
        let mut folders = vec![top.to_owned()];
        for _ in 0..=MAX_TREE_DEPTH {
            let listings = std::mem::take(&mut folders)
                .into_iter()
                .filter_map(|folder| fs::read_dir(folder).ok());
            for entry in listings.flatten().flatten().take(entries_left) {
                entries_left -= 1;
                let Ok(metadata) = entry.metadata() else {
                    continue;
                };
                let path = entry.path();
                if !metadata.is_dir() {
                    (&path, metadata.len(), metadata.modified().ok()).hash(&mut hasher);
                    // Unlike `metadata`, `is_dir` follows a link.
                    if is_listed_map(&path) && !path.is_dir() {
                        files.push(path);
                    }
                } else if !entry.file_name().as_encoded_bytes().starts_with(b".") {
                    folders.push(path);
                }
            }
        }
        sort_naturally(&mut files);
        let to_map = |file: PathBuf| {
            let depth = file
                .strip_prefix(top)
                .map_or(0, |below| below.components().count() - 1);
            MapRef::FromFolder { file, depth }
        };
        Self {
            maps: files.into_iter().map(to_map).collect(),
            fingerprint: hasher.finish(),
            is_cut_short: entries_left == 0,
        }
    }
}
