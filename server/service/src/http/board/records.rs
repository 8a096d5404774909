//! Reading the records that the board shows.

use std::sync::Arc;
use std::time::Duration;

use cubrace_core::digest::Digest;
use cubrace_core::standings::DriverKind;
use parking_lot::Mutex;
use tokio::task::spawn_blocking;
use tokio::time::{Instant, timeout};

use crate::records::{RecordRow, RecordStore};
use crate::rooms::RoomManager;

/// How long the page waits for the disk, before it shows no records.
const READ_TIMEOUT: Duration = Duration::from_secs(1);
/// The wait after a failure. Each failure to open the records is logged, so retries are rare.
const RETRY_INTERVAL: Duration = Duration::from_secs(30);
const ROWS_PER_TABLE: u32 = 10;

/// The best times on one course.
#[derive(Default)]
pub struct RecordTables {
    /// The name that the room knows it by. The file has the one that it was last raced under, perhaps in
    /// private.
    pub map: String,
    pub people: Vec<RecordRow>,
    /// Those of bots, autopilots and scripts.
    pub machines: Vec<RecordRow>,
}

/// Reads [`RecordTables`], and backs off after a failure.
pub struct RecordTableReader {
    manager: Arc<RoomManager>,
    /// When the records last failed to open or to answer.
    failed_at: Mutex<Option<Instant>>,
}

impl RecordTableReader {
    pub fn new(manager: Arc<RoomManager>) -> Self {
        Self {
            manager,
            failed_at: Mutex::default(),
        }
    }

    /// The tables of the first of these courses that has any record. They are empty if the records
    /// cannot be read.
    pub async fn read(&self, courses: Vec<(Digest, String)>) -> RecordTables {
        let failed_at = *self.failed_at.lock();
        if courses.is_empty()
            || failed_at.is_some_and(|failed_at| failed_at.elapsed() < RETRY_INTERVAL)
        {
            return RecordTables::default();
        }
        let manager = self.manager.clone();
        let read = move || manager.with_records(|records| query(records?, courses));
        if let Ok(Ok(Some(tables))) = timeout(READ_TIMEOUT, spawn_blocking(read)).await {
            return tables;
        }
        *self.failed_at.lock() = Some(Instant::now());
        RecordTables::default()
    }
}

fn query(records: &RecordStore, courses: Vec<(Digest, String)>) -> Option<RecordTables> {
    for (course, map) in courses {
        let people = records
            .fastest(course, DriverKind::Person, ROWS_PER_TABLE)
            .ok()?;
        let machines = records.fastest_machines(course, ROWS_PER_TABLE).ok()?;
        if !people.is_empty() || !machines.is_empty() {
            return Some(RecordTables {
                map,
                people,
                machines,
            });
        }
    }
    Some(RecordTables::default())
}
