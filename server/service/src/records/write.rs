//! Storing and deleting records. Each change is one transaction, followed by a checkpoint.

use cubrace_core::digest::Digest;
use cubrace_core::protocol::RecordVerdict;
use cubrace_core::replay::InputTrack;
use cubrace_core::sim::RULES_VERSION;
use cubrace_core::standings::{DriverKind, RacerProfile};
use cubrace_core::time::Millis;
use cubrace_room::RunKind;
use rusqlite::{Connection, Transaction, TransactionBehavior, params};

use super::read::best_time;
use super::{RecordId, RecordStore, RecordsError, queries, schema};

/// A run whose time has been confirmed by re-simulating its inputs.
pub struct VerifiedRun<'a> {
    /// The fingerprint of the racer's identity, which owns the record.
    pub key: Digest,
    pub profile: &'a RacerProfile,
    pub time: Millis,
    pub kind: RunKind,
    pub track: &'a InputTrack,
}

impl RecordStore {
    /// Stores all the runs of a race or none, durably, and returns a verdict on each. They must
    /// come fastest first.
    pub fn store_runs(
        &mut self,
        course: Digest,
        map: &str,
        runs: &[VerifiedRun],
    ) -> Result<Vec<RecordVerdict>, RecordsError> {
        self.write(|transaction| store_runs(transaction, course, map, runs))
    }

    /// Deletes those of the rows that belong to `key`, all or none, and leaves no trace of them in
    /// the file. Returns how many. The racer also leaves the saved series.
    pub fn delete(&mut self, key: &str, rows: &[RecordId]) -> Result<usize, RecordsError> {
        self.write(|transaction| {
            let mut deleted = 0;
            for id in rows {
                let sql = queries::DELETE[usize::from(id.table)];
                deleted += transaction
                    .prepare_cached(sql)?
                    .execute(params![id.row, key])?;
            }
            super::saved_series::remove_racer(transaction, key)?;
            Ok(deleted)
        })
    }

    /// Runs `work` in a transaction, and then checkpoints the log, whether or not it committed.
    pub(super) fn write<T>(
        &mut self,
        work: impl FnOnce(&Transaction) -> rusqlite::Result<T>,
    ) -> Result<T, RecordsError> {
        let result = in_transaction(&mut self.connection, work);
        schema::checkpoint(&self.connection);
        result.map_err(|error| self.classify_error(error))
    }
}

/// Runs `work` with the write lock, and commits if it succeeds.
fn in_transaction<T>(
    connection: &mut Connection,
    work: impl FnOnce(&Transaction) -> rusqlite::Result<T>,
) -> rusqlite::Result<T> {
    let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    let value = work(&transaction)?;
    transaction.commit()?;
    Ok(value)
}

/// [`RecordStore::store_runs`], as part of a larger transaction.
pub(super) fn store_runs(
    transaction: &Transaction,
    course: Digest,
    map: &str,
    runs: &[VerifiedRun],
) -> rusqlite::Result<Vec<RecordVerdict>> {
    runs.iter()
        .map(|run| store_run(transaction, course, map, run))
        .collect()
}

/// Stores a run if it beats that racer's best of its kind.
fn store_run(
    transaction: &Transaction,
    course: Digest,
    map: &str,
    run: &VerifiedRun,
) -> rusqlite::Result<RecordVerdict> {
    let driver = run.profile.driver;
    let beats_best_of = |key| -> rusqlite::Result<bool> {
        let best = best_time(transaction, course, driver, key)?;
        Ok(best.is_none_or(|best| run.time < best))
    };
    transaction.execute(queries::UPSERT_MAP, params![course.to_string(), map])?;
    if run.kind == RunKind::Assisted {
        transaction
            .prepare_cached(queries::UPSERT_ASSISTED)?
            .execute(params![
                course.to_string(),
                RULES_VERSION,
                driver.name(),
                run.key.to_string(),
                run.profile.name,
                run.time.0 as i64
            ])?;
        return Ok(RecordVerdict::Assisted);
    }
    if !beats_best_of(Some(run.key))? {
        return Ok(RecordVerdict::Stored);
    }
    let verdict = if driver != DriverKind::Person {
        RecordVerdict::Stored
    } else if beats_best_of(None)? {
        RecordVerdict::Record
    } else {
        RecordVerdict::PersonalBest
    };
    // Only people's runs become ghosts, so only theirs are worth the space.
    let track = if verdict.is_best() {
        run.track.to_stored_bytes()
    } else {
        Vec::new()
    };
    transaction.execute(
        queries::UPSERT_RECORD,
        params![
            course.to_string(),
            RULES_VERSION,
            driver.name(),
            run.key.to_string(),
            run.profile.name,
            run.time.0 as i64,
            track
        ],
    )?;
    Ok(verdict)
}
