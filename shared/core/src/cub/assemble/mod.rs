//! Builds a [`Map`] from the grid's rows and the header's tile table.
//!
//! It looks up or [`guess`]es each character, seals the [`leaks`] in the walls, finds the
//! [`start`], wires the portals, and gives each cell one of the map's [`tiles`].

mod guess;
mod leaks;
mod start;
mod tiles;

use super::grid::{CellLocations, SymbolGrid};
use super::layout::GridRows;
use super::paint::ImageList;
use super::tile_table::{InvalidTile, TileSpec, TileTable};
use super::wiring::PortalWiring;
use super::{DialectFeature, MapLimit, ParseIssueKind, ParseIssues, TileGuess, TileMeaning};
use crate::geometry::Cell;
use crate::map::{Map, MapError, MapParts};

/// The characters that the 42 subject allows in a grid.
const SUBJECT_CHARACTERS: &str = " 01NSEW";

/// A map, and what is needed to report on it.
pub struct AssembledMap {
    pub map: Map,
    pub locations: CellLocations,
    /// The cells that the walls left open to the outside.
    pub leaks: Vec<Cell>,
    pub guesses: Vec<TileGuess>,
}

/// Builds the map. Returns `None` after adding a fatal issue.
pub fn assemble(
    rows: &GridRows,
    table: &TileTable,
    images: &mut ImageList,
    issues: &mut ParseIssues,
) -> Option<AssembledMap> {
    let grid = match SymbolGrid::read(rows, issues) {
        Ok(grid) => grid,
        Err((location, kind)) => {
            issues.add(Some(location), kind);
            return None;
        }
    };
    let (specs, guesses) = resolve_symbols(&grid, table, images, issues);
    let builder = MapBuilder { grid, specs, table };
    match builder.build(issues) {
        Ok(assembled) => Some(AssembledMap {
            guesses,
            ..assembled
        }),
        Err(kind) => {
            issues.add(Some(rows.start()), kind);
            None
        }
    }
}

/// What each symbol stands for, indexed by its id. An unknown symbol is reported, and guessed.
fn resolve_symbols(
    grid: &SymbolGrid,
    table: &TileTable,
    images: &mut ImageList,
    issues: &mut ParseIssues,
) -> (Vec<TileSpec>, Vec<TileGuess>) {
    let has_d = grid.symbols.iter().any(|symbol| symbol.character == 'D');
    let known: Vec<_> = grid
        .symbols
        .iter()
        .map(|symbol| table.lookup(symbol.character, has_d))
        .collect();
    let is_built_in =
        |character: char| !table.is_legend && !table.declared.contains_key(&character);
    let is_valid = |id: usize| !table.invalid.contains_key(&grid.symbols[id].character);
    let has_own_characters = (0..known.len()).any(|id| known[id].is_none() && is_valid(id));
    let is_doubtful = |&id: &usize| {
        let character = grid.symbols[id].character;
        has_own_characters
            && matches!(character, 'K' | 'G')
            && is_built_in(character)
            && is_valid(id)
    };
    let doubtful: Vec<usize> = (0..known.len()).filter(is_doubtful).collect();

    let mut specs = Vec::new();
    let mut guesses = Vec::new();
    for (id, guess) in guess::guess_meanings(grid, &known, &doubtful)
        .into_iter()
        .enumerate()
    {
        let symbol = grid.symbols[id].character;
        let location = grid.locations.get(grid.symbols[id].first);
        let is_outside_subject =
            issues.is_strict() && is_built_in(symbol) && !SUBJECT_CHARACTERS.contains(symbol);
        if is_outside_subject && is_valid(id) {
            issues.add_if_strict(location, DialectFeature::Character(symbol.into()));
        }
        specs.push(match guess {
            None => known[id].clone().expect("every unknown symbol is guessed"),
            // Its declaration has been reported. As floor, it can stand in for the start.
            Some(guess) if !is_valid(id) && !guess.touches_outside => TileSpec::FLOOR,
            Some(_) if !is_valid(id) => TileSpec::Wall(None),
            Some(guess) => {
                let spec = guess.meaning.to_spec(images);
                if !is_outside_subject {
                    issues.add(location, issue_for(&guess, known[id].is_some()));
                    guesses.push(guess);
                }
                spec
            }
        });
    }
    (specs, guesses)
}

fn issue_for(guess: &TileGuess, has_usual_meaning: bool) -> ParseIssueKind {
    let &TileGuess {
        symbol,
        count,
        meaning,
        ..
    } = guess;
    if !has_usual_meaning {
        return ParseIssueKind::UnknownCharacter {
            symbol,
            count,
            guess: meaning,
        };
    }
    let usual = if symbol == 'K' {
        TileMeaning::Key
    } else {
        TileMeaning::Goal
    };
    ParseIssueKind::DoubtfulCharacter {
        symbol,
        usual,
        guess: meaning,
    }
}

/// A grid in which every symbol has a meaning, on its way to being a map.
struct MapBuilder<'a> {
    grid: SymbolGrid,
    /// What each symbol stands for, indexed by its id.
    specs: Vec<TileSpec>,
    table: &'a TileTable,
}

impl MapBuilder<'_> {
    fn build(mut self, issues: &mut ParseIssues) -> Result<AssembledMap, ParseIssueKind> {
        let leaks = self.seal_leaks(issues).map_err(ParseIssueKind::PastLimit)?;
        let start = self.find_start(issues).ok_or(ParseIssueKind::NoStart)?;
        let wiring = PortalWiring::new(&self.grid, &self.specs, self.table, issues)
            .map_err(ParseIssueKind::PastLimit)?;
        let (cells, tiles) = self
            .build_tiles(&wiring)
            .map_err(ParseIssueKind::PastLimit)?;
        let parts = MapParts {
            title: self.table.title.clone(),
            author: self.table.author.clone(),
            width: self.grid.width as u32,
            height: self.grid.height as u32,
            cells,
            tiles,
            start,
            sky: self.table.sky,
            ambient: self.table.ambient,
            fog: self.table.fog,
            goal_is_automatic: false,
        };
        let map = Map::try_from(parts).map_err(|error| match error {
            MapError::TooManyObjects => ParseIssueKind::PastLimit(MapLimit::Objects),
            other => unreachable!("the parser has ruled out that {other}"),
        })?;
        Ok(AssembledMap {
            map,
            locations: self.grid.locations,
            leaks,
            guesses: Vec::new(),
        })
    }

    /// What is known of a symbol, if its declaration is malformed.
    fn invalid_tile(&self, id: usize) -> Option<&InvalidTile> {
        // This is asked for each cell, and the table is nearly always empty.
        if self.table.invalid.is_empty() {
            return None;
        }
        self.table.invalid.get(&self.grid.symbols[id].character)
    }
}
