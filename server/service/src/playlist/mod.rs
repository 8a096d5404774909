//! A [`Playlist`] is the maps that a server races in turn. It reads the disk, so call it off the tick.

mod cache;
mod extra;
mod loader;
mod search;
#[cfg(test)]
mod tests;

use std::collections::HashSet;
use std::ffi::OsStr;
use std::path::PathBuf;
use std::sync::Arc;

use cubrace_assets::bundle::AssetBundle;
use cubrace_assets::{LoadOptions, MapRef};
use cubrace_core::protocol::{Ballot, BallotOption};
use cubrace_native::maps::{self, TrackedLoadError};
use cubrace_render::scene::Scene;
use cubrace_room::course::Course;
use cubrace_room::{PlaylistEntry, PlaylistItem, VoteCandidate};
use parking_lot::Mutex;
use tracing::warn;

use crate::pictures::LevelPainter;
use extra::ExtraMaps;
use loader::MapLoader;

/// Fresh mazes before each bundled level of the default rotation. Nobody can know their routes.
const MAZES_BETWEEN_LEVELS: usize = 3;

/// A server's maps, which it lists and loads on demand. Each room keeps its own position in it.
pub struct Playlist {
    source: PlaylistSource,
    extra: Option<ExtraMaps>,
    bundle: &'static AssetBundle,
    loader: Arc<MapLoader>,
    /// The errors of `MAP` arguments that name no map at present, so that each is logged once.
    logged_errors: Mutex<HashSet<String>>,
}

/// Which maps a playlist has.
pub enum PlaylistSource {
    /// These, in order. Folders are listed afresh each time, so new files join in.
    Given(Vec<PlaylistItem>),
    /// The bundled levels, in order.
    Campaign,
    /// Fresh mazes, with a bundled level made for a crowd now and then.
    Rotation,
}

/// One position of a playlist, once its folders have been listed.
#[derive(Clone)]
enum ListedMap {
    ToLoad(MapRef),
    Loaded(Arc<Course>),
}

impl Playlist {
    pub fn new(
        source: PlaylistSource,
        extra_folder: Option<PathBuf>,
        options: LoadOptions,
        bundle: &'static AssetBundle,
    ) -> Self {
        let loader = Arc::new(MapLoader::new(options, bundle));
        Self {
            source,
            extra: extra_folder.map(|folder| ExtraMaps::new(folder, &loader)),
            bundle,
            loader,
            logged_errors: Mutex::default(),
        }
    }

