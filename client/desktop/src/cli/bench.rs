//! `client bench`: times the window's renderer, beside a plain fill of the same buffer.

use std::ffi::OsString;
use std::hint::black_box;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Context;
use clap::value_parser;
use cubrace_assets::bundle::AssetBundle;
use cubrace_core::geometry::Cell;
use cubrace_core::map::{KeyColour, Map, TileKind};
use cubrace_core::rng::Rng;
use cubrace_game::benchmark::{DEFAULT_FRAMES, Samples, turning_scene};
use cubrace_game::frame_size::FrameSize;
use cubrace_game::hud::StillHud;
use cubrace_native::maps::MapArgs;
use cubrace_native::program;
use cubrace_render::scene::{Entity, EntityKind, Pose, Scene};
use cubrace_render::{Frame, PixelBuffer, RenderLevel, RenderOptions, Renderer, ray_steps};
use fearless_simd::{Level, dispatch, prelude::*};

use super::map_input::{find_one_map, load_for_display};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  client bench --size 3840x2160 --threads 2 --json
  client bench maze:1:1001x1001 --route")]
pub struct BenchArgs {
    /// A .cub file, a bundled level, daily, or maze:SEED[:WxH] [default: the first level]
    map: Option<OsString>,
    /// The frame's size
    #[arg(long, value_name = "WxH", default_value = "1920x1080")]
    size: FrameSize,
    /// How many frames to time
    #[arg(long, value_name = "N", default_value_t = DEFAULT_FRAMES, value_parser = value_parser!(u32).range(1..=1_000_000))]
    frames: u32,
    /// How many threads draw [default: as the window chooses]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=256))]
    threads: Option<u16>,
    /// Follow the solver's route, rather than turn one circle at the start
    #[arg(long)]
    route: bool,
    /// Keep so many racers in view, scattered between the eye and the walls
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = value_parser!(u16).range(..=4096))]
    racers: u16,
    /// Draw the HUD and the minimap too
    #[arg(long)]
    hud: bool,
    /// The vector instructions to draw with
    #[arg(long, value_name = "SET", default_value = "best")]
    simd: InstructionSet,
    /// Print the figures as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    map_args: MapArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum InstructionSet {
    Best,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    #[cfg(target_arch = "x86_64")]
    Sse4,
}

impl InstructionSet {
    /// The SIMD level to draw with. None if this processor lacks it.
    fn simd_level(self) -> Option<Level> {
        match self {
            Self::Best => Some(Level::new()),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2 => Level::new().as_avx2().map(Level::Avx2),
            #[cfg(target_arch = "x86_64")]
            Self::Sse4 => Level::new().as_sse4_2().map(Level::Sse4_2),
        }
    }
}

impl BenchArgs {
    pub fn run(self, bundle: &'static AssetBundle) -> anyhow::Result<ExitCode> {
        let simd = self
            .simd
            .simd_level()
            .context("this processor lacks those instructions; leave out --simd")?;
        let source = find_one_map(self.map.as_deref(), bundle)?;
        let loaded = load_for_display(&source, &self.map_args.load_options(), bundle)?;
        let mut route_cells: Option<Vec<Cell>> = None;
        if self.route {
            let route = loaded
                .route
                .context("this map has no goal, and so no route")?;
            route_cells = Some(route.cells().collect());
        }
        let level = RenderLevel::new(Arc::new(loaded.level), bundle);
        let mut renderer = Renderer::with_simd(self.threads.map(usize::from), simd);
        let FrameSize { width, height } = self.size;
        let mut buffer = PixelBuffer::new(width * height);
        let mut frame = Frame {
            pixels: buffer.pixels(),
            width,
            height,
        };

        let mut hud = self.hud.then(|| StillHud::new(level.level().map(), bundle));
        let mut time_frame = |index: u32| {
            let scene = self.scene(&level, route_cells.as_deref(), index);
            timed(|| {
                renderer.draw(
                    &level,
                    &scene,
                    RenderOptions::default(),
                    black_box(&mut frame),
                );
                if let Some(hud) = &mut hud {
                    hud.draw(&renderer, &scene, &mut frame);
                }
            })
        };
        // A warm-up, since the first frame also maps the buffer and starts the threads.
        time_frame(0);
        let frame_times = Samples::collect(self.frames, time_frame);
        let fill_times = Samples::collect(self.frames, |colour| {
            timed(|| dispatch!(simd, simd => fill(simd, black_box(frame.pixels), colour)))
        });
        self.report(&frame_times, &fill_times);
        Ok(ExitCode::SUCCESS)
    }

