//! Guesses what the characters that no line declares stand for, from where they stand.
//!
//! The rules, of which the first that fits wins:
//!
//! 1. A character that mostly stands in doorways is a door.
//! 2. One that borders the outside is a wall.
//! 3. One that comes in runs is a wall, unless that would shut the start in. Then it is floor.
//! 4. Any other is a marker, for the author's enemy or item.

use crate::cub::grid::SymbolGrid;
use crate::cub::tile_table::TileSpec;
use crate::cub::{TileGuess, TileMeaning};
use crate::geometry::{Cell, Compass};

/// The most cells that a door is taken to span.
const MAX_DOOR_WIDTH: usize = 4;
/// The characters that authors draw doors with. Any other in a corridor is more often an item.
const DOOR_CHARACTERS: &str = "23456789-|=_/dOoPHVL";
/// How many characters are tried as walls, since each try floods the map.
const MAX_FLOODS: usize = 12;

/// How the rules above see a symbol.
#[derive(Clone, Copy, PartialEq)]
enum Ground {
    Outside,
    Wall,
    Open,
}

/// What the cells of one symbol have around them.
#[derive(Clone, Default)]
struct Surroundings {
    cells: Vec<Cell>,
    touches_outside: bool,
    /// How many have the same symbol beside them.
    in_runs: usize,
}

/// The grid, and what has been decided about its symbols so far.
struct Guesser<'a> {
    grid: &'a SymbolGrid,
    /// Indexed by the symbol's id. An unknown symbol is open until it has been found to be a wall.
    ground: Vec<Ground>,
    start: Option<Cell>,
}

/// The guess for each symbol, by its id. `known` has what the header and the defaults say.
///
/// If any symbol is unknown, those in `doubtful` are guessed too, since `K` and `G` may be a cat and
/// a guard. `K` stays a key if there are no more of them than door cells, and one can be reached
/// with the doors shut. `G` stays a goal if there is only one, or if each is beside another.
pub fn guess_meanings(
    grid: &SymbolGrid,
    known: &[Option<TileSpec>],
    doubtful: &[usize],
) -> Vec<Option<TileGuess>> {
    let mut guesses = vec![None; known.len()];
    let unknown: Vec<usize> = (0..known.len()).filter(|&id| known[id].is_none()).collect();
    if unknown.is_empty() {
        return guesses;
    }
    let mut guesser = Guesser::new(grid, known);
    let surroundings = guesser.survey(|id| known[id].is_none() || doubtful.contains(&id));
    let mut meanings = guesser.classify(&unknown, &surroundings);
    let is_door = |id: usize| {
        matches!(known[id], Some(TileSpec::Door(..))) || meanings[id] == Some(TileMeaning::Door)
    };
    let mut doors = 0;
    for id in (0..known.len()).filter(|&id| is_door(id)) {
        doors += grid.symbols[id].count;
        guesser.ground[id] = Ground::Wall;
    }
    let is_reached = if doubtful.is_empty() {
        Vec::new()
    } else {
        guesser.flood()
    };
    let is_before_the_doors =
        |&cell: &Cell| grid.index(cell).is_some_and(|index| is_reached[index]);
    for &id in doubtful {
        let symbol = &grid.symbols[id];
        meanings[id] = Some(match symbol.character {
            'K' if symbol.count <= doors
                && surroundings[id].cells.iter().any(is_before_the_doors) =>
            {
                TileMeaning::Key
            }
            'G' if symbol.count == 1
                || surroundings[id].in_runs == surroundings[id].cells.len() =>
            {
                TileMeaning::Goal
            }
            _ => TileMeaning::Marker,
        });
    }
    for (id, around) in surroundings.into_iter().enumerate() {
        guesses[id] = meanings[id].map(|meaning| TileGuess {
            symbol: grid.symbols[id].character,
            meaning,
            count: grid.symbols[id].count,
            cells: around.cells,
            touches_outside: around.touches_outside,
        });
    }
    guesses
}

impl<'a> Guesser<'a> {
    fn new(grid: &'a SymbolGrid, known: &[Option<TileSpec>]) -> Self {
        let ground = |spec: &Option<TileSpec>| match spec {
            Some(TileSpec::Void) => Ground::Outside,
            Some(TileSpec::Wall(_)) => Ground::Wall,
            _ => Ground::Open,
        };
        let start = known
            .iter()
            .position(|spec| matches!(spec, Some(TileSpec::Start(_))));
        Self {
            grid,
            ground: known.iter().map(ground).collect(),
            start: start.map(|id| grid.symbols[id].first),
        }
    }

    fn at(&self, cell: Cell) -> Ground {
        self.ground[self.grid.id_at(cell)]
    }

