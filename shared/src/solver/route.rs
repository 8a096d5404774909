use std::sync::Arc;

use crate::geometry::Cell;

/// A way to the goal, cell by cell. Cheap to clone.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Route(Arc<[Step]>);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Step {
    pub cell: Cell,
    pub duty: Duty,
}

/// What has to happen at a step before the route goes on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Duty {
    /// Nothing: the corner may be cut.
    Pass,
    TakeKey,
    /// Set foot in the cell, as on a lever.
    Enter,
    /// Be carried from this portal to the next step.
    Cross,
}

impl Route {
    pub fn steps(&self) -> &[Step] {
        &self.0
    }

    /// Each is beside or diagonal to the last, except after a portal.
    pub fn cells(&self) -> impl ExactSizeIterator<Item = Cell> + Clone {
        self.0.iter().map(|step| step.cell)
    }
}

impl From<Vec<Step>> for Route {
    fn from(steps: Vec<Step>) -> Self {
        Self(steps.into())
    }
}
