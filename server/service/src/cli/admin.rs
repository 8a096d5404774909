//! `server admin`: sends one command to a running server, and prints the response.

use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, bail, ensure};
use bytes::Bytes;
use cubrace_core::mode::GameMode;
use cubrace_core::protocol::ConnectRequest;
use cubrace_core::text::{self, MAX_NAME_CHARS};
use cubrace_native::net::Identity;
use cubrace_native::net::frames::frame;
use cubrace_native::program::{self, UsageError, print_line};
use serde_json::json;

use super::locator::ServerLocator;
use super::server_args::LengthArgs;
use crate::admin::{AdminCommand, AdminOutcome, AdminRequest, AdminResponse, Ban, RacerListing};

#[derive(clap::Args)]
pub struct AdminArgs {
    #[command(subcommand)]
    command: AdminSubcommand,
    /// The room [default: main for hold, start, skip, map, mode and vote; otherwise all]
    #[arg(long, value_name = "NAME", global = true)]
    room: Option<String>,
    /// The server [default: the one that is running on the data folder]
    #[arg(long, value_name = "HOST[:PORT]", global = true)]
    server: Option<String>,
    /// Print JSON objects, one a line
    // A global option shows in the commands above it too, so its id must differ from the server's own.
    #[arg(id = "admin_json", long = "json", global = true)]
    json: bool,
}

#[derive(clap::Subcommand)]
enum AdminSubcommand {
    /// List the racers, with their keys and addresses, and the bans
    List {
        /// Only those with this in their name, or with this key or address
        filter: Option<String>,
    },
    /// Keep a racer's lines out of the chat, and erase those that are there
    Mute {
        /// A name, the first 8 or more digits of a key, or an address
        who: String,
    },
    /// Let a racer chat again
    Unmute {
        /// A name, the first 8 or more digits of a key, or an address
        who: String,
    },
    /// Remove a racer, who may come back
    Kick {
        /// A name, the first 8 or more digits of a key, or an address
        who: String,
    },
    /// Remove a racer and keep their key out, or keep out an address and the keys of the racers at it
    Ban {
        /// A name, the first 8 or more digits of a key, or an address
        who: String,
    },
    /// Lift a ban. For an address, also those of the keys that were banned with it
    Unban {
        /// The name, key or address, as `list` shows it
        who: String,
    },
    /// Delete a racer's records and results
    Forget {
        /// A name, or the first 8 or more digits of a key, as `server records` shows it
        who: String,
    },
    /// Say something in the chat
    Say {
        #[arg(required = true)]
        words: Vec<String>,
    },
    /// Keep everyone in the lobby before each race, until `start`; `hold off` ends that
    Hold {
        #[arg(value_name = "on|off", default_value = "on", action = clap::ArgAction::Set, hide_possible_values = true)]
        #[arg(value_parser = clap::builder::BoolishValueParser::new())]
        held: bool,
    },
    /// Start the race now, whoever is ready
    Start,
    /// End the race as it stands, or outside a race go on to the next map
    Skip,
    /// End the race as it stands, and go on to this map
    Map {
        /// A map's name, a .cub file that the server can read, a bundled level, daily, maze or maze:SEED[:WxH]
        map: String,
    },
    /// Begin a new series with the next race, with everyone at zero
    Mode {
        #[arg(value_name = "race|knockout|time-attack", id = "admin_mode")]
        mode: GameMode,
        #[command(flatten)]
        length: LengthArgs,
    },
    /// Let racers choose each next map from three; `vote off` ends that
    Vote {
        #[arg(value_name = "on|off", default_value = "on", action = clap::ArgAction::Set, hide_possible_values = true)]
        #[arg(value_parser = clap::builder::BoolishValueParser::new())]
        offered: bool,
    },
}

