//! The [`Coach`] picks the one hint that a new player needs now, and notes when they have followed it.

mod lesson;
#[cfg(test)]
mod tests;

use std::collections::HashSet;

use cubrace_core::geometry::Cell;
use cubrace_core::map::{Map, TileKind};
use cubrace_core::time::Millis;
use cubrace_render::scene::Pose;

pub use lesson::{Lesson, LessonSet};

use crate::view::{PlayerRole, RacePhase, RaceView, cell_ahead};

/// How far the player must move, in cells, and turn, in degrees, to have learnt how.
const MOVE_DISTANCE: f64 = 1.0;
const TURN_DEGREES: f64 = 30.0;
/// A door or a lever counts as ahead up to this many cells away.
const LOOK_AHEAD_CELLS: u32 = 6;
/// The directions that count as ahead, in degrees from the middle of the view.
const LOOK_ANGLES: [f64; 5] = [0.0, -10.0, 10.0, -20.0, 20.0];
/// After so many milliseconds with no new cell underfoot, the player is lost, and then stuck.
const LOST_MS: u64 = 5000;
const STUCK_MS: u64 = 20_000;
/// So long after the ghost has finished, a run is worth starting again.
const LATE_MS: u64 = 2000;
/// A hint stays for this long after its cause has gone, so that a glance aside does not make it flicker.
const LINGER_MS: u64 = 1200;
/// A hint that only tells something is done once it has been shown for this long.
const READING_MS: u64 = 4000;
/// The pause between one hint and the next that can wait.
const PAUSE_MS: u64 = 1500;
/// How many visited cells are kept. A longer run then starts its count afresh.
const MAX_VISITED: usize = 1 << 16;

/// What the coach has seen of one run. Its times are those of the race's clock, so a pause stops them.
#[derive(Default)]
pub(crate) struct Coach {
    /// The lesson whose hint is on show.
    pub shown: Option<Lesson>,
    /// When `shown` last changed, and when it was last due.
    shown_since: u64,
    last_due: u64,
    clock: Millis,
    last_pose: Option<Pose>,
    moved: f64,
    turned: f64,
    visited: HashSet<Cell>,
    last_new_cell: u64,
}

impl Coach {
    /// Takes in a moment of the race, and adds to `done` what the player has learnt.
    pub fn update(&mut self, view: &RaceView, can_restart: bool, done: &mut LessonSet) {
        let is_on_course = view.role == PlayerRole::Racing
            && matches!(view.phase, RacePhase::Countdown { .. } | RacePhase::Racing);
        if !is_on_course || view.clock < self.clock {
            *self = Self::default();
        }
        let Some(map) = view.level.as_ref().map(|level| level.map()) else {
            return;
        };
        if !is_on_course {
            return;
        }
        self.track_movement(view);
        let now = self.clock.0;
        let ahead = LOOK_ANGLES
            .into_iter()
            .find_map(|angle| object_ahead(map, view, angle));
        let has_paused = self.shown.is_some() || now >= self.shown_since + PAUSE_MS;
        let mut due = None;
        for (lesson, _) in Lesson::ALL {
            let is_read = self.shown == Some(lesson) && now >= self.shown_since + READING_MS;
            let idle = now - self.last_new_cell;
            let (is_due, is_done) = match lesson {
                Lesson::Move => (true, self.moved >= MOVE_DISTANCE),
                Lesson::Turn => (true, self.turned >= TURN_DEGREES),
                Lesson::LockedDoor => (ahead == Some(lesson), is_read),
                Lesson::Door => (ahead == Some(lesson), is_in_doorway(map, view)),
                Lesson::Lever => (
                    ahead == Some(lesson),
                    is_read || matches!(kind_underfoot(map, view), TileKind::Lever(_)),
                ),
                Lesson::Goal => (
                    has_paused && map.flags().is_empty() && map.goals().next().is_some(),
                    is_read,
                ),
                Lesson::Map => (has_paused && idle >= LOST_MS, is_read),
                Lesson::Respawn => (has_paused && idle >= STUCK_MS, is_read),
                Lesson::Restart => {
                    let is_late = |ghost: Millis| now >= ghost.0 + LATE_MS;
                    (
                        has_paused && can_restart && view.ghost_time.is_some_and(is_late),
                        is_read,
                    )
                }
                // It waits for a second try, which is the first with a ghost.
                Lesson::Controls => (has_paused && view.ghost_time.is_some(), is_read),
            };
            if is_done {
                done.insert(lesson);
            }
            if is_due && !done.contains(lesson) {
                due = due.or(Some(lesson));
            }
        }
        self.show(due, *done);
    }

    /// Adds up how far the player has moved and turned, and notes when they last reached a new cell.
    fn track_movement(&mut self, view: &RaceView) {
        let pose = view.scene.camera.pose;
        self.clock = view.clock;
        if let Some(last) = self.last_pose.replace(pose) {
            let [dx, dy] = [0, 1].map(|axis| pose.position[axis] - last.position[axis]);
            self.moved += (dx * dx + dy * dy).sqrt();
            let turn = (pose.heading - last.heading).abs();
            self.turned += turn.min(360.0 - turn);
        }
        if self.visited.len() == MAX_VISITED {
            self.visited.clear();
        }
        if self.visited.insert(cell_ahead(pose, 0.0)) {
            self.last_new_cell = self.clock.0;
        }
    }

    /// Shows the hint that is `due`, unless the one on show is more urgent and still lingers.
    fn show(&mut self, due: Option<Lesson>, done: LessonSet) {
        let now = self.clock.0;
        if let Some(shown) = self.shown
            && due.is_none_or(|due| due as u8 > shown as u8)
            && !done.contains(shown)
            && now < self.last_due + LINGER_MS
        {
            return;
        }
        self.last_due = now;
        if due != self.shown {
            self.shown = due;
            self.shown_since = now;
        }
    }
}

fn kind_underfoot(map: &Map, view: &RaceView) -> TileKind {
    map.kind(cell_ahead(view.scene.camera.pose, 0.0))
}

fn is_in_doorway(map: &Map, view: &RaceView) -> bool {
    matches!(kind_underfoot(map, view), TileKind::Door(_))
}

/// The lesson for the shut door or the lever that lies `angle` degrees from straight ahead, if one does.
fn object_ahead(map: &Map, view: &RaceView, angle: f64) -> Option<Lesson> {
    let mut pose = view.scene.camera.pose;
    pose.heading += angle;
    for step in 1..=4 * LOOK_AHEAD_CELLS {
        let cell = cell_ahead(pose, f64::from(step) / 4.0);
        match map.kind(cell) {
            TileKind::Door(colour) if !map.can_open_door(colour, view.keys) => {
                return Some(Lesson::LockedDoor);
            }
            TileKind::Door(_) if view.scene.door_gap(cell) == 0.0 => return Some(Lesson::Door),
            TileKind::Lever(_) => return Some(Lesson::Lever),
            kind if kind.is_obstacle() => return None,
            _ => {}
        }
    }
    None
}
