//! [`UtcDate`], a calendar date.

use std::fmt;

const SECONDS_PER_DAY: u64 = 86_400;
const FIRST_YEAR: u16 = 1970;
const LAST_YEAR: u16 = 9999;

/// A day of the Gregorian calendar in UTC, from 1970 to 9999. It prints as `2027-01-31`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct UtcDate {
    year: u16,
    month: u16,
    day: u16,
}

impl UtcDate {
    const FIRST: Self = Self {
        year: FIRST_YEAR,
        month: 1,
        day: 1,
    };

    /// The date at so many seconds of Unix time, or else the last that there is.
    pub fn from_unix_time(seconds: u64) -> Self {
        let mut days = seconds / SECONDS_PER_DAY;
        let mut date = Self::FIRST;
        while days >= date.days_in_month().into()
            && let Some(next) = date.next_month()
        {
            days -= u64::from(date.days_in_month());
            date = next;
        }
        date.day = (days + 1).min(date.days_in_month().into()) as u16;
        date
    }

    /// Parses `YYYY-MM-DD`. None if there is no such date.
    pub(crate) fn parse(text: &str) -> Option<Self> {
        let mut numbers = text.splitn(3, '-').map(|number| number.parse().ok());
        let date = Self {
            year: numbers.next()??,
            month: numbers.next()??,
            day: numbers.next()??,
        };
        let exists = (FIRST_YEAR..=LAST_YEAR).contains(&date.year)
            && (1..=12).contains(&date.month)
            && (1..=date.days_in_month()).contains(&date.day);
        exists.then_some(date)
    }

    /// The date as the number `YYYYMMDD`.
    pub(crate) fn digits(self) -> u64 {
        u64::from(self.year) * 10_000 + u64::from(self.month) * 100 + u64::from(self.day)
    }

    fn next_month(self) -> Option<Self> {
        let next = Self {
            year: self.year + self.month / 12,
            month: self.month % 12 + 1,
            day: 1,
        };
        (next.year <= LAST_YEAR).then_some(next)
    }

    fn days_in_month(self) -> u16 {
        let is_every = |years| self.year.is_multiple_of(years);
        match self.month {
            2 if is_every(4) && (!is_every(100) || is_every(400)) => 29,
            2 => 28,
            4 | 6 | 9 | 11 => 30,
            _ => 31,
        }
    }
}

impl fmt::Display for UtcDate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}-{:02}-{:02}", self.year, self.month, self.day)
    }
}
