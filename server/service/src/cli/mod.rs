//! The command line of `server`, with a module for each subcommand. The doc comments on the clap
//! types are the text of `--help`.

mod admin;
mod backup;
mod check;
mod first_release;
mod locator;
mod maze;
mod output_folder;
mod pack;
mod records;
mod results;
mod serve;
pub mod server_args;
mod status;
mod verify;
mod web;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use cubrace_assets::bundle::AssetBundle;
use cubrace_native::app_dirs::DataArgs;
use cubrace_native::program;

/// The log filter when `RUST_LOG` is not set.
const DEFAULT_LOG_FILTER: &str = "warn,quinn_udp=error,cubrace_service=info";

const EXAMPLES: &str = "\
Examples:
  server                                   serve fresh mazes to the LAN and its browsers, on port 4242
  server maps/ --min-racers 4 --bots 2     race a folder's maps in turn
  server --mode knockout --vote            run knockouts, and let racers choose the maps
  server check my.cub --plot my.png        check a map, and draw it from above
  server pack my.cub -o my --tour          make a folder for a friend's --extra-maps
  server maze --seed 7 --size 41x41        print a maze
  server records                           list the best times
  server results --csv > evening.csv       export every race's results
  server backup cubrace.tar                save the data folder, even while a server runs
  server status                            ask the running server how it is doing
  server admin kick NAME                   remove a racer from it

Most options can also come from the CUBRACE_* variable shown beside them. RUST_LOG sets the log's detail.";

/// The Cubrace server: it runs races, keeps records, and checks maps.
#[derive(Parser)]
#[command(name = "server", version, after_help = EXAMPLES)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    serve: serve::ServeArgs,
    #[command(flatten)]
    data: DataArgs,
}

#[derive(Subcommand)]
enum Command {
    /// Check maps, and exit with 0 only if all of them can be played
    Check(check::CheckArgs),
    /// Print a generated maze as a .cub file
    Maze(maze::MazeArgs),
    /// Write a map and its images into a folder that opens anywhere, with no options
    Pack(pack::PackArgs),
    /// Run a replay again, and exit with 0 only if it gives the standings that it claims
    Verify(verify::VerifyArgs),
    /// List the best times
    Records(records::RecordsArgs),
    /// List every racer's result in every race, oldest first
    Results(results::ResultsArgs),
    /// Save the data folder in one archive, even while a server is running
    Backup(backup::BackupArgs),
    /// Put a backup in the data folder, and keep the files that it replaces
    Restore(backup::RestoreArgs),
    /// Ask a running server how it is doing, and exit with 0 only if it is well
    Status(status::StatusArgs),
    /// Send admin commands to the running server whose data folder you can read
    Admin(admin::AdminArgs),
    /// Write the browser game, for solo play from any static web host
    Web(web::WebArgs),
}

/// The clap command for this process's arguments.
///
/// `maze` is both a subcommand and a map. Among options for serving, or other maps, it is the map,
/// and the subcommand is renamed out of the way.
fn command() -> clap::Command {
    let words: Vec<_> = std::env::args_os()
        .skip(1)
        .map(|word| word.to_string_lossy().into_owned())
        .collect();
    let is_maze_a_map = words.len() > 1
        && words.iter().any(|word| word == "maze")
        && !words.iter().any(|word| is_maze_option(word));
    if is_maze_a_map {
        Arguments::command().mut_subcommand("maze", |command| command.name("print-maze"))
    } else {
        Arguments::command()
    }
}

/// Whether a word is an option of `server maze`, or asks for help.
fn is_maze_option(word: &str) -> bool {
    let option = word.split('=').next().unwrap_or_default();
    ["--seed", "--size", "--keys", "--help", "-h", "help"].contains(&option)
}

/// The `server` program.
pub fn main(bundle: &'static AssetBundle) -> ExitCode {
    program::run(command(), DEFAULT_LOG_FILTER, |arguments| {
        run(arguments, bundle)
    })
}

fn run(arguments: Arguments, bundle: &'static AssetBundle) -> anyhow::Result<ExitCode> {
    let Arguments {
        command,
        serve,
        data,
    } = arguments;
    match command {
        Some(Command::Check(check)) => check.run(bundle),
        Some(Command::Maze(maze)) => maze.run(),
        Some(Command::Pack(pack)) => pack.run(bundle),
        Some(Command::Verify(verify)) => verify.run(),
        Some(Command::Records(records)) => records.run(&data.app_dirs()?, bundle),
        Some(Command::Results(results)) => results.run(&data.app_dirs()?.data),
        Some(Command::Backup(backup)) => backup.run(&data.app_dirs()?.data),
        Some(Command::Restore(restore)) => restore.run(&data.app_dirs()?.data),
        Some(Command::Status(status)) => {
            // It needs no data folder, but looks in one for the server's address.
            let folder = data.app_dirs().ok().map(|dirs| dirs.data);
            status.run(folder.as_deref())
        }
        Some(Command::Admin(admin)) => admin.run(&data.app_dirs()?.data),
        Some(Command::Web(web)) => web.run(bundle),
        None => serve.run(data.app_dirs()?, bundle),
    }
}
