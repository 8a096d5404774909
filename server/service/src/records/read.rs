//! Reading records: leaderboards, personal bests, ghosts and listings.

use std::ops::ControlFlow;

use cubrace_core::digest::Digest;
use cubrace_core::protocol::{BestTime, GhostRecording};
use cubrace_core::replay::InputTrack;
use cubrace_core::sim::RULES_VERSION;
use cubrace_core::standings::DriverKind;
use cubrace_core::text::{self, MAX_LINE_CHARS, MAX_NAME_CHARS};
use cubrace_core::time::Millis;
use rusqlite::{Connection, OptionalExtension, Row, params};
use serde::Serialize;

use super::{RecordStore, RecordsError, queries};

/// A row in one of the tables of times and results.
#[derive(Clone, Copy)]
pub struct RecordId {
    pub(super) row: i64,
    /// An index into [`queries::DELETE`].
    pub(super) table: u8,
}

impl RecordId {
    /// Whether it is a result in one race, and not a best time.
    pub fn is_result(self) -> bool {
        self.table == 2
    }
}

/// Whose a record is.
pub struct RecordOwner<'a> {
    /// The record, for [`RecordStore::delete`].
    pub id: RecordId,
    /// The fingerprint of the racer's identity, in hexadecimal.
    pub key: &'a str,
    pub name: &'a str,
}

/// One record, as `server records` lists it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct RecordRow {
    /// The name under which the course was last raced.
    pub map: String,
    /// The racer's name.
    pub name: String,
    /// The name of a [`DriverKind`].
    pub driver: String,
    pub time_ms: i64,
    /// The course's hash, in hexadecimal.
    pub course: String,
    /// The fingerprint of the racer's identity, in hexadecimal.
    pub key: String,
    /// The version of the rules under which the time was set.
    pub rules: u32,
    /// Whether a rival's door or lever changed the run.
    pub assisted: bool,
}

impl RecordRow {
    /// Reads a row, and sanitises its text. Users can edit the file, so it is no more trusted than
    /// a peer.
    fn from_sql(row: &Row) -> rusqlite::Result<Self> {
        let plain = |column, limit| -> rusqlite::Result<String> {
            let raw: String = row.get(column)?;
            Ok(text::sanitise(&raw, limit))
        };
        Ok(Self {
            map: plain(0, MAX_LINE_CHARS)?,
            name: plain(1, MAX_NAME_CHARS)?,
            driver: plain(2, MAX_NAME_CHARS)?,
            time_ms: row.get(3)?,
            course: plain(4, MAX_LINE_CHARS)?,
            key: plain(5, MAX_LINE_CHARS)?,
            rules: row.get(6)?,
            assisted: row.get(7)?,
        })
    }
}

/// A row of [`queries::OWN_RUN`] or [`queries::BEST_RUN`].
struct StoredRun {
    time: Millis,
    name: String,
    compressed_track: Vec<u8>,
}

impl StoredRun {
    fn from_sql(row: &Row) -> rusqlite::Result<Self> {
        Ok(Self {
            time: time_of(row)?,
            name: row.get(1)?,
            compressed_track: row.get(2)?,
        })
    }

    /// The run as a ghost, unless it is too long or its track is damaged.
    fn into_ghost(self) -> Option<GhostRecording> {
        if self.time > GhostRecording::MAX_TIME {
            return None;
        }
        let track = InputTrack::from_stored_bytes(&self.compressed_track).ok()?;
        Some(GhostRecording {
            name: self.name,
            time: self.time,
            track,
        })
    }
}

impl RecordStore {
    /// People's best times on a course, fastest first.
    pub fn top_times(&self, course: Digest, count: u32) -> Result<Vec<BestTime>, RecordsError> {
        let records = self.fastest(course, DriverKind::Person, count)?;
        let times = records.into_iter().map(|record| BestTime {
            name: record.name,
            time: Millis(record.time_ms as u64),
        });
        Ok(times.collect())
    }

    /// The best time on a course of the person with this key.
    pub fn personal_best(
        &self,
        course: Digest,
        key: Digest,
    ) -> Result<Option<Millis>, RecordsError> {
        best_time(&self.connection, course, DriverKind::Person, Some(key))
            .map_err(|error| self.classify_error(error))
    }

    /// The best run of the person with this key or, with no key, of any person.
    pub fn ghost(
        &self,
        course: Digest,
        key: Option<Digest>,
    ) -> Result<Option<GhostRecording>, RecordsError> {
        let run = best_run(
            &self.connection,
            course,
            DriverKind::Person,
            key,
            StoredRun::from_sql,
        )
        .map_err(|error| self.classify_error(error))?;
        Ok(run.and_then(StoredRun::into_ghost))
    }

    /// The records that [`Self::for_each`] visits, all in memory.
    pub fn list(&self, course: Option<Digest>) -> Result<Vec<RecordRow>, RecordsError> {
        let mut records = Vec::new();
        self.for_each(course, |record| {
            records.push(record);
            ControlFlow::Continue(())
        })?;
        Ok(records)
    }

