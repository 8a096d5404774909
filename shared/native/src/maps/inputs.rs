//! [`InputFiles`] remembers the files that a load read or looked for, to tell when it is out of date.

use std::fs;
use std::io::{self, ErrorKind};
#[cfg(unix)]
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use super::search::{Disk, search_path_of};

/// How long to wait before retrying after a transient error, such as too many open files.
const RETRY_DELAY: Duration = Duration::from_secs(5);
/// Roughly the memory that one image's entry takes, besides its written path.
const BYTES_PER_IMAGE: usize = 256;

/// The files that one load depended on. Empty for a bundled level or a maze, which never changes.
///
/// Each file is noted before it is read, so that an edit during the load counts as a change.
#[derive(Clone, Debug, Default)]
pub struct InputFiles {
    /// The map's path, and what was found there, if anything.
    map: Option<(PathBuf, Option<FileStamp>)>,
    /// Each image's path as the map writes it, and what was found there, if anything.
    images: Vec<(String, Option<FileStamp>)>,
    /// When a load that met a transient error goes out of date.
    retry_at: Option<Instant>,
}

/// The metadata that tells one version of a file from another.
#[derive(Clone, Debug, PartialEq, Eq)]
struct FileStamp {
    /// The file's path, with links resolved.
    path: PathBuf,
    modified: Option<SystemTime>,
    length: u64,
    #[cfg(unix)]
    inode: u64,
    /// The inode's change time, in seconds and nanoseconds. It shows new permissions, and a copy that
    /// kept its date.
    #[cfg(unix)]
    changed: (i64, i64),
}

impl FileStamp {
    fn read(path: &Path) -> Option<Self> {
        let metadata = fs::metadata(path).ok()?;
        Some(Self {
            path: path.canonicalize().unwrap_or_else(|_| path.to_owned()),
            modified: metadata.modified().ok(),
            length: metadata.len(),
            #[cfg(unix)]
            inode: metadata.ino(),
            #[cfg(unix)]
            changed: (metadata.ctime(), metadata.ctime_nsec()),
        })
    }
}

impl InputFiles {
    pub(super) fn note_map(&mut self, path: &Path) {
        self.map = Some((path.to_owned(), FileStamp::read(path)));
    }

    pub(super) fn note_image(&mut self, written: &str, found: Option<&Path>) {
        let stamp = found.and_then(FileStamp::read);
        self.images.push((written.to_owned(), stamp));
    }

    /// Schedules a retry, unless the error will last until the file changes.
    pub(super) fn note_error(&mut self, error: &io::Error) {
        let is_lasting = matches!(
            error.kind(),
            ErrorKind::NotFound | ErrorKind::PermissionDenied
        );
        if !is_lasting {
            self.retry_at = Some(Instant::now() + RETRY_DELAY);
        }
    }

    /// Whether loading the map again could give another result. Asks the file system.
    pub fn have_changed(&self) -> bool {
        let Some((map, map_stamp)) = &self.map else {
            return false;
        };
        if FileStamp::read(map) != *map_stamp {
            return true;
        }
        if self.retry_at.is_some_and(|time| time <= Instant::now()) {
            return true;
        }
        let Some(search_path) = search_path_of(map) else {
            return false;
        };
        // Search again, because a new file may now come before the one that was found.
        self.images.iter().any(|(written, stamp)| {
            let found = search_path.find(written, &Disk).ok();
            found.and_then(|found| FileStamp::read(&found.file)) != *stamp
        })
    }

    /// Roughly how much memory this takes.
    pub fn memory_bytes(&self) -> usize {
        self.images
            .iter()
            .map(|(written, _)| written.len() + BYTES_PER_IMAGE)
            .sum()
    }
}
