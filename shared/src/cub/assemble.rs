//! Puts grid and palette together: checks the characters, the start and the walls, and lays the tiles.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::grid::{CellPlaces, Grid, NOTHING, Symbol, SymbolId};
use super::layout::Rows;
use super::meaning::{Ground, Meaning, Palette};
use super::wiring::Wiring;
use super::{Extension, Faults, Limit, Problem};
use crate::geometry::{Cell, Compass};
use crate::map::{InvalidMap, Kind, Look, Map, MapParts, Start, Tile, TileId, limits};

/// More marks than this would only hide the map in a plot.
const LEAKS_KEPT: usize = 65_536;

pub struct Assembled {
    pub map: Map,
    pub places: CellPlaces,
    pub leaks: Vec<Cell>,
}

pub fn assemble(rows: &Rows, palette: &Palette, faults: &mut Faults) -> Option<Assembled> {
    let grid = Grid::read(rows, faults).map_err(|(place, problem)| faults.add(Some(place), problem)).ok()?;
    let meanings = meanings(&grid, palette, faults);
    Plan { grid, meanings, palette }
        .build(faults)
        .map_err(|problem| faults.add(Some(rows.first_place()), problem))
        .ok()
}

/// By symbol, with a guess for each that has none.
fn meanings(grid: &Grid, palette: &Palette, faults: &mut Faults) -> Vec<Meaning> {
    let has_d = grid.symbols.iter().any(|symbol| symbol.character == 'D');
    let known: Vec<_> = grid.symbols.iter().map(|symbol| palette.meaning(symbol.character, has_d)).collect();
    let mut touches_outside = vec![false; known.len()];
    for (cell, id) in grid.all().filter(|&(_, id)| known[id].is_none()) {
        touches_outside[id] |=
            cell.neighbours().iter().any(|&side| known[grid.at(side)] == Some(Meaning::Nothing));
    }
    let mut meanings = Vec::new();
    for ((symbol, known), touches_outside) in grid.symbols.iter().zip(known).zip(touches_outside) {
        let (character, place) = (symbol.character, grid.places.of(symbol.first));
        if known.is_none() && (palette.is_legend || !faults.is_strict()) {
            faults.add(
                place,
                Problem::UnknownCharacter { symbol: character, count: symbol.count, touches_outside },
            );
        } else if !" 01NSEW".contains(character)
            && !palette.is_legend
            && !palette.declared.contains_key(&character)
        {
            faults.extension(place, Extension::Character(character.into()));
        }
        meanings.push(known.unwrap_or(if touches_outside { Meaning::Wall(None) } else { Palette::FLOOR }));
    }
    meanings
}

struct Plan<'a> {
    grid: Grid,
    /// By symbol.
    meanings: Vec<Meaning>,
    palette: &'a Palette,
}

