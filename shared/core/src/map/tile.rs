//! Tiles, and what each kind of tile means to the rules.

use serde::{Deserialize, Serialize};

use super::{KeyColour, TileAppearance, limits};
use crate::geometry::{Cell, Compass};

/// An index into a map's tiles.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct TileId(pub u16);

/// What a cell holds. Cells that are alike share one tile.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Tile {
    pub kind: TileKind,
    /// How it is drawn.
    pub appearance: TileAppearance,
}

/// What a cell is to the rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum TileKind {
    /// The outside of the map.
    Void,
    Wall,
    /// Open floor. It may have a sprite, which racers walk through.
    Floor,
    /// A sprite that stands on the floor, and blocks the way like a wall.
    Solid,
    Door(KeyColour),
    Key(KeyColour),
    Goal,
    Checkpoint,
    /// A lever, which makes its circuit live when it is pulled.
    Lever(Circuit),
    /// A teleporter.
    Portal {
        /// The exit, which is a portal or floor.
        to: Cell,
        /// The circuits that open it, while any is live. If there are none, it is always open.
        opened_by: CircuitSet,
    },
    /// A source of fireballs.
    Firepit(FireSpec),
    /// A fireball that is in flight when the race starts.
    Fireball(FireSpec),
    /// A creature that roams the map, and has no effect on a race.
    Wanderer,
    /// One of a tour's flags. They must all be taken, in order, before a goal counts.
    Flag(FlagNumbers),
    /// Floor that changes how racers move.
    Surface(Surface),
}

/// How a floor changes the movement of a racer whose centre is on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Surface {
    /// Gives speed well above the top speed, which fades, and which scraping a wall throws away.
    Boost,
    /// Keeps momentum, and steers slowly.
    Ice,
    /// Slows.
    Mud,
}

impl Surface {
    pub const ALL: [Self; 3] = [Self::Boost, Self::Ice, Self::Mud];

    /// Its kind in a `TILE` line.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Boost => "boost",
            Self::Ice => "ice",
            Self::Mud => "mud",
        }
    }
}

/// The numbers that one flag has, from 0: one for each lap of its tour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct FlagNumbers {
    pub first: u8,
    pub flags_per_lap: u8,
    pub laps: u8,
}

impl FlagNumbers {
    pub fn all(self) -> impl Iterator<Item = usize> {
        (0..usize::from(self.laps))
            .map(move |lap| usize::from(self.first) + lap * usize::from(self.flags_per_lap))
    }

    /// The number under which a racer who has `taken` flags will next take this one.
    pub fn next_after(self, taken: u8) -> Option<u8> {
        self.all()
            .find(|&number| number >= usize::from(taken))?
            .try_into()
            .ok()
    }
}

impl TileKind {
    /// Whether a racer can never stand here.
    pub const fn is_obstacle(self) -> bool {
        matches!(self, Self::Void | Self::Wall | Self::Solid)
    }

    /// Whether this is a key, goal, checkpoint, lever, portal, fire, wanderer or flag.
    pub const fn is_object(self) -> bool {
        !self.is_obstacle() && !matches!(self, Self::Floor | Self::Door(_) | Self::Surface(_))
    }

    /// Boost, ice or mud, or `None` for any other kind.
    pub const fn surface(self) -> Option<Surface> {
        match self {
            Self::Surface(surface) => Some(surface),
            _ => None,
        }
    }

    /// Where a portal leads, or `None` for any other kind.
    pub const fn portal_exit(self) -> Option<Cell> {
        match self {
            Self::Portal { to, .. } => Some(to),
            _ => None,
        }
    }

    /// How a firepit or a fireball behaves, or `None` for any other kind.
    pub const fn fire(self) -> Option<FireSpec> {
        match self {
            Self::Firepit(fire) | Self::Fireball(fire) => Some(fire),
            _ => None,
        }
    }
}

/// How a fireball, or those from a firepit, behave.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct FireSpec {
    pub aim: FireAim,
    /// Whether it is on the racers' side, and cannot hurt them.
    pub harmless: bool,
}

/// Which way a fireball flies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum FireAim {
    Straight(Compass),
    /// Towards the racer.
    Homing,
}

/// The wiring from one kind of lever to the portals that it opens, numbered from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Circuit(pub u8);

/// A set of circuits.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct CircuitSet(u8);

impl CircuitSet {
    pub const EMPTY: Self = Self(0);

    /// This set with `circuit` added.
    pub const fn with(self, circuit: Circuit) -> Self {
        Self(self.0 | 1 << circuit.0)
    }

    pub const fn contains(self, circuit: Circuit) -> bool {
        self.0 & 1 << circuit.0 != 0
    }

    pub fn iter(self) -> impl Iterator<Item = Circuit> {
        (0..limits::MAX_CIRCUITS)
            .map(Circuit)
            .filter(move |&circuit| self.contains(circuit))
    }

    pub const fn count(self) -> u32 {
        self.0.count_ones()
    }

    /// Whether these live circuits open a portal that is `opened_by` those.
    pub const fn opens_portal(self, opened_by: Self) -> bool {
        opened_by.0 == 0 || self.0 & opened_by.0 != 0
    }
}
