use std::sync::Arc;

use cubrace_core::cub::sketch;
use cubrace_core::map::{KeyColour, Level};
use cubrace_render::scene::Scene;

use super::*;

const YARD: &str = "TILE l lever p
                    TILE p portal q
                    TILE q portal p
                    1111111111111111111111111
                    1E000000000D0000000l00pG1
                    101111111111111111111111
                    10K0q1
                    111111";

struct Pupil {
    coach: Coach,
    view: RaceView,
    done: LessonSet,
}

impl Pupil {
    fn new() -> Self {
        let map = sketch(YARD);
        let view = RaceView {
            phase: RacePhase::Racing,
            scene: Scene::at_start(&map),
            level: Some(Arc::new(Level::new(map, Vec::new()).unwrap())),
            ..RaceView::default()
        };
        Self {
            coach: Coach::default(),
            view,
            done: LessonSet::default(),
        }
    }

    /// Stands at `x` in the first corridor, facing `heading`, for so many tenths of a second.
    fn stand(&mut self, x: f64, heading: f64, tenths: u32) -> Option<Lesson> {
        self.view.scene.camera.pose.position[0] = x;
        self.view.scene.camera.pose.heading = heading;
        for _ in 0..tenths {
            self.view.clock.0 += 100;
            self.coach.update(&self.view, true, &mut self.done);
        }
        self.coach.shown
    }

    fn knowing(lessons: &[Lesson]) -> Self {
        let mut pupil = Self::new();
        lessons.iter().for_each(|&lesson| pupil.done.insert(lesson));
        pupil
    }
}

const BASICS: [Lesson; 3] = [Lesson::Move, Lesson::Turn, Lesson::Goal];

#[test]
fn moving_and_turning_wait_until_they_are_done_and_the_goal_only_until_it_is_read() {
    let mut pupil = Pupil::new();
    assert_eq!(pupil.stand(1.5, 90.0, 600), Some(Lesson::Move));
    assert_eq!(pupil.stand(3.5, 90.0, 600), Some(Lesson::Turn));
    assert_eq!(pupil.stand(4.5, 130.0, 1), Some(Lesson::Goal));
    assert_eq!(pupil.stand(4.5, 130.0, 41), None);
}

#[test]
fn a_door_and_a_lever_are_explained_as_they_come_and_only_once() {
    let mut pupil = Pupil::knowing(&BASICS);
    assert_eq!(pupil.stand(1.5, 90.0, 20), None);
    assert_eq!(pupil.stand(7.5, 90.0, 1), Some(Lesson::LockedDoor));
    assert_eq!(pupil.stand(7.5, 0.0, 5), Some(Lesson::LockedDoor));
    assert_eq!(pupil.stand(7.5, 0.0, 10), None);
    pupil.view.keys = pupil.view.keys.with(KeyColour::Gold);
    assert_eq!(pupil.stand(8.5, 90.0, 1), Some(Lesson::Door));
    assert_eq!(pupil.stand(11.5, 90.0, 1), None);
    assert_eq!(pupil.stand(15.5, 90.0, 1), Some(Lesson::Lever));
    assert_eq!(pupil.stand(19.5, 90.0, 1), None);
    assert_eq!(pupil.stand(15.5, 90.0, 1), None);
    assert_eq!(pupil.stand(9.5, 90.0, 1), None);
}

#[test]
fn a_player_who_gets_nowhere_is_shown_the_map_and_later_the_way_back() {
    let mut pupil = Pupil::knowing(&BASICS);
    assert_eq!(pupil.stand(1.5, 0.0, 60), Some(Lesson::Map));
    assert_eq!(pupil.stand(1.5, 0.0, 100), None);
    assert_eq!(pupil.stand(1.5, 0.0, 50), Some(Lesson::Respawn));
    pupil.view.role = PlayerRole::Waiting;
    assert_eq!(pupil.stand(1.5, 0.0, 1), None);
}

#[test]
fn a_stored_set_is_read_back_and_any_other_text_is_rejected() {
    let done = Pupil::knowing(&BASICS).done;
    assert_eq!(done.to_text(), "cubrace hints 1\nmove\nturn\ngoal\n");
    assert_eq!(LessonSet::parse(&done.to_text()), Some(done));
    for text in ["cubrace hints 2\nmove\n", "cubrace hints 1\nmo", ""] {
        assert_eq!(LessonSet::parse(text), None, "{text:?}");
    }
}
