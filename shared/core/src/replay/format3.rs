//! The schema of replay format 3: format 2, and then the race's mode. The same rules about
//! changes apply.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::format2;
use crate::map::MapError;
use crate::mode::GameMode;
use crate::replay as live;
use crate::sim::SpanLog;

#[derive(Serialize, Deserialize)]
pub(super) struct Replay<'a> {
    base: format2::Replay<'a>,
    mode: Mode,
}

/// A plain race is written in an earlier format.
#[derive(Serialize, Deserialize)]
pub(super) enum Mode {
    Knockout,
    TimeAttack,
}

impl<'a> Replay<'a> {
    pub fn from_live(replay: &'a live::Replay, log: &SpanLog, mode: Mode) -> Self {
        Self {
            base: format2::Replay::from_live(replay, log),
            mode,
        }
    }

    pub fn into_live(self) -> Result<live::Replay, MapError> {
        let mut replay = self.base.into_live()?;
        Arc::make_mut(&mut replay.recording).mode = match self.mode {
            Mode::Knockout => GameMode::Knockout,
            Mode::TimeAttack => GameMode::TimeAttack,
        };
        Ok(replay)
    }
}
