use serde::{Deserialize, Serialize};

use super::{Playback, Track};
use crate::map::Map;
use crate::protocol::Trail;
use crate::sim::Event;
use crate::solver::Guide;
use crate::standings::{Placing, Profile, StandingLine, rank};
use crate::time::{Millis, Tick};

/// A whole race, and the result that it claims.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Recording {
    pub entrants: Vec<Entrant>,
    pub length: Tick,
    pub placings: Vec<Placing>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Entrant {
    pub profile: Profile,
    pub track: Track,
}

impl Recording {
    /// Everyone who took part in one race, leavers included.
    pub const MOST_ENTRANTS: usize = 1024;
    /// Ticks times entrants, which is the work of checking it: an hour of 256, or days of one.
    pub const MOST_STEPS: u64 = 60_000_000;
    /// The sum of the tracks' sizes: four minutes of 256 racers who never hold still.
    pub const MOST_RUNS: usize = 4_000_000;

    /// One racer's run to the finish, as a race of its own.
    pub fn of_one(entrant: Entrant, time: Millis) -> Self {
        let placings = vec![Placing { racer: 0, place: 1, time: Some(time) }];
        Self { length: Tick(entrant.track.ticks()), entrants: vec![entrant], placings }
    }

    pub fn is_within_limits(&self) -> bool {
        (1..=Self::MOST_ENTRANTS).contains(&self.entrants.len())
            && self.length.0.saturating_mul(self.entrants.len() as u64) <= Self::MOST_STEPS
            && self.placings.len() == self.entrants.len()
            && self.placings.iter().all(|placing| placing.racer < self.entrants.len())
    }

    pub fn tracks(&self) -> impl Iterator<Item = &Track> {
        self.entrants.iter().map(|entrant| &entrant.track)
    }

    pub fn lines(&self, placings: &[Placing]) -> Vec<StandingLine<'_>> {
        let line = |placing: &Placing| {
            StandingLine::new(&self.entrants[placing.racer].profile, placing.place, placing.time)
        };
        placings.iter().map(line).collect()
    }

    /// The placings that the inputs really give.
    pub fn run_again(&self, map: &Map, guide: Option<&Guide>) -> Vec<Placing> {
        let mut playback = Playback::new(map, self.entrants.len());
        while playback.tick() < self.length {
            playback.step(map, self.tracks(), |_, _| {});
        }
        rank(map, guide, &playback.race.racers)
    }

    /// The paths of the first `racers` in the placings, cut off after `most_cells` each.
    pub fn trails(&self, map: &Map, racers: usize, most_cells: usize) -> Vec<Trail> {
        let mut stretches = vec![vec![Vec::new()]; self.entrants.len()];
        let mut cells_left = vec![0; self.entrants.len()];
        let chosen = || self.placings.iter().take(racers).map(|placing| placing.racer);
        chosen().for_each(|racer| cells_left[racer] = most_cells);
        let mut playback = Playback::new(map, self.entrants.len());
        while playback.tick() < self.length {
            playback.step(map, self.tracks(), |racer, event| {
                if matches!(event, Event::Portal(_) | Event::Hit(_) | Event::Respawn) && cells_left[racer] > 0
                {
                    stretches[racer].push(Vec::new());
                }
            });
            for racer in chosen() {
                let cell = playback.race.racers[racer].body.position.cell();
                if let Some(stretch) = stretches[racer].last_mut()
                    && stretch.last() != Some(&cell)
                    && cells_left[racer] > 0
                {
                    stretch.push(cell);
                    cells_left[racer] -= 1;
                }
            }
        }
        let trail = |racer: usize| Trail {
            colour: self.entrants[racer].profile.colour,
            stretches: std::mem::take(&mut stretches[racer]),
        };
        chosen().map(trail).collect()
    }
}
