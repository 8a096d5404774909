//! Fog of war for the board: the cells that racers have entered, and those next to them. No other cell of
//! the map is ever sent.

use std::collections::HashSet;

use cubrace_assets::top_down::{CellFill, MapMarker, TopDownTile};
use cubrace_core::geometry::Cell;
use cubrace_core::map::Map;
use serde::Serialize;

/// The most cells in one response. The page asks again for the rest.
const MAX_CELLS_PER_RESPONSE: usize = 20_000;

/// One round's revealed cells.
#[derive(Default)]
pub struct RevealedCells {
    /// In the order in which they were revealed, so that a page can ask for just the new ones.
    cells: Vec<RevealedCell>,
    known: HashSet<Cell>,
    /// How many of the room's explored cells have been added.
    pub explored: usize,
}

/// `[x, y, kind, colour]`, as `page/course.js` reads it. Only keys and locked doors have a colour.
#[derive(Serialize)]
pub struct RevealedCell(i32, i32, &'static str, Option<u32>);

impl RevealedCells {
    /// Adds the room's next explored cells. Before any, the start is known.
    pub fn extend(&mut self, map: &Map, explored: &[Cell]) {
        self.explored += explored.len();
        for &centre in explored.iter().chain([&map.start().cell]) {
            for dy in -1..=1 {
                for dx in -1..=1 {
                    let cell = centre.offset(dx, dy);
                    let tile = TopDownTile::of(map.kind(cell));
                    // What lies across a corner may be another corridor.
                    let is_in_sight = dx == 0 || dy == 0 || tile.fill == CellFill::Wall;
                    if is_in_sight && tile.fill != CellFill::Outside && self.known.insert(cell) {
                        self.cells.push(describe(map, cell, tile));
                    }
                }
            }
        }
    }

    pub fn count(&self) -> usize {
        self.cells.len()
    }

    pub fn since(&self, first: usize) -> &[RevealedCell] {
        let rest = self.cells.get(first..).unwrap_or_default();
        &rest[..rest.len().min(MAX_CELLS_PER_RESPONSE)]
    }
}

fn describe(map: &Map, cell: Cell, tile: TopDownTile) -> RevealedCell {
    let (kind, colour) = match (tile.fill, tile.marker) {
        (CellFill::Wall | CellFill::Outside, _) => ("wall", None),
        (CellFill::Obstacle, _) => ("obstacle", None),
        (CellFill::Door(colour), _) => {
            ("door", map.key_colours().contains(colour).then_some(colour))
        }
        (CellFill::Surface(surface), _) => (surface.name(), None),
        (_, Some(MapMarker::Key(colour))) => ("key", Some(colour)),
        (_, Some(MapMarker::Goal)) => ("goal", None),
        (_, Some(MapMarker::Checkpoint)) => ("checkpoint", None),
        (_, Some(MapMarker::Flag(_))) => ("flag", None),
        (_, Some(MapMarker::Lever(_))) => ("lever", None),
        (_, Some(MapMarker::Portal { .. })) => ("portal", None),
        (_, Some(MapMarker::Firepit { .. })) => ("fire", None),
        (CellFill::Floor, None | Some(MapMarker::FireballStart | MapMarker::WandererStart)) => {
            ("floor", None)
        }
    };
    RevealedCell(
        cell.x,
        cell.y,
        kind,
        colour.map(|colour| colour.rgb().pixel()),
    )
}
