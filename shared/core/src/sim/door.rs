//! Sliding doors.
//!
//! A door is stored as two ticks, when it is fully open and when it starts to close, and its gap
//! at any tick follows from those. A shut door is not stored at all.
//!
//! Only a fully open door lets a racer in. It closes by itself after three seconds, but never on
//! the racer whose door it is: at the end of each tick, being in the doorway puts the closing off.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Body, collision};
use crate::geometry::{CELL, Cell, Point};
use crate::map::{Map, TileKind};
use crate::time::{Tick, seconds};

/// How long a door takes to open or to close: a third of a second.
pub const SLIDE_TICKS: u64 = 20;
/// The time from the press that opens a door until it starts to close.
const STAY_OPEN_TICKS: u64 = seconds(3);
/// How long a door waits after a body was last in it.
const HOLD_TICKS: u64 = seconds(1) / 2;
/// How far away a racer can use a door.
const REACH: i32 = 3 * CELL / 2;

/// A door that is not shut.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Door {
    /// When it is, or was, fully open.
    pub open_at: Tick,
    /// When it starts, or started, to close.
    pub closes_at: Tick,
}

impl Door {
    /// How far open it is, from 0 (shut) to [`SLIDE_TICKS`] (open).
    pub fn gap(self, now: Tick) -> u64 {
        let ticks_until_open = self.open_at.since(now);
        let ticks_closing = now.since(self.closes_at);
        SLIDE_TICKS.saturating_sub(ticks_until_open.max(ticks_closing))
    }

    pub fn is_closing(self, now: Tick) -> bool {
        now >= self.closes_at
    }

    /// Whether it is fully open, and so can be passed.
    pub fn is_open(self, now: Tick) -> bool {
        now >= self.open_at && !self.is_closing(now)
    }
}

/// The doors that are not shut.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Doors(BTreeMap<Cell, Door>);

impl Doors {
    /// The door in `cell`. None if it is shut, or if there is no door.
    pub fn get(&self, cell: Cell) -> Option<Door> {
        self.0.get(&cell).copied()
    }

    pub fn iter(&self) -> impl Iterator<Item = (Cell, Door)> {
        self.0.iter().map(|(&cell, &door)| (cell, door))
    }

    pub fn is_open(&self, cell: Cell, now: Tick) -> bool {
        self.get(cell).is_some_and(|door| door.is_open(now))
    }

    /// Whether someone who presses "use" at this door wants it opened, rather than closed.
    pub fn wants_opening(&self, cell: Cell, now: Tick) -> bool {
        self.get(cell).is_none_or(|door| door.is_closing(now))
    }

    /// Starts to open a door from wherever it is, and restarts its time to stay open.
    pub(super) fn open(&mut self, cell: Cell, now: Tick) {
        let gap = self.get(cell).map_or(0, |door| door.gap(now));
        self.0.insert(
            cell,
            Door {
                open_at: now + (SLIDE_TICKS - gap),
                closes_at: now + STAY_OPEN_TICKS,
            },
        );
    }

    /// Applies a rival's press from the earlier tick `from`. It never leaves the door less open, or
    /// open for less long, than it already is.
    pub(super) fn open_since(&mut self, cell: Cell, from: Tick, now: Tick) {
        let mut door = Door {
            open_at: from + SLIDE_TICKS,
            closes_at: from + STAY_OPEN_TICKS,
        };
        if door.is_closing(now) {
            return;
        }
        if let Some(own) = self.get(cell) {
            door.open_at = door.open_at.min(now + (SLIDE_TICKS - own.gap(now)));
            door.closes_at = door.closes_at.max(own.closes_at);
        }
        self.0.insert(cell, door);
    }

    /// The door that was last opened in this tick, if any.
    pub(super) fn opened_at(&self, tick: Tick) -> Option<Cell> {
        let mut doors = self.iter();
        let (cell, _) = doors.find(|(_, door)| door.closes_at == tick + STAY_OPEN_TICKS)?;
        Some(cell)
    }

    /// Starts to close a door. That takes effect on the next tick, so that [`Self::end_tick`] can
    /// overrule it for a body in the way.
    pub(super) fn close(&mut self, cell: Cell, now: Tick) {
        let Some(door) = self.0.get_mut(&cell) else {
            return;
        };
        if door.is_closing(now) {
            return;
        }
        // A door that is part open closes as if it had begun to earlier, which cannot be before the
        // start.
        if let Some(closes_at) = (now + 1).0.checked_sub(SLIDE_TICKS - door.gap(now)) {
            *door = Door {
                open_at: door.open_at.min(now),
                closes_at: Tick(closes_at),
            };
        }
    }

    /// Holds doors open for the bodies in them, and forgets the doors that have shut.
    pub(super) fn end_tick(&mut self, map: &Map, now: Tick, bodies: impl Iterator<Item = Point>) {
        if self.0.is_empty() {
            return;
        }
        for body in bodies {
            for cell in collision::cells_around(body) {
                if matches!(map.kind(cell), TileKind::Door(_))
                    && collision::overlaps(body, cell)
                    && let Some(door) = self.0.get_mut(&cell)
                {
                    door.closes_at = door.closes_at.max(now + HOLD_TICKS);
                }
            }
        }
        self.0
            .retain(|_, door| now.since(door.closes_at) < SLIDE_TICKS);
    }
}

impl FromIterator<(Cell, Door)> for Doors {
    fn from_iter<I: IntoIterator<Item = (Cell, Door)>>(doors: I) -> Self {
        Self(doors.into_iter().collect())
    }
}

/// The door that a racer would use: the first that they face within reach, or else one that they
/// nearly face, so that nobody has to aim.
pub fn door_in_reach(map: &Map, body: &Body) -> Option<Cell> {
    const THIRTY_DEGREES: i16 = 5461;
    [0, -THIRTY_DEGREES, THIRTY_DEGREES]
        .into_iter()
        .find_map(|turn| first_door(map, body.position, body.heading.turned(turn).vector(REACH)))
}

/// The first door that a ray meets before any obstacle, leaving out the cell that it starts in.
fn first_door(map: &Map, from: Point, reach: Point) -> Option<Cell> {
    from.cells_crossed_to(from + reach)
        .skip(1)
        .take_while(|&cell| !map.kind(cell).is_obstacle())
        .find(|&cell| matches!(map.kind(cell), TileKind::Door(_)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn closing_and_opening_again_never_gets_a_door_open_sooner() {
        let cell = Cell::new(1, 1);
        for start in (0..2 * SLIDE_TICKS).map(Tick) {
            let mut doors = Doors::default();
            doors.open(cell, start);
            doors.close(cell, start + 1);
            doors.open(cell, start + 2);
            assert!(!doors.is_open(cell, start + (SLIDE_TICKS - 1)), "{start:?}");
        }
    }
}
