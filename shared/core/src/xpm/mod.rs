//! A decoder for XPM images as paint programs really write them, and for MLX42's XPM42.
//!
//! An XPM is C source, but only its strings matter, and nothing in them is escaped. The first
//! string is the header. Then comes one for each colour, which starts with the key that stands for
//! that colour, and one for each row of pixels. XPM42 has the same parts on bare lines.

mod colour;
mod strings;
#[cfg(test)]
mod tests;

use std::collections::HashMap;

use crate::map::Bitmap;
use strings::QuotedStrings;

/// The longest side of any image file, in pixels.
pub const MAX_SIDE: u32 = 8192;
/// The largest palette. Photographs saved as XPM reach some hundred thousand colours.
const MAX_COLOURS: u32 = 1 << 22;
/// The most characters for a pixel. Real files use up to four, and eight still pack into a `u64`.
const MAX_KEY_LENGTH: u32 = 8;
/// The most bytes in the definition of one colour. Real ones have a few dozen.
const MAX_DEFINITION_LENGTH: usize = 4096;
const XPM42_MAGIC: &[u8] = b"!XPM42";
const BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";

/// Why a file could not be decoded. Colours and rows are numbered from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum XpmError {
    #[error("it does not start with its width, height, number of colours and characters per pixel")]
    Header,
    #[error("it is {0}×{1} pixels, and the limit is {MAX_SIDE} a side")]
    TooLarge(u32, u32),
    #[error(
        "it has more than {MAX_COLOURS} colours, or more than {MAX_KEY_LENGTH} characters per pixel"
    )]
    TooManyColours,
    #[error("its colour number {0} is missing or malformed")]
    Colour(u32),
    #[error("its row {0} is missing or too short")]
    Row(u32),
    #[error("its row {0} has a pixel that is not among its colours")]
    Pixel(u32),
}

/// Whether a file that starts like this is meant as an XPM. Some lack the opening comment.
pub fn is_xpm(start: &[u8]) -> bool {
    let start = strip_byte_order_mark(start);
    start.starts_with(XPM42_MAGIC)
        || start.windows(9).any(|window| window == b"/* XPM */")
        || QuotedStrings(start)
            .next()
            .is_some_and(|first| XpmHeader::parse(first) != Err(XpmError::Header))
}

/// Decodes a whole image, at its full size.
pub fn decode(file: &[u8]) -> Result<Bitmap, XpmError> {
    let decoder = XpmReader::new(file)?;
    let XpmHeader { width, height, .. } = decoder.header;
    let mut rgba = Vec::new();
    decoder.read_rows(|row| rgba.extend_from_slice(row.as_flattened()))?;
    Ok(Bitmap {
        width,
        height,
        rgba,
    })
}

fn strip_byte_order_mark(file: &[u8]) -> &[u8] {
    file.strip_prefix(BYTE_ORDER_MARK).unwrap_or(file)
}

/// The numbers in an XPM's first string.
#[derive(Clone, Copy, PartialEq)]
pub struct XpmHeader {
    pub width: u32,
    pub height: u32,
    /// The number of colours in the palette.
    pub colours: u32,
    /// The number of characters for each pixel.
    key_length: usize,
}

impl XpmHeader {
    fn parse(line: &[u8]) -> Result<Self, XpmError> {
        let line = str::from_utf8(line).map_err(|_| XpmError::Header)?;
        let mut words = line.split_whitespace();
        let mut next_number = || match words.next().map(str::parse::<u32>) {
            Some(Ok(number)) if number > 0 => Ok(number),
            _ => Err(XpmError::Header),
        };
        let width = next_number()?;
        let height = next_number()?;
        let colours = next_number()?;
        let key_length = next_number()?;
        if width.max(height) > MAX_SIDE {
            return Err(XpmError::TooLarge(width, height));
        }
        if colours > MAX_COLOURS || key_length > MAX_KEY_LENGTH {
            return Err(XpmError::TooManyColours);
        }
        Ok(Self {
            width,
            height,
            colours,
            key_length: key_length as usize,
        })
    }
}

/// Reads an XPM row by row, so that a large one can be scaled down as it is read.
pub struct XpmReader<'a> {
    /// The file's header, which is within the limits.
    pub header: XpmHeader,
    /// The lines or strings that are still to be read.
    lines: Box<dyn Iterator<Item = &'a [u8]> + 'a>,
    parse_colour: fn(&str) -> Option<[u8; 4]>,
}

impl<'a> XpmReader<'a> {
    /// Reads the header, and nothing more.
    pub fn new(file: &'a [u8]) -> Result<Self, XpmError> {
        let file = strip_byte_order_mark(file);
        let is_xpm42 = file.starts_with(XPM42_MAGIC);
        let mut lines: Box<dyn Iterator<Item = &[u8]>> = if is_xpm42 {
            let lines = file.split(|&byte| byte == b'\n').skip(1);
            Box::new(lines.map(|line| line.strip_suffix(b"\r").unwrap_or(line)))
        } else {
            Box::new(QuotedStrings(file))
        };
        let parse_colour = if is_xpm42 {
            colour::parse_hex
        } else {
            colour::parse_definition
        };
        let header = XpmHeader::parse(lines.next().ok_or(XpmError::Header)?)?;
        Ok(Self {
            header,
            lines,
            parse_colour,
        })
    }

    /// Passes each row to `take_row`, from the top, as RGBA. Memory grows with what the file holds, never
    /// with what its first line claims.
    pub fn read_rows(mut self, mut take_row: impl FnMut(&[[u8; 4]])) -> Result<(), XpmError> {
        let XpmHeader {
            width,
            height,
            colours,
            key_length,
        } = self.header;
        let mut palette = HashMap::new();
        for number in 1..=colours {
            let (key, colour) = self.read_palette_entry().ok_or(XpmError::Colour(number))?;
            palette.insert(key, colour);
        }
        let mut pixels = Vec::new();
        for number in 1..=height {
            let line = self.lines.next().ok_or(XpmError::Row(number))?;
            let row = line
                .get(..width as usize * key_length)
                .ok_or(XpmError::Row(number))?;
            pixels.clear();
            for key in row.chunks_exact(key_length) {
                let colour = palette.get(&pack_key(key)).ok_or(XpmError::Pixel(number))?;
                pixels.push(*colour);
            }
            take_row(&pixels);
        }
        Ok(())
    }

    /// Reads the next colour, with its packed key.
    fn read_palette_entry(&mut self) -> Option<(u64, [u8; 4])> {
        let (key, definition) = self
            .lines
            .next()?
            .split_at_checked(self.header.key_length)?;
        if definition.len() > MAX_DEFINITION_LENGTH {
            return None;
        }
        let definition = str::from_utf8(definition).ok()?;
        let colour = (self.parse_colour)(definition.trim())?;
        Some((pack_key(key), colour))
    }
}

/// Packs the characters of a pixel into one number, which is quick to look up.
fn pack_key(key: &[u8]) -> u64 {
    key.iter()
        .fold(0, |packed, &byte| packed << 8 | u64::from(byte))
}
