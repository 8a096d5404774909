//! The client without I/O: session, prediction, menus, HUD, replay viewer and sound mixing.
//!
//! The [`app::App`] is the whole game as the player meets it, written sans-I/O. A platform gives it
//! input, the time and a frame to draw in, and carries out its [`platform::PlatformRequest`]s.
//!
//! During a race, a [`session`] keeps the link to a server, and its [`replica::Replica`] follows the
//! room and predicts ahead of it. Out of that comes a [`view::RaceView`], whose scene the renderer
//! draws.

// No clocks, files, sockets or threads: see clippy.toml.
#![cfg_attr(
    not(test),
    forbid(clippy::disallowed_methods, clippy::disallowed_types)
)]

pub mod app;
pub mod benchmark;
pub mod campaign;
pub mod coach;
pub mod editor;
pub mod finish_camera;
pub mod frame_scaler;
pub mod frame_size;
pub mod hud;
pub mod level_art;
pub mod map_answers;
pub mod medal;
mod menu;
pub mod pace;
pub mod personal_best;
pub mod platform;
pub mod replay_viewer;
pub mod replica;
pub mod session;
pub mod settings;
pub mod sound;
mod start_grid;
pub mod ui;
pub mod view;
