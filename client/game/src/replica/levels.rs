//! Which levels a replica holds, and which it asks its owner to get.

use std::sync::Arc;

use cubrace_core::digest::Digest;
use cubrace_core::map::Level;
use cubrace_core::protocol::{ClientMessage, LevelInfo};
use cubrace_core::solver::Route;
use cubrace_room::course::Course;

use super::{ConfirmedEvent, Replica, ReplicaOutput};
use crate::pace::{RunTracker, SplitGates};

/// A level that is ready to race on.
#[derive(Clone)]
pub struct UnpackedLevel {
    /// The hash of its package.
    pub digest: Digest,
    pub level: Arc<Level>,
    /// The way to the goal. Only an autopilot and the splits need it.
    pub route: Option<Route>,
}

impl From<&Course> for UnpackedLevel {
    fn from(course: &Course) -> Self {
        Self {
            digest: course.package.digest(),
            level: course.level.clone(),
            route: course.route.clone(),
        }
    }
}

/// A level that was loaded ahead of its round.
pub(super) struct PrefetchedLevel {
    level: UnpackedLevel,
    downloaded_bytes: usize,
}

impl Replica {
    /// Supplies the level that [`ReplicaOutput::WantLevel`] asked for. If this round has its level, it is
    /// kept as the prefetch for the next.
    pub fn load_level(&mut self, unpacked: UnpackedLevel, downloaded_bytes: usize) {
        let Some(race) = &mut self.race else { return };
        if race.level.is_some() {
            self.next_level = Some(PrefetchedLevel {
                level: unpacked,
                downloaded_bytes,
            });
            self.send(ClientMessage::Prefetched);
            return;
        }
        if race.round.level.digest != unpacked.digest {
            return;
        }
        race.level = Some(unpacked.level.clone());
        let route = unpacked.route.as_ref();
        let gates = route.and_then(|route| SplitGates::new(unpacked.level.map(), route));
        race.run = RunTracker::new(gates.map(Arc::new));
        self.input.start_race(&unpacked);
        if race.resume_at.is_none() {
            self.controls.look = unpacked.level.map().start().heading.degrees();
        }
        let name = race.round.name.clone();
        self.report(ConfirmedEvent::Map {
            name,
            downloaded_bytes,
        });
        self.last_level = Some(unpacked);
    }

    /// Loads a new round's level if it is in memory, and otherwise asks for it. `was_loading` is whether
    /// the last round's is still downloading.
    pub(super) fn load_or_request_level(&mut self, wanted: LevelInfo, was_loading: bool) {
        let is_wanted = |level: &UnpackedLevel| level.digest == wanted.digest;
        let (level, downloaded_bytes) = if let Some(last) = &self.last_level
            && is_wanted(last)
        {
            (last.clone(), 0)
        } else if let Some(next) = self.next_level.take_if(|next| is_wanted(&next.level)) {
            (next.level, next.downloaded_bytes)
        } else {
            self.outputs.push_back(ReplicaOutput::WantLevel(wanted));
            return;
        };
        if was_loading {
            self.outputs.push_back(ReplicaOutput::CancelLevel);
        }
        self.load_level(level, downloaded_bytes);
    }

    /// Prefetches the level that is likely to come next, once this round's is loaded.
    pub(super) fn on_next_level(&mut self, level: LevelInfo) {
        let held = self.next_level.as_ref();
        if held.is_some_and(|next| next.level.digest == level.digest) {
            self.send(ClientMessage::Prefetched);
        } else if self.race.as_ref().is_some_and(|race| race.level.is_some()) {
            self.next_level = None;
            self.outputs.push_back(ReplicaOutput::WantLevel(level));
        }
    }
}
