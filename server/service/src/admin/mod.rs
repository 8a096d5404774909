//! Administering a running server.
//!
//! Its [`ServerState`] reports a [`ServerStatus`] to anyone, and executes [`AdminRequest`]s for an
//! admin. An admin is whoever can read the data folder, and so can connect with the server's own
//! identity.

pub mod address_file;
mod ban_list;
mod ban_store;
mod bans;
mod commands;
mod protocol;
mod racers;
mod record_search;
mod selector;
mod state;
mod status;

pub use ban_list::Ban;
pub(crate) use ban_list::{BanList, FILE_NAME as BANS_FILE};
pub use commands::change_map;
pub use protocol::{AdminCommand, AdminOutcome, AdminRequest, AdminResponse, RacerListing};
pub use state::ServerState;
pub use status::ServerStatus;
