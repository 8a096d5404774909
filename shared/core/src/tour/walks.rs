//! Walking distances within the part of a map that a racer can cross both ways.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap, HashSet};

use crate::geometry::Cell;
use crate::map::{CircuitSet, FireAim, KeySet, Map, TileKind};

/// A distance, in tenths of a cell.
pub type Length = u32;

/// The length of one cell.
pub const CELL_LENGTH: Length = 10;
const DIAGONAL_LENGTH: Length = 14;
/// What a door adds, for the time that it takes to open.
const DOOR_LENGTH: Length = 14;

/// The graph of reversible moves: on foot, and through pairs of portals that are always open.
pub struct WalkGraph<'a> {
    map: &'a Map,
    keys: KeySet,
    in_line_of_fire: HashSet<Cell>,
}

impl<'a> WalkGraph<'a> {
    /// The graph for a racer who has fetched every key that lies within `range` of the start.
    pub fn with_keys_in_range(map: &'a Map, range: Length) -> Self {
        let mut walks = Self {
            map,
            keys: KeySet::EMPTY,
            in_line_of_fire: lines_of_fire(map),
        };
        while walks.keys != map.key_colours() {
            let reached = walks.distances([map.start().cell], range);
            let before = walks.keys;
            for &(cell, kind) in map.objects() {
                if let TileKind::Key(colour) = kind
                    && reached.contains_key(&cell)
                {
                    walks.keys = walks.keys.with(colour);
                }
            }
            if walks.keys == before {
                break;
            }
        }
        walks
    }

    /// The distance of each cell within `range` from the nearest of `sources`, by Dijkstra's algorithm.
    pub fn distances(
        &self,
        sources: impl IntoIterator<Item = Cell>,
        range: Length,
    ) -> HashMap<Cell, Length> {
        let mut distances: HashMap<_, _> = sources.into_iter().map(|cell| (cell, 0)).collect();
        let mut queue: BinaryHeap<_> = distances.keys().map(|&cell| Reverse((0, cell))).collect();
        while let Some(Reverse((distance, cell))) = queue.pop() {
            if distances[&cell] < distance {
                continue;
            }
            for (to, length) in self.moves_from(cell) {
                let distance = distance + length;
                if distance <= range && distances.get(&to).is_none_or(|&known| distance < known) {
                    distances.insert(to, distance);
                    queue.push(Reverse((distance, to)));
                }
            }
        }
        distances
    }

    /// Whether fire flies straight through `cell`, which makes it no place to stop or respawn.
    pub fn is_in_line_of_fire(&self, cell: Cell) -> bool {
        self.in_line_of_fire.contains(&cell)
    }

    fn moves_from(&self, cell: Cell) -> impl Iterator<Item = (Cell, Length)> {
        let straight = cell
            .neighbours()
            .into_iter()
            .filter_map(|side| match self.map.kind(side) {
                TileKind::Door(colour) => self
                    .map
                    .can_open_door(colour, self.keys)
                    .then_some((side, CELL_LENGTH + DOOR_LENGTH)),
                TileKind::Portal { .. } => {
                    let exit = self.open_exit(side)?;
                    (self.open_exit(exit) == Some(side)).then_some((exit, CELL_LENGTH))
                }
                _ => self.is_open(side).then_some((side, CELL_LENGTH)),
            });
        let diagonal =
            [(-1, -1), (1, -1), (-1, 1), (1, 1)]
                .into_iter()
                .filter_map(move |(dx, dy)| {
                    let passed = [cell.offset(dx, 0), cell.offset(0, dy), cell.offset(dx, dy)];
                    passed
                        .iter()
                        .all(|&cell| self.is_open(cell))
                        .then_some((passed[2], DIAGONAL_LENGTH))
                });
        // A line of fire may be crossed, but not followed.
        let is_under_fire = self.is_in_line_of_fire(cell);
        straight
            .chain(diagonal)
            .filter(move |&(to, _)| !(is_under_fire && self.is_in_line_of_fire(to)))
    }

    /// Where the portal in `cell` leads, if it needs no lever.
    fn open_exit(&self, cell: Cell) -> Option<Cell> {
        match self.map.kind(cell) {
            TileKind::Portal {
                to,
                opened_by: CircuitSet::EMPTY,
            } => Some(to),
            _ => None,
        }
    }

    fn is_open(&self, cell: Cell) -> bool {
        let kind = self.map.kind(cell);
        !kind.is_obstacle()
            && !matches!(
                kind,
                TileKind::Door(_) | TileKind::Portal { .. } | TileKind::Firepit(_)
            )
    }
}

/// The cells between each pit that shoots straight and the next wall or pit.
fn lines_of_fire(map: &Map) -> HashSet<Cell> {
    let mut cells = HashSet::new();
    for &(pit, kind) in map.fires() {
        if let TileKind::Firepit(fire) = kind
            && let FireAim::Straight(side) = fire.aim
            && !fire.harmless
        {
            let line = std::iter::successors(Some(pit), |cell| Some(cell.towards(side))).skip(1);
            cells.extend(line.take_while(|&cell| {
                let kind = map.kind(cell);
                !kind.is_obstacle() && !matches!(kind, TileKind::Firepit(_))
            }));
        }
    }
    cells
}
