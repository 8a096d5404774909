//! Collision of a racer's circle with the grid's squares, by depenetration.
//!
//! A body takes a step, and is then pushed out of each solid cell that it overlaps, away
//! from that cell's nearest point. This removes the motion into a wall and keeps the motion along
//! it. A step is shorter than the radius, so the centre never enters a solid cell and no swept test
//! is needed. The radius is under half a cell, so only three neighbours can be touched.

use super::RADIUS;
use crate::geometry::{Cell, Point};

/// Depenetration rounds by a unit or two, which must not count as an overlap.
pub(super) const TOLERANCE: i32 = 4;

/// The four cells that a circle at `centre` can touch: its own, the two beside it, then the
/// diagonal.
pub(super) fn cells_around(centre: Point) -> [Cell; 4] {
    let cell = centre.cell();
    let offset = centre - cell.centre();
    let dx = if offset.x < 0 { -1 } else { 1 };
    let dy = if offset.y < 0 { -1 } else { 1 };
    [
        cell,
        cell.offset(dx, 0),
        cell.offset(0, dy),
        cell.offset(dx, dy),
    ]
}

/// Whether a racer's circle at `centre` reaches into `cell`.
pub(super) fn overlaps(centre: Point, cell: Cell) -> bool {
    (centre - cell.closest_point(centre)).is_shorter_than(RADIUS - TOLERANCE)
}

/// The nearest place to `centre` that is clear of the cells around it. Faces push before the corner
/// does, so that the seams of a straight wall cannot snag.
pub(super) fn depenetrate(mut centre: Point, is_solid: impl Fn(Cell) -> bool) -> Point {
    for cell in cells_around(centre).into_iter().skip(1) {
        let contact = cell.closest_point(centre);
        if (centre - contact).is_shorter_than(RADIUS) && is_solid(cell) {
            centre = contact + (centre - contact).with_length(RADIUS);
        }
    }
    centre
}
