//! The rules of Cubrace, sans-I/O: nothing here touches a socket, a file or a clock.
//!
//! A [`map::Map`] is what is raced on. [`cub`] parses one from text, [`xpm`] decodes its images,
//! [`maze`] generates one, and [`tour`] adds flags to one. The [`solver`] proves that it can be
//! finished, and the [`autopilot`] drives the solver's route, to set a par time or as a bot.
//!
//! [`sim`] is the simulation. It advances in fixed ticks, on the integer [`geometry`], so
//! the same inputs give the same race on every machine. The server, client-side prediction and
//! [`replay`] all rely on that. [`standings`] ranks the racers.
//!
//! The [`protocol`] is what a server and its clients exchange, and [`codec`] turns it into bytes.

// No clocks, files, sockets or threads: see clippy.toml.
#![cfg_attr(
    not(test),
    forbid(clippy::disallowed_methods, clippy::disallowed_types)
)]

pub mod autopilot;
pub mod codec;
pub mod cub;
pub mod digest;
pub mod geometry;
pub mod map;
pub mod maze;
pub mod mode;
pub mod names;
pub mod password;
pub mod protocol;
pub mod replay;
pub mod rng;
pub mod sim;
pub mod solver;
pub mod standings;
pub mod text;
pub mod time;
pub mod tour;
pub mod xpm;
