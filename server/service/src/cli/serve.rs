//! `server` with no subcommand: runs a dedicated server.

use std::ffi::OsString;
use std::pin::pin;
use std::process::ExitCode;

use cubrace_assets::bundle::AssetBundle;
use cubrace_core::text::{self, MAX_GAME_NAME_CHARS};
use cubrace_native::app_dirs::AppDirs;
use cubrace_native::maps::MapArgs;
use cubrace_native::password::PasswordArgs;
use cubrace_native::program;
use cubrace_room::PlaylistItem;
use tracing::info;

use super::server_args::ServerArgs;
use crate::server::{Server, ServerKind, ServerOptions};

#[derive(clap::Args)]
pub struct ServeArgs {
    /// Maps to race in turn: .cub files, folders, bundled levels, daily, maze or maze:SEED[:WxH]
    /// [default: fresh mazes, and a bundled level now and then]
    #[arg(value_name = "MAP")]
    maps: Vec<OsString>,
    /// The name under which the game is listed
    #[arg(long, env = "CUBRACE_NAME", default_value = "Cubrace server")]
    name: String,
    #[command(flatten)]
    password: PasswordArgs,
    #[command(flatten)]
    server_args: ServerArgs,
    #[command(flatten)]
    map_args: MapArgs,
    /// Print events on standard output, one JSON object a line
    #[arg(long, env = "CUBRACE_JSON", value_parser = clap::builder::BoolishValueParser::new())]
    json: bool,
}

impl ServeArgs {
    pub fn run(self, dirs: AppDirs, bundle: &'static AssetBundle) -> anyhow::Result<ExitCode> {
        let (events, _flush_guard) = self
            .json
            .then(|| program::background_writer(std::io::stdout()))
            .unzip();
        let options = ServerOptions {
            kind: ServerKind::Dedicated,
            maps: self.maps.into_iter().map(PlaylistItem::Argument).collect(),
            load: self.map_args.load_options(),
            config: self.server_args.config()?,
            data_dir: dirs.data,
            name: text::sanitise(&self.name, MAX_GAME_NAME_CHARS),
            password: self.password.read()?,
            json_output: events,
        };
        let runtime = program::new_runtime()?;
        let outcome = runtime.block_on(serve(options, self.json, bundle));
        // A map that is still loading is not worth waiting for.
        runtime.shutdown_background();
        outcome.map(|()| ExitCode::SUCCESS)
    }
}

/// Runs the server until a signal stops it.
async fn serve(
    options: ServerOptions,
    json: bool,
    bundle: &'static AssetBundle,
) -> anyhow::Result<()> {
    let mut stop = pin!(program::stop_signal()?);
    let server = tokio::select! {
        server = Server::start(options, bundle) => server?,
        () = &mut stop => return Ok(()),
    };
    if json && let Some(event) = server.listening_event() {
        program::print_line(event);
    }
    stop.await;
    info!("shutting down");
    server.shut_down().await;
    Ok(())
}
