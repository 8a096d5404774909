//! Opening, checking and migrating the database. A file that is not ours, or is damaged, is never
//! written to.

use std::path::Path;
use std::time::Duration;
use std::{fs, io};

use cubrace_native::{files, locks};
use rusqlite::{Connection, ErrorCode, TransactionBehavior};

use super::{RecordsError, journal};

/// "CUBR", which marks the file as ours.
const APPLICATION_ID: i32 = 0x4355_4252;

/// The SQL that builds the schema. The file's format version is how many of these have been
/// applied. Add to the end; never edit one.
const MIGRATIONS: [&str; 3] = [
    "
    CREATE TABLE maps (course TEXT PRIMARY KEY, name TEXT NOT NULL) STRICT;
    CREATE TABLE records (
        course TEXT NOT NULL,
        rules INTEGER NOT NULL,
        driver TEXT NOT NULL,
        racer TEXT NOT NULL,
        name TEXT NOT NULL,
        time_ms INTEGER NOT NULL,
        set_at INTEGER NOT NULL,
        track BLOB NOT NULL,
        PRIMARY KEY (course, rules, driver, racer)
    ) STRICT;
    CREATE INDEX records_by_time ON records (course, rules, driver, time_ms);
",
    "
    CREATE TABLE assisted_times (
        course TEXT NOT NULL,
        rules INTEGER NOT NULL,
        driver TEXT NOT NULL,
        racer TEXT NOT NULL,
        name TEXT NOT NULL,
        time_ms INTEGER NOT NULL,
        set_at INTEGER NOT NULL,
        PRIMARY KEY (course, rules, driver, racer)
    ) STRICT;
",
    "
    CREATE TABLE races (
        id INTEGER PRIMARY KEY,
        ended_at INTEGER NOT NULL,
        room TEXT NOT NULL,
        mode TEXT NOT NULL,
        map TEXT NOT NULL,
        course TEXT NOT NULL
    ) STRICT;
    CREATE TABLE results (
        race INTEGER NOT NULL,
        racer TEXT NOT NULL,
        name TEXT NOT NULL,
        driver TEXT NOT NULL,
        place INTEGER NOT NULL,
        time_ms INTEGER,
        points INTEGER NOT NULL,
        final_place INTEGER
    ) STRICT;
    CREATE TABLE series (
        game TEXT NOT NULL,
        room TEXT NOT NULL,
        saved_at INTEGER NOT NULL,
        state TEXT NOT NULL,
        PRIMARY KEY (game, room)
    ) STRICT;
    ",
];
/// What version 1 lacks, as an empty view that only one connection sees.
const VERSION_1_STAND_INS: &str = "
    CREATE TEMP VIEW assisted_times AS SELECT rowid AS rowid, * FROM records WHERE 0";

/// The same for what versions 1 and 2 lack.
const VERSION_2_STAND_INS: &str = "
    CREATE TEMP TABLE races (id, ended_at, room, mode, map, course);
    CREATE TEMP TABLE results (race, racer, name, driver, place, time_ms, points, final_place)";

/// The settings of a writer: a commit survives a power cut with either journal, on macOS too, and
/// what is deleted is wiped.
const PRAGMAS: &str =
    "PRAGMA synchronous = EXTRA; PRAGMA fullfsync = ON; PRAGMA secure_delete = ON";
/// How long to wait for another writer, such as a second game on the same folder.
const BUSY_TIMEOUT: Duration = Duration::from_secs(5);
/// SQLite's smallest page. It would take a file of no bytes, or of one, for a new database.
const MIN_FILE_BYTES: u64 = 512;
/// The largest file whose every page is checked on each open. A larger one would keep results
/// waiting, so there SQLite finds a cut at once, and a damaged page when it reads it.
const MAX_BYTES_CHECKED_ON_OPEN: u64 = 16 << 20;
/// SQLite's own mode for a new database.
const FILE_MODE: u32 = 0o644;

/// Opens the database for writing. It is created, checked and migrated as needed.
pub fn open(path: &Path) -> Result<Connection, RecordsError> {
    if !path.exists() {
        create(path).map_err(|cause| unavailable(path, cause))?;
    }
    let bytes = checked_size(path)?;
    let to_error = |error| classify_error(path, error);
    let mut connection = journal::connect(path)?;
    let version = version(&connection, path)?;
    if bytes <= MAX_BYTES_CHECKED_ON_OPEN {
        check(&connection, path, "quick_check")?;
    }
    connection.execute_batch(PRAGMAS).map_err(to_error)?;
    journal::prefer_wal(&connection, path);
    if version < MIGRATIONS.len() {
        migrate(&mut connection).map_err(to_error)?;
    }
    Ok(connection)
}

