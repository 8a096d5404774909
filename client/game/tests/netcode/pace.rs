//! Splits, the gap to a ghost and racing lines, through a room.

use cubrace_core::mode::{GameMode, SeriesFormat};
use cubrace_core::sim::Buttons;
use cubrace_core::time::Millis;
use cubrace_game::pace::ReplayGhost;
use cubrace_game::replica::PlayerCommand;
use cubrace_game::session::Pilot;
use cubrace_game::view::PlayerRole;
use cubrace_room::RoomSettings;

use crate::bad_link::{FAR, PERFECT};
use crate::rig::{Rig, script, settings};

const DOOR_AHEAD: &str = "
    111111111111111111111111
    1E0D000000000000000000G1
    111111111111111111111111";

#[test]
fn an_assisted_winner_is_a_ghost_on_its_own_course_with_splits_for_a_distant_guest() {
    let mut rig = Rig::new(DOOR_AHEAD, settings(2), 1);
    rig.join_as(script("999 forward"), PERFECT, |hello| {
        hello.wants_recordings = true
    });
    rig.join(script("1 use\n999 forward walk"), PERFECT);
    let winning_time = rig.run_until_results().standings[0].time;
    let ghost = ReplayGhost::new(&rig.clients[0].replays[0], None).unwrap();

    for (map, is_same_course) in [
        (DOOR_AHEAD.into(), true),
        (DOOR_AHEAD.replace("0G", "G0"), false),
    ] {
        let mut rig = Rig::new(&map, settings(1), 1);
        rig.join(Pilot::Person, FAR);
        rig.clients[0].command(PlayerCommand::SetGhost(Some(ghost.clone())));
        let controls = &mut rig.clients[0].session.replica.controls;
        controls.buttons = Buttons::FORWARD | Buttons::WALK;
        controls.opens_doors = true;
        let view = rig.run_until_racing().run_for(240).view(0);
        assert_eq!(view.ghost_time, winning_time.filter(|_| is_same_course));
        let is_behind = view
            .ghost_gap
            .is_some_and(|gap| gap.is_on_line && gap.millis > 1000);
        assert_eq!(is_behind, is_same_course, "{:?}", view.ghost_gap);

        let results = rig.run_until_results();
        let report = rig.run_for(60).view(0).run_report.unwrap();
        assert_eq!(report.splits.len(), 4);
        assert_eq!(Some(report.splits[3].time), results.standings[0].time);
        assert_eq!(
            report.splits.iter().all(|split| split.gap() > Some(0)),
            is_same_course
        );
        // The line that was predicted is the one that the server has.
        let [own, servers] = [&report.path, &results.paths[0]].map(|path| path.segments[0].last());
        assert_eq!(own, servers);
    }
}

#[test]
fn the_results_of_time_attack_are_about_the_best_try_and_not_the_last() {
    let format = SeriesFormat {
        time_limit: Millis(20_000),
        ..SeriesFormat::new(GameMode::TimeAttack)
    };
    let mut rig = Rig::new(
        DOOR_AHEAD,
        RoomSettings {
            format,
            ..settings(1)
        },
        1,
    );
    rig.join(Pilot::Person, PERFECT);
    rig.clients[0].session.replica.controls.opens_doors = true;
    for buttons in [Buttons::FORWARD, Buttons::FORWARD | Buttons::WALK] {
        rig.clients[0].session.replica.controls.buttons = buttons;
        let view = rig.run_until_racing().run_for(450).view(0);
        assert!(matches!(view.role, PlayerRole::Finished { .. }));
        rig.clients[0].command(PlayerCommand::Retry);
    }
    let best = rig.run_until_results().standings[0].time;
    let report = rig.run_for(10).view(0).run_report.unwrap();
    assert_eq!(report.splits.last().map(|split| split.time), best);
}
