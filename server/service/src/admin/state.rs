//! The state that the QUIC listener and the HTTP server share.

use std::net::IpAddr;
use std::sync::Arc;

use cubrace_core::digest::Digest;
use cubrace_native::locks::{self, DataDirLock};
use tokio::sync::mpsc;
use tracing::info;

use super::ban_store::BanStore;
use super::{AdminOutcome, AdminRequest, AdminResponse, ServerStatus, bans, commands};
use crate::rooms::RoomManager;

/// A server that is open to the network: its rooms, its name and its bans.
pub struct ServerState {
    pub rooms: Arc<RoomManager>,
    /// The name under which the game is listed.
    pub name: String,
    bans: Arc<BanStore>,
    /// Held while an admin command runs, so that they run one at a time.
    command_lock: tokio::sync::Mutex<()>,
    /// Stops a restore from replacing the data folder's files.
    _folder_lock: DataDirLock,
}

impl ServerState {
    /// Reads the bans, and starts a task that watches their file. It must be called on a runtime.
    pub fn open(rooms: Arc<RoomManager>, name: String) -> anyhow::Result<Self> {
        let folder_lock = locks::lock_for_use(&rooms.config.data_dir)?;
        let store = Arc::new(BanStore::open(&rooms.config.data_dir)?);
        tokio::spawn(bans::watch_file(rooms.clone(), Arc::downgrade(&store)));
        let (host_bans, to_save) = mpsc::unbounded_channel();
        if rooms.host_bans.set(host_bans).is_ok() {
            tokio::spawn(bans::save_host_bans(to_save, Arc::downgrade(&store)));
        }
        Ok(Self {
            rooms,
            name,
            bans: store,
            command_lock: Default::default(),
            _folder_lock: folder_lock,
        })
    }

    pub fn status(&self) -> ServerStatus {
        ServerStatus::new(&self.rooms, &self.name)
    }

    /// Whether either the key or the address is banned.
    pub fn is_banned(&self, key: Digest, address: Option<IpAddr>) -> bool {
        self.bans.current().covers(&key.to_string(), address)
    }

    pub fn is_address_banned(&self, address: IpAddr) -> bool {
        self.bans.current().covers_address(address)
    }

    /// Executes an admin's request, and logs what it did. The caller must have authenticated them.
    pub async fn execute(&self, request: AdminRequest) -> AdminResponse {
        let _guard = self.command_lock.lock().await;
        let outcome = commands::execute(&self.rooms, &self.bans, request).await;
        if let Ok(AdminOutcome::Done(what)) = &outcome {
            info!(what, "admin");
        }
        outcome.map_err(|error| format!("{error:#}"))
    }
}
