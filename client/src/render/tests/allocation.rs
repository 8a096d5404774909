//! A frame asks the allocator for nothing.

use cubrace_shared::chance::Chance;

use super::likeness::{random_scene, random_studio};
use super::*;

/// What the drawing thread allocates over `frames` different scenes, after the first.
fn allocations(threads: usize, frames: usize, style: Style) -> u64 {
    let chance = &mut Chance::new(5);
    let stage = random_studio(chance).stage();
    let scenes: Vec<_> = (0..frames).map(|_| random_scene(chance, stage.map())).collect();
    let mut renderer = Renderer::new(Some(threads));
    let frame = &mut Frame { pixels: &mut [0; 160 * 96], width: 160, height: 96 };
    renderer.draw(&stage, &Scene::default(), style, frame);
    let draw_all = || scenes.iter().for_each(|scene| renderer.draw(&stage, scene, style, frame));
    allocation_counter::measure(draw_all).count_total
}

#[test]
fn one_thread_allocates_nothing() {
    assert_eq!(allocations(1, 200, Style::default()), 0);
    assert_eq!(allocations(1, 200, Style { scale: 0.6, ..Style::default() }), 0);
}

#[test]
fn the_pool_only_renews_its_queue_once_in_63_frames() {
    assert!(allocations(2, 4 * 63, Style::default()) <= 4);
}
