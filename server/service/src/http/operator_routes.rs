//! The operator's port: the board, the health check and the metrics. All of it is read-only.

use std::net::SocketAddr;
use std::sync::Arc;

use hyper::{Method, StatusCode};

use super::board::Board;
use super::host;
use super::metrics::MetricsExporter;
use super::response::{self, HttpRequest, HttpResponse, TEXT};
use super::server::{HttpPeer, Routes};
use crate::admin::ServerState;
use crate::guest_link::GuestLink;

const REBOUND_ADVICE: &str =
    "This page is bound to loopback. Ask for it as localhost, or by its IP address.\n";

/// Answers the requests to `--http`.
pub struct OperatorRoutes {
    state: Arc<ServerState>,
    board: Board,
    metrics: MetricsExporter,
    /// Whether it is bound to loopback, and so is meant for this machine alone.
    is_private: bool,
}

impl OperatorRoutes {
    /// The most open connections: half of the file handles that macOS allows by default.
    pub const MAX_CONNECTIONS: usize = 128;

    pub fn new(state: Arc<ServerState>, bound: SocketAddr, link: Option<GuestLink>) -> Self {
        Self {
            board: Board::new(state.clone(), link),
            metrics: MetricsExporter::new(state.rooms.clone()),
            state,
            is_private: bound.ip().to_canonical().is_loopback(),
        }
    }
}

impl Routes for OperatorRoutes {
    async fn respond(&self, request: HttpRequest, _peer: &HttpPeer) -> HttpResponse {
        if self.is_private && !host::names_only(&request, host::is_address_or_localhost) {
            return response::error(StatusCode::FORBIDDEN, REBOUND_ADVICE);
        }
        if !matches!(*request.method(), Method::GET | Method::HEAD) {
            return response::error(StatusCode::METHOD_NOT_ALLOWED, "");
        }
        match request.uri().path() {
            "/" => Board::page(),
            "/metrics" => response::ok(MetricsExporter::CONTENT_TYPE, self.metrics.text()),
            "/healthz" if self.state.rooms.is_healthy() => response::ok(TEXT, "ok\n"),
            "/healthz" => response::error(StatusCode::SERVICE_UNAVAILABLE, ""),
            path => match self.board.static_file(path) {
                Some(file) => file,
                None => self.board.data(&request, None).await,
            },
        }
    }
}
