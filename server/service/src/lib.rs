//! The authoritative server, on tokio.
//!
//! A [`server::Server`] starts a [`rooms::RoomManager`], which runs each `cubrace_room::Room` as a task
//! and lends it the [`playlist`] and the [`records`]. Unless it is for solo play, it also opens a QUIC
//! listener, the same port over TCP for browsers, and an mDNS announcement.

pub mod admin;
pub mod backup;
pub mod cli;
pub mod config;
mod connection_limiter;
pub mod discovery;
pub mod guest_link;
mod http;
mod listener;
mod network_service;
mod pictures;
pub mod playlist;
pub mod records;
pub mod rooms;
pub mod server;
