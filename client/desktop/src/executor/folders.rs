//! Listing a folder, for the host's choice of maps.

use std::fs;
use std::io;
use std::path::Path;

use cubrace_assets::{is_listed_map, printable_path, sort_naturally};
use cubrace_game::platform::{FolderListing, PlatformEvent};

/// No more of a folder than this is read.
const MAX_ENTRIES: usize = 100_000;

pub fn list(folder: &Path) -> PlatformEvent {
    let listing =
        read(folder).map_err(|cause| format!("{} cannot be read: {cause}", printable_path(folder)));
    PlatformEvent::FolderListed(listing)
}

fn read(folder: &Path) -> io::Result<FolderListing> {
    let mut listing = FolderListing {
        path: std::path::absolute(folder)?,
        folders: Vec::new(),
        maps: 0,
    };
    for entry in fs::read_dir(&listing.path)?.take(MAX_ENTRIES) {
        let entry = entry?;
        let path = entry.path();
        if !path.is_dir() {
            listing.maps += usize::from(is_listed_map(&path));
        } else if !entry.file_name().as_encoded_bytes().starts_with(b".") {
            listing.folders.push(path);
        }
    }
    sort_naturally(&mut listing.folders);
    Ok(listing)
}
