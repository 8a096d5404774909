//! Levers. Stepping on one makes its circuit live for a while, which opens portals for everyone.

use serde::{Deserialize, Serialize};

use crate::geometry::Cell;
use crate::map::{Circuit, CircuitSet, limits};
use crate::time::{Tick, seconds};

/// How long a circuit stays live after one of its levers is pulled.
pub const LEVER_SECONDS: u64 = 13;
/// [`LEVER_SECONDS`] in ticks.
pub const LEVER_TICKS: u64 = seconds(LEVER_SECONDS);

/// The lever that last made a circuit live.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Lever {
    pub cell: Cell,
    /// The first tick at which the circuit is no longer live.
    pub until: Tick,
}

/// The state of every circuit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Levers {
    /// Indexed by circuit.
    pulled: [Option<Lever>; limits::MAX_CIRCUITS as usize],
    /// The live circuits as of the end of the last tick, so that the order in which racers move
    /// cannot matter.
    live: CircuitSet,
}

impl Levers {
    /// The circuits whose portals are open in this tick.
    pub fn live(&self) -> CircuitSet {
        self.live
    }

    /// Each circuit that has been pulled and has not run out, with its lever.
    pub fn iter(&self) -> impl Iterator<Item = (Circuit, Lever)> {
        (0..)
            .map(Circuit)
            .zip(self.pulled)
            .filter_map(|(circuit, lever)| Some((circuit, lever?)))
    }

    /// Starts or restarts a circuit's timer. It takes effect on the next tick.
    pub(super) fn pull(&mut self, circuit: Circuit, cell: Cell, now: Tick) {
        self.pulled[usize::from(circuit.0)] = Some(Lever {
            cell,
            until: now + 1 + LEVER_TICKS,
        });
    }

    /// Applies a rival's pull from the earlier tick `from`. It never shortens the circuit's timer.
    pub(super) fn pull_since(&mut self, circuit: Circuit, cell: Cell, from: Tick, now: Tick) {
        let own = self.pulled[usize::from(circuit.0)];
        if own.map_or(now, |lever| lever.until) < from + 1 + LEVER_TICKS {
            self.pull(circuit, cell, from);
            self.live = self.live.with(circuit);
        }
    }

    /// The lever that was last pulled in this tick, if any.
    pub(super) fn pulled_at(&self, tick: Tick) -> Option<Cell> {
        let mut levers = self.pulled.iter().flatten();
        let lever = levers.find(|lever| lever.until == tick + 1 + LEVER_TICKS)?;
        Some(lever.cell)
    }

    /// Makes this tick's pulls live, and forgets the levers that have run out.
    pub(super) fn end_tick(&mut self, now: Tick) {
        *self = self.iter().filter(|(_, lever)| now < lever.until).collect();
    }
}

impl FromIterator<(Circuit, Lever)> for Levers {
    fn from_iter<I: IntoIterator<Item = (Circuit, Lever)>>(pulled: I) -> Self {
        let mut levers = Self::default();
        for (circuit, lever) in pulled {
            levers.pulled[usize::from(circuit.0)] = Some(lever);
            levers.live = levers.live.with(circuit);
        }
        levers
    }
}
