//! [`MapRef`] names a map without loading it. Also helpers for the paths that it may hold.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::path::{Path, PathBuf};

use cubrace_core::maze::MazeSpec;
use cubrace_core::text;

use crate::{DAILY, UtcDate};

/// The length of the longest path that is searched for or printed, which is Linux's limit.
pub const MAX_PATH_LENGTH: usize = 4096;

/// Where one map comes from.
#[derive(Clone, Debug, PartialEq, Eq)]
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

// `MazeSpec` is not `Hash`. Equal references still hash alike, which is all that is required.
impl Hash for MapRef {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.file().hash(state);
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

/// Whether a file's name ends in `.cub`, in any letter case. A file that is named just `.cub` counts.
pub fn has_cub_extension(path: &Path) -> bool {
    let Some(name) = path.file_name() else {
        return false;
    };
    let name = name.as_encoded_bytes().to_ascii_lowercase();
    name.ends_with(b".cub")
}

/// Whether a file in a folder counts as one of its maps. The `._name` that macOS leaves beside each file
/// that it copies to a stick or into an archive does not.
pub fn is_listed_map(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default();
    has_cub_extension(path) && !name.as_encoded_bytes().starts_with(b"._")
}

/// Sorts paths so that `level2` comes before `level10`.
pub fn sort_naturally(paths: &mut [PathBuf]) {
    paths.sort_by(|first, second| {
        let natural =
            alphanumeric_sort::compare_str(first.to_string_lossy(), second.to_string_lossy());
        natural.then_with(|| first.cmp(second))
    });
}

/// A path as text that is safe to print, and without Windows' verbatim prefix.
pub fn printable_path(path: &Path) -> String {
    text::sanitise(&dunce::simplified(path).to_string_lossy(), MAX_PATH_LENGTH)
}
