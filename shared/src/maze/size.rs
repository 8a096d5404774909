use std::fmt;
use std::str::FromStr;

use crate::map::limits;

/// Two junctions each way, and the walls round and between them.
const SHORTEST_SIDE: u32 = 5;

/// A maze's size in cells, within the limits of a map.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Size {
    pub(super) width: u32,
    pub(super) height: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "a maze's size is written like 41x31, with sides from {SHORTEST_SIDE} to {} and at most {} cells",
    limits::SIDE,
    limits::CELLS
)]
pub struct BadSize;

impl Size {
    /// Its par is about 45 seconds.
    pub const USUAL: Self = Self { width: 33, height: 33 };

    pub fn new(width: u32, height: u32) -> Result<Self, BadSize> {
        let sides_fit = [width, height].iter().all(|side| (SHORTEST_SIDE..=limits::SIDE).contains(side));
        (sides_fit && width as usize * height as usize <= limits::CELLS)
            .then_some(Self { width, height })
            .ok_or(BadSize)
    }
}

impl FromStr for Size {
    type Err = BadSize;

    fn from_str(text: &str) -> Result<Self, BadSize> {
        let (width, height) = text.split_once(['x', 'X', '×']).ok_or(BadSize)?;
        Self::new(width.parse().map_err(|_| BadSize)?, height.parse().map_err(|_| BadSize)?)
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.width, self.height)
    }
}
