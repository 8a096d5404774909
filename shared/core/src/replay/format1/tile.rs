//! A tile, as format 1 stores it.

use serde::{Deserialize, Serialize};

use crate::geometry;
use crate::map::{self as live, Circuit, CircuitSet, ImageId, Rgb, Surface};

#[derive(Serialize, Deserialize)]
pub(super) struct Tile {
    kind: TileKind,
    faces: Option<[Paint; 4]>,
    floor: Paint,
    ceiling: Option<Paint>,
    sprite: Vec<u16>,
}

impl Tile {
    pub fn from_live(tile: &live::Tile) -> Self {
        let live::Tile { kind, appearance } = tile;
        let live::TileAppearance {
            faces,
            floor,
            ceiling,
            sprite,
            // Format 4 stores it.
            light: _,
        } = appearance;
        Self {
            kind: TileKind::from_live(*kind),
            faces: faces.map(|faces| faces.map(Paint::from_live)),
            floor: Paint::from_live(*floor),
            ceiling: ceiling.map(Paint::from_live),
            sprite: sprite.iter().map(|id| id.0).collect(),
        }
    }

    pub fn into_live(self) -> live::Tile {
        live::Tile {
            kind: self.kind.into_live(),
            appearance: live::TileAppearance {
                faces: self.faces.map(|faces| faces.map(Paint::into_live)),
                floor: self.floor.into_live(),
                ceiling: self.ceiling.map(Paint::into_live),
                sprite: self.sprite.into_iter().map(ImageId).collect(),
                light: None,
            },
        }
    }
}

#[derive(Serialize, Deserialize)]
pub(super) enum Paint {
    Colour([u8; 3]),
    Image(u16),
}

impl Paint {
    pub fn from_live(paint: live::Paint) -> Self {
        match paint {
            live::Paint::Colour(Rgb(channels)) => Self::Colour(channels),
            live::Paint::Image(ImageId(id)) => Self::Image(id),
        }
    }

    pub fn into_live(self) -> live::Paint {
        match self {
            Self::Colour(channels) => live::Paint::Colour(Rgb(channels)),
            Self::Image(id) => live::Paint::Image(ImageId(id)),
        }
    }
}

#[derive(Serialize, Deserialize)]
enum TileKind {
    Void,
    Wall,
    Floor,
    Solid,
    Door(KeyColour),
    Key(KeyColour),
    Goal,
    Checkpoint,
    Lever {
        circuit: u8,
    },
    Portal {
        to: Cell,
        /// One bit for each circuit.
        opened_by: u8,
    },
    Firepit(FireSpec),
    Fireball(FireSpec),
    Wanderer,
    // The rest are written only within format 4, but are read in any format.
    Flag {
        first: u8,
        flags_per_lap: u8,
        laps: u8,
    },
    Boost,
    Ice,
    Mud,
}

impl TileKind {
    fn from_live(kind: live::TileKind) -> Self {
        match kind {
            live::TileKind::Void => Self::Void,
            live::TileKind::Wall => Self::Wall,
            live::TileKind::Floor => Self::Floor,
            live::TileKind::Solid => Self::Solid,
            live::TileKind::Door(colour) => Self::Door(KeyColour::from_live(colour)),
            live::TileKind::Key(colour) => Self::Key(KeyColour::from_live(colour)),
            live::TileKind::Goal => Self::Goal,
            live::TileKind::Checkpoint => Self::Checkpoint,
            live::TileKind::Lever(Circuit(circuit)) => Self::Lever { circuit },
            live::TileKind::Portal { to, opened_by } => Self::Portal {
                to: Cell::from_live(to),
                opened_by: opened_by.iter().map(|circuit| 1 << circuit.0).sum(),
            },
            live::TileKind::Firepit(fire) => Self::Firepit(FireSpec::from_live(fire)),
            live::TileKind::Fireball(fire) => Self::Fireball(FireSpec::from_live(fire)),
            live::TileKind::Wanderer => Self::Wanderer,
            live::TileKind::Flag(numbers) => Self::Flag {
                first: numbers.first,
                flags_per_lap: numbers.flags_per_lap,
                laps: numbers.laps,
            },
            live::TileKind::Surface(Surface::Boost) => Self::Boost,
            live::TileKind::Surface(Surface::Ice) => Self::Ice,
            live::TileKind::Surface(Surface::Mud) => Self::Mud,
        }
    }

