//! What a player should see.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use cubrace_core::geometry::Cell;
use cubrace_core::map::{Circuit, CircuitSet, KeyColour};

use super::*;
use crate::{DebugView, FrameTimings, ray_steps};

const CORRIDOR: &str = "11111111
                        1E000001
                        11111111";
const DOOR: TileKind = TileKind::Door(KeyColour::Gold);

#[test]
fn a_door_slides_aside_between_its_jambs_and_shows_what_is_behind() {
    let mut fixture = Fixture::new("111111\n1E0D01\n111111");
    fixture.paint_faces(DOOR, [colour(RED); 4]);
    fixture.tile(5, 1).appearance.faces = Some([colour(BLUE); 4]);
    let shut = fixture.screenshot();
    assert_eq!(shut.count(BLUE), 0);
    assert!(
        shut.other_pixels() > shut.count(RED),
        "the jambs wear a frame"
    );
    assert_eq!(
        fixture.renderer.ray_ends(1).next().unwrap()[0].round(),
        4.0,
        "the leaf is on the centre line"
    );

    fixture.scene.doors = vec![(Cell::new(3, 1), 0.5)];
    let ajar = fixture.screenshot();
    assert_eq!((ajar.at(150, 100), ajar.at(170, 100)), (BLUE, RED));
    fixture.scene.doors[0].1 = 1.0;
    assert_eq!(fixture.screenshot().count(RED), 0);
}

#[test]
fn a_shut_door_shows_between_two_rays_that_pass_it_on_either_side() {
    let mut fixture = Fixture::new("11111\n1N001\n11D11\n10001\n11111");
    fixture.paint_faces(DOOR, [colour(RED); 4]);
    // Only from within one jamb can the other be seen on both sides of the leaf.
    let screenshot = fixture.place_camera(3.9, 2.4, 270.0).screenshot();
    assert!(screenshot.horizon().contains(&RED));
}

#[test]
fn a_door_without_walls_fills_its_cell_from_every_side() {
    let mut fixture = Fixture::new("1111111\n1N00001\n1000001\n100D001\n1000001\n1000001\n1111111");
    fixture.paint_faces(DOOR, [colour(RED); 4]);
    fixture.scene.camera.fov = 90.0;
    for (x, y, heading) in [
        (3.5, 6.0 - 1e-9, 0.0),
        (1.0, 3.5, 90.0),
        (3.5, 1.0, 180.0),
        (6.0 - 1e-9, 3.5, 270.0),
    ] {
        assert_eq!(
            fixture
                .place_camera(x, y, heading)
                .screenshot_of_size(400, 300)
                .count(RED),
            100 * 100
        );
    }
}

#[test]
fn each_cell_has_its_own_floor_and_the_sky_shows_through_ceilings() {
    let mut fixture = Fixture::new(CORRIDOR);
    fixture.parts.sky = Some(colour(BLUE));
    let lattice = fixture.image(2, 1, |x, _| [GREEN, SEE_THROUGH][x as usize]);
    fixture.tile(3, 1).appearance.ceiling = None;
    fixture.tile(5, 1).appearance.ceiling = Some(Paint::Image(lattice));
    fixture.tile(4, 1).appearance.floor = colour(RED);
    let screenshot = fixture.screenshot_of_size(1001, 1000);
    assert_eq!(
        runs(screenshot.column(500)),
        [
            CEILING, BLUE, CEILING, GREEN, BLUE, CEILING, WALL, FLOOR, RED, FLOOR
        ]
    );
}

#[test]
fn the_sky_goes_round_clockwise_from_north() {
    let mut fixture = Fixture::new("11111\n10001\n10N01\n10001\n11111");
    for tile in &mut fixture.parts.tiles {
        tile.appearance.ceiling = None;
    }
    fixture.parts.sky = Some(Paint::Image(
        fixture.image(8, 1, |x, _| [RED, GREEN, BLUE, 1][x as usize / 2]),
    ));
    for (heading, colours) in [
        (0.0, [1, RED]),
        (90.0, [RED, GREEN]),
        (180.0, [GREEN, BLUE]),
    ] {
        assert_eq!(
            runs(
                fixture
                    .place_camera(2.5, 2.5, heading)
                    .screenshot_of_size(320, 300)
                    .row(0)
            ),
            colours
        );
    }
}

#[test]
fn an_ordinary_picture_makes_a_sky_without_a_seam() {
    let mut fixture = Fixture::new("11111\n10001\n10N01\n10001\n11111");
    for tile in &mut fixture.parts.tiles {
        tile.appearance.ceiling = None;
    }
    fixture.parts.sky = Some(Paint::Image(fixture.image(64, 48, |x, _| x)));
    for heading in [0.0, 60.0, 120.0] {
        let top = runs(
            fixture
                .place_camera(2.5, 2.5, heading)
                .screenshot_of_size(320, 300)
                .row(0),
        );
        assert!(
            top.len() > 64 && top.windows(2).all(|pair| pair[0].abs_diff(pair[1]) == 1),
            "{top:?}"
        );
    }
}

