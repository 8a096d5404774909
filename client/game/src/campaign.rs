//! The [`Campaign`] is the numbered levels, each a [`CampaignLevel`] with its best time.
//!
//! Progress is not stored: it all follows from the player's best times.

use std::sync::Arc;

use cubrace_assets::bundle::AssetBundle;
use cubrace_assets::{LoadOptions, load_built_in};
use cubrace_core::time::Millis;
use cubrace_room::PlaylistItem;
use cubrace_room::course::Course;

use crate::medal::{Medal, MedalTimes, SearchedTimes};
use crate::platform::PlatformRequest;

pub(crate) struct CampaignLevel {
    /// The level, read and solved once. A session is handed this very course.
    pub course: Arc<Course>,
    /// The reference times for its medals. None if it has no par.
    pub medal_times: Option<MedalTimes>,
    /// The player's best time.
    pub best: Option<Millis>,
}

impl CampaignLevel {
    /// The medal that the best time earns.
    pub fn medal(&self) -> Option<Medal> {
        self.medal_times?.earned(self.best?)
    }
}

/// The levels, with the state of the requests that load them.
#[derive(Default)]
pub(crate) struct Campaign {
    /// The levels in order. Empty until they have been loaded.
    pub levels: Vec<CampaignLevel>,
    load_state: LoadState,
    best_times: BestTimesState,
    /// Whether the best times have been read at least once.
    pub has_read_best_times: bool,
}

#[derive(Default, PartialEq)]
enum LoadState {
    #[default]
    NotRequested,
    Loading,
    Loaded,
}

/// Whether the levels' best times match the records.
#[derive(Default, PartialEq)]
enum BestTimesState {
    #[default]
    Stale,
    Reading,
    /// A race has begun since the read was requested, so its answer is to be dropped.
    ReadingStale,
    Current,
}

impl Campaign {
    /// Asks for the levels, unless that has been done.
    pub fn request_levels(&mut self, requests: &mut Vec<PlatformRequest>) {
        if self.load_state == LoadState::NotRequested {
            self.load_state = LoadState::Loading;
            requests.push(PlatformRequest::LoadCampaign);
        }
    }

    pub fn set_levels(&mut self, courses: Vec<Arc<Course>>, searched_times: &SearchedTimes) {
        let new_level = |course: Arc<Course>| CampaignLevel {
            medal_times: course.par.map(|par| MedalTimes {
                par,
                searched: searched_times(course.digest),
            }),
            course,
            best: None,
        };
        self.levels = courses.into_iter().map(new_level).collect();
        self.load_state = LoadState::Loaded;
    }

    pub fn is_loaded(&self) -> bool {
        self.load_state == LoadState::Loaded
    }

    /// Notes that the records may be about to change.
    pub fn invalidate_best_times(&mut self) {
        self.best_times = match self.best_times {
            BestTimesState::Reading | BestTimesState::ReadingStale => BestTimesState::ReadingStale,
            BestTimesState::Stale | BestTimesState::Current => BestTimesState::Stale,
        };
    }

    /// Asks for the best times, if they are stale and the levels have been loaded.
    pub fn request_best_times(&mut self, requests: &mut Vec<PlatformRequest>) {
        if self.is_loaded() && self.best_times == BestTimesState::Stale {
            self.best_times = BestTimesState::Reading;
            let courses = self.levels.iter().map(|level| level.course.digest);
            requests.push(PlatformRequest::ReadBestTimes(courses.collect()));
        }
    }

    /// Takes in the answer to [`Self::request_best_times`]. After an error, the old times stand.
    pub fn receive_best_times(
        &mut self,
        times: Result<Vec<Option<Millis>>, String>,
    ) -> Result<(), String> {
        if self.best_times != BestTimesState::Reading {
            self.best_times = BestTimesState::Stale;
            return Ok(());
        }
        self.best_times = BestTimesState::Current;
        self.has_read_best_times = true;
        for (level, best) in self.levels.iter_mut().zip(times?) {
            level.best = best;
        }
        Ok(())
    }

    /// Whether the best times may be out of date.
    pub fn awaits_best_times(&self) -> bool {
        self.best_times != BestTimesState::Current
    }

    /// The index of the first level that has not been finished.
    pub fn first_unfinished(&self) -> Option<usize> {
        self.levels.iter().position(|level| level.best.is_none())
    }

    pub fn finished_count(&self) -> usize {
        let levels = self.levels.iter();
        levels.filter(|level| level.best.is_some()).count()
    }

    pub fn medal_count(&self, medal: Medal) -> usize {
        let levels = self.levels.iter();
        levels.filter(|level| level.medal() == Some(medal)).count()
    }

    /// The levels from `first` to the end.
    pub fn playlist_from(&self, first: usize) -> Vec<PlaylistItem> {
        self.levels[first..]
            .iter()
            .map(|level| PlaylistItem::Loaded(level.course.clone()))
            .collect()
    }
}

/// The bundled art that shows the campaign's level at this index. `examples/thumbnails.rs` draws it.
pub fn thumbnail_name(index: usize) -> String {
    format!("thumbnail/{:02}", index + 1)
}

/// Reads and solves the campaign's levels.
pub fn load_courses(bundle: &AssetBundle) -> Vec<Arc<Course>> {
    let load = |map| load_built_in(&map, || 0, &LoadOptions::default(), bundle).ok();
    let maps = cubrace_assets::campaign(bundle)
        .into_iter()
        .filter_map(load);
    maps.map(|map| Arc::new(Course::from(map))).collect()
}

/// A campaign of six small mazes.
#[cfg(test)]
pub(crate) fn test_courses() -> Vec<Arc<Course>> {
    use cubrace_assets::load_maze;
    use cubrace_core::maze::{MazeSize, MazeSpec};

    use crate::ui::test_screen::BUNDLE;

    let course = |seed| {
        let spec = MazeSpec {
            seed,
            size: MazeSize::new(9, 9).unwrap(),
            keys: None,
        };
        let map = load_maze(spec, &LoadOptions::default(), &BUNDLE).unwrap();
        Arc::new(Course::from(map))
    };
    (0..6).map(course).collect()
}
