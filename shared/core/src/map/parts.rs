//! The raw data of a map, and the validation that it must pass to become one.

use serde::{Deserialize, Serialize};

use super::{ImageId, Paint, Rgb, Tile, TileId, TileKind, limits};
use crate::geometry::{Cell, Heading};
use crate::text;

/// The data of a [`Map`](super::Map), which may not have been validated yet.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MapParts {
    pub title: Option<String>,
    pub author: Option<String>,
    /// The width in cells.
    pub width: u32,
    /// The height in cells.
    pub height: u32,
    /// The tile in each cell, in reading order.
    pub cells: Vec<TileId>,
    /// The distinct tiles, indexed by [`TileId`].
    pub tiles: Vec<Tile>,
    pub start: SpawnPoint,
    /// A panorama, seen wherever there is no ceiling.
    pub sky: Option<Paint>,
    /// The ambient light, which is all there is where no light source reaches.
    pub ambient: Option<Rgb>,
    /// The colour of the fog, into which distant things fade.
    pub fog: Option<Rgb>,
    /// Whether the solver placed the goal, because the file named none.
    pub goal_is_automatic: bool,
}

/// Where racers start, and the way that they face.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SpawnPoint {
    pub cell: Cell,
    pub heading: Heading,
}

/// Why a map or a level is invalid. The parser finds these errors first, and says where they are.
/// This is the last check, and the only one for maps that arrive from a server or in a replay.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum MapError {
    #[error("the map's size is wrong, or past the limits")]
    Size,
    #[error(
        "the map has more than {} keys, goals, portals and other objects",
        limits::MAX_OBJECTS
    )]
    TooManyObjects,
    #[error("the map refers to a tile, portal, lever or image that it does not have")]
    BrokenReference,
    #[error("the start is not on the floor")]
    Start,
    #[error("the walls leave {0} open")]
    Leak(Cell),
    #[error("the title or the author is not one short line of plain text")]
    Title,
    #[error("the images are malformed, or past the limits")]
    Images,
}

impl MapParts {
    /// The cell's index in `cells`, if it is on the grid.
    #[inline]
    pub fn index(&self, cell: Cell) -> Option<usize> {
        // A negative coordinate wraps to a large one, and fails the same comparison.
        let x = cell.x as u32;
        let y = cell.y as u32;
        (x < self.width && y < self.height).then(|| y as usize * self.width as usize + x as usize)
    }

    /// The tile in a cell, if it is on the grid.
    #[inline]
    pub fn tile(&self, cell: Cell) -> Option<&Tile> {
        self.index(cell)
            .map(|index| &self.tiles[usize::from(self.cells[index].0)])
    }

    /// The kind of tile in a cell, which is [`TileKind::Void`] beyond the grid.
    #[inline]
    pub fn kind(&self, cell: Cell) -> TileKind {
        self.tile(cell).map_or(TileKind::Void, |tile| tile.kind)
    }

    /// Gives a cell a new tile of this kind, which looks as its old one did.
    ///
    /// # Panics
    ///
    /// If the cell is not on the grid.
    pub(crate) fn set_kind(&mut self, cell: Cell, kind: TileKind) {
        let index = self.index(cell).expect("the cell is on the grid");
        let appearance = self.tiles[usize::from(self.cells[index].0)]
            .appearance
            .clone();
        self.cells[index] = TileId(self.tiles.len() as u16);
        self.tiles.push(Tile { kind, appearance });
    }

    /// Every cell in reading order, with its kind of tile.
    pub fn kinds(&self) -> impl Iterator<Item = (Cell, TileKind)> {
        let rows = (0..).zip(self.cells.chunks(self.width.max(1) as usize));
        rows.flat_map(move |(y, row)| {
            (0..)
                .zip(row)
                .map(move |(x, id)| (Cell::new(x, y), self.tiles[usize::from(id.0)].kind))
        })
    }

    /// Every image that the map shows, with repeats.
    pub fn images(&self) -> impl Iterator<Item = ImageId> {
        self.tiles
            .iter()
            .flat_map(|tile| tile.appearance.images())
            .chain(self.sky.and_then(Paint::image))
    }

    /// Whether the map asks for light: it has an ambient colour, fog or a light source.
    pub fn is_lit(&self) -> bool {
        let has_light = |tile: &Tile| tile.appearance.light.is_some();
        self.ambient.is_some() || self.fog.is_some() || self.tiles.iter().any(has_light)
    }

    /// Checks the map's invariants. Each check relies on those before it to index safely.
    pub(super) fn validate(&self) -> Result<(), MapError> {
        if !self.has_valid_size() {
            return Err(MapError::Size);
        }
        if !self.has_valid_references() {
            return Err(MapError::BrokenReference);
        }
        if self.kind(self.start.cell) != TileKind::Floor {
            return Err(MapError::Start);
        }
        for line in self.title.iter().chain(&self.author) {
            if *line != text::sanitise(line, limits::MAX_TITLE_CHARS) {
                return Err(MapError::Title);
            }
        }
        if let Some(cell) = self.first_leak() {
            return Err(MapError::Leak(cell));
        }
        Ok(())
    }

    fn has_valid_size(&self) -> bool {
        let sides = 1..=limits::MAX_SIDE;
        let frames_fit = |tile: &Tile| tile.appearance.sprite.len() <= limits::MAX_SPRITE_FRAMES;
        sides.contains(&self.width)
            && sides.contains(&self.height)
            && self.cells.len() == self.width as usize * self.height as usize
            && self.cells.len() <= limits::MAX_CELLS
            && self.tiles.len() <= limits::MAX_TILES
            && self.tiles.iter().all(frames_fit)
    }

    /// Whether every cell has a tile, every portal an exit, and every lever a circuit.
    fn has_valid_references(&self) -> bool {
        let tile_exists = |id: &TileId| usize::from(id.0) < self.tiles.len();
        let is_wired = |tile: &Tile| match tile.kind {
            TileKind::Portal { to, .. } => {
                matches!(self.kind(to), TileKind::Portal { .. } | TileKind::Floor)
            }
            TileKind::Lever(circuit) => circuit.0 < limits::MAX_CIRCUITS,
            _ => true,
        };
        self.cells.iter().all(tile_exists) && self.tiles.iter().all(is_wired)
    }

    /// The first cell that is not a wall, yet borders the outside.
    fn first_leak(&self) -> Option<Cell> {
        let tile_is_void: Vec<bool> = self
            .tiles
            .iter()
            .map(|tile| tile.kind == TileKind::Void)
            .collect();
        let is_outside = |id: Option<&TileId>| id.is_none_or(|id| tile_is_void[usize::from(id.0)]);
        let rows: Vec<&[TileId]> = self.cells.chunks(self.width as usize).collect();
        let row_at = |y: usize| rows.get(y).copied().unwrap_or_default();
        for (y, row) in rows.iter().enumerate() {
            // An index of -1 wraps to one that is out of range, and so counts as the outside.
            let above = row_at(y.wrapping_sub(1));
            let below = row_at(y + 1);
            for (x, id) in row.iter().enumerate() {
                let kind = self.tiles[usize::from(id.0)].kind;
                if matches!(kind, TileKind::Void | TileKind::Wall) {
                    continue;
                }
                if is_outside(row.get(x.wrapping_sub(1)))
                    || is_outside(row.get(x + 1))
                    || is_outside(above.get(x))
                    || is_outside(below.get(x))
                {
                    return Some(Cell::new(x as i32, y as i32));
                }
            }
        }
        None
    }
}
