//! The one simulation, run by the server, prediction, bots and replays alike.
//!
//! Each racer has a [`Timeline`]: their own [`Racer`] state and their own [`World`] of doors and
//! levers. [`Timeline::step`] takes one [`Input`], and reports [`RaceEvent`]s.
//!
//! It is deterministic: a fixed timestep, integer arithmetic and no random numbers. Racers do not
//! collide, and each has their own keys and fireballs. They affect each other only through the
//! [`Span`]s for which they open doors and pull levers.

mod body;
mod collision;
mod door;
mod event;
mod fireball;
mod input;
mod lever;
mod racer;
mod shared_world;
mod span;
mod timeline;
pub mod wanderer;

#[cfg(test)]
mod surface_tests;
#[cfg(test)]
mod tests;
#[cfg(test)]
mod timeline_tests;

pub use body::{
    Body, CELLS_PER_SECOND, FULL_BOOST, Handling, MAX_SPEED, MUD_SPEED, RADIUS, TOP_SPEED,
};
pub use door::{Door, Doors, SLIDE_TICKS, door_in_reach};
pub use event::RaceEvent;
pub use fireball::Fireball;
pub use input::{Buttons, Input, OneShotAction};
pub use lever::{LEVER_SECONDS, LEVER_TICKS, Lever, Levers};
pub use racer::{Racer, RacerExtraState};
pub use shared_world::SharedWorldRace;
pub use span::{Span, SpanLog, WINDOW_TICKS};
pub use timeline::{Timeline, TimelineInput};

use serde::{Deserialize, Serialize};

use crate::geometry::{Cell, Point};
use crate::map::{Map, TileKind};
use crate::time::Tick;

/// The version of the rules. Raise it whenever the same inputs could give another result: records
/// and replays depend on it.
pub const RULES_VERSION: u32 = 1;

/// The doors and levers at one tick: what one racer can change for another.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct World {
    /// How many steps have been taken since the start.
    pub tick: Tick,
    pub doors: Doors,
    pub levers: Levers,
}

impl World {
    /// Where the portal in `cell` leads, if there is one and it is open.
    pub fn portal_exit(&self, map: &Map, cell: Cell) -> Option<Cell> {
        match map.kind(cell) {
            TileKind::Portal { to, opened_by } if self.levers.live().opens_portal(opened_by) => {
                Some(to)
            }
            _ => None,
        }
    }

    /// Whether its doors and levers are ones that `map` has. Check any that comes from a server.
    pub fn is_valid_for(&self, map: &Map) -> bool {
        let is_door = |(cell, _)| matches!(map.kind(cell), TileKind::Door(_));
        let is_lever =
            |(circuit, lever): (_, Lever)| map.kind(lever.cell) == TileKind::Lever(circuit);
        self.tick.is_plausible()
            && self.doors.iter().all(is_door)
            && self.levers.iter().all(is_lever)
    }

    /// Ends the ticks before `tick`, with racers standing at `bodies`.
    fn advance_to(&mut self, map: &Map, tick: Tick, bodies: impl IntoIterator<Item = Point>) {
        self.tick = tick;
        self.doors.end_tick(map, tick, bodies.into_iter());
        self.levers.end_tick(tick);
    }
}
