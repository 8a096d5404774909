//! Doors with transparent parts. Rays pass through them, and each of their faces is then blended over the
//! picture, in depth order among the sprites.

use std::ops::Range;

use cubrace_core::geometry::{Cell, Compass};

use crate::projection::{clip, first_pixel};
use crate::ray::{WallFace, leaf_axis};
use crate::sprites::SpriteContext;

/// A face is cut off where it comes nearer than this.
const MIN_DEPTH: f64 = 0.01;
/// The most panes in a view. Each may cover the whole picture, and farther ones are left out.
pub const MAX_PANES: usize = 32;

/// One face of a see-through door, projected on to the picture.
#[derive(Clone, Debug)]
pub struct DoorPane {
    pub face: WallFace,
    pub columns: Range<usize>,
    /// The depth of its middle, by which it is sorted.
    pub depth: f32,
    /// Its greatest height, in rows.
    pub max_rows: i32,
}

/// The faces of the door in `cell` that are in view: one leaf between jambs, or else the sides of a block.
pub fn panes_of(context: &SpriteContext, cell: Cell) -> impl Iterator<Item = DoorPane> {
    let planes = match leaf_axis(context.level, cell) {
        Some(axis) => [Some((axis, 0.5)), None, None, None],
        None => [(0, 0.0), (0, 1.0), (1, 0.0), (1, 1.0)].map(Some),
    };
    planes
        .into_iter()
        .flatten()
        .filter_map(move |(axis, offset)| pane(context, cell, axis, offset))
}

/// The face that lies across `axis`, `offset` into the cell.
fn pane(context: &SpriteContext, cell: Cell, axis: usize, offset: f64) -> Option<DoorPane> {
    let projection = context.projection;
    let corner = [cell.x, cell.y].map(f64::from);
    let plane = corner[axis] + offset;
    let edge = corner[1 - axis] + f64::from(context.scene.door_gap(cell));
    let looking = match (axis, plane > projection.position[axis]) {
        (0, true) => Compass::East,
        (0, false) => Compass::West,
        (_, true) => Compass::South,
        (_, false) => Compass::North,
    };

    let project = |along: f64| {
        projection.project(if axis == 0 {
            [plane, along]
        } else {
            [along, plane]
        })
    };
    let ends = [edge, corner[1 - axis] + 1.0];
    let depths = ends.map(|along| project(along).1);
    let near = context.near.max(MIN_DEPTH);
    if depths.iter().all(|&depth| depth <= near) {
        return None;
    }
    let at_near = ends[0] + (ends[1] - ends[0]) * (near - depths[0]) / (depths[1] - depths[0]);
    let [(x0, depth0), (x1, depth1)] = [0, 1].map(|end| {
        project(if depths[end] < near {
            at_near
        } else {
            ends[end]
        })
    });
    let columns = clip(
        &(first_pixel(x0.min(x1))..first_pixel(x0.max(x1))),
        &context.columns,
    );
    let mut texture = context.level.material(cell).faces[looking as usize];
    // The kernel for panes has no filter.
    texture.smooth = false;
    (!columns.is_empty()).then(|| DoorPane {
        face: WallFace {
            looking,
            plane,
            edge,
            texture,
        },
        columns,
        depth: depth0.midpoint(depth1) as f32,
        max_rows: (projection.focal / depth0.min(depth1) + 3.0) as i32,
    })
}
