//! The simulation is deterministic, so a race is just its inputs. A [`Track`] is one racer's, a
//! [`Recording`] is everyone's, and a [`Replay`] is a recording with its level, as a file holds it.
//! A [`Playback`] runs them again.

mod file;
mod playback;
mod recording;
mod track;
mod trail;

#[cfg(test)]
mod tests;

pub use file::{Replay, ReplayError};
pub use playback::Playback;
pub use recording::{Entrant, Recording};
pub use track::Track;
pub use trail::Trail;
