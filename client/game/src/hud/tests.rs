use std::sync::Arc;

use cubrace_core::cub::sketch;
use cubrace_core::geometry::Cell;
use cubrace_core::map::{Circuit, KeyColour, Level};
use cubrace_core::sim::{Lever, World};
use cubrace_core::time::{Millis, Tick};
use cubrace_render::scene::Scene;
use cubrace_render::{RenderLevel, RenderOptions};

use super::*;
use crate::settings::Bindings;
use crate::ui::KeyNames;
use crate::ui::test_screen::{BUNDLE, SIZES, TestScreen};
use crate::view::{PlayerRole, RacePhase};

const TWO_CORRIDORS: &str = "111111111
                             1E000D0K1
                             111111101
                             1G0000001
                             111111111";

/// A HUD, with a level for it to be drawn over.
struct HudFixture {
    level: RenderLevel,
    view: RaceView,
    hud: Hud,
    now: Duration,
}

impl HudFixture {
    fn on(text: &str) -> Self {
        let map = sketch(text);
        let view = RaceView {
            phase: RacePhase::Racing,
            scene: Scene::at_start(&map),
            ..RaceView::default()
        };
        let hud = Hud::new(&map);
        let level = Level::new(map, Vec::new()).unwrap();
        Self {
            level: RenderLevel::new(Arc::new(level), &BUNDLE),
            view,
            hud,
            now: Duration::ZERO,
        }
    }

    fn show(&mut self, size: [usize; 2], draw: fn(&mut Hud, &mut Canvas, HudContext)) -> Vec<u32> {
        let mut screen = TestScreen::new(size);
        let mut renderer = Renderer::new(Some(1));
        renderer.draw(
            &self.level,
            &self.view.scene,
            RenderOptions::default(),
            &mut screen.frame(),
        );
        let labels = ControlLabels {
            bindings: &Bindings::default(),
            names: &KeyNames::default(),
        };
        let map = self.level.level().map();
        let context = HudContext {
            view: &self.view,
            map,
            renderer: &renderer,
            ray_steps: &[],
            labels,
            now: self.now,
        };
        screen.draw(|canvas| draw(&mut self.hud, canvas, context));
        screen.pixels
    }

    fn picture(&mut self) -> Vec<u32> {
        self.show([480, 300], Hud::draw)
    }

    fn has_seen(&self, x: i32, y: i32) -> bool {
        self.hud
            .explored
            .contains(self.level.level().map(), Cell::new(x, y))
    }
}

#[test]
fn the_map_shows_nothing_behind_a_wall_or_a_shut_door() {
    let mut fixture = HudFixture::on(TWO_CORRIDORS);
    fixture.picture();
    assert!(fixture.has_seen(4, 1) && fixture.has_seen(5, 1) && fixture.has_seen(3, 2));
    assert!(!fixture.has_seen(6, 1) && !fixture.has_seen(3, 3));
    fixture.view.scene.doors = vec![(Cell::new(5, 1), 1.0)];
    fixture.picture();
    assert!(fixture.has_seen(7, 1) && !fixture.has_seen(3, 3));
}

#[test]
fn every_event_shows_and_then_goes() {
    let cell = Cell::new(1, 1);
    let gold = KeyColour::Gold;
    let events = [
        RaceEvent::Key(cell, gold),
        RaceEvent::Locked(cell, gold),
        RaceEvent::Portal(cell),
        RaceEvent::Hit(cell),
        RaceEvent::Respawn,
        RaceEvent::Checkpoint(cell, Millis(1)),
    ];
    let mut fixture = HudFixture::on(TWO_CORRIDORS);
    let baseline = fixture.picture();
    for event in events.into_iter().map(FeedbackEvent::Own).chain([
        FeedbackEvent::Go,
        FeedbackEvent::LeverPulled(cell),
        FeedbackEvent::GapToGhost(-120),
    ]) {
        fixture
            .hud
            .handle_event(&event, fixture.level.level().map(), fixture.now);
        assert!(fixture.picture() != baseline, "{event:?} does not show");
        fixture.now += Duration::from_secs(5);
        assert!(fixture.picture() == baseline, "{event:?} stays");
    }
}

