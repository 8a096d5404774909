//! Which files of a data folder belong in a backup, and whether they are valid.

use std::io;
use std::path::Path;

use anyhow::ensure;
use cubrace_native::net::{self, Identity};
use cubrace_native::{files, locks};
use tempfile::TempDir;

use crate::admin::{BANS_FILE, BanList, address_file};
use crate::records;

pub const SERVER_IDENTITY: &str = net::SERVER_IDENTITY_FILE;
pub const RACER_IDENTITY: &str = net::RACER_IDENTITY_FILE;
pub const RECORDS_WAL: &str = "records.sqlite-wal";
/// The start of the name of a folder in which a restore keeps the files that it replaced.
pub const REPLACED_PREFIX: &str = "before-restore-";

/// The files that SQLite keeps beside the records. They must never meet another database.
pub const RECORDS_SIDECARS: [&str; 3] =
    [RECORDS_WAL, "records.sqlite-shm", "records.sqlite-journal"];

/// The names that the programs keep data under.
pub const KNOWN_NAMES: [&str; 8] = [
    SERVER_IDENTITY,
    RACER_IDENTITY,
    records::FILE_NAME,
    BANS_FILE,
    "known-servers.txt",
    "settings.toml",
    "replays",
    "screenshots",
];

/// Whether a name at the top of a data folder is left out of backups. Case is ignored, as some file
/// systems do.
pub fn is_excluded(name: &str) -> bool {
    let name = name.to_lowercase();
    let transient = [
        address_file::FILE_NAME,
        address_file::LOCK_NAME,
        locks::USE_LOCK,
        locks::EDIT_LOCK,
        locks::RESTORE_MARKER,
        "cache",
        "lost+found",
    ];
    transient.contains(&name.as_str())
        || RECORDS_SIDECARS.contains(&name.as_str())
        || name.starts_with(REPLACED_PREFIX)
        || is_temporary(&name)
}

/// Whether a file is one that a program is still writing.
pub fn is_temporary(name: &str) -> bool {
    name.starts_with(".tmp")
}

/// Checks the identities and the bans. Returns a line for each thing that nothing could replace: an
/// identity, with its fingerprint, and the records.
pub fn inventory(folder: &Path) -> anyhow::Result<Vec<String>> {
    let mut lines = Vec::new();
    if folder.join(SERVER_IDENTITY).try_exists()? {
        let fingerprint = Identity::load_server(folder)?.fingerprint();
        lines.push(format!("{SERVER_IDENTITY} {fingerprint}"));
    }
    if folder.join(RACER_IDENTITY).try_exists()? {
        let fingerprint = Identity::load_or_create_racer(folder)?.fingerprint();
        lines.push(format!("{RACER_IDENTITY} {fingerprint}"));
    }
    if folder.join(records::FILE_NAME).try_exists()? {
        lines.push(records::FILE_NAME.into());
    }
    ensure!(!lines.is_empty(), "it has no identity and no records");
    BanList::load(folder)?;
    Ok(lines)
}

/// Creates a private temporary folder: in the system's, or else in the data folder, which in a
/// container is the only one that can be written to.
pub fn scratch_folder(data: &Path) -> io::Result<TempDir> {
    files::private_temp_dir_in(&std::env::temp_dir()).or_else(|_| files::private_temp_dir_in(data))
}
