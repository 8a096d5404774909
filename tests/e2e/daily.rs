//! The daily maze.

use std::time::UNIX_EPOCH;

use cubrace::BUNDLE;
use cubrace_assets::{LoadOptions, UtcDate};
use cubrace_native::maps;

use crate::programs::Sandbox;

/// A day's records are kept under its course, so these must never change.
#[test]
fn each_date_keeps_its_course() {
    let courses = ["2027-01-02", "2027-01-03", "2028-02-29"].map(|date| {
        let source = &maps::expand(format!("daily:{date}").as_ref(), &BUNDLE).unwrap()[0];
        let loaded = maps::load(source, &LoadOptions::default(), &BUNDLE).unwrap();
        assert_eq!(loaded.name, format!("Daily {date}"));
        format!("{:.16}", loaded.level.map().course_hash())
    });
    assert_eq!(
        courses,
        ["4a69d7ccdfe10452", "f2688b6d26d28eb0", "f6349e044338e409"]
    );
}

#[test]
fn todays_maze_is_raced_and_has_records_of_its_own() {
    let today = || UtcDate::from_unix_time(UNIX_EPOCH.elapsed().unwrap().as_secs());
    let sandbox = Sandbox::new();
    let before = today();
    let checked = sandbox.server("check daily --json").end().json();
    let is_checked = |date: &UtcDate| checked[0]["name"] == format!("Daily {date}");
    let date = [before, today()].into_iter().find(is_checked).unwrap();
    let path = &format!("daily:{date}");

    let race = sandbox.solo(&format!("{path} --autopilot --races 1")).end();
    assert_eq!(race.event("finish")["time_ms"], checked[0]["par_ms"]);
    let records = |map: &str| {
        sandbox
            .server(&format!("records {map} --json"))
            .end()
            .json()
    };
    assert_eq!(records(path)[0]["map"], race.event("map")["name"]);
    assert!(records("daily:1999-12-31").is_empty());
}

#[test]
fn a_date_that_does_not_exist_is_refused() {
    let refusal = Sandbox::new().solo("daily:2027-02-30").end();
    refusal.assert_refused(&["needs a date", "daily:2027-01-31"]);
}
