//! The renderer's input for one frame: the camera, and the state of whatever changes in a race.

use std::collections::BTreeSet;
use std::sync::Arc;

use cubrace_core::geometry::Cell;
use cubrace_core::map::{CircuitSet, FireSpec, Map, Rgb};
use cubrace_core::sim::{Door, Racer, SLIDE_TICKS, World};
use cubrace_core::time::Tick;

/// The default horizontal field of view, in degrees.
pub const DEFAULT_FOV: f64 = 66.0;

/// One moment of a race, as one camera sees it. The renderer finds in the map whatever stands still
/// (keys, goals, portals, scenery), and the wanderers.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scene {
    pub camera: Camera,
    /// Race time, which drives the animations and the wanderers.
    pub seconds: f64,
    /// The doors that are not shut, sorted by cell, with their gaps from 0 to 1.
    pub doors: Vec<(Cell, f32)>,
    /// The circuits that are on, which say which levers are lit and which portals open.
    pub live_circuits: CircuitSet,
    /// Keys that are gone, and checkpoints that are lit.
    pub collected: Arc<BTreeSet<Cell>>,
    /// How many of a tour's flags have been taken.
    pub flags_taken: u8,
    /// The racers and fireballs.
    pub entities: Vec<Entity>,
}

impl Scene {
    /// The view from the start line, before anything has moved.
    pub fn at_start(map: &Map) -> Self {
        let start = map.start();
        let pose = Pose {
            position: start.cell.centre().in_cells(),
            heading: start.heading.degrees(),
        };
        Self {
            camera: Camera {
                pose,
                fov: DEFAULT_FOV,
            },
            ..Self::default()
        }
    }

    /// Sets the doors and levers. `time` is in ticks, and may lie between two.
    pub fn set_world(&mut self, world: &World, time: f64) {
        let tick = Tick(time as u64);
        let fraction = time.max(0.0).fract() as f32;
        let gap = |door: Door| {
            let before = door.gap(tick) as f32;
            let after = door.gap(tick + 1) as f32;
            (before * (1.0 - fraction) + after * fraction) / SLIDE_TICKS as f32
        };
        self.doors = world
            .doors
            .iter()
            .map(|(cell, door)| (cell, gap(door)))
            .collect();
        self.live_circuits = world.levers.live();
    }

    /// How far a door is open, from 0 (shut) to 1.
    pub fn door_gap(&self, door: Cell) -> f32 {
        self.doors
            .binary_search_by_key(&door, |&(cell, _)| cell)
            .map_or(0.0, |index| self.doors[index].1)
    }

    /// Adds what only this racer sees: what they have collected, and their fireballs. Those are
    /// placed `fraction` of the way through the tick that led to the racer's state.
    pub fn add_racer_state(&mut self, racer: &Racer, fraction: f64) {
        self.collected = racer.extra.collected.clone();
        self.flags_taken = racer.flags;
        for fireball in racer.extra.fireballs.iter() {
            let [x, y] = fireball.position.in_cells();
            let [dx, dy] = fireball.velocity().in_cells();
            let pose = Pose {
                position: [x - dx * (1.0 - fraction), y - dy * (1.0 - fraction)],
                heading: fireball.heading.degrees(),
            };
            let kind = EntityKind::Fireball(fireball.fire);
            self.entities.push(Entity { pose, kind });
        }
    }
}

/// A position on the map and a heading.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pose {
    /// `[x, y]` in cells.
    pub position: [f64; 2],
    /// Degrees clockwise from north.
    pub heading: f64,
}

/// The point of view of a scene.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    pub pose: Pose,
    /// The horizontal field of view, in degrees.
    pub fov: f64,
}

impl Default for Camera {
    fn default() -> Self {
        Self {
            pose: Pose::default(),
            fov: DEFAULT_FOV,
        }
    }
}

/// Something that moves, drawn as a sprite.
#[derive(Clone, Debug, PartialEq)]
pub struct Entity {
    pub pose: Pose,
    pub kind: EntityKind,
}

/// What an entity is, and so how it is drawn.
#[derive(Clone, Debug, PartialEq)]
pub enum EntityKind {
    Racer {
        /// The name that the HUD writes above them.
        name: Arc<str>,
        colour: Rgb,
        /// Whether the running animation plays.
        running: bool,
        /// Whether they are see-through.
        ghost: bool,
    },
    Fireball(FireSpec),
}
