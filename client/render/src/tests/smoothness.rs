//! Close-ups: bundled art is filtered and stands on the floor, and a map's own images stay crisp.

use cubrace_core::map::ArtSource;

use super::*;

#[test]
fn bundled_art_is_smooth_close_up_and_the_same_pixels_from_a_file_are_crisp() {
    let changes_of_colour = |image: LevelImage| {
        let mut fixture = Fixture::new("111\n1N1\n111");
        let wall = fixture.add(image);
        fixture.paint_faces(TileKind::Wall, [Paint::Image(wall); 4]);
        // About 20 pixels to a texel.
        let picture = fixture
            .place_camera(1.5, 1.1, 0.0)
            .screenshot_of_size(640, 640);
        let across: usize = (0..640).map(|y| runs(picture.row(y)).len()).sum();
        let down: usize = (0..640).map(|x| runs(picture.column(x)).len()).sum();
        [across / 640, down / 640]
    };
    let smooth = changes_of_colour(LevelImage::Bundled("wall/hedge".into()));
    let pixels = ArtSource::art(&BUNDLE, "wall/hedge").unwrap();
    let crisp = changes_of_colour(LevelImage::Pixels(pixels));
    for (smooth, crisp) in smooth.into_iter().zip(crisp) {
        assert!(
            crisp <= 35 && smooth > 3 * crisp,
            "{smooth} against {crisp}"
        );
    }
}

#[test]
fn a_racers_feet_are_on_the_floor_in_the_middle_of_its_shadow() {
    let mut fixture = Fixture::new("1111111\n1000001\n1E00001\n1000001\n1111111");
    fixture.scene.camera.fov = 90.0;
    for heading in (0..8).map(|side| f64::from(side) * 45.0) {
        fixture.scene.entities = vec![racer(3.5, 2.5, heading)];
        let picture = fixture.screenshot_of_size(800, 800);
        let rows_with = |is_wanted: &dyn Fn([u8; 3]) -> bool| -> Vec<usize> {
            let has = |&y: &usize| picture.row(y).any(|pixel| is_wanted(rgb(pixel).0));
            (400..800).filter(has).collect()
        };
        let racer = rows_with(&|[red, green, _]| red > green);
        let shadow = rows_with(&|[red, green, _]| red == green && red < 0x2e);
        // Two cells away, the floor is 100 rows below the horizon.
        let feet = *racer.last().unwrap();
        let near_edge = *shadow.last().unwrap();
        assert!(
            (497..500).contains(&feet) && (506..514).contains(&near_edge),
            "{feet}, {near_edge}"
        );
    }
}
