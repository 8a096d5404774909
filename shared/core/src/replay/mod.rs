//! Recorded races.
//!
//! The simulation is deterministic, so a race is just its inputs. An [`InputTrack`] is one racer's,
//! a [`Recording`] is everyone's, and a [`Replay`] is a recording with its level, as a file holds
//! it. A [`Playback`] runs a recording again, and a [`TrackPlayback`] one racer of it.

mod file;
mod format1;
mod format2;
mod format3;
mod format4;
mod path;
mod playback;
mod recording;
mod track;
mod track_playback;

#[cfg(test)]
mod golden_tests;
#[cfg(test)]
mod tests;

pub use file::{Replay, ReplayError};
pub use path::{PathBuilder, RacerPath};
pub use playback::Playback;
pub use recording::{RecordedRacer, Recording, SeenCount};
pub use track::InputTrack;
pub use track_playback::TrackPlayback;
