//! A racer's movement: acceleration towards the input, then a step that slides along walls.
//!
//! The surface under the racer's centre sets how fast they can go, and how quickly that changes.

use serde::{Deserialize, Serialize};

use super::{Buttons, Input, collision};
use crate::geometry::{CELL, Cell, Heading, Point};
use crate::map::{SpawnPoint, Surface};
use crate::time::{TICKS_PER_SECOND, seconds};

/// The radius of a racer's circle.
pub const RADIUS: i32 = CELL / 4;
/// A racer's top speed without boost, in cells a second.
pub const CELLS_PER_SECOND: i32 = 7;
/// A racer's top speed without boost, as the step taken in one tick. It is under half the radius,
/// so nothing can tunnel.
pub const TOP_SPEED: i32 = CELLS_PER_SECOND * CELL / TICKS_PER_SECOND as i32;
/// What a full boost adds to the top speed.
pub const FULL_BOOST: u16 = TOP_SPEED as u16;
/// The highest speed of all, which a full boost gives.
pub const MAX_SPEED: i32 = TOP_SPEED + FULL_BOOST as i32;
/// The top speed in mud: three cells a second.
pub const MUD_SPEED: i32 = 3 * TOP_SPEED / CELLS_PER_SECOND;
/// By how much rounding may leave a speed above its limit, with room to spare.
pub(super) const SPEED_TOLERANCE: i32 = 16;
/// The ticks in which the top speed is reached, or lost: brisk, but not a jerk.
const TICKS_TO_TOP_SPEED: i32 = 7;
/// The same on ice, with a button held.
const TICKS_TO_TOP_SPEED_ON_ICE: i32 = 32;
/// The ticks in which a racer who holds no button slides to a stop on ice.
const TICKS_TO_STOP_ON_ICE: i32 = seconds(3) as i32;
/// The boost that is lost each tick, so that a full one lasts two seconds.
const BOOST_FADE: u16 = FULL_BOOST.div_ceil(seconds(2) as u16);

/// A racer as a moving circle.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Body {
    pub position: Point,
    /// The step taken each tick.
    pub velocity: Point,
    pub heading: Heading,
    /// What is added to the top speed, up to [`FULL_BOOST`].
    pub boost: u16,
}

/// How a racer with some boost moves on a surface, or on plain floor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Handling {
    /// The speed of a run.
    pub top_speed: i32,
    /// The most that the velocity changes in a tick while a button is held.
    pub acceleration: i32,
    /// The same while none is.
    pub friction: i32,
    /// The boost that is lost in a tick.
    pub boost_fade: u16,
}

impl Handling {
    pub const fn new(surface: Option<Surface>, boost: u16) -> Self {
        let top_speed = TOP_SPEED + boost as i32;
        let acceleration = top_speed / TICKS_TO_TOP_SPEED + 1;
        let floor = Self {
            top_speed,
            acceleration,
            friction: acceleration,
            boost_fade: BOOST_FADE,
        };
        match surface {
            None | Some(Surface::Boost) => floor,
            Some(Surface::Ice) => Self {
                top_speed,
                acceleration: top_speed / TICKS_TO_TOP_SPEED_ON_ICE,
                friction: TOP_SPEED / TICKS_TO_STOP_ON_ICE,
                boost_fade: BOOST_FADE / 4,
            },
            Some(Surface::Mud) => Self {
                top_speed: MUD_SPEED,
                boost_fade: FULL_BOOST,
                ..floor
            },
        }
    }
}

impl Body {
    /// A body at rest in the centre of a spawn point's cell.
    pub const fn standing(at: SpawnPoint) -> Self {
        Self {
            position: at.cell.centre(),
            velocity: Point::ZERO,
            heading: at.heading,
            boost: 0,
        }
    }

    /// Takes the input's heading, and moves the velocity towards what its buttons ask for.
    pub(super) fn accelerate(&mut self, input: Input, surface: Option<Surface>) {
        self.heading = input.heading;
        let handling = Handling::new(surface, self.boost);
        self.boost = self.boost.saturating_sub(handling.boost_fade);
        let speed = if input.buttons.has(Buttons::WALK) {
            handling.top_speed / 2
        } else {
            handling.top_speed
        };
        let (target_velocity, max_change) = match input.buttons.bearing() {
            Some(turn) => (
                self.heading.turned(turn).vector(speed),
                handling.acceleration,
            ),
            None => (Point::ZERO, handling.friction),
        };
        self.velocity += (target_velocity - self.velocity).clamp_length(max_change);
    }

    /// How many parts this tick's step is taken in, so that none is longer than [`TOP_SPEED`].
    pub(super) const fn substeps(&self) -> i32 {
        if self.velocity.is_shorter_than(TOP_SPEED + SPEED_TOLERANCE) {
            1
        } else {
            2
        }
    }

    /// Takes one of the tick's `substeps`, and keeps only the speed that runs along whatever was in
    /// the way. Returns whether anything was.
    pub(super) fn move_and_slide(
        &mut self,
        substeps: i32,
        is_solid: impl Fn(Cell) -> bool,
    ) -> bool {
        let from = self.position;
        let unhindered = from + self.velocity.scaled(1, substeps);
        self.position = collision::depenetrate(unhindered, is_solid);
        let step = (self.position - from).clamp_length(TOP_SPEED + 1);
        self.velocity = step.scaled(substeps, 1);
        !(self.position - unhindered).is_shorter_than(collision::TOLERANCE)
    }
}
