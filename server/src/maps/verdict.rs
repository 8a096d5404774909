//! Asks the solver whether a map can be finished, and in lenient mode makes it so.

use cubrace_shared::cub::CellPlaces;
use cubrace_shared::geometry::Cell;
use cubrace_shared::map::{Kind, Map};
use cubrace_shared::solver::{self, Obstacle, Route, Unsolvable};

use super::Report;
use super::fault::{LoadFault, key_at_fault};

/// Each round takes away a colour of key or the goals, so it ends.
pub fn settle(
    mut map: Map,
    places: &CellPlaces,
    marks: &mut Vec<Cell>,
    report: &mut Report,
) -> (Map, Option<Route>) {
    loop {
        let Unsolvable { map: unsolved, goal, why } = match solver::settle(map) {
            Ok(settled) => return (settled.map, settled.route),
            Err(unsolvable) => *unsolvable,
        };
        let culprit = culprit(why).unwrap_or(goal);
        marks.push(culprit);
        report.add(places.of(culprit), LoadFault::Unsolvable(why));
        if report.has_errors() {
            return (unsolved, None);
        }
        map = match key_at_fault(why) {
            Some(colour) => without(unsolved, Kind::Key(colour)),
            None if unsolved.parts().goal_is_automatic => return (without(unsolved, Kind::Goal), None),
            None => without(unsolved, Kind::Goal),
        };
    }
}

fn culprit(obstacle: Obstacle) -> Option<Cell> {
    match obstacle {
        Obstacle::KeyBehindItsDoor { key, .. } | Obstacle::KeyOutOfReach { key, .. } => Some(key),
        Obstacle::LeverOutOfReach { portal } | Obstacle::LeverTooFar { portal } => Some(portal),
        _ => None,
    }
}

fn without(map: Map, kind: Kind) -> Map {
    let mut parts = map.into_parts();
    parts.tiles.iter_mut().filter(|tile| tile.kind == kind).for_each(|tile| tile.kind = Kind::Floor);
    parts.goal_is_automatic &= kind != Kind::Goal;
    Map::try_from(parts).expect("floor may stand wherever a key or a goal did")
}
