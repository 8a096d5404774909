//! A playout buffer: where a racer is shown to the others.
//!
//! Inputs come in bursts, and after an outage in a large one. So the poses that they give are
//! buffered, and played out evenly. On a clean link that keeps to the tick that all rivals are shown
//! at. A racer whose inputs are late waits, and then catches up along the way that they really went.

use std::collections::VecDeque;

use cubrace_core::geometry::{Heading, Point};
use cubrace_core::protocol::{MAX_CATCH_UP_SPEED, RIVAL_DELAY_TICKS};
use cubrace_core::sim::{Body, MAX_SPEED, TOP_SPEED};
use cubrace_core::time::Tick;

/// The parts of a tick that the playout position is counted in. Each tick that is buffered beyond
/// [`RESERVE_TICKS`] adds one to the speed, so a backlog shrinks by two thirds in half a second.
const SUBTICKS: u64 = 32;
/// What is kept in the buffer, to last until the next packet.
const RESERVE_TICKS: u64 = RIVAL_DELAY_TICKS + 1;

/// One racer's buffered poses, and the position in them that is being shown.
pub(crate) struct Playout {
    /// A pose for each tick from `tick` on. It is never empty.
    poses: VecDeque<(Point, Heading)>,
    tick: Tick,
    /// How far past `tick` the racer is shown.
    subticks: u64,
}

impl Playout {
    pub fn starting_at(tick: Tick, body: &Body) -> Self {
        Self {
            poses: [(body.position, body.heading)].into(),
            tick,
            subticks: 0,
        }
    }

    /// Adds the racer's pose after their next tick.
    pub fn push(&mut self, body: &Body) {
        self.poses.push_back((body.position, body.heading));
    }

    /// Plays on for one tick of the race's clock, but not past `limit`.
    pub fn advance(&mut self, limit: Tick) {
        let buffered = self.poses.len() as u64 - 1;
        let backlog = buffered.saturating_sub(RESERVE_TICKS);
        let speed = (SUBTICKS + backlog).min(MAX_CATCH_UP_SPEED * SUBTICKS);
        let available = buffered.min(limit.since(self.tick));
        let position = (self.subticks + speed).min(available * SUBTICKS);
        self.poses.drain(..(position / SUBTICKS) as usize);
        self.tick += position / SUBTICKS;
        self.subticks = position % SUBTICKS;
    }

    /// The race tick that the racer is shown at.
    pub fn tick(&self) -> Tick {
        self.tick
    }

    /// Whether every pose has been played.
    pub fn is_drained(&self) -> bool {
        self.poses.len() == 1
    }

    pub fn pose(&self) -> (Point, Heading) {
        let (position, heading) = self.poses[0];
        let step = match self.poses.get(1) {
            Some(&(next, _)) if self.subticks > 0 => next - position,
            _ => return (position, heading),
        };
        // A longer step is a portal or a respawn.
        if !step.is_shorter_than(MAX_SPEED + TOP_SPEED) {
            return (position, heading);
        }
        let part = step.scaled(self.subticks as i32, SUBTICKS as i32);
        (position + part, heading)
    }
}
