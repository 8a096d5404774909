//! Explains to a map's author why the solver found no route.

use super::flood::FloodDistances;
use super::planner::ReachableCells;
use crate::geometry::Cell;
use crate::map::{CircuitSet, KeyColour, Map, TileKind};
use crate::sim::LEVER_SECONDS;

/// Why no route to a goal was found. Cells are `(x, y)` from the grid's top-left corner.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum UnsolvableReason {
    #[error("no way leads from the start to the goal")]
    NoWay,
    #[error("the {colour} key at {key} lies behind its own door, at {door}")]
    KeyBehindItsDoor {
        colour: KeyColour,
        key: Cell,
        door: Cell,
    },
    #[error("the door at {door} needs the {colour} key, which cannot be reached at {key}")]
    KeyOutOfReach {
        colour: KeyColour,
        key: Cell,
        door: Cell,
    },
    #[error("no lever that opens the portal at {portal} can be reached")]
    LeverOutOfReach { portal: Cell },
    #[error(
        "the portal at {portal} is too far from its lever to be reached in {LEVER_SECONDS} seconds"
    )]
    LeverTooFar { portal: Cell },
    #[error("the portal at {portal} stands in the way, and is always open")]
    PortalInTheWay { portal: Cell },
    #[error("the way to the goal needs a key or a lever that lies beyond a one-way portal")]
    NoWayBack,
    /// The search ran out of budget, which proves nothing.
    #[error("its levers and one-way portals combine in more ways than can be tried")]
    Undecided,
}

impl UnsolvableReason {
    /// Blames the locked door or the shut portal that is nearest to the goal, of those at the edge
    /// of what can be reached.
    pub(super) fn find(map: &Map, reachable: &ReachableCells) -> Self {
        let from_start = flood_ignoring_locks(map, [map.start().cell]);
        if map.goals().all(|goal| from_start.get(map, goal).is_none()) {
            return Self::NoWay;
        }
        if !reachable.is_complete {
            return Self::Undecided;
        }
        if let Some(cell) = barrier_nearest_to_goal(map, reachable) {
            let reason = match map.kind(cell) {
                TileKind::Door(colour) => Self::at_door(map, reachable, cell, colour),
                TileKind::Portal { opened_by, .. } => {
                    Some(Self::at_shut_portal(map, reachable, cell, opened_by))
                }
                _ => None,
            };
            if let Some(reason) = reason {
                return reason;
            }
        }
        Self::at_open_portal(map, reachable).unwrap_or(Self::NoWayBack)
    }

    /// Blames a portal that is always open, and has a side that was reached and one that was not.
    fn at_open_portal(map: &Map, reachable: &ReachableCells) -> Option<Self> {
        for &(portal, kind) in map.objects() {
            if let TileKind::Portal { opened_by, .. } = kind
                && opened_by == CircuitSet::EMPTY
                && open_neighbours(map, portal).any(|side| reachable.contains(map, side))
                && open_neighbours(map, portal).any(|side| !reachable.contains(map, side))
            {
                return Some(Self::PortalInTheWay { portal });
            }
        }
        None
    }

    /// Blames a locked door's key, preferring one that lies behind the door.
    fn at_door(
        map: &Map,
        reachable: &ReachableCells,
        door: Cell,
        colour: KeyColour,
    ) -> Option<Self> {
        let behind = FloodDistances::flood(map, [door], |cell, next| {
            next.extend(open_neighbours(map, cell).filter(|&side| !reachable.contains(map, side)));
        });
        let mut first_key = None;
        for &(key, kind) in map.objects() {
            if kind != TileKind::Key(colour) {
                continue;
            }
            if behind.get(map, key).is_some() {
                return Some(Self::KeyBehindItsDoor { colour, key, door });
            }
            first_key = first_key.or(Some(key));
        }
        first_key.map(|key| Self::KeyOutOfReach { colour, key, door })
    }

    /// Blames a shut portal's levers.
    fn at_shut_portal(
        map: &Map,
        reachable: &ReachableCells,
        portal: Cell,
        opened_by: CircuitSet,
    ) -> Self {
        let opens_it =
            |kind| matches!(kind, TileKind::Lever(circuit) if opened_by.contains(circuit));
        let can_reach_lever = map
            .objects()
            .iter()
            .any(|&(cell, kind)| opens_it(kind) && reachable.contains(map, cell));
        if can_reach_lever {
            Self::LeverTooFar { portal }
        } else {
            Self::LeverOutOfReach { portal }
        }
    }
}

/// Of the locked doors and shut portals beside a reachable cell, the one that leads nearest to a
/// goal.
fn barrier_nearest_to_goal(map: &Map, reachable: &ReachableCells) -> Option<Cell> {
    let from_goal = flood_ignoring_locks(map, map.goals());
    let mut nearest = None;
    for (cell, kind) in map.parts().kinds() {
        let leads_to = match kind {
            TileKind::Door(colour) if !map.can_open_door(colour, reachable.keys) => cell,
            TileKind::Portal { to, .. } if !reachable.contains(map, to) => to,
            _ => continue,
        };
        let is_at_edge = cell
            .neighbours()
            .into_iter()
            .any(|side| reachable.contains(map, side));
        let distance = from_goal.get(map, leads_to).unwrap_or(u32::MAX);
        if is_at_edge && nearest.is_none_or(|(least, _)| distance < least) {
            nearest = Some((distance, cell));
        }
    }
    nearest.map(|(_, cell)| cell)
}

/// Distances as if every door were unlocked, and every portal could be taken or walked past.
fn flood_ignoring_locks(map: &Map, sources: impl IntoIterator<Item = Cell>) -> FloodDistances {
    FloodDistances::flood(map, sources, |cell, next| {
        next.extend(open_neighbours(map, cell));
        next.extend(map.kind(cell).portal_exit());
    })
}

/// The cells beside `cell` that are not obstacles.
fn open_neighbours(map: &Map, cell: Cell) -> impl Iterator<Item = Cell> {
    cell.neighbours()
        .into_iter()
        .filter(|&side| !map.kind(side).is_obstacle())
}
