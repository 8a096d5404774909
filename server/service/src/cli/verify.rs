//! `server verify`: re-simulates a replay, and checks the standings that it claims.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, ensure};
use cubrace_core::solver::{self, DistanceField};
use cubrace_core::standings::agree_on_finishers;
use cubrace_native::{program, replay_file};
use serde_json::json;

#[derive(clap::Args)]
pub struct VerifyArgs {
    /// A replay, as saved by `client --record`
    file: PathBuf,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

impl VerifyArgs {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        let replay = replay_file::read(&self.file)?;
        let map = replay.level.map();
        let recording = &replay.recording;
        let route = solver::find_route(map);
        let distances = route.as_ref().map(|route| DistanceField::new(map, route));
        let mut placings = recording
            .resimulate(map, distances.as_ref())
            .with_context(|| {
                format!(
                    "{:?} has a door or lever that no racer's inputs work",
                    self.file
                )
            })?;
        // The unfinished rank by distance along a route, and another release may have chosen another.
        if route.is_some_and(|route| !route.is_quickest())
            && agree_on_finishers(&placings, &recording.placings)
        {
            placings = recording.placings.clone();
        }
        let is_confirmed = placings == recording.placings;
        let standings = recording.standing_lines(&placings);
        if self.json {
            program::print_line(
                json!({ "ok": is_confirmed, "map": replay.map_name, "mode": recording.mode, "standings": standings }),
            );
        } else {
            program::print_line(&replay.map_name);
            for line in &standings {
                program::print_line(line);
            }
        }
        let claimed: Vec<_> = recording
            .standing_lines(&recording.placings)
            .iter()
            .map(ToString::to_string)
            .collect();
        ensure!(
            is_confirmed,
            "the inputs in {:?} do not give the standings that it claims:\n{}",
            self.file,
            claimed.join("\n")
        );
        Ok(ExitCode::SUCCESS)
    }
}
