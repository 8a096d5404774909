//! The solver's result: the cells to run through, and what to do in each.

use std::sync::Arc;

use crate::geometry::Cell;
use crate::map::{Map, TileKind};

/// A way to the goal, cell by cell. Cheap to clone.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Route {
    steps: Arc<[RouteStep]>,
    is_quickest: bool,
}

/// One cell of a [`Route`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RouteStep {
    pub cell: Cell,
    pub action: StepAction,
}

/// What has to happen at a step before the route goes on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StepAction {
    /// Nothing: the corner may be cut.
    Pass,
    /// Pick up the key in this cell.
    TakeKey,
    /// Take the flag in this cell.
    TakeFlag,
    /// Set foot in the cell, as on a lever.
    Enter,
    /// Be carried from this portal to the next step.
    Cross,
}

impl Route {
    /// A route that has been proved the quickest.
    pub(super) fn quickest(steps: Vec<RouteStep>) -> Self {
        Self {
            steps: steps.into(),
            is_quickest: true,
        }
    }

    /// Whether the solver proved that there is no quicker way. Another release may pick another
    /// route if not.
    pub fn is_quickest(&self) -> bool {
        self.is_quickest
    }

    /// Whether it passes a door that needs one of the map's keys.
    pub fn needs_a_key(&self, map: &Map) -> bool {
        self.cells().any(|cell| match map.kind(cell) {
            TileKind::Door(colour) => map.key_colours().contains(colour),
            _ => false,
        })
    }

    pub fn steps(&self) -> &[RouteStep] {
        &self.steps
    }

    /// The route's cells in order. Each is beside or diagonal to the last, except after a portal.
    pub fn cells(&self) -> impl ExactSizeIterator<Item = Cell> + Clone {
        self.steps.iter().map(|step| step.cell)
    }
}

impl From<Vec<RouteStep>> for Route {
    fn from(steps: Vec<RouteStep>) -> Self {
        Self {
            steps: steps.into(),
            is_quickest: false,
        }
    }
}
