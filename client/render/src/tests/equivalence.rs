//! The fast renderer draws exactly what the reference does, on random levels.

use cubrace_core::geometry::{Cell, Compass};
use cubrace_core::map::{Circuit, CircuitSet, FireAim, FireSpec, KeyColour};
use cubrace_core::rng::Rng;
use fearless_simd::Level as Simd;

use super::*;
use crate::paint::MIN_STREAMED_PIXELS;
use crate::{DebugView, PixelBuffer, reference};

const LEVELS: u64 = 40;
const POSES: usize = 12;

#[test]
fn every_instruction_set_and_thread_count_matches_the_reference() {
    let mut renderers: Vec<_> = (instruction_sets().into_iter())
        .flat_map(|simd| {
            [1, 3].map(|threads| (simd, threads, Renderer::with_simd(Some(threads), simd)))
        })
        .collect();
    for seed in 0..LEVELS {
        let rng = &mut Rng::new(seed);
        let level = random_fixture(rng).level();
        for pose in 0..POSES {
            let scene = random_scene(rng, level.map());
            let options = random_options(rng);
            let (width, height) = random_size(rng);
            let expected = reference::draw(&level, &scene, options, width, height);
            for (simd, threads, renderer) in &mut renderers {
                let mut pixels = vec![u32::MAX; width * height];
                renderer.draw(
                    &level,
                    &scene,
                    options,
                    &mut Frame {
                        pixels: &mut pixels,
                        width,
                        height,
                    },
                );
                let wrong = (0..pixels.len()).find(|&index| pixels[index] != expected[index]);
                let wrong = wrong.map(|index| (index % width, index / width));
                assert_eq!(
                    wrong, None,
                    "level {seed}, pose {pose}, {width}x{height}, {simd:?}, {threads} threads"
                );
            }
        }
    }
}

#[test]
fn flats_up_to_and_past_the_fast_samplers_limit_match_the_reference() {
    let rng = &mut Rng::new(0);
    // A tall, narrow picture magnifies the nearest floor enough for its finest mip.
    let (width, height) = (48, 3200);
    for side in [1024, 1025, 1500] {
        let mut fixture = Fixture::new("111\n1N1\n111");
        let floor = fixture.image(side, 8, |_, _| rng.below(1 << 24) as u32);
        fixture.tile(1, 1).appearance.floor = Paint::Image(floor);
        fixture.place_camera(1.99, 1.5, 340.0);
        let level = fixture.level();
        let expected = reference::draw(&level, &fixture.scene, fixture.options, width, height);
        for simd in instruction_sets() {
            fixture.renderer = Renderer::with_simd(Some(1), simd);
            let drawn = fixture.screenshot_of_size(width, height);
            assert!(drawn.pixels == expected, "{side} texels, {simd:?}");
        }
    }
}

/// The reference is too slow for such a frame, but one that is off a cache line is not streamed.
#[test]
fn a_streamed_frame_matches_one_that_is_not() {
    let width = 3200;
    let height = MIN_STREAMED_PIXELS.div_ceil(width);
    let mut renderer = Renderer::new(Some(2));
    let mut streamed = PixelBuffer::new(width * height);
    let mut plain = PixelBuffer::new(width * height + 1);
    for seed in 0..8 {
        let rng = &mut Rng::new(seed);
        let fixture = match seed % 2 {
            0 => Fixture::new("111111\n100001\n101001\n1N0001\n111111"),
            _ => random_fixture(rng),
        };
        let level = fixture.level();
        let mut scene = random_scene(rng, level.map());
        scene.entities.truncate(2);
        for pixels in [streamed.pixels(), &mut plain.pixels()[1..]] {
            pixels.fill(u32::MAX);
            let frame = &mut Frame {
                pixels,
                width,
                height,
            };
            renderer.draw(&level, &scene, RenderOptions::default(), frame);
        }
        assert!(streamed.pixels() == &plain.pixels()[1..], "level {seed}");
    }
}

