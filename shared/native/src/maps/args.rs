//! The command-line options for how maps are read.

use clap::builder::BoolishValueParser;
use cubrace_assets::{LoadOptions, TourChoice};
use cubrace_core::cub::TileOverride;

// How maps are read, wherever a command takes them. A doc comment would become that command's help.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct MapArgs {
    /// Take only what the 42 subject allows in a map
    #[arg(long, env = "CUBRACE_STRICT", conflicts_with = "lenient", value_parser = BoolishValueParser::new())]
    pub strict: bool,
    /// Guess past a map's errors, and list each guess as a warning
    #[arg(long, env = "CUBRACE_LENIENT", value_parser = BoolishValueParser::new())]
    pub lenient: bool,
    /// Say what a character of the grid is, as a TILE line would: --tile 'X goal'. May be repeated
    #[arg(
        long = "tile",
        value_name = "'C KIND'",
        env = "CUBRACE_TILE",
        allow_hyphen_values = true
    )]
    pub tiles: Vec<TileOverride>,
    /// Swap the north and south walls, and the west and east, for a map that names a wall by the way it faces
    #[arg(long, env = "CUBRACE_SWAP_WALLS", value_parser = BoolishValueParser::new())]
    pub swap_walls: bool,
    /// Race each map as a tour: numbered flags, to be taken in order before the goal
    #[arg(long, env = "CUBRACE_TOUR", value_parser = BoolishValueParser::new())]
    pub tour: bool,
    /// Let guests and replays have every image that a map names, even from outside its project
    #[arg(long, env = "CUBRACE_SHARE_IMAGES", value_parser = BoolishValueParser::new())]
    pub share_images: bool,
}

impl MapArgs {
    /// The same choices in the form that a load takes.
    pub fn load_options(&self) -> LoadOptions {
        LoadOptions {
            strict: self.strict,
            lenient: self.lenient,
            tile_overrides: self.tiles.clone(),
            swaps_walls: self.swap_walls,
            tour: if self.tour {
                TourChoice::Always
            } else {
                TourChoice::Never
            },
            share_images: self.share_images,
            shared_files: Vec::new(),
        }
    }
}
