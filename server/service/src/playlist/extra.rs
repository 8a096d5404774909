//! [`ExtraMaps`] is the folder of `--extra-maps`, into which maps and whole projects are dropped.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Weak};
use std::time::Duration;

use cubrace_assets::{MapRef, printable_path};
use cubrace_native::maps::{MAX_TREE_ENTRIES, MapTree};
use parking_lot::Mutex;
use tracing::{info, warn};

use super::loader::MapLoader;

const WATCH_INTERVAL: Duration = Duration::from_secs(2);

pub struct ExtraMaps {
    folder: PathBuf,
    /// The maps that were there at the start, or have had a turn since.
    known: Mutex<HashSet<MapRef>>,
}

impl ExtraMaps {
    /// Lists the folder, and starts a thread that logs what is dropped in while there is a `loader`.
    pub fn new(folder: PathBuf, loader: &Arc<MapLoader>) -> Self {
        let known = MapTree::read(&folder).maps.into_iter().collect();
        let watched = folder.clone();
        let loader = Arc::downgrade(loader);
        std::thread::spawn(move || log_changes(&watched, &loader));
        Self {
            folder,
            known: Mutex::new(known),
        }
    }

    /// The maps that are there now. One that is removed is new again if it comes back.
    pub fn list(&self) -> Vec<MapRef> {
        let maps = MapTree::read(&self.folder).maps;
        let present: HashSet<_> = maps.iter().collect();
        self.known.lock().retain(|map| present.contains(map));
        maps
    }

    /// Whether `map` is one of these, and is yet to have its first turn.
    pub fn is_new(&self, map: &MapRef) -> bool {
        map.file()
            .is_some_and(|file| file.starts_with(&self.folder))
            && !self.known.lock().contains(map)
    }

    pub fn note_turn(&self, map: &MapRef) {
        self.known.lock().insert(map.clone());
    }
}

/// Logs each map in the folder as taken or skipped, and again whenever that changes.
fn log_changes(folder: &Path, loader: &Weak<MapLoader>) {
    let mut fingerprint = None;
    let mut taken: HashMap<MapRef, bool> = HashMap::new();
    while loader.strong_count() > 0 {
        let tree = MapTree::read(folder);
        if fingerprint.replace(tree.fingerprint) != Some(tree.fingerprint) {
            if tree.is_cut_short {
                warn!(
                    "only the first {MAX_TREE_ENTRIES} files in {} are looked at",
                    printable_path(folder)
                );
            }
            let before = std::mem::take(&mut taken);
            for map in tree.maps {
                let Some(loader) = loader.upgrade() else {
                    return;
                };
                let attempt = loader.get(&map);
                attempt.log_error_once();
                let course = attempt.course();
                if let Ok(course) = &course
                    && before.get(&map) != Some(&true)
                {
                    let par = course
                        .par
                        .map_or("no par".into(), |par| format!("par {par}"));
                    info!("took a map: {map}, {par}");
                }
                taken.insert(map, course.is_ok());
            }
        }
        std::thread::sleep(WATCH_INTERVAL);
    }
}
