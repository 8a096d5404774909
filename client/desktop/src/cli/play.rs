//! `client`, `client --solo`, `--host`, `--connect`, `--watch` and `--edit`.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, ensure};
use clap::ArgGroup;
use cubrace_assets::bundle::AssetBundle;
use cubrace_assets::has_cub_extension;
use cubrace_core::protocol::DisconnectReason;
use cubrace_game::frame_size::FrameSize;
use cubrace_game::platform::RemoteGame;
use cubrace_game::session::{Pilot, Script};
use cubrace_game::settings;
use cubrace_native::app_dirs::AppDirs;
use cubrace_native::maps::MapArgs;
use cubrace_native::password::PasswordArgs;
use cubrace_native::{files, replay_file};
use cubrace_room::PlaylistItem;
use cubrace_service::cli::server_args::ServerArgs;
use tracing::warn;

use super::{ghost, prompt};
use crate::session::{ServerTarget, Session, SessionConfig, SessionError};
use crate::settings_file;
use crate::window::{self, StartScreen, console};

#[derive(clap::Args)]
#[command(group(ArgGroup::new("screen").args(["solo", "host", "connect", "watch", "edit"])))]
#[command(group(ArgGroup::new("local").args(["solo", "host", "ghost"]).multiple(true)))]
#[command(group(ArgGroup::new("racing").args(["solo", "host", "connect", "ghost"]).multiple(true)))]
pub struct PlayArgs {
    /// With --solo or --host, the maps to race in turn
    #[arg(value_name = "MAP", requires = "local", conflicts_with = "connect")]
    maps: Vec<OsString>,
    /// Play alone [default maps: the campaign]
    #[arg(long)]
    solo: bool,
    /// Play, and serve the LAN. The lobby waits until you start the race, or for --min-racers
    /// [default maps: fresh mazes, and a bundled level now and then]
    #[arg(long)]
    host: bool,
    /// Join a server, by its address or by the name of its game on the LAN
    #[arg(long, value_name = "HOST[:PORT]")]
    connect: Option<String>,
    /// Play a replay
    #[arg(long, value_name = "FILE")]
    watch: Option<PathBuf>,
    /// Open a map in the editor. One that does not exist starts as a small map
    #[arg(long, value_name = "FILE")]
    edit: Option<PathBuf>,
    /// The racer's name [default: from the settings]
    #[arg(long)]
    name: Option<String>,
    /// The window's size
    #[arg(long, value_name = "WxH")]
    size: Option<FrameSize>,
    /// No window and no sound; always ready
    #[arg(long, requires = "racing")]
    headless: bool,
    /// Let the solver drive
    #[arg(long)]
    autopilot: bool,
    /// Let a file drive: one step a line, a number of ticks and then any of
    /// forward back left right walk use respawn face=DEG
    #[arg(
        long,
        value_name = "FILE",
        conflicts_with = "autopilot",
        requires = "racing"
    )]
    script: Option<PathBuf>,
    /// Exit after the results of N races
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    races: Option<u32>,
    /// Save the last race as a replay
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Race the fastest run in a replay, as a ghost. With no MAP, on the replay's own
    #[arg(long, value_name = "FILE", conflicts_with_all = ["watch", "edit"])]
    ghost: Option<PathBuf>,
    /// Print events on standard output, one JSON object a line
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    password: PasswordArgs,

    /// The room to join, which is made if need be [default: main]
    #[arg(
        long,
        value_name = "NAME",
        requires = "connect",
        help_heading = "Joining"
    )]
    room: Option<String>,
    /// Watch the races without running in them
    #[arg(long, requires = "connect", conflicts_with_all = ["autopilot", "script"], help_heading = "Joining")]
    spectate: bool,
    /// Accept a server whose identity has changed
    #[arg(long, requires = "connect", help_heading = "Joining")]
    trust: bool,

    #[command(flatten, next_help_heading = "Maps")]
    map_args: MapArgs,
    #[command(flatten, next_help_heading = "Hosting, and solo play")]
    server_args: ServerArgs,
    /// Whether `--min-racers` was given, even with its default value.
    #[arg(skip)]
    pub(super) has_min_racers: bool,
}

impl PlayArgs {
    pub fn run(self, folders: AppDirs, bundle: &'static AssetBundle) -> anyhow::Result<ExitCode> {
        let prints_results = self.headless || self.json;
        // On Windows, a console that was opened only for this program is closed, and an error then
        // needs a dialog.
        let has_closed_console = !prints_results && console::close_if_unshared();
        let outcome = self.play(folders, bundle);
        if has_closed_console && let Err(error) = &outcome {
            console::show_error(&format!("{error:#}"));
        }
        outcome
    }

