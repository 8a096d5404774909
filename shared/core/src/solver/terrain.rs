//! The solver's model of movement: which steps a racer can take, and how long each takes.

use crate::geometry::{Cell, Compass};
use crate::map::{FireAim, FireSpec, Map, Surface, TileKind};
use crate::sim::{CELLS_PER_SECOND, MUD_SPEED, TOP_SPEED};
use crate::time::TICKS_PER_SECOND;

/// A time, in tenths of a cell run at top speed.
pub type Cost = u16;

/// A cell of the grid, with its row in the high half and its column in the low. They sort in
/// reading order.
pub type PackedCell = u32;

pub const fn pack(cell: Cell) -> PackedCell {
    (cell.y << 16 | cell.x) as PackedCell
}

pub const fn unpack(cell: PackedCell) -> Cell {
    Cell::new((cell & 0xffff) as i32, (cell >> 16) as i32)
}

/// The time of a step to a cell that shares a side.
pub const STRAIGHT: Cost = 10;
/// The time of a step to a cell that shares only a corner.
pub const DIAGONAL: Cost = 14;
/// The time lost at a door that is opened on the approach.
pub const DOOR_WAIT: Cost = 14;
/// The wait at a door straight behind another, which cannot be opened on the approach.
pub const NEXT_DOOR_WAIT: Cost = 20;
/// The penalty for a risk: a firepit may launch, and a portal that should be shut may be open.
const HAZARD: Cost = 100;
/// The penalty for meeting a firepit head on, perhaps in a corridor with no room to dodge.
const HEAD_ON: Cost = 3000;

pub const fn ticks_to_cost(ticks: u64) -> Cost {
    (ticks * STRAIGHT as u64 * CELLS_PER_SECOND as u64 / TICKS_PER_SECOND) as Cost
}

/// One of the eight directions, clockwise from north.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Direction(pub u8);

impl Direction {
    pub const fn is_diagonal(self) -> bool {
        self.0 % 2 == 1
    }

    /// The time of a step this way, without any wait.
    pub const fn distance(self) -> Cost {
        if self.is_diagonal() {
            DIAGONAL
        } else {
            STRAIGHT
        }
    }

    /// The time of a step this way on to a surface. The speed that boost gives beyond its own
    /// cells is not counted, because a racer may lose it.
    pub const fn time_on(self, surface: Surface) -> Cost {
        let distance = self.distance();
        match surface {
            Surface::Boost => distance * 3 / 5,
            // It is as fast as floor in a straight line, and slower in a turn.
            Surface::Ice => distance * 6 / 5,
            Surface::Mud => (distance as i32 * TOP_SPEED / MUD_SPEED) as Cost,
        }
    }

    /// The cell that a step from `cell` leads to.
    pub const fn step_from(self, cell: PackedCell) -> PackedCell {
        const ROW: i32 = 1 << 16;
        const OFFSETS: [i32; 8] = [-ROW, 1 - ROW, 1, ROW + 1, ROW, ROW - 1, -1, -ROW - 1];
        cell.wrapping_add_signed(OFFSETS[self.0 as usize])
    }

    pub const fn opposite(self) -> Self {
        Self((self.0 + 4) % 8)
    }

    const fn of(side: Compass) -> Self {
        Self(2 * side as u8)
    }
}

/// What a tile means for the steps into it and past it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Passage {
    Blocked,
    /// Entering it has no effect that the solver cares about.
    Plain,
    /// As `Plain`, but it takes another time. Only a diagonal step from mud brushes past mud.
    Surface(Surface),
    /// A key or a lever.
    Trigger,
    /// A portal or a firepit. A diagonal step may end in it, but not brush past it.
    Hazard,
    /// No diagonal step touches it.
    Door,
}

/// A map, addressed by [`PackedCell`]. Walls enclose every cell that can be entered, so a step
/// never leaves the grid.
pub struct Terrain<'a> {
    pub map: &'a Map,
    /// Indexed by `TileId`.
    passages: Vec<Passage>,
}

impl<'a> Terrain<'a> {
    pub fn new(map: &'a Map) -> Self {
        let passages = map.parts().tiles.iter().map(|tile| match tile.kind {
            kind if kind.is_obstacle() => Passage::Blocked,
            TileKind::Key(_) | TileKind::Lever(_) => Passage::Trigger,
            TileKind::Portal { .. } | TileKind::Firepit(_) => Passage::Hazard,
            TileKind::Door(_) => Passage::Door,
            TileKind::Surface(surface) => Passage::Surface(surface),
            _ => Passage::Plain,
        });
        Self {
            map,
            passages: passages.collect(),
        }
    }

    pub fn kind(&self, cell: PackedCell) -> TileKind {
        self.map.parts().tiles[self.tile_index(cell)].kind
    }

    pub fn passage(&self, cell: PackedCell) -> Passage {
        self.passages[self.tile_index(cell)]
    }

    fn tile_index(&self, cell: PackedCell) -> usize {
        let Cell { x, y } = unpack(cell);
        let parts = self.map.parts();
        usize::from(parts.cells[y as usize * parts.width as usize + x as usize].0)
    }

    /// The passage that a step in each direction enters. `Blocked` if there is no such step.
    #[inline]
    pub fn steps_from(&self, from: PackedCell) -> [Passage; 8] {
        let mut steps = [Passage::Blocked; 8];
        for side in [0, 2, 4, 6] {
            steps[side] = self.passage(Direction(side as u8).step_from(from));
        }
        let can_brush_past = |passage| match passage {
            Passage::Surface(Surface::Mud) => self.passage(from) == passage,
            Passage::Plain | Passage::Surface(_) | Passage::Trigger => true,
            Passage::Blocked | Passage::Hazard | Passage::Door => false,
        };
        for corner in [1, 3, 5, 7] {
            if can_brush_past(steps[corner - 1]) && can_brush_past(steps[(corner + 1) % 8]) {
                let passage = self.passage(Direction(corner as u8).step_from(from));
                if passage != Passage::Door {
                    steps[corner] = passage;
                }
            }
        }
        steps
    }

    /// How long a step takes, with the wait for a door.
    pub fn time(&self, from: PackedCell, direction: Direction) -> Cost {
        let wait = match (self.passage(from), self.passage(direction.step_from(from))) {
            (_, Passage::Surface(surface)) => return direction.time_on(surface),
            (Passage::Door, Passage::Door) => NEXT_DOOR_WAIT,
            (_, Passage::Door) => DOOR_WAIT,
            _ => 0,
        };
        direction.distance() + wait
    }
}

/// The penalty for stepping into a cell of this kind. It steers the route, but takes no time.
pub fn penalty(kind: TileKind, direction: Direction) -> Cost {
    match kind {
        TileKind::Firepit(FireSpec {
            aim: FireAim::Straight(side),
            harmless: false,
        }) if Direction::of(side) == direction.opposite() => HEAD_ON,
        TileKind::Portal { .. } | TileKind::Firepit(_) => HAZARD,
        _ => 0,
    }
}