#[test]
fn a_pack_at_the_start_line_shows_only_its_two_farthest() {
    let mut fixture = Fixture::new(CORRIDOR);
    fixture.scene.entities = (0..200)
        .map(|place| racer(2.1 + f64::from(place) / 1000.0, 1.5, 90.0))
        .collect();
    let pack = fixture.screenshot();
    fixture.scene.entities.drain(..198);
    assert!(pack.other_pixels() > 0 && pack == fixture.screenshot());
}

#[test]
fn a_fine_pattern_is_even_from_afar() {
    let mut fixture = Fixture::new(CORRIDOR);
    let chequer = Paint::Image(fixture.image(256, 256, |x, y| (x + y) % 2 * 0xfe));
    fixture.tile(7, 1).appearance.faces = Some([chequer; 4]);
    assert_eq!(fixture.screenshot().horizon(), [WALL, 0x7f, WALL]);
}

#[test]
fn shading_darkens_with_distance_and_by_side() {
    let mut fixture = Fixture::new(CORRIDOR);
    fixture.options.shading = true;
    let [far, near, north] = [(1.5, 90.0), (6.5, 90.0), (6.5, 0.0)]
        .map(|(x, heading)| fixture.place_camera(x, 1.5, heading).screenshot().centre());
    assert!(far < near && near < north && north <= WALL);
}

#[test]
fn a_classic_sprite_keeps_its_shape_stands_on_the_floor_and_loses_its_black() {
    let mut fixture = Fixture::new(CORRIDOR);
    let frames = [RED, GREEN].map(|fill| fixture.image(8, 4, |x, _| if x < 4 { fill } else { 0 }));
    fixture.tile(3, 1).appearance.sprite = frames.into();
    fixture.scene.camera.fov = 90.0;
    let screenshot = fixture.screenshot_of_size(400, 300);
    assert_eq!(
        (screenshot.count(RED), screenshot.other_pixels()),
        (50 * 50, 50 * 50)
    );
    assert_eq!(
        (screenshot.at(199, 199), screenshot.at(199, 200)),
        (RED, FLOOR)
    );
    fixture.scene.seconds = 0.15;
    assert_eq!(fixture.screenshot_of_size(400, 300).count(GREEN), 50 * 50);
}

#[test]
fn nearer_sprites_hide_farther_ones_and_walls_hide_both() {
    let mut fixture = Fixture::new(CORRIDOR);
    for (x, fill) in [(3, RED), (5, GREEN)] {
        fixture.tile(x, 1).appearance.sprite = vec![fixture.image(1, 1, |_, _| fill)];
    }
    assert_eq!(fixture.screenshot().centre(), RED);
    assert_eq!(
        fixture.place_camera(6.5, 1.5, 270.0).screenshot().centre(),
        GREEN
    );
    fixture.tile(2, 1).kind = TileKind::Wall;
    fixture.paint_faces(TileKind::Wall, [colour(WALL); 4]);
    assert_eq!(
        fixture
            .place_camera(1.5, 1.5, 90.0)
            .screenshot()
            .other_pixels(),
        0
    );
}

#[test]
fn a_key_goes_once_collected_and_an_automatic_goal_can_be_left_out() {
    let mut fixture = Fixture::new("1111111\n1K0E0G1\n1111111");
    assert!(fixture.screenshot().other_pixels() > 0);
    fixture.parts.goal_is_automatic = true;
    fixture.options.show_automatic_goal = false;
    assert_eq!(fixture.screenshot().other_pixels(), 0);
    assert!(
        fixture
            .place_camera(3.5, 1.5, 270.0)
            .screenshot()
            .other_pixels()
            > 0
    );
    fixture.scene.collected = Arc::new([Cell::new(1, 1)].into());
    assert_eq!(fixture.screenshot().other_pixels(), 0);
}

#[test]
fn a_racer_has_eight_sides_and_a_label_unless_hidden_or_in_ones_face() {
    let mut fixture = Fixture::new(CORRIDOR);
    let mut sides: Vec<Screenshot> = Vec::new();
    for side in 0..8 {
        fixture.scene.entities = vec![racer(3.5, 1.5, f64::from(side) * 45.0)];
        let screenshot = fixture.screenshot();
        assert!(screenshot.other_pixels() > 0 && !sides.contains(&screenshot));
        sides.push(screenshot);
    }
    let [x, y, distance] = fixture.renderer.label_anchor(0).unwrap();
    assert!((x - 160.5).abs() < 0.01 && y < 100.0 && distance == 2.0);

    fixture.scene.entities = vec![
        racer(1.5, 1.5, 0.0),
        racer(1.8, 1.5, 0.0),
        racer(9.0, 1.5, 0.0),
        racer(0.5, 1.5, 0.0),
    ];
    assert_eq!(fixture.screenshot().other_pixels(), 0);
    assert!((0..5).all(|index| fixture.renderer.label_anchor(index).is_none()));
}

