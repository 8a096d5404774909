//! A [`TileTable`] is a parsed header: above all, the [`TileSpec`] of each character in the grid.

use std::collections::HashMap;

use crate::geometry::Compass;
use crate::map::{ImageId, KeyColour, Paint, Rgb, Surface, TileKind};

/// The faces of a wall that has no image. Each has its own shade, so that corners show.
pub const DEFAULT_WALLS: [Paint; 4] = [grey(170), grey(140), grey(160), grey(130)];
/// The floor and ceiling of a map whose header gives none.
pub const DEFAULT_FLOOR: FloorSpec = FloorSpec {
    floor: grey(80),
    ceiling: Some(Paint::Colour(Rgb([120, 160, 210]))),
};

const fn grey(level: u8) -> Paint {
    Paint::Colour(Rgb([level; 3]))
}

/// A floor and the ceiling above it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FloorSpec {
    pub floor: Paint,
    /// The ceiling, or `None` for the open sky.
    pub ceiling: Option<Paint>,
}

/// What a character of the grid stands for. A paint that is `None` takes the map's default.
#[derive(Clone, Debug, PartialEq)]
pub enum TileSpec {
    /// The outside of the map.
    Void,
    /// A wall, with its faces indexed by [`Compass`].
    Wall(Option<[Paint; 4]>),
    Floor {
        floor: Option<Paint>,
        ceiling: Option<Paint>,
    },
    /// Boost, ice or mud. A ceiling that is `None` is that of the floor around it.
    Surface {
        surface: Surface,
        floor: Option<Paint>,
        ceiling: Option<Paint>,
    },
    /// Open floor with a light source, and a sprite if it has frames.
    Light {
        colour: Rgb,
        frames: Vec<ImageId>,
    },
    /// The start, with the way that it faces. The default is along the longest open line.
    Start(Option<Compass>),
    Door(KeyColour, Option<Paint>),
    Sprite {
        frames: Vec<ImageId>,
        /// Whether it blocks the way.
        solid: bool,
    },
    /// A portal, with the character that it leads to.
    Portal(char),
    /// A lever, with the characters of the portals that it opens.
    Lever(Vec<char>),
    /// An object that refers to nothing else on the map.
    Object(TileKind),
}

impl TileSpec {
    /// The map's default floor.
    pub const FLOOR: Self = Self::Floor {
        floor: None,
        ceiling: None,
    };

    /// The kind of tile, or `None` for levers and portals, which depend on the rest of the map.
    pub fn kind(&self) -> Option<TileKind> {
        Some(match *self {
            Self::Void => TileKind::Void,
            Self::Wall(_) => TileKind::Wall,
            Self::Sprite { solid: true, .. } => TileKind::Solid,
            Self::Floor { .. } | Self::Start(_) | Self::Sprite { .. } | Self::Light { .. } => {
                TileKind::Floor
            }
            Self::Surface { surface, .. } => TileKind::Surface(surface),
            Self::Door(colour, _) => TileKind::Door(colour),
            Self::Object(kind) => kind,
            Self::Portal(_) | Self::Lever(_) => return None,
        })
    }

    /// Whether a portal can lead to the tile.
    pub fn can_be_exit(&self) -> bool {
        matches!(
            self,
            Self::Portal(_)
                | Self::Floor { .. }
                | Self::Light { .. }
                | Self::Start(_)
                | Self::Sprite { solid: false, .. }
        )
    }

    /// Whether the tile has to be enclosed by walls.
    pub fn is_interior(&self) -> bool {
        !matches!(self, Self::Void | Self::Wall(_))
    }
}

/// What is known of a character whose declaration is malformed.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct InvalidTile {
    /// Whether its kind is `start`, or could not be read.
    pub may_be_start: bool,
}

/// All that a header says, with defaults for what it leaves out.
pub struct TileTable {
    pub title: Option<String>,
    pub author: Option<String>,
    pub sky: Option<Paint>,
    pub ambient: Option<Rgb>,
    pub fog: Option<Rgb>,
    /// The default faces of a wall, indexed by [`Compass`].
    pub walls: [Paint; 4],
    /// The default floor and ceiling.
    pub floor: FloorSpec,
    /// The default paint of a door.
    pub door: Option<Paint>,
    /// The image of the sprite that `2` stands for.
    pub sprite: Option<ImageId>,
    /// The characters declared by `TILE` lines, `--tile` options or a legend.
    pub declared: HashMap<char, TileSpec>,
    /// The characters whose declaration is malformed. That has been reported, so the errors that
    /// follow from it are not.
    pub invalid: HashMap<char, InvalidTile>,
    /// Whether the file is in the legend dialect, whose only built-in characters are `@` and space.
    pub is_legend: bool,
    /// Whether the header asks for a tour.
    pub is_tour: bool,
}

impl TileTable {
    /// What `symbol` stands for, if anything. Some programs draw doors as `2` or `3`, which is
    /// assumed only if the header has a door image and the grid has no `D`.
    pub fn lookup(&self, symbol: char, grid_has_d: bool) -> Option<TileSpec> {
        if let Some(spec) = self.declared.get(&symbol) {
            return Some(spec.clone());
        }
        Some(match symbol {
            ' ' => TileSpec::Void,
            '@' if self.is_legend => TileSpec::Start(None),
            _ if self.is_legend => return None,
            '0' => TileSpec::FLOOR,
            '1' => TileSpec::Wall(None),
            'N' => TileSpec::Start(Some(Compass::North)),
            'E' => TileSpec::Start(Some(Compass::East)),
            'S' => TileSpec::Start(Some(Compass::South)),
            'W' => TileSpec::Start(Some(Compass::West)),
            'D' => TileSpec::Door(KeyColour::Gold, None),
            'K' => TileSpec::Object(TileKind::Key(KeyColour::Gold)),
            'G' => TileSpec::Object(TileKind::Goal),
            '2' if self.sprite.is_some() => TileSpec::Sprite {
                frames: self.sprite.into_iter().collect(),
                solid: false,
            },
            '2' | '3' if self.door.is_some() && !grid_has_d => {
                TileSpec::Door(KeyColour::Gold, None)
            }
            _ => return None,
        })
    }

    /// The floor and ceiling of a floor tile, with defaults applied. `None` for any other tile.
    pub fn resolve_floor(&self, spec: &TileSpec) -> Option<FloorSpec> {
        let TileSpec::Floor { floor, mut ceiling } = *spec else {
            return None;
        };
        let Some(floor) = floor else {
            return Some(self.floor);
        };
        // A custom floor that names no ceiling is under the open sky, if the map has one.
        if ceiling.is_none() && self.sky.is_none() {
            ceiling = self.floor.ceiling;
        }
        Some(FloorSpec { floor, ceiling })
    }
}
