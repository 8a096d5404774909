//! Who is ranked in a series, which races count, and a series across a restart.

use cubrace_core::cub::corridor;
use cubrace_core::mode::{GameMode, SeriesFormat};
use cubrace_core::protocol::{HostCommand, RaceResults};
use cubrace_core::standings::DriverKind;
use cubrace_core::time::seconds;
use cubrace_game::session::Pilot;
use cubrace_room::RoomSettings;

use crate::bad_link::PERFECT;
use crate::rig::{Rig, script, settings};

/// Someone who stands for so many ticks before they run.
fn hesitating(ticks: u32) -> Pilot {
    script(&format!("{ticks}\n600 forward"))
}

fn table(results: &RaceResults) -> Vec<(&str, u32)> {
    let standings = results.series.standings.iter();
    standings
        .map(|standing| (&*standing.profile.name, standing.points))
        .collect()
}

fn drivers(results: &RaceResults) -> Vec<DriverKind> {
    results
        .series
        .standings
        .iter()
        .map(|standing| standing.profile.driver)
        .collect()
}

fn run_races(rig: &mut Rig, count: usize) -> &RaceResults {
    rig.run_until(|rig| rig.results.len() == count)
        .results
        .last()
        .unwrap()
}

#[test]
fn bots_score_against_someone_alone_and_autopilots_against_nobody() {
    let mut rig = Rig::new(
        &corridor(6),
        RoomSettings {
            bots: 2,
            ..settings(4)
        },
        1,
    );
    rig.join_as_person("one", hesitating(300), PERFECT);
    rig.join(Pilot::Autopilot, PERFECT);
    let alone = run_races(&mut rig, 1);
    assert_eq!(
        drivers(alone),
        [DriverKind::Bot, DriverKind::Bot, DriverKind::Person]
    );
    assert!(
        table(alone)
            .iter()
            .all(|&(name, points)| points > 0 && !name.starts_with("Bot"))
    );

    rig.join_as_person("two", hesitating(1), PERFECT);
    assert_eq!(drivers(run_races(&mut rig, 2)), [DriverKind::Person; 2]);
}

#[test]
fn a_person_who_joins_the_autopilots_knockout_begins_one_for_people() {
    let format = SeriesFormat::new(GameMode::Knockout);
    let mut rig = Rig::new(
        &corridor(6),
        RoomSettings {
            format,
            ..settings(4)
        },
        1,
    );
    for ticks in [1, 10, 20, 30] {
        rig.join(hesitating(ticks), PERFECT);
    }
    assert_eq!(run_races(&mut rig, 1).series.standings.len(), 4);
    rig.join_as_person("one", hesitating(40), PERFECT);
    assert_eq!(table(run_races(&mut rig, 2)), [("one", 1)]);
}

#[test]
fn a_race_that_is_ended_before_any_finish_does_not_count() {
    let format = SeriesFormat::new(GameMode::Knockout);
    let mut rig = Rig::new(
        &corridor(30),
        RoomSettings {
            format,
            ..settings(2)
        },
        1,
    );
    rig.join_as_person("quick", hesitating(1), PERFECT);
    rig.join_as_person("slow", hesitating(60), PERFECT);
    rig.run_until_racing()
        .run_for(seconds(2))
        .room
        .apply_command(HostCommand::Skip);
    let skipped = run_races(&mut rig, 1);
    assert!(!skipped.counts && !skipped.series.is_final);
    let raced = run_races(&mut rig, 2);
    assert_eq!(
        (raced.series.progress.race, raced.series.is_final),
        (1, true)
    );
}

#[test]
fn after_a_podium_or_the_hosts_order_everyone_starts_from_zero() {
    let format = SeriesFormat {
        races: 2,
        ..SeriesFormat::default()
    };
    let mut rig = Rig::new(
        &corridor(6),
        RoomSettings {
            format,
            ..settings(2)
        },
        1,
    );
    rig.join_as_person("quick", hesitating(1), PERFECT);
    rig.join_as_person("slow", hesitating(30), PERFECT);
    assert_eq!(table(run_races(&mut rig, 2)), [("quick", 12), ("slow", 6)]);
    assert_eq!(table(run_races(&mut rig, 3)), [("quick", 6), ("slow", 3)]);

    rig.room
        .apply_command(HostCommand::NewSeries(SeriesFormat::new(
            GameMode::Knockout,
        )));
    assert_eq!(table(run_races(&mut rig, 4)), [("quick", 1), ("slow", 0)]);
}

#[test]
fn a_knockout_goes_on_after_a_restart_and_waits_for_those_who_are_slow_to_return() {
    let settings = RoomSettings {
        format: SeriesFormat::new(GameMode::Knockout),
        ..settings(1)
    };
    let mut rig = Rig::new(&corridor(6), settings, 1);
    let _folder = rig.keep_records();
    for (name, ticks) in [("third", 40), ("second", 20), ("first", 1)] {
        rig.join_as_person(name, hesitating(ticks), PERFECT);
    }
    run_races(&mut rig, 1);

    rig.restart_server(settings);
    for index in 0..3 {
        rig.end_outage(index);
        rig.run_for(seconds(if index < 2 { 8 } else { 0 }));
    }
    let last = run_races(&mut rig, 2);
    assert!(last.series.is_final);
    assert_eq!(table(last), [("first", 2), ("second", 1), ("third", 0)]);
}

#[test]
fn a_server_that_is_restarted_in_another_mode_begins_afresh() {
    let mut rig = Rig::new(&corridor(6), settings(1), 1);
    let _folder = rig.keep_records();
    rig.join_as_person("one", hesitating(1), PERFECT);
    run_races(&mut rig, 1);
    rig.restart_server(RoomSettings {
        format: SeriesFormat::new(GameMode::Knockout),
        ..settings(1)
    });
    rig.end_outage(0);
    let progress = run_races(&mut rig, 2).series.progress;
    assert_eq!(
        (progress.format.mode, progress.race),
        (GameMode::Knockout, 1)
    );
}
