//! Turns a map's text and its images' bytes into a level and its diagnostics, without I/O.
//!
//! [`load_map`] parses the text, decodes the images that it names, asks the solver whether the goal
//! can be reached, and has the autopilot set a par time. The result is a [`LoadedMap`], or a
//! [`LoadError`] that prints as a compiler's errors do.
//!
//! The caller supplies whatever comes from outside: the map's bytes, an [`ImageSource`] for its
//! images, and the seeds of a fresh maze. Bundled levels and art come from an
//! [`AssetBundle`](bundle::AssetBundle).

// No clocks, files, sockets or threads: see clippy.toml.
#![cfg_attr(
    not(test),
    forbid(clippy::disallowed_methods, clippy::disallowed_types)
)]

mod built_in;
pub mod bundle;
mod bundled_levels;
mod daily;
mod date;
mod decode;
mod diagnostics;
pub mod file_set;
mod ghosts;
mod image_loader;
pub mod image_search;
mod image_source;
mod issue;
mod level_images;
mod load;
mod load_error;
mod loaded_map;
mod map_ref;
mod mazes;
mod options;
mod pack;
mod paths;
mod scale;
mod solvability;
pub mod top_down;
mod tours;

pub use built_in::{FRESH_SEEDS, load_built_in};
pub use bundled_levels::{
    campaign, crowd_levels, find_bundled, is_bundled_stem, load_bundled, no_such_map,
};
pub use daily::{DAILY, parse_daily_name};
pub use date::UtcDate;
pub use decode::{DecodedImage, ImageLoadError, MAX_IMAGE_FILE_BYTES, decode_image};
pub use diagnostics::{Diagnostic, Diagnostics};
pub use ghosts::{BundledGhost, bundled_ghosts};
pub use image_loader::{art_name, decode_texture, placeholder_art};
pub use image_source::{ImageSource, NoImageFiles};
pub use issue::LoadIssue;
pub use load::{MAX_MAP_BYTES, load_map};
pub use load_error::LoadError;
pub use loaded_map::{LoadedMap, WithheldImages};
pub use map_ref::MapRef;
pub use mazes::{load_fresh_maze, load_maze, parse_maze_name};
pub use options::{LoadOptions, TourChoice};
pub use pack::{PackError, PackedFile, pack};
pub use paths::{
    MAX_PATH_LENGTH, has_cub_extension, is_listed_map, printable_path, sort_naturally,
};
pub use tours::TimedMap;
