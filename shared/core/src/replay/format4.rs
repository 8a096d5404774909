//! The schema of replay format 4: any earlier format, and then the level's light. Its tiles may be
//! boost, ice, mud or flags. The same rules about changes apply.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{format1, format2, format3};
use crate::map::{Map, MapError, Rgb};
use crate::mode::GameMode;
use crate::replay as live;

#[derive(Serialize, Deserialize)]
pub(super) struct Replay<'a> {
    base: EarlierFormat<'a>,
    ambient: Option<[u8; 3]>,
    fog: Option<[u8; 3]>,
    /// The light of each of the map's tiles.
    lights: Vec<Option<[u8; 3]>>,
}

impl<'a> Replay<'a> {
    /// Whether the map has anything that a reader of the earlier formats may not know.
    pub fn is_needed_for(map: &Map) -> bool {
        map.parts().is_lit() || map.has_surfaces() || !map.flags().is_empty()
    }

    pub fn from_live(replay: &'a live::Replay) -> Self {
        let parts = replay.level.map().parts();
        let channels = |colour: Option<Rgb>| colour.map(|Rgb(channels)| channels);
        let tiles = parts.tiles.iter();
        Self {
            base: EarlierFormat::from_live(replay),
            ambient: channels(parts.ambient),
            fog: channels(parts.fog),
            lights: tiles.map(|tile| channels(tile.appearance.light)).collect(),
        }
    }

    pub fn into_live(self) -> Result<live::Replay, MapError> {
        let mut replay = match self.base {
            EarlierFormat::One(base) => base.into_live(),
            EarlierFormat::Two(base) => base.into_live(),
            EarlierFormat::Three(base) => base.into_live(),
        }?;
        let map = Arc::make_mut(&mut replay.level).map_mut();
        if self.lights.len() != map.parts().tiles.len() {
            return Err(MapError::BrokenReference);
        }
        let lights = self.lights.into_iter().map(|light| light.map(Rgb));
        map.set_lighting(self.ambient.map(Rgb), self.fog.map(Rgb), lights);
        Ok(replay)
    }
}

/// A replay without its light, in the first format that can hold its recording.
#[derive(Serialize, Deserialize)]
pub(super) enum EarlierFormat<'a> {
    One(format1::Replay<'a>),
    Two(format2::Replay<'a>),
    Three(format3::Replay<'a>),
}

impl<'a> EarlierFormat<'a> {
    pub fn from_live(replay: &'a live::Replay) -> Self {
        let Some(log) = &replay.recording.spans else {
            return Self::One(format1::Replay::from_live(replay));
        };
        let mode = match replay.recording.mode {
            GameMode::Race => return Self::Two(format2::Replay::from_live(replay, log)),
            GameMode::Knockout => format3::Mode::Knockout,
            GameMode::TimeAttack => format3::Mode::TimeAttack,
        };
        Self::Three(format3::Replay::from_live(replay, log, mode))
    }
}
