//! Points a racer's radius apart, all over a map. A line through them can touch a wall as closely
//! as a racer can.

use cubrace_core::geometry::{CELL, Cell, Point};
use cubrace_core::map::Map;
use cubrace_core::sim::RADIUS;

pub const NODES_PER_CELL: i32 = CELL / RADIUS;

/// The moves from one node to another, clockwise from north.
#[rustfmt::skip]
pub const MOVES: [(i32, i32); 16] = [
    (0, -1), (1, -2), (1, -1), (2, -1), (1, 0), (2, 1), (1, 1), (1, 2),
    (0, 1), (-1, 2), (-1, 1), (-2, 1), (-1, 0), (-2, -1), (-1, -1), (-1, -2),
];

/// The nodes of a map, numbered in reading order.
#[derive(Clone, Copy)]
pub struct Lattice {
    columns: usize,
    rows: usize,
}

impl Lattice {
    pub fn over(map: &Map) -> Self {
        let [columns, rows] =
            [map.width(), map.height()].map(|side| (side as i32 * NODES_PER_CELL + 1) as usize);
        Self { columns, rows }
    }

    pub fn len(self) -> usize {
        self.columns * self.rows
    }

    pub fn position(self, node: usize) -> Point {
        Point::new(
            (node % self.columns) as i32 * RADIUS,
            (node / self.columns) as i32 * RADIUS,
        )
    }

    /// The node at a position, or the one before it on each axis.
    pub fn node_at(self, position: Point) -> usize {
        (position.y / RADIUS) as usize * self.columns + (position.x / RADIUS) as usize
    }

    /// The node so many across and down. The walls round a map keep short moves on the lattice.
    #[inline]
    pub fn offset(self, node: usize, (dx, dy): (i32, i32)) -> usize {
        node.wrapping_add_signed(dy as isize * self.columns as isize + dx as isize)
    }

    /// The nodes in a cell and on its edges.
    pub fn nodes_of(self, cell: Cell) -> impl Iterator<Item = usize> {
        let corner = self.node_at(cell.corner());
        (0..=NODES_PER_CELL)
            .flat_map(move |dy| (0..=NODES_PER_CELL).map(move |dx| self.offset(corner, (dx, dy))))
    }

    /// For each node, whether a racer there is wholly in cells that are allowed.
    pub fn free_nodes(self, map: &Map, is_allowed: impl Fn(Cell) -> bool) -> Vec<bool> {
        let mut is_free = vec![true; self.len()];
        for (cell, _) in map.parts().kinds().filter(|&(cell, _)| !is_allowed(cell)) {
            for node in self.nodes_of(cell) {
                is_free[node] = false;
            }
        }
        is_free
    }

    /// The four nodes round a position, each with its weight in a bilinear interpolation.
    pub fn around(self, position: Point) -> [(usize, f32); 4] {
        let node = self.node_at(position);
        let x = (position.x % RADIUS) as f32 / RADIUS as f32;
        let y = (position.y % RADIUS) as f32 / RADIUS as f32;
        [
            (node, (1.0 - x) * (1.0 - y)),
            (node + 1, x * (1.0 - y)),
            (node + self.columns, (1.0 - x) * y),
            (node + self.columns + 1, x * y),
        ]
    }
}

/// The length of a move, in cells.
pub fn length_of((dx, dy): (i32, i32)) -> f32 {
    ((dx * dx + dy * dy) as f32).sqrt() / NODES_PER_CELL as f32
}
