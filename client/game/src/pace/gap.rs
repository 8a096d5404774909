//! The live gap to a ghost: how long ago it was where the player is now.
//!
//! This is map matching. In each tick the player is matched to the cheapest of the ghost's samples that are
//! near, in sight, and at the same stage of the course. Where the ghost passed more than once, the cost favours
//! the pass that the player was on, and then the one that runs their way. With no match the gap is held.

use cubrace_core::geometry::{CELL, Point};
use cubrace_core::map::{Map, TileKind};
use cubrace_core::time::TICKS_PER_SECOND;

use super::{GhostRun, RunSample};

/// How far from the ghost's line the player still counts as on it: across a large room.
const MAX_DISTANCE: i32 = 4 * CELL;
/// The costs of a match, on top of its distance in cells: of each tick that it is from the one expected, up to
/// a limit, and of running the other way.
const COST_PER_TICK: f64 = 0.004;
const MAX_TIME_COST: f64 = 1.0;
const REVERSE_COST: f64 = 0.5;
/// The share of each new measurement in the running mean, which so settles in about half a second.
const SMOOTHING: f64 = 0.1;
/// The displayed gap changes once in this many ticks, so that it can be read.
const TICKS_PER_READING: u64 = 12;

/// How the player stands against the ghost.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GhostGap {
    /// The milliseconds behind, or ahead if negative.
    pub millis: i64,
    /// Whether the player is on the ghost's route. If not, the gap is the one with which they left it.
    pub is_on_line: bool,
}

pub(super) struct GapEstimator {
    pub shown: GhostGap,
    /// The latest measurement and the running mean, in ticks.
    measured: f64,
    smoothed: f64,
    last_position: Option<Point>,
}

impl Default for GapEstimator {
    fn default() -> Self {
        Self {
            shown: GhostGap {
                millis: 0,
                is_on_line: true,
            },
            measured: 0.0,
            smoothed: 0.0,
            last_position: None,
        }
    }
}

impl GapEstimator {
    pub fn observe(&mut self, map: &Map, ghost: &GhostRun, tick: u64, own: RunSample) {
        let step = own.position - self.last_position.unwrap_or(own.position);
        self.last_position = Some(own.position);
        let now = tick as f64;
        let matched = match_tick(map, ghost, own, step, now - self.measured);
        self.measured = match matched {
            Some(ghost_tick) => now - ghost_tick,
            // On any route, the player is behind by at least the time since the ghost finished.
            None => self.measured.max(now - ghost.samples.len() as f64),
        };
        self.smoothed += SMOOTHING * (self.measured - self.smoothed);
        if tick.is_multiple_of(TICKS_PER_READING) {
            self.shown = GhostGap {
                millis: (self.smoothed * 1000.0 / TICKS_PER_SECOND as f64) as i64,
                is_on_line: matched.is_some(),
            };
        }
    }
}

/// The tick, with its fraction, at which the ghost was level with `own`, who has just moved by `step`.
fn match_tick(
    map: &Map,
    ghost: &GhostRun,
    own: RunSample,
    step: Point,
    expected: f64,
) -> Option<f64> {
    let mut matched = None;
    let mut least_cost = f64::INFINITY;
    let mut previous = ghost.samples.first()?.state.position;
    for (tick, sample) in ghost.samples.iter().enumerate() {
        let position = sample.state.position;
        let ghost_step = position - previous;
        previous = position;
        let offset = own.position - position;
        if !offset.is_shorter_than(MAX_DISTANCE) || !sample.is_same_stage(own) {
            continue;
        }
        let mut cost = (offset.length_squared() as f64).sqrt() / f64::from(CELL)
            + (COST_PER_TICK * (tick as f64 - expected).abs()).min(MAX_TIME_COST);
        if step.dot(ghost_step) < 0 {
            cost += REVERSE_COST;
        }
        if cost < least_cost && is_in_sight(map, own.position, position) {
            let along = offset.dot(ghost_step) as f64 / ghost_step.length_squared().max(1) as f64;
            matched = Some(tick as f64 + along.clamp(-0.5, 0.5));
            least_cost = cost;
        }
    }
    matched
}

/// Whether no wall lies between two points, nor a door that neither is in.
fn is_in_sight(map: &Map, from: Point, to: Point) -> bool {
    from.cells_crossed_to(to).all(|cell| match map.kind(cell) {
        TileKind::Wall | TileKind::Void => false,
        TileKind::Door(_) => cell == from.cell() || cell == to.cell(),
        _ => true,
    })
}
