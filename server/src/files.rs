//! Reading a file up to a limit, and writing one so that a crash or a full disk leaves the old one, or
//! the new, but never half of one.

use std::fs::File;
use std::io::{self, ErrorKind, Read, Write};
use std::path::Path;

use cubrace_shared::text;
use tempfile::NamedTempFile;

pub fn read(path: &Path, most_bytes: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if File::open(path)?.take(most_bytes + 1).read_to_end(&mut bytes)? as u64 > most_bytes {
        let cause = format!("it is larger than the limit of {} KiB", most_bytes >> 10);
        return Err(io::Error::new(ErrorKind::FileTooLarge, cause));
    }
    Ok(bytes)
}

pub fn read_text(path: &Path, most_bytes: u64) -> io::Result<String> {
    read(path, most_bytes).map(|bytes| text::decode(&bytes).into())
}

/// None if there is no such file.
pub fn read_text_if_any(path: &Path, most_bytes: u64) -> io::Result<Option<String>> {
    match read_text(path, most_bytes) {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => Ok(None),
        read => read.map(Some),
    }
}

/// Giving a map's name where a picture's belongs is an easy slip, and must not cost anyone the map.
pub fn ensure_png_name(path: &Path) -> anyhow::Result<()> {
    let is_png = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png"));
    anyhow::ensure!(is_png, "the picture's name, {path:?}, does not end in .png");
    Ok(())
}

pub fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    staged(path, bytes, 0o666)?.persist(path)?;
    sync_folder_of(path);
    Ok(())
}

/// Fails with `AlreadyExists` rather than overwrite. Only the owner can read the file.
pub fn create(path: &Path, bytes: &[u8]) -> io::Result<()> {
    staged(path, bytes, 0o600)?.persist_noclobber(path)?;
    sync_folder_of(path);
    Ok(())
}

/// So that the new name survives a power cut. Windows and some file systems cannot do it.
fn sync_folder_of(path: &Path) {
    let _ = File::open(path.with_file_name(".")).and_then(|folder| folder.sync_all());
}

/// Of the files in `folder` that `is_ours`, keeps the newest that fit both limits.
pub fn prune(
    folder: &Path,
    is_ours: impl Fn(&Path) -> bool,
    most_files: usize,
    most_bytes: u64,
) -> io::Result<()> {
    let entries = std::fs::read_dir(folder)?.flatten().filter(|entry| is_ours(&entry.path()));
    let describe = |entry: std::fs::DirEntry| {
        let file = entry.metadata().ok()?;
        Some((std::cmp::Reverse(file.modified().ok()?), file.len(), entry.path()))
    };
    let mut newest_first: Vec<_> = entries.filter_map(describe).collect();
    newest_first.sort();
    let mut bytes = 0;
    for (index, (_, size, path)) in newest_first.into_iter().enumerate() {
        bytes += size;
        if index >= most_files || bytes > most_bytes {
            std::fs::remove_file(path)?;
        }
    }
    Ok(())
}

#[cfg_attr(not(unix), allow(unused_variables, unused_mut))]
fn staged(path: &Path, bytes: &[u8], unix_mode: u32) -> io::Result<NamedTempFile> {
    let path = std::path::absolute(path)?;
    let folder = path.parent().ok_or(ErrorKind::IsADirectory)?;
    std::fs::create_dir_all(folder)?;
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(unix_mode));
    let mut file = builder.tempfile_in(folder)?;
    file.write_all(bytes)?;
    file.as_file().sync_all()?;
    Ok(file)
}
