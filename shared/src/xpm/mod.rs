//! XPM as paint programs really write it, and MLX42's XPM42. [`decode`] gives a [`Bitmap`] or an
//! [`XpmError`].
//!
//! An XPM is C source, but only its strings matter, and nothing in them is escaped.

mod colour;
mod strings;
#[cfg(test)]
mod tests;

use std::collections::HashMap;

use crate::map::Bitmap;
use strings::Strings;

/// The longest side of any image file, in pixels.
pub const LARGEST_SIDE: u32 = 8192;
/// Photographs saved as XPM reach some hundred thousand.
const MOST_COLOURS: u32 = 1 << 22;
/// Real files use up to four characters for a pixel. Eight still pack into one number.
const LONGEST_KEY: u32 = 8;
const XPM42: &[u8] = b"!XPM42";
const BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum XpmError {
    #[error("it does not start with its width, height, number of colours and characters per pixel")]
    Header,
    #[error("it is {0}×{1} pixels, and the limit is {LARGEST_SIDE} a side")]
    TooLarge(u32, u32),
    #[error("it has more than {MOST_COLOURS} colours, or more than {LONGEST_KEY} characters per pixel")]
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
    let start = without_mark(start);
    start.starts_with(XPM42)
        || start.windows(9).any(|window| window == b"/* XPM */")
        || Strings(start).next().is_some_and(|first| Size::read(first) != Err(XpmError::Header))
}

pub fn decode(file: &[u8]) -> Result<Bitmap, XpmError> {
    let file = without_mark(file);
    if file.starts_with(XPM42) {
        let lines = file.split(|&byte| byte == b'\n').map(|line| line.strip_suffix(b"\r").unwrap_or(line));
        read(lines.skip(1), colour::from_hex)
    } else {
        read(Strings(file), colour::from_definition)
    }
}

fn without_mark(file: &[u8]) -> &[u8] {
    file.strip_prefix(BYTE_ORDER_MARK).unwrap_or(file)
}

#[derive(PartialEq)]
struct Size {
    width: u32,
    height: u32,
    colours: u32,
    key_length: usize,
}

impl Size {
    fn read(line: &[u8]) -> Result<Self, XpmError> {
        let mut words = str::from_utf8(line).map_err(|_| XpmError::Header)?.split_whitespace();
        let mut number = || words.next().and_then(|word| word.parse().ok()).filter(|&n: &u32| n > 0);
        let (Some(width), Some(height), Some(colours), Some(key_length)) =
            (number(), number(), number(), number())
        else {
            return Err(XpmError::Header);
        };
        if width.max(height) > LARGEST_SIDE {
            return Err(XpmError::TooLarge(width, height));
        }
        if colours > MOST_COLOURS || key_length > LONGEST_KEY {
            return Err(XpmError::TooManyColours);
        }
        Ok(Self { width, height, colours, key_length: key_length as usize })
    }
}

/// Memory grows with what the file holds, never with what its first line claims.
fn read<'a>(
    mut lines: impl Iterator<Item = &'a [u8]>,
    read_colour: fn(&str) -> Option<[u8; 4]>,
) -> Result<Bitmap, XpmError> {
    let Size { width, height, colours, key_length } = Size::read(lines.next().ok_or(XpmError::Header)?)?;
    let mut palette = HashMap::new();
    for number in 1..=colours {
        let entry = lines.next().and_then(|line| {
            let (key, definition) = line.split_at_checked(key_length)?;
            Some((packed(key), read_colour(str::from_utf8(definition).ok()?.trim())?))
        });
        palette.extend([entry.ok_or(XpmError::Colour(number))?]);
    }
    let mut rgba = Vec::new();
    for number in 1..=height {
        let row = lines.next().and_then(|row| row.get(..width as usize * key_length));
        for key in row.ok_or(XpmError::Row(number))?.chunks_exact(key_length) {
            rgba.extend_from_slice(palette.get(&packed(key)).ok_or(XpmError::Pixel(number))?);
        }
    }
    Ok(Bitmap { width, height, rgba })
}

fn packed(key: &[u8]) -> u64 {
    key.iter().fold(0, |packed, &byte| packed << 8 | u64::from(byte))
}
