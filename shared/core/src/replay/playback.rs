//! Runs a whole race again from its recording.

use super::track::TrackCursor;
use super::{Recording, TrackPlayback};
use crate::map::Map;
use crate::sim::{Input, RaceEvent, Racer, SharedWorldRace, World};
use crate::time::Tick;

/// The playback of a whole recording. A clone serves as a keyframe to seek back to.
#[derive(Clone, Debug)]
pub struct Playback(Simulation);

#[derive(Clone, Debug)]
enum Simulation {
    SharedWorld {
        race: Box<SharedWorldRace>,
        /// Each racer's position in their track.
        cursors: Vec<TrackCursor>,
        /// Each racer's input in the last step.
        inputs: Vec<Option<Input>>,
    },
    Timelines(Vec<TrackPlayback>),
}

impl Playback {
    /// The recording's racers, on the start line.
    pub fn new(map: &Map, recording: &Recording) -> Self {
        let racers = recording.racers.len();
        Self(if recording.spans.is_some() {
            let playbacks = (0..racers).map(|index| TrackPlayback::new(map, index));
            Simulation::Timelines(playbacks.collect())
        } else {
            Simulation::SharedWorld {
                race: Box::new(SharedWorldRace::at_start(map, racers)),
                cursors: vec![TrackCursor::default(); racers],
                inputs: vec![None; racers],
            }
        })
    }

    /// How many steps have been taken.
    pub fn tick(&self) -> Tick {
        self.world(0).tick
    }

    pub fn racer(&self, index: usize) -> &Racer {
        match &self.0 {
            Simulation::SharedWorld { race, .. } => &race.racers[index],
            Simulation::Timelines(racers) => &racers[index].timeline.racer,
        }
    }

    pub fn racers(&self) -> impl Iterator<Item = &Racer> {
        let count = match &self.0 {
            Simulation::SharedWorld { race, .. } => race.racers.len(),
            Simulation::Timelines(racers) => racers.len(),
        };
        (0..count).map(|index| self.racer(index))
    }

    /// The doors and levers as this racer has them.
    pub fn world(&self, index: usize) -> &World {
        match &self.0 {
            Simulation::SharedWorld { race, .. } => &race.world,
            Simulation::Timelines(racers) => &racers[index].timeline.world,
        }
    }

    /// Whether the racer was on the course in the last step.
    pub fn is_present(&self, index: usize) -> bool {
        match &self.0 {
            Simulation::SharedWorld { inputs, .. } => inputs[index].is_some(),
            Simulation::Timelines(racers) => racers[index].is_present,
        }
    }

    /// Advances one tick of the recording that it was made from.
    pub fn step(
        &mut self,
        map: &Map,
        recording: &Recording,
        mut on_event: impl FnMut(usize, RaceEvent),
    ) {
        match &mut self.0 {
            Simulation::SharedWorld {
                race,
                cursors,
                inputs,
            } => {
                for (index, racer) in recording.racers.iter().enumerate() {
                    inputs[index] = racer.track.read(&mut cursors[index]);
                }
                race.step(map, inputs, on_event);
            }
            Simulation::Timelines(racers) => {
                for (index, racer) in racers.iter_mut().enumerate() {
                    racer.step(map, recording, |event| on_event(index, event), drop);
                }
            }
        }
    }
}
