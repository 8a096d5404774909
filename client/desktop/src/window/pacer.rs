//! The [`FramePacer`] says when the next frame is due, because softbuffer has no vsync to wait for.

use std::time::{Duration, Instant};

/// The frames a second for a display that does not say its rate.
const DEFAULT_RATE: f64 = 60.0;
/// The lowest plausible rate. No real display is so slow, but virtual ones report 0.
const MIN_RATE: f64 = 20.0;

pub struct FramePacer {
    /// The display's frames a second.
    display_rate: f64,
    /// When the last frame was scheduled for.
    last_frame: Instant,
}

impl FramePacer {
    pub fn new(now: Instant) -> Self {
        Self {
            display_rate: DEFAULT_RATE,
            last_frame: now,
        }
    }

    pub fn set_display_rate(&mut self, millihertz: Option<u32>) {
        let rate = f64::from(millihertz.unwrap_or(0)) / 1000.0;
        self.display_rate = if rate >= MIN_RATE { rate } else { DEFAULT_RATE };
    }

    /// When the next frame is due. `cap` is in frames a second, and `idle_time` is how long the game
    /// can go without one.
    pub fn due(&self, cap: Option<i64>, idle_time: Duration) -> Instant {
        self.last_frame + self.interval(cap).max(idle_time)
    }

    /// Notes that a frame begins. One that is a little late keeps to the schedule. After a stall the
    /// schedule starts afresh, with no rush to catch up.
    pub fn begin_frame(&mut self, cap: Option<i64>, now: Instant) {
        let interval = self.interval(cap);
        let scheduled = self.last_frame + interval;
        self.last_frame = if now < scheduled + interval {
            scheduled
        } else {
            now
        };
    }

    fn interval(&self, cap: Option<i64>) -> Duration {
        let rate = cap.map_or(self.display_rate, |cap| cap as f64);
        Duration::from_secs_f64(1.0 / rate)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// With every wake 2 ms late, after a stall of a minute.
    fn frames_in_a_second(display: Option<u32>, cap: Option<i64>) -> usize {
        let mut pacer = FramePacer::new(Instant::now());
        let start = pacer.last_frame + Duration::from_secs(60);
        pacer.set_display_rate(display);
        pacer.begin_frame(cap, start);
        let frames = std::iter::repeat_with(|| {
            let now = pacer.due(cap, Duration::ZERO) + Duration::from_millis(2);
            pacer.begin_frame(cap, now);
            now
        });
        frames
            .take_while(|&now| now < start + Duration::from_millis(1004))
            .count()
    }

    #[test]
    fn frames_keep_to_the_cap_or_else_the_display() {
        assert_eq!(frames_in_a_second(Some(144_000), None), 144);
        assert_eq!(frames_in_a_second(Some(144_000), Some(30)), 30);
        assert_eq!(frames_in_a_second(Some(0), None), 60);
    }
}