    fn into_live(self) -> live::TileKind {
        match self {
            Self::Void => live::TileKind::Void,
            Self::Wall => live::TileKind::Wall,
            Self::Floor => live::TileKind::Floor,
            Self::Solid => live::TileKind::Solid,
            Self::Door(colour) => live::TileKind::Door(colour.into_live()),
            Self::Key(colour) => live::TileKind::Key(colour.into_live()),
            Self::Goal => live::TileKind::Goal,
            Self::Checkpoint => live::TileKind::Checkpoint,
            Self::Lever { circuit } => live::TileKind::Lever(Circuit(circuit)),
            Self::Portal { to, opened_by } => live::TileKind::Portal {
                to: to.into_live(),
                opened_by: (0..8)
                    .filter(|bit| opened_by & (1 << bit) != 0)
                    .map(Circuit)
                    .fold(CircuitSet::EMPTY, CircuitSet::with),
            },
            Self::Firepit(fire) => live::TileKind::Firepit(fire.into_live()),
            Self::Fireball(fire) => live::TileKind::Fireball(fire.into_live()),
            Self::Wanderer => live::TileKind::Wanderer,
            Self::Flag {
                first,
                flags_per_lap,
                laps,
            } => live::TileKind::Flag(live::FlagNumbers {
                first,
                flags_per_lap,
                laps,
            }),
            Self::Boost => live::TileKind::Surface(Surface::Boost),
            Self::Ice => live::TileKind::Surface(Surface::Ice),
            Self::Mud => live::TileKind::Surface(Surface::Mud),
        }
    }
}

#[derive(Serialize, Deserialize)]
struct FireSpec {
    aim: FireAim,
    harmless: bool,
}

#[derive(Serialize, Deserialize)]
enum FireAim {
    Straight(Compass),
    Homing,
}

impl FireSpec {
    fn from_live(fire: live::FireSpec) -> Self {
        let live::FireSpec { aim, harmless } = fire;
        let aim = match aim {
            live::FireAim::Straight(side) => FireAim::Straight(Compass::from_live(side)),
            live::FireAim::Homing => FireAim::Homing,
        };
        Self { aim, harmless }
    }

    fn into_live(self) -> live::FireSpec {
        let Self { aim, harmless } = self;
        let aim = match aim {
            FireAim::Straight(side) => live::FireAim::Straight(side.into_live()),
            FireAim::Homing => live::FireAim::Homing,
        };
        live::FireSpec { aim, harmless }
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct Cell {
    y: i32,
    x: i32,
}

impl Cell {
    pub fn from_live(cell: geometry::Cell) -> Self {
        let geometry::Cell { y, x } = cell;
        Self { y, x }
    }

    pub fn into_live(self) -> geometry::Cell {
        geometry::Cell::new(self.x, self.y)
    }
}

#[derive(Serialize, Deserialize)]
enum KeyColour {
    Gold,
    Red,
    Green,
    Blue,
    Purple,
    Cyan,
    Orange,
    White,
}

impl KeyColour {
    fn from_live(value: live::KeyColour) -> Self {
        match value {
            live::KeyColour::Gold => Self::Gold,
            live::KeyColour::Red => Self::Red,
            live::KeyColour::Green => Self::Green,
            live::KeyColour::Blue => Self::Blue,
            live::KeyColour::Purple => Self::Purple,
            live::KeyColour::Cyan => Self::Cyan,
            live::KeyColour::Orange => Self::Orange,
            live::KeyColour::White => Self::White,
        }
    }

    fn into_live(self) -> live::KeyColour {
        match self {
            Self::Gold => live::KeyColour::Gold,
            Self::Red => live::KeyColour::Red,
            Self::Green => live::KeyColour::Green,
            Self::Blue => live::KeyColour::Blue,
            Self::Purple => live::KeyColour::Purple,
            Self::Cyan => live::KeyColour::Cyan,
            Self::Orange => live::KeyColour::Orange,
            Self::White => live::KeyColour::White,
        }
    }
}

#[derive(Serialize, Deserialize)]
enum Compass {
    North,
    East,
    South,
    West,
}

impl Compass {
    fn from_live(value: geometry::Compass) -> Self {
        match value {
            geometry::Compass::North => Self::North,
            geometry::Compass::East => Self::East,
            geometry::Compass::South => Self::South,
            geometry::Compass::West => Self::West,
        }
    }

    fn into_live(self) -> geometry::Compass {
        match self {
            Self::North => geometry::Compass::North,
            Self::East => geometry::Compass::East,
            Self::South => geometry::Compass::South,
            Self::West => geometry::Compass::West,
        }
    }
}
