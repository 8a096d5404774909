//! The command line of `server`.

mod check;
mod maze;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::{bundle::Bundle, folders::DataOption, program};

#[derive(Parser)]
#[command(name = "server", version)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    data: DataOption,
}

#[derive(Subcommand)]
enum Command {
    /// Check maps, and exit with 0 only if all of them can be played
    Check(check::Check),
    /// Print a generated maze as a .cub file
    Maze(maze::Maze),
}

pub fn main(bundle: &'static Bundle) -> ExitCode {
    program::run("warn", |arguments: Arguments| match arguments.command {
        Some(Command::Check(check)) => check.run(bundle),
        Some(Command::Maze(maze)) => maze.run(),
        None => Ok(ExitCode::SUCCESS),
    })
}
