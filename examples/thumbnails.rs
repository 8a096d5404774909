//! Draws the view from each campaign level's start into `textures/thumbnail/`, for the menu.
//!
//!     cargo run --example thumbnails
//!
//! Run it after changing a level or its art. The menu could draw them itself, but would have to
//! download and decode all the art to do so.

use std::fs::File;
use std::path::Path;

use color_quant::NeuQuant;
use cubrace::BUNDLE;
use cubrace_core::map::Bitmap;
use cubrace_game::campaign::{load_courses, thumbnail_name};
use cubrace_render::scene::Scene;
use cubrace_render::{Frame, RenderLevel, RenderOptions, Renderer};

/// The size of a level's card in a window 1080 high.
const WIDTH: u32 = 384;
const HEIGHT: u32 = 168;
/// The view is drawn so many times as wide and high, and then scaled down.
const SUPERSAMPLING: u32 = 2;
const FOV_DEGREES: f64 = 80.0;
const COLOURS: usize = 256;

/// Each level's thumbnail, with its name as art.
fn draw_all() -> impl Iterator<Item = (String, Bitmap)> {
    let courses = load_courses(&BUNDLE).into_iter().enumerate();
    courses.map(|(index, course)| {
        let level = RenderLevel::new(course.level.clone(), &BUNDLE);
        (thumbnail_name(index), draw(&level))
    })
}

fn draw(level: &RenderLevel) -> Bitmap {
    let width = WIDTH * SUPERSAMPLING;
    let height = HEIGHT * SUPERSAMPLING;
    let mut scene = Scene::at_start(level.level().map());
    scene.camera.fov = FOV_DEGREES;
    let mut pixels = vec![0; (width * height) as usize];
    let mut frame = Frame {
        pixels: &mut pixels,
        width: width as usize,
        height: height as usize,
    };
    Renderer::new(Some(1)).draw(level, &scene, RenderOptions::default(), &mut frame);
    let to_rgba = |pixel: u32| (pixel << 8 | 0xff).to_be_bytes();
    let rgba = pixels.into_iter().flat_map(to_rgba).collect();
    Bitmap {
        width,
        height,
        rgba,
    }
    .resized(WIDTH, HEIGHT)
}

/// Writes a PNG with a palette, which takes a third of the bytes.
fn save(picture: &Bitmap, path: &Path) -> anyhow::Result<()> {
    let palette = NeuQuant::new(1, COLOURS, &picture.rgba);
    let pixels = picture.rgba.chunks(4);
    let indexes: Vec<u8> = pixels.map(|pixel| palette.index_of(pixel) as u8).collect();
    let mut encoder = png::Encoder::new(File::create(path)?, picture.width, picture.height);
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_palette(palette.color_map_rgb());
    encoder.set_compression(png::Compression::High);
    encoder.set_filter(png::Filter::NoFilter);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&indexes)?;
    Ok(writer.finish()?)
}

fn main() -> anyhow::Result<()> {
    let textures = Path::new(env!("CARGO_MANIFEST_DIR")).join("textures");
    for (name, picture) in draw_all() {
        save(&picture, &textures.join(format!("{name}.png")))?;
    }
    Ok(())
}

#[test]
fn every_level_has_a_thumbnail_that_is_up_to_date() {
    /// The mean change of a channel, out of 255, that the palette may account for.
    const TOLERANCE: f64 = 3.0;

    for (name, fresh) in draw_all() {
        let stored = BUNDLE.art(&name).expect(&name);
        assert_eq!((stored.width, stored.height), (WIDTH, HEIGHT));
        let channels = stored.rgba.iter().zip(&fresh.rgba);
        let change: f64 = channels
            .map(|(old, new)| f64::from(old.abs_diff(*new)))
            .sum();
        let mean = change / fresh.rgba.len() as f64;
        assert!(
            mean < TOLERANCE,
            "{name} differs by {mean:.1}: run the example again"
        );
    }
}
