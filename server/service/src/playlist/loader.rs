//! A [`MapLoader`] loads each map once, however many rooms want it, and remembers the result until the
//! map's files change.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use cubrace_assets::bundle::AssetBundle;
use cubrace_assets::{LoadOptions, MapRef};
use cubrace_core::map::{Level, LevelImage};
use cubrace_native::maps::{self, InputFiles, TrackedLoadError, TrackedMap};
use cubrace_room::course::Course;
use parking_lot::{Mutex, MutexGuard};
use tracing::warn;

use super::cache::{LruCache, SharedValue};

// Limits on the courses that are kept although no room has them, besides the newest, and on errors.
const MAX_COURSES: usize = 32;
const MAX_COURSE_BYTES: usize = 64 << 20;
const MAX_ERRORS: usize = 4096;
const MAX_ERROR_BYTES: usize = 16 << 20;

/// A cache of loaded maps, with single-flight loading.
pub struct MapLoader {
    options: Mutex<LoadOptions>,
    bundle: &'static AssetBundle,
    courses: Mutex<LruCache<MapRef, LoadAttempt>>,
    errors: Mutex<LruCache<MapRef, LoadAttempt>>,
    /// Each is held during a load of its kind. One at a time bounds the memory that loads take, and a
    /// lock for each kind keeps a slow file from delaying the others.
    file_lock: Mutex<()>,
    maze_lock: Mutex<()>,
    bundled_lock: Mutex<()>,
}

/// The result of one try at loading a map.
pub struct LoadAttempt {
    outcome: Result<CachedCourse, TrackedLoadError>,
    is_logged: AtomicBool,
}

/// A course, with the files that it was made from.
struct CachedCourse {
    course: Arc<Course>,
    inputs: InputFiles,
}

impl LoadAttempt {
    pub fn course(&self) -> Result<Arc<Course>, TrackedLoadError> {
        match &self.outcome {
            Ok(cached) => Ok(cached.course.clone()),
            Err(error) => Err(error.clone()),
        }
    }

    pub fn log_error_once(&self) {
        if let Err(error) = &self.outcome
            && !self.is_logged.swap(true, Ordering::Relaxed)
        {
            warn!("skipped a map: {}", error.summary());
        }
    }
}

impl SharedValue for LoadAttempt {
    fn is_in_use(&self) -> bool {
        self.outcome
            .as_ref()
            .is_ok_and(|cached| Arc::strong_count(&cached.course) > 1)
    }
}

impl MapLoader {
    pub fn new(options: LoadOptions, bundle: &'static AssetBundle) -> Self {
        Self {
            options: Mutex::new(options),
            bundle,
            courses: Mutex::new(LruCache::new(MAX_COURSES, MAX_COURSE_BYTES)),
            errors: Mutex::new(LruCache::new(MAX_ERRORS, MAX_ERROR_BYTES)),
            file_lock: Mutex::default(),
            maze_lock: Mutex::default(),
            bundled_lock: Mutex::default(),
        }
    }

    /// The map from the cache or, if that is out of date, loaded afresh after other loads of its kind.
    /// Blocks.
    pub fn get(&self, source: &MapRef) -> Arc<LoadAttempt> {
        if *source == MapRef::FreshMaze {
            return self.load(source);
        }
        if let Some(attempt) = self.cached(source) {
            return attempt;
        }
        let _guard = self.lock_for(source);
        // Another room may have loaded it meanwhile.
        if let Some(attempt) = self.cached(source) {
            return attempt;
        }
        self.errors.lock().remove(source);
        self.courses.lock().remove(source);
        // Before the load, which needs the memory.
        self.courses.lock().evict();
        let attempt = self.load(source);
        match &attempt.outcome {
            Ok(cached) => {
                let bytes = course_bytes(&cached.course);
                self.courses
                    .lock()
                    .insert(source.clone(), attempt.clone(), bytes);
            }
            Err(error) => {
                let bytes = error.diagnostics().memory_bytes() + error.inputs().memory_bytes();
                self.errors
                    .lock()
                    .insert(source.clone(), attempt.clone(), bytes);
            }
        }
        attempt
    }

