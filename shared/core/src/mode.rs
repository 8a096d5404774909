//! The [`GameMode`]s, and the [`SeriesFormat`] that a host chooses.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::time::Millis;

/// How a room's races are run and scored.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum GameMode {
    /// A series on points.
    #[default]
    Race,
    /// The slowest go out after each race.
    Knockout,
    /// As many tries as fit in a time limit. The best one counts.
    TimeAttack,
}

impl GameMode {
    pub const ALL: [Self; 3] = [Self::Race, Self::Knockout, Self::TimeAttack];

    /// Its name on the command line and in files.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Race => "race",
            Self::Knockout => "knockout",
            Self::TimeAttack => "time-attack",
        }
    }

    /// Its name on the screen.
    pub const fn title(self) -> &'static str {
        match self {
            Self::Race => "Series",
            Self::Knockout => "Knockout",
            Self::TimeAttack => "Time attack",
        }
    }

    /// Its rule, in a sentence.
    pub const fn rule(self) -> &'static str {
        match self {
            Self::Race => {
                "A point for each rival that you beat, and more for a finish. Most points wins."
            }
            Self::Knockout => "The slowest go out after each race, until one is left.",
            Self::TimeAttack => {
                "Try as often as you like before the time is up. The best time wins."
            }
        }
    }
}

impl fmt::Display for GameMode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for GameMode {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let mut modes = Self::ALL.into_iter();
        modes
            .find(|mode| mode.name().eq_ignore_ascii_case(text))
            .ok_or("give race, knockout or time-attack")
    }
}

/// The mode and the length of a series.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SeriesFormat {
    pub mode: GameMode,
    /// How many races it has. A knockout of a small field needs fewer.
    pub races: u32,
    /// How long each map lasts in time attack.
    pub time_limit: Millis,
}

impl SeriesFormat {
    pub const MAX_RACES: u32 = 1000;
    pub const MAX_KNOCKOUT_RACES: u32 = 8;
    pub const DEFAULT_TIME_LIMIT: Millis = Millis(180_000);
    const MIN_TIME_LIMIT: Millis = Millis(1000);
    const MAX_TIME_LIMIT: Millis = Millis(3_600_000);

    /// A mode at its default length.
    pub const fn new(mode: GameMode) -> Self {
        let races = match mode {
            GameMode::Race | GameMode::Knockout => 5,
            GameMode::TimeAttack => 1,
        };
        Self {
            mode,
            races,
            time_limit: Self::DEFAULT_TIME_LIMIT,
        }
    }

    /// The nearest format that is within the limits.
    pub fn clamped(self) -> Self {
        let max_races = match self.mode {
            GameMode::Knockout => Self::MAX_KNOCKOUT_RACES,
            GameMode::Race | GameMode::TimeAttack => Self::MAX_RACES,
        };
        Self {
            mode: self.mode,
            races: self.races.clamp(1, max_races),
            time_limit: self
                .time_limit
                .clamp(Self::MIN_TIME_LIMIT, Self::MAX_TIME_LIMIT),
        }
    }
}

impl Default for SeriesFormat {
    fn default() -> Self {
        Self::new(GameMode::default())
    }
}

/// Which race of a series a round is. It displays as "Race 2 of 5".
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct SeriesProgress {
    pub format: SeriesFormat,
    /// From 1.
    pub race: u32,
    /// How many are left in a knockout before this race. Zero before its first.
    pub contenders: u32,
}

impl fmt::Display for SeriesProgress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            format,
            race,
            contenders,
        } = *self;
        let races = format.races;
        match format.mode {
            GameMode::Race => write!(f, "Race {race} of {races}"),
            GameMode::Knockout if contenders == 0 => write!(f, "Knockout, race 1"),
            GameMode::Knockout if contenders == 2 || race == races => write!(f, "Knockout final"),
            GameMode::Knockout => write!(f, "Knockout, race {race}: {contenders} left"),
            GameMode::TimeAttack if races == 1 => write!(f, "Time attack"),
            GameMode::TimeAttack => write!(f, "Time attack, map {race} of {races}"),
        }
    }
}
