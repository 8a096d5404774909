//! The [`GhostPicker`] decides when a ghost from a replay takes the place of the server's: one that the player
//! has brought, or a bundled level's searched run, which is loaded only once it is wanted.

use cubrace_core::digest::Digest;
use cubrace_core::time::Millis;

use crate::medal::SearchedTimes;
use crate::pace::ReplayGhost;
use crate::platform::RacerOptions;
use crate::replica::GhostChoice;

/// The player's choice of ghost, and what has been asked for to meet it.
pub struct GhostPicker {
    searched_times: SearchedTimes,
    /// The ghost that the player has brought.
    brought: Option<ReplayGhost>,
    /// Whether the settings ask for the searched runs.
    prefers_platinum: bool,
    /// The course on which the player has asked for the other ghost.
    switched_on: Option<Digest>,
    /// The course that is on, with the time of its searched run.
    course: Option<(Digest, Option<Millis>)>,
    /// The course whose searched run was asked for last, while it is wanted.
    requested: Option<Digest>,
}

/// What has to be done for the player to get the ghost that they want.
pub enum GhostChange {
    /// Load this course's searched run.
    Load(Digest),
    /// Go back to this ghost, or to the server's.
    Restore(Option<ReplayGhost>),
}

impl GhostPicker {
    pub fn new(racer: &RacerOptions, searched_times: SearchedTimes) -> Self {
        Self {
            searched_times,
            brought: racer.replay_ghost.clone(),
            prefers_platinum: racer.ghost == GhostChoice::Platinum,
            switched_on: None,
            course: None,
            requested: None,
        }
    }

    /// Notes which course is on, and returns the time of its searched run.
    pub fn set_course(&mut self, course: Digest) -> Option<Millis> {
        if self.course.is_none_or(|(known, _)| known != course) {
            self.course = Some((course, (self.searched_times)(course)));
        }
        self.course?.1
    }

    /// Changes between the searched run and the usual ghost, on this course alone.
    pub fn switch(&mut self) {
        let course = self.course.map(|(course, _)| course);
        self.switched_on = if self.switched_on == course {
            None
        } else {
            course
        };
    }

    /// The course that is on, if its searched run is to be the ghost.
    pub fn platinum_course(&self) -> Option<Digest> {
        let (course, searched_time) = self.course?;
        let has_brought_one = self
            .brought
            .as_ref()
            .is_some_and(|ghost| ghost.course == course);
        let is_default = self.prefers_platinum && !has_brought_one;
        let is_wanted = is_default != (self.switched_on == Some(course));
        (is_wanted && searched_time.is_some()).then_some(course)
    }

    /// The change of ghost that is due, if any. Each is returned once.
    pub fn take_change(&mut self) -> Option<GhostChange> {
        let wanted = self.platinum_course();
        if self.requested == wanted {
            return None;
        }
        self.requested = wanted;
        Some(match wanted {
            Some(course) => GhostChange::Load(course),
            None => GhostChange::Restore(self.brought.clone()),
        })
    }
}
