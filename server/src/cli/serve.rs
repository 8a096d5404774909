//! `server [MAP…]`

use std::ffi::OsString;
use std::process::ExitCode;
use std::time::Duration;

use cubrace_shared::text::{self, NAME_LIMIT};
use tracing::{info, warn};

use crate::bundle::Bundle;
use crate::folders::Folders;
use crate::hub::{Hub, HubOptions};
use crate::maps::ReadOptions;
use crate::options::ServeOptions;
use crate::password::PasswordOption;
use crate::playlist::{Playlist, Programme};
use crate::program;
use crate::records::RecordsError;
use crate::service::Service;

/// Docker and Kubernetes wait ten seconds or more, but a restart should not feel like an outage.
const SAVING_TIME: Duration = Duration::from_secs(3);

#[derive(clap::Args)]
pub struct Serve {
    /// Maps to race in turn: .cub files, folders, bundled levels, maze or maze:SEED[:WxH]
    /// [default: fresh mazes, and a bundled level now and then]
    #[arg(value_name = "MAP")]
    maps: Vec<OsString>,
    /// The name under which the game is listed
    #[arg(long, env = "CUBRACE_NAME", default_value = "Cubrace server")]
    name: String,
    #[command(flatten)]
    password: PasswordOption,
    #[command(flatten)]
    options: ServeOptions,
    #[command(flatten)]
    read: ReadOptions,
    /// Print events on standard output, one JSON object a line
    #[arg(long, env = "CUBRACE_JSON", value_parser = clap::builder::BoolishValueParser::new())]
    json: bool,
}

impl Serve {
    pub fn run(self, folders: Folders, bundle: &'static Bundle) -> anyhow::Result<ExitCode> {
        let Self { maps, name, password, options, read, json } = self;
        let password = password.read()?;
        let playlist =
            Playlist::new(Programme::Rotation.given_or(maps), options.extra_maps.clone(), read, bundle);
        let (events, _events_are_flushed_after) = json.then(|| program::spool(std::io::stdout())).unzip();
        let hub =
            Hub::open(HubOptions { playlist, serve: options, data: folders.data, solo: false, events })?;
        match hub.open_records() {
            Err(passing @ RecordsError::Unavailable { .. }) => warn!("{passing}"),
            opened => opened?,
        }
        let runtime = program::runtime()?;
        let served = runtime.block_on(async {
            let stop = program::stop_signal()?;
            let service = Service::open(&hub, &text::plain(&name, 2 * NAME_LIMIT), password)?;
            if json {
                program::print_line(service.listening_event());
            }
            stop.await;
            info!("shutting down");
            if tokio::time::timeout(SAVING_TIME, hub.shut_down()).await.is_err() {
                warn!("a race could not be saved in time");
            }
            service.close().await;
            Ok(ExitCode::SUCCESS)
        });
        // A map that is still loading is not worth waiting for.
        runtime.shutdown_background();
        served
    }
}
