//! Game time: the [`Tick`] that the simulation counts in, and the [`Millis`] that people read.

use std::fmt;
use std::ops::{Add, AddAssign};
use std::time::Duration;

use serde::{Deserialize, Serialize};

/// The simulation's rate: one step for each frame of an ordinary display.
pub const TICKS_PER_SECOND: u64 = 60;

/// The number of ticks in `count` seconds.
pub const fn seconds(count: u64) -> u64 {
    count * TICKS_PER_SECOND
}

/// Converts a duration to ticks, rounding up.
pub fn duration_to_ticks(duration: Duration) -> u64 {
    (duration.as_nanos() * u128::from(TICKS_PER_SECOND)).div_ceil(1_000_000_000) as u64
}

/// Converts ticks to a duration. It is zero if `ticks` is negative, not a number, or too large.
pub fn ticks_to_duration(ticks: f64) -> Duration {
    Duration::try_from_secs_f64(ticks / TICKS_PER_SECOND as f64).unwrap_or_default()
}

/// A count of steps since a race started, or since a room opened. At 64 bits it never wraps.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct Tick(pub u64);

impl Tick {
    /// The number of ticks since `earlier`, or zero if that is in fact later.
    pub const fn since(self, earlier: Self) -> u64 {
        self.0.saturating_sub(earlier.0)
    }

    /// The tick that is `ticks` earlier, or tick zero.
    pub const fn saturating_sub(self, ticks: u64) -> Self {
        Self(self.0.saturating_sub(ticks))
    }

    /// Whether a real clock could have reached it. Check any tick from a peer: addition saturates, so
    /// a loop that counts on from near the end of the range would never end.
    pub const fn is_plausible(self) -> bool {
        /// Over five hundred years.
        const MAX_TICKS: u64 = 1 << 40;
        self.0 <= MAX_TICKS
    }

    pub fn as_seconds(self) -> f64 {
        self.0 as f64 / TICKS_PER_SECOND as f64
    }
}

impl Add<u64> for Tick {
    type Output = Self;

    /// Saturates, because ticks also come from peers and files.
    fn add(self, ticks: u64) -> Self {
        Self(self.0.saturating_add(ticks))
    }
}

impl AddAssign<u64> for Tick {
    fn add_assign(&mut self, ticks: u64) {
        *self = *self + ticks;
    }
}

/// A race time in milliseconds. It prints as `1:02.345`.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct Millis(pub u64);

impl Millis {
    /// The time at which `tick` begins.
    pub const fn from_tick(tick: Tick) -> Self {
        Self::from_subtick(tick, 0)
    }

    /// The time `thousandths` of the way from `tick` to the next.
    pub const fn from_subtick(tick: Tick, thousandths: u64) -> Self {
        Self(tick.0.saturating_mul(1000).saturating_add(thousandths) / TICKS_PER_SECOND)
    }

    /// The time in ticks, rounded up.
    pub fn to_ticks(self) -> u64 {
        duration_to_ticks(Duration::from_millis(self.0))
    }
}

impl fmt::Display for Millis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let minutes = self.0 / 60_000;
        let seconds = self.0 / 1000 % 60;
        let millis = self.0 % 1000;
        write!(f, "{minutes}:{seconds:02}.{millis:03}")
    }
}
