//! The game's own port: the browser client at `/`, its WebSocket, and the board at `/board`.

use std::net::IpAddr;
use std::sync::{Arc, OnceLock};

use cubrace_assets::bundle::AssetBundle;
use cubrace_core::protocol::web_socket;
use hyper::header::HeaderName;
use hyper::{Method, StatusCode};
use tokio::runtime::Handle;

use super::board::Board;
use super::board_login::BoardLogin;
use super::response::{self, HttpRequest, HttpResponse};
use super::server::{HttpPeer, Routes};
use super::{WebSite, host, upgrade};
use crate::config::ServerConfig;
use crate::guest_link::GuestLink;
use crate::listener::ListenerContext;

const UNKNOWN_HOST_ADVICE: &str = "The server does not know this name as its own. Open it by its IP \
    address, or ask its host to start it with --public-url.\n";
const OTHER_SITE_ADVICE: &str = "Only the game's own page may ask for this. Behind a proxy, start the \
    server with --public-url.\n";
/// Connections for a room of phones that load the page together, at six each.
const PAGE_CONNECTIONS: usize = 4096;
/// File handles that are left for the records, the maps and the operator's port.
const RESERVED_HANDLES: u64 = 192;

/// Answers the requests to the game's port.
pub struct GameRoutes {
    context: Arc<ListenerContext>,
    /// The runtime that ticks the rooms.
    rooms_runtime: Handle,
    bundle: &'static AssetBundle,
    /// The browser client's files. They are prepared for the first browser, so a server with none
    /// spends nothing on them.
    site: OnceLock<WebSite>,
    board: Board,
    login: BoardLogin,
}

impl GameRoutes {
    /// Makes the routes. It must be called on the rooms' runtime.
    pub fn new(
        context: Arc<ListenerContext>,
        link: GuestLink,
        bundle: &'static AssetBundle,
    ) -> Self {
        Self {
            login: BoardLogin::new(link.bound.port()),
            board: Board::new(context.state.clone(), Some(link)),
            context,
            rooms_runtime: Handle::current(),
            bundle,
            site: OnceLock::new(),
        }
    }

    /// The most TCP connections to take. It raises the limit on file handles to suit, as far as it may.
    pub fn max_connections(config: &ServerConfig) -> usize {
        let wanted = (2 * config.max_racers + PAGE_CONNECTIONS) as u64;
        let handles = rlimit::increase_nofile_limit(wanted + RESERVED_HANDLES).unwrap_or(0);
        wanted.min(handles.saturating_sub(RESERVED_HANDLES).max(64)) as usize
    }

    fn config(&self) -> &ServerConfig {
        &self.context.state.rooms.config.server
    }

    /// The guest's address. Each proxy adds the address that it saw to the end of `X-Forwarded-For`, and
    /// all before the last that a trusted one added may be made up.
    fn guest_address(&self, request: &HttpRequest, peer: &HttpPeer) -> IpAddr {
        let forwarded_for = HeaderName::from_static("x-forwarded-for");
        let mut hops: Vec<_> = response::header_items(request, forwarded_for, b',').collect();
        let mut address = peer.address;
        while self.config().trusted_proxies.contains(&address)
            && let Some(Ok(earlier)) = hops.pop().map(str::parse::<IpAddr>)
        {
            address = earlier.to_canonical();
        }
        address
    }

    async fn respond_to_get(&self, request: &HttpRequest, address: IpAddr) -> HttpResponse {
        let path = request.uri().path();
        let site = self
            .site
            .get_or_init(|| WebSite::new(self.bundle, Some(&self.context.state.name)));
        if let Some(file) = site
            .respond(request)
            .or_else(|| self.board.static_file(path))
        {
            return file;
        }
        if path != "/board" && !Board::DATA_PATHS.contains(&path) {
            return response::error(StatusCode::NOT_FOUND, "");
        }
        if self.context.state.is_address_banned(address) {
            return response::error(StatusCode::FORBIDDEN, "You are banned from this server.\n");
        }
        if self.context.password.is_some() && !self.login.is_logged_in(request) {
            return BoardLogin::form(StatusCode::FORBIDDEN, "Ask the host for it.");
        }
        if path == "/board" {
            Board::page()
        } else {
            self.board.data(request, visitor_url(request)).await
        }
    }
}

impl Routes for GameRoutes {
    async fn respond(&self, request: HttpRequest, peer: &HttpPeer) -> HttpResponse {
        let public_url = self.config().public_url.as_ref();
        if !host::names_only(&request, |name| host::is_own(name, public_url)) {
            return response::error(StatusCode::FORBIDDEN, UNKNOWN_HOST_ADVICE);
        }
        if !host::is_same_origin(&request, public_url) {
            return response::error(StatusCode::FORBIDDEN, OTHER_SITE_ADVICE);
        }
        let address = self.guest_address(&request, peer);
        let name = request.uri().path().strip_prefix('/').unwrap_or_default();
        match (request.method(), &self.context.password) {
            (&Method::GET, _) if name == web_socket::PATH => upgrade::accept(
                request,
                peer,
                address,
                self.context.clone(),
                self.rooms_runtime.clone(),
            ),
            (&Method::POST, Some(check)) if name == "board" => {
                self.login.log_in(request, address, check).await
            }
            (&Method::GET | &Method::HEAD, _) => self.respond_to_get(&request, address).await,
            _ => response::error(StatusCode::METHOD_NOT_ALLOWED, ""),
        }
    }
}

/// The game's link as the visitor reached it. None if it would work on this machine alone, or may not be
/// all of the link.
fn visitor_url(request: &HttpRequest) -> Option<String> {
    let authority = host::authority(request)?;
    let is_for_others = !host::ip_address(authority.host())?.is_loopback();
    is_for_others.then(|| format!("http://{authority}/"))
}