#[test]
fn open_portals_show_walls_floors_and_sprites_two_deep() {
    let mut fixture = Fixture::new(&format!(
        "11111111\n1E000001\n{}11111111",
        "11111111\n10000001\n".repeat(3)
    ));
    let lever = CircuitSet::EMPTY.with(Circuit(0));
    for y in [1, 3, 5] {
        fixture.tile(3, y).kind = TileKind::Portal {
            to: Cell::new(2, y as i32 + 2),
            opened_by: lever,
        };
    }
    fixture.tile(7, 5).appearance.faces = Some([colour(BLUE); 4]);
    fixture.tile(7, 7).appearance.faces = Some([colour(1); 4]);
    fixture.tile(4, 5).appearance.floor = colour(RED);
    fixture.tile(5, 5).appearance.sprite = vec![fixture.image(8, 1, |_, _| GREEN)];
    let seen =
        |screenshot: Screenshot| [BLUE, RED, GREEN, 1].map(|colour| screenshot.count(colour) > 0);
    assert_eq!(seen(fixture.screenshot()), [false; 4]);
    fixture.scene.live_circuits = lever;
    assert_eq!(seen(fixture.screenshot()), [true, true, true, false]);
}

#[test]
fn art_that_this_build_lacks_gets_a_placeholder() {
    let mut fixture = Fixture::new("111\n1N1\n111");
    let unknown = fixture.add(LevelImage::Bundled("wall/from-the-future".into()));
    fixture.paint_faces(TileKind::Wall, [Paint::Image(unknown); 4]);
    assert!(runs(fixture.screenshot().row(60)).len() > 2);
}

#[test]
fn the_debug_views_show_one_row_or_some_columns() {
    let mut fixture = Fixture::new(CORRIDOR);
    let whole = fixture.screenshot();
    fixture.options.debug_view = DebugView::SingleRow;
    let screenshot = fixture.screenshot();
    assert_eq!(
        (screenshot.horizon(), screenshot.count(WALL)),
        (vec![WALL], 321)
    );

    fixture.options.debug_view = DebugView::Columns(0.5);
    let screenshot = fixture.screenshot();
    assert!(screenshot.column(160).eq(whole.column(160)));
    assert_eq!(screenshot.count(DebugView::UNDRAWN), 160 * 200);
}

#[test]
fn half_scale_doubles_each_pixel_of_a_smaller_frame() {
    let mut fixture = Fixture::new(CORRIDOR);
    fixture.options.shading = true;
    let small = fixture.screenshot_of_size(100, 61);
    fixture.options.scale = 0.5;
    let large = fixture.screenshot_of_size(200, 122);
    assert!((0..122).all(|y| (0..200).all(|x| large.at(x, y) == small.at(x / 2, y / 2))));
}

#[test]
fn a_ray_steps_from_grid_line_to_grid_line() {
    let fixture = Fixture::new("111111\n1E0D01\n111111");
    let steps = ray_steps(&fixture.level(), &fixture.scene, 0.5);
    assert_eq!(
        steps.iter().map(|point| point[0]).collect::<Vec<_>>(),
        [2.0, 3.0, 3.5]
    );
    let leftmost = ray_steps(&fixture.level(), &fixture.scene, 0.0);
    assert!((leftmost.last().unwrap()[1] - 1.0).abs() < 1e-9);
}

#[test]
fn timings_are_zero_until_a_clock_is_set() {
    static READINGS: AtomicU64 = AtomicU64::new(0);
    let mut fixture = Fixture::new(CORRIDOR);
    fixture.screenshot();
    assert_eq!(fixture.renderer.timings(), FrameTimings::default());

    fixture
        .renderer
        .set_clock(|| Duration::from_millis(READINGS.fetch_add(1, Ordering::Relaxed).pow(2)));
    fixture.screenshot();
    let timings = fixture.renderer.timings();
    assert_eq!(timings.rays, Duration::from_millis(1));
    assert_eq!(timings.paint, Duration::from_millis(3));
}

#[test]
fn what_lies_behind_a_door_shows_through_its_transparent_parts() {
    let mut fixture = Fixture::new("11111111\n1E0D0001\n11111111");
    let bars = fixture.image(2, 1, |x, _| [GREEN, SEE_THROUGH][x as usize]);
    fixture.paint_faces(TileKind::Door(KeyColour::Gold), [Paint::Image(bars); 4]);
    fixture.scene.entities.push(racer(5.5, 1.75, 0.0));
    let picture = fixture.screenshot_of_size(200, 200);
    assert_eq!([picture.at(80, 100), picture.at(103, 90)], [GREEN, WALL]);
    assert!((100..130).any(|x| picture.at(x, 105) & !RED == 0));
}
