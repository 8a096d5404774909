//! `client shot`: one frame as a PNG, with no window.

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::{Context, ensure};
use cubrace_assets::bundle::AssetBundle;
use cubrace_core::geometry::Cell;
use cubrace_core::map::{Map, TileKind};
use cubrace_game::frame_size::FrameSize;
use cubrace_game::hud::StillHud;
use cubrace_native::files;
use cubrace_native::maps::{self, MapArgs};
use cubrace_render::scene::{DEFAULT_FOV, Pose, Scene};
use cubrace_render::{Frame, RenderLevel, RenderOptions, Renderer};

use super::map_input::{find_one_map, load_for_display};
use crate::window::screenshot::png;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  client shot maze:7 -o maze.png
  client shot my.cub -o view.png --at 2.5,3.5,90 --size 1920x1080 --plain")]
pub struct ShotArgs {
    /// A .cub file, a bundled level, daily, or maze:SEED[:WxH]
    map: OsString,
    /// Where to save the picture
    #[arg(short, long, value_name = "FILE.png")]
    output: PathBuf,
    /// Where to stand, in cells, and the degrees clockwise from north [default: the start]
    #[arg(long, value_name = "X,Y,HEADING", value_parser = parse_pose, allow_hyphen_values = true)]
    at: Option<Pose>,
    /// The picture's size
    #[arg(long, value_name = "WxH", default_value = "1280x720")]
    size: FrameSize,
    /// The horizontal field of view, in degrees
    #[arg(long, value_name = "DEG", default_value_t = DEFAULT_FOV, value_parser = parse_field_of_view)]
    fov: f64,
    /// No HUD, minimap, shading or automatic goal
    #[arg(long)]
    plain: bool,
    #[command(flatten)]
    map_args: MapArgs,
}

impl ShotArgs {
    pub fn run(self, bundle: &'static AssetBundle) -> anyhow::Result<ExitCode> {
        files::ensure_png_name(&self.output)?;
        let source = find_one_map(Some(&self.map), bundle)?;
        maps::ensure_not_input(&self.output, &source, &self.map_args.load_options())?;
        let loaded = load_for_display(&source, &self.map_args.load_options(), bundle)?;
        let level = RenderLevel::new(Arc::new(loaded.level), bundle);
        let map = level.level().map();
        let scene = self.scene(map)?;
        let options = RenderOptions {
            shading: !self.plain,
            show_automatic_goal: !self.plain,
            ..RenderOptions::default()
        };
        let FrameSize { width, height } = self.size;
        let mut frame = Frame {
            pixels: &mut vec![0; width * height],
            width,
            height,
        };
        let mut renderer = Renderer::new(None);
        renderer.draw(&level, &scene, options, &mut frame);
        if !self.plain {
            StillHud::new(map, bundle).draw(&renderer, &scene, &mut frame);
        }
        std::fs::write(&self.output, png(&frame)?)
            .with_context(|| format!("cannot write {:?}", self.output))?;
        Ok(ExitCode::SUCCESS)
    }

    fn scene(&self, map: &Map) -> anyhow::Result<Scene> {
        let mut scene = Scene::at_start(map);
        scene.camera.fov = self.fov;
        if let Some(pose) = self.at {
            let [x, y] = pose.position;
            let cell = Cell::new(x.floor() as i32, y.floor() as i32);
            let [start_x, start_y] = scene.camera.pose.position;
            ensure!(
                map.kind(cell) != TileKind::Void,
                "{x},{y} is outside the map, which is {} cells wide and {} high; the start is at {start_x},{start_y}",
                map.width(),
                map.height(),
            );
            scene.camera.pose = pose;
        }
        Ok(scene)
    }
}

fn parse_pose(text: &str) -> Result<Pose, &'static str> {
    let numbers: Vec<_> = text.split(',').map(parse_finite).collect();
    match numbers[..] {
        [Some(x), Some(y), Some(heading)] => Ok(Pose {
            position: [x, y],
            heading,
        }),
        _ => Err("a place is three numbers, X,Y,HEADING, such as 2.5,3.5,90"),
    }
}

fn parse_finite(text: &str) -> Option<f64> {
    let number: f64 = text.trim().parse().ok()?;
    number.is_finite().then_some(number)
}

fn parse_field_of_view(text: &str) -> Result<f64, &'static str> {
    match text.parse() {
        Ok(degrees @ 1.0..=179.0) => Ok(degrees),
        _ => Err("the field of view is from 1 to 179 degrees"),
    }
}
