use cubrace_core::cub::sketch;
use cubrace_core::geometry::Compass;
use cubrace_core::map::{Level, Rgb};
use cubrace_core::replay::{InputTrack, Recording};
use cubrace_core::sim::{Buttons, Input, RaceEvent};
use cubrace_core::standings::{DriverKind, RacerProfile};

use super::*;
use crate::ui::test_screen::{SIZES, TestScreen};
use crate::ui::{ControlLabels, KeyNames, UiEvent};

const SECOND: Duration = Duration::from_secs(1);

/// Ten seconds of a walker and a runner in one long corridor, past a key.
fn two_in_a_corridor() -> ReplayViewer {
    let wall = "1".repeat(44);
    let map = sketch(&format!("{wall}\n1E00K{}G1\n{wall}", "0".repeat(37)));
    let racer = |buttons| {
        let mut track = InputTrack::default();
        for _ in 0..600 {
            track.push(Some(Input::holding(buttons, Compass::East.heading())));
        }
        RecordedRacer {
            profile: RacerProfile {
                name: "Comet".into(),
                colour: Rgb::WHITE,
                driver: DriverKind::Person,
            },
            track,
            seen: Vec::new(),
        }
    };
    let entrants = vec![
        racer(Buttons::FORWARD | Buttons::WALK),
        racer(Buttons::FORWARD),
    ];
    let mut recording = Recording {
        mode: Default::default(),
        racers: entrants,
        spans: None,
        length: Tick(600),
        placings: Vec::new(),
    };
    recording.placings = recording.resimulate(&map, None).unwrap();
    let level = Arc::new(Level::new(map, Vec::new()).unwrap());
    ReplayViewer::new(Replay {
        map_name: "Corridor".into(),
        level,
        recording: Arc::new(recording),
    })
}

fn camera_x(viewer: &ReplayViewer) -> f64 {
    viewer.view.scene.camera.pose.position[0]
}

#[test]
fn it_follows_the_winner_until_another_is_chosen() {
    let mut viewer = two_in_a_corridor();
    assert!(matches!(
        viewer.advance(SECOND)[..],
        [FeedbackEvent::Own(RaceEvent::Key(..))]
    ));
    let winner_x = camera_x(&viewer);
    viewer.handle_control(Control::ZoomOut);
    viewer.advance(Duration::ZERO);
    assert!((7.5..8.5).contains(&winner_x) && (4.5..5.0).contains(&camera_x(&viewer)));
    assert_eq!(viewer.view.scene.entities[0].pose.position[0], winner_x);
}

#[test]
fn seeking_back_gives_the_very_same_scene_and_no_sound() {
    let mut viewer = two_in_a_corridor();
    viewer.advance(Duration::from_millis(1250));
    let scene = viewer.view.scene.clone();
    let trail = viewer.seeker.trail(1, 99).count();
    for control in [
        Control::TurnRight,
        Control::TurnRight,
        Control::TurnLeft,
        Control::TurnLeft,
    ] {
        viewer.handle_control(control);
        assert_eq!(viewer.advance(SECOND), []);
    }
    assert_eq!(
        (&viewer.view.scene, viewer.seeker.trail(1, 99).count()),
        (&scene, trail)
    );
}

#[test]
fn it_pauses_changes_speed_and_rests_at_the_end() {
    let mut viewer = two_in_a_corridor();
    viewer.handle_control(Control::Faster);
    viewer.advance(SECOND);
    viewer.handle_control(Control::Use);
    viewer.advance(SECOND);
    assert!(viewer.view.clock == Millis(2000) && !viewer.is_animating());
    viewer.handle_control(Control::Use);
    viewer.advance(60 * SECOND);
    assert!(
        Some(viewer.view.clock) == viewer.seeker.replay.recording.placings[0].time
            && !viewer.is_animating()
    );
}

#[test]
fn a_click_on_the_timeline_seeks_and_it_all_fits_any_window() {
    let mut viewer = two_in_a_corridor();
    let labels = ControlLabels {
        bindings: &Default::default(),
        names: &KeyNames::default(),
    };
    TestScreen::unscaled().draw(|canvas| {
        viewer.show_timeline_bar(canvas, Some(UiEvent::Click([496.0, 540.0])), labels)
    });
    assert_eq!(viewer.time, 300.0);
    viewer.advance(Duration::ZERO);
    for size in SIZES {
        let mut screen = TestScreen::new(size);
        screen.draw(|canvas| {
            viewer.draw_top_down(canvas);
            viewer.show_timeline_bar(canvas, None, labels);
        });
        assert!(!screen.pixels.contains(&0));
    }
}
