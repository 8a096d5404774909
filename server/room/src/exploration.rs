//! Where racers have been in this round, which is all of the map that the board may show.

use std::collections::HashSet;

use cubrace_core::geometry::Cell;

use crate::race::ServerRace;

/// The field is looked at once in so many ticks. Nobody gets from one cell past the next in that time.
const SAMPLE_INTERVAL_TICKS: u64 = 4;

/// The cells that racers have entered.
#[derive(Default)]
pub(crate) struct Exploration {
    /// In the order in which they were first entered.
    pub cells: Vec<Cell>,
    known: HashSet<Cell>,
}

impl Exploration {
    pub fn update(&mut self, race: &ServerRace) {
        if !race.clock.0.is_multiple_of(SAMPLE_INTERVAL_TICKS) {
            return;
        }
        for slot in race.slots.iter().filter(|slot| slot.is_visible()) {
            let cell = slot.playout.pose().0.cell();
            if self.known.insert(cell) {
                self.cells.push(cell);
            }
        }
    }
}
