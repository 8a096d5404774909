//! Lobby, countdown, race, results, next map.

use cubrace_core::cub::corridor;
use cubrace_core::protocol::{DisconnectReason, HostCommand, RecordVerdict};
use cubrace_core::sim::Buttons;
use cubrace_core::time::seconds;
use cubrace_game::replica::{ConfirmedEvent, PlayerCommand};
use cubrace_game::session::Pilot;
use cubrace_game::view::RacePhase;
use cubrace_room::RoomSettings;

use crate::bad_link::{FAR, PERFECT};
use crate::rig::{Rig, course, script, settings};

/// A script that is never idle, and never gets any nearer the goal.
const RESTLESS: &str = "999999 back";

fn ticks_from_start_to_results(rig: &mut Rig) -> u64 {
    let start = rig.run_until_racing().tick;
    rig.run_until(|rig| !rig.results.is_empty())
        .tick
        .since(start)
}

fn is_about(ticks: u64, seconds: f64) -> bool {
    (ticks as f64 / 60.0 - seconds).abs() < 0.5
}

#[test]
fn the_lobby_waits_thirty_seconds_from_the_first_ready_racer() {
    let mut rig = Rig::new(&corridor(5), settings(2), 1);
    rig.join(Pilot::Person, PERFECT);
    rig.join(Pilot::Person, PERFECT);
    assert!(matches!(
        rig.run_for(seconds(60)).view(1).phase,
        RacePhase::Lobby {
            starts_in: None,
            ..
        }
    ));
    rig.clients[0].command(PlayerCommand::Ready(true));
    assert!(matches!(
        rig.run_for(seconds(29)).view(1).phase,
        RacePhase::Lobby {
            starts_in: Some(_),
            ..
        }
    ));
    assert_eq!(rig.run_for(seconds(3)).view(1).phase, RacePhase::Racing);
}

#[test]
fn only_the_host_can_hold_start_skip_and_kick() {
    let mut rig = Rig::new(&corridor(500), settings(2), 1);
    let host = rig.join(Pilot::Autopilot, PERFECT);
    let guest = rig.join(Pilot::Autopilot, PERFECT);
    let order = |rig: &mut Rig, from: usize, order| {
        rig.clients[from].command(PlayerCommand::Host(order));
        rig.run_for(seconds(3)).view(host).phase
    };
    assert!(matches!(
        order(&mut rig, host, HostCommand::Hold(true)),
        RacePhase::Lobby { held: true, .. }
    ));
    assert!(matches!(
        order(&mut rig, guest, HostCommand::Start),
        RacePhase::Lobby { .. }
    ));
    assert_eq!(order(&mut rig, host, HostCommand::Start), RacePhase::Racing);
    assert!(matches!(
        order(&mut rig, host, HostCommand::Skip),
        RacePhase::Results(_)
    ));
    let kick = HostCommand::Kick(rig.clients[guest].id.unwrap());
    order(&mut rig, host, kick);
    assert_eq!(
        rig.clients[guest].disconnect_reason(),
        Some(DisconnectReason::Kicked)
    );
}

#[test]
fn finishes_within_one_tick_are_ranked_and_true_ties_share_a_place() {
    let mut rig = Rig::new(&corridor(6), settings(3), 1);
    for steps in ["999 face=93 forward", "999 forward", "999 forward"] {
        rig.join(script(steps), PERFECT);
    }
    rig.run_until_results();
    let [(late, third), (early, first), tied] =
        [0, 1, 2].map(|index| rig.clients[index].finish().unwrap());
    assert_eq!((first, third, tied), (1, 3, (early, 1)));
    assert_eq!(late.to_ticks(), early.to_ticks());
}

#[test]
fn the_rest_get_a_visible_grace_period_and_rank_by_distance_left() {
    let mut rig = Rig::new(&corridor(14), settings(3), 1);
    for steps in ["999 forward", RESTLESS, "30 forward\n999999 left"] {
        rig.join(script(steps), PERFECT);
    }
    let left = rig
        .run_until(|rig| rig.clients[0].finish().is_some())
        .run_for(seconds(2))
        .view(1)
        .time_left;
    assert!((27..29).contains(&left.unwrap().as_secs()));
    let results = rig.run_until_results();
    assert_eq!(
        results
            .standings
            .iter()
            .map(|line| &line.profile.name[6..])
            .collect::<String>(),
        "021"
    );
    assert!(results.standings[1].time.is_none());
}

