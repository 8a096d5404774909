//! The best times on each course, in SQLite. [`judge`] is the only way in: it runs a time again
//! before [`Records`] keeps it.

mod judge;
mod schema;

#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};

use cubrace_shared::codec;
use cubrace_shared::digest::Digest;
use cubrace_shared::protocol::{Ghost, Record, RecordVerdict};
use cubrace_shared::replay::Track;
use cubrace_shared::sim::RULES_VERSION;
use cubrace_shared::standings::{Driver, Profile};
use cubrace_shared::text::{self, LINE_LIMIT, NAME_LIMIT};
use cubrace_shared::time::Millis;
use rusqlite::{Connection, OptionalExtension, Params, Row, Transaction, TransactionBehavior, params};
use serde::Serialize;

pub use judge::judge;

const FILE_NAME: &str = "records.sqlite";
/// Bytes in an unpacked track, far above a ghost's.
const TRACK_LIMIT: usize = 4 << 20;

#[derive(Debug, thiserror::Error)]
pub enum RecordsError {
    #[error(
        "the records in {} are in format {found}, which needs a newer Cubrace; they were left as they are",
        .path.display()
    )]
    Newer { path: PathBuf, found: i32 },
    #[error(
        "{} is damaged, or is not a file of Cubrace records; it was left as it is. Restore it from a backup, \
         or move it away to start afresh",
        .0.display()
    )]
    Damaged(PathBuf),
    #[error(
        "the records in {} cannot be used: {cause}. Check that the folder is writable and the disk is not full",
        .path.display()
    )]
    Unavailable { path: PathBuf, cause: Box<dyn std::error::Error + Send + Sync> },
}

/// Each racer's best time on each course, under each version of the rules.
pub struct Records {
    path: PathBuf,
    connection: Connection,
}

/// A time that has been checked.
pub struct Run<'a> {
    pub key: Digest,
    pub profile: &'a Profile,
    pub time: Millis,
    pub track: &'a Track,
}

/// A line of `server records`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Entry {
    pub map: String,
    pub name: String,
    pub driver: String,
    pub time_ms: i64,
    pub course: String,
    pub key: String,
    pub rules: u32,
}

impl Records {
    /// Makes the file if there is none.
    pub fn open(folder: &Path) -> Result<Self, RecordsError> {
        let path = folder.join(FILE_NAME);
        Ok(Self { connection: schema::open(&path)?, path })
    }

    /// For reading: it makes nothing.
    pub fn open_existing(folder: &Path) -> Result<Option<Self>, RecordsError> {
        folder.join(FILE_NAME).exists().then(|| Self::open(folder)).transpose()
    }

    fn checked<T>(&self, result: rusqlite::Result<T>) -> Result<T, RecordsError> {
        result.map_err(|error| schema::explain(&self.path, error))
    }

    /// Stores all the runs or none, durably. They must come fastest first.
    pub fn enter(
        &mut self,
        course: Digest,
        map: &str,
        runs: &[Run],
    ) -> Result<Vec<RecordVerdict>, RecordsError> {
        let entered =
            self.connection.transaction_with_behavior(TransactionBehavior::Immediate).and_then(|change| {
                let verdicts =
                    runs.iter().map(|run| enter_run(&change, course, map, run)).collect::<Result<_, _>>()?;
                change.commit().map(|()| verdicts)
            });
        schema::settle(&self.connection);
        self.checked(entered)
    }

    /// People's best times, fastest first.
    pub fn top(&self, course: Digest, count: u32) -> Result<Vec<Record>, RecordsError> {
        let sql = "SELECT name, time_ms FROM records WHERE course = ?1 AND rules = ?2 AND driver = 'person'
                   ORDER BY time_ms, set_at LIMIT ?3";
        let read = |row: &Row| Ok(Record { name: row.get(0)?, time: Millis(row.get::<_, i64>(1)? as u64) });
        let rows = self.connection.prepare_cached(sql).and_then(|mut statement| {
            statement.query_map(params![course.to_string(), RULES_VERSION, count], read)?.collect()
        });
        self.checked(rows)
    }

    pub fn personal_best(&self, course: Digest, key: Digest) -> Result<Option<Millis>, RecordsError> {
        self.checked(best_time(&self.connection, course, Driver::Person, Some(key)))
    }

    /// The best run of the person with this key, or with no key of anyone.
    pub fn ghost(&self, course: Digest, key: Option<Digest>) -> Result<Option<Ghost>, RecordsError> {
        let sql = "SELECT name, time_ms, track FROM records
                   WHERE course = ?1 AND rules = ?2 AND driver = 'person' AND (?3 IS NULL OR racer = ?3)
                   ORDER BY time_ms, set_at LIMIT 1";
        let wanted = params![course.to_string(), RULES_VERSION, key.map(|key| key.to_string())];
        let found = self.connection.query_row(sql, wanted, |row| <(String, i64, Vec<u8>)>::try_from(row));
        Ok(self.checked(found.optional())?.and_then(|(name, time, track)| {
            let time = Some(Millis(time as u64)).filter(|&time| time <= Ghost::LONGEST)?;
            Some(Ghost { name, time, track: codec::decompress::<_, TRACK_LIMIT>(&track).ok()? })
        }))
    }

