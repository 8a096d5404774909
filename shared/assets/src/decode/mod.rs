//! Decodes a PNG, JPEG, BMP, TGA or XPM in bounded memory, whatever its header claims.

mod jpeg;
mod png;
mod xpm;

use std::fmt::Display;
use std::io::{self, BufRead, Read, Seek, SeekFrom};
use std::path::Path;

use cubrace_core::text;
use cubrace_core::xpm::{MAX_SIDE, XpmError, is_xpm};
use image::codecs::bmp::BmpDecoder;
use image::codecs::tga::TgaDecoder;
use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageResult};

/// The size of the largest file. The largest image fits even as a BMP, which is not compressed.
pub const MAX_IMAGE_FILE_BYTES: u64 = 260 << 20;
/// The memory that decoding one image may take, which keeps a load within 400 MiB. The largest PNG or
/// BMP takes 256 MiB.
const MAX_DECODING_BYTES: u64 = 328 << 20;
/// How much of a file is read to tell its format: enough to get past the comments at the top of an XPM.
const SNIFFED_BYTES: u64 = 16 << 10;

/// Why an image file cannot be used.
#[derive(Debug, thiserror::Error)]
pub enum ImageLoadError {
    #[error(transparent)]
    Unreadable(#[from] io::Error),
    #[error("the file is empty")]
    Empty,
    #[error("the file is larger than {} MiB", MAX_IMAGE_FILE_BYTES >> 20)]
    FileTooLarge,
    #[error("it is not an XPM, PNG, BMP or JPEG, or a TGA whose name ends in .tga")]
    UnknownFormat,
    #[error("it is {0}×{1} pixels, and a side must be from 1 to {MAX_SIDE}")]
    Size(u32, u32),
    #[error("the map's images have too many pixels between them")]
    TooManyPixels,
    #[error("decoding it would take more than {} MiB of memory", MAX_DECODING_BYTES >> 20)]
    TooMuchMemory,
    #[error(transparent)]
    Xpm(#[from] XpmError),
    #[error("it is damaged ({0})")]
    Damaged(String),
}

impl ImageLoadError {
    fn damaged(cause: impl Display) -> Self {
        // A decoder may quote the file.
        Self::Damaged(text::sanitise(&cause.to_string(), 120))
    }
}

/// An image file's pixels, and what was learnt in reading them.
pub struct DecodedImage {
    /// The pixels, with 8 bits a channel. A large image may be reduced, but never below the side that a
    /// level keeps.
    pub image: DynamicImage,
    /// The width and height in the file.
    pub original_size: [u32; 2],
    /// How EXIF says to turn `image`. That is cheaper once it has been scaled down.
    pub orientation: Orientation,
    pub is_jpeg: bool,
    /// Whether the file is cut off or damaged, so that only some of its pixels could be read.
    pub is_incomplete: bool,
}

impl DecodedImage {
    fn new(image: DynamicImage, original_size: [u32; 2]) -> Self {
        Self {
            image,
            original_size,
            orientation: Orientation::NoTransforms,
            is_jpeg: false,
            is_incomplete: false,
        }
    }
}

/// Decodes the whole of `reader`. The format is told by the content.
///
/// Only an XPM is read into memory whole. For bytes that are there already, pass an [`io::Cursor`].
pub fn decode_image(mut reader: impl BufRead + Seek) -> Result<DecodedImage, ImageLoadError> {
    decode_by_signature(&mut reader)
}

/// Any reader as one type, so that the decoders are compiled once.
trait ImageReader: BufRead + Seek {}

impl<Reader: BufRead + Seek> ImageReader for Reader {}

fn decode_by_signature(reader: &mut dyn ImageReader) -> Result<DecodedImage, ImageLoadError> {
    let length = reader.seek(SeekFrom::End(0))?;
    if length == 0 {
        return Err(ImageLoadError::Empty);
    }
    if length > MAX_IMAGE_FILE_BYTES {
        return Err(ImageLoadError::FileTooLarge);
    }
    let mut start = Vec::new();
    reader.rewind()?;
    Read::take(&mut *reader, SNIFFED_BYTES).read_to_end(&mut start)?;
    reader.rewind()?;
    match image::guess_format(&start) {
        Ok(ImageFormat::Png) => png::decode(reader),
        Ok(ImageFormat::Jpeg) => jpeg::decode(reader, length),
        Ok(ImageFormat::Bmp) => decode_whole(BmpDecoder::new(reader)),
        _ if is_xpm(&start) => xpm::decode(reader, length),
        _ => Err(ImageLoadError::UnknownFormat),
    }
}

/// As [`decode_image`], for the contents of `file`. A TGA has no signature, so it goes by its name.
pub fn decode_file(
    file: &Path,
    mut reader: impl BufRead + Seek,
) -> Result<DecodedImage, ImageLoadError> {
    let is_named_tga = file
        .extension()
        .is_some_and(|ending| ending.eq_ignore_ascii_case("tga"));
    match decode_image(&mut reader) {
        Err(ImageLoadError::UnknownFormat) if is_named_tga => decode_whole(TgaDecoder::new(reader)),
        decoded => decoded,
    }
}

fn decode_whole(decoder: ImageResult<impl ImageDecoder>) -> Result<DecodedImage, ImageLoadError> {
    let decoder = decoder.map_err(ImageLoadError::damaged)?;
    let size = decoder.dimensions().into();
    check_size(size)?;
    let image = DynamicImage::from_decoder(decoder).map_err(ImageLoadError::damaged)?;
    Ok(DecodedImage::new(image, size))
}

/// Checks the size in an image's header. Call it before anything is allocated for the pixels.
fn check_size([width, height]: [u32; 2]) -> Result<(), ImageLoadError> {
    if width.min(height) == 0 || width.max(height) > MAX_SIDE {
        return Err(ImageLoadError::Size(width, height));
    }
    Ok(())
}

fn check_memory(bytes: u64) -> Result<(), ImageLoadError> {
    if bytes > MAX_DECODING_BYTES {
        return Err(ImageLoadError::TooMuchMemory);
    }
    Ok(())
}

fn exif_orientation(exif: Option<&[u8]>) -> Orientation {
    exif.and_then(Orientation::from_exif_chunk)
        .unwrap_or(Orientation::NoTransforms)
}
