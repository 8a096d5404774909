//! An outage within the window costs no time, and a place waits for those who are behind.

use cubrace_core::cub::corridor;
use cubrace_core::sim::WINDOW_TICKS;
use cubrace_core::time::seconds;
use cubrace_game::session::Pilot;
use cubrace_game::view::PlayerRole;
use cubrace_room::RoomSettings;

use crate::bad_link::{AWFUL, FAR, PERFECT, Quality};
use crate::lag::{SURFACES, WINDING};
use crate::rig::{Rig, script, settings};

const ONCE: u64 = u64::MAX;

/// Two racers in the first moments of a race, of whom the first is about to lose their link.
fn with_outage(
    map: &str,
    pilots: [Pilot; 2],
    after_ms: u64,
    length_ms: u64,
    grace_ticks: u64,
) -> Rig {
    let mut rig = Rig::new(
        map,
        RoomSettings {
            grace_ticks,
            ..settings(2)
        },
        1,
    );
    for pilot in pilots {
        rig.join(pilot, PERFECT);
    }
    let now = rig.run_until_racing().now().as_millis() as u64;
    rig.set_quality(0, PERFECT.with_outages(now + after_ms, length_ms, ONCE));
    rig
}

#[test]
fn repeated_outages_cost_nothing_wherever_they_fall() {
    for (map, length_ms, period_ms) in [
        (WINDING, 2000, 7000),
        (WINDING, 4000, 9000),
        (WINDING, 5000, 13_000),
        (SURFACES, 4000, 9000),
    ] {
        for (seed, first_at_ms) in (0..).zip((100..period_ms).step_by(450)) {
            let quality: Quality = [PERFECT, FAR, AWFUL][seed as usize % 3];
            let mut rig = Rig::new(map, settings(2), seed);
            rig.join(
                Pilot::Autopilot,
                quality.with_outages(first_at_ms, length_ms, period_ms),
            );
            rig.join(Pilot::Autopilot, PERFECT);
            let results = rig.run_until_results();
            let par = rig.room.course().par;
            for (line, client) in results.standings.iter().zip(&rig.clients) {
                assert_eq!(
                    (line.time, line.place, client.corrections()),
                    (par, 1, 0),
                    "{length_ms} ms from {first_at_ms}"
                );
            }
        }
    }
}

#[test]
fn a_reconnect_inside_the_window_loses_nothing() {
    let rig = &mut with_outage(
        WINDING,
        [Pilot::Autopilot, Pilot::Autopilot],
        1000,
        11_000,
        seconds(30),
    );
    rig.run_until_results();
    assert_eq!(rig.clients[0].session.stats.connections_lost, 1);
    assert_eq!(rig.clients[0].finish_time(), rig.room.course().par);
}

#[test]
fn a_place_is_provisional_until_a_faster_racer_is_heard_from_even_past_the_grace_period() {
    let pilots = [Pilot::Autopilot, script("10\n999 forward")];
    let mut rig = with_outage(&corridor(14), pilots, 500, 4500, seconds(1));
    let role = rig.run_for(seconds(4)).view(1).role;
    assert!(matches!(role, PlayerRole::Finished { place: None, .. }));
    rig.run_until_results();
    assert_eq!(
        [0, 1].map(|index| rig.clients[index].finish().unwrap().1),
        [1, 2]
    );
}

#[test]
fn a_place_waits_no_longer_than_the_window() {
    let pilots = [Pilot::Autopilot, Pilot::Autopilot];
    let mut rig = with_outage(&corridor(14), pilots, 500, 25_000, seconds(30));
    let start = rig.tick;
    let waited = rig
        .run_until(|rig| rig.clients[1].finish().is_some())
        .tick
        .since(start);
    assert!((WINDOW_TICKS..WINDOW_TICKS + seconds(1)).contains(&waited));
}

#[test]
fn the_clock_of_a_racer_in_an_outage_never_stops() {
    let pilots = [Pilot::Autopilot, Pilot::Autopilot];
    let mut rig = with_outage(&corridor(200), pilots, 500, 9000, seconds(30));
    rig.run_for(seconds(9));
    let [cut_off, direct] = [0, 1].map(|index| rig.view(index));
    assert!(cut_off.clock.0.abs_diff(direct.clock.0) < 50);
    let x = |view: &cubrace_game::view::RaceView| view.scene.camera.pose.position[0];
    assert!((x(&cut_off) - x(&direct)).abs() < 0.5);
}

#[test]
fn a_rival_who_returns_from_an_outage_catches_up_along_their_way_without_a_jump() {
    let boosted = format!("TILE 0 boost 1,1,1\n{}", corridor(200));
    for (map, speed) in [(corridor(200), 7.0), (boosted, 14.0)] {
        let pilots = [Pilot::Autopilot, script("9999")];
        let mut rig = with_outage(&map, pilots, 1000, 5000, seconds(30));
        let xs: Vec<f64> = (0..seconds(11))
            .map(|_| rig.run_for(1).view(1).scene.entities[0].pose.position[0])
            .collect();
        for pace in xs.windows(2).map(|pair| (pair[1] - pair[0]) * 60.0) {
            assert!(
                (-0.5..speed * 22.0 / 7.0).contains(&pace),
                "{pace} cells a second"
            );
        }
        let behind = rig.view(0).scene.camera.pose.position[0] - xs[xs.len() - 1];
        assert!(behind < speed / 4.0, "{behind} cells behind");
    }
}

#[test]
fn a_lasting_rise_in_delay_never_makes_the_players_clock_jump() {
    let mut rig = Rig::new(&corridor(200), settings(2), 1);
    rig.join(Pilot::Autopilot, PERFECT);
    rig.join(Pilot::Autopilot, PERFECT);
    rig.run_until_racing().run_for(seconds(1)).clients[0]
        .transport
        .up
        .quality
        .round_trip_ms = 3000;
    let clocks: Vec<u64> = (0..seconds(15))
        .map(|_| rig.run_for(1).view(0).clock.0)
        .collect();
    assert!(
        clocks
            .windows(2)
            .all(|pair| (16..=18).contains(&(pair[1] - pair[0])))
    );
}

#[test]
fn a_finish_that_is_heard_of_after_the_time_limit_counts_and_does_not_reopen_the_race() {
    let pilots = [script("17700\n999 forward"), script("999999 back")];
    let mut rig = with_outage(&corridor(14), pilots, 295_000, 10_000, seconds(30));
    let results = rig.run_until_results();
    assert!(results.standings[0].time.is_some());
    assert_eq!(rig.races[0].recording.length.0, seconds(300));
}