fn instruction_sets() -> Vec<Simd> {
    let best = Simd::new();
    #[cfg(target_arch = "x86_64")]
    let lesser = [
        best.as_sse2().map(Simd::Sse2),
        best.as_sse4_2().map(Simd::Sse4_2),
        best.as_avx2().map(Simd::Avx2),
    ];
    #[cfg(not(target_arch = "x86_64"))]
    let lesser = [None];
    lesser.into_iter().flatten().chain([best]).collect()
}

/// A random number from 0 up to 1.
fn fraction(rng: &mut Rng) -> f64 {
    rng.below(1 << 20) as f64 / f64::from(1 << 20)
}

fn random_size(rng: &mut Rng) -> (usize, usize) {
    match rng.below(12) {
        0 => (1 + rng.below(4), 1 + rng.below(4)),
        1 => (1920, 1 + rng.below(24)),
        2 => (1 + rng.below(40), 700),
        3 => (1280, 1 + rng.below(90)),
        4..7 => (16 * (1 + rng.below(20)), 8 * (1 + rng.below(24))),
        _ => (1 + rng.below(320), 1 + rng.below(200)),
    }
}

fn random_options(rng: &mut Rng) -> RenderOptions {
    let lens = [
        DebugView::SingleRow,
        DebugView::Columns(fraction(rng) as f32),
    ]
    .get(rng.below(12))
    .copied();
    RenderOptions {
        shading: rng.percent_chance(80),
        show_automatic_goal: rng.percent_chance(80),
        scale: if rng.percent_chance(80) {
            1.0
        } else {
            fraction(rng) as f32
        },
        debug_view: lens.unwrap_or(DebugView::Off),
    }
}

pub fn random_fixture(rng: &mut Rng) -> Fixture {
    let side = 5 + rng.below(16) as u32;
    let wall = "1".repeat(side as usize);
    let inside = "0".repeat(side as usize - 3);
    let rooms = format!("10{inside}1\n").repeat(side as usize - 3);
    let mut fixture = Fixture::new(&format!("{wall}\n1E{inside}1\n{rooms}{wall}"));
    let images: Vec<_> = (0..8).map(|_| random_image(rng, &mut fixture)).collect();
    let is_lit = rng.percent_chance(60);
    let lit_colour = |rng: &mut Rng, percent| {
        (is_lit && rng.percent_chance(percent)).then(|| rgb(rng.below(1 << 24) as u32))
    };
    fixture.parts.ambient = lit_colour(rng, 80);
    fixture.parts.fog = lit_colour(rng, 60);
    let paint = |rng: &mut Rng| {
        if rng.percent_chance(70) {
            Paint::Image(rng.choose(&images).unwrap())
        } else {
            colour(rng.below(1 << 24) as u32)
        }
    };
    let floor = paint(rng);
    let ceiling = rng.percent_chance(70).then(|| paint(rng));
    for tile in &mut fixture.parts.tiles {
        tile.appearance.floor = floor;
        tile.appearance.ceiling = ceiling;
    }
    fixture.paint_faces(TileKind::Wall, [(); 4].map(|()| paint(rng)));
    fixture.parts.sky = rng.percent_chance(80).then(|| paint(rng));
    fixture.parts.goal_is_automatic = rng.percent_chance(50);

    let patchwork = rng.percent_chance(50);
    let clutter = 10 + rng.below(50);
    let mut exits = vec![fixture.parts.start.cell];
    for (x, y) in (1..side - 1)
        .flat_map(|y| (1..side - 1).map(move |x| (x, y)))
        .skip(1)
    {
        let tile = fixture.tile(x, y);
        if rng.percent_chance(clutter) {
            tile.kind = random_kind(rng, &exits);
            tile.appearance.faces = rng.percent_chance(80).then(|| [(); 4].map(|()| paint(rng)));
            tile.appearance.sprite = images[..3]
                .iter()
                .copied()
                .filter(|_| rng.percent_chance(15))
                .collect();
        }
        tile.appearance.light = lit_colour(rng, 5);
        if patchwork && rng.percent_chance(50) {
            tile.appearance.floor = paint(rng);
            tile.appearance.ceiling = rng.percent_chance(70).then(|| paint(rng));
        }
        if matches!(tile.kind, TileKind::Floor | TileKind::Portal { .. }) {
            exits.push(Cell::new(x as i32, y as i32));
        }
    }
    fixture
}

