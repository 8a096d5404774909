//! What light, shadows and fog look like.

use cubrace_core::geometry::Compass;
use cubrace_core::map::{FireAim, FireSpec};

use super::*;
use crate::light::{Glows, Light, light_point};
use crate::projection::Projection;

const TWO_ROOMS: &str = "\
11111111111
10000010001
1E000010001
10000010001
10000010001
11111111111";

fn dark_rooms() -> Fixture {
    let mut fixture = Fixture::new(TWO_ROOMS);
    fixture.options.shading = true;
    fixture.parts.ambient = Some(rgb(0x40_4040));
    fixture
}

/// Red, green and blue light at a point, of which [`Light::UNIT`] is a surface's own colour.
fn light_at(fixture: &Fixture, position: [f64; 2]) -> [u8; 3] {
    let level = fixture.level();
    let projection = Projection::new(fixture.scene.camera, 320, 200, fixture.options);
    let glows = Glows::new(&fixture.scene, &projection);
    let point = light_point(position);
    let lighting = level.lighting(&projection, &glows).unwrap();
    lighting.at(point, glows.around(point)).factors()
}

const AMBIENT: [u8; 3] = [Light::UNIT / 4; 3];

#[test]
fn a_light_colours_what_it_sees_and_walls_stop_it() {
    let mut fixture = dark_rooms();
    fixture.tile(5, 2).appearance.light = Some(rgb(RED));
    let [near, far] = [4.5, 2.5].map(|x| light_at(&fixture, [x, 2.5]));
    assert!(near[0] > Light::UNIT && near[0] > far[0] && far[0] > AMBIENT[0]);
    assert_eq!(near[1..], AMBIENT[1..]);
    assert_eq!(light_at(&fixture, [8.5, 2.5]), AMBIENT);
}

#[test]
fn a_lamp_does_not_wash_out_a_pale_floor() {
    let mut fixture = dark_rooms();
    fixture.tile(3, 2).appearance.light = Some(Rgb::WHITE);
    assert!(light_at(&fixture, [3.5, 2.5])[0] > 180);
    for tile in &mut fixture.parts.tiles {
        tile.appearance.floor = colour(0xe0_e0e0);
    }
    let lit = u32::from(light_at(&fixture, [3.5, 2.5])[0]) * 0xe0 / u32::from(Light::UNIT);
    assert!((0xe1..=0xff).contains(&lit), "{lit}");
}

#[test]
fn corners_are_darker_than_the_foot_of_a_wall_and_that_than_open_floor() {
    let mut fixture = dark_rooms();
    fixture.parts.ambient = Some(Rgb::WHITE);
    let [corner, foot, open] =
        [[1.1, 1.1], [3.5, 1.1], [3.5, 3.0]].map(|position| light_at(&fixture, position)[0]);
    assert!(corner < foot && foot < open && open == Light::UNIT);
}

#[test]
fn bundled_lamps_glow_by_themselves_but_only_on_a_lit_map() {
    let mut fixture = dark_rooms();
    let torch = fixture.add(LevelImage::Bundled("prop/torch-1".into()));
    fixture.tile(4, 3).appearance.sprite = vec![torch];
    let [red, _, blue] = light_at(&fixture, [3.5, 3.0]);
    assert!(red > blue && blue > AMBIENT[2]);

    // Unlit, each row of the floor has one colour, as it has with no torch.
    fixture.parts.ambient = None;
    assert_eq!(runs(fixture.screenshot().row(199)).len(), 1);
}

#[test]
fn the_sun_casts_a_walls_shadow_and_a_ceiling_keeps_it_out() {
    let mut fixture = dark_rooms();
    // This sky's sun is in the east.
    fixture.parts.sky = Some(Paint::Image(
        fixture.add(LevelImage::Bundled("sky/ember".into())),
    ));
    assert_eq!(light_at(&fixture, [3.0, 3.0]), AMBIENT);
    for tile in &mut fixture.parts.tiles {
        tile.appearance.ceiling = None;
    }
    let [sunny, shaded] = [3.0, 5.2].map(|x| light_at(&fixture, [x, 3.0])[0]);
    assert!(sunny > shaded + 30 && shaded > AMBIENT[0]);
}

#[test]
fn a_glow_follows_a_fireball() {
    let mut fixture = dark_rooms();
    for (x, elsewhere) in [(2.5, 4.5), (4.5, 2.5)] {
        let fire = FireSpec {
            aim: FireAim::Straight(Compass::East),
            harmless: false,
        };
        fixture.scene.entities = vec![Entity {
            kind: EntityKind::Fireball(fire),
            ..racer(x, 3.0, 0.0)
        }];
        assert!(light_at(&fixture, [x, 3.0])[0] > Light::UNIT);
        assert_eq!(light_at(&fixture, [elsewhere, 3.0]), AMBIENT);
    }
}

#[test]
fn far_things_take_the_colour_of_the_fog() {
    let corridor = format!("{0}\n1E{1}1\n{0}", "1".repeat(40), "0".repeat(37));
    let mut fixture = Fixture::new(&corridor);
    fixture.options.shading = true;
    fixture.parts.fog = Some(rgb(BLUE));
    let blueness = |pixel: u32| i32::from(rgb(pixel).0[2]) - i32::from(rgb(pixel).0[0]);
    let picture = fixture.screenshot();
    assert!(blueness(picture.centre()) > 150 && blueness(picture.at(0, 100)) < 5);
}

#[test]
fn a_map_that_is_all_lights_is_lit_from_end_to_end() {
    let wall = "1".repeat(300);
    let row = format!("1{}1\n", "0".repeat(298));
    let mut fixture = Fixture::new(&format!(
        "{wall}\n{}{}{wall}",
        row.replacen('0', "E", 1),
        row.repeat(297)
    ));
    fixture.options.shading = true;
    fixture.parts.ambient = Some(rgb(0));
    for tile in &mut fixture.parts.tiles {
        tile.appearance.light = (tile.kind == TileKind::Floor).then_some(Rgb::WHITE);
    }
    assert!(light_at(&fixture, [290.0, 290.0])[0] > Light::UNIT);
}
