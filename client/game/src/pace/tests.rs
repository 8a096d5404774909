//! Runs that are steered from cell to cell, against each other's ghosts.

use cubrace_core::cub::sketch;
use cubrace_core::geometry::Cell;
use cubrace_core::map::{Level, Rgb};
use cubrace_core::replay::{InputTrack, Recording, Replay};
use cubrace_core::sim::{Buttons, Input, OneShotAction, Timeline};
use cubrace_core::solver::find_route;
use cubrace_core::standings::{DriverKind, RacerProfile};

use super::*;

/// Two ways round, and a dead end off the first.
const RING: &str = "111111111111111111111111
                    1E00000000000000000000G1
                    111011111101111111101111
                    111011111101111111101111
                    111011111101111111101111
                    111011111111111111101111
                    111000000000000000001111
                    111111111111111111111111";

/// A run in the making, and its tracker.
pub(crate) struct Runner {
    level: Arc<Level>,
    timeline: Timeline,
    track: InputTrack,
    tracker: RunTracker,
}

impl Runner {
    pub fn on(level: Arc<Level>) -> Self {
        let map = level.map();
        let gates = SplitGates::new(map, &find_route(map).unwrap());
        Self {
            timeline: Timeline::at_start(map, 0),
            track: InputTrack::default(),
            tracker: RunTracker::new(gates.map(Arc::new)),
            level,
        }
    }

    pub fn new(text: &str) -> Self {
        Self::on(Arc::new(Level::new(sketch(text), Vec::new()).unwrap()))
    }

    /// A fresh run against this one's ghost.
    fn chaser(&self) -> Self {
        let mut chaser = Self::on(self.level.clone());
        let ghost = ReplayGhost::new(&self.replay(), None).unwrap();
        chaser.tracker.set_ghost(self.level.map(), Some(ghost.run));
        chaser
    }

    pub fn replay(&self) -> Replay {
        let profile = RacerProfile {
            name: "Comet".into(),
            colour: Rgb::WHITE,
            driver: DriverKind::Person,
        };
        let time = self.timeline.racer.finish_time;
        let mut recording = Recording::solo(profile, self.track.clone(), Millis(0));
        recording.placings[0].time = time;
        Replay {
            map_name: "Sketch".into(),
            level: self.level.clone(),
            recording: Arc::new(recording),
        }
    }

    fn step(&mut self, input: Input) {
        self.track.push(Some(input));
        self.timeline.step_alone(self.level.map(), input, drop);
        self.tracker
            .observe(self.level.map(), &self.timeline.racer, &self.timeline.world);
    }

    /// Runs to the middle of each cell in turn, opening any door, or until a portal or the goal takes it.
    pub fn run(&mut self, cells: &[(i32, i32)]) -> &mut Self {
        for &(x, y) in cells {
            for _ in 0..1000 {
                let before = self.timeline.racer.body.position;
                let [east, south] = (Cell::new(x, y).centre() - before).in_cells();
                if east.hypot(south) < 0.3 || self.timeline.has_finished() {
                    break;
                }
                let heading = Heading::from_degrees(east.atan2(-south).to_degrees());
                self.step(Input {
                    action: Some(OneShotAction::Open),
                    ..Input::holding(Buttons::FORWARD, heading)
                });
                if (self.timeline.racer.body.position - before).in_cells()[0].abs() > 1.0 {
                    break;
                }
            }
        }
        self
    }

    fn wait(&mut self, ticks: u32) -> &mut Self {
        for _ in 0..ticks {
            self.step(Input::standing(self.timeline.racer.body.heading));
        }
        self
    }

    fn gap(&self) -> GhostGap {
        self.tracker.gap().unwrap()
    }

    /// Checks that the racer is on the ghost's line, and about so many seconds behind.
    #[track_caller]
    fn assert_behind(&mut self, seconds: f64) -> &mut Self {
        let gap = self.gap();
        let error = gap.millis as f64 / 1000.0 - seconds;
        assert!(gap.is_on_line && error.abs() < 0.2, "{gap:?}");
        self
    }

    fn seconds(&self) -> f64 {
        self.timeline.tick().as_seconds()
    }
}

const GOAL: (i32, i32) = (22, 1);
const DEAD_END: [(i32, i32); 3] = [(10, 1), (10, 4), (10, 1)];

#[test]
fn the_same_run_is_level_all_the_way_even_into_a_dead_end_and_while_it_waits() {
    let mut ghost = Runner::new(RING);
    ghost.wait(30).run(&DEAD_END).wait(30).run(&[GOAL]);
    let mut chaser = ghost.chaser();
    let mut playback = cubrace_core::replay::TrackPlayback::new(ghost.level.map(), 0);
    while !playback.timeline.has_finished() {
        playback.step_alone(ghost.level.map(), &ghost.track, drop);
        let timeline = &playback.timeline;
        chaser
            .tracker
            .observe(ghost.level.map(), &timeline.racer, &timeline.world);
        assert_eq!((chaser.gap().millis, chaser.gap().is_on_line), (0, true));
    }
    let report = chaser.tracker.report();
    let splits: Vec<_> = report
        .splits
        .iter()
        .map(|split| (split.percent, split.gap()))
        .collect();
    assert_eq!(splits, [25, 50, 75, 100].map(|percent| (percent, Some(0))));
}

