//! Who races, and how they rank.

use std::collections::BTreeSet;
use std::fmt;

use serde::ser::SerializeStruct;
use serde::{Deserialize, Serialize, Serializer};

use crate::map::{Map, Rgb};
use crate::sim::Racer;
use crate::solver::DistanceField;
use crate::time::Millis;

/// What makes a racer's inputs. A client says which it is; nothing can prove it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum DriverKind {
    Person,
    Bot,
    Autopilot,
    Script,
}

impl DriverKind {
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

impl fmt::Display for DriverKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// A racer's name, colour and kind of driver.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RacerProfile {
    #[serde(deserialize_with = "crate::text::deserialize_name")]
    pub name: String,
    pub colour: Rgb,
    pub driver: DriverKind,
}

/// A racer's rank in a race.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Placing<Id = usize> {
    /// Which racer: an index into the race's racers, or over the network their `RacerId`.
    pub racer: Id,
    /// From 1. Racers who tie share a place, and the next is skipped.
    pub place: u32,
    /// Their finishing time, if they finished.
    pub time: Option<Millis>,
}

impl Placing {
    /// The same placing, with the racer named another way.
    pub fn with_racer<Id>(self, racer: Id) -> Placing<Id> {
        Placing {
            racer,
            place: self.place,
            time: self.time,
        }
    }
}

/// Ranks the racers: finishers by their time, then the rest by the distance that they have left.
pub fn rank<'a>(
    map: &Map,
    distances: Option<&DistanceField>,
    racers: impl IntoIterator<Item = &'a Racer>,
) -> Vec<Placing> {
    let mut order = Vec::new();
    for (index, racer) in racers.into_iter().enumerate() {
        order.push((RankKey::of(map, distances, racer), index));
    }
    order.sort_unstable();
    let placing = |&(key, racer): &(RankKey, usize)| Placing {
        racer,
        place: 1 + order.partition_point(|&(other, _)| other < key) as u32,
        time: match key {
            RankKey::Finished(time) => Some(time),
            RankKey::CellsLeft(_) => None,
        },
    };
    order.iter().map(placing).collect()
}

/// What racers are sorted by. Every finisher comes before the rest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum RankKey {
    Finished(Millis),
    CellsLeft(u32),
}

impl RankKey {
    fn of(map: &Map, distances: Option<&DistanceField>, racer: &Racer) -> Self {
        match (racer.finish_time, distances) {
            (Some(time), _) => Self::Finished(time),
            (None, Some(distances)) => Self::CellsLeft(distances.distance_left(
                map,
                racer.body.position.cell(),
                racer.keys,
                racer.flags,
            )),
            (None, None) => Self::CellsLeft(0),
        }
    }
}

/// Whether two rankings have the same finishers, places and times, and put all the rest after them.
pub fn agree_on_finishers(one: &[Placing], other: &[Placing]) -> bool {
    let finishers = one
        .iter()
        .take_while(|placing| placing.time.is_some())
        .count();
    let unfinished = |placings: &[Placing]| {
        let is_behind =
            |placing: &&Placing| placing.time.is_none() && placing.place as usize > finishers;
        placings
            .iter()
            .filter(is_behind)
            .map(|placing| placing.racer)
            .collect::<BTreeSet<_>>()
    };
    one.len() == other.len()
        && one[..finishers] == other[..finishers]
        && unfinished(one) == unfinished(other)
}

/// A racer in a list, ready to be shown: in the game, as a line of text, or as JSON.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StandingLine<'a> {
    pub profile: &'a RacerProfile,
    /// None in a list that is not ranked.
    pub place: Option<u32>,
    /// Their finishing time, if they finished.
    pub time: Option<Millis>,
}

impl<'a> StandingLine<'a> {
    pub fn new(profile: &'a RacerProfile, place: u32, time: Option<Millis>) -> Self {
        Self {
            profile,
            place: Some(place),
            time,
        }
    }

    /// A line with only the racer in it.
    pub fn unplaced(profile: &'a RacerProfile) -> Self {
        Self {
            profile,
            place: None,
            time: None,
        }
    }
}

impl Serialize for StandingLine<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut line = serializer.serialize_struct("StandingLine", 4)?;
        line.serialize_field("name", &self.profile.name)?;
        line.serialize_field("driver", &self.profile.driver)?;
        line.serialize_field("place", &self.place)?;
        line.serialize_field("time_ms", &self.time)?;
        line.end()
    }
}

impl fmt::Display for StandingLine<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(place) = self.place {
            write!(f, "{place:>3}. ")?;
        }
        let time = self
            .time
            .map_or("unfinished".into(), |time| time.to_string());
        write!(f, "{time:>10}  {}", self.profile.name)?;
        match self.profile.driver {
            DriverKind::Person => Ok(()),
            driver => write!(f, " ({driver})"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rankings_may_differ_only_in_the_order_of_the_unfinished() {
        let ranking = |lines: [(usize, u32, Option<u64>); 3]| {
            lines.map(|(racer, place, time)| Placing {
                racer,
                place,
                time: time.map(Millis),
            })
        };
        let agrees = |lines| {
            agree_on_finishers(
                &ranking([(0, 1, Some(900)), (1, 2, None), (2, 3, None)]),
                &ranking(lines),
            )
        };
        assert!(agrees([(0, 1, Some(900)), (2, 2, None), (1, 2, None)]));
        assert!(!agrees([(0, 1, Some(800)), (1, 2, None), (2, 3, None)]));
        assert!(!agrees([(0, 1, Some(900)), (1, 1, None), (2, 3, None)]));
        assert!(!agrees([
            (0, 1, Some(900)),
            (1, 2, Some(950)),
            (2, 3, None)
        ]));
    }
}
