//! Fitting an image within a size, and turning it into a [`Bitmap`].

use cubrace_core::map::Bitmap;
use image::{DynamicImage, RgbaImage};

/// The image with its shape kept, and neither side longer than `max_side`. It has 8 bits a channel.
pub fn shrink_to_fit(image: DynamicImage, max_side: u32) -> RgbaImage {
    let size = [image.width(), image.height()];
    let longest = image.width().max(image.height());
    if longest <= max_side {
        return image.into_rgba8();
    }
    let fitted = size.map(|side| (side * max_side / longest).max(1));
    let channels = image.color().channel_count().into();
    let bitmap = Bitmap::resized_from(image.as_bytes(), channels, size, fitted);
    RgbaImage::from_raw(bitmap.width, bitmap.height, bitmap.rgba)
        .expect("a bitmap has all its pixels")
}

pub fn into_bitmap(image: RgbaImage) -> Bitmap {
    Bitmap {
        width: image.width(),
        height: image.height(),
        rgba: image.into_raw(),
    }
}