impl Plan<'_> {
    fn build(mut self, faults: &mut Faults) -> Result<Assembled, Problem> {
        let leaks = self.seal(faults).map_err(Problem::PastLimit)?;
        let start = self.start(faults).ok_or(Problem::NoStart)?;
        let wiring = Wiring::of(&self.grid, &self.meanings, faults).map_err(Problem::PastLimit)?;
        let (cells, tiles) = self.lay_tiles(&wiring).map_err(Problem::PastLimit)?;
        let parts = MapParts {
            title: self.palette.title.clone(),
            author: self.palette.author.clone(),
            width: self.grid.width as u32,
            height: self.grid.height as u32,
            cells,
            tiles,
            start,
            sky: self.palette.sky,
            goal_is_automatic: false,
        };
        let map = Map::try_from(parts).map_err(|invalid| match invalid {
            InvalidMap::TooManyObjects => Problem::PastLimit(Limit::Objects),
            other => unreachable!("the parser has ruled out that {other}"),
        })?;
        Ok(Assembled { map, places: self.grid.places, leaks })
    }

    fn at(&self, cell: Cell) -> &Meaning {
        &self.meanings[self.grid.at(cell)]
    }

    /// Each cell that is not a wall, with each side on which it has nothing.
    fn openings(&self) -> impl Iterator<Item = (Cell, Compass)> {
        let inner = self
            .grid
            .all()
            .filter(|&(_, id)| !matches!(self.meanings[id], Meaning::Nothing | Meaning::Wall(_)));
        inner
            .flat_map(|(cell, _)| Compass::ALL.map(|side| (cell, side)))
            .filter(|&(cell, side)| matches!(self.at(cell.towards(side)), Meaning::Nothing))
    }

    /// Reports the leaks, and puts walls round them.
    fn seal(&mut self, faults: &mut Faults) -> Result<Vec<Cell>, Limit> {
        let mut leaks: Vec<Cell> = Vec::new();
        let (mut low, mut high, mut last) = (Cell::default(), Cell::default(), None);
        for (cell, side) in self.openings() {
            let gap = cell.towards(side);
            low = Cell::new(low.x.min(gap.x), low.y.min(gap.y));
            high = Cell::new(high.x.max(gap.x), high.y.max(gap.y));
            if last.replace(cell) != Some(cell) {
                faults.add(self.grid.places.of(cell), Problem::Leak(side));
                leaks.extend(Some(cell).filter(|_| leaks.len() < LEAKS_KEPT));
            }
        }
        if leaks.is_empty() {
            return Ok(leaks);
        }
        let shift = self.grid.grow_to(low, high)?;
        let wall = self.meanings.len() as SymbolId;
        self.meanings.push(Meaning::Wall(None));
        self.grid.symbols.push(Symbol { character: '\n', count: 0, first: Cell::default() });
        let mut sealed = self.grid.cells.clone();
        for index in self.openings().filter_map(|(cell, side)| self.grid.index(cell.towards(side))) {
            sealed[index] = wall;
        }
        self.grid.cells = sealed;
        Ok(leaks.into_iter().map(|cell| cell.offset(shift.x, shift.y)).collect())
    }

    fn start(&self, faults: &mut Faults) -> Option<Start> {
        let mut starts = self.grid.all().filter_map(|(cell, id)| match self.meanings[id] {
            Meaning::Start(facing) => Some((cell, facing)),
            _ => None,
        });
        let (cell, facing) = starts.next()?;
        let first_line = self.grid.places.of(cell)?.line;
        for (other, _) in starts {
            faults.add(self.grid.places.of(other), Problem::SecondStart(first_line));
        }
        Some(Start { cell, heading: facing.unwrap_or_else(|| self.longest_line(cell)).heading() })
    }

    fn longest_line(&self, from: Cell) -> Compass {
        let reach = |&side: &Compass| {
            let line = std::iter::successors(Some(from), |cell| Some(cell.towards(side)));
            line.take_while(|&cell| !matches!(self.at(cell), Meaning::Wall(_) | Meaning::Nothing)).count()
        };
        Compass::ALL.into_iter().rev().max_by_key(reach).unwrap_or(Compass::North)
    }

    /// Walls and floors have one tile for each symbol. All else stands on a neighbour's floor, and has
    /// one for each floor that it is found on.
    fn lay_tiles(&self, wiring: &Wiring) -> Result<(Vec<TileId>, Vec<Tile>), Limit> {
        let grounds: Vec<_> = self.meanings.iter().map(|meaning| self.palette.ground_of(meaning)).collect();
        let any_floor = grounds.iter().position(Option::is_some).unwrap_or(NOTHING.into());
        let mut tiles = Vec::new();
        let mut plain = vec![None; self.meanings.len()];
        let mut standing = HashMap::new();
        let mut cells = Vec::with_capacity(self.grid.cells.len());
        for (cell, id) in self.grid.all() {
            let meaning = &self.meanings[id];
            let mut new_tile = |kind, floor: usize| {
                tiles.push(self.tile(meaning, kind, grounds[floor].unwrap_or(self.palette.ground)));
                TileId(tiles.len() as u16 - 1)
            };
            let kind = kind_of(meaning).unwrap_or_else(|| wiring.kind(id, cell));
            cells.push(if matches!(meaning, Meaning::Nothing | Meaning::Wall(_) | Meaning::Floor { .. }) {
                *plain[id].get_or_insert_with(|| new_tile(kind, id))
            } else {
                // It stands on the floor that most of its neighbours have.
                let floors =
                    || around(cell).map(|near| self.grid.at(near)).filter(|&near| grounds[near].is_some());
                let floor =
                    floors().min_by_key(|&floor| Reverse(floors().filter(|&other| other == floor).count()));
                let floor = floor.unwrap_or(any_floor);
                *standing.entry((id, kind, floor)).or_insert_with(|| new_tile(kind, floor))
            });
            // One is left for the automatic goal.
            if tiles.len() >= limits::TILES {
                return Err(Limit::Tiles);
            }
        }
        Ok((cells, tiles))
    }

    fn tile(&self, meaning: &Meaning, kind: Kind, Ground { floor, ceiling }: Ground) -> Tile {
        let (faces, sprite) = match meaning {
            Meaning::Wall(faces) => (faces.or(Some(self.palette.walls)), Vec::new()),
            Meaning::Door(_, paint) => (paint.or(self.palette.door).map(|paint| [paint; 4]), Vec::new()),
            Meaning::Sprite { frames, .. } => (None, frames.clone()),
            _ => (None, Vec::new()),
        };
        Tile { kind, look: Look { faces, floor, ceiling, sprite } }
    }
}

/// None for levers and portals, which depend on the rest of the map.
fn kind_of(meaning: &Meaning) -> Option<Kind> {
    Some(match *meaning {
        Meaning::Nothing => Kind::Void,
        Meaning::Wall(_) => Kind::Wall,
        Meaning::Sprite { solid: true, .. } => Kind::Solid,
        Meaning::Floor { .. } | Meaning::Start(_) | Meaning::Sprite { .. } => Kind::Floor,
        Meaning::Door(colour, _) => Kind::Door(colour),
        Meaning::Object(kind) => kind,
        Meaning::Portal(_) | Meaning::Lever(_) => return None,
    })
}

/// The four cells beside this one, and then the four at its corners.
fn around(cell: Cell) -> impl Iterator<Item = Cell> {
    let corners = [(-1, -1), (1, -1), (1, 1), (-1, 1)].map(|(dx, dy)| cell.offset(dx, dy));
    cell.neighbours().into_iter().chain(corners)
}