    pub fn share_images(&self, files: &[PathBuf]) {
        let shared = &mut self.options.lock().shared_files;
        shared.extend_from_slice(files);
        shared.sort();
        shared.dedup();
    }

    fn cached(&self, source: &MapRef) -> Option<Arc<LoadAttempt>> {
        let course = self.courses.lock().get(source);
        let error = self.errors.lock().get(source);
        course
            .into_iter()
            .chain(error)
            .find(|attempt| self.is_current(attempt))
    }

    /// Whether loading the map again would give the same. Asks the file system.
    fn is_current(&self, attempt: &LoadAttempt) -> bool {
        match &attempt.outcome {
            Ok(cached) => {
                !self.has_newly_shared_image(&cached.course) && !cached.inputs.have_changed()
            }
            Err(error) => !error.inputs().have_changed(),
        }
    }

    fn has_newly_shared_image(&self, course: &Course) -> bool {
        let Some(withheld) = &course.withheld else {
            return false;
        };
        let options = self.options.lock();
        withheld
            .files
            .iter()
            .any(|file| options.shared_files.contains(file))
    }

    fn lock_for(&self, source: &MapRef) -> MutexGuard<'_, ()> {
        match source {
            MapRef::File(_) | MapRef::FromFolder { .. } => self.file_lock.lock(),
            MapRef::Maze(_) | MapRef::FreshMaze | MapRef::Daily(_) => self.maze_lock.lock(),
            MapRef::Bundled(_) => self.bundled_lock.lock(),
        }
    }

    fn load(&self, source: &MapRef) -> Arc<LoadAttempt> {
        let options = if source.file().is_some() {
            self.options.lock().clone()
        } else {
            self.options.lock().for_built_in()
        };
        let outcome = match maps::load(source, &options, self.bundle) {
            Ok(loaded) => Ok(CachedCourse::new(loaded)),
            Err(error) => Err(error.without_partial_map()),
        };
        Arc::new(LoadAttempt {
            outcome,
            is_logged: AtomicBool::new(false),
        })
    }

    #[cfg(test)]
    pub fn block_file_loads(&self) -> MutexGuard<'_, ()> {
        self.file_lock.lock()
    }
}

impl CachedCourse {
    /// Makes the course, and logs the map's warnings and the images that stay on this machine.
    fn new(loaded: TrackedMap) -> Self {
        let name = loaded.name;
        if !loaded.warnings.is_empty() {
            warn!("{name} opens with warnings:\n{}", loaded.warnings);
        }
        if let Some(withheld) = &loaded.withheld {
            warn!(
                "{name} has images that stay on this machine: {}",
                withheld.notice()
            );
        }
        let mut course = Course::new(name, loaded.level, loaded.route, loaded.par);
        course.withheld = loaded.withheld;
        Self {
            course: Arc::new(course),
            inputs: loaded.inputs,
        }
    }
}

/// Roughly how much memory a course takes.
fn course_bytes(course: &Course) -> usize {
    let map = course.map();
    // There is a distance for each cell, for each key and for the goal.
    let distances =
        size_of::<u32>() * map.parts().cells.len() * (map.key_colours().count() as usize + 1);
    let route = course
        .route
        .as_ref()
        .map_or(0, |route| size_of_val(route.steps()));
    let withheld = course
        .withheld
        .as_ref()
        .map_or(0, |withheld| level_bytes(&withheld.level));
    level_bytes(&course.level) + course.package.bytes().len() + distances + route + withheld
}

fn level_bytes(level: &Level) -> usize {
    let image_bytes = |image: &LevelImage| match image {
        LevelImage::Pixels(bitmap) => bitmap.rgba.len(),
        LevelImage::Bundled(_) => 0,
    };
    size_of_val(&level.map().parts().cells[..])
        + level.images().iter().map(image_bytes).sum::<usize>()
}
