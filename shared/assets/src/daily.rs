//! The daily maze, which is the same for everyone on one [`UtcDate`].
//!
//! Records are kept by course, so a date must give the same maze in every release. That is why it follows
//! from the date alone, and no par time has a say in it.

use std::fmt;

use cubrace_core::maze::{MazeSize, MazeSpec};

use crate::bundle::AssetBundle;
use crate::{LoadError, LoadIssue, LoadOptions, LoadedMap, MapRef, NoImageFiles, load_map};

/// The `MAP` that means today's maze.
pub const DAILY: &str = "daily";
/// A date's digits are added to this. It is far above the seeds of fresh mazes, so none gives a day away.
const BASE_SEED: u64 = 1 << 40;
const SECONDS_PER_DAY: u64 = 86_400;
const FIRST_YEAR: u16 = 1970;
const LAST_YEAR: u16 = 9999;

/// A day of the Gregorian calendar in UTC, from 1970 to 9999. It prints as `2027-01-31`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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

    fn parse(text: &str) -> Option<Self> {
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

    fn maze(self) -> MazeSpec {
        let [year, month, day] = [self.year, self.month, self.day].map(u64::from);
        MazeSpec {
            seed: BASE_SEED + year * 10_000 + month * 100 + day,
            size: MazeSize::DEFAULT,
            keys: None,
        }
    }
}

impl fmt::Display for UtcDate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}-{:02}-{:02}", self.year, self.month, self.day)
    }
}

/// Parses `daily` or `daily:YYYY-MM-DD`. Gives None for any other name.
pub fn parse_daily_name(name: &str, today: UtcDate) -> Result<Option<MapRef>, LoadIssue> {
    let date = match name.split_once(':') {
        None if name == DAILY => today,
        Some((DAILY, date)) => UtcDate::parse(date).ok_or(LoadIssue::DailyDate)?,
        _ => return Ok(None),
    };
    Ok(Some(MapRef::Daily(date)))
}

/// Generates a date's maze, and loads it under a name that has the date and not the seed.
pub(crate) fn load_daily(
    date: UtcDate,
    options: &LoadOptions,
    bundle: &AssetBundle,
) -> Result<LoadedMap, LoadError> {
    let spec = date.maze();
    let maze = spec.generate().text;
    let text = maze.replace(&spec.to_string(), &format!("Daily {date}"));
    let origin = MapRef::Daily(date);
    load_map(&origin, text.as_bytes(), &mut NoImageFiles, options, bundle)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn named(name: &str, unix_time: u64) -> Result<String, LoadIssue> {
        let map = parse_daily_name(name, UtcDate::from_unix_time(unix_time))?;
        Ok(map.map_or(String::new(), |map| map.to_string()))
    }

    #[test]
    fn the_day_changes_at_midnight_in_utc() {
        for (unix_time, expected) in [
            (0, "daily:1970-01-01"),
            (951_782_400, "daily:2000-02-29"),
            (1_798_761_599, "daily:2026-12-31"),
            (1_798_761_600, "daily:2027-01-01"),
            (4_107_542_400, "daily:2100-03-01"),
            (u64::MAX, "daily:9999-12-31"),
        ] {
            assert_eq!(named("daily", unix_time).unwrap(), expected);
            assert_eq!(named(expected, 12_345).unwrap(), expected);
        }
    }

    #[test]
    fn a_date_that_does_not_exist_is_refused_and_other_names_are_left_alone() {
        for date in [
            "",
            "today",
            "2027-02-29",
            "2027-13-01",
            "2027-1-0",
            "1969-12-31",
            "2027-01-02-03",
        ] {
            assert!(named(&format!("daily:{date}"), 0).is_err(), "{date}");
        }
        for name in ["daily.cub", "./daily", "maze:7"] {
            assert_eq!(named(name, 0).unwrap(), "");
        }
    }
}
