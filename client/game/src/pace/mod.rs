//! How a run is going: its racing line, its splits, and its gap to a ghost.
//!
//! A [`RunTracker`] is shown the player's racer after each predicted tick. None of this affects a time.

#[cfg(test)]
mod bundled_tests;
mod gap;
mod ghost_run;
mod replay_ghost;
mod splits;
#[cfg(test)]
pub(crate) mod tests;

use std::sync::Arc;

use cubrace_core::geometry::{Heading, Point};
use cubrace_core::map::{CircuitSet, KeySet, Map};
use cubrace_core::replay::{PathBuilder, RacerPath};
use cubrace_core::sim::{Racer, World};
use cubrace_core::time::Millis;

pub use gap::GhostGap;
pub use ghost_run::GhostRun;
pub use replay_ghost::{GhostError, ReplayGhost, course_of};
pub use splits::{Split, SplitGates};

use gap::GapEstimator;
use splits::SplitTimer;

/// What is kept of a racer in one tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct RunSample {
    position: Point,
    heading: Heading,
    keys: KeySet,
    flags: u8,
    live_circuits: CircuitSet,
}

impl RunSample {
    fn of(racer: &Racer, world: &World) -> Self {
        Self {
            position: racer.body.position,
            heading: racer.body.heading,
            keys: racer.keys,
            flags: racer.flags,
            live_circuits: world.levers.live(),
        }
    }
}

/// The player's run, as the results show it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct RunReport {
    /// The splits that were reached, and then the finish.
    pub splits: Vec<Split>,
    pub path: RacerPath,
    /// The name and the path of the ghost that it was run against.
    pub ghost: Option<(Arc<str>, RacerPath)>,
}

/// Follows one run of the player's.
pub struct RunTracker {
    /// None for a map that has no splits.
    gates: Option<Arc<SplitGates>>,
    timer: SplitTimer,
    path: PathBuilder,
    ghost: Option<ChasedGhost>,
    finish: Option<(Millis, Point)>,
}

struct ChasedGhost {
    run: Arc<GhostRun>,
    timer: SplitTimer,
    gap: GapEstimator,
}

impl RunTracker {
    pub fn new(gates: Option<Arc<SplitGates>>) -> Self {
        Self {
            gates,
            timer: SplitTimer::default(),
            path: PathBuilder::new(RacerPath::MAX_POINTS),
            ghost: None,
            finish: None,
        }
    }

    /// A tracker for another try on the same course, with no ghost yet.
    pub fn for_next_try(&self) -> Self {
        Self::new(self.gates.clone())
    }

    pub fn ghost(&self) -> Option<&Arc<GhostRun>> {
        Some(&self.ghost.as_ref()?.run)
    }

    /// Measures the run against this ghost from now on.
    pub fn set_ghost(&mut self, map: &Map, run: Option<Arc<GhostRun>>) {
        if self.ghost().map(Arc::as_ptr) == run.as_ref().map(Arc::as_ptr) {
            return;
        }
        self.ghost = run.map(|run| {
            let mut timer = SplitTimer::default();
            if let Some(gates) = &self.gates {
                for (tick, sample) in (0..).zip(&run.samples) {
                    timer.observe(map, gates, tick, sample.state);
                }
            }
            ChasedGhost {
                run,
                timer,
                gap: GapEstimator::default(),
            }
        });
    }

    /// Takes in the racer as a tick has left them.
    pub fn observe(&mut self, map: &Map, racer: &Racer, world: &World) {
        if self.finish.is_some() {
            return;
        }
        let sample = RunSample::of(racer, world);
        let tick = world.tick.0;
        self.path.add(sample.position);
        if let Some(gates) = &self.gates {
            self.timer.observe(map, gates, tick, sample);
        }
        if let Some(ghost) = &mut self.ghost {
            ghost.gap.observe(map, &ghost.run, tick, sample);
        }
        self.finish = racer.finish_time.map(|time| (time, sample.position));
    }

    pub fn finish_time(&self) -> Option<Millis> {
        Some(self.finish?.0)
    }

    /// The gap to the ghost as it is to be shown. At the finish it is exact.
    pub fn gap(&self) -> Option<GhostGap> {
        let ghost = self.ghost.as_ref()?;
        Some(match self.finish_time() {
            Some(time) => GhostGap {
                millis: time.0 as i64 - ghost.run.time().0 as i64,
                is_on_line: true,
            },
            None => ghost.gap.shown,
        })
    }

    /// The splits so far, without the finish.
    pub fn splits(&self) -> impl DoubleEndedIterator<Item = Split> {
        self.timer
            .splits(self.ghost.as_ref().map(|ghost| &ghost.timer))
    }

    pub fn report(&self) -> RunReport {
        let ghost = self.ghost();
        let finish = self.finish.map(|(time, position)| Split {
            percent: 100,
            time,
            position,
            ghost_time: ghost.map(|ghost| ghost.time()),
        });
        RunReport {
            splits: self.splits().chain(finish).collect(),
            path: self.path.path.clone(),
            ghost: ghost.map(|ghost| (ghost.name.clone(), ghost.path())),
        }
    }
}
