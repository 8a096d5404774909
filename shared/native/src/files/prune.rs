//! Keeping a folder within a count and a size, by deleting files.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// Deletes the oldest of the files in `folder` that `is_ours` accepts, until the rest fit both limits.
pub fn prune(
    folder: &Path,
    is_ours: impl Fn(&Path) -> bool,
    max_files: usize,
    max_bytes: u64,
) -> io::Result<()> {
    prune_by_priority(
        folder,
        |path| is_ours(path).then_some(()),
        |_| false,
        max_files,
        max_bytes,
    )
}

/// A file that may be pruned. Candidates sort into the order in which they are deleted.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct PruneCandidate<Priority> {
    priority: Priority,
    modified: SystemTime,
    bytes: u64,
    path: PathBuf,
}

/// Deletes files until those that have a `priority` fit both limits: the lowest priority first, and
/// within it the oldest. `is_protected` is asked only about a file that would be deleted.
pub fn prune_by_priority<Priority: Ord>(
    folder: &Path,
    priority: impl Fn(&Path) -> Option<Priority>,
    is_protected: impl Fn(&Path) -> bool,
    max_files: usize,
    max_bytes: u64,
) -> io::Result<()> {
    let to_candidate = |entry: fs::DirEntry| {
        let path = entry.path();
        let priority = priority(&path)?;
        let metadata = entry.metadata().ok()?;
        Some(PruneCandidate {
            priority,
            modified: metadata.modified().ok()?,
            bytes: metadata.len(),
            path,
        })
    };
    let mut candidates: Vec<_> = fs::read_dir(folder)?
        .flatten()
        .filter_map(to_candidate)
        .collect();
    candidates.sort();
    let mut count = candidates.len();
    let mut bytes: u64 = candidates.iter().map(|candidate| candidate.bytes).sum();
    for candidate in candidates {
        if count <= max_files && bytes <= max_bytes {
            break;
        }
        if is_protected(&candidate.path) {
            continue;
        }
        // Another program may be pruning too.
        if let Err(error) = fs::remove_file(candidate.path)
            && error.kind() != ErrorKind::NotFound
        {
            return Err(error);
        }
        count -= 1;
        bytes -= candidate.bytes;
    }
    Ok(())
}
