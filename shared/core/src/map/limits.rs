//! How large a map may be. Real maps have a median side of 24 cells, and reach 96×10,096.

/// The longest side of a map, in cells.
pub const MAX_SIDE: u32 = 16_384;
/// The most cells in a map.
pub const MAX_CELLS: usize = 16_000_000;
/// The most distinct tiles in a map.
pub const MAX_TILES: usize = 4096;
/// The most keys, goals, checkpoints, levers, portals, fires and wanderers together.
pub const MAX_OBJECTS: usize = 65_536;
/// The most kinds of lever. Each may stand in any number of cells.
pub const MAX_CIRCUITS: u8 = 8;
/// The most frames in a sprite's animation.
pub const MAX_SPRITE_FRAMES: usize = 64;
/// The most characters in a title or an author's name.
pub const MAX_TITLE_CHARS: usize = 64;

/// The most images in a level.
pub const MAX_IMAGES: usize = 256;
/// The longest side of a loaded image. Only a sky needs this much; the rest are kept smaller.
pub const MAX_IMAGE_SIDE: u32 = 2048;
/// The most pixels in all of a level's images, which bounds a download and its memory.
pub const MAX_PIXELS: usize = 8 << 20;
/// The most lines of a file that are not rows of its grid.
pub const MAX_OTHER_LINES: usize = 100_000;

/// The most flags in a tour.
pub const MAX_FLAGS: usize = 64;
