//! What a session is to do, and where.

use std::path::PathBuf;

use cubrace_assets::LoadOptions;
use cubrace_core::map::Rgb;
use cubrace_core::protocol::Hello;
use cubrace_core::text::{self, MAX_NAME_CHARS};
use cubrace_game::pace::ReplayGhost;
use cubrace_game::platform::RemoteGame;
use cubrace_game::replica::GhostChoice;
use cubrace_game::session::{ClientSession, HarnessOptions, Pilot};
use cubrace_native::app_dirs::AppDirs;
use cubrace_room::PlaylistItem;
use cubrace_service::config::ServerConfig;

use super::transport::parse_address_list;

/// Everything needed to start a [`Session`](super::Session).
#[derive(Clone, Debug)]
pub struct SessionConfig {
    /// The server to play on.
    pub target: ServerTarget,
    /// The racer's name.
    pub name: String,
    /// The racer's colour. With None, the server picks one.
    pub colour: Option<Rgb>,
    pub pilot: Pilot,
    pub ghost: GhostChoice,
    /// The run from `--ghost`, for the window to show.
    pub replay_ghost: Option<ReplayGhost>,
    pub folders: AppDirs,
    /// The name under which a host's game is listed. With none, the racer's.
    pub game_name: Option<String>,
    /// The password that a host asks of guests.
    pub host_password: Option<String>,
    /// Whether the window's host holds the lobby from the start.
    pub holds_lobby: bool,
    /// Whether there is no window. With nobody to press Enter, the racer is always ready.
    pub headless: bool,
    /// How many races to run in or spectate before leaving.
    pub races: Option<u32>,
    /// The file to save each race in, over the one before.
    pub recording_path: Option<PathBuf>,
    /// Whether to print events on standard output, as JSON.
    pub json: bool,
}

/// Where a session's server is.
#[derive(Clone, Debug)]
pub enum ServerTarget {
    /// A server in this process.
    Local {
        maps: Vec<PlaylistItem>,
        /// How the maps are loaded.
        load_options: LoadOptions,
        /// The server's configuration.
        server_config: Box<ServerConfig>,
        /// Whether guests can join. This is the difference between `--host` and `--solo`.
        serves_lan: bool,
    },
    /// A server in another process.
    Remote(RemoteGame),
}

impl ServerTarget {
    /// What to call a remote server: what was typed, or the first of a LAN game's addresses. It is
    /// empty for a local one.
    pub fn label(&self) -> String {
        let Self::Remote(remote) = self else {
            return String::new();
        };
        match parse_address_list(&remote.address) {
            Some(addresses) => addresses[0].to_string(),
            None => remote.address.clone(),
        }
    }
}

impl SessionConfig {
    pub(super) fn client_session(&self) -> ClientSession {
        let options = HarnessOptions {
            pilot: self.pilot.clone(),
            headless: self.headless,
            races: self.races,
        };
        ClientSession::new(self.hello(), self.ghost, options)
    }

    pub(super) fn hello(&self) -> Hello {
        let remote = match &self.target {
            ServerTarget::Remote(remote) => Some(remote),
            ServerTarget::Local { .. } => None,
        };
        let room = remote.and_then(|remote| remote.room.as_deref());
        Hello {
            name: text::sanitise(&self.name, MAX_NAME_CHARS),
            colour: self.colour,
            driver: self.pilot.driver(),
            room: text::sanitise(room.unwrap_or_default(), MAX_NAME_CHARS),
            spectator: remote.is_some_and(|remote| remote.spectate),
            wants_recordings: self.recording_path.is_some(),
            token: None,
        }
    }
}
