//! What the simulation reports as it runs.

use serde::{Deserialize, Serialize};

use crate::geometry::Cell;
use crate::map::KeyColour;
use crate::time::Millis;

/// Something that happened to one racer. What doors and levers do is read from the world instead.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum RaceEvent {
    /// They picked up the key in this cell.
    Key(Cell, KeyColour),
    /// They tried a door without its key.
    Locked(Cell, KeyColour),
    /// They went into the portal in this cell.
    Portal(Cell),
    /// The first visit to a checkpoint, or the taking of a flag, with the split.
    Checkpoint(Cell, Millis),
    /// A fireball caught them in this cell.
    Hit(Cell),
    /// They asked to go back to their last checkpoint, or to the start.
    Respawn,
    /// They reached a goal, in this time.
    Finish(Millis),
}
