//! The command line of `client`.

mod bench;
mod shot;
mod subject;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use cubrace_server::{bundle::Bundle, folders::DataOption, program};

#[derive(Parser)]
#[command(name = "client", version)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    data: DataOption,
}

#[derive(Subcommand)]
enum Command {
    /// Save one frame as a PNG, without a window
    Shot(shot::Shot),
    /// Time the renderer
    Bench(bench::Bench),
}

pub fn main(bundle: &'static Bundle) -> ExitCode {
    program::run("warn", |arguments: Arguments| match arguments.command {
        Some(Command::Shot(shot)) => shot.run(bundle),
        Some(Command::Bench(bench)) => bench.run(bundle),
        None => Ok(ExitCode::SUCCESS),
    })
}
