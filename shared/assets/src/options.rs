//! [`LoadOptions`], the user's options for reading a map.

use std::path::PathBuf;

use cubrace_core::cub::{ParseMode, TileOverride};

/// How a user's map is read.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct LoadOptions {
    /// Take only what the 42 subject allows.
    pub strict: bool,
    /// Guess past errors, and list each guess as a warning.
    pub lenient: bool,
    /// What characters of the grid are, whatever the file says.
    pub tile_overrides: Vec<TileOverride>,
    /// Swap the north wall for the south one, and the west for the east.
    pub swaps_walls: bool,
    pub tour: TourChoice,
    /// Let every image leave this machine, even from outside the map's project.
    pub share_images: bool,
    /// Image files that may leave although they lie outside it, as their source finds them.
    pub shared_files: Vec<PathBuf>,
}

/// Which maps are raced as tours, besides those whose header asks for it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum TourChoice {
    #[default]
    Never,
    /// Those whose par is under [`SHORT_PAR`](cubrace_core::tour::SHORT_PAR).
    IfShort,
    Always,
}

impl LoadOptions {
    /// Those of the options that are also for bundled levels and mazes. Strict mode would refuse them all.
    pub fn for_built_in(&self) -> Self {
        Self {
            tour: self.tour,
            ..Self::default()
        }
    }

    /// The parser's mode. Lenient wins, so that a map that strict mode refused can still be played.
    pub fn parse_mode(&self) -> ParseMode {
        if self.lenient {
            ParseMode::Lenient
        } else if self.strict {
            ParseMode::Strict
        } else {
            ParseMode::Normal
        }
    }
}
