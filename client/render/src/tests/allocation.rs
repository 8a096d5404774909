//! A frame allocates nothing, and a level a bounded amount.

use cubrace_core::map::limits;
use cubrace_core::rng::Rng;

use super::equivalence::{random_fixture, random_scene};
use super::*;

/// What the drawing thread allocates over `frames` different scenes, after the first.
fn allocations(threads: usize, frames: usize, options: RenderOptions) -> u64 {
    let rng = &mut Rng::new(5);
    let level = random_fixture(rng).level();
    let scenes: Vec<_> = (0..frames)
        .map(|_| random_scene(rng, level.map()))
        .collect();
    let mut renderer = Renderer::new(Some(threads));
    let frame = &mut Frame {
        pixels: &mut [0; 160 * 96],
        width: 160,
        height: 96,
    };
    renderer.draw(&level, &Scene::default(), options, frame);
    let draw_all = || {
        for scene in &scenes {
            renderer.draw(&level, scene, options, frame);
        }
    };
    allocation_counter::measure(draw_all).count_total
}

#[test]
fn one_thread_allocates_nothing() {
    assert_eq!(allocations(1, 200, RenderOptions::default()), 0);
    assert_eq!(
        allocations(
            1,
            200,
            RenderOptions {
                scale: 0.6,
                ..RenderOptions::default()
            }
        ),
        0
    );
}

/// Rayon's queues allocate when a thread first steals work, which can be in any frame.
#[test]
fn a_pool_allocates_nothing_for_each_frame() {
    assert!(allocations(2, 250, RenderOptions::default()) <= 4);
}

#[test]
fn thousands_of_tiles_with_the_most_wasteful_images_make_a_modest_atlas() {
    let wall = "1".repeat(65);
    let inside = "0".repeat(62);
    let mut fixture = Fixture::new(&format!(
        "{wall}\n1E{inside}1\n{}{wall}",
        format!("10{inside}1\n").repeat(62)
    ));
    let images: Vec<_> = (0..limits::MAX_IMAGES)
        .map(|_| fixture.image(1, limits::MAX_IMAGE_SIDE, |_, y| y))
        .collect();
    for (index, (x, y)) in (1..64)
        .flat_map(|y| (1..64).map(move |x| (x, y)))
        .enumerate()
    {
        let look = &mut fixture.tile(x, y).appearance;
        look.floor = Paint::Image(images[index % images.len()]);
        look.ceiling = Some(colour(index as u32));
        look.sprite = vec![images[index % images.len()]];
    }
    let bytes = size_of_val(fixture.level().atlas.texels());
    assert!(bytes < 60 << 20, "{bytes} bytes");
}
