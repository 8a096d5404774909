//! The distance that a racer has left, for ranking those who have not finished.
//!
//! The solver's route is cut into legs, one for each key and flag that it takes and one to the
//! goal. Each leg has a flood backwards from its end. A racer is on the first leg since their last flag
//! whose end they lack and can reach.

use std::collections::HashMap;

use super::flood::FloodDistances;
use super::{Route, StepAction};
use crate::geometry::Cell;
use crate::map::{KeyColour, KeySet, Map, TileKind, limits};

/// The most cells in all the legs' floods together, at four bytes each.
const MAX_FLOOD_CELLS: usize = 2 * limits::MAX_CELLS;

/// How far anyone has left to go, by way of the keys that the solver's route takes. It ranks
/// racers who have not finished, and takes every portal for open.
pub struct DistanceField {
    legs: Vec<Leg>,
}

/// The part of the route up to a key, a flag or the goal.
struct Leg {
    /// The key that ends this leg, if one does.
    key: Option<KeyColour>,
    /// How many flags come before it.
    flags_taken: u8,
    /// The distances to the leg's end. None for the early legs of a vast map, on which everyone
    /// counts as being at the leg's start.
    distances: Option<FloodDistances>,
    length: u32,
    /// The length of the legs that follow.
    length_after: u32,
}

impl DistanceField {
    pub fn new(map: &Map, route: &Route) -> Self {
        let mut entrances: HashMap<Cell, Vec<Cell>> = HashMap::new();
        for &(cell, kind) in map.objects() {
            if let Some(exit) = kind.portal_exit() {
                entrances.entry(exit).or_default().push(cell);
            }
        }
        let distances_to = |end: TileKind, held: KeySet| {
            let ends = map
                .objects()
                .iter()
                .filter(|&&(_, kind)| kind == end)
                .map(|&(cell, _)| cell);
            FloodDistances::flood(map, ends, |cell, predecessors| {
                predecessors.extend(cell.neighbours());
                predecessors.extend(entrances.get(&cell).into_iter().flatten());
                predecessors.retain(|&cell| match map.kind(cell) {
                    TileKind::Door(colour) => map.can_open_door(colour, held),
                    kind => !kind.is_obstacle(),
                });
            })
        };

        let ends = leg_ends(map, route);
        let max_floods = MAX_FLOOD_CELLS / map.parts().cells.len();
        let first_with_flood = ends.len().saturating_sub(max_floods);
        let mut legs = Vec::<Leg>::new();
        let mut start = 0;
        for end in ends {
            let mut distances = None;
            if legs.len() >= first_with_flood {
                let target = map.kind(route.steps()[end.step].cell);
                distances = Some(distances_to(target, end.keys_held));
            }
            let length = match &distances {
                Some(distances) => distances.get(map, route.steps()[start].cell).unwrap_or(0),
                None => (end.step - start) as u32,
            };
            for earlier in &mut legs {
                earlier.length_after += length;
            }
            legs.push(Leg {
                key: end.key,
                flags_taken: end.flags_taken,
                distances,
                length,
                length_after: 0,
            });
            start = end.step;
        }
        Self { legs }
    }

    /// The cells still to run from `cell` with these keys and so many flags. `u32::MAX` from where
    /// there is no way on.
    pub fn distance_left(&self, map: &Map, cell: Cell, held: KeySet, flags: u8) -> u32 {
        for leg in &self.legs {
            if leg.flags_taken < flags || leg.key.is_some_and(|colour| held.contains(colour)) {
                continue;
            }
            let to_leg_end = match &leg.distances {
                Some(distances) => distances.get(map, cell),
                None => Some(leg.length),
            };
            if let Some(distance) = to_leg_end {
                return distance + leg.length_after;
            }
        }
        u32::MAX
    }
}

/// Where a leg ends on the route.
struct LegEnd {
    /// An index into the route's steps.
    step: usize,
    /// The key that is taken there. None at a flag or the goal.
    key: Option<KeyColour>,
    /// The keys that are held on the way there.
    keys_held: KeySet,
    flags_taken: u8,
}

fn leg_ends(map: &Map, route: &Route) -> Vec<LegEnd> {
    let mut ends = Vec::new();
    let mut keys_held = KeySet::EMPTY;
    let mut flags_taken = 0;
    for (index, step) in route.steps().iter().enumerate() {
        let key = match map.kind(step.cell) {
            TileKind::Key(colour)
                if step.action == StepAction::TakeKey && !keys_held.contains(colour) =>
            {
                Some(colour)
            }
            TileKind::Flag(_) | TileKind::Goal if step.action != StepAction::Pass => None,
            _ => continue,
        };
        ends.push(LegEnd {
            step: index,
            key,
            keys_held,
            flags_taken,
        });
        flags_taken += u8::from(step.action == StepAction::TakeFlag);
        if let Some(colour) = key {
            keys_held = keys_held.with(colour);
        }
    }
    ends
}
