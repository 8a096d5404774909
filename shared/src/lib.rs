//! Cubrace without I/O: nothing here touches a socket, a file or a clock.
//!
//! A [`map::Map`] is what is raced on, and a [`sim::Race`] is the simulation of a race on it.

pub mod autopilot;
pub mod chance;
pub mod cub;
pub mod geometry;
pub mod map;
pub mod sim;
pub mod solver;
pub mod text;
pub mod time;