#[test]
fn after_a_long_race_the_grace_is_half_the_winners_time() {
    let mut rig = Rig::new(&corridor(700), settings(2), 1);
    rig.join(Pilot::Autopilot, PERFECT);
    rig.join(script(RESTLESS), PERFECT);
    assert!(is_about(ticks_from_start_to_results(&mut rig), 150.2));
}

#[test]
fn nobody_waits_for_a_racer_who_is_idle_or_has_given_up() {
    let mut rig = Rig::new(&corridor(14), settings(3), 1);
    rig.join(Pilot::Autopilot, PERFECT);
    rig.join(script("999999"), PERFECT);
    let quitter = rig.join(script(RESTLESS), PERFECT);
    rig.run_until_racing().clients[quitter].command(PlayerCommand::GiveUp);
    assert!(is_about(ticks_from_start_to_results(&mut rig), 20.0));
}

#[test]
fn a_race_that_nobody_finishes_ends_after_five_minutes_but_a_lone_racer_has_no_limit() {
    let mut rig = Rig::new(&corridor(14), settings(2), 1);
    rig.join(script(RESTLESS), PERFECT);
    rig.join(script(RESTLESS), PERFECT);
    assert!(is_about(ticks_from_start_to_results(&mut rig), 300.0));

    let mut rig = Rig::new(&corridor(14), settings(1), 1);
    rig.join(script("999999"), PERFECT);
    assert!(rig.run_for(seconds(400)).results.is_empty());
}

#[test]
fn machines_start_no_grace_and_autopilots_score_nothing_while_a_person_races() {
    let mut rig = Rig::new(
        &corridor(14),
        RoomSettings {
            bots: 2,
            ..settings(4)
        },
        1,
    );
    let person = rig.join(Pilot::Person, PERFECT);
    rig.join(Pilot::Autopilot, PERFECT);
    rig.clients[person].session.replica.controls.buttons = Buttons::BACK;
    assert!(
        rig.run_until_racing()
            .run_for(seconds(60))
            .results
            .is_empty()
    );

    rig.clients[person].session.replica.controls.buttons = Buttons::FORWARD;
    let results = rig.run_until_results();
    assert_eq!(
        results
            .standings
            .iter()
            .map(|line| (line.time.is_some(), line.points))
            .collect::<Vec<_>>(),
        [(true, 0), (true, 7), (true, 4), (true, 2)]
    );
}

#[test]
fn points_add_up_over_a_series_and_then_start_again() {
    let mut rig = Rig::new(
        &corridor(3),
        RoomSettings {
            format: cubrace_core::mode::SeriesFormat {
                races: 2,
                ..Default::default()
            },
            ..settings(2)
        },
        1,
    );
    rig.join(Pilot::Autopilot, PERFECT);
    rig.join(script("999 forward walk"), PERFECT);
    rig.run_until(|rig| rig.results.len() == 3);
    let totals: Vec<Vec<_>> = rig
        .results
        .iter()
        .map(|race| {
            race.standings
                .iter()
                .map(|line| line.total_points)
                .collect()
        })
        .collect();
    assert_eq!(totals, [[6, 3], [12, 6], [6, 3]]);
}

#[test]
fn a_late_joiner_starts_at_once_on_the_races_clock_without_a_correction() {
    let mut rig = Rig::new(&corridor(100), settings(1), 1);
    rig.join(Pilot::Autopilot, PERFECT);
    let late = rig
        .run_until_racing()
        .run_for(seconds(5))
        .join(Pilot::Autopilot, FAR);
    let results = rig.run_until_results();
    let gap = results.standings[1].time.unwrap().0 - results.standings[0].time.unwrap().0;
    assert!((5000..7500).contains(&gap), "{gap}");
    assert_eq!(rig.clients[late].corrections(), 0);
}

