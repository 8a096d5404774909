//! A goal for a map that has none, so that every map is a race.

use std::collections::HashSet;

use super::flood::FloodDistances;
use super::{RouteOrigin, RoutePlanner};
use crate::geometry::Cell;
use crate::map::{CircuitSet, Map, TileKind, limits};

/// Turns the farthest floor into a goal. The map stays as it is if its only floor is the start, or
/// if it has no room for one more object.
pub fn add_to(map: Map) -> Map {
    let has_room =
        map.parts().tiles.len() < limits::MAX_TILES && map.objects().len() < limits::MAX_OBJECTS;
    if !has_room {
        return map;
    }
    let Some(goal) = farthest_floor(&map) else {
        return map;
    };
    let mut parts = map.into_parts();
    parts.set_kind(goal, TileKind::Goal);
    parts.goal_is_automatic = true;
    Map::try_from(parts).expect("turning a plain floor into a goal keeps a map valid")
}

/// The reachable floor that is the most steps from the start, and has no sprite or portal exit.
/// Ties go to the first in reading order.
fn farthest_floor(map: &Map) -> Option<Cell> {
    let has_locks = map
        .objects()
        .iter()
        .any(|(_, kind)| matches!(kind, TileKind::Key(_) | TileKind::Portal { .. }));
    // The map has no goal, so the search fails, and says everywhere that a racer can get to.
    let reachable = if has_locks {
        RoutePlanner::new(map)
            .plan(RouteOrigin::start_of(map))
            .err()
    } else {
        None
    };
    let can_stand = |cell| {
        !map.kind(cell).is_obstacle()
            && reachable
                .as_ref()
                .is_none_or(|reachable| reachable.contains(map, cell))
    };
    let distances = FloodDistances::flood(map, [map.start().cell], |cell, next| {
        for side in cell.neighbours() {
            match map.kind(side) {
                TileKind::Portal {
                    to,
                    opened_by: CircuitSet::EMPTY,
                } => next.push(to),
                TileKind::Portal { to, .. } => next.extend([side, to]),
                _ => next.push(side),
            }
        }
        next.retain(|&cell| can_stand(cell));
    });
    let exits: HashSet<Cell> = map
        .parts()
        .tiles
        .iter()
        .filter_map(|tile| tile.kind.portal_exit())
        .collect();
    let is_plain = |cell| {
        map.tile(cell)
            .is_some_and(|tile| tile.appearance.sprite.is_empty())
            && !exits.contains(&cell)
    };
    let mut farthest = None;
    let mut max_distance = 0;
    for (cell, kind) in map.parts().kinds() {
        if kind == TileKind::Floor
            && is_plain(cell)
            && let Some(distance) = distances.get(map, cell)
            && distance > max_distance
        {
            farthest = Some(cell);
            max_distance = distance;
        }
    }
    farthest
}
