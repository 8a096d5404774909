//! Draws runs over the top-down map.

use cubrace_assets::top_down;
use cubrace_core::map::Map;
use cubrace_core::replay::{Playback, Recording};
use image::{Rgb, RgbImage};

const MIDDLE: Rgb<u8> = Rgb([30, 90, 230]);
const BEST: Rgb<u8> = Rgb([220, 20, 40]);
const BEST_WITH_BOOST: Rgb<u8> = Rgb([0, 150, 40]);

/// Draws the runs with a dot for every tick, so the dots lie farther apart where a run is fast.
pub fn draw(map: &Map, middle: Option<&Recording>, best: &Recording) -> RgbImage {
    let mut image = top_down::plot(map, None, &[]);
    if let Some(middle) = middle {
        draw_run(&mut image, map, middle, [MIDDLE; 2]);
    }
    draw_run(&mut image, map, best, [BEST, BEST_WITH_BOOST]);
    image
}

/// Draws one run. The `colours` are for without boost and with it.
fn draw_run(image: &mut RgbImage, map: &Map, run: &Recording, colours: [Rgb<u8>; 2]) {
    let scale = f64::from(image.width() / map.width());
    let mut playback = Playback::new(map, run);
    for _ in 0..run.length.0 {
        playback.step(map, run, |_, _| {});
        let body = playback.racer(0).body;
        let [x, y] = body.position.in_cells().map(|cells| (cells * scale) as u32);
        for row in y.saturating_sub(1)..=y + 1 {
            for column in x.saturating_sub(1)..=x + 1 {
                if let Some(pixel) = image.get_pixel_mut_checked(column, row) {
                    *pixel = colours[usize::from(body.boost > 0)];
                }
            }
        }
    }
}
