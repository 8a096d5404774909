//! Opening the database. A file that is not ours, or not sound, is never written to.

use std::path::Path;
use std::time::Duration;

use rusqlite::{Connection, ErrorCode, TransactionBehavior};

use super::RecordsError;

/// "CUBR", which marks the file as ours.
const APPLICATION_ID: i32 = 0x4355_4252;

/// The file's format version is how many of these have been applied. Add to the end; never edit one.
const MIGRATIONS: [&str; 1] = ["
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
"];

/// With a write-ahead log no reader can hold up a commit. A commit survives a power cut, on macOS too,
/// and what is deleted is wiped.
const SETTINGS: &str =
    "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA secure_delete = ON";
/// For another writer, such as a second game on the same folder.
const PATIENCE: Duration = Duration::from_secs(5);

pub fn open(path: &Path) -> Result<Connection, RecordsError> {
    if let Some(folder) = path.parent() {
        std::fs::create_dir_all(folder)
            .map_err(|cause| RecordsError::Unavailable { path: path.into(), cause: cause.into() })?;
    }
    let explained = |error| explain(path, error);
    let mut connection = Connection::open(path).map_err(explained)?;
    let (application, version, tables, health) = inspect(&connection).map_err(explained)?;
    if health != "ok"
        || version < 0
        || (application != APPLICATION_ID && (application, version, tables) != (0, 0, 0))
    {
        return Err(RecordsError::Damaged(path.into()));
    }
    if version as usize > MIGRATIONS.len() {
        return Err(RecordsError::Newer { path: path.into(), found: version });
    }
    connection.execute_batch(SETTINGS).map_err(explained)?;
    if (version as usize) < MIGRATIONS.len() {
        migrate(&mut connection).map_err(explained)?;
    }
    Ok(connection)
}

fn inspect(connection: &Connection) -> rusqlite::Result<(i32, i32, i32, String)> {
    let sql = "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema), quick_check
               FROM pragma_application_id, pragma_user_version, pragma_quick_check(1)";
    connection.query_row(sql, [], |row| row.try_into())
}

/// The version is read again under the lock, because two programs may start at once.
fn migrate(connection: &mut Connection) -> rusqlite::Result<()> {
    let change = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    let version: u32 = change.pragma_query_value(None, "user_version", |row| row.get(0))?;
    for (migration, next) in MIGRATIONS.iter().zip(1..).skip(version as usize) {
        change.execute_batch(migration)?;
        change.pragma_update(None, "user_version", next)?;
    }
    change.pragma_update(None, "application_id", APPLICATION_ID)?;
    change.commit()
}

/// Moves the log into the file, so that the file alone is a whole backup. If someone is reading, it
/// does not wait: the log is safe too, and goes in next time.
pub fn settle(connection: &Connection) {
    let _ = connection.busy_timeout(Duration::ZERO);
    let _ = connection.execute_batch("PRAGMA wal_checkpoint(TRUNCATE)");
    let _ = connection.busy_timeout(PATIENCE);
}

pub fn explain(path: &Path, error: rusqlite::Error) -> RecordsError {
    match error.sqlite_error_code() {
        Some(ErrorCode::NotADatabase | ErrorCode::DatabaseCorrupt) => RecordsError::Damaged(path.into()),
        _ => RecordsError::Unavailable { path: path.into(), cause: error.into() },
    }
}
