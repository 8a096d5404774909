//! How far each place is from the middle of its corridor.
//!
//! The middle is where the room to either side is equal. Mud counts as a wall from outside it, and
//! a place with [`ENOUGH_ROOM`] all round is in the middle of however wide a hall.

use cubrace_core::geometry::{CELL, Cell, Point};
use cubrace_core::map::{Map, Surface, TileKind};

use crate::lattice::{Lattice, MOVES, length_of};

/// The clearance, in cells, at which any place counts as the middle.
const ENOUGH_ROOM: f32 = 2.5;
/// How far from the middle still counts as in it, in cells.
const TOLERANCE: f32 = 0.1;
/// The ticks that it costs to spend one tick a cell away from the middle.
const PENALTY: f32 = 4.0;
/// A line leads straight away from a wall if the room grows by this share of its length.
const STRAIGHT_AWAY: f32 = 0.9;

/// Each node's distance from the middle of its corridor.
pub struct Middle {
    lattice: Lattice,
    /// For each node, its distance from the middle in cells.
    distances: Vec<f32>,
}

impl Middle {
    pub fn of(map: &Map) -> Self {
        let lattice = Lattice::over(map);
        let is_free = lattice.free_nodes(map, |cell| !map.kind(cell).is_obstacle());
        let room: Vec<f32> = (0..lattice.len())
            .map(|node| {
                if is_free[node] {
                    room_at(map, lattice.position(node))
                } else {
                    0.0
                }
            })
            .collect();
        // The most room that is gained by going straight away from the nearest wall.
        let distance_from_middle = |node: usize| {
            if !is_free[node] {
                return 0.0;
            }
            let mut most = room[node];
            for step in MOVES {
                let mut at = node;
                while room[lattice.offset(at, step)] - room[at] >= STRAIGHT_AWAY * length_of(step) {
                    at = lattice.offset(at, step);
                }
                most = most.max(room[at]);
            }
            most - room[node]
        };
        Self {
            lattice,
            distances: (0..lattice.len()).map(distance_from_middle).collect(),
        }
    }

    /// The extra ticks that a tick at a node costs.
    pub fn penalty_at_node(&self, node: usize) -> f32 {
        penalty_for(self.distances[node])
    }

    /// The extra ticks that a tick at a position costs.
    pub fn penalty_at(&self, position: Point) -> f32 {
        let nodes = self.lattice.around(position).into_iter();
        penalty_for(
            nodes
                .map(|(node, weight)| weight * self.distances[node])
                .sum(),
        )
    }
}

fn penalty_for(distance: f32) -> f32 {
    PENALTY * (distance - TOLERANCE).max(0.0)
}

/// The distance to the nearest wall or mud in cells, up to [`ENOUGH_ROOM`].
fn room_at(map: &Map, position: Point) -> f32 {
    let is_mud = |cell: Cell| map.kind(cell) == TileKind::Surface(Surface::Mud);
    let here = position.cell();
    let avoids_mud = !is_mud(here);
    let reach = ENOUGH_ROOM.ceil() as i32;
    let mut nearest = i64::MAX;
    for dy in -reach..=reach {
        for dx in -reach..=reach {
            let cell = here.offset(dx, dy);
            if map.kind(cell).is_obstacle() || (avoids_mud && is_mud(cell)) {
                nearest = nearest.min((cell.closest_point(position) - position).length_squared());
            }
        }
    }
    ((nearest as f32).sqrt() / CELL as f32).min(ENOUGH_ROOM)
}
