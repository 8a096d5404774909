//! Starting and stopping a server: dedicated, hosted by a player, or for solo play.

use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use cubrace_assets::LoadOptions;
use cubrace_assets::bundle::AssetBundle;
use cubrace_native::maps::TrackedLoadError;
use cubrace_native::program::BackgroundWriter;
use cubrace_room::PlaylistItem;
use serde_json::Value;
use tokio::task::spawn_blocking;
use tracing::warn;

use crate::config::ServerConfig;
use crate::guest_link::GuestLink;
use crate::network_service::NetworkService;
use crate::playlist::{Playlist, PlaylistSource};
use crate::records::RecordsError;
use crate::rooms::{RoomManager, RoomManagerConfig};

/// How long a dedicated server waits for its last races to be saved. Docker and Kubernetes allow ten
/// seconds or more, but a restart should not feel like an outage.
const SAVE_TIMEOUT: Duration = Duration::from_secs(3);

/// Everything that a server starts from.
pub struct ServerOptions {
    pub kind: ServerKind,
    /// The maps to race in turn. With none: the campaign in solo play, and otherwise the default rotation.
    pub maps: Vec<PlaylistItem>,
    pub load: LoadOptions,
    pub config: ServerConfig,
    /// The folder of the records, the bans and the identity.
    pub data_dir: PathBuf,
    /// The name under which the game is listed.
    pub name: String,
    pub password: Option<String>,
    /// Where to print events, as JSON.
    pub json_output: Option<BackgroundWriter>,
}

/// Whom a server is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ServerKind {
    /// One player in this process. It listens on nothing.
    Solo,
    /// A player in this process, and guests.
    Hosted,
    /// Guests only. It does not start with damaged records.
    Dedicated,
}

/// Why a server did not start.
#[derive(Debug, thiserror::Error)]
pub enum StartError {
    #[error(transparent)]
    Map(#[from] TrackedLoadError),
    #[error(transparent)]
    Other(#[from] anyhow::Error),
}

/// A running server.
pub struct Server {
    kind: ServerKind,
    rooms: Arc<RoomManager>,
    /// None in solo play.
    network: Option<NetworkService>,
}

impl Server {
    /// Loads the first map and opens the ports. Dropping the future abandons the load.
    pub async fn start(
        options: ServerOptions,
        bundle: &'static AssetBundle,
    ) -> Result<Self, StartError> {
        let kind = options.kind;
        let source = if !options.maps.is_empty() {
            PlaylistSource::Given(options.maps)
        } else if kind == ServerKind::Solo {
            PlaylistSource::Campaign
        } else {
            PlaylistSource::Rotation
        };
        let playlist = Playlist::new(
            source,
            options.config.extra_maps.clone(),
            options.load,
            bundle,
        );
        let config = RoomManagerConfig {
            name: options.name.clone(),
            playlist,
            server: options.config,
            data_dir: options.data_dir,
            is_solo: kind == ServerKind::Solo,
            json_output: options.json_output,
        };
        let opened = spawn_blocking(|| RoomManager::open(config)).await;
        let rooms = opened.unwrap_or_else(|error| std::panic::resume_unwind(error.into_panic()))?;

        if kind == ServerKind::Dedicated {
            match rooms.open_records() {
                Ok(()) => {}
                Err(temporary @ RecordsError::Unavailable { .. }) => warn!("{temporary}"),
                Err(error) => return Err(StartError::Other(error.into())),
            }
        }
        let network = match kind {
            ServerKind::Solo => None,
            ServerKind::Hosted | ServerKind::Dedicated => Some(NetworkService::open(
                &rooms,
                &options.name,
                options.password,
                bundle,
            )?),
        };
        Ok(Self {
            kind,
            rooms,
            network,
        })
    }

    pub fn rooms(&self) -> &Arc<RoomManager> {
        &self.rooms
    }

    /// The UDP address that it listens on. None in solo play.
    pub fn address(&self) -> Option<SocketAddr> {
        self.network.as_ref().map(NetworkService::address)
    }

    /// Where browsers reach it, if they can.
    pub fn guest_link(&self) -> Option<&GuestLink> {
        self.network.as_ref()?.guest_link()
    }

    /// The first line of `--json`. None in solo play.
    pub fn listening_event(&self) -> Option<Value> {
        self.network.as_ref().map(NetworkService::listening_event)
    }

    /// Ends every race, saves its times, tells the racers why, and closes the ports.
    pub async fn shut_down(self) {
        if self.kind != ServerKind::Dedicated {
            self.rooms.shut_down().await;
        } else if tokio::time::timeout(SAVE_TIMEOUT, self.rooms.shut_down())
            .await
            .is_err()
        {
            warn!("a race could not be saved in time");
        }
        if let Some(network) = self.network {
            network.close().await;
        }
    }
}
