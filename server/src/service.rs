//! A [`Service`] is a hub opened to the network: listening, and announced on the LAN.

use std::net::SocketAddr;
use std::path::Path;
use std::sync::Arc;

use tracing::info;

use crate::discovery::Announcement;
use crate::hub::Hub;
use crate::net::{Identity, Listener, ListenerOptions};
use crate::options::ServeOptions;

pub struct Service {
    listener: Listener,
    announcement: Option<Announcement>,
}

impl Service {
    pub fn open(
        hub: &Arc<Hub>,
        name: &str,
        password: Option<String>,
        serve: &ServeOptions,
        data: &Path,
    ) -> anyhow::Result<Self> {
        let identity = Identity::of_server(data)?;
        let fingerprint = identity.fingerprint();
        let listener = Listener::open(hub.clone(), ListenerOptions { bind: serve.bind, password, identity })?;
        info!(name, address = %listener.address(), %fingerprint, "listening");
        let announcement = Announcement::make(hub.clone(), name.into(), listener.address(), fingerprint);
        Ok(Self { listener, announcement })
    }

    pub fn address(&self) -> SocketAddr {
        self.listener.address()
    }

    /// Shut the hub down first, so that racers are told why.
    pub async fn close(self) {
        if let Some(announcement) = self.announcement {
            announcement.withdraw().await;
        }
        self.listener.close().await;
    }
}
