//! Getting a level to a client.

use std::time::Duration;

use cubrace_core::cub::corridor;
use cubrace_core::protocol::HostCommand;
use cubrace_core::time::seconds;
use cubrace_game::session::{Pilot, SessionEnd};
use cubrace_game::view::RacePhase;

use crate::bad_link::{FAR, PERFECT};
use crate::rig::{Rig, named_course, settings};

fn one_racer() -> Rig {
    let mut rig = Rig::new(&corridor(5), settings(1), 1);
    rig.join(Pilot::Autopilot, FAR);
    rig
}

fn level_bytes(rig: &Rig) -> usize {
    rig.room.course().package.bytes().len()
}

fn run_until_downloading(rig: &mut Rig) {
    rig.run_until(|rig| rig.clients[0].session.status.download_progress.is_some());
}

#[test]
fn a_damaged_download_is_tried_again() {
    let mut rig = one_racer();
    rig.clients[0].transport.downloads_to_damage = 2;
    rig.run_until_results();
    assert_eq!(rig.clients[0].transport.fetches, 3);
    assert_eq!(rig.clients[0].maps(), [("sketch", level_bytes(&rig))]);
}

#[test]
fn a_download_that_is_damaged_three_times_is_given_up() {
    let mut rig = one_racer();
    rig.clients[0].transport.downloads_to_damage = 3;
    rig.run_until_ended(0);
    let cause = "its map keeps arriving damaged".to_owned();
    assert_eq!(rig.clients[0].end, Some(SessionEnd::ProtocolError(cause)));
    assert_eq!(rig.clients[0].transport.fetches, 3);
    assert!(rig.clients[0].maps().is_empty());
}

#[test]
fn a_download_that_is_lost_with_its_connection_starts_again_on_the_next() {
    let mut rig = one_racer();
    // More often than a damaged download is tried.
    for fetches in 1..=4 {
        rig.run_until(|rig| rig.clients[0].transport.fetches == fetches);
        rig.run_for(8).start_outage(0);
        rig.run_for(seconds(2)).end_outage(0);
        assert!(rig.clients[0].maps().is_empty());
    }
    rig.run_until(|rig| rig.clients[0].finish().is_some());
    assert_eq!(rig.clients[0].transport.fetches, 5);
    assert_eq!(rig.clients[0].maps(), [("sketch", level_bytes(&rig))]);
}

#[test]
fn a_level_from_this_process_shows_no_download() {
    let mut rig = one_racer();
    rig.clients[0].transport.stats.is_local = true;
    rig.run_until(|rig| {
        assert_eq!(rig.clients[0].session.status.download_progress, None);
        !rig.clients[0].maps().is_empty()
    });
    assert_eq!(rig.clients[0].transport.fetches, 1);
}

#[test]
fn a_byte_count_that_falls_to_zero_with_its_connection_adds_nothing() {
    let mut rig = one_racer();
    rig.clients[0].transport.stats.bytes_received = 1000;
    rig.run_until_racing();
    rig.clients[0].transport.stats.bytes_received = 0;
    rig.run_until_results();
    assert_eq!(rig.clients[0].session.stats.bytes_received, 0);
}

#[test]
fn a_downloads_progress_shows_until_it_is_done() {
    let mut rig = one_racer();
    rig.clients[0].transport.stats.level_bytes_received = level_bytes(&rig) / 2;
    run_until_downloading(&mut rig);
    let progress = rig.clients[0].session.status.download_progress.unwrap();
    assert!((0.45..=0.5).contains(&progress), "{progress}");
    assert_eq!(
        rig.run_until_racing().clients[0]
            .session
            .status
            .download_progress,
        None
    );
}

#[test]
fn a_restart_while_a_client_loads_slowly_does_not_start_its_download_again() {
    let mut rig = one_racer();
    rig.clients[0].level_job_time = Duration::from_secs(3);
    run_until_downloading(&mut rig);
    rig.run_for(seconds(1))
        .room
        .apply_command(HostCommand::Restart);
    rig.run_until(|rig| rig.clients[0].finish().is_some());
    assert_eq!(rig.clients[0].transport.fetches, 1);
    assert_eq!(rig.clients[0].maps().len(), 1);
}

#[test]
fn a_level_that_is_skipped_while_it_unpacks_is_dropped_for_the_next() {
    let courses = vec![
        named_course("skipped", &corridor(50)),
        named_course("raced", &corridor(3)),
    ];
    let mut rig = Rig::with_playlist(courses, settings(1), 1);
    rig.join(Pilot::Autopilot, PERFECT);
    rig.clients[0].level_job_time = Duration::from_secs(20);
    run_until_downloading(&mut rig);
    rig.run_for(seconds(1))
        .room
        .apply_command(HostCommand::Skip);
    rig.run_until(|rig| rig.clients[0].finish().is_some());
    assert_eq!(rig.clients[0].maps(), [("raced", level_bytes(&rig))]);
}

#[test]
fn the_next_level_is_fetched_during_the_race_by_a_few_at_a_time() {
    let courses = vec![
        named_course("first", &corridor(100)),
        named_course("second", &corridor(3)),
    ];
    let mut rig = Rig::with_playlist(courses, settings(20), 1);
    for _ in 0..20 {
        let index = rig.join(Pilot::Autopilot, FAR);
        rig.clients[index].level_job_time = Duration::from_secs(1);
    }
    let prefetches = |rig: &Rig| {
        rig.clients
            .iter()
            .filter(|client| client.transport.fetches == 2)
            .count()
    };
    assert_eq!(prefetches(rig.run_until_racing().run_for(seconds(1))), 8);
    assert_eq!(prefetches(rig.run_until(|rig| !rig.results.is_empty())), 20);

    let jobs_run = |rig: &Rig| {
        rig.clients
            .iter()
            .map(|client| client.level_jobs_run)
            .sum::<usize>()
    };
    let before = jobs_run(&rig);
    rig.run_until(|rig| rig.clients.iter().all(|client| client.maps().len() == 2));
    assert_eq!(
        jobs_run(&rig),
        before,
        "nothing was left to fetch or unpack"
    );
    assert_eq!(rig.clients[0].maps()[1], ("second", level_bytes(&rig)));
}

/// The seconds that the lobby waits for a guest whose download goes on for so long, and then stalls.
fn seconds_waited(progress_seconds: u64) -> u64 {
    let mut rig = Rig::new(&corridor(5), settings(1), 1);
    rig.join(Pilot::Autopilot, PERFECT);
    let slow = rig.join(Pilot::Autopilot, PERFECT);
    rig.clients[slow].level_job_time = Duration::from_secs(999);
    while !rig.room.is_busy() {
        let second = rig.tick.0 / seconds(1);
        if second < progress_seconds {
            rig.clients[slow].transport.stats.level_bytes_received += 1000;
        }
        if second == 20 {
            let phase = rig.view(0).phase;
            let expected = u32::from(progress_seconds > 10);
            assert!(
                matches!(phase, RacePhase::Lobby { downloading, .. } if downloading == expected)
            );
        }
        rig.run_for(10);
    }
    rig.tick.0 / seconds(1)
}

#[test]
fn the_lobby_visibly_waits_for_a_download_while_it_gets_somewhere_but_not_for_ever() {
    assert_eq!([5, 45, 999].map(seconds_waited), [30, 55, 90]);
}
