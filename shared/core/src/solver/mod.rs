//! Proves that a map can be finished.
//!
//! [`solve`] gives a map its goal and a [`Route`], or an [`UnsolvableReason`]. A [`DistanceField`]
//! tells how far any racer still has to go.
//!
//! The solver works on cells, not on the simulation: `terrain` says which steps exist and how long
//! they take, `search` is a best-first search over cells, keys and lever timers, and `planner`
//! decides which searches to run.

mod automatic_goal;
mod bucket_queue;
mod distance_field;
mod flood;
mod labels;
mod layers;
mod lever_range;
mod planner;
mod query;
mod route;
mod search;
mod terrain;
mod timers;
mod unsolvable;

#[cfg(test)]
mod exhaustive_tests;
#[cfg(test)]
mod tests;

pub use distance_field::DistanceField;
pub(crate) use planner::{RouteOrigin, RoutePlanner};
pub use route::{Route, RouteStep, StepAction};
pub use unsolvable::UnsolvableReason;

use crate::geometry::Cell;
use crate::map::{Map, TileKind};

/// A map that can be played.
#[derive(Debug)]
pub struct SolvedMap {
    /// The map, with an automatic goal if it had none of its own.
    pub map: Map,
    /// A way to a goal. None for a free walk, which is a map with no room for a goal.
    pub route: Option<Route>,
}

/// A map for which no route to a goal was found.
#[derive(Debug)]
pub struct UnsolvableMap {
    pub map: Map,
    /// One of the goals, none of which can be reached.
    pub goal: Cell,
    pub reason: UnsolvableReason,
}

/// Finds a route through the map, after adding a goal if it has none.
pub fn solve(map: Map) -> Result<SolvedMap, Box<UnsolvableMap>> {
    let map = if map.goals().next().is_some() {
        map
    } else {
        automatic_goal::add_to(map)
    };
    let Some(goal) = map.goals().next() else {
        return Ok(SolvedMap { map, route: None });
    };
    match RoutePlanner::new(&map).plan(RouteOrigin::start_of(&map)) {
        Ok(route) => Ok(SolvedMap {
            map,
            route: Some(route),
        }),
        Err(reachable) => Err(Box::new(UnsolvableMap {
            reason: UnsolvableReason::find(&map, &reachable),
            map,
            goal,
        })),
    }
}

/// A way from the start to a goal, if there is one.
pub fn find_route(map: &Map) -> Option<Route> {
    // With no goal, a search would cover the whole map for nothing.
    map.goals().next()?;
    RoutePlanner::new(map).plan(RouteOrigin::start_of(map)).ok()
}

/// As [`find_route`], but with a small budget of work, past which it gives None.
pub fn find_route_quickly(map: &Map) -> Option<Route> {
    const MAX_WORK: u64 = 2_000_000;
    map.goals().next()?;
    let mut planner = RoutePlanner::new(map);
    planner.budget.work = MAX_WORK;
    planner.plan(RouteOrigin::start_of(map)).ok()
}

/// The keys, goals, checkpoints, levers and portals that no racer can get to.
pub fn unreachable_objects(map: &Map) -> Vec<Cell> {
    let is_for_racers =
        |&&(_, kind): &&(Cell, TileKind)| kind.fire().is_none() && kind != TileKind::Wanderer;
    let mut objects = map.objects().iter().filter(is_for_racers).peekable();
    if objects.peek().is_none() {
        return Vec::new();
    }
    let Some(reachable) = RoutePlanner::new(map).explore(RouteOrigin::start_of(map)) else {
        return Vec::new();
    };
    // Nobody stands in a portal that is always open, so being beside one counts.
    let is_reached = |cell: Cell| {
        reachable.contains(map, cell)
            || cell
                .neighbours()
                .iter()
                .any(|&side| reachable.contains(map, side))
    };
    objects
        .map(|&(cell, _)| cell)
        .filter(|&cell| !is_reached(cell))
        .collect()
}