    /// Streams every record, or one course's: by map, people first, clean ones first, fastest first.
    pub fn for_each(
        &self,
        course: Option<Digest>,
        mut visit: impl FnMut(RecordRow) -> ControlFlow<()>,
    ) -> Result<(), RecordsError> {
        let result = match course {
            Some(course) => {
                visit_course(&self.connection, &course.to_string(), &mut visit).map(drop)
            }
            None => visit_all_courses(&self.connection, &mut visit),
        };
        result.map_err(|error| self.classify_error(error))
    }

    /// Streams the owner of every record, in no order.
    pub fn for_each_owner(&self, visit: impl FnMut(RecordOwner)) -> Result<(), RecordsError> {
        visit_owners(&self.connection, visit).map_err(|error| self.classify_error(error))
    }

    /// A course's best times by bots, autopilots and scripts, fastest first.
    pub fn fastest_machines(
        &self,
        course: Digest,
        count: u32,
    ) -> Result<Vec<RecordRow>, RecordsError> {
        let mut machines = Vec::new();
        for driver in DriverKind::ALL {
            if driver != DriverKind::Person {
                machines.extend(self.fastest(course, driver, count)?);
            }
        }
        machines.sort_by_key(|record| record.time_ms);
        machines.truncate(count as usize);
        Ok(machines)
    }

    /// The best times on a course by one kind of driver, under the current rules.
    pub fn fastest(
        &self,
        course: Digest,
        driver: DriverKind,
        count: u32,
    ) -> Result<Vec<RecordRow>, RecordsError> {
        let query = || -> rusqlite::Result<Vec<RecordRow>> {
            let parameters = params![course.to_string(), RULES_VERSION, driver.name(), count];
            let mut statement = self.connection.prepare_cached(queries::FASTEST)?;
            statement
                .query_map(parameters, RecordRow::from_sql)?
                .collect()
        };
        query().map_err(|error| self.classify_error(error))
    }
}

fn visit_all_courses(
    connection: &Connection,
    visit: &mut impl FnMut(RecordRow) -> ControlFlow<()>,
) -> rusqlite::Result<()> {
    let mut statement = connection.prepare(queries::COURSES_BY_NAME)?;
    for course in statement.query_map([], |row| row.get::<_, String>(0))? {
        if visit_course(connection, &course?, visit)?.is_break() {
            break;
        }
    }
    Ok(())
}

fn visit_course(
    connection: &Connection,
    course: &str,
    visit: &mut impl FnMut(RecordRow) -> ControlFlow<()>,
) -> rusqlite::Result<ControlFlow<()>> {
    let mut statement = connection.prepare_cached(queries::LIST_COURSE)?;
    for record in statement.query_map([course], RecordRow::from_sql)? {
        if visit(record?).is_break() {
            return Ok(ControlFlow::Break(()));
        }
    }
    Ok(ControlFlow::Continue(()))
}

fn visit_owners(
    connection: &Connection,
    mut visit: impl FnMut(RecordOwner),
) -> rusqlite::Result<()> {
    let mut statement = connection.prepare(queries::OWNERS)?;
    let mut rows = statement.query([])?;
    while let Some(row) = rows.next()? {
        let key = row.get_ref(1)?.as_str()?;
        let name = text::sanitise(row.get_ref(2)?.as_str()?, MAX_NAME_CHARS);
        visit(RecordOwner {
            id: RecordId {
                row: row.get(0)?,
                table: row.get(3)?,
            },
            key,
            name: &name,
        });
    }
    Ok(())
}

/// The best time of the racer with this key or, with no key, of any driver of this kind.
pub(super) fn best_time(
    connection: &Connection,
    course: Digest,
    driver: DriverKind,
    key: Option<Digest>,
) -> rusqlite::Result<Option<Millis>> {
    best_run(connection, course, driver, key, time_of)
}

/// Finds the best run of the racer with this key or, with no key, of any driver of this kind.
/// `read` gets a row of its time, name and track.
fn best_run<T>(
    connection: &Connection,
    course: Digest,
    driver: DriverKind,
    key: Option<Digest>,
    read: impl FnOnce(&Row) -> rusqlite::Result<T>,
) -> rusqlite::Result<Option<T>> {
    let course = course.to_string();
    if let Some(key) = key {
        let parameters = params![course, RULES_VERSION, driver.name(), key.to_string()];
        let mut statement = connection.prepare_cached(queries::OWN_RUN)?;
        statement.query_row(parameters, read).optional()
    } else {
        let parameters = params![course, RULES_VERSION, driver.name()];
        let mut statement = connection.prepare_cached(queries::BEST_RUN)?;
        statement.query_row(parameters, read).optional()
    }
}

/// The time in a run's row.
fn time_of(row: &Row) -> rusqlite::Result<Millis> {
    let time_ms: i64 = row.get(0)?;
    Ok(Millis(time_ms as u64))
}
