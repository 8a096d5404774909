//! Tries in time attack: their clocks, their doors, and restarts on a bad link.

use cubrace_core::cub::corridor;
use cubrace_core::mode::{GameMode, SeriesFormat};
use cubrace_core::protocol::RecordVerdict;
use cubrace_core::replay::Replay;
use cubrace_core::sim::Buttons;
use cubrace_core::time::{Millis, seconds};
use cubrace_game::replica::{ConfirmedEvent, PlayerCommand};
use cubrace_game::session::Pilot;
use cubrace_game::view::PlayerRole;
use cubrace_room::RoomSettings;

use crate::bad_link::{FAR, PERFECT};
use crate::rig::{Rig, settings};

const DOORS: &str = "
    11111111111
    1E00D00D0G1
    11111111111";

fn time_attack(limit_seconds: u64) -> RoomSettings {
    let format = SeriesFormat {
        time_limit: Millis(1000 * limit_seconds),
        ..SeriesFormat::new(GameMode::TimeAttack)
    };
    RoomSettings {
        format,
        ..settings(1)
    }
}

fn tries(rig: &Rig, index: usize) -> Vec<Millis> {
    let finish_time = |event: &ConfirmedEvent| match event {
        ConfirmedEvent::Finish { time, .. } => Some(*time),
        _ => None,
    };
    rig.clients[index]
        .events
        .iter()
        .filter_map(finish_time)
        .collect()
}

#[test]
fn every_try_takes_par_whatever_the_link_the_rivals_or_the_moment_of_joining() {
    let mut rig = Rig::new(
        DOORS,
        RoomSettings {
            bots: 3,
            ..time_attack(40)
        },
        1,
    );
    let par = rig.courses[0].par.unwrap();
    rig.join(Pilot::Autopilot, PERFECT);
    rig.join(Pilot::Autopilot, FAR);
    rig.run_until_racing()
        .run_for(seconds(11))
        .join(Pilot::Autopilot, PERFECT);
    rig.start_outage(1);
    rig.run_for(seconds(4)).end_outage(1);
    let results = rig.run_until_results();

    for index in 0..3 {
        let tries = tries(&rig, index);
        assert!(
            tries.len() >= 5 && tries.iter().all(|&time| time == par),
            "{index}: {tries:?}"
        );
        assert_eq!(rig.clients[index].corrections(), 0);
    }
    assert!(
        results
            .standings
            .iter()
            .all(|standing| standing.time.is_some())
    );
    assert!(
        results
            .standings
            .iter()
            .all(|standing| standing.verdict != Some(RecordVerdict::Assisted))
    );

    let race = &rig.races[0];
    let replay = Replay {
        map_name: "doors".into(),
        level: race.course.level.clone(),
        recording: race.recording.clone(),
    };
    let read = Replay::from_bytes(&replay.to_bytes()).unwrap();
    assert_eq!(
        (read.recording.mode, &read),
        (GameMode::TimeAttack, &replay)
    );
}

#[test]
fn a_restart_on_the_line_keeps_the_finish_and_races_its_ghost() {
    for (quality, lockstep) in [(FAR, false), (PERFECT, true)] {
        let mut rig = Rig::new(
            &corridor(8),
            RoomSettings {
                lockstep,
                ..time_attack(20)
            },
            1,
        );
        let _folder = rig.keep_records();
        rig.join(Pilot::Person, quality);
        rig.run_until_racing().run_for(seconds(2));

        // The first try is given up, and the next is run from its first tick.
        rig.clients[0].command(PlayerCommand::Retry);
        while !rig.view(0).is_retry {
            rig.run_for(1);
        }
        rig.clients[0].session.replica.controls.buttons = Buttons::FORWARD;
        while !matches!(rig.view(0).role, PlayerRole::Finished { .. }) {
            rig.run_for(1);
        }
        rig.clients[0].command(PlayerCommand::Retry);
        rig.clients[0].session.replica.controls.buttons = Buttons::NONE;
        let view = rig.run_for(seconds(3)).view(0);

        let par = rig.courses[0].par;
        assert_eq!(
            (view.role, view.best_time, view.ghost_time),
            (PlayerRole::Racing, par, par)
        );
        let standing = rig.run_until_results().standings[0].clone();
        assert_eq!(
            (standing.time, standing.verdict),
            (par, Some(RecordVerdict::Record))
        );
        assert_eq!(tries(&rig, 0).len(), 1);
    }
}

#[test]
fn a_pause_in_solo_play_takes_nothing_off_the_time_limit() {
    let count_tries = |pause_seconds| {
        let mut rig = Rig::new(
            &corridor(8),
            RoomSettings {
                lockstep: true,
                ..time_attack(20)
            },
            1,
        );
        rig.join(Pilot::Autopilot, PERFECT);
        rig.run_until_racing().run_for(seconds(1)).clients[0].command(PlayerCommand::Pause(true));
        rig.run_for(seconds(pause_seconds)).clients[0].command(PlayerCommand::Pause(false));
        rig.run_until_results();
        tries(&rig, 0).len()
    };
    assert!(count_tries(0) >= 6);
    assert!(count_tries(60) + 1 >= count_tries(0));
}
