//! A race in which everyone is stepped together, in one world. Replays of format 1 need it,
//! because they depend on bodies holding doors for each other and on the racers' order within a
//! tick.

use super::{Input, RaceEvent, Racer, World};
use crate::map::Map;

/// The whole state of a race in one world.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SharedWorldRace {
    pub world: World,
    pub racers: Vec<Racer>,
}

impl SharedWorldRace {
    /// So many racers, on the start line.
    pub fn at_start(map: &Map, racers: usize) -> Self {
        Self {
            world: World::default(),
            racers: vec![Racer::at_start(map); racers],
        }
    }

    /// Advances one tick. A racer whose input is `None` is away, and stays exactly as they were.
    /// Events come with the index of the racer that they happened to.
    pub fn step(
        &mut self,
        map: &Map,
        inputs: &[Option<Input>],
        mut on_event: impl FnMut(usize, RaceEvent),
    ) {
        let world = &mut self.world;
        for (index, (racer, input)) in self.racers.iter_mut().zip(inputs).enumerate() {
            if let Some(input) = *input {
                racer.step(map, world, input, &mut |event| on_event(index, event));
            }
        }
        let positions = self
            .racers
            .iter()
            .zip(inputs)
            .filter(|(racer, input)| input.is_some() && racer.finish_time.is_none())
            .map(|(racer, _)| racer.body.position);
        world.advance_to(map, world.tick + 1, positions);
    }
}
