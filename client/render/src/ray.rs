//! Ray casting by DDA (the digital differential analyser): a ray visits the cells on its path in
//! order, by always stepping across whichever grid line it reaches first, until it meets a
//! [`WallFace`].
//!
//! The depth of each grid line is calculated from the ray's origin, not accumulated. So rounding
//! errors do not build up, and a ray can start in any cell on its path, as one from a portal does.

use cubrace_core::geometry::{Cell, Compass};

use crate::atlas::Texture;
use crate::frame::RenderOptions;
use crate::level::{CellShape, RenderLevel};
use crate::projection::{MAX_DEPTH, Projection};
use crate::scene::Scene;

/// One side of a wall or a door, one cell wide.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WallFace {
    /// The direction in which one looks to see it square on.
    pub looking: Compass,
    /// The `y` of a face seen looking north or south, else its `x`.
    pub plane: f64,
    /// The other coordinate of its lesser edge. A door's moves as it slides.
    pub edge: f64,
    pub texture: Texture,
}

impl WallFace {
    /// The axis that crosses it: 0 for `x`, 1 for `y`.
    #[inline]
    pub fn axis(&self) -> usize {
        usize::from(matches!(self.looking, Compass::North | Compass::South))
    }
}

/// Where a ray ended.
#[derive(Clone, Copy, Debug)]
pub struct RayHit {
    /// The face that it hit. None if it left the map or passed [`MAX_DEPTH`].
    pub face: Option<WallFace>,
    /// Whether it passed a door that is not fully open, which a neighbouring ray may hit.
    pub passed_door: bool,
}

/// Callbacks for what a ray passes on its way.
pub trait RayVisitor {
    /// The ray crossed a grid line at this depth.
    fn crossed(&mut self, _depth: f64) {}
    /// The ray is in a cell that has a sprite or a see-through door.
    fn visit_sprite_cell(&mut self, _cell: Cell) {}
}

/// The point at which a ray crosses a grid line.
#[derive(Clone, Copy)]
struct Crossing {
    depth: f64,
    /// 0 for a step in `x`, 1 for a step in `y`.
    axis: usize,
}

/// The state of one ray's walk through the grid. The arrays are indexed by axis.
struct Dda {
    origin: [f64; 2],
    /// The direction, scaled to one unit of depth.
    ray: [f64; 2],
    /// The depth gained for each cell along each axis.
    depth_per_cell: [f64; 2],
    cell: [i32; 2],
    /// Where it entered `cell`. None in the cell where it started.
    entry: Option<Crossing>,
}

impl Dda {
    fn new(origin: [f64; 2], ray: [f64; 2], start: Cell) -> Self {
        // A ray along one axis crosses the other at some vast depth, rather than at 0 × ∞.
        let ray = ray.map(|component| if component == 0.0 { 1e-30 } else { component });
        Self {
            origin,
            ray,
            depth_per_cell: ray.map(f64::recip),
            cell: [start.x, start.y],
            entry: None,
        }
    }

    fn cell(&self) -> Cell {
        Cell::new(self.cell[0], self.cell[1])
    }

    /// The grid line ahead on `axis`.
    fn line_ahead(&self, axis: usize) -> f64 {
        f64::from(self.cell[axis] + i32::from(self.ray[axis] > 0.0))
    }

    /// The grid line behind on `axis`.
    fn line_behind(&self, axis: usize) -> f64 {
        f64::from(self.cell[axis] + i32::from(self.ray[axis] < 0.0))
    }

    /// The depth at which the ray's coordinate on `axis` is `plane`.
    fn depth_at(&self, axis: usize, plane: f64) -> f64 {
        (plane - self.origin[axis]) * self.depth_per_cell[axis]
    }

    /// Where it will leave `cell`.
    fn exit(&self) -> Crossing {
        let x = self.depth_at(0, self.line_ahead(0));
        let y = self.depth_at(1, self.line_ahead(1));
        if x < y {
            Crossing { depth: x, axis: 0 }
        } else {
            Crossing { depth: y, axis: 1 }
        }
    }

    /// Moves into the next cell, and returns the depth there. It moves on one axis at a time, so no
    /// ray slips between two walls that touch at a corner.
    fn step(&mut self) -> f64 {
        let exit = self.exit();
        let sign = |component: f64| if component > 0.0 { 1 } else { -1 };
        match exit.axis {
            0 => self.cell[0] += sign(self.ray[0]),
            _ => self.cell[1] += sign(self.ray[1]),
        }
        self.entry = Some(exit);
        exit.depth
    }

    /// The face of this cell that lies across `axis` at `plane`, moved sideways by `slide`.
    fn face(&self, axis: usize, plane: f64, slide: f64, faces: &[Texture; 4]) -> WallFace {
        let looking = match (axis, self.ray[axis] > 0.0) {
            (0, true) => Compass::East,
            (0, false) => Compass::West,
            (_, true) => Compass::South,
            (_, false) => Compass::North,
        };
        WallFace {
            looking,
            plane,
            edge: f64::from(self.cell[1 - axis]) + slide,
            texture: faces[looking as usize],
        }
    }