#[test]
fn every_state_of_the_race_shows_and_fits_any_window() {
    let states: [fn(&mut RaceView); 9] = [
        |view| {
            view.ghost_gap = Some(crate::pace::GhostGap {
                millis: -420,
                is_on_line: true,
            })
        },
        |view| {
            view.last_split = Some(crate::pace::Split {
                percent: 25,
                time: Millis(0),
                position: Default::default(),
                ghost_time: Some(Millis(9)),
            })
        },
        |view| {
            view.phase = RacePhase::Countdown {
                left: Duration::from_secs(2),
            }
        },
        |view| {
            view.role = PlayerRole::Finished {
                time: Millis(900),
                place: Some(2),
            }
        },
        |view| view.lever_left = Some(Duration::from_secs(4)),
        |view| view.time_left = Some(Duration::from_secs(20)),
        |view| view.ghost_time = Some(Millis(900)),
        |view| view.keys = view.keys.with(KeyColour::Gold),
        |view| view.door_in_reach = Some(Cell::new(5, 1)),
    ];
    let mut fixture = HudFixture::on(TWO_CORRIDORS);
    let baseline = fixture.picture();
    let initial_view = fixture.view.clone();
    for (index, enter) in states.into_iter().enumerate() {
        fixture.view = initial_view.clone();
        enter(&mut fixture.view);
        assert!(fixture.picture() != baseline, "state {index} does not show");
        for size in SIZES {
            fixture.show(size, Hud::draw);
            fixture.show(size, Hud::draw_overview);
        }
    }
}

#[test]
fn the_clock_is_that_of_the_latest_lever() {
    let pulled = |circuit, until| {
        (
            Circuit(circuit),
            Lever {
                cell: Cell::new(1, 1),
                until: Tick(until),
            },
        )
    };
    let world = World {
        levers: [pulled(0, 120), pulled(1, 660)].into_iter().collect(),
        ..World::default()
    };
    let mut view = RaceView::default();
    view.show_world(&world, 60.0);
    assert_eq!(view.lever_left, Some(Duration::from_secs(10)));
}

#[test]
fn a_top_down_map_that_cannot_fit_keeps_the_racer_in_view() {
    let rect = crate::ui::Rect::new(10.0, 10.0, 500.0, 400.0);
    for focus in [[1.5, 1.5], [5000.0, 700.0], [15_998.5, 998.5]] {
        let top_down = TopDownMap::fitting(
            rect,
            [Cell::new(0, 0), Cell::new(15_999, 999)],
            (3.0, focus),
        );
        assert!(rect.contains(top_down.to_canvas(focus)), "{focus:?}");
    }
}

#[test]
fn places_have_their_english_endings() {
    assert_eq!(
        [1, 2, 3, 4, 11, 22, 113].map(standings::ordinal),
        ["1st", "2nd", "3rd", "4th", "11th", "22nd", "113th"]
    );
}

#[test]
fn a_gap_has_a_sign_unless_it_rounds_to_nothing() {
    let gaps = [-1995, -4, 5, 61_230].map(|millis| signed_gap(millis).0);
    assert_eq!(gaps, ["−2.00", "0.00", "+0.01", "+61.23"]);
}

#[test]
fn a_later_flag_has_a_light_number_on_its_dim_disc() {
    use cubrace_assets::top_down::MapMarker;
    use cubrace_core::map::FlagNumbers;

    let light_pixels = |first| {
        let flag = MapMarker::Flag(FlagNumbers {
            first,
            flags_per_lap: 4,
            laps: 1,
        });
        let mut screen = TestScreen::unscaled();
        screen.draw(|canvas| {
            let top_down = TopDownMap::around(canvas.screen(), [0.5, 0.5], 100.0);
            top_down.draw_marker(canvas, &Scene::default(), Cell::new(0, 0), flag);
        });
        // Of the badge's colours, only cream has much blue.
        let is_light = |pixel: &&u32| **pixel & 0xff > 200;
        screen.pixels.iter().filter(is_light).count()
    };
    assert_eq!(light_pixels(0), 0);
    assert!(light_pixels(2) > 50);
}
