//! [`MapRef`] names a map without loading it.

use std::fmt;
use std::path::{Path, PathBuf};

use cubrace_core::maze::MazeSpec;

use crate::{DAILY, UtcDate, printable_path};

/// Where one map comes from.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum MapRef {
    /// A file that the user named.
    File(PathBuf),
    /// A file in a folder that the user named, and so vouches for.
    FromFolder {
        file: PathBuf,
        /// How many subfolders down it lies.
        depth: usize,
    },
    /// A bundled level, by its file's stem, such as `01-morning-garden`.
    Bundled(String),
    /// The maze that a seed and a size give.
    Maze(MazeSpec),
    /// Another maze each time that it is loaded.
    FreshMaze,
    /// The maze of this date.
    Daily(UtcDate),
}

impl MapRef {
    /// The map's file. None for a bundled level or a maze.
    pub fn file(&self) -> Option<&Path> {
        match self {
            Self::File(path) | Self::FromFolder { file: path, .. } => Some(path),
            Self::Bundled(_) | Self::Maze(_) | Self::FreshMaze | Self::Daily(_) => None,
        }
    }
}

impl fmt::Display for MapRef {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::File(path) | Self::FromFolder { file: path, .. } => {
                f.write_str(&printable_path(path))
            }
            Self::Bundled(name) => f.write_str(name),
            Self::Maze(spec) => spec.fmt(f),
            Self::FreshMaze => f.write_str("maze"),
            Self::Daily(date) => write!(f, "{DAILY}:{date}"),
        }
    }
}
