//! Lag costs no time.

use std::collections::HashSet;

use cubrace_core::cub::corridor;
use cubrace_core::protocol::Snapshot;
use cubrace_core::sim::RaceEvent;
use cubrace_core::time::seconds;
use cubrace_game::replica::ConfirmedEvent;
use cubrace_game::session::Pilot;
use cubrace_game::view::FeedbackEvent;
use cubrace_room::RoomSettings;

use crate::bad_link::{AWFUL, FAR, PERFECT, Quality};
use crate::rig::{Rig, course, script, settings};

/// About twenty seconds of corners, with a key and two doors.
pub const WINDING: &str = "
    1111111111111111111111
    1E000000100000001000K1
    1111111010111110101111
    1000000010100010100001
    1011111110101010111101
    1000000000101000000001
    1111111111101111111111
    100000000D000000000001
    1011111111111111111111
    10000000000000000D00G1
    1111111111111111111111";

/// Boost, ice and mud, none of which can be avoided, with corners, a key and a door.
pub const SURFACES: &str = "
    TILE b boost 1,1,1
    TILE i ice 2,2,2
    TILE m mud 3,3,3
    1111111111111111111111111111
    1E0bb0000000000000iiiiiiiii1
    100bb0000000000000iiiiiiiiK1
    111111111111111111111111iii1
    1000mmm000000iiiiiiibb000001
    1000mmm000000iiiiiiibb000001
    1001111111111111111111111111
    100bbbbbb000000D0iiiiibbb0G1
    1111111111111111111111111111";

fn against_a_rival(map: &str, pilot: Pilot, quality: Quality, seed: u64) -> Rig {
    let mut rig = Rig::new(map, settings(2), seed);
    rig.join(pilot, quality);
    rig.join(script("99999"), PERFECT);
    rig.run_until(|rig| rig.clients[0].finish().is_some());
    rig
}

#[test]
fn delay_loss_jitter_and_repeats_cost_no_time_and_cause_no_correction() {
    for map in [WINDING, SURFACES] {
        let par = course(map).par;
        assert!(par.is_some());
        for seed in 0..30 {
            for quality in [FAR, AWFUL] {
                let racer = &against_a_rival(map, Pilot::Autopilot, quality, seed).clients[0];
                assert_eq!(
                    (racer.finish_time(), racer.corrections()),
                    (par, 0),
                    "seed {seed}"
                );
            }
        }
    }
}

#[test]
fn with_no_countdown_the_slowest_link_starts_late_and_still_ties() {
    let mut rig = Rig::new(
        &corridor(20),
        RoomSettings {
            countdown_ticks: 0,
            ..settings(2)
        },
        1,
    );
    rig.join(Pilot::Autopilot, PERFECT);
    rig.join(
        Pilot::Autopilot,
        Quality {
            round_trip_ms: 600,
            ..FAR
        },
    );
    let results = rig.run_until_results();
    assert_eq!(
        results
            .standings
            .iter()
            .map(|line| (line.place, line.time))
            .collect::<Vec<_>>(),
        [(1, rig.room.course().par); 2]
    );
}

#[test]
fn portals_levers_and_dodged_fire_cause_no_correction_at_150_ms_each_way() {
    let map = "TILE ! lever (
               TILE ( portal )
               TILE ) portal (
               TILE = firepit west
               TILE h firepit homing
               11111111111111111111111111
               1E00!0000(1111111111111111
               11111111111111111111111111
               100000000000000000h0000001
               1)000000000000000000000G=1
               10000000000000000000000001
               11111111111111111111111111";
    let rig = against_a_rival(
        map,
        Pilot::Autopilot,
        Quality {
            round_trip_ms: 300,
            ..PERFECT
        },
        1,
    );
    let racer = &rig.clients[0];
    assert_eq!(
        (racer.finish_time(), racer.corrections()),
        (rig.room.course().par, 0)
    );
    assert_eq!(
        racer.count(|event| matches!(event, ConfirmedEvent::Lever(_) | ConfirmedEvent::Portal(_))),
        2
    );
    assert_eq!(
        racer.count(|event| matches!(event, ConfirmedEvent::Hit(_))),
        0
    );
}