    /// What the frame with this index shows.
    fn scene(&self, level: &RenderLevel, route: Option<&[Cell]>, index: u32) -> Scene {
        let map = level.level().map();
        let mut scene = turning_scene(map, index, self.frames);
        if let Some(route) = route {
            follow_route(
                &mut scene,
                map,
                route,
                f64::from(index) / f64::from(self.frames),
            );
        }
        scene.entities = scatter_racers(level, &scene, self.racers);
        scene
    }

    fn report(&self, frame_times: &Samples, fill_times: &Samples) {
        let frame_ms = frame_times.percentile_ms(50);
        let p99_ms = frame_times.percentile_ms(99);
        let fill_ms = fill_times.percentile_ms(50);
        let FrameSize { width, height } = self.size;
        if self.json {
            program::print_line(serde_json::json!({
                "width": width, "height": height, "frames": self.frames,
                "frame_ms": frame_ms, "p99_ms": p99_ms, "fill_ms": fill_ms,
            }));
        } else {
            program::print_line(format_args!(
                "{width}x{height}: {frame_ms:.3} ms a frame, {p99_ms:.3} ms at the 99th percentile; \
                 a plain fill takes {fill_ms:.3} ms"
            ));
        }
    }
}

/// Puts the camera part of the way along `route`, with the doors beside it open.
fn follow_route(scene: &mut Scene, map: &Map, route: &[Cell], progress: f64) {
    let along = progress * route.len().saturating_sub(1) as f64;
    let Some(&[from, to]) = route.get(along as usize..along as usize + 2) else {
        return;
    };
    let [x, y] = from.centre().in_cells();
    let east = f64::from(to.x - from.x);
    let south = f64::from(to.y - from.y);
    let is_portal_jump = from.chebyshev_distance(to) > 1;
    let walked = if is_portal_jump { 0.0 } else { along.fract() };
    let position = [x + east * walked, y + south * walked];
    scene.camera.pose = Pose {
        position,
        heading: east.atan2(-south).to_degrees(),
    };
    let doors = [from.min(to), from.max(to)]
        .into_iter()
        .filter(|&cell| matches!(map.kind(cell), TileKind::Door(_)));
    scene.doors = doors.map(|cell| (cell, 1.0)).collect();
}

/// Racers spread evenly over the floor in view, and no nearer than a cell where there is room.
fn scatter_racers(level: &RenderLevel, scene: &Scene, count: u16) -> Vec<Entity> {
    let mut rng = Rng::new(0);
    let mut random_fraction = || rng.below(1000) as f64 / 1000.0;
    let eye = scene.camera.pose.position;
    let mut racers = Vec::new();
    for index in 0..usize::from(count) {
        // Each stands some fraction of the way along a random ray, from the eye to the wall.
        let ray = ray_steps(level, scene, random_fraction() as f32);
        let wall = ray.last().copied().unwrap_or(eye);
        let wall_distance = (wall[0] - eye[0]).hypot(wall[1] - eye[1]);
        let min_fraction = wall_distance.recip().min(0.9);
        // The square root evens them out, since the view widens with distance.
        let fraction = min_fraction + (0.95 - min_fraction) * random_fraction().sqrt();
        racers.push(Entity {
            pose: Pose {
                position: [0, 1].map(|axis| eye[axis] + (wall[axis] - eye[axis]) * fraction),
                heading: 360.0 * random_fraction(),
            },
            kind: EntityKind::Racer {
                name: format!("Racer {index}").into(),
                colour: KeyColour::ALL[index % KeyColour::ALL.len()].rgb(),
                running: true,
                ghost: false,
            },
        });
    }
    racers
}

/// Sets every pixel to one colour: the least work that any frame can take.
#[inline(always)]
fn fill<S: Simd>(simd: S, pixels: &mut [u32], colour: u32) {
    let mut vectors = pixels.chunks_exact_mut(S::u32s::LEN);
    for vector in &mut vectors {
        S::u32s::splat(simd, colour).store_slice(vector);
    }
    vectors.into_remainder().fill(colour);
}

fn timed(work: impl FnOnce()) -> Duration {
    let start = Instant::now();
    work();
    start.elapsed()
}
