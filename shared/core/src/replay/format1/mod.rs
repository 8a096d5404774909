//! The schema of replay format 1, which is also that of the tracks in the records database.
//!
//! Fields and variants are encoded by position, so none may be removed or moved, and no field may
//! be added: that needs a new format, in a module of its own. A new variant at the end of an enum
//! is allowed, because existing files mean what they did. A file that uses it needs a newer format
//! number, or an older release calls it malformed.
//!
//! Each type mirrors the live type of the same name, and is converted by exhaustive patterns, so
//! that a new field or variant in a live type is a compile error here and not a file that can no
//! longer be read.
//!
//! What is read is untrusted. It is validated and cleaned on its way to the live types.

mod level;
mod recording;
mod tile;

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::map::MapError;
use crate::{replay as live, text};
use level::Level;
pub(super) use recording::InputTrack;
use recording::Recording;

#[derive(Serialize, Deserialize)]
pub(super) struct Replay<'a> {
    map_name: String,
    level: Level<'a>,
    recording: Recording,
}

impl<'a> Replay<'a> {
    /// Borrows the level's grid and pixels, which may be large.
    pub fn from_live(replay: &'a live::Replay) -> Self {
        let live::Replay {
            map_name,
            level,
            recording,
        } = replay;
        Self {
            map_name: map_name.clone(),
            level: Level::from_live(level),
            recording: Recording::from_live(recording),
        }
    }

    pub fn into_live(self) -> Result<live::Replay, MapError> {
        Ok(live::Replay {
            map_name: text::sanitise(&self.map_name, text::MAX_LINE_CHARS),
            level: Arc::new(self.level.into_live()?),
            recording: Arc::new(self.recording.into_live()),
        })
    }
}
