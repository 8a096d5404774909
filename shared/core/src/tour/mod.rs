//! A tour is a map with numbered flags, to be taken in order before the goal. It makes a race of a map
//! that is crossed in a few seconds.
//!
//! Flags are placed by greedy farthest-point sampling: each goes as far as it can from the last one
//! and from all the others, while the way through it to the goal stays within the tour's length. A
//! map that is too small for that length gets laps.
//!
//! The flags are part of the course that records are kept under, so their places are frozen: they
//! depend on the map alone, and not on the solver or the autopilot.

#[cfg(test)]
mod tests;
mod walks;

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use crate::geometry::Cell;
use crate::map::{FlagNumbers, Map, Tile, TileKind, limits};
use crate::time::Millis;
use walks::{CELL_LENGTH, Length, WalkGraph};

/// A map whose par is under this is better raced as a tour.
pub const SHORT_PAR: Millis = Millis(15_000);

/// The length that a tour aims for, which takes about 38 seconds.
const TOUR_LENGTH: Length = 270 * CELL_LENGTH;
/// The least length that flags add to a map that is already long.
const MIN_DETOUR: Length = 30 * CELL_LENGTH;
const MIN_LEG: Length = 2 * CELL_LENGTH;
const MAX_LEG: Length = 45 * CELL_LENGTH;
/// How much more it counts to be far from every earlier flag than to be far from the last.
const SPREAD_WEIGHT: Length = 4;
/// A tour that is this near its length gets no more flags.
const TOLERANCE: Length = 15 * CELL_LENGTH;

const MAX_FLAGS_PER_LAP: usize = 32;

/// A tour's flags, and how many times they are taken.
struct Lap {
    flags: Vec<Cell>,
    count: u8,
}

/// The map as a tour. None if it has no goal, or no room for a flag.
pub fn tour_of(map: &Map) -> Option<Map> {
    map.goals().next()?;
    let walks = WalkGraph::with_keys_in_range(map, TOUR_LENGTH);
    let to_goal = walks.distances(map.goals(), TOUR_LENGTH);
    let direct = to_goal.get(&map.start().cell).copied();
    // An automatic goal that is too far off moves to the tour's end. An author's goal stays.
    let moves_goal = direct.is_none() && map.parts().goal_is_automatic;
    let Lap {
        mut flags,
        count: laps,
    } = match direct {
        Some(direct) => place_flags(
            map,
            &walks,
            Some(&to_goal),
            TOUR_LENGTH.max(direct + MIN_DETOUR),
        ),
        None if moves_goal => place_flags(map, &walks, None, TOUR_LENGTH),
        None => place_flags(map, &walks, None, 2 * MAX_LEG),
    };
    let goal = if moves_goal { flags.pop() } else { None };
    if flags.is_empty() {
        return None;
    }

    let mut parts = map.clone().into_parts();
    if goal.is_some() {
        for tile in parts
            .tiles
            .iter_mut()
            .filter(|tile| tile.kind == TileKind::Goal)
        {
            tile.kind = TileKind::Floor;
        }
    }
    let flags_per_lap = flags.len() as u8;
    let numbered = flags.into_iter().zip((0..).map(|first| {
        TileKind::Flag(FlagNumbers {
            first,
            flags_per_lap,
            laps,
        })
    }));
    for (cell, kind) in numbered.chain(goal.map(|cell| (cell, TileKind::Goal))) {
        parts.set_kind(cell, kind);
    }
    // It fails if the map was at its limit of tiles or objects.
    Map::try_from(parts).ok()
}

/// Places the flags of a tour of `whole_length`. With `to_goal`, that length includes the way from
/// the last flag to the goal.
fn place_flags(
    map: &Map,
    walks: &WalkGraph,
    to_goal: Option<&HashMap<Cell, Length>>,
    whole_length: Length,
) -> Lap {
    let mut length_left = whole_length;
    let goal_distance =
        |cell: Cell| to_goal.map_or(Some(0), |distances| distances.get(&cell).copied());
    let mut taken: HashSet<Cell> = map
        .objects()
        .iter()
        .filter_map(|(_, kind)| kind.portal_exit())
        .collect();
    taken.insert(map.start().cell);
    // A flag is taken from the next cell too, and a goal counts only on the way in.
    taken.extend(map.goals().flat_map(Cell::neighbours));

    let mut flags = Vec::new();
    let mut at = map.start().cell;
    let mut to_nearest_stop: HashMap<Cell, Length> = HashMap::new();
    while flags.len() < MAX_FLAGS_PER_LAP {
        let to_finish = goal_distance(at).unwrap_or(0);
        if to_finish <= MAX_LEG && length_left < to_finish + TOLERANCE {
            break;
        }
        let mut best = None;
        for (cell, leg) in walks.distances([at], MAX_LEG) {
            let apart = to_nearest_stop.entry(cell).or_insert(leg);
            *apart = leg.min(*apart);
            let is_free = !taken.contains(&cell)
                && !walks.is_in_line_of_fire(cell)
                && map.tile(cell).is_some_and(is_plain_floor);
            if is_free
                && leg >= MIN_LEG
                && goal_distance(cell).is_some_and(|to_finish| leg + to_finish <= length_left)
            {
                // A tie goes to the first in reading order.
                best = best.max(Some((leg + SPREAD_WEIGHT * *apart, Reverse(cell), leg)));
            }
        }
        let Some((_, Reverse(cell), leg)) = best else {
            break;
        };
        flags.push(cell);
        taken.insert(cell);
        length_left -= leg;
        at = cell;
    }
    let count = match flags.len() {
        0 | 1 => 1,
        per_lap => (whole_length / (whole_length - length_left))
            .min((limits::MAX_FLAGS / per_lap) as Length),
    };
    Lap {
        flags,
        count: count as u8,
    }
}

fn is_plain_floor(tile: &Tile) -> bool {
    tile.kind == TileKind::Floor && tile.appearance.sprite.is_empty()
}