    pub fn bundle(&self) -> &'static AssetBundle {
        self.bundle
    }

    /// The map to race next: a new extra one, or else as [`Self::load_from`] gives it.
    pub fn take_next(&self, start: usize) -> Result<PlaylistEntry, TrackedLoadError> {
        let entry = self.load_from(self.position_of_new_map().unwrap_or(start))?;
        if let (Some(extra), Some(source)) = (&self.extra, &entry.source) {
            extra.note_turn(source);
        }
        Ok(entry)
    }

    /// The position of the first extra map that loads and is yet to have a turn.
    fn position_of_new_map(&self) -> Option<usize> {
        let extra = self.extra.as_ref()?;
        let (maps, _) = self.list();
        maps.iter().position(|map| match map {
            ListedMap::ToLoad(source) => {
                extra.is_new(source) && self.loader.get(source).course().is_ok()
            }
            ListedMap::Loaded(_) => false,
        })
    }

    /// The first map that loads, from `start` on and round again. Those that do not are logged once and
    /// skipped. If none does, it gives the first error.
    pub fn load_from(&self, start: usize) -> Result<PlaylistEntry, TrackedLoadError> {
        let (maps, argument_errors) = self.list();
        let mut first_error = argument_errors.first().cloned();
        let mut skipped = Vec::new();
        for offset in 0..maps.len() {
            let position = (start + offset) % maps.len();
            let (source, course) = match &maps[position] {
                ListedMap::Loaded(course) => (None, course.clone()),
                ListedMap::ToLoad(source) => {
                    let attempt = self.loader.get(source);
                    match attempt.course() {
                        Ok(course) => (Some(source.clone()), course),
                        Err(error) => {
                            first_error.get_or_insert(error);
                            skipped.push(attempt);
                            continue;
                        }
                    }
                }
            };
            self.log_argument_errors(&argument_errors);
            for attempt in skipped {
                attempt.log_error_once();
            }
            return Ok(PlaylistEntry {
                position,
                is_last: position + 1 == maps.len(),
                source,
                course,
            });
        }
        Err(first_error.expect("the list has a map or an error"))
    }

    /// Up to three different maps to vote on, from `start` on, each with the view from its start.
    pub fn load_candidates(&self, start: usize) -> Vec<VoteCandidate> {
        let mut candidates: Vec<VoteCandidate> = Vec::new();
        let mut position = start;
        // A playlist may have a map twice, or fewer than three.
        for _ in 0..2 * Ballot::MAX_OPTIONS {
            let Ok(entry) = self.take_next(position) else {
                break;
            };
            position = entry.position + 1;
            let course = &entry.course;
            let is_same = |other: &VoteCandidate| {
                other.entry.course.package.digest() == course.package.digest()
            };
            if candidates.iter().any(is_same) {
                continue;
            }
            let mut painter = LevelPainter::new(course.level.clone(), self.bundle);
            let picture = painter.jpeg(Scene::at_start(course.map()), BallotOption::PICTURE_SIZE);
            candidates.push(VoteCandidate { entry, picture });
            if candidates.len() == Ballot::MAX_OPTIONS {
                break;
            }
        }
        candidates
    }

    /// Loads the map at `position` ahead of its turn. None if it does not load, or is a fresh maze,
    /// which would be another by then and is small anyway.
    pub fn preload(&self, position: usize) -> Option<Arc<Course>> {
        let (maps, _) = self.list();
        match &maps[position.checked_rem(maps.len())?] {
            ListedMap::Loaded(course) => Some(course.clone()),
            ListedMap::ToLoad(MapRef::FreshMaze) => None,
            ListedMap::ToLoad(source) => self.loader.get(source).course().ok(),
        }
    }

    /// Loads a map that need not be in the list. Of a folder, it is the first. An argument that is no
    /// `MAP` may be the name of one in the list.
    pub fn load_out_of_turn(&self, argument: &OsStr) -> Result<PlaylistEntry, TrackedLoadError> {
        let (source, course) = match maps::expand(argument, self.bundle) {
            Ok(mut sources) => {
                let source = sources.swap_remove(0);
                let course = self.loader.get(&source).course()?;
                (Some(source), course)
            }
            Err(error) => self
                .find_by_name(&argument.to_string_lossy())
                .ok_or(error)?,
        };
        Ok(PlaylistEntry {
            position: 0,
            is_last: false,
            source,
            course,
        })
    }

    /// Loads the entry's map again if its file or its images have changed, or if images that it lacks
    /// may now be sent. None if it is as it was.
    pub fn reload_if_changed(
        &self,
        entry: &PlaylistEntry,
    ) -> Result<Option<PlaylistEntry>, TrackedLoadError> {
        let Some(source) = &entry.source else {
            return Ok(None);
        };
        // An editor that saves by renaming leaves no file for a moment.
        if !source.file().is_some_and(|file| file.exists()) {
            return Ok(None);
        }
        let course = self.loader.get(source).course()?;
        if Arc::ptr_eq(&course, &entry.course) {
            return Ok(None);
        }
        Ok(Some(PlaylistEntry {
            course,
            ..entry.clone()
        }))
    }

    /// Lets these withheld files leave the machine, from the next load or reload on. The host has seen
    /// their names, so other maps' images still stay here.
    pub fn share_images(&self, files: &[PathBuf]) {
        self.loader.share_images(files);
    }

    fn log_argument_errors(&self, errors: &[TrackedLoadError]) {
        let summaries: Vec<String> = errors.iter().map(TrackedLoadError::summary).collect();
        let mut logged = self.logged_errors.lock();
        logged.retain(|summary| summaries.contains(summary));
        for summary in summaries {
            if logged.insert(summary.clone()) {
                warn!("skipped a map: {summary}");
            }
        }
    }

    /// The maps as they are now, and the errors of the arguments that name none. One of the two lists
    /// has something in it.
    fn list(&self) -> (Vec<ListedMap>, Vec<TrackedLoadError>) {
        let mut listed = Vec::new();
        let mut errors = Vec::new();
        match &self.source {
            PlaylistSource::Given(items) => {
                for item in items {
                    match self.expand(item) {
                        Ok(maps) => listed.extend(maps),
                        Err(error) => errors.push(error),
                    }
                }
            }
            PlaylistSource::Campaign => listed.extend(
                cubrace_assets::campaign(self.bundle)
                    .into_iter()
                    .map(ListedMap::ToLoad),
            ),
            PlaylistSource::Rotation => {
                for level in cubrace_assets::crowd_levels(self.bundle) {
                    listed.extend(std::iter::repeat_n(
                        ListedMap::ToLoad(MapRef::FreshMaze),
                        MAZES_BETWEEN_LEVELS,
                    ));
                    listed.push(ListedMap::ToLoad(level));
                }
            }
        }
        if let Some(extra) = &self.extra {
            listed = interleave(
                extra.list().into_iter().map(ListedMap::ToLoad).collect(),
                listed,
            );
        }
        if listed.is_empty() && errors.is_empty() {
            listed.push(ListedMap::ToLoad(MapRef::FreshMaze));
        }
        (listed, errors)
    }

    fn expand(&self, item: &PlaylistItem) -> Result<Vec<ListedMap>, TrackedLoadError> {
        Ok(match item {
            PlaylistItem::Argument(argument) => maps::expand(argument, self.bundle)?
                .into_iter()
                .map(ListedMap::ToLoad)
                .collect(),
            PlaylistItem::Map(source) => vec![ListedMap::ToLoad(source.clone())],
            PlaylistItem::Loaded(course) => vec![ListedMap::Loaded(course.clone())],
        })
    }
}

/// Takes from the two lists in turn, so that neither has to be raced through before the other.
fn interleave<T>(first: Vec<T>, second: Vec<T>) -> Vec<T> {
    let mut merged = Vec::new();
    let mut second = second.into_iter();
    for item in first {
        merged.push(item);
        merged.extend(second.next());
    }
    merged.extend(second);
    merged
}
