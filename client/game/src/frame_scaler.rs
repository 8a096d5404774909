//! Dynamic resolution: a [`FrameScaler`] makes frames smaller until they keep up with the display.

use std::time::Duration;

/// The sizes to choose from, as shares of the window's width and height.
const SCALES: [f32; 6] = [1.0, 0.85, 0.7, 0.58, 0.48, 0.4];
/// How many frames each decision is made on.
const WINDOW: usize = 20;
/// The most work that leaves the browser its own share of a sixtieth of a second.
const MAX_WORK: Duration = Duration::from_millis(11);
/// Frames that are further apart than this are late...
const MAX_INTERVAL: Duration = Duration::from_micros(17_400);
/// ...unless they take no more work than this. It is then the display that is slow, as on a phone that is
/// saving power.
const LIGHT_WORK: Duration = Duration::from_millis(3);
/// A larger size is tried only if it should take no more work than this.
const COMFORTABLE_WORK: Duration = Duration::from_millis(6);
/// How many good windows in a row come before the first such try. It doubles with each step down.
const FIRST_RECOVERY_WINDOWS: u32 = 6;

/// Chooses the size of frames. It steps down after one slow window of frames, and up only after several fast
/// ones. That wait doubles with each step down, so that the size does not oscillate.
pub struct FrameScaler {
    /// An index into [`SCALES`].
    step: usize,
    work: Vec<Duration>,
    intervals: Vec<Duration>,
    good_windows: u32,
    recovery_windows: u32,
}

impl Default for FrameScaler {
    fn default() -> Self {
        Self {
            step: 0,
            work: Vec::new(),
            intervals: Vec::new(),
            good_windows: 0,
            recovery_windows: FIRST_RECOVERY_WINDOWS,
        }
    }
}

impl FrameScaler {
    pub fn scale(&self) -> f32 {
        SCALES[self.step]
    }

    /// Takes the time that a frame took, and the time since the one before began.
    pub fn record(&mut self, work: Duration, interval: Duration) {
        self.work.push(work);
        self.intervals.push(interval);
        if self.work.len() < WINDOW {
            return;
        }
        let work = trimmed_mean(&mut self.work);
        let interval = trimmed_mean(&mut self.intervals);
        if work > MAX_WORK || (interval > MAX_INTERVAL && work > LIGHT_WORK) {
            self.step = (self.step + 1).min(SCALES.len() - 1);
            self.good_windows = 0;
            self.recovery_windows = self
                .recovery_windows
                .saturating_mul(2)
                .min(64 * FIRST_RECOVERY_WINDOWS);
        } else if self.step > 0 {
            let growth = (SCALES[self.step - 1] / self.scale()).powi(2);
            let is_good = work.mul_f32(growth) <= COMFORTABLE_WORK;
            self.good_windows = if is_good { self.good_windows + 1 } else { 0 };
            if self.good_windows == self.recovery_windows {
                self.step -= 1;
                self.good_windows = 0;
            }
        }
    }
}

/// Takes the times, and returns their mean without the longest, which may be a level being loaded.
fn trimmed_mean(times: &mut Vec<Duration>) -> Duration {
    times.sort_unstable();
    times.pop();
    let count = times.len() as u32;
    times.drain(..).sum::<Duration>() / count
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Draws for so many seconds, on a machine that takes `full_ms` for a frame of the full size.
    fn run(scaler: &mut FrameScaler, seconds: u32, full_ms: f32, display_hertz: f32) -> Duration {
        let mut work = Duration::ZERO;
        for _ in 0..60 * seconds {
            work = Duration::from_secs_f32(full_ms * scaler.scale().powi(2) / 1000.0);
            let refreshes = (work.as_secs_f32() * display_hertz).ceil();
            scaler.record(work, Duration::from_secs_f32(refreshes / display_hertz));
        }
        work
    }

    #[test]
    fn a_slow_machine_gets_smaller_frames_until_it_speeds_up() {
        let mut scaler = FrameScaler::default();
        assert!(run(&mut scaler, 2, 30.0, 60.0) <= MAX_WORK);
        assert_eq!(scaler.scale(), 0.58);
        run(&mut scaler, 60, 30.0, 60.0);
        assert_eq!(scaler.scale(), 0.58);
        run(&mut scaler, 60, 2.0, 60.0);
        assert_eq!(scaler.scale(), 1.0);
    }

    #[test]
    fn neither_a_slow_display_nor_one_long_frame_costs_detail() {
        let mut scaler = FrameScaler::default();
        scaler.record(Duration::from_secs(1), Duration::from_secs(1));
        run(&mut scaler, 10, 2.0, 30.0);
        assert_eq!(scaler.scale(), 1.0);
    }
}
