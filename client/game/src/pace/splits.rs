//! Splits at each quarter of the way, on any map.
//!
//! A split is taken when the distance still to run first falls to what the solver's route has left at that
//! quarter. So every route passes every split, and a course's splits are the same for every run and ghost.

use cubrace_core::geometry::Point;
use cubrace_core::map::{KeySet, Map, TileKind};
use cubrace_core::solver::{DistanceField, Route, StepAction};
use cubrace_core::time::{Millis, Tick};

use super::RunSample;

/// Where the splits are, in percent of the route.
const PERCENTS: [usize; 3] = [25, 50, 75];
/// The most cells of a map with splits. A larger one would take a guest too long to solve.
const MAX_CELLS: usize = 512 * 512;

/// The time at a share of the way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Split {
    /// How much of the way it is. 100 is the finish.
    pub percent: usize,
    pub time: Millis,
    /// Where the racer was.
    pub position: Point,
    pub ghost_time: Option<Millis>,
}

impl Split {
    /// The milliseconds behind the ghost, or ahead if negative.
    pub fn gap(self) -> Option<i64> {
        Some(self.time.0 as i64 - self.ghost_time?.0 as i64)
    }
}

/// Where a course's splits are taken.
pub struct SplitGates {
    distances: DistanceField,
    /// The distance left at each split. None where the route has no room for it.
    distances_left: [Option<u32>; PERCENTS.len()],
}

impl SplitGates {
    /// Whether a map is small enough to have splits.
    pub fn supports(map: &Map) -> bool {
        map.parts().cells.len() <= MAX_CELLS
    }

    pub fn new(map: &Map, route: &Route) -> Option<Self> {
        if !Self::supports(map) {
            return None;
        }
        let distances = DistanceField::new(map, route);
        let mut distances_left = [None; PERCENTS.len()];
        let mut next = 0;
        let mut least = u32::MAX;
        let mut keys = KeySet::EMPTY;
        let mut flags = 0;
        for (index, step) in route.steps().iter().enumerate() {
            if let (StepAction::TakeKey, TileKind::Key(colour)) = (step.action, map.kind(step.cell))
            {
                keys = keys.with(colour);
            }
            flags += u8::from(step.action == StepAction::TakeFlag);
            // On the way to a lever the distance grows, and a split waits until it has been made up.
            let left = distances.distance_left(map, step.cell, keys, flags);
            if (1..least).contains(&left)
                && let Some(percent) = PERCENTS.get(next)
                && 100 * index >= percent * route.steps().len()
            {
                distances_left[next] = Some(left);
                next += 1;
            }
            least = least.min(left);
        }
        Some(Self {
            distances,
            distances_left,
        })
    }
}

/// One run's splits so far.
#[derive(Default)]
pub(super) struct SplitTimer {
    taken: [Option<(Millis, Point)>; PERCENTS.len()],
    /// The least distance that has been left. None before the first tick.
    least_left: Option<u32>,
}

impl SplitTimer {
    /// Takes the splits that this tick has passed. A run that is first seen past a split, as after a page
    /// is reloaded, has no time for it.
    pub fn observe(&mut self, map: &Map, gates: &SplitGates, tick: u64, sample: RunSample) {
        let cell = sample.position.cell();
        let left = gates
            .distances
            .distance_left(map, cell, sample.keys, sample.flags);
        let before = self.least_left.unwrap_or(left);
        for (taken, gate) in self.taken.iter_mut().zip(gates.distances_left) {
            if gate.is_some_and(|gate| (left..before).contains(&gate)) {
                *taken = Some((Millis::from_tick(Tick(tick)), sample.position));
            }
        }
        self.least_left = Some(before.min(left));
    }

    pub fn splits(&self, ghost: Option<&Self>) -> impl DoubleEndedIterator<Item = Split> {
        (0..PERCENTS.len()).filter_map(move |index| {
            let (time, position) = self.taken[index]?;
            Some(Split {
                percent: PERCENTS[index],
                time,
                position,
                ghost_time: ghost.and_then(|ghost| Some(ghost.taken[index]?.0)),
            })
        })
    }
}
