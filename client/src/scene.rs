//! A [`Scene`] is one moment of a race as one camera sees it: all that the renderer is told.

use std::collections::BTreeSet;
use std::sync::Arc;

use cubrace_shared::geometry::Cell;
use cubrace_shared::map::{Circuits, Map, Rgb};

/// The horizontal field of view, in degrees.
pub const DEFAULT_FOV: f64 = 66.0;

/// Whatever stands still (keys, goals, portals, sprites), and the wanderers, the renderer finds in the map.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scene {
    pub camera: Camera,
    /// Race time, which drives the animations and the wanderers.
    pub seconds: f64,
    /// The doors that are not shut, sorted by cell, with their gaps from 0 to 1.
    pub doors: Vec<(Cell, f32)>,
    /// Says which levers are lit and which portals open.
    pub live_circuits: Circuits,
    /// Keys that are gone, and checkpoints that are lit.
    pub collected: Arc<BTreeSet<Cell>>,
    pub figures: Vec<Figure>,
}

impl Scene {
    /// The view from the start line, before anything has moved.
    pub fn at_start(map: &Map) -> Self {
        let start = map.start();
        let pose = Pose { position: start.cell.centre().in_cells(), heading: start.heading.degrees() };
        Self { camera: Camera { pose, fov: DEFAULT_FOV }, ..Self::default() }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pose {
    /// `[x, y]` in cells.
    pub position: [f64; 2],
    /// Degrees clockwise from north.
    pub heading: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    pub pose: Pose,
    pub fov: f64,
}

impl Default for Camera {
    fn default() -> Self {
        Self { pose: Pose::default(), fov: DEFAULT_FOV }
    }
}

/// Something that moves.
#[derive(Clone, Debug, PartialEq)]
pub struct Figure {
    pub pose: Pose,
    pub kind: FigureKind,
}

#[derive(Clone, Debug, PartialEq)]
pub enum FigureKind {
    /// The HUD writes the name above. A ghost is see-through.
    Racer {
        name: Arc<str>,
        colour: Rgb,
        running: bool,
        ghost: bool,
    },
    Fireball {
        harmless: bool,
    },
}
