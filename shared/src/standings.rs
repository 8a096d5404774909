//! Who races, and how they rank.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::map::{Map, Rgb};
use crate::sim::Racer;
use crate::solver::Guide;
use crate::time::Millis;

/// What makes a racer's inputs. A client says which it is; nothing can prove it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Driver {
    Person,
    Bot,
    Autopilot,
    Script,
}

impl Driver {
    pub const ALL: [Self; 4] = [Self::Person, Self::Bot, Self::Autopilot, Self::Script];

    pub const fn name(self) -> &'static str {
        match self {
            Self::Person => "person",
            Self::Bot => "bot",
            Self::Autopilot => "autopilot",
            Self::Script => "script",
        }
    }
}

impl fmt::Display for Driver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// A racer as the others see them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Profile {
    #[serde(deserialize_with = "crate::text::name")]
    pub name: String,
    pub colour: Rgb,
    pub driver: Driver,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Placing {
    /// An index into the race's racers.
    pub racer: usize,
    /// From 1. Racers who tie share a place, and the next is skipped.
    pub place: u32,
    pub time: Option<Millis>,
}

/// Finishers by their time, then the rest by the distance that they have left.
pub fn rank(map: &Map, guide: Option<&Guide>, racers: &[Racer]) -> Vec<Placing> {
    let merit = |racer: &Racer| {
        let left =
            || guide.map_or(0, |guide| guide.distance_left(map, racer.body.position.cell(), racer.keys));
        racer.finish.ok_or_else(left)
    };
    let mut order: Vec<_> = racers.iter().map(merit).zip(0..).collect();
    order.sort_unstable();
    let place_of = |merit| 1 + order.partition_point(|(other, _)| *other < merit) as u32;
    order.iter().map(|&(merit, racer)| Placing { racer, place: place_of(merit), time: merit.ok() }).collect()
}

/// A line of the results, as `--json` prints it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct StandingLine<'a> {
    pub name: &'a str,
    pub driver: Driver,
    pub place: u32,
    pub time_ms: Option<Millis>,
}

impl<'a> StandingLine<'a> {
    pub fn new(profile: &'a Profile, place: u32, time_ms: Option<Millis>) -> Self {
        Self { name: &profile.name, driver: profile.driver, place, time_ms }
    }
}

impl fmt::Display for StandingLine<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let time = self.time_ms.map_or("unfinished".into(), |time| time.to_string());
        write!(f, "{:>3}. {time:>10}  {}", self.place, self.name)?;
        match self.driver {
            Driver::Person => Ok(()),
            driver => write!(f, " ({driver})"),
        }
    }
}
