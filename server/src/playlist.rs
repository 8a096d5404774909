//! A [`Playlist`] is the maps that a server races in turn. It reads the disk, so call it off the tick.

use std::ffi::{OsStr, OsString};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::SystemTime;

use parking_lot::Mutex;
use tracing::{debug, warn};

use crate::bundle::Bundle;
use crate::course::Course;
use crate::maps::{self, Loaded, MapSource, ReadOptions, Refusal};

/// A maze that is known is no maze, so the default rotation is mostly fresh ones.
const MAZES_BETWEEN_LEVELS: usize = 3;

pub struct Playlist {
    programme: Programme,
    extra_folder: Option<PathBuf>,
    options: ReadOptions,
    bundle: &'static Bundle,
    /// The last map loaded, which is often the next one wanted too.
    latest: Mutex<Option<Entry>>,
}

pub enum Programme {
    /// `MAP` arguments. Folders are listed afresh each time, so new files join in.
    Given(Vec<OsString>),
    Campaign,
    /// Fresh mazes, with a bundled level made for a crowd now and then.
    Rotation,
}

#[derive(Clone)]
pub struct Entry {
    pub position: usize,
    pub course: Arc<Course>,
    source: MapSource,
    stamp: Option<(SystemTime, u64)>,
}

impl Entry {
    /// A fresh maze is made again when its room opens, so it is announced without a seed.
    pub fn billed_name(&self) -> String {
        if self.source == MapSource::FreshMaze { self.source.to_string() } else { self.course.name.clone() }
    }
}

impl Programme {
    pub fn given_or(self, arguments: Vec<OsString>) -> Self {
        if arguments.is_empty() { self } else { Self::Given(arguments) }
    }
}

impl Playlist {
    pub fn new(
        programme: Programme,
        extra_folder: Option<PathBuf>,
        options: ReadOptions,
        bundle: &'static Bundle,
    ) -> Self {
        Self { programme, extra_folder, options, bundle, latest: Mutex::default() }
    }

    /// The first map that loads, from `position` on and round again. Those that do not are logged
    /// and skipped; if none does, the first refusal is the error.
    pub fn load_from(&self, position: usize) -> Result<Entry, Refusal> {
        let (sources, mut refusals) = self.sources();
        for position in (position..position + sources.len()).map(|position| position % sources.len()) {
            match self.load(&sources[position], position, position + 1 == sources.len()) {
                Ok(entry) => {
                    refusals.iter().for_each(|refusal| warn!("skipped a map: {}", refusal.summary()));
                    return Ok(entry);
                }
                Err(refusal) => refusals.push(refusal),
            }
        }
        Err(refusals.swap_remove(0))
    }

    /// A map that need not be in the list. Of a folder, the first.
    pub fn load_out_of_turn(&self, argument: &OsStr) -> Result<Entry, Refusal> {
        self.load_afresh(&maps::expand(argument, self.bundle)?[0], 0, false)
    }

    /// The same map again, if its file has been saved since `entry` was loaded or last looked at.
    pub fn reload_if_saved(&self, entry: &mut Entry) -> Option<Result<(), Refusal>> {
        // An editor that saves by renaming leaves no file for a moment.
        entry.stamp = Some(stamp_of(&entry.source).filter(|&stamp| Some(stamp) != entry.stamp)?);
        Some(self.load(&entry.source, entry.position, entry.course.is_last).map(|fresh| *entry = fresh))
    }

    /// At least one of the two lists has something in it.
    fn sources(&self) -> (Vec<MapSource>, Vec<Refusal>) {
        let (mut sources, mut refusals) = (Vec::new(), Vec::new());
        match &self.programme {
            Programme::Given(arguments) => {
                for argument in arguments {
                    match maps::expand(argument, self.bundle) {
                        Ok(found) => sources.extend(found),
                        Err(refusal) => refusals.push(refusal),
                    }
                }
            }
            Programme::Campaign => sources = maps::campaign(self.bundle),
            Programme::Rotation => {
                for level in maps::crowd_levels(self.bundle) {
                    sources.extend(
                        std::iter::repeat_n(MapSource::FreshMaze, MAZES_BETWEEN_LEVELS).chain([level]),
                    );
                }
            }
        }
        if let Some(folder) = &self.extra_folder {
            match maps::expand(folder.as_os_str(), self.bundle) {
                Ok(extra) => sources = interleave(extra, sources),
                Err(refusal) => debug!("no extra maps: {}", refusal.summary()),
            }
        }
        if sources.is_empty() && refusals.is_empty() {
            sources.push(MapSource::FreshMaze);
        }
        (sources, refusals)
    }

    fn load(&self, source: &MapSource, position: usize, is_last: bool) -> Result<Entry, Refusal> {
        let stamp = stamp_of(source);
        let is_same =
            |entry: &Entry| (&entry.source, entry.stamp, entry.course.is_last) == (source, stamp, is_last);
        let latest = || self.latest.lock();
        if let Some(entry) =
            latest().clone().filter(|entry| *source != MapSource::FreshMaze && is_same(entry))
        {
            return Ok(Entry { position, ..entry });
        }
        let entry = self.load_afresh(source, position, is_last)?;
        Ok(latest().insert(entry).clone())
    }

    fn load_afresh(&self, source: &MapSource, position: usize, is_last: bool) -> Result<Entry, Refusal> {
        let stamp = stamp_of(source);
        // The modes and tiles are for users' files. `--strict` would refuse every bundled level.
        let options =
            if matches!(source, MapSource::File(_)) { &self.options } else { &ReadOptions::default() };
        let Loaded { name, level, route, par, warnings, .. } = maps::load(source, options, self.bundle)?;
        if !warnings.is_empty() {
            warn!("{name} opens with warnings:\n{warnings}");
        }
        let course = Arc::new(Course { is_last, ..Course::new(name, level, route, par) });
        Ok(Entry { position, course, source: source.clone(), stamp })
    }
}

fn stamp_of(source: &MapSource) -> Option<(SystemTime, u64)> {
    let MapSource::File(path) = source else { return None };
    let file = std::fs::metadata(path).ok()?;
    Some((file.modified().ok()?, file.len()))
}

/// Turn about, so that a file that has just been added does not wait for a whole rotation.
fn interleave(first: Vec<MapSource>, second: Vec<MapSource>) -> Vec<MapSource> {
    let turns = first.len().max(second.len());
    let (mut first, mut second) = (first.into_iter(), second.into_iter());
    (0..turns).flat_map(|_| first.next().into_iter().chain(second.next())).collect()
}
