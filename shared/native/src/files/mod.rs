//! Reading a file up to a limit, and writing one so that a crash or a full disk leaves the old one, or
//! the new, but never half of one.

mod prune;

use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use cubrace_core::text;
use tempfile::{NamedTempFile, TempDir};

pub use prune::{prune, prune_by_priority};

/// The Unix mode of a file that only its owner may read.
pub const PRIVATE_MODE: u32 = 0o600;
/// The Unix mode of any other new file, before the umask.
pub const DEFAULT_MODE: u32 = 0o666;
/// The longest chain of symbolic links that is followed, as on Linux.
const MAX_LINKS: usize = 40;

/// Reads a whole file, or fails with `FileTooLarge` if it has more than `max_bytes`.
pub fn read_limited(path: &Path, max_bytes: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    // One byte more than the limit shows that the file is over it.
    File::open(path)?
        .take(max_bytes + 1)
        .read_to_end(&mut bytes)?;
    if bytes.len() as u64 > max_bytes {
        let cause = format!("it is larger than the limit of {} KiB", max_bytes >> 10);
        return Err(io::Error::new(ErrorKind::FileTooLarge, cause));
    }
    Ok(bytes)
}

/// As [`read_limited`], and decodes the bytes with [`text::decode`].
pub fn read_text(path: &Path, max_bytes: u64) -> io::Result<String> {
    read_limited(path, max_bytes).map(|bytes| text::decode(&bytes).into())
}

/// As [`read_text`], but gives None if there is no such file.
pub fn read_text_if_exists(path: &Path, max_bytes: u64) -> io::Result<Option<String>> {
    match read_text(path, max_bytes) {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            Ok(None)
        }
        result => result.map(Some),
    }
}

/// Fails unless `path` ends in `.png`. Giving a map's name where a picture's belongs is an easy slip,
/// and must not cost anyone the map.
pub fn ensure_png_name(path: &Path) -> anyhow::Result<()> {
    let is_png = path
        .extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case("png"));
    anyhow::ensure!(is_png, "the picture's name, {path:?}, does not end in .png");
    Ok(())
}

/// Writes a file atomically. A symbolic link is written through, and a file keeps its permissions.
pub fn write_atomic(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let path = follow_links(path)?;
    let old = fs::metadata(&path).ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        return Err(io::Error::other("it is not a regular file"));
    }
    // The old file may be secret, so the new one is private until it gets the same permissions.
    let mode = if old.is_some() {
        PRIVATE_MODE
    } else {
        DEFAULT_MODE
    };
    let mut file = temp_file_beside(&path, mode)?;
    file.write_all(bytes)?;
    if let Some(old) = old {
        copy_owner(&old, file.path());
        // Some file systems have no permissions to set.
        let _ = file.as_file().set_permissions(old.permissions());
    }
    file.as_file().sync_all()?;
    file.persist(&path)?;
    sync_folder_of(&path);
    Ok(())
}

/// Atomically creates a file that only its owner can read. Fails with `AlreadyExists` rather than
/// overwrite.
pub fn create_private(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut file = temp_file_beside(path, PRIVATE_MODE)?;
    file.write_all(bytes)?;
    file.as_file().sync_all()?;
    file.persist_noclobber(path)?;
    sync_folder_of(path);
    Ok(())
}

/// Where a chain of symbolic links ends, whether or not a file is there.
pub fn follow_links(path: &Path) -> io::Result<PathBuf> {
    let mut path = path.to_owned();
    for _ in 0..=MAX_LINKS {
        let Ok(target) = fs::read_link(&path) else {
            return Ok(path);
        };
        path.pop();
        path.push(target);
    }
    Err(io::Error::other("it is a loop of symbolic links"))
}

/// Whether two paths lead to one file, even by a hard link. Only regular files are opened, because
/// opening a pipe would wait for ever.
pub fn is_same_file(first: &Path, second: &Path) -> bool {
    first.is_file() && second.is_file() && same_file::is_same_file(first, second).unwrap_or(false)
}

/// Gives `path` the owner of another file, if this user may, so that `sudo` locks no user out.
#[cfg_attr(not(unix), allow(unused_variables))]
pub fn copy_owner(from: &Metadata, path: &Path) {
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, lchown};
        let _ = lchown(path, Some(from.uid()), Some(from.gid()));
    }
}

/// Flushes the folder that holds `path`, so that a new name survives a power cut. Windows and some file
/// systems cannot do it.
pub fn sync_folder_of(path: &Path) {
    if let Ok(folder) = File::open(path.with_file_name(".")) {
        let _ = folder.sync_all();
    }
}

/// Creates an empty temporary file beside `path`, from where it can be renamed into place.
#[cfg_attr(not(unix), allow(unused_variables, unused_mut))]
pub fn temp_file_beside(path: &Path, unix_mode: u32) -> io::Result<NamedTempFile> {
    let path = std::path::absolute(path)?;
    let folder = path.parent().ok_or(ErrorKind::IsADirectory)?;
    fs::create_dir_all(folder)?;
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(unix_mode));
    builder.tempfile_in(folder)
}

/// Creates a temporary folder that only its owner can enter.
#[cfg_attr(not(unix), allow(unused_mut))]
pub fn private_temp_dir_in(parent: &Path) -> io::Result<TempDir> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    builder.tempdir_in(parent)
}

#[cfg(all(test, unix))]
mod tests {
    use std::os::unix::fs::{PermissionsExt, symlink};

    use super::*;

    #[test]
    fn replace_writes_through_links_and_keeps_permissions() {
        let folder = tempfile::tempdir().unwrap();
        let path = |name| folder.path().join(name);
        symlink("second", path("first")).unwrap();
        symlink("dotfiles/real", path("second")).unwrap();
        write_atomic(&path("first"), b"old").unwrap();
        fs::set_permissions(path("dotfiles/real"), PermissionsExt::from_mode(0o640)).unwrap();
        write_atomic(&path("first"), b"new").unwrap();
        assert!(path("first").is_symlink() && path("second").is_symlink());
        assert_eq!(fs::read(path("dotfiles/real")).unwrap(), b"new");
        assert_eq!(
            fs::metadata(path("first")).unwrap().permissions().mode() & 0o777,
            0o640
        );
    }

    #[test]
    fn replace_refuses_a_loop_of_links_and_a_link_to_what_is_not_a_file() {
        let folder = tempfile::tempdir().unwrap();
        let path = |name| folder.path().join(name);
        symlink("loop", path("loop")).unwrap();
        assert!(
            write_atomic(&path("loop"), b"")
                .unwrap_err()
                .to_string()
                .contains("loop")
        );
        let _socket = std::os::unix::net::UnixListener::bind(path("socket")).unwrap();
        symlink("socket", path("link")).unwrap();
        assert!(
            write_atomic(&path("link"), b"")
                .unwrap_err()
                .to_string()
                .contains("not a regular file")
        );
    }
}
