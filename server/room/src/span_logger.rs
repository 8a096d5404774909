//! Which door openings and lever pulls are logged as spans, for rivals to share.

use std::collections::BTreeSet;

use cubrace_core::geometry::Cell;
use cubrace_core::sim::{Span, SpanLog};
use cubrace_core::time::{Tick, seconds};

/// A span that starts less than this after another at the same cell adds too little to be logged.
const MIN_GAIN_TICKS: u64 = seconds(1) / 2;

/// Keeps a race's [`SpanLog`] short, so that a thousand presses at one door make a few entries.
#[derive(Default)]
pub(crate) struct SpanLogger {
    pub log: SpanLog,
    /// The cell and the first tick of each span in the log.
    starts: BTreeSet<(Cell, Tick)>,
}

impl SpanLogger {
    /// Logs a span, unless one that is logged all but covers it, or the log is at a limit. The racer's
    /// own door opens either way.
    pub fn offer(&mut self, span: Span) {
        let earliest = span.from.saturating_sub(MIN_GAIN_TICKS - 1);
        let mut covering = self
            .starts
            .range((span.cell, earliest)..=(span.cell, span.from));
        if covering.next().is_none() && self.log.append(span) {
            self.starts.insert((span.cell, span.from));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn logged(presses: impl IntoIterator<Item = (i32, u64)>) -> Vec<u64> {
        let mut logger = SpanLogger::default();
        for (x, tick) in presses {
            logger.offer(Span {
                cell: Cell::new(x, 1),
                from: Tick(tick),
                racer: 0,
                logged_at: Tick(2000),
            });
        }
        logger.log.spans().iter().map(|span| span.from.0).collect()
    }

    #[test]
    fn a_press_is_logged_if_it_is_earlier_or_adds_half_a_second() {
        let presses = [100, 100, 129, 130, 99, 115].map(|tick| (1, tick));
        assert_eq!(logged(presses), [100, 130, 99]);
        assert_eq!(logged((0..1000).map(|racer| (1, racer / 10))).len(), 4);
    }

    #[test]
    fn a_flood_of_presses_at_different_doors_is_cut_off() {
        assert_eq!(logged((0..1000).map(|door| (door, 5))).len(), 128);
    }
}
