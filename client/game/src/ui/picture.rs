//! Images for the UI: a [`Picture`] is pixels to blend over a frame, and the [`ImageCache`] keeps
//! them at the sizes in use.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::io::Cursor;

use cubrace_assets::bundle::AssetBundle;
use cubrace_core::map::{Bitmap, Rgb};
use cubrace_render::surface::ArgbImage;

/// The size at which the cache is cleared. Resizing the window asks for every size in turn.
const MAX_CACHED: usize = 48;

/// An image in the pixel format that the UI blends.
#[derive(Clone, Debug, Default)]
pub struct Picture {
    pub(super) width: usize,
    pub(super) height: usize,
    /// Rows of `0xAARRGGBB`, with straight alpha.
    pub(super) pixels: Vec<u32>,
}

impl Picture {
    /// An opaque picture made from the `0x00RRGGBB` pixels of a frame.
    pub fn from_frame(width: usize, mut pixels: Vec<u32>) -> Self {
        for pixel in &mut pixels {
            *pixel |= 0xff00_0000;
        }
        Self {
            width,
            height: pixels.len() / width,
            pixels,
        }
    }

    pub(super) fn as_image(&self) -> ArgbImage<'_> {
        ArgbImage {
            pixels: &self.pixels,
            width: self.width,
        }
    }

    pub fn from_bitmap(bitmap: &Bitmap) -> Self {
        let (pixels, _) = bitmap.rgba.as_chunks();
        let to_argb = |&rgba| u32::from_be_bytes(rgba).rotate_right(8);
        Self {
            width: bitmap.width as usize,
            height: bitmap.height as usize,
            pixels: pixels.iter().map(to_argb).collect(),
        }
    }

    fn to_bitmap(&self) -> Bitmap {
        let to_rgba = |argb: &u32| argb.rotate_left(8).to_be_bytes();
        Bitmap {
            width: self.width as u32,
            height: self.height as u32,
            rgba: self.pixels.iter().flat_map(to_rgba).collect(),
        }
    }
}

/// Where a cached picture comes from.
#[derive(Clone, Copy)]
pub enum PictureSource<'a> {
    /// The bundled art of the picture's name.
    Bundled,
    Pixels(&'a Picture),
    /// An image file. If it is damaged, the picture is blank.
    Encoded(&'a [u8]),
    /// A racer of this colour, who faces the viewer.
    Racer(Rgb),
}

/// Resized pictures, by name and size.
pub struct ImageCache {
    bundle: &'static AssetBundle,
    pictures: HashMap<(String, [usize; 2]), Picture>,
}

impl ImageCache {
    pub fn new(bundle: &'static AssetBundle) -> Self {
        Self {
            bundle,
            pictures: HashMap::new(),
        }
    }

    /// The picture called `name` at `size`, resized on first use from `source`. None if that is art which
    /// is missing, or yet to come.
    pub fn get_or_resize(
        &mut self,
        name: &str,
        source: PictureSource,
        size: [usize; 2],
    ) -> Option<&Picture> {
        if self.pictures.len() > MAX_CACHED {
            self.pictures.clear();
        }
        let vacancy = match self.pictures.entry((name.into(), size)) {
            Entry::Occupied(cached) => return Some(cached.into_mut()),
            Entry::Vacant(vacancy) => vacancy,
        };
        let source = match source {
            PictureSource::Bundled => bundled_art(self.bundle, name)?,
            PictureSource::Pixels(original) => original.to_bitmap(),
            PictureSource::Encoded(file) => decode(file),
            PictureSource::Racer(colour) => racer(self.bundle, colour)?,
        };
        let [width, height] = size;
        Some(vacancy.insert(Picture::from_bitmap(
            &source.resized(width as u32, height as u32),
        )))
    }
}

/// The bundled image called `name`. A sprite sheet is cropped to its first, square frame.
fn bundled_art(bundle: &AssetBundle, name: &str) -> Option<Bitmap> {
    let art = bundle.art(name)?;
    if name.starts_with("sprite/") {
        return Some(first_frame(&art, art.height));
    }
    Some(art)
}

fn first_frame(sheet: &Bitmap, side: u32) -> Bitmap {
    let mut rgba = Vec::new();
    for y in 0..side {
        for x in 0..side {
            rgba.extend(sheet.pixel(x, y));
        }
    }
    Bitmap {
        width: side,
        height: side,
        rgba,
    }
}

fn racer(bundle: &AssetBundle, Rgb(tint): Rgb) -> Option<Bitmap> {
    let mut figure = bundle.art("ui/racer")?;
    for pixel in figure.rgba.chunks_mut(4) {
        for (channel, tint) in pixel.iter_mut().zip(tint) {
            *channel = (u16::from(*channel) * u16::from(tint) / 255) as u8;
        }
    }
    Some(figure)
}

fn decode(file: &[u8]) -> Bitmap {
    let Ok(decoded) = cubrace_assets::decode_image(Cursor::new(file)) else {
        return Bitmap {
            width: 1,
            height: 1,
            rgba: vec![0; 4],
        };
    };
    let image = decoded.image.into_rgba8();
    Bitmap {
        width: image.width(),
        height: image.height(),
        rgba: image.into_raw(),
    }
}
