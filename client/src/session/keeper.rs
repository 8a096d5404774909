//! What a session leaves behind: printed events, and replays.

use std::path::PathBuf;

use cubrace_server::{program, replay_file};
use cubrace_shared::protocol::RecordVerdict;
use cubrace_shared::replay::Replay;
use serde_json::json;
use tokio::task::JoinSet;
use tracing::warn;

use super::{Failure, Plan, Venue};
use crate::bests::{self, SetAt};
use crate::replica::Report;

/// A race's recording and its personal best, with room for the next race's. A server that sends them
/// faster than that is not running races.
const MOST_SAVES_PENDING: usize = 4;

#[derive(Default)]
pub struct Keeper {
    json: bool,
    /// With no window and no JSON, results are printed for a person to read.
    prints_results: bool,
    record: Option<PathBuf>,
    has_recorded: bool,
    /// The data folder, for personal bests.
    bests: Option<(PathBuf, SetAt)>,
    saves: JoinSet<anyhow::Result<()>>,
    failure: Option<anyhow::Error>,
}

impl Keeper {
    pub fn for_plan(plan: &Plan) -> Self {
        let set_at = if matches!(plan.venue, Venue::Local { .. }) { SetAt::Home } else { SetAt::Away };
        let (record, bests) = (plan.record.clone(), Some((plan.folders.data.clone(), set_at)));
        Self {
            json: plan.json,
            prints_results: plan.headless && !plan.json,
            record,
            bests,
            ..Self::default()
        }
    }

    pub fn report(&self, report: &Report) {
        match report {
            _ if self.json => program::print_line(json!(report)),
            Report::Map { name, .. } if self.prints_results => program::print_line(name),
            Report::Results { standings } if self.prints_results => {
                for (line, standing) in standings.lines().iter().zip(&standings.standings) {
                    let remark = standing.verdict.and_then(RecordVerdict::remark).unwrap_or_default();
                    program::print_line(format!("{line}  {remark}").trim_end());
                }
            }
            _ => {}
        }
    }

    pub fn save_recording(&mut self, replay: Replay) {
        if let Some(path) = self.record.clone() {
            self.has_recorded = true;
            self.save(move || replay_file::write(&path, &replay));
        }
    }

    /// Nobody asked for it, so a failure does not fail the session.
    pub fn save_personal_best(&mut self, replay: Replay) {
        if let Some((data, set_at)) = self.bests.clone() {
            self.save(move || {
                if let Err(error) = bests::save_replay(&data, &replay, set_at) {
                    warn!("{error:#}");
                }
                Ok(())
            });
        }
    }

    fn save(&mut self, write: impl FnOnce() -> anyhow::Result<()> + Send + 'static) {
        while let Some(Ok(saved)) = self.saves.try_join_next() {
            self.failure = saved.err().or(self.failure.take());
        }
        if self.saves.len() < MOST_SAVES_PENDING {
            self.saves.spawn_blocking(write);
        }
    }

    /// Waits for the files to be written.
    pub async fn close(self) -> Result<(), Failure> {
        if let Some(path) = self.record.filter(|_| !self.has_recorded) {
            warn!(
                "nothing was saved as {path:?}: a replay comes with a race's results, unless the race was \
                 too long or its map was edited"
            );
        }
        let failures = self.saves.join_all().await.into_iter().filter_map(Result::err);
        self.failure.into_iter().chain(failures).next().map_or(Ok(()), |error| Err(Failure::Other(error)))
    }
}
