use serde::{Deserialize, Serialize};

use super::{Playback, Recording};
use crate::geometry::Cell;
use crate::map::{Map, Rgb};
use crate::sim::Event;

/// The way that one racer went. It breaks into a new stretch at each portal and respawn.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Trail {
    pub colour: Rgb,
    pub stretches: Vec<Vec<Cell>>,
}

impl Recording {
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
