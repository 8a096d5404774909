//! The map model, which is the same whatever dialect a file was written in.
//!
//! A [`Map`] is a grid of [`Tile`]s, each a [`TileKind`] (the rules) and a [`TileAppearance`] (the
//! picture). A [`Level`] is a map with its images.

mod appearance;
mod bitmap;
mod course;
mod key_colour;
mod level;
pub mod limits;
mod parts;
mod tile;

pub use appearance::{ImageId, Paint, Rgb, TileAppearance};
pub use bitmap::{ArtSource, Bitmap};
pub use key_colour::{KeyColour, KeySet};
pub use level::{Level, LevelImage};
pub use parts::{MapError, MapParts, SpawnPoint};
pub use tile::{
    Circuit, CircuitSet, FireAim, FireSpec, FlagNumbers, Surface, Tile, TileId, TileKind,
};

use serde::{Deserialize, Serialize, Serializer};

use crate::geometry::Cell;

/// A grid of tiles with a start, valid by construction: walls enclose it, every reference in it
/// resolves, and it is within [`limits`]. Whether it can be finished is for the solver to say.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(try_from = "MapParts")]
pub struct Map {
    parts: MapParts,
    /// Keys, goals, checkpoints, levers, portals, fire and wanderers, in reading order.
    objects: Vec<(Cell, TileKind)>,
    /// The objects that are firepits or fireballs, in reading order.
    fires: Vec<(Cell, TileKind)>,
    /// The cells of the flags, in their order.
    flags: Vec<Cell>,
    key_colours: KeySet,
}

impl TryFrom<MapParts> for Map {
    type Error = MapError;

    fn try_from(parts: MapParts) -> Result<Self, MapError> {
        parts.validate()?;
        let objects: Vec<_> = parts
            .kinds()
            .filter(|(_, kind)| kind.is_object())
            .take(limits::MAX_OBJECTS + 1)
            .collect();
        if objects.len() > limits::MAX_OBJECTS {
            return Err(MapError::TooManyObjects);
        }
        let fires = objects
            .iter()
            .filter(|(_, kind)| kind.fire().is_some())
            .copied()
            .collect();
        let mut key_colours = KeySet::EMPTY;
        for &(_, kind) in &objects {
            if let TileKind::Key(colour) = kind {
                key_colours = key_colours.with(colour);
            }
        }
        Ok(Self {
            parts,
            flags: flags_in_order(&objects)?,
            objects,
            fires,
            key_colours,
        })
    }
}

/// Fails unless each number from 0 to the highest is on exactly one flag.
fn flags_in_order(objects: &[(Cell, TileKind)]) -> Result<Vec<Cell>, MapError> {
    let mut flags = Vec::new();
    for &(cell, kind) in objects {
        if let TileKind::Flag(numbers) = kind {
            flags.extend(numbers.all().map(|number| (number, cell)));
        }
        if flags.len() > limits::MAX_FLAGS {
            return Err(MapError::BrokenReference);
        }
    }
    flags.sort_unstable();
    let is_numbered = (0..)
        .zip(&flags)
        .all(|(expected, &(number, _))| number == expected);
    if !is_numbered {
        return Err(MapError::BrokenReference);
    }
    Ok(flags.into_iter().map(|(_, cell)| cell).collect())
}

impl Serialize for Map {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.parts.serialize(serializer)
    }
}

impl Map {
    /// The data that the map was built from.
    pub fn parts(&self) -> &MapParts {
        &self.parts
    }

    /// Takes the map apart, so that it can be changed and validated again.
    pub fn into_parts(self) -> MapParts {
        self.parts
    }

    /// Sets the ambient colour, the fog, and the light of each tile in order. No invariant depends
    /// on them.
    pub(crate) fn set_lighting(
        &mut self,
        ambient: Option<Rgb>,
        fog: Option<Rgb>,
        lights: impl Iterator<Item = Option<Rgb>>,
    ) {
        self.parts.ambient = ambient;
        self.parts.fog = fog;
        for (tile, light) in self.parts.tiles.iter_mut().zip(lights) {
            tile.appearance.light = light;
        }
    }

    /// Whether any of its tiles is boost, ice or mud.
    pub fn has_surfaces(&self) -> bool {
        let is_surface = |tile: &Tile| tile.kind.surface().is_some();
        self.parts.tiles.iter().any(is_surface)
    }

    pub fn width(&self) -> u32 {
        self.parts.width
    }

    pub fn height(&self) -> u32 {
        self.parts.height
    }

    pub fn start(&self) -> SpawnPoint {
        self.parts.start
    }

    /// The cell's index in reading order, if it is on the grid.
    #[inline]
    pub fn index(&self, cell: Cell) -> Option<usize> {
        self.parts.index(cell)
    }

    /// The tile in a cell, if it is on the grid.
    #[inline]
    pub fn tile(&self, cell: Cell) -> Option<&Tile> {
        self.parts.tile(cell)
    }

    /// The kind of tile in a cell, which is [`TileKind::Void`] beyond the grid.
    #[inline]
    pub fn kind(&self, cell: Cell) -> TileKind {
        self.parts.kind(cell)
    }

    /// The keys, goals, checkpoints, levers, portals, fires and wanderers, in reading order.
    pub fn objects(&self) -> &[(Cell, TileKind)] {
        &self.objects
    }

    /// The firepits, and the fireballs that are in flight at the start.
    pub fn fires(&self) -> &[(Cell, TileKind)] {
        &self.fires
    }

    /// Those of [`Self::fires`] within a Chebyshev distance of `range` from `centre`, in reading
    /// order.
    pub fn fires_around(&self, centre: Cell, range: u32) -> impl Iterator<Item = (Cell, TileKind)> {
        let first = centre.offset(-(range as i32), -(range as i32));
        let last = centre.offset(range as i32, range as i32);
        let mut rest = &self.fires[..];
        std::iter::from_fn(move || {
            loop {
                let &(cell, kind) = rest.first()?;
                if cell > last {
                    return None;
                }
                // Fires outside the square are skipped by binary search, to where it next begins.
                let next_inside = if cell.y < first.y {
                    first
                } else if cell.x < first.x {
                    Cell::new(first.x, cell.y)
                } else if cell.x > last.x {
                    Cell::new(first.x, cell.y + 1)
                } else {
                    rest = &rest[1..];
                    return Some((cell, kind));
                };
                rest = &rest[rest.partition_point(|&(cell, _)| cell < next_inside)..];
            }
        })
    }

    /// The cells of the goals. A map for a free walk has none.
    pub fn goals(&self) -> impl Iterator<Item = Cell> {
        self.objects
            .iter()
            .filter(|(_, kind)| *kind == TileKind::Goal)
            .map(|&(cell, _)| cell)
    }

    /// The cells of a tour's flags, in their order. Any other map has none.
    pub fn flags(&self) -> &[Cell] {
        &self.flags
    }

    /// The flag that a racer needs next, after taking so many. None once only the goal is left.
    pub fn next_flag(&self, taken: u8) -> Option<Cell> {
        self.flags.get(usize::from(taken)).copied()
    }

    /// The colours of all the keys that lie in the map.
    pub fn key_colours(&self) -> KeySet {
        self.key_colours
    }

    /// Whether a racer who holds the keys `held` can open a door of this colour. A door is locked
    /// only if the map has a key for it.
    pub fn can_open_door(&self, door: KeyColour, held: KeySet) -> bool {
        held.contains(door) || !self.key_colours.contains(door)
    }
}