#[test]
fn a_racer_keeps_place_and_keys_across_an_outage_longer_than_the_window_and_hears_of_each_thing_once()
 {
    let mut rig = Rig::new(WINDING, settings(2), 1);
    rig.join(Pilot::Autopilot, FAR);
    rig.join(script("99999"), PERFECT);
    rig.run_until(|rig| rig.clients[0].keys() == 1).set_quality(
        0,
        Quality {
            loss_percent: 100,
            ..FAR
        },
    );
    rig.run_for(seconds(5)).start_outage(0);
    rig.run_for(seconds(10)).set_quality(0, FAR);
    rig.end_outage(0);

    let results = rig.run_until_results();
    let lost = results.standings[0].time.unwrap().0 - rig.room.course().par.unwrap().0;
    assert!(
        (15_000..17_000).contains(&lost),
        "the outage cost {lost} ms"
    );
    assert_eq!(
        rig.clients[0].count(|event| matches!(
            event,
            ConfirmedEvent::Joined { .. } | ConfirmedEvent::Start { .. } | ConfirmedEvent::Key(_)
        )),
        3
    );
}

#[test]
fn a_place_is_given_up_after_thirty_seconds() {
    let mut rig = Rig::new(&corridor(400), settings(2), 1);
    rig.join(Pilot::Autopilot, PERFECT);
    rig.join(Pilot::Autopilot, PERFECT);
    rig.run_until_racing().start_outage(0);
    assert_eq!(rig.run_for(seconds(29)).room.guests().count(), 2);
    assert_eq!(rig.run_for(seconds(2)).room.guests().count(), 1);
}

#[test]
fn fireballs_are_foreseen_again_after_a_return_from_past_the_window() {
    let map = "TILE h firepit homing
               1111111111111111111111
               1E000000000000000000h1
               100000000000000000000G1
               11111111111111111111111";
    let mut rig = Rig::new(map, settings(1), 1);
    rig.join(script("99999"), PERFECT);
    rig.run_until_racing().run_for(seconds(4));
    let late = rig.join(
        script("99999"),
        Quality {
            round_trip_ms: 200,
            ..PERFECT
        },
    );
    rig.run_until(|rig| rig.clients[late].is_racing())
        .run_for(seconds(3))
        .start_outage(late);
    // The fireballs wait while their racer is away, which the client cannot foresee.
    rig.run_for(seconds(14)).end_outage(late);
    rig.run_for(seconds(1)).clients[late]
        .session
        .replica
        .take_feedback();
    let hits_before = rig.clients[late].count(|event| matches!(event, ConfirmedEvent::Hit(_)));

    rig.run_until(|rig| rig.clients[late].is_racing());
    let mut was_foreseen = false;
    while rig.clients[late].count(|event| matches!(event, ConfirmedEvent::Hit(_))) == hits_before {
        let feedback = rig.clients[late].session.replica.take_feedback();
        was_foreseen |= feedback
            .iter()
            .any(|event| matches!(event, FeedbackEvent::Own(RaceEvent::Hit(_))));
        rig.run_for(1);
    }
    assert!(was_foreseen);
}

#[test]
fn a_full_race_with_long_names_fits_its_packets_and_shows_each_racer_the_nearest() {
    let mut rig = Rig::new(&corridor(12), settings(256), 1);
    for _ in 0..256 {
        rig.join_as(
            Pilot::Autopilot,
            Quality {
                round_trip_ms: 100,
                ..PERFECT
            },
            |hello| hello.name = "𝔐".repeat(40),
        );
    }
    assert_eq!(
        rig.run_until_racing()
            .run_for(seconds(1))
            .view(7)
            .scene
            .entities
            .len(),
        Snapshot::MAX_RIVALS
    );
    let results = rig.run_until_results();
    let names: HashSet<_> = results
        .standings
        .iter()
        .map(|line| &line.profile.name)
        .collect();
    assert_eq!(names.len(), 256);
    assert!(results.standings.iter().all(|line| line.place == 1));
}
