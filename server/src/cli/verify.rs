//! `server verify FILE`

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::ensure;
use cubrace_shared::solver::{self, Guide};
use serde_json::json;

use crate::{program, replay_file};

#[derive(clap::Args)]
pub struct Verify {
    /// A replay, as saved by `client --record`
    file: PathBuf,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

impl Verify {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        let replay = replay_file::read(&self.file)?;
        let (map, recording) = (replay.level.map(), &replay.recording);
        let guide = solver::route(map).map(|route| Guide::new(map, &route));
        let placings = recording.run_again(map, guide.as_ref());
        let (standings, holds) = (recording.lines(&placings), placings == recording.placings);
        if self.json {
            program::print_line(json!({ "ok": holds, "map": replay.map_name, "standings": standings }));
        } else {
            program::print_line(&replay.map_name);
            standings.iter().for_each(program::print_line);
        }
        let claimed: Vec<_> = recording.lines(&recording.placings).iter().map(ToString::to_string).collect();
        ensure!(
            holds,
            "the inputs in {:?} do not give the standings that it claims:\n{}",
            self.file,
            claimed.join("\n")
        );
        Ok(ExitCode::SUCCESS)
    }
}