/// Bundled art, which is filtered, or else noise, so that a wrong texel shows.
fn random_image(rng: &mut Rng, fixture: &mut Fixture) -> ImageId {
    const ART: [&str; 6] = [
        "wall/hedge",
        "wall/lava",
        "floor/boost",
        "ceiling/lattice",
        "prop/lamp",
        "sky/aurora",
    ];
    if rng.percent_chance(40) {
        return fixture.add(LevelImage::Bundled(rng.choose(&ART).unwrap().into()));
    }
    let [width, height] = [(); 2].map(|()| {
        rng.choose(&[1, 2, 3, 5, 16, 37, 64, 100, 128, 300])
            .unwrap()
    });
    let transparency = rng.choose(&[0, 0, 0x8000_0000, u32::MAX]).unwrap() | 0xff_ffff;
    fixture.image(width, height, |_, _| {
        rng.below(1 << 32) as u32 & transparency
    })
}

fn random_kind(rng: &mut Rng, exits: &[Cell]) -> TileKind {
    let opened_by = if rng.percent_chance(70) {
        CircuitSet::EMPTY
    } else {
        CircuitSet::EMPTY.with(Circuit(0))
    };
    match rng.below(20) {
        0..7 => TileKind::Wall,
        7..10 => TileKind::Door(KeyColour::Gold),
        10..13 => TileKind::Portal {
            to: rng.choose(exits).unwrap(),
            opened_by,
        },
        13 => TileKind::Key(KeyColour::Gold),
        14 => TileKind::Goal,
        15 => TileKind::Checkpoint,
        16 => TileKind::Lever(Circuit(0)),
        17 => TileKind::Firepit(FireSpec {
            aim: FireAim::Straight(Compass::East),
            harmless: false,
        }),
        18 => TileKind::Wanderer,
        _ => TileKind::Solid,
    }
}

pub fn random_scene(rng: &mut Rng, map: &Map) -> Scene {
    let mut scene = Scene {
        seconds: 100.0 * fraction(rng),
        ..Scene::default()
    };
    scene.camera.pose = random_pose(rng, map);
    scene.camera.fov = if rng.percent_chance(40) {
        66.0
    } else {
        // Often narrow, which magnifies as a large picture does.
        5.0 + 165.0 * fraction(rng).powi(2)
    };
    let doors = map
        .parts()
        .kinds()
        .filter(|(_, kind)| matches!(kind, TileKind::Door(_)));
    scene.doors = doors
        .map(|(cell, _)| (cell, (3.0 * fraction(rng) as f32 - 1.0).clamp(0.0, 1.0)))
        .collect();
    scene.live_circuits = CircuitSet::EMPTY.with(Circuit(rng.below(2) as u8));
    scene.collected = Arc::new(
        map.objects()
            .iter()
            .map(|&(cell, _)| cell)
            .filter(|_| rng.percent_chance(30))
            .collect(),
    );
    for _ in 0..rng.choose(&[0, 5, 60]).unwrap() {
        let running = rng.percent_chance(50);
        let ghost = rng.percent_chance(20);
        let kind = if rng.percent_chance(80) {
            EntityKind::Racer {
                name: "".into(),
                colour: rgb(rng.below(1 << 24) as u32),
                running,
                ghost,
            }
        } else {
            let aim = rng.choose(&[FireAim::Homing, FireAim::Straight(Compass::East)]);
            EntityKind::Fireball(FireSpec {
                aim: aim.unwrap(),
                harmless: ghost,
            })
        };
        scene.entities.push(Entity {
            pose: random_pose(rng, map),
            kind,
        });
    }
    scene
}

/// Often on a grid line or a diagonal, where rounding has the most say.
fn random_pose(rng: &mut Rng, map: &Map) -> Pose {
    let tidy = rng.percent_chance(30);
    let mut random = |range: f64, tidy_step: f64| {
        let value = range * fraction(rng);
        if tidy {
            (value / tidy_step).round() * tidy_step
        } else {
            value
        }
    };
    let position = [map.width(), map.height()].map(|side| 1.0 + random(f64::from(side - 2), 0.5));
    Pose {
        position,
        heading: random(360.0, 45.0),
    }
}
