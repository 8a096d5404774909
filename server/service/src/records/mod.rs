//! The best times on each course, every race's results and each room's series, in SQLite.
//!
//! A time is checked by the room before a [`RecordStore`] keeps it. One that depended on a rival is
//! kept too, in a table of its own. This file opens, checks and copies the store; `read` has its
//! queries, and `write` its changes.

mod error;
mod journal;

mod queries;
mod read;
mod read_only;
mod results;
mod saved_series;
mod schema;
mod store_race;
mod write;

#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};

use cubrace_native::locks::{self, DataDirLock};
use rusqlite::Connection;
use tempfile::TempDir;

pub use error::RecordsError;

pub use read::{RecordId, RecordOwner, RecordRow};
pub use results::ResultRow;
pub use saved_series::{SERIES_LIFETIME, SeriesKey};
pub use write::VerifiedRun;

/// The database's name in the data folder.
pub const FILE_NAME: &str = "records.sqlite";
/// The database of each racer's best time on each course, under each version of the rules. Its
/// methods block on the disk.
pub struct RecordStore {
    path: PathBuf,
    connection: Connection,

    // These two must be dropped after the connection.
    /// The temporary copy that the connection reads, if it needed one.
    _copy: Option<TempDir>,
    _lock: Option<DataDirLock>,
}

impl RecordStore {
    /// Opens the records for writing, and creates the file if there is none.
    pub fn open(folder: &Path) -> Result<Self, RecordsError> {
        let path = path_in(folder)?;
        let lock = locks::lock_for_use(schema::folder_of(&path))?;
        let connection = schema::open(&path)?;
        Ok(Self {
            path,
            connection,

            _copy: None,
            _lock: Some(lock),
        })
    }

    /// As [`Self::open`], but checks every page however large the file is.
    pub fn open_checked(folder: &Path) -> Result<Self, RecordsError> {
        let records = Self::open(folder)?;
        records.check()?;
        Ok(records)
    }

    /// Opens the records for reading, even in a read-only folder. None if there are none. It
    /// creates nothing, and reads only the header.
    pub fn open_existing(folder: &Path) -> Result<Option<Self>, RecordsError> {
        let path = path_in(folder)?;
        let exists = path
            .try_exists()
            .map_err(|cause| schema::unavailable(&path, cause))?;
        if !exists {
            return Ok(None);
        }
        // SQLite would take an empty file for a new database.
        schema::checked_size(&path)?;
        let (connection, copy) = read_only::connect(&path)?;
        let records = Self {
            path,
            connection,

            _copy: copy,
            _lock: None,
        };
        let version = schema::version(&records.connection, &records.path)?;
        schema::adapt_for_reading(&records.connection, version)
            .map_err(|error| records.classify_error(error))?;
        Ok((version > 0).then_some(records))
    }

    /// Checks the structure of every page. It takes seconds for a million records.
    pub fn check(&self) -> Result<(), RecordsError> {
        schema::check(&self.connection, &self.path, "quick_check")
    }

    /// As [`Self::check`], and also that the tables are ours and agree with their indexes.
    pub fn check_thoroughly(&self) -> Result<(), RecordsError> {
        self.connection
            .prepare(queries::LIST_COURSE)
            .map_err(|_| RecordsError::Damaged(self.path.clone()))?;
        schema::check(&self.connection, &self.path, "integrity_check")
    }

    /// Writes a consistent copy into another folder, as one file, while others go on writing.
    pub fn copy_into(&self, folder: &Path) -> Result<(), RecordsError> {
        let target = path_in(folder)?;
        self.connection
            .execute("VACUUM INTO ?1", [journal::uri(&target, "mode=rwc")])
            .map_err(|error| schema::classify_error(&target, error))?;
        Ok(())
    }

    /// Turns an error of SQLite's into ours.
    fn classify_error(&self, error: rusqlite::Error) -> RecordsError {
        schema::classify_error(&self.path, error)
    }
}

/// The absolute path of the database in a data folder.
fn path_in(folder: &Path) -> Result<PathBuf, RecordsError> {
    let path = folder.join(FILE_NAME);
    std::path::absolute(&path).map_err(|cause| schema::unavailable(&path, cause))
}