#[test]
fn someone_who_is_joining_as_the_map_changes_gets_the_new_one() {
    for ticks_into_joining in 0..40 {
        let mut rig = Rig::new(&corridor(50), settings(1), 1);
        rig.courses.push(course(&corridor(3)));
        let joiner = rig.join(Pilot::Autopilot, FAR);
        rig.run_for(ticks_into_joining)
            .room
            .apply_command(HostCommand::Skip);
        rig.run_until(|rig| {
            rig.clients[joiner].count(|event| matches!(event, ConfirmedEvent::Finish { .. })) == 1
        });
        assert_eq!(rig.clients[joiner].finish_time(), course(&corridor(3)).par);
    }
}

fn total_points(rig: &mut Rig, name: &str) -> u32 {
    let results = rig.run_until_results();
    results
        .standings
        .iter()
        .find(|line| line.profile.name == name)
        .unwrap()
        .total_points
}

#[test]
fn points_follow_the_key_of_a_racer_who_leaves_and_comes_back() {
    let mut rig = Rig::new(&corridor(5), settings(2), 1);
    let rejoin = |rig: &mut Rig| {
        rig.join_as(Pilot::Autopilot, PERFECT, |hello| {
            hello.name = "back".into()
        })
    };
    rig.join(script("30\n999 forward"), FAR);
    let first_visit = rejoin(&mut rig);
    assert_eq!(total_points(&mut rig, "back"), 6);
    rig.clients[first_visit].leave();
    rig.run_until_ended(first_visit);
    let second_visit = rejoin(&mut rig);
    let view = rig.run_for(30).view(second_visit);
    assert_eq!(view.members[&view.welcome.unwrap().id].points, 6);
}

#[test]
fn a_racer_who_leaves_before_the_results_and_comes_back_still_scores() {
    let mut rig = Rig::new(
        &corridor(20),
        RoomSettings {
            grace_ticks: seconds(5),
            ..settings(2)
        },
        1,
    );
    rig.join(script(RESTLESS), PERFECT);
    let hasty = rig.join_as(Pilot::Autopilot, PERFECT, |hello| {
        hello.name = "hasty".into()
    });
    rig.run_until(|rig| rig.clients[hasty].finish().is_some());
    rig.clients[hasty].leave();
    rig.run_until_ended(hasty);
    assert_eq!(total_points(&mut rig, "hasty"), 6);
    let back = rig.join_as(Pilot::Autopilot, PERFECT, |hello| {
        hello.name = "hasty".into()
    });
    let view = rig.run_for(30).view(back);
    assert_eq!(view.members[&view.welcome.unwrap().id].points, 6);
}

#[test]
fn a_racer_gets_a_place_and_a_record_after_more_have_come_and_gone_than_a_replay_holds() {
    let mut rig = Rig::new(
        &corridor(20),
        RoomSettings {
            grace_ticks: seconds(1),
            ..settings(1)
        },
        1,
    );
    let _folder = rig.keep_records();
    rig.join(script(RESTLESS), PERFECT);
    rig.run_until_racing().add_leavers(1100);
    rig.join_as(Pilot::Autopilot, PERFECT, |hello| {
        hello.name = "late".into()
    });
    let winner = &rig.run_until_results().standings[0];
    assert_eq!(
        (winner.profile.name.as_str(), winner.verdict),
        ("late", Some(RecordVerdict::Stored))
    );
}

#[test]
fn names_that_look_alike_are_numbered_and_blank_ones_are_named() {
    let mut rig = Rig::new(&corridor(5), settings(9), 1);
    for name in [
        "Bob",
        "B\u{43e}b",
        "Zo\u{e9}",
        "Zoe\u{301}",
        "\u{3164}",
        "\u{2800}",
    ] {
        rig.join_as(Pilot::Person, PERFECT, |hello| hello.name = name.into());
    }
    let names: Vec<_> = rig.room.guests().map(|guest| guest.profile.name).collect();
    assert_eq!(
        names,
        ["Bob", "B\u{43e}b 2", "Zoé", "Zoé 2", "Racer", "Racer 2"]
    );
}
