//! The size of a maze, and its text form, such as `41x31`.

use std::fmt;
use std::str::FromStr;

use crate::map::limits;

/// The shortest side: two junctions, and the walls round and between them.
const MIN_SIDE: u32 = 5;

/// A maze's size in cells, within the limits of a map.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MazeSize {
    pub(super) width: u32,
    pub(super) height: u32,
}

/// The error for a size that is malformed or out of range.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "a maze's size is written like 41x31, with sides from {MIN_SIDE} to {} and at most {} cells",
    limits::MAX_SIDE,
    limits::MAX_CELLS
)]
pub struct MazeSizeError;

impl MazeSize {
    /// The default size, whose par time is about 45 seconds.
    pub const DEFAULT: Self = Self {
        width: 33,
        height: 33,
    };

    /// Checks a width and a height against the limits.
    pub fn new(width: u32, height: u32) -> Result<Self, MazeSizeError> {
        let sides = MIN_SIDE..=limits::MAX_SIDE;
        let sides_fit = sides.contains(&width) && sides.contains(&height);
        if !sides_fit || width as usize * height as usize > limits::MAX_CELLS {
            return Err(MazeSizeError);
        }
        Ok(Self { width, height })
    }
}

impl FromStr for MazeSize {
    type Err = MazeSizeError;

    fn from_str(text: &str) -> Result<Self, MazeSizeError> {
        let (width, height) = text.split_once(['x', 'X', '×']).ok_or(MazeSizeError)?;
        let width = width.parse().map_err(|_| MazeSizeError)?;
        let height = height.parse().map_err(|_| MazeSizeError)?;
        Self::new(width, height)
    }
}

impl fmt::Display for MazeSize {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.width, self.height)
    }
}
