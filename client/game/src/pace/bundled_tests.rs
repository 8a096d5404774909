//! Every bundled level, with its searched run.

use cubrace_assets::bundled_ghosts;
use cubrace_core::replay::Replay;
use cubrace_room::course::Course;

use super::*;
use crate::campaign::load_courses;
use crate::medal::{Medal, MedalTimes};
use crate::ui::test_screen::BUNDLE;

fn levels_and_ghosts() -> Vec<(Arc<Course>, Arc<GhostRun>)> {
    let ghosts = bundled_ghosts(&BUNDLE);
    let with_ghost = |course: Arc<Course>| {
        let Some(ghost) = ghosts.iter().find(|ghost| ghost.course == course.digest) else {
            panic!("{} has no searched run in ghosts/", course.name);
        };
        let replay = Replay::from_bytes(ghost.file).unwrap();
        let run = ReplayGhost::new(&replay, None).unwrap().run;
        assert_eq!(run.time(), ghost.time);
        (course, run)
    };
    load_courses(&BUNDLE).into_iter().map(with_ghost).collect()
}

#[test]
fn the_searched_run_earns_platinum_with_room_to_spare_and_passes_three_splits_in_turn() {
    for (course, ghost) in levels_and_ghosts() {
        let times = MedalTimes {
            par: course.par.unwrap(),
            searched: Some(ghost.time()),
        };
        let slower = Millis(ghost.time().0 * 105 / 100);
        assert_eq!(
            times.earned(slower),
            Some(Medal::Platinum),
            "{}",
            course.name
        );
        assert!(times.target(Medal::Platinum) < times.target(Medal::Gold));

        let gates = SplitGates::new(course.map(), course.route.as_ref().unwrap());
        let mut tracker = RunTracker::new(gates.map(Arc::new));
        tracker.set_ghost(course.map(), Some(ghost));
        let timer = tracker.ghost.unwrap().timer;
        let splits: Vec<_> = timer.splits(None).map(|split| split.time).collect();
        assert!(
            splits.len() == 3 && splits.is_sorted_by(|a, b| a < b),
            "{}: {splits:?}",
            course.name
        );
    }
}

#[test]
fn the_gap_of_a_run_on_the_same_line_at_four_fifths_of_the_speed_grows_steadily() {
    for (course, ghost) in levels_and_ghosts() {
        let mut estimator = GapEstimator::default();
        for tick in 0..ghost.samples.len() * 5 / 4 {
            estimator.observe(
                course.map(),
                &ghost,
                tick as u64,
                ghost.samples[tick * 4 / 5].state,
            );
            let gap = estimator.shown;
            let error = gap.millis - tick as i64 * 1000 / 60 / 5;
            assert!(
                gap.is_on_line && error.abs() < 200,
                "{} at {tick}: {gap:?}",
                course.name
            );
        }
    }
}
