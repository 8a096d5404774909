//! Events for doors and levers, found by comparing each state of the world with the one before.

use std::collections::BTreeMap;

use cubrace_core::geometry::Cell;
use cubrace_core::sim::{Door, Levers, World};

use super::{ConfirmedEvent, DoorState};
use crate::view::FeedbackEvent;

/// Remembers the doors and levers as last seen.
#[derive(Default)]
pub struct WorldWatcher {
    doors: BTreeMap<Cell, SeenDoor>,
    levers: Levers,
}

struct SeenDoor {
    door: Door,
    was_closing: bool,
}

#[derive(Clone, Copy)]
pub enum WorldChange {
    DoorOpening(Cell),
    DoorClosing(Cell),
    LeverPulled(Cell),
}

impl WorldWatcher {
    /// Calls `on_change` for each difference between `world` and the one observed before.
    pub fn observe(&mut self, world: &World, mut on_change: impl FnMut(WorldChange)) {
        self.doors.retain(|&cell, seen| {
            // A door also drops out of a spectator's snapshots by being far away, and then it has not closed.
            let has_shut = world.doors.get(cell).is_none() && seen.door.is_closing(world.tick);
            if has_shut && !seen.was_closing {
                on_change(WorldChange::DoorClosing(cell));
            }
            !has_shut
        });

        for (cell, door) in world.doors.iter() {
            let is_closing = door.is_closing(world.tick);
            let seen = SeenDoor {
                door,
                was_closing: is_closing,
            };
            let previous = self.doors.insert(cell, seen);
            if previous.is_some_and(|previous| previous.was_closing == is_closing) {
                continue;
            }
            if is_closing {
                on_change(WorldChange::DoorClosing(cell));
            } else {
                on_change(WorldChange::DoorOpening(cell));
            }
        }

        for (circuit, lever) in world.levers.iter() {
            if !self.levers.iter().any(|known| known == (circuit, lever)) {
                on_change(WorldChange::LeverPulled(lever.cell));
            }
        }
        self.levers = world.levers;
    }
}

impl WorldChange {
    pub fn confirmed_event(self) -> ConfirmedEvent {
        match self {
            Self::DoorOpening(cell) => ConfirmedEvent::Door {
                cell,
                state: DoorState::Opening,
            },
            Self::DoorClosing(cell) => ConfirmedEvent::Door {
                cell,
                state: DoorState::Closing,
            },
            Self::LeverPulled(cell) => ConfirmedEvent::Lever(cell),
        }
    }

    pub fn feedback(self) -> FeedbackEvent {
        match self {
            Self::DoorOpening(cell) => FeedbackEvent::DoorOpening(cell),
            Self::DoorClosing(cell) => FeedbackEvent::DoorClosing(cell),
            Self::LeverPulled(cell) => FeedbackEvent::LeverPulled(cell),
        }
    }
}
