//! What a server measures of itself, for `server status` and `/metrics`.

use std::collections::VecDeque;
use std::time::Duration;

use cubrace_core::time::{TICKS_PER_SECOND, seconds};
use cubrace_room::RoomEvent;
use parking_lot::Mutex;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};

/// A tick is late if the next was due before it began.
const LATE_THRESHOLD: Duration = Duration::from_nanos(1_000_000_000 / TICKS_PER_SECOND);
/// A minute of one room.
const RECENT_TICKS: usize = seconds(60) as usize;

/// Counters and timings over all rooms.
pub struct Metrics {
    pub tick_seconds: Histogram,
    pub late_ticks: Counter,
    pub joins: Counter,
    pub races: Counter,
    pub finishes: Counter,
    pub failed_rooms: Counter,
    recent_ticks: Mutex<VecDeque<Duration>>,
}

impl Default for Metrics {
    fn default() -> Self {
        Self {
            tick_seconds: Histogram::new(exponential_buckets(0.000_125, 2.0, 10)),
            late_ticks: Counter::default(),
            joins: Counter::default(),
            races: Counter::default(),
            finishes: Counter::default(),
            failed_rooms: Counter::default(),
            recent_ticks: Mutex::default(),
        }
    }
}

impl Metrics {
    pub(super) fn note_tick(&self, began_late_by: Duration, took: Duration) {
        self.tick_seconds.observe(took.as_secs_f64());
        self.late_ticks
            .inc_by(u64::from(began_late_by > LATE_THRESHOLD));
        let mut recent = self.recent_ticks.lock();
        if recent.len() == RECENT_TICKS {
            recent.pop_front();
        }
        recent.push_back(took);
    }

    pub(super) fn note_event(&self, event: &RoomEvent) {
        match event {
            RoomEvent::Join(_) => {
                self.joins.inc();
            }
            RoomEvent::Results { results, .. } => {
                self.races.inc();
                self.finishes
                    .inc_by(results.standings.iter().flat_map(|line| line.time).count() as u64);
            }
            RoomEvent::Leave(_) | RoomEvent::Start { .. } | RoomEvent::Series(_) => {}
        }
    }

    /// The 99th percentile of the work of recent ticks.
    pub fn tick_p99(&self) -> Duration {
        let mut recent = Vec::from(self.recent_ticks.lock().clone());
        recent.sort_unstable();
        recent
            .get(recent.len() * 99 / 100)
            .copied()
            .unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn late_ticks_are_counted_for_ever_and_slow_ones_for_a_minute() {
        let metrics = Metrics::default();
        let millis = Duration::from_millis;
        (0..100).for_each(|tick| metrics.note_tick(millis(tick), millis(9)));
        assert_eq!(
            (metrics.late_ticks.get(), metrics.tick_p99()),
            (83, millis(9))
        );
        (0..RECENT_TICKS).for_each(|_| metrics.note_tick(millis(0), millis(1)));
        assert_eq!(
            (metrics.late_ticks.get(), metrics.tick_p99()),
            (83, millis(1))
        );
    }
}