impl AdminSubcommand {
    /// The command as it is sent to the server.
    fn into_command(self) -> anyhow::Result<AdminCommand> {
        Ok(match self {
            Self::List { filter } => AdminCommand::List { filter },
            Self::Mute { who } => AdminCommand::Mute { who, muted: true },
            Self::Unmute { who } => AdminCommand::Mute { who, muted: false },
            Self::Mode { mode, length } => AdminCommand::NewSeries {
                format: length.format(mode)?,
            },
            Self::Vote { offered } => AdminCommand::Vote { offered },
            Self::Kick { who } => AdminCommand::Kick { who },
            Self::Ban { who } => AdminCommand::Ban { who },
            Self::Unban { who } => AdminCommand::Unban { who },
            Self::Forget { who } => AdminCommand::Forget { who },
            Self::Say { words } => AdminCommand::Say { words },
            Self::Hold { held } => AdminCommand::Hold { held },
            Self::Start => AdminCommand::Start,
            Self::Skip => AdminCommand::Skip,
            Self::Map { mut map } => {
                // The server may have been started in another folder.
                if Path::new(&map).exists() {
                    map = std::path::absolute(&map)?.to_string_lossy().into();
                }
                AdminCommand::Map { map }
            }
        })
    }
}

impl AdminArgs {
    pub fn run(self, data: &Path) -> anyhow::Result<ExitCode> {
        let is_for_all_rooms = matches!(
            self.command,
            AdminSubcommand::Forget { .. } | AdminSubcommand::Unban { .. }
        );
        if is_for_all_rooms && self.room.is_some() {
            bail!(UsageError(
                "forget and unban apply to every room. Leave out --room".into()
            ));
        }
        let request = frame(&AdminRequest {
            command: self.command.into_command()?,
            room: self.room,
        });
        ensure!(
            request.len() <= AdminRequest::MAX_BYTES,
            "the command is longer than {} KiB",
            AdminRequest::MAX_BYTES >> 10
        );
        let Ok(identity) = Identity::load_server(data) else {
            bail!(
                "no server's identity can be read in {data:?}. Run this as the server's user, with its --data"
            );
        };
        let server = ServerLocator::new(self.server, Some(data))?;
        let response = program::new_runtime()?.block_on(send(&server, &identity, data, request))?;
        let outcome = response.map_err(anyhow::Error::msg)?;
        if self.json {
            print_json(outcome);
        } else {
            print_text(outcome);
        }
        Ok(ExitCode::SUCCESS)
    }
}

/// Connects with the server's own identity, which was read from `data`, and sends a framed request.
async fn send(
    server: &ServerLocator,
    identity: &Identity,
    data: &Path,
    request: Bytes,
) -> anyhow::Result<AdminResponse> {
    let connection = server.dial(identity).await?;
    let address = &server.address;
    ensure!(
        connection.fingerprint == identity.fingerprint(),
        "the server at {address} does not keep its data in {data:?}. Give its folder with --data"
    );
    connection
        .request(&mut [frame(&ConnectRequest::Admin), request])
        .await
        .with_context(|| format!("{address} gave no answer"))
}

fn print_json(outcome: AdminOutcome) {
    match outcome {
        AdminOutcome::Done(message) => print_line(json!({ "done": message })),
        AdminOutcome::List { racers, bans } => {
            for racer in racers {
                print_line(json!(racer));
            }
            for ban in bans {
                print_line(json!({ "ban": ban }));
            }
        }
    }
}

fn print_text(outcome: AdminOutcome) {
    match outcome {
        AdminOutcome::Done(message) => print_line(message),
        AdminOutcome::List { racers, bans } => print_table(&racers, &bans),
    }
}

fn print_table(racers: &[RacerListing], bans: &[Ban]) {
    let row = |room: &str, name: &str, key: &str, address: &str, state: &str| {
        print_line(format_args!(
            "{room:12}  {name:24}  {key:12.12}  {address:15}  {state}"
        ));
    };
    row("ROOM", "NAME", "KEY", "ADDRESS", "STATE");
    for racer in racers {
        let state = if racer.away {
            "away"
        } else if racer.muted {
            "muted"
        } else if racer.spectator {
            "spectator"
        } else {
            racer.driver.name()
        };
        let address = racer
            .address
            .map_or("host".into(), |address| address.to_string());
        row(&racer.room, &racer.name, &racer.key, &address, state);
    }
    for Ban { name, key, address } in bans {
        let name = text::sanitise(name.as_deref().unwrap_or("-"), MAX_NAME_CHARS);
        let address = address.map_or("-".into(), |address| address.to_string());
        row(
            "-",
            &name,
            key.as_deref().unwrap_or("-"),
            &address,
            "banned",
        );
    }
}
