//! The paths of maps: which files count as maps, their order, and printing them safely.

use std::path::{Path, PathBuf};

use cubrace_core::text;

/// The length of the longest path that is searched for or printed, which is Linux's limit.
pub const MAX_PATH_LENGTH: usize = 4096;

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