    /// The surroundings of each symbol that `is_wanted`, by its id.
    fn survey(&self, is_wanted: impl Fn(usize) -> bool) -> Vec<Surroundings> {
        let mut all = vec![Surroundings::default(); self.ground.len()];
        for (cell, id) in self.grid.iter().filter(|&(_, id)| is_wanted(id)) {
            let around = &mut all[id];
            let sides = cell.neighbours();
            around.touches_outside |= sides.iter().any(|&side| self.at(side) == Ground::Outside);
            if around.cells.len() < TileGuess::MAX_CELLS {
                around.cells.push(cell);
                around.in_runs +=
                    usize::from(sides.iter().any(|&side| self.grid.id_at(side) == id));
            }
        }
        all
    }

    /// Applies the rules to the `unknown` symbols, and returns each one's meaning by its id. Those
    /// that are walls are marked so in `ground`.
    fn classify(
        &mut self,
        unknown: &[usize],
        surroundings: &[Surroundings],
    ) -> Vec<Option<TileMeaning>> {
        let mut meanings = vec![None; self.ground.len()];
        for &id in unknown {
            if surroundings[id].touches_outside && !self.is_door(id, &surroundings[id].cells) {
                self.ground[id] = Ground::Wall;
                meanings[id] = Some(TileMeaning::Wall);
            }
        }
        let mut floods = 0;
        for &id in unknown {
            let Surroundings { cells, in_runs, .. } = &surroundings[id];
            if meanings[id].is_some() || 3 * in_runs < 2 * cells.len() || self.is_door(id, cells) {
                continue;
            }
            floods += 1;
            let is_wall = floods <= MAX_FLOODS && self.try_as_wall(id);
            meanings[id] = Some(if is_wall {
                TileMeaning::Wall
            } else {
                TileMeaning::Floor
            });
        }
        // Last, because a door may stand between walls that have only just been found.
        for &id in unknown {
            meanings[id].get_or_insert_with(|| {
                if self.is_door(id, &surroundings[id].cells) {
                    TileMeaning::Door
                } else {
                    TileMeaning::Marker
                }
            });
        }
        meanings
    }

    /// Whether a symbol is a door. One of the [`DOOR_CHARACTERS`] is if most of its cells are in
    /// doorways. Any other needs three quarters in doorways, and half of its cells beside a room.
    fn is_door(&self, id: usize, cells: &[Cell]) -> bool {
        let doorways: Vec<_> = cells
            .iter()
            .filter_map(|&cell| Some((cell, self.way_through(cell)?)))
            .collect();
        if DOOR_CHARACTERS.contains(self.grid.symbols[id].character) {
            return 2 * doorways.len() > cells.len();
        }
        let leads_to_room = |&&(cell, way): &&(Cell, Compass)| {
            let (dx, dy) = way.delta();
            let is_wide = |end: Cell| {
                [end.offset(dy, dx), end.offset(-dy, -dx)].map(|side| self.at(side))
                    == [Ground::Open; 2]
            };
            is_wide(cell.offset(dx, dy)) || is_wide(cell.offset(-dx, -dy))
        };
        4 * doorways.len() >= 3 * cells.len()
            && 2 * doorways.iter().filter(leads_to_room).count() >= cells.len()
    }

    /// The way that one walks through `cell`, if its symbol fills a gap between two walls there.
    fn way_through(&self, cell: Cell) -> Option<Compass> {
        let id = self.grid.id_at(cell);
        let ends_at_wall = |dx: i32, dy: i32| {
            let mut line =
                (1..=MAX_DOOR_WIDTH as i32).map(|step| cell.offset(dx * step, dy * step));
            line.find(|&next| self.grid.id_at(next) != id)
                .is_some_and(|end| self.at(end) == Ground::Wall)
        };
        [Compass::South, Compass::East].into_iter().find(|way| {
            let (dx, dy) = way.delta();
            let ends = [cell.offset(dx, dy), cell.offset(-dx, -dy)];
            ends.iter().all(|&end| self.at(end) == Ground::Open)
                && ends.iter().any(|&end| self.grid.id_at(end) != id)
                && ends_at_wall(dy, dx)
                && ends_at_wall(-dy, -dx)
        })
    }

    /// Makes the symbol a wall, unless that puts over half of what the start can reach out of reach.
    fn try_as_wall(&mut self, id: usize) -> bool {
        let before = self.reachable_cells();
        self.ground[id] = Ground::Wall;
        let is_wall = 2 * self.reachable_cells() >= before;
        if !is_wall {
            self.ground[id] = Ground::Open;
        }
        is_wall
    }

    fn reachable_cells(&self) -> usize {
        self.flood()
            .into_iter()
            .filter(|&is_reached| is_reached)
            .count()
    }

    /// Whether each cell, in reading order, can be reached from the start.
    fn flood(&self) -> Vec<bool> {
        let mut is_reached = vec![false; self.grid.cells.len()];
        let mut pending = Vec::from_iter(self.start);

        while let Some(cell) = pending.pop() {
            for side in cell.neighbours() {
                if self.at(side) == Ground::Open
                    && let Some(index) = self.grid.index(side)
                    && !std::mem::replace(&mut is_reached[index], true)
                {
                    pending.push(side);
                }
            }
        }
        is_reached
    }
}
