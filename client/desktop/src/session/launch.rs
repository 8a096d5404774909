//! Starting a session: finding its server or starting one in this process, and then running its driver.

use std::future::pending;
use std::net::SocketAddr;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use cubrace_assets::bundle::AssetBundle;
use cubrace_game::platform::RemoteGame;
use cubrace_native::net::interfaces::reachable_addresses;
use cubrace_native::net::{Identity, IdentityError};
use cubrace_native::program;
use cubrace_service::guest_link::GuestLink;
use cubrace_service::server::{Server, ServerKind, ServerOptions};
use tokio::sync::watch;
use tokio::task::spawn_blocking;
use tracing::warn;

use super::event_printer::EventPrinter;
use super::level_cache::LevelCache;
use super::replay_saver::ReplaySaver;
use super::transport::{KnownServers, LocalTransport};
use super::{
    QuicConnector, QuicTransport, ServerTarget, SessionConfig, SessionDriver, SessionError,
    SessionSinks, SharedSession, find_addresses,
};

const ADDRESS_REFRESH_INTERVAL: Duration = Duration::from_secs(2);

/// Runs a whole session on a runtime of its own. It leaves when `stop` turns true or is dropped.
pub fn run_blocking(
    config: SessionConfig,
    bundle: &'static AssetBundle,
    shared: &Arc<SharedSession>,
    stop: watch::Receiver<bool>,
) -> Result<(), SessionError> {
    let runtime = program::new_runtime().map_err(SessionError::other)?;
    let outcome = runtime.block_on(run(config, bundle, shared.clone(), stop));
    // A lookup or a level job that is still running must not hold up the end.
    runtime.shutdown_background();
    outcome
}

async fn run(
    config: SessionConfig,
    bundle: &'static AssetBundle,
    shared: Arc<SharedSession>,
    stop_requested: watch::Receiver<bool>,
) -> Result<(), SessionError> {
    let stop = stop_future(stop_requested, config.headless)?;
    let launcher = Launcher {
        identity: load_identity(&config)?,
        sinks: SessionSinks {
            level_cache: None,
            printer: EventPrinter::for_config(&config),
            replay_saver: ReplaySaver::for_config(&config, bundle),
        },
        config: &config,
        shared,
    };
    match config.target.clone() {
        ServerTarget::Remote(remote) => launcher.join_remote(remote, stop).await,
        ServerTarget::Local {
            maps,
            load_options,
            server_config,
            serves_lan,
        } => {
            let kind = if serves_lan {
                ServerKind::Hosted
            } else {
                ServerKind::Solo
            };
            let options = ServerOptions {
                kind,
                maps,
                load: load_options,
                config: *server_config,
                data_dir: config.folders.data.clone(),
                name: config
                    .game_name
                    .clone()
                    .unwrap_or_else(|| config.hello().name),
                password: config.host_password.clone(),
                json_output: None,
            };
            launcher.host(options, bundle, stop).await
        }
    }
}

/// What a session needs, wherever its server is.
struct Launcher<'a> {
    config: &'a SessionConfig,
    shared: Arc<SharedSession>,
    identity: Identity,
    sinks: SessionSinks,
}

impl Launcher<'_> {
    async fn join_remote(
        mut self,
        remote: RemoteGame,
        stop: impl Future<Output = ()>,
    ) -> Result<(), SessionError> {
        let mut stop = pin!(stop);
        let address = remote.address.clone();
        let addresses = tokio::select! {
            lookup = spawn_blocking(move || find_addresses(&address)) => {
                lookup.unwrap_or_else(|error| std::panic::resume_unwind(error.into_panic()))?
            }
            () = &mut stop => return Ok(()),
        };
        let folders = &self.config.folders;
        let known_servers = KnownServers::in_folder(&folders.data);
        let connector = QuicConnector::new(remote, addresses, self.identity, Some(known_servers));
        self.sinks.level_cache = Some(LevelCache::in_folder(&folders.cache));
        let driver = SessionDriver::new(self.shared, QuicTransport::new(connector), self.sinks);
        driver.run(stop).await
    }

    /// Starts a server in this process, plays on it, and shuts it down.
    async fn host(
        self,
        options: ServerOptions,
        bundle: &'static AssetBundle,
        stop: impl Future<Output = ()>,
    ) -> Result<(), SessionError> {
        let mut stop = pin!(stop);
        let server = tokio::select! {
            server = Server::start(options, bundle) => server?,
            () = &mut stop => return Ok(()),
        };
        if self.config.json
            && let Some(event) = server.listening_event()
        {
            program::print_line(event);
        }
        let link = server.guest_link().cloned();
        let address_refresher = server
            .address()
            .map(|bound| tokio::spawn(refresh_addresses(self.shared.clone(), bound, link)));

        let transport = LocalTransport::new(server.rooms().clone(), self.identity.fingerprint());
        let driver = SessionDriver::new(self.shared, transport, self.sinks);
        let outcome = driver.run(stop).await;

        if let Some(refresher) = address_refresher {
            refresher.abort();
        }
        server.shut_down().await;
        outcome
    }
}

/// A future that ends when the session should leave: on request, or with no window, on a signal.
fn stop_future(
    mut requested: watch::Receiver<bool>,
    headless: bool,
) -> Result<impl Future<Output = ()>, SessionError> {
    // A signal handler outlives its session, so the window, which may have many, sets its own.
    let signal = if headless {
        Some(program::stop_signal().map_err(SessionError::other)?)
    } else {
        None
    };
    let signalled = async move {
        match signal {
            Some(signal) => signal.await,
            None => pending().await,
        }
    };
    Ok(async move {
        tokio::select! {
            _ = requested.wait_for(|&stop| stop) => {}
            _ = signalled => {}
        }
    })
}

/// Keeps the addresses and the link on the host's screen current, as cables and networks come and go.
async fn refresh_addresses(shared: Arc<SharedSession>, bound: SocketAddr, link: Option<GuestLink>) {
    loop {
        let link = link.clone();
        let look_up = move || (reachable_addresses(bound), link.map(|link| link.url()));
        // Listing interfaces can take longer than a tick.
        if let Ok((addresses, url)) = spawn_blocking(look_up).await {
            let status = &mut shared.lock().session.status;
            status.addresses = addresses;
            status.guest_link = url;
        }
        tokio::time::sleep(ADDRESS_REFRESH_INTERVAL).await;
    }
}

/// The player's stored identity. If its folder cannot be written to, a temporary one does instead.
fn load_identity(config: &SessionConfig) -> Result<Identity, SessionError> {
    match Identity::load_or_create_racer(&config.folders.data) {
        Ok(identity) => Ok(identity),
        Err(error @ IdentityError::Unavailable { .. }) => {
            warn!("racing as a stranger, so any record will not be yours: {error}");
            Ok(Identity::ephemeral())
        }
        Err(error) => Err(SessionError::other(error)),
    }
}
