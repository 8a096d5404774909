use serde::{Deserialize, Serialize};

/// A whole number from `LEAST` to `MOST`. It is checked as it is read, so a fault has a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "i64")]
pub struct Bounded<const LEAST: i64, const MOST: i64>(i64);

impl<const LEAST: i64, const MOST: i64> Bounded<LEAST, MOST> {
    pub fn nearest(value: i64) -> Self {
        Self(value.clamp(LEAST, MOST))
    }

    pub const fn get(self) -> i64 {
        self.0
    }

    /// The value taken as a percentage.
    pub fn factor(self) -> f32 {
        self.0 as f32 / 100.0
    }
}

impl<const LEAST: i64, const MOST: i64> TryFrom<i64> for Bounded<LEAST, MOST> {
    type Error = String;

    fn try_from(value: i64) -> Result<Self, String> {
        let fits = (LEAST..=MOST).contains(&value);
        fits.then_some(Self(value)).ok_or_else(|| format!("{value} is not from {LEAST} to {MOST}"))
    }
}
