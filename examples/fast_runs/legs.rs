//! Cuts the solver's route into legs, one for each thing that has to be done on the way.

use std::collections::HashSet;

use cubrace_core::geometry::Cell;
use cubrace_core::map::{KeyColour, KeySet, Map, TileKind};
use cubrace_core::sim::Racer;
use cubrace_core::solver::{Route, StepAction};

/// A part of the route. A run may take any line to its end.
pub struct Leg {
    pub end: LegEnd,
    /// The keys that are held on it.
    keys: KeySet,
    /// The cells that the route has on it, which may include portals that are shut.
    route_cells: HashSet<Cell>,
}

/// What a racer does to complete a leg.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LegEnd {
    Key(KeyColour),
    /// The flag with this number.
    Flag(u8),
    Lever(Cell),
    Portal {
        exit: Cell,
    },
    Goal,
}

impl Leg {
    pub fn all_of(map: &Map, route: &Route) -> Vec<Self> {
        let mut legs = Vec::new();
        let mut keys = KeySet::EMPTY;
        let mut flags = 0;
        let mut route_cells = HashSet::new();
        for step in route.steps() {
            route_cells.insert(step.cell);
            let end = match (step.action, map.kind(step.cell)) {
                (StepAction::TakeKey, TileKind::Key(colour)) if !keys.contains(colour) => {
                    LegEnd::Key(colour)
                }
                (StepAction::TakeFlag, _) => LegEnd::Flag(flags),
                (StepAction::Enter, TileKind::Lever(_)) => LegEnd::Lever(step.cell),
                (StepAction::Enter, _) => LegEnd::Goal,
                (StepAction::Cross, TileKind::Portal { to, .. }) => LegEnd::Portal { exit: to },
                _ => continue,
            };
            legs.push(Self {
                end,
                keys,
                route_cells: std::mem::take(&mut route_cells),
            });
            match end {
                LegEnd::Key(colour) => keys = keys.with(colour),
                LegEnd::Flag(_) => flags += 1,
                _ => {}
            }
        }
        legs
    }

    /// Whether a racer on this leg may be in a cell.
    pub fn allows(&self, map: &Map, cell: Cell) -> bool {
        match map.kind(cell) {
            TileKind::Door(colour) => map.can_open_door(colour, self.keys),
            TileKind::Portal { .. } => self.route_cells.contains(&cell) || self.ends_in(map, cell),
            kind => !kind.is_obstacle(),
        }
    }

    pub fn ends_in(&self, map: &Map, cell: Cell) -> bool {
        match self.end {
            LegEnd::Key(colour) => map.kind(cell) == TileKind::Key(colour),
            LegEnd::Flag(number) => map.next_flag(number) == Some(cell),
            LegEnd::Lever(lever) => cell == lever,
            LegEnd::Portal { exit } => map.kind(cell).portal_exit() == Some(exit),
            LegEnd::Goal => map.kind(cell) == TileKind::Goal,
        }
    }

    /// Whether the racer has taken the key or the flag, or is on the lever, that ends it.
    pub fn is_done_by(&self, racer: &Racer) -> bool {
        match self.end {
            LegEnd::Key(colour) => racer.keys.contains(colour),
            LegEnd::Flag(number) => racer.flags > number,
            LegEnd::Lever(lever) => racer.body.position.cell() == lever,
            LegEnd::Portal { .. } | LegEnd::Goal => false,
        }
    }
}
