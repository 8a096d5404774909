//! The changes that images go through on their way into the atlas, and those that are generated.

use std::borrow::Cow;

use cubrace_core::map::{Bitmap, limits};

use crate::atlas::SourceImage;
use crate::pixel::{self, FULL, OPAQUE, Tint};

/// An image this many times as wide as it is high was made to go all the way round.
pub const PANORAMA_ASPECT: usize = 4;

/// Makes a sky tile sideways by putting its mirror image beside it, unless it is a panorama.
pub fn seamless(sky: SourceImage) -> SourceImage {
    if sky.width >= PANORAMA_ASPECT * sky.height {
        return sky;
    }
    SourceImage::from_fn(2 * sky.width, sky.height, |x, y| {
        sky.at(x.min(2 * sky.width - 1 - x), y)
    })
}

pub fn premultiplied(bitmap: &Bitmap) -> SourceImage {
    let (rgba, _) = bitmap.rgba.as_chunks();
    let pixels = rgba.iter().copied().map(pixel::premultiplied).collect();
    SourceImage {
        width: bitmap.width as usize,
        height: bitmap.height as usize,
        pixels,
    }
}

/// Stands in for art that only a newer build has.
pub fn placeholder() -> SourceImage {
    const COLOURS: [u32; 2] = [0x9a_5c9a, 0x4a_4452];
    SourceImage::from_fn(64, 64, |x, y| OPAQUE | COLOURS[(x / 16 + y / 16) % 2])
}

/// Cuts a strip into its square frames.
pub fn split_frames(strip: &SourceImage) -> Vec<SourceImage> {
    let side = strip.height.min(strip.width);
    (0..strip.width / side)
        .take(limits::MAX_SPRITE_FRAMES)
        .map(|index| strip.cropped(index * side..(index + 1) * side, 0..side))
        .collect()
}

/// `front`, stretched over `back`.
pub fn layered(back: SourceImage, front: &SourceImage) -> SourceImage {
    SourceImage::from_fn(back.width, back.height, |x, y| {
        let over = front.at(x * front.width / back.width, y * front.height / back.height);
        let shown = Tint::light(FULL - (over >> 24)).apply(back.at(x, y));
        (over & !OPAQUE) + shown
    })
}

/// A wall that darkens towards its foot, and a little towards its top, where less light reaches.
pub fn with_dark_ends(wall: &SourceImage) -> SourceImage {
    /// The fewest rows that make a gradual change.
    const MIN_ROWS: usize = 64;
    let repeats = MIN_ROWS.div_ceil(wall.height);
    let height = wall.height * repeats;
    let dimming = |from_end: f32, range: f32, strength: f32| {
        1.0 - strength * (1.0 - from_end / range).max(0.0).powi(2)
    };
    let mut pixels = Vec::with_capacity(wall.width * height);
    for y in 0..height {
        let down = (y as f32 + 0.5) / height as f32;
        let light = dimming(down, 0.3, 0.25) * dimming(1.0 - down, 0.3, 0.4);
        let tint = Tint::light((light * FULL as f32) as u32);
        let row = &wall.pixels[y / repeats * wall.width..][..wall.width];
        pixels.extend(row.iter().map(|&pixel| tint.apply(pixel)));
    }
    SourceImage {
        width: wall.width,
        height,
        pixels,
    }
}

/// A black disc that fades towards its edge.
pub fn shadow() -> SourceImage {
    const SIDE: usize = 32;
    const MAX_ALPHA: f32 = 140.0;
    SourceImage::from_fn(SIDE, SIDE, |x, y| {
        let [x, y] = [x, y].map(|at| (2 * at + 1) as f32 / SIDE as f32 - 1.0);
        let nearness = (1.0 - x * x - y * y).max(0.0);
        ((nearness * nearness * (3.0 - 2.0 * nearness) * MAX_ALPHA) as u32) << 24
    })
}

/// Makes pure black transparent in a sprite that has no transparency, as classic cub3d does.
pub fn colour_keyed(sprite: &Bitmap) -> Cow<'_, Bitmap> {
    const BLACK: [u8; 4] = [0, 0, 0, 255];
    let (pixels, _) = sprite.rgba.as_chunks::<4>();
    if pixels.iter().any(|&[.., alpha]| alpha < 255) {
        return Cow::Borrowed(sprite);
    }
    let mut keyed = sprite.clone();
    let (pixels, _) = keyed.rgba.as_chunks_mut();
    for pixel in pixels {
        if *pixel == BLACK {
            *pixel = [0; 4];
        }
    }
    Cow::Owned(keyed)
}