#[test]
fn waiting_and_going_back_lose_time_and_skipping_a_detour_gains_it() {
    let mut ghost = Runner::new(RING);
    let direct = Runner::new(RING).run(&[GOAL]).seconds();
    let detour = ghost.run(&DEAD_END).run(&[GOAL]).seconds() - direct;
    ghost.chaser().run(&[(20, 1)]).assert_behind(-detour);

    let mut chaser = ghost.chaser();
    chaser.wait(60).run(&[(8, 1)]).assert_behind(1.0);
    let before = chaser.seconds();
    let lost = chaser.run(&[(2, 1)]).seconds() - before + 6.0 / 7.0;
    chaser.run(&[(9, 1)]).assert_behind(1.0 + lost + 0.1);
}

#[test]
fn on_another_route_the_gap_is_held_until_the_lines_meet_and_the_splits_are_still_taken() {
    let mut ghost = Runner::new(RING);
    ghost.run(&[(9, 1)]).wait(600).run(&[GOAL]);
    let mut chaser = ghost.chaser();
    let held = chaser.run(&[(3, 1), (3, 6), (10, 6)]).gap();
    assert!(
        !held.is_on_line && (0..1000).contains(&held.millis),
        "{held:?}"
    );
    assert!((chaser.run(&[(17, 6)]).gap().millis - held.millis).abs() < 20);
    let gap = chaser.run(&[(19, 6), (19, 1), (21, 1)]).gap();
    assert!(gap.is_on_line && gap.millis < -7000, "{gap:?}");
    assert_eq!(chaser.run(&[GOAL]).tracker.report().splits.len(), 4);
}

#[test]
fn whoever_is_lost_is_at_least_as_late_as_the_ghost_has_been_home() {
    let mut ghost = Runner::new(RING);
    ghost.run(&[GOAL]);
    let mut chaser = ghost.chaser();
    let late = chaser.run(&[(3, 1), (3, 6), (10, 6)]).wait(600).seconds() - ghost.seconds();
    assert!((chaser.gap().millis as f64 / 1000.0 - late).abs() < 0.5);
}

#[test]
fn running_on_without_the_key_or_the_lever_is_not_being_ahead() {
    let with_key =
        "11111111111111111111111111\n1K00000000E000000000000DG1\n11111111111111111111111111";
    let with_lever = "TILE l lever p\nTILE p portal q\nTILE q portal p\n\
        1111111111111111111111111111111\n1l00000000E000000000000p1q000G1\n1111111111111111111111111111111";
    for map in [with_key, with_lever] {
        let mut ghost = Runner::new(map);
        ghost.run(&[(1, 1), (23, 1), (29, 1)]);
        let gap = ghost.chaser().run(&[(22, 1)]).gap();
        assert!(!gap.is_on_line && gap.millis >= 0, "{gap:?}");
        ghost
            .chaser()
            .wait(30)
            .run(&[(1, 1), (22, 1)])
            .assert_behind(0.5);
    }
}

#[test]
fn a_portal_keeps_the_gap_and_a_respawn_adds_the_ground_lost_and_both_break_the_line() {
    let mut ghost = Runner::new(
        "TILE p portal q\nTILE q portal p\n\
         11111111111111111111111111111\n1E00000p1q00000000000000000G1\n11111111111111111111111111111",
    );
    ghost.run(&[(7, 1), (27, 1)]);
    let mut chaser = ghost.chaser();
    chaser.wait(60).run(&[(7, 1), (14, 1)]).assert_behind(1.0);
    chaser.step(Input {
        action: Some(OneShotAction::Respawn),
        ..Input::standing(Heading(0))
    });
    let lost = chaser.seconds();
    chaser.run(&[(7, 1), (16, 1)]).assert_behind(lost);
    let report = chaser.run(&[(27, 1)]).tracker.report();
    assert_eq!(
        (
            report.path.segments.len(),
            report.ghost.unwrap().1.segments.len()
        ),
        (4, 2)
    );
    // A split is taken the first time, and not again after the respawn.
    assert!((950..1050).contains(&report.splits[0].gap().unwrap()));
}

#[test]
fn splits_lie_at_the_quarters_of_the_way_with_or_without_a_ghost() {
    let report = Runner::new(RING).run(&[GOAL]).tracker.report();
    let columns: Vec<_> = report
        .splits
        .iter()
        .map(|split| split.position.cell().x)
        .collect();
    assert_eq!(columns, [7, 12, 18, 22]);
    assert!(report.splits.iter().all(|split| split.gap().is_none()));
}

#[test]
fn a_replay_gives_no_ghost_unless_its_finish_is_real() {
    let mut runner = Runner::new(RING);
    let error = |replay: &Replay| ReplayGhost::new(replay, None).err();
    assert_eq!(
        error(&runner.run(&[(5, 1)]).replay()),
        Some(GhostError::NoFinish)
    );
    let mut replay = runner.run(&[GOAL]).replay();
    assert_eq!(
        course_of(&replay).digest,
        ReplayGhost::new(&replay, None).unwrap().course
    );
    for (time, expected) in [
        (1, GhostError::WrongTime),
        (599_000, GhostError::WrongTime),
        (u64::MAX, GhostError::TooLong),
    ] {
        Arc::make_mut(&mut replay.recording).placings[0].time = Some(Millis(time));
        assert_eq!(error(&replay), Some(expected));
    }
}