    fn play(self, folders: AppDirs, bundle: &'static AssetBundle) -> anyhow::Result<ExitCode> {
        let mut config = self.session_config(folders)?;
        if self.solo || self.host {
            prompt::offer_lenient(&mut config, bundle)?;
        }
        if let Some(path) = &self.ghost {
            ghost::apply(path, &mut config, bundle)?;
        }
        if self.headless {
            play_headless(config, bundle)?;
        } else {
            let size = self
                .size
                .map(|size| (size.width as u32, size.height as u32));
            window::run(self.start_screen()?, config, size, bundle)?;
        }
        Ok(ExitCode::SUCCESS)
    }

    fn start_screen(&self) -> anyhow::Result<StartScreen> {
        if let Some(path) = &self.watch {
            Ok(StartScreen::Watch(replay_file::read(path)?))
        } else if let Some(path) = &self.edit {
            ensure!(
                has_cub_extension(path) && !path.is_dir(),
                "{path:?} is not a map's file; give one whose name ends in .cub"
            );
            Ok(StartScreen::Edit(path.clone()))
        } else if self.solo || self.host || self.connect.is_some() || self.ghost.is_some() {
            Ok(StartScreen::Play)
        } else {
            Ok(StartScreen::Menu)
        }
    }

    fn session_config(&self, folders: AppDirs) -> anyhow::Result<SessionConfig> {
        let settings = settings_file::load(&folders)?;
        if let Some(path) = &self.record {
            replay_file::ensure_replaceable(path)?;
            ensure!(
                !self
                    .ghost
                    .as_ref()
                    .is_some_and(|ghost| files::is_same_file(ghost, path)),
                "--record would replace the ghost's own replay, {path:?}; name another file"
            );
        }
        let pilot = self.pilot()?;
        let password = self.password.read()?;
        let name = match &self.name {
            Some(name) => settings::racer_name(name),
            None => settings.name,
        };
        Ok(SessionConfig {
            target: self.server_target(password.clone())?,
            name,
            colour: settings.colour,
            pilot,
            ghost: settings.ghost,
            replay_ghost: None,
            folders,
            game_name: None,
            host_password: password,
            holds_lobby: self.holds_lobby(),
            headless: self.headless,
            races: self.races,
            recording_path: self.record.clone(),
            json: self.json,
        })
    }

    /// Whether races wait for the host to start them, so that guests have time to join. A run that a
    /// program drives or reads has nobody to press the button.
    pub(super) fn holds_lobby(&self) -> bool {
        let is_unattended = self.headless || self.json || self.autopilot || self.script.is_some();
        self.host && !is_unattended && !self.has_min_racers
    }

    fn pilot(&self) -> anyhow::Result<Pilot> {
        if let Some(path) = &self.script {
            let script =
                read_script(path).with_context(|| format!("the script {path:?} cannot be used"))?;
            Ok(Pilot::Script(script))
        } else if self.autopilot {
            Ok(Pilot::Autopilot)
        } else {
            Ok(Pilot::Person)
        }
    }

    fn server_target(&self, password: Option<String>) -> anyhow::Result<ServerTarget> {
        if let Some(address) = &self.connect {
            return Ok(ServerTarget::Remote(RemoteGame {
                address: address.clone(),
                room: self.room.clone(),
                password,
                spectate: self.spectate,
                trust: self.trust,
            }));
        }
        let maps = self.maps.iter().cloned().map(PlaylistItem::Argument);
        Ok(ServerTarget::Local {
            maps: maps.collect(),
            load_options: self.map_args.load_options(),
            server_config: Box::new(self.server_args.config()?),
            serves_lan: self.host,
        })
    }
}

fn read_script(path: &Path) -> anyhow::Result<Script> {
    let text = files::read_text(path, Script::MAX_BYTES)?;
    Ok(Script::parse(&text)?)
}

/// Runs a session with no window. It starts again if the user agrees to trust a changed identity.
fn play_headless(
    mut config: SessionConfig,
    bundle: &'static AssetBundle,
) -> Result<(), SessionError> {
    loop {
        let Err(error) = Session::start(config.clone(), bundle).wait() else {
            return Ok(());
        };
        if let SessionError::IdentityChanged { .. } = error
            && let ServerTarget::Remote(remote) = &mut config.target
            && !config.json
            && prompt::confirm(&error, "Trust it?")
        {
            remote.trust = true;
            continue;
        }
        // With no number of races to run, a client stays until the server shuts down.
        if let SessionError::Disconnected { why, .. } = error
            && why == DisconnectReason::ShuttingDown
            && config.races.is_none()
        {
            warn!("{error}");
            return Ok(());
        }
        return Err(error);
    }
}
