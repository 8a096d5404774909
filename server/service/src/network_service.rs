//! A [`NetworkService`] opens a server's rooms to the network: by QUIC, on the web, and announced on the LAN.

use std::io::{ErrorKind, IsTerminal, Write};
use std::net::{SocketAddr, TcpListener};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, ensure};
use cubrace_assets::bundle::AssetBundle;
use cubrace_native::net::{Identity, transport};
use cubrace_native::program;
use serde_json::{Value, json};
use tokio::time::{sleep, timeout};
use tracing::{info, warn};

use crate::admin::ServerState;
use crate::admin::address_file::AddressFile;
use crate::config::ServerConfig;
use crate::discovery::MdnsAnnouncement;
use crate::guest_link::{GuestLink, LinkCode};
use crate::http::{GameRoutes, HttpServer, OperatorRoutes};
use crate::listener::{ListenerContext, QuicListener};
use crate::rooms::RoomManager;

/// How long the last messages have to arrive, when the server stops.
const CLOSE_TIMEOUT: Duration = Duration::from_secs(1);
/// How many ports are tried for port 0. One that is free for UDP may be taken for TCP.
const MAX_PORT_ATTEMPTS: usize = 8;

/// The listeners, the mDNS announcement and the HTTP servers of one server.
pub struct NetworkService {
    context: Arc<ListenerContext>,
    listener: QuicListener,
    announcement: Option<MdnsAnnouncement>,
    /// The game's port over TCP. None with `--no-web`, or if the port was taken.
    web: Option<(HttpServer, GuestLink)>,
    operator_server: Option<HttpServer>,
    _address_file: Option<AddressFile>,
}

impl NetworkService {
    pub fn open(
        rooms: &Arc<RoomManager>,
        name: &str,
        password: Option<String>,
        bundle: &'static AssetBundle,
    ) -> anyhow::Result<Self> {
        let config = &rooms.config.server;
        let data = &rooms.config.data_dir;
        check_options(config, password.as_deref())?;
        let access = if password.is_some() {
            "guests need the password"
        } else {
            "no password: anyone can join"
        };

        let identity = Identity::load_or_create_server(data)?;
        let fingerprint = identity.fingerprint();
        let state = Arc::new(ServerState::open(rooms.clone(), name.into())?);
        let context = Arc::new(ListenerContext::new(state.clone(), fingerprint, password));
        // `--http` is bound first, so that it keeps its port if that is the game's number too.
        let operator_port = config.http.map(bind_operator_port).transpose()?;
        let (listener, web_port) = bind_game_ports(&context, &identity)?;
        let address = listener.address();

        let mut web = None;
        if let Some(port) = web_port {
            let link = GuestLink {
                public_url: config.public_url.clone(),
                bound: address,
            };
            let routes = GameRoutes::new(context.clone(), link.clone(), bundle);
            web = Some((
                HttpServer::start(port, routes, GameRoutes::max_connections(config))?,
                link,
            ));
        }
        let link = web.as_ref().map(|(_, link)| link.clone());
        let mut operator_server = None;
        if let Some(port) = operator_port {
            let routes = OperatorRoutes::new(state, port.local_addr()?, link.clone());
            operator_server = Some(HttpServer::start(
                port,
                routes,
                OperatorRoutes::MAX_CONNECTIONS,
            )?);
        }

        let http = operator_server
            .as_ref()
            .map(|server| server.address.to_string());
        let url = link.map(|link| link.url());
        info!(name, %address, url, http, %fingerprint, "listening");
        info!("{access}");
        if let Some(url) = url {
            show_in_terminal(&url);
        }
        Ok(Self {
            context,
            listener,
            announcement: MdnsAnnouncement::start(rooms.clone(), name.into(), address, fingerprint),
            web,
            operator_server,
            _address_file: AddressFile::create(data, address),
        })
    }

    pub fn address(&self) -> SocketAddr {
        self.listener.address()
    }

    pub fn guest_link(&self) -> Option<&GuestLink> {
        self.web.as_ref().map(|(_, link)| link)
    }

    /// The first line of `--json`.
    pub fn listening_event(&self) -> Value {
        let mut event = json!({ "event": "listening", "address": self.address() });
        if let Some(link) = self.guest_link() {
            event["url"] = json!(link.url());
        }
        if let Some(server) = &self.operator_server {
            event["http"] = json!(server.address);
        }
        event
    }

    /// Closes the ports. Shut the rooms down first, so that racers are told why.
    pub async fn close(self) {
        if let Some(announcement) = self.announcement {
            announcement.withdraw().await;
        }
        drop(self.web);
        let all_closed = async {
            while self.context.connections.count() > 0 {
                sleep(Duration::from_millis(5)).await;
            }
        };
        let _ = tokio::join!(self.listener.close(), timeout(CLOSE_TIMEOUT, all_closed));
    }
}

fn check_options(config: &ServerConfig, password: Option<&str>) -> anyhow::Result<()> {
    ensure!(
        config.min_racers <= config.max_racers + config.bots,
        "no race could start, because --min-racers is more than --max-racers and --bots together"
    );
    ensure!(
        !password.is_some_and(|password| password.trim().is_empty()),
        "the password is blank. Give a password, or leave it out"
    );
    if let Some(folder) = config.extra_maps.as_ref().filter(|folder| !folder.is_dir()) {
        warn!("--extra-maps names {folder:?}, which is not a folder yet");
    }
    if !config.serves_web && (config.public_url.is_some() || !config.trusted_proxies.is_empty()) {
        warn!("--public-url and --trusted-proxy are for browsers, and do nothing with --no-web");
    }
    Ok(())
}

fn bind_operator_port(address: SocketAddr) -> anyhow::Result<TcpListener> {
    TcpListener::bind(address).with_context(|| {
        format!("cannot serve HTTP on {address}. Choose another address with --http")
    })
}

/// Binds the UDP port, and the TCP port of the same number if that is wanted and free.
fn bind_game_ports(
    context: &Arc<ListenerContext>,
    identity: &Identity,
) -> anyhow::Result<(QuicListener, Option<TcpListener>)> {
    let config = &context.state.rooms.config.server;
    let takes_any_port = config.bind.is_some_and(|address| address.port() == 0);
    let mut attempts = 0;
    loop {
        let listener = QuicListener::open(context.clone(), config.bind, identity)?;
        if !config.serves_web {
            return Ok((listener, None));
        }
        attempts += 1;
        let address = listener.address();
        match transport::tcp_listener(address) {
            Ok(port) => return Ok((listener, Some(port))),
            Err(error)
                if error.kind() == ErrorKind::AddrInUse
                    && takes_any_port
                    && attempts < MAX_PORT_ATTEMPTS =>
            {
                listener.abandon();
            }
            Err(error) => {
                warn!(
                    "browsers cannot join, because TCP port {} cannot be had: {error}. Desktop clients can. \
                     Free that port, or choose another with --bind",
                    address.port()
                );
                return Ok((listener, None));
            }
        }
    }
}

/// Prints the link and its QR code, if someone is looking.
fn show_in_terminal(url: &str) {
    let mut terminal = std::io::stderr();
    if terminal.is_terminal()
        && let Some(code) = LinkCode::new(url)
    {
        let has_colour = program::non_blank_env("NO_COLOR").is_none();
        let text = format!(
            "\n{}\n  Scan the code, or open {url}\n\n",
            code.terminal_text(has_colour)
        );
        let _ = terminal.write_all(text.as_bytes());
    }
}
