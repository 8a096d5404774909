//! Reads an image file, whose format is told by its content, or gives an [`ImageFault`].

use std::fs::File;
use std::io::{self, BufReader, Read, Seek};
use std::path::Path;

use cubrace_shared::text;
use cubrace_shared::xpm::{self, LARGEST_SIDE, XpmError};
use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, RgbaImage};

/// The largest image fits as a BMP, which is not compressed.
const FILE_BYTES: u64 = 260 << 20;
/// Enough to get past the comments at the top of an XPM.
const SNIFFED_BYTES: u64 = 16 << 10;

#[derive(Debug, thiserror::Error)]
pub enum ImageFault {
    #[error(transparent)]
    Unreadable(#[from] io::Error),
    #[error("the file is empty")]
    Empty,
    #[error("the file is larger than {} MiB", FILE_BYTES >> 20)]
    FileTooLarge,
    #[error("it is not an XPM, PNG, BMP or JPEG")]
    UnknownFormat,
    #[error("it is {0}×{1} pixels, and a side must be from 1 to {LARGEST_SIDE}")]
    Size(u32, u32),
    #[error("the map's images have too many pixels between them")]
    TooMuchInAll,
    #[error(transparent)]
    Xpm(#[from] XpmError),
    // A decoder may quote the file.
    #[error("it is damaged ({})", text::plain(&.0.to_string(), 120))]
    Damaged(#[from] ImageError),
}

/// At the size that it has in the file.
pub fn decode_image(path: &Path) -> Result<DynamicImage, ImageFault> {
    let mut file = File::open(path)?;
    let length = match file.metadata()?.len() {
        0 => return Err(ImageFault::Empty),
        length if length > FILE_BYTES => return Err(ImageFault::FileTooLarge),
        length => length,
    };
    let mut bytes = Vec::new();
    (&file).take(SNIFFED_BYTES).read_to_end(&mut bytes)?;
    match image::guess_format(&bytes) {
        Ok(format @ (ImageFormat::Png | ImageFormat::Jpeg | ImageFormat::Bmp)) => {
            file.rewind()?;
            let decoder = ImageReader::with_format(BufReader::new(file), format).into_decoder()?;
            let (width, height) = decoder.dimensions();
            if width.min(height) == 0 || width.max(height) > LARGEST_SIDE {
                return Err(ImageFault::Size(width, height));
            }
            Ok(DynamicImage::from_decoder(decoder)?)
        }
        _ if xpm::is_xpm(&bytes) => {
            bytes.try_reserve_exact(length as usize).map_err(io::Error::from)?;
            file.take(length).read_to_end(&mut bytes)?;
            let bitmap = xpm::decode(&bytes)?;
            let image = RgbaImage::from_raw(bitmap.width, bitmap.height, bitmap.rgba);
            Ok(image.expect("a bitmap has all its pixels").into())
        }
        _ => Err(ImageFault::UnknownFormat),
    }
}
