//! `server maze`: prints a generated maze as a `.cub`.

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::Context;
use clap::builder::RangedU64ValueParser;
use cubrace_core::maze::{MAX_KEYS, MazeSize, MazeSpec};
use cubrace_native::maps;
use cubrace_native::program::ignore_broken_pipe;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  server maze --seed 7 --size 61x41 --keys 4 > seven.cub")]
pub struct MazeArgs {
    /// The same seed always gives the same maze [default: a fresh one]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// In cells, from 5x5 up
    #[arg(long, value_name = "WxH", default_value_t = MazeSize::DEFAULT)]
    size: MazeSize,
    /// Locked doors, each with a key of its own colour [default: up to 3, by size]
    #[arg(long, value_name = "N", value_parser = RangedU64ValueParser::<usize>::new().range(..=MAX_KEYS as u64))]
    keys: Option<usize>,
}

impl MazeArgs {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        let spec = MazeSpec {
            seed: self.seed.unwrap_or_else(maps::fresh_seed),
            size: self.size,
            keys: self.keys,
        };
        let maze = spec.generate();
        if let Some(wanted) = self.keys
            && wanted > maze.keys
        {
            tracing::warn!(
                "a maze of {} has room for only {} of the {wanted} keys",
                self.size,
                maze.keys
            );
        }
        ignore_broken_pipe(io::stdout().write_all(maze.text.as_bytes()))
            .context("the maze cannot be written")?;
        Ok(ExitCode::SUCCESS)
    }
}
