//! The board: a page for a projector, with the race from above, the standings and the link to join.

mod cache;
mod camera;
mod files;
mod fog;
mod json;
mod records;

use std::sync::Arc;

use cubrace_core::protocol::DEFAULT_ROOM;
use cubrace_core::text::{self, MAX_NAME_CHARS};
use hyper::StatusCode;
use serde_json::json;
use tokio::task::spawn_blocking;

use super::response::{self, HTML, HttpRequest, HttpResponse, JSON};
use crate::admin::ServerState;
use crate::guest_link::{GuestLink, LinkCode};
use cache::{BoardCache, BoardError, RoomView};

const JPEG: &str = "image/jpeg";

/// Serves the board's files and data. All but the page itself have the same paths on both ports.
pub struct Board {
    state: Arc<ServerState>,
    cache: BoardCache,
    /// None if browsers cannot join.
    link: Option<GuestLink>,
}

impl Board {
    /// The paths of its data, which a game's password covers.
    pub const DATA_PATHS: [&str; 6] = [
        "/state.json",
        "/results.json",
        "/explored.json",
        "/view.jpg",
        "/ballot.jpg",
        "/link.json",
    ];

    pub fn new(state: Arc<ServerState>, link: Option<GuestLink>) -> Self {
        Self {
            cache: BoardCache::new(state.clone()),
            state,
            link,
        }
    }

    pub fn page() -> HttpResponse {
        response::ok(HTML, include_str!("page/index.html"))
    }

    /// One of the page's own files, which hold nothing of the game.
    pub fn static_file(&self, path: &str) -> Option<HttpResponse> {
        files::respond(path, self.state.rooms.config.playlist.bundle())
    }

    /// The live data. `visitor_url` is a link that is known to work, because the visitor came by it.
    pub async fn data(&self, request: &HttpRequest, visitor_url: Option<String>) -> HttpResponse {
        let query = request.uri().query().unwrap_or_default().as_bytes();
        let room = response::form_value(query, "room");
        let room = room.as_deref();
        let found = match request.uri().path() {
            "/link.json" => {
                return response::ok(JSON, self.link_json(visitor_url, room).await.to_string());
            }
            "/view.jpg" => {
                let picture = self.cache.picture(room).await;
                picture.map(|jpeg| Some(response::ok(JPEG, jpeg?)))
            }
            path if Self::DATA_PATHS.contains(&path) => {
                self.cache
                    .with_view(room, |view| respond_from(view, path, query))
                    .await
            }
            _ => Ok(None),
        };
        match found {
            Ok(Some(response)) => response,
            Ok(None) => response::error(StatusCode::NOT_FOUND, ""),
            Err(BoardError::RoomTimedOut) => response::error(StatusCode::SERVICE_UNAVAILABLE, ""),
            Err(BoardError::NoSuchRoom(name)) => {
                let name = text::sanitise(&name, MAX_NAME_CHARS);
                let mut missing = response::ok(
                    JSON,
                    json::missing_room_json(&self.state, &name).to_string(),
                );
                *missing.status_mut() = StatusCode::NOT_FOUND;
                missing
            }
        }
    }

    /// The link by which guests join this room, and its QR code, or null.
    async fn link_json(
        &self,
        visitor_url: Option<String>,
        room: Option<&str>,
    ) -> serde_json::Value {
        let Some(link) = self.link.clone() else {
            return json!(null);
        };
        let mut url = match visitor_url {
            // In a container, the machine's own address is not the one that guests reach.
            Some(url) if link.public_url.is_none() => url,
            _ => spawn_blocking(move || link.url()).await.unwrap_or_default(),
        };
        if let Some(room) = room.filter(|&room| room != DEFAULT_ROOM) {
            url.push(if url.contains('?') { '&' } else { '?' });
            url.push_str("room=");
            url.extend(form_urlencoded::byte_serialize(
                text::sanitise(room, MAX_NAME_CHARS).as_bytes(),
            ));
        }
        match LinkCode::new(&url) {
            Some(code) => json!({ "url": url, "side": code.side(), "path": code.svg_path() }),
            None => json!(null),
        }
    }
}

fn respond_from(view: &RoomView, path: &str, query: &[u8]) -> Option<HttpResponse> {
    let number = |name| response::form_value(query, name)?.parse::<usize>().ok();
    match path {
        "/state.json" => Some(response::ok(JSON, view.state_json.clone())),
        "/results.json" => Some(response::ok(JSON, view.results_json()?)),
        "/explored.json" => {
            let cells = view.revealed.since(number("from").unwrap_or(0));
            let explored = json!({ "round": view.round_id, "cells": cells });
            Some(response::ok(JSON, explored.to_string()))
        }
        "/ballot.jpg" => {
            let option = view.ballot.as_ref()?.options.get(number("option")?)?;
            Some(response::ok(JPEG, option.picture.clone()))
        }
        _ => None,
    }
}
