//! The racer's sprite sheet. It has a column for each of five sides, from the front round to the
//! back, of which the other three are mirror images. Its first row stands, and the rest run.

use crate::atlas::SourceImage;

pub const NAME: &str = "sprite/racer";
/// The directions from which a racer can be seen.
pub const SIDES: usize = 8;
/// The frames of the running animation. The second half mirrors the first.
pub const STRIDES: usize = 8;
/// A frame's height, in cells.
pub const FRAME_HEIGHT: f64 = 320.0 / 384.0;

const COLUMNS: usize = SIDES / 2 + 1;
const ROWS: usize = STRIDES + 1;

/// The place in [`frames`] of one side of a stride, or else of the racer standing, and whether it
/// is to be mirrored.
pub fn frame_for(side: usize, stride: Option<usize>) -> (usize, bool) {
    let is_mirrored = side >= COLUMNS;
    let (column, shift) = if is_mirrored {
        (SIDES - side, STRIDES / 2)
    } else {
        (side, 0)
    };
    let row = stride.map_or(0, |stride| 1 + stride.wrapping_add(shift) % STRIDES);
    (row * COLUMNS + column, is_mirrored)
}

/// The sheet's frames, in reading order.
pub fn frames(sheet: &SourceImage) -> Vec<SourceImage> {
    let width = sheet.width / COLUMNS;
    let height = sheet.height / ROWS;
    let frame = |index: usize| {
        let left = index % COLUMNS * width;
        let top = index / COLUMNS * height;
        sheet.cropped(left..left + width, top..top + height)
    };
    (0..ROWS * COLUMNS).map(frame).collect()
}