/// Builds the database under another name and renames it, so that no other program sees it empty.
fn create(path: &Path) -> anyhow::Result<()> {
    let _lock = locks::lock_for_edit(folder_of(path))?;
    if path.exists() {
        return Ok(());
    }
    let path = &files::follow_links(path)?;
    // SQLite would replay the log of a database that was moved away into the new one.
    for suffix in journal::pending_logs(path) {
        let log = journal::sidecar(path, suffix);
        fs::rename(&log, journal::sidecar(&log, ".old"))?;
    }
    let staged = files::temp_file_beside(path, FILE_MODE)?.into_temp_path();
    migrate(&mut journal::open_for_writing(&staged)?)?;
    if let Err(failure) = staged.persist_noclobber(path)
        && failure.error.kind() != io::ErrorKind::AlreadyExists
    {
        return Err(failure.error.into());
    }
    files::sync_folder_of(path);
    Ok(())
}

/// The file's size in bytes, unless it is too small to be a database.
pub fn checked_size(path: &Path) -> Result<u64, RecordsError> {
    let file = fs::metadata(path).map_err(|cause| unavailable(path, cause))?;
    if file.is_file() && file.len() == 0 {
        return Err(RecordsError::Empty(path.into()));
    }
    if !file.is_file() || file.len() < MIN_FILE_BYTES {
        return Err(RecordsError::Damaged(path.into()));
    }
    Ok(file.len())
}

/// The format's version, unless the file is foreign or newer. It is 0 if there are no tables yet.
pub fn version(connection: &Connection, path: &Path) -> Result<usize, RecordsError> {
    let sql = "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema)
               FROM pragma_application_id, pragma_user_version";
    let header = connection.query_row(sql, [], |row| <(i32, i32, i32)>::try_from(row));
    match header.map_err(|error| classify_error(path, error))? {
        (0, 0, 0) => Ok(0),
        (APPLICATION_ID, found, _) if found > MIGRATIONS.len() as i32 => Err(RecordsError::Newer {
            path: path.into(),
            found,
        }),
        (APPLICATION_ID, version @ 0.., _) => Ok(version as usize),
        _ => Err(RecordsError::Damaged(path.into())),
    }
}

/// Lets today's queries read a file of an earlier version, which is left as it is.
pub fn adapt_for_reading(connection: &Connection, version: usize) -> rusqlite::Result<()> {
    if version == 1 {
        connection.execute_batch(VERSION_1_STAND_INS)?;
    }
    if let 1 | 2 = version {
        connection.execute_batch(VERSION_2_STAND_INS)?;
    }
    Ok(())
}

/// Runs `quick_check` or `integrity_check`. Both read the whole file.
pub fn check(connection: &Connection, path: &Path, pragma: &str) -> Result<(), RecordsError> {
    let report = connection.query_row(&format!("PRAGMA {pragma}(1)"), [], |row| {
        row.get::<_, String>(0)
    });
    if report.map_err(|error| classify_error(path, error))? != "ok" {
        return Err(RecordsError::Damaged(path.into()));
    }
    Ok(())
}

/// The folder that a database is in.
pub fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}

/// Applies the missing migrations. The version is read again under the lock, because two programs
/// may start at once.
fn migrate(connection: &mut Connection) -> rusqlite::Result<()> {
    let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    let version: u32 = transaction.pragma_query_value(None, "user_version", |row| row.get(0))?;
    for (migration, next) in MIGRATIONS.iter().zip(1..).skip(version as usize) {
        transaction.execute_batch(migration)?;
        transaction.pragma_update(None, "user_version", next)?;
    }
    transaction.pragma_update(None, "application_id", APPLICATION_ID)?;
    transaction.commit()
}

/// Moves the log into the file, so that the file alone is a whole backup. If someone is reading, it
/// does not wait: the log is safe too, and goes in next time.
pub fn checkpoint(connection: &Connection) {
    let _ = connection.busy_timeout(Duration::ZERO);
    let _ = connection.execute_batch("PRAGMA wal_checkpoint(TRUNCATE)");
    let _ = connection.busy_timeout(BUSY_TIMEOUT);
}

/// Turns an error of SQLite's into ours: the file is either damaged or unavailable.
pub fn classify_error(path: &Path, error: rusqlite::Error) -> RecordsError {
    match error.sqlite_error_code() {
        Some(ErrorCode::NotADatabase | ErrorCode::DatabaseCorrupt) => {
            RecordsError::Damaged(path.into())
        }
        _ => unavailable(path, error),
    }
}

pub fn unavailable(
    path: &Path,
    cause: impl Into<Box<dyn std::error::Error + Send + Sync>>,
) -> RecordsError {
    RecordsError::Unavailable {
        path: path.into(),
        cause: cause.into(),
    }
}
