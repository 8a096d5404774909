//! The daily maze, which is the same for everyone on one [`UtcDate`].
//!
//! Records are kept by course, so a date must give the same maze in every release. That is why it follows
//! from the date alone, and no par time has a say in it.

use cubrace_core::maze::{MazeSize, MazeSpec};

use crate::bundle::AssetBundle;
use crate::{
    LoadError, LoadIssue, LoadOptions, LoadedMap, MapRef, NoImageFiles, UtcDate, load_map,
};

/// The `MAP` that means today's maze.
pub const DAILY: &str = "daily";
/// The seed to which a date's digits are added. It is far above the seeds of fresh mazes, so none of
/// those is ever a daily maze.
const BASE_SEED: u64 = 1 << 40;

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
    let spec = MazeSpec {
        seed: BASE_SEED + date.digits(),
        size: MazeSize::DEFAULT,
        keys: None,
    };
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