    /// The part of the door in this cell that stops the ray. Between jambs it is one leaf on the
    /// centre line. Elsewhere it is a block, each of whose faces slides.
    fn door(&self, leaf_axis: Option<usize>, gap: f64, faces: &[Texture; 4]) -> Option<WallFace> {
        if gap >= 1.0 {
            return None;
        }
        let entry_depth = self.entry.map_or(0.0, |entry| entry.depth);
        let exit = self.exit();
        let hit_panel = |axis: usize, plane: f64| {
            let depth = self.depth_at(axis, plane);
            let face = self.face(axis, plane, gap, faces);
            let along = self.origin[1 - axis] + depth * self.ray[1 - axis];
            let is_in_cell = (entry_depth..=exit.depth).contains(&depth);
            let misses_gap = gap == 0.0 || along >= face.edge;
            (is_in_cell && misses_gap).then_some(face)
        };
        if let Some(axis) = leaf_axis {
            return hit_panel(axis, f64::from(self.cell[axis]) + 0.5);
        }
        if let Some(entry) = self.entry
            && let Some(face) = hit_panel(entry.axis, self.line_behind(entry.axis))
        {
            return Some(face);
        }
        hit_panel(exit.axis, self.line_ahead(exit.axis))
    }
}

/// Follows the ray of column `x` from the cell `start`, which it must pass through.
pub fn cast(
    level: &RenderLevel,
    scene: &Scene,
    projection: &Projection,
    start: Cell,
    x: usize,
    visitor: &mut impl RayVisitor,
) -> RayHit {
    let mut dda = Dda::new(projection.position, projection.ray(x), start);
    let mut passed_door = false;
    // Set when the ray leaves a door's cell sideways, so that the wall it meets is the door's jamb.
    let mut next_jamb = None;
    let face = loop {
        let material = level.material(dda.cell());
        let jamb = next_jamb.take();
        match (material.shape, dda.entry) {
            (CellShape::Sprite, _) => visitor.visit_sprite_cell(dda.cell()),
            (CellShape::Wall, Some(Crossing { axis, .. })) => {
                let faces = match jamb {
                    Some(jamb) => &[jamb; 4],
                    None => &material.faces,
                };
                break Some(dda.face(axis, dda.line_behind(axis), 0.0, faces));
            }
            (CellShape::Door, _) => {
                let leaf_axis = leaf_axis(level, dda.cell());
                let gap = f64::from(scene.door_gap(dda.cell()));
                if let Some(face) = dda.door(leaf_axis, gap, &material.faces) {
                    break Some(face);
                }
                passed_door |= gap < 1.0;
                next_jamb = material
                    .jamb
                    .filter(|_| leaf_axis.is_some_and(|axis| axis != dda.exit().axis));
            }
            (CellShape::SeeThroughDoor, _) => {
                visitor.visit_sprite_cell(dda.cell());
                let leaf_axis = leaf_axis(level, dda.cell());
                next_jamb = material
                    .jamb
                    .filter(|_| leaf_axis.is_some_and(|axis| axis != dda.exit().axis));
            }
            (CellShape::Void, _) => break None,
            // A ray that starts inside a wall sees out of it.
            (CellShape::Empty | CellShape::Wall, _) => {}
        }
        let depth = dda.step();
        if depth > MAX_DEPTH {
            break None;
        }
        visitor.crossed(depth);
    };
    RayHit { face, passed_door }
}

/// The axis along which one walks through a door, if it has a wall on either side.
pub fn leaf_axis(level: &RenderLevel, door: Cell) -> Option<usize> {
    let [north, east, south, west] = door
        .neighbours()
        .map(|cell| level.material(cell).shape == CellShape::Wall);
    if east && west {
        Some(1)
    } else if north && south {
        Some(0)
    } else {
        None
    }
}

/// The points, in cells, at which one ray crosses the grid, for showing how DDA works. The ray is
/// the one at `share` (from 0 to 1) of the frame's width. The last point is where it stops.
pub fn ray_steps(level: &RenderLevel, scene: &Scene, share: f32) -> Vec<[f64; 2]> {
    // An odd count, so that the middle ray points straight ahead.
    const COLUMNS: usize = (1 << 16) + 1;
    let projection = Projection::new(scene.camera, COLUMNS, 1, RenderOptions::default());
    let x = (share.clamp(0.0, 1.0) * (COLUMNS - 1) as f32) as usize;
    let mut recorder = DepthRecorder::default();
    let hit = cast(
        level,
        scene,
        &projection,
        projection.cell(),
        x,
        &mut recorder,
    );
    let mut depths = recorder.depths;
    if let Some(face) = hit.face {
        let axis = face.axis();
        let end = (face.plane - projection.position[axis]) / projection.ray(x)[axis];
        depths.retain(|&depth| depth < end - 1e-9);
        depths.push(end);
    }
    depths
        .into_iter()
        .map(|depth| projection.point_at(x, depth))
        .collect()
}

/// Records the depth of each grid line that a ray crosses.
#[derive(Default)]
struct DepthRecorder {
    depths: Vec<f64>,
}

impl RayVisitor for DepthRecorder {
    fn crossed(&mut self, depth: f64) {
        self.depths.push(depth);
    }
}
