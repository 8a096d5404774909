//! A room's slow work, done on other threads so that no tick waits for a disk.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;
use std::time::Duration;

use cubrace_core::digest::Digest;
use cubrace_core::protocol::{GhostRecording, RacerId, RoundId, ServerMessage};
use cubrace_room::course::Course;
use cubrace_room::{FinishedRace, PlaylistEntry, RaceVerdicts, VoteCandidate};
use tokio::sync::oneshot;
use tokio::task::JoinSet;
use tracing::{error, warn};

use super::RoomManager;
use crate::records::SeriesKey;

/// How long a job on the records may take, its wait included, before the server counts as unhealthy.
pub const RECORDS_TIMEOUT: Duration = Duration::from_secs(30);
/// The same for loading a map.
const LOAD_TIMEOUT: Duration = Duration::from_secs(120);

/// What a background job gives back to its room.
pub enum JobResult {
    /// The next map. None if no map loads any more.
    MapLoaded(Option<PlaylistEntry>),
    CandidatesLoaded(Vec<VoteCandidate>),
    /// The map at this position, if it is worth fetching ahead of its turn.
    MapPreloaded(usize, Option<Arc<Course>>),
    /// The watched map, if its files have changed and it still loads.
    MapChecked(Option<PlaylistEntry>),
    ResultsStored(RaceVerdicts),
    GhostsFound(RacerId, ServerMessage),
}

/// The jobs that one room has under way.
pub struct BackgroundJobs {
    manager: Arc<RoomManager>,
    running: JoinSet<JobResult>,
}

impl BackgroundJobs {
    pub fn new(manager: Arc<RoomManager>) -> Self {
        Self {
            manager,
            running: JoinSet::new(),
        }
    }

    pub fn is_idle(&self) -> bool {
        self.running.is_empty()
    }

    /// Waits for a job to end. None if there are none. A panic in a job is the room's panic.
    pub async fn next_result(&mut self) -> Option<JobResult> {
        match self.running.join_next().await? {
            Ok(result) => Some(result),
            Err(error) => resume_unwind(error.try_into_panic().ok()?),
        }
    }

    pub fn load_map(&mut self, position: usize) {
        self.spawn_load(
            move |manager| match manager.config.playlist.take_next(position) {
                Ok(entry) => JobResult::MapLoaded(Some(entry)),
                Err(error) => {
                    error!("no map can be played: {}", error.summary());
                    JobResult::MapLoaded(None)
                }
            },
        );
    }

    pub fn load_candidates(&mut self, position: usize) {
        self.spawn_load(move |manager| {
            JobResult::CandidatesLoaded(manager.config.playlist.load_candidates(position))
        });
    }

    pub fn preload_map(&mut self, position: usize) {
        self.spawn_load(move |manager| {
            JobResult::MapPreloaded(position, manager.config.playlist.preload(position))
        });
    }

    pub fn check_map_files(&mut self, watched: PlaylistEntry) {
        self.spawn_load(move |manager| {
            let outcome = manager.config.playlist.reload_if_changed(&watched);
            let summary = outcome.as_ref().err().map(|error| error.summary());
            let previous = std::mem::replace(&mut *manager.map_error.lock(), summary.clone());
            if let Err(error) = &outcome
                && summary != previous
            {
                warn!("the last good map is kept:\n{error}");
            }
            JobResult::MapChecked(outcome.unwrap_or_default())
        });
    }

    pub fn store_results(&mut self, race: Arc<FinishedRace>, key: Option<SeriesKey>) {
        self.spawn_on_records(move |manager| {
            // Verifying takes a while, so it is done before the records are locked.
            let mut verdicts = race.verify();
            manager.with_records(|records| {
                if let Some(records) = records {
                    records.store_race(&race, key.as_ref(), &mut verdicts);
                }
            });
            JobResult::ResultsStored(verdicts)
        });
    }

    pub fn find_ghosts(&mut self, to: RacerId, key: Digest, round: RoundId, course: Digest) {
        self.spawn_on_records(move |manager| {
            let own = find_ghost(manager, course, Some(key));
            let record = find_ghost(manager, course, None);
            JobResult::GhostsFound(to, ServerMessage::Ghosts { round, own, record })
        });
    }

    /// Runs a job on the records, in the runtime's pool of threads.
    fn spawn_on_records(&mut self, job: impl FnOnce(&RoomManager) -> JobResult + Send + 'static) {
        let manager = self.manager.clone();
        let guard = manager.job_tracker.start(RECORDS_TIMEOUT);
        self.running.spawn_blocking(move || {
            let _guard = guard;
            job(&manager)
        });
    }

    /// Runs a load on a thread of its own, so that it can neither fill the pool nor hold up any results.
    pub(super) fn spawn_load(
        &mut self,
        job: impl FnOnce(&RoomManager) -> JobResult + Send + 'static,
    ) {
        let manager = self.manager.clone();
        let guard = manager.job_tracker.start(LOAD_TIMEOUT);
        let (reply, outcome) = oneshot::channel();
        std::thread::spawn(move || {
            let _guard = guard;
            let _ = reply.send(catch_unwind(AssertUnwindSafe(|| job(&manager))));
        });
        self.running.spawn(async {
            let outcome = outcome.await.expect("the thread always replies");
            outcome.unwrap_or_else(|panic| resume_unwind(panic))
        });
    }
}

/// The best run of the person with this key, or with no key of anyone. Blocks.
fn find_ghost(
    manager: &RoomManager,
    course: Digest,
    key: Option<Digest>,
) -> Option<Arc<GhostRecording>> {
    let ghost = manager.with_records(|records| records?.ghost(course, key).ok()?)?;
    Some(Arc::new(ghost))
}
