//! A [`Series`] is the races that lead to one champion, and who has what from them.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};

use cubrace_core::digest::Digest;
use cubrace_core::mode::{GameMode, SeriesFormat, SeriesProgress};
use cubrace_core::protocol::{RacerId, SeriesStanding, SeriesTable};
use cubrace_core::standings::{DriverKind, RacerProfile};
use cubrace_core::time::Millis;

use crate::Participant;

/// The most entrants: four full rooms. Anyone who comes after so many is unranked until the next series.
const MAX_ENTRANTS: usize = 4096;

/// Identifies a racer within a series. It holds their key, so that their points outlast a seat.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct EntrantId {
    pub key: Digest,
    /// Tells apart the clients on one machine, which have one key.
    pub number: u16,
}

/// A ranked racer, who may have left.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entrant {
    pub profile: RacerProfile,
    pub points: u32,
    /// Their places among the ranked in their last race, and in the one before. These break ties. None
    /// is a race that they missed.
    pub recent_places: [Option<u32>; 2],
    /// Their time in their last race.
    pub last_time: Option<Millis>,
    /// Whether they have been knocked out.
    pub is_out: bool,
}

impl Entrant {
    /// What entrants are sorted by, best first.
    pub(crate) fn rank_key(&self) -> (Reverse<u32>, [u32; 2]) {
        let places = self.recent_places.map(|place| place.unwrap_or(u32::MAX));
        (Reverse(self.points), places)
    }
}

/// How far a series or a knockout has got. It can outlast its room, and its server.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Series {
    pub format: SeriesFormat,
    /// The races that have counted.
    pub races: u32,
    pub is_over: bool,
    pub entrants: BTreeMap<EntrantId, Entrant>,
}

impl Series {
    pub fn new(format: SeriesFormat) -> Self {
        Self {
            format: format.clamped(),
            races: 0,
            is_over: false,
            entrants: BTreeMap::new(),
        }
    }

    pub(crate) fn is_knockout(&self) -> bool {
        self.format.mode == GameMode::Knockout
    }

    /// Whether a newcomer would be ranked. A knockout's field is that of its first race.
    fn takes_entries(&self) -> bool {
        !self.is_knockout() || self.races == 0
    }

    /// Those who have not been knocked out.
    pub(crate) fn contenders(&self) -> impl Iterator<Item = (&EntrantId, &Entrant)> {
        self.entrants.iter().filter(|(_, entrant)| !entrant.is_out)
    }

    /// The race that comes next.
    pub(crate) fn progress(&self) -> SeriesProgress {
        let contenders = if self.takes_entries() {
            0
        } else {
            self.contenders().count()
        };
        SeriesProgress {
            format: self.format,
            race: self.races + 1,
            contenders: contenders as u32,
        }
    }

    pub(crate) fn points_of(&self, id: EntrantId) -> u32 {
        self.entrants.get(&id).map_or(0, |entrant| entrant.points)
    }

    /// Whether a racer is out of a knockout, or came too late for it.
    pub(crate) fn is_out(&self, id: EntrantId) -> bool {
        !self.takes_entries() && self.entrants.get(&id).is_none_or(|entrant| entrant.is_out)
    }

    /// The entrants who have this key.
    pub(crate) fn entrants_with(
        &self,
        key: Digest,
    ) -> impl Iterator<Item = (&EntrantId, &Entrant)> {
        let with_number = |number| EntrantId { key, number };
        self.entrants.range(with_number(0)..=with_number(u16::MAX))
    }

    /// Adds those of a race's participants who are ranked, and drops the machines that no longer are.
    pub(crate) fn enter(&mut self, participants: &[&Participant]) {
        let people = self.count_people(participants);
        let entered = self.entrants.len();
        self.entrants
            .retain(|_, entrant| is_ranked(entrant.profile.driver, people));
        let min_contenders = if self.is_knockout() { 2 } else { 1 };
        if self.entrants.len() < entered && self.contenders().count() < min_contenders {
            // It was the machines' contest, so the people start one of their own.
            *self = Self::new(self.format);
        }

        for participant in participants {
            let profile = &participant.profile;
            if participant.is_banned || !is_ranked(profile.driver, people) {
                continue;
            }
            if let Some(entrant) = self.entrants.get_mut(&participant.entrant) {
                entrant.profile.clone_from(profile);
            } else if self.takes_entries() && self.entrants.len() < MAX_ENTRANTS {
                let entrant = Entrant {
                    profile: profile.clone(),
                    points: 0,
                    recent_places: [None; 2],
                    last_time: None,
                    is_out: false,
                };
                self.entrants.insert(participant.entrant, entrant);
            }
        }
    }

    /// How many people are in the series or in this race.
    fn count_people(&self, participants: &[&Participant]) -> usize {
        let entered = self
            .entrants
            .iter()
            .map(|(&id, entrant)| (id, &entrant.profile));
        let racing = participants
            .iter()
            .filter(|participant| !participant.is_banned)
            .map(|participant| (participant.entrant, &participant.profile));
        let people: HashSet<EntrantId> = entered
            .chain(racing)
            .filter(|(_, profile)| profile.driver == DriverKind::Person)
            .map(|(id, _)| id)
            .collect();
        people.len()
    }

    /// Whether a participant's place counts. Call [`Self::enter`] first.
    pub(crate) fn is_contender(&self, participant: &Participant) -> bool {
        let entrant = self.entrants.get(&participant.entrant);
        entrant.is_some_and(|entrant| {
            !entrant.is_out && entrant.profile.driver == participant.profile.driver
        })
    }

    /// The entrants with their places, best first.
    pub fn ranking(&self) -> Vec<(u32, EntrantId, &Entrant)> {
        let mut order: Vec<_> = self.entrants.iter().collect();
        order.sort_by_key(|(_, entrant)| entrant.rank_key());
        let place_of = |entrant: &Entrant| {
            1 + order.partition_point(|(_, other)| other.rank_key() < entrant.rank_key()) as u32
        };
        order
            .iter()
            .map(|&(&id, entrant)| (place_of(entrant), id, entrant))
            .collect()
    }

    /// The standings after the race that `progress` names.
    pub(crate) fn table(
        &self,
        progress: SeriesProgress,
        seat_of: impl Fn(EntrantId) -> Option<RacerId>,
    ) -> SeriesTable {
        let standing = |(place, id, entrant): (u32, EntrantId, &Entrant)| SeriesStanding {
            id: seat_of(id),
            profile: entrant.profile.clone(),
            place,
            points: entrant.points,
            time: entrant.last_time,
            is_out: entrant.is_out,
        };
        SeriesTable {
            progress,
            is_final: self.is_over,
            standings: self.ranking().into_iter().map(standing).collect(),
        }
    }
}

/// Whether a kind of driver is ranked, in a series that so many people are in. Autopilots and scripts
/// know the way, so they never are against a person. Bots are, to give someone alone a contest.
fn is_ranked(driver: DriverKind, people: usize) -> bool {
    match driver {
        DriverKind::Person => true,
        DriverKind::Bot => people <= 1,
        DriverKind::Autopilot | DriverKind::Script => people == 0,
    }
}
