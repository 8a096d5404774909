//! A recording and its tracks, as format 1 stores them.

use serde::{Deserialize, Serialize};

use crate::geometry::Heading;
use crate::map::Rgb;
use crate::mode::GameMode;
use crate::replay::{self as live, track};
use crate::sim::{self, Buttons};
use crate::time::{Millis, Tick};
use crate::{standings, text};

#[derive(Serialize, Deserialize)]
pub(super) struct Recording {
    racers: Vec<RecordedRacer>,
    ticks: u64,
    placings: Vec<Placing>,
}

impl Recording {
    pub fn from_live(recording: &live::Recording) -> Self {
        let live::Recording {
            racers,
            // Formats 2 and 3 add these.
            spans: _,
            mode: _,
            length,
            placings,
        } = recording;
        Self {
            racers: racers.iter().map(RecordedRacer::from_live).collect(),
            ticks: length.0,
            placings: placings.iter().map(Placing::from_live).collect(),
        }
    }

    pub fn into_live(self) -> live::Recording {
        live::Recording {
            racers: self
                .racers
                .into_iter()
                .map(RecordedRacer::into_live)
                .collect(),
            mode: GameMode::Race,
            spans: None,
            length: Tick(self.ticks),
            placings: self.placings.into_iter().map(Placing::into_live).collect(),
        }
    }
}

#[derive(Serialize, Deserialize)]
struct RecordedRacer {
    name: String,
    colour: [u8; 3],
    driver: DriverKind,
    track: InputTrack,
}

impl RecordedRacer {
    fn from_live(racer: &live::RecordedRacer) -> Self {
        let live::RecordedRacer {
            profile,
            track,
            seen: _,
        } = racer;
        let standings::RacerProfile {
            name,
            colour,
            driver,
        } = profile;
        Self {
            name: name.clone(),
            colour: colour.0,
            driver: DriverKind::from_live(*driver),
            track: InputTrack::from_live(track),
        }
    }

    fn into_live(self) -> live::RecordedRacer {
        live::RecordedRacer {
            profile: standings::RacerProfile {
                name: text::sanitise(&self.name, text::MAX_NAME_CHARS),
                colour: Rgb(self.colour),
                driver: self.driver.into_live(),
            },
            track: self.track.into_live(),
            seen: Vec::new(),
        }
    }
}

#[derive(Serialize, Deserialize)]
enum DriverKind {
    Person,
    Bot,
    Autopilot,
    Script,
}

impl DriverKind {
    fn from_live(value: standings::DriverKind) -> Self {
        match value {
            standings::DriverKind::Person => Self::Person,
            standings::DriverKind::Bot => Self::Bot,
            standings::DriverKind::Autopilot => Self::Autopilot,
            standings::DriverKind::Script => Self::Script,
        }
    }

    fn into_live(self) -> standings::DriverKind {
        match self {
            Self::Person => standings::DriverKind::Person,
            Self::Bot => standings::DriverKind::Bot,
            Self::Autopilot => standings::DriverKind::Autopilot,
            Self::Script => standings::DriverKind::Script,
        }
    }
}

#[derive(Serialize, Deserialize)]
struct Placing {
    /// Encoded as a `u64` on every platform.
    racer: usize,
    place: u32,
    millis: Option<u64>,
}

impl Placing {
    fn from_live(placing: &standings::Placing) -> Self {
        let standings::Placing { racer, place, time } = *placing;
        Self {
            racer,
            place,
            millis: time.map(|time| time.0),
        }
    }

    fn into_live(self) -> standings::Placing {
        standings::Placing {
            racer: self.racer,
            place: self.place,
            time: self.millis.map(Millis),
        }
    }
}

#[derive(Serialize, Deserialize)]
pub(in crate::replay) struct InputTrack {
    runs: Vec<InputRun>,
    last_heading: u16,
}

impl InputTrack {
    pub fn from_live(track: &live::InputTrack) -> Self {
        let live::InputTrack { runs, last_heading } = track;
        Self {
            runs: runs.iter().map(InputRun::from_live).collect(),
            last_heading: last_heading.0,
        }
    }

    pub fn into_live(self) -> live::InputTrack {
        live::InputTrack {
            runs: self.runs.into_iter().map(InputRun::into_live).collect(),
            last_heading: Heading(self.last_heading),
        }
    }
}

#[derive(Serialize, Deserialize)]
struct InputRun {
    ticks: u16,
    input: Option<RelativeInput>,
}

impl InputRun {
    fn from_live(run: &track::InputRun) -> Self {
        let track::InputRun { ticks, input } = *run;
        Self {
            ticks,
            input: input.map(RelativeInput::from_live),
        }
    }

    fn into_live(self) -> track::InputRun {
        track::InputRun {
            ticks: self.ticks,
            input: self.input.map(RelativeInput::into_live),
        }
    }
}

#[derive(Serialize, Deserialize)]
struct RelativeInput {
    turn: i16,
    /// One byte, as the client sent it. From the lowest bit: forward, back, left, right and walk.
    buttons: u8,
    action: Option<OneShotAction>,
}

impl RelativeInput {
    fn from_live(input: track::RelativeInput) -> Self {
        let track::RelativeInput {
            turn,
            buttons,
            action,
        } = input;
        Self {
            turn,
            buttons: buttons.bits(),
            action: action.map(OneShotAction::from_live),
        }
    }

    fn into_live(self) -> track::RelativeInput {
        track::RelativeInput {
            turn: self.turn,
            buttons: Buttons::from_bits(self.buttons),
            action: self.action.map(OneShotAction::into_live),
        }
    }
}

#[derive(Serialize, Deserialize)]
enum OneShotAction {
    Open,
    Close,
    Respawn,
}

impl OneShotAction {
    fn from_live(value: sim::OneShotAction) -> Self {
        match value {
            sim::OneShotAction::Open => Self::Open,
            sim::OneShotAction::Close => Self::Close,
            sim::OneShotAction::Respawn => Self::Respawn,
        }
    }

    fn into_live(self) -> sim::OneShotAction {
        match self {
            Self::Open => sim::OneShotAction::Open,
            Self::Close => sim::OneShotAction::Close,
            Self::Respawn => sim::OneShotAction::Respawn,
        }
    }
}
