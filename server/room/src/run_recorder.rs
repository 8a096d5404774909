//! Recording one racer's run, within a limit of their own.

use cubrace_core::replay::{RecordedRacer, Recording, SeenCount};
use cubrace_core::sim::Input;
use cubrace_core::time::Tick;

/// However large the field, each racer may have this many changes: over ten minutes of a mouse that
/// never rests.
const MIN_CHANGES_EACH: usize = 40_000;

/// The most changes that each of so many racers may have recorded.
pub(crate) fn change_limit(racers: usize) -> usize {
    (Recording::MAX_CHANGES / racers.max(1)).max(MIN_CHANGES_EACH)
}

/// Records one racer's inputs, until they pass the limit.
#[derive(Clone)]
pub(crate) struct RunRecorder {
    /// The run so far. It is emptied on passing the limit.
    pub run: RecordedRacer,
    pub is_complete: bool,
}

impl RunRecorder {
    pub fn new(run: RecordedRacer) -> Self {
        Self {
            run,
            is_complete: true,
        }
    }

    /// Records the input of one tick, and how many spans it was simulated with.
    pub fn record(&mut self, tick: Tick, input: Input, spans: u16, limit: usize) {
        if !self.is_complete {
            return;
        }
        self.run.track.push(Some(input));
        if spans > self.run.seen.last().map_or(0, |last| last.spans) {
            let tick = tick.0 as u32;
            self.run.seen.push(SeenCount { tick, spans });
        }
        if self.run.change_count() > limit {
            self.run = RecordedRacer::new(self.run.profile.clone(), Default::default());
            self.is_complete = false;
        }
    }

    pub fn record_absence(&mut self, ticks: u64) {
        if self.is_complete {
            self.run.track.push_absence(ticks);
        }
    }
}

#[cfg(test)]
mod tests {
    use cubrace_core::geometry::Heading;
    use cubrace_core::map::Rgb;
    use cubrace_core::standings::{DriverKind, RacerProfile};

    use super::*;

    #[test]
    fn in_a_full_room_ten_minutes_of_a_restless_mouse_are_kept_and_more_are_let_go() {
        let profile = RacerProfile {
            name: "restless".into(),
            colour: Rgb::WHITE,
            driver: DriverKind::Person,
        };
        let mut recorder = RunRecorder::new(RecordedRacer::new(profile, Default::default()));
        for tick in 0..50_000_u64 {
            let input = Input::standing(Heading((tick * tick) as u16));
            recorder.record(Tick(tick), input, (tick / 60) as u16, change_limit(1024));
            assert!(recorder.is_complete || tick > 36_000);
        }
        assert!(!recorder.is_complete && recorder.run.change_count() == 0);
    }
}