    /// Every record, or one course's: by map, people first, fastest first.
    pub fn list(&self, course: Option<Digest>) -> Result<Vec<Entry>, RecordsError> {
        let choice = "?1 IS NULL OR course = ?1
                      ORDER BY maps.name, course, rules DESC, driver != 'person', driver, time_ms, set_at";
        self.select(choice, [course.map(|course| course.to_string())])
    }

    /// A course's best times, people first.
    pub fn leaders(&self, course: Digest, count: u32) -> Result<Vec<Entry>, RecordsError> {
        let choice = "course = ?1 AND rules = ?2 ORDER BY driver != 'person', time_ms, set_at LIMIT ?3";
        self.select(choice, params![course.to_string(), RULES_VERSION, count])
    }

    /// The leader on each of the courses that were finished most recently, latest first.
    pub fn latest_leaders(&self, count: u32) -> Result<Vec<Entry>, RecordsError> {
        let choice = "records.rowid IN (
                          SELECT (SELECT rowid FROM records WHERE course = latest.course AND rules = ?1
                                  ORDER BY driver != 'person', time_ms, set_at LIMIT 1)
                          FROM maps AS latest ORDER BY rowid DESC LIMIT ?2
                      ) ORDER BY maps.rowid DESC";
        self.select(choice, [RULES_VERSION, count])
    }

    /// Deletes them all or none, and leaves no trace of them in the file.
    pub fn forget(&mut self, entries: &[&Entry]) -> Result<(), RecordsError> {
        let sql = "DELETE FROM records WHERE course = ?1 AND rules = ?2 AND driver = ?3 AND racer = ?4";
        let forgotten = self.connection.transaction().and_then(|change| {
            for Entry { course, rules, driver, key, .. } in entries {
                change.prepare_cached(sql)?.execute(params![course, rules, driver, key])?;
            }
            change.commit()
        });
        schema::settle(&self.connection);
        self.checked(forgotten)
    }

    fn select(&self, choice: &str, parameters: impl Params) -> Result<Vec<Entry>, RecordsError> {
        let sql = format!(
            "SELECT maps.name, records.name, driver, time_ms, course, racer, rules
             FROM records JOIN maps USING (course) WHERE {choice}"
        );
        // Users can edit the file, so its text is no more trusted than a peer's.
        let read = |row: &Row| {
            let text = |column, limit| row.get::<_, String>(column).map(|text| text::plain(&text, limit));
            Ok(Entry {
                map: text(0, LINE_LIMIT)?,
                name: text(1, NAME_LIMIT)?,
                driver: text(2, NAME_LIMIT)?,
                time_ms: row.get(3)?,
                course: text(4, LINE_LIMIT)?,
                key: text(5, LINE_LIMIT)?,
                rules: row.get(6)?,
            })
        };
        let statement = self.connection.prepare_cached(&sql);
        let rows = statement.and_then(|mut statement| statement.query_map(parameters, read)?.collect());
        self.checked(rows)
    }
}

fn best_time(
    from: &Connection,
    course: Digest,
    driver: Driver,
    key: Option<Digest>,
) -> rusqlite::Result<Option<Millis>> {
    let sql = "SELECT min(time_ms) FROM records
               WHERE course = ?1 AND rules = ?2 AND driver = ?3 AND (?4 IS NULL OR racer = ?4)";
    let wanted = params![course.to_string(), RULES_VERSION, driver.name(), key.map(|key| key.to_string())];
    let time: Option<i64> = from.prepare_cached(sql)?.query_row(wanted, |row| row.get(0))?;
    Ok(time.map(|time| Millis(time as u64)))
}

fn enter_run(change: &Transaction, course: Digest, map: &str, run: &Run) -> rusqlite::Result<RecordVerdict> {
    let Profile { name, driver, .. } = run.profile;
    let beats =
        |key| best_time(change, course, *driver, key).map(|best| best.is_none_or(|best| run.time < best));
    // Replacing gives it the highest row id, by which the latest are found.
    change.execute("INSERT OR REPLACE INTO maps VALUES (?1, ?2)", params![course.to_string(), map])?;
    if !beats(Some(run.key))? {
        return Ok(RecordVerdict::Counted);
    }
    let verdict = match driver {
        Driver::Person if beats(None)? => RecordVerdict::Record,
        Driver::Person => RecordVerdict::PersonalBest,
        _ => RecordVerdict::Counted,
    };
    // Only people's runs become ghosts, so only theirs are worth the space.
    let track = if verdict.is_best() { codec::compress(run.track) } else { Vec::new() };
    change.execute(
        "INSERT OR REPLACE INTO records VALUES (?1, ?2, ?3, ?4, ?5, ?6, unixepoch(), ?7)",
        params![
            course.to_string(),
            RULES_VERSION,
            driver.name(),
            run.key.to_string(),
            name,
            run.time.0 as i64,
            track
        ],
    )?;
    Ok(verdict)
}
