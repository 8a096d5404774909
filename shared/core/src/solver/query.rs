//! What a search is asked, and what it answers.

use super::terrain::Cost;
use super::{RouteOrigin, RouteStep};
use crate::geometry::Cell;
use crate::map::KeySet;

/// Which states go first.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SearchOrder {
    /// The fewest live levers, then the most keys. It finds a route if there is one.
    Greedy,
    /// The lowest cost, which is Dijkstra's algorithm. It finds the quickest route.
    Quickest,
}

/// How much a search may take before it gives up.
#[derive(Clone, Copy)]
pub struct SearchBudget {
    /// The most memory for the layers of visited cells.
    pub layer_bytes: usize,
    /// The part of `Search::work` that goes on labels. It also bounds their memory.
    pub label_work: u64,
    /// See `Search::work`.
    pub work: u64,
}

/// The parameters of one search.
#[derive(Clone, Copy)]
pub struct SearchQuery {
    pub origin: RouteOrigin,
    /// The flag that the search is for. With none, any goal will do.
    pub flag: Option<Cell>,
    pub order: SearchOrder,
    /// The colours that are worth picking up.
    pub wanted_keys: KeySet,
    /// What a pull sets a lever's timer to.
    pub lever_time: Cost,
    pub budget: SearchBudget,
}

/// How a search ended.
pub enum SearchOutcome {
    Found(FoundPath),
    /// Every state has been tried.
    Impossible,
    /// It gave up, which proves nothing.
    OverBudget,
}

/// A way to a goal.
pub struct FoundPath {
    pub steps: Vec<RouteStep>,
    /// Its time and penalties together.
    pub cost: u64,
}
