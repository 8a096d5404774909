//! The command line of `client`.

mod bench;
mod discover;
mod ghost;
mod ignored_options;
mod map_input;
mod play;
mod prompt;
mod shot;
mod swarm;

use std::process::ExitCode;

use clap::parser::ValueSource;
use clap::{ArgMatches, CommandFactory, FromArgMatches, Parser, Subcommand};
use cubrace_assets::bundle::AssetBundle;
use cubrace_native::app_dirs::DataArgs;
use cubrace_native::program;

/// The default log filter. These libraries warn of what the game handles, or says better itself.
const DEFAULT_LOG: &str = "warn,quinn_udp=error,winit=error,sctk_adwaita=off";

const EXAMPLES: &str = "\
Examples:
  client                                   the menu: levels, mazes, games on the LAN
  client --solo                            the campaign
  client --solo my.cub --bots 3            your own map, against three bots
  client --solo daily                      today's maze
  client --ghost friend.replay             race a friend's run, on its own map
  client --host --password sesame          play, and serve fresh mazes to the LAN
  client --connect 192.168.1.20            join a game by its address
  client --solo maze:7 --headless --autopilot --races 1 --json
  client --edit my.cub                     make a map, or change one
  client shot my.cub -o my.png             save one frame

A MAP is a .cub file, a folder of them, a bundled level's name, maze, maze:SEED[:WxH],
daily (the same maze for everyone on one UTC date), or daily:YYYY-MM-DD.
RUST_LOG sets the log's detail.";

/// Cubrace: a first-person maze race, alone or over a network.
#[derive(Parser)]
#[command(name = "client", version, after_help = EXAMPLES)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    play: play::PlayArgs,
    #[command(flatten)]
    data: DataArgs,
}

#[derive(Subcommand)]
enum Command {
    /// Save one frame as a PNG, without a window
    Shot(shot::ShotArgs),
    /// Time the renderer
    Bench(bench::BenchArgs),
    /// List the games on the LAN
    Discover(discover::DiscoverArgs),
    /// Load a server with many autopilots
    Swarm(swarm::SwarmArgs),
}

/// The [`Arguments`], after the steps that need to know whether a value was given or is a default.
struct CheckedArguments {
    arguments: Arguments,
    /// To be logged, once the log has started.
    warnings: Vec<String>,
}

impl FromArgMatches for CheckedArguments {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut arguments = Arguments::from_arg_matches(matches)?;
        arguments.play.has_min_racers =
            matches.value_source("min_racers") != Some(ValueSource::DefaultValue);
        Ok(Self {
            arguments,
            warnings: ignored_options::warnings(&Arguments::command(), matches),
        })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        *self = Self::from_arg_matches(matches)?;
        Ok(())
    }
}

/// The whole of the `client` program.
pub fn main(bundle: &'static AssetBundle) -> ExitCode {
    program::run(
        Arguments::command(),
        DEFAULT_LOG,
        |CheckedArguments {
             arguments,
             warnings,
         }| {
            for warning in warnings {
                tracing::warn!("{warning}");
            }
            match arguments.command {
                Some(Command::Shot(shot)) => shot.run(bundle),
                Some(Command::Bench(bench)) => bench.run(bundle),
                Some(Command::Discover(discover)) => discover.run(),
                Some(Command::Swarm(swarm)) => swarm.run(),
                None => arguments.play.run(arguments.data.app_dirs()?, bundle),
            }
        },
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Parses a command line that is split at spaces, whatever variables are set.
    pub(super) fn parse(line: &str) -> Result<CheckedArguments, clap::Error> {
        let cli = Arguments::command().mut_args(|option| option.env(None));
        let matches = cli.try_get_matches_from(format!("client {line}").split(' '))?;
        CheckedArguments::from_arg_matches(&matches)
    }

    #[test]
    fn only_a_person_who_hosts_with_no_min_racers_holds_the_lobby() {
        for (line, holds_lobby) in [
            ("--host", true),
            ("--host maze --bots 3", true),
            ("--host --min-racers 1", false),
            ("--host --min-racers 4", false),
            ("--host --autopilot", false),
            ("--host --script steps.txt", false),
            ("--host --headless", false),
            ("--host --json", false),
            ("--solo", false),
        ] {
            let play = parse(line).unwrap().arguments.play;
            assert_eq!(play.holds_lobby(), holds_lobby, "{line}");
        }
    }
}
