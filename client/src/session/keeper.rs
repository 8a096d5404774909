//! What a session leaves behind: printed events, and replays.

use std::path::PathBuf;

use cubrace_server::{program, replay_file};
use cubrace_shared::replay::Replay;
use serde_json::json;
use tokio::task::JoinSet;
use tracing::warn;

use super::{Failure, Plan};
use crate::bests;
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
    data: Option<PathBuf>,
    saves: JoinSet<anyhow::Result<()>>,
    failure: Option<anyhow::Error>,
}

impl Keeper {
    pub fn for_plan(plan: &Plan) -> Self {
        let (record, data) = (plan.record.clone(), Some(plan.folders.data.clone()));
        Self { json: plan.json, prints_results: plan.headless && !plan.json, record, data, ..Self::default() }
    }

    pub fn report(&self, report: &Report) {
        match report {
            _ if self.json => program::print_line(json!(report)),
            Report::Map { name, .. } if self.prints_results => program::print_line(name),
            Report::Results { standings } if self.prints_results => {
                standings.lines().iter().for_each(program::print_line)
            }
            _ => {}
        }
    }

    pub fn save_recording(&mut self, replay: Replay) {
        if let Some(path) = self.record.clone() {
            self.save(move || replay_file::write(&path, &replay));
        }
    }

    /// Nobody asked for it, so a failure does not fail the session.
    pub fn save_personal_best(&mut self, replay: Replay) {
        if let Some(data) = self.data.clone() {
            self.save(move || {
                if let Err(error) = bests::save_replay(&data, &replay) {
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
        let failures = self.saves.join_all().await.into_iter().filter_map(Result::err);
        self.failure.into_iter().chain(failures).next().map_or(Ok(()), |error| Err(Failure::Other(error)))
    }
}
