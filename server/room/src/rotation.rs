//! Which map is on, and which comes next.

use std::sync::Arc;

use cubrace_assets::{DAILY, MapRef};

use crate::course::Course;

/// A loaded map, with its place in the server's playlist.
#[derive(Clone)]
pub struct PlaylistEntry {
    pub position: usize,
    /// Whether the playlist starts over after it.
    pub is_last: bool,
    /// Where it was loaded from. None if it was supplied already loaded.
    pub source: Option<MapRef>,
    pub course: Arc<Course>,
}

impl PlaylistEntry {
    /// The entry at `position` in a list of maps that are already loaded, which wraps round.
    pub fn in_list(courses: &[Arc<Course>], position: usize) -> Self {
        let position = position % courses.len();
        Self {
            position,
            is_last: position + 1 == courses.len(),
            source: None,
            course: courses[position].clone(),
        }
    }

    /// The name to list on the LAN. A fresh maze is made again when its room opens, so it has no seed,
    /// and the daily maze may be another day's by then.
    pub fn listed_name(&self) -> String {
        match &self.source {
            Some(fresh @ MapRef::FreshMaze) => fresh.to_string(),
            Some(MapRef::Daily(_)) => DAILY.into(),
            _ => self.course.name.clone(),
        }
    }
}

/// A room's progress through the playlist.
///
/// The next map is loaded during the results. A map that an admin asks for comes before it, and takes
/// the position of the current one, so that the playlist then resumes where it was.
///
/// The next map is also preloaded during the race, for guests to fetch. That is only a guess, because
/// its file may yet be edited, or another put before it.
pub(crate) struct Rotation {
    current: PlaylistEntry,
    /// Whether `current` was asked for out of turn.
    is_current_requested: bool,
    /// The current map as it was saved after its race ended, for a restart.
    edited: Option<Arc<Course>>,
    /// The playlist's next map, once it has been loaded.
    next: Option<PlaylistEntry>,
    /// A map that has been asked for out of turn.
    requested: Option<PlaylistEntry>,
    is_loading: bool,
    /// The playlist's next map as it was when the race began.
    preloaded: Option<Arc<Course>>,
    is_preloading: bool,
    /// Whether the next round is on the current map again.
    repeats: bool,
}

impl Rotation {
    pub fn new(first: PlaylistEntry, requested: Option<PlaylistEntry>) -> Self {
        Self {
            is_current_requested: requested.is_some(),
            current: requested.unwrap_or(first),
            edited: None,
            next: None,
            requested: None,
            is_loading: false,
            preloaded: None,
            is_preloading: false,
            repeats: false,
        }
    }

    pub fn current(&self) -> &PlaylistEntry {
        &self.current
    }

    /// The next map if it is known, and otherwise the current one.
    pub fn upcoming(&self) -> &PlaylistEntry {
        self.requested
            .as_ref()
            .or(self.next.as_ref())
            .unwrap_or(&self.current)
    }

    /// The map that is likely to come next, unless its level is the current one's.
    pub fn likely_next(&self) -> Option<&Arc<Course>> {
        let known = self.requested.as_ref().or(self.next.as_ref());
        let course = known
            .map(|entry| &entry.course)
            .or(self.preloaded.as_ref())?;
        (course.package.digest() != self.current.course.package.digest()).then_some(course)
    }

    /// Begins a preload, and returns its playlist position. None if one is done or under way.
    pub fn begin_preload(&mut self) -> Option<usize> {
        if self.is_preloading || self.preloaded.is_some() {
            return None;
        }
        self.is_preloading = true;
        Some(self.current.position + 1)
    }

    /// Ends the preload, which is dropped if a new round has overtaken it.
    pub fn end_preload(&mut self, position: usize, course: Option<Arc<Course>>) {
        self.is_preloading = false;
        if position == self.current.position + 1 {
            self.preloaded = course;
        }
    }

    /// The map that was asked for out of turn, unless it has had its turn.
    pub fn unraced_request(&self, is_current_raced: bool) -> Option<PlaylistEntry> {
        if self.requested.is_none() && self.is_current_requested && !is_current_raced {
            return Some(self.current.clone());
        }
        self.requested.clone()
    }

    /// Begins a load, and returns its playlist position. None if none is needed or one is under way.
    pub fn begin_load(&mut self) -> Option<usize> {
        if self.is_loading || self.repeats || self.next.is_some() || self.requested.is_some() {
            return None;
        }
        self.is_loading = true;
        Some(self.current.position + 1)
    }

    /// Ends the load. If no map loads any more, the current one is raced again.
    pub fn end_load(&mut self, loaded: Option<PlaylistEntry>) {
        self.is_loading = false;
        self.next = Some(loaded.unwrap_or_else(|| self.current.clone()));
    }

    /// Puts the map that has won a vote in place of the playlist's next.
    pub fn set_next(&mut self, entry: PlaylistEntry) {
        self.next = Some(entry);
    }

    /// Ends a load that a new round has overtaken.
    pub fn discard_load(&mut self) {
        self.is_loading = false;
    }

    pub fn request(&mut self, entry: PlaylistEntry) {
        self.requested = Some(PlaylistEntry {
            position: self.current.position,
            is_last: false,
            ..entry
        });
    }

    pub fn request_repeat(&mut self) {
        self.repeats = true;
    }

    /// Swaps the current map for its edited self.
    pub fn apply_edit(&mut self, edited: Arc<Course>) {
        self.current.course = edited;
        self.edited = None;
    }

    /// Keeps the edited map for a restart.
    pub fn defer_edit(&mut self, edited: Arc<Course>) {
        self.edited = Some(edited);
    }

    /// Stays on the current map, if that was asked for. Returns whether it was.
    pub fn take_repeat(&mut self) -> bool {
        if !std::mem::take(&mut self.repeats) {
            return false;
        }
        if let Some(edited) = self.edited.take() {
            self.current.course = edited;
        }
        self.next = None;
        true
    }

    /// Moves on to the next map. Returns false if it is still being loaded.
    pub fn advance(&mut self) -> bool {
        let is_requested = self.requested.is_some();
        let Some(next) = self.requested.take().or(self.next.take()) else {
            return false;
        };
        self.current = next;
        self.is_current_requested = is_requested;
        self.preloaded = None;
        self.edited = None;
        true
    }
}
