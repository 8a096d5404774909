//! A [`Timeline`] is one racer, with their own clock and their own copy of the doors and levers.

use serde::{Deserialize, Serialize};

use super::{Input, RaceEvent, Racer, Span, SpanLog, World};
use crate::geometry::Cell;
use crate::map::{Map, TileKind};
use crate::time::Tick;

/// All that one racer's next tick depends on, apart from the map, their input and the [`SpanLog`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Timeline {
    pub world: World,
    pub racer: Racer,
    /// The racer's index in the race, by which they know their own spans.
    pub index: u16,
    /// How many of the log's spans have been applied. It never falls.
    pub spans_seen: u16,
}

/// An input, with how many spans its client had when it was made.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct TimelineInput {
    pub input: Input,
    pub spans_seen: u16,
}

impl Timeline {
    /// The racer with this index, on the start line.
    pub fn at_start(map: &Map, index: u16) -> Self {
        Self {
            index,
            ..Self::alone(World::default(), Racer::at_start(map))
        }
    }

    /// A racer who has no rivals.
    pub fn alone(world: World, racer: Racer) -> Self {
        Self {
            world,
            racer,
            index: 0,
            spans_seen: 0,
        }
    }

    /// The tick that the next input is for.
    pub fn tick(&self) -> Tick {
        self.world.tick
    }

    pub fn has_finished(&self) -> bool {
        self.racer.finish_time.is_some()
    }

    /// Advances one tick among rivals. Returns the door that the racer opened in it, and the lever
    /// that they pulled.
    pub fn step(
        &mut self,
        map: &Map,
        log: &SpanLog,
        input: TimelineInput,
        on_event: impl FnMut(RaceEvent),
    ) -> [Option<Cell>; 2] {
        let tick = self.tick();
        while let Some(span) = log.spans().get(usize::from(self.spans_seen))
            && span.counts_at(tick, self.spans_seen < input.spans_seen)
        {
            self.apply(map, span);
            self.spans_seen += 1;
        }
        self.step_alone(map, input.input, on_event);
        // Only a press can have opened a door, and most ticks have none.
        let door = if input.input.action.is_some() {
            self.world.doors.opened_at(tick)
        } else {
            None
        };
        [door, self.world.levers.pulled_at(tick)]
    }

    /// Advances one tick, with no spans.
    pub fn step_alone(&mut self, map: &Map, input: Input, mut on_event: impl FnMut(RaceEvent)) {
        self.racer.step(map, &mut self.world, input, &mut on_event);
        let body = (!self.has_finished()).then_some(self.racer.body.position);
        self.world.advance_to(map, self.tick() + 1, body);
    }

    /// Advances the doors and levers to `tick` while the racer is away. The racer does not change.
    pub fn skip_to(&mut self, map: &Map, tick: Tick) {
        self.world.advance_to(map, tick, None);
    }

    /// Applies what is left of a rival's span to this racer's doors and levers.
    fn apply(&mut self, map: &Map, span: &Span) {
        if span.racer == self.index {
            return;
        }
        let World {
            tick,
            doors,
            levers,
        } = &mut self.world;
        match map.kind(span.cell) {
            TileKind::Door(_) => doors.open_since(span.cell, span.from, *tick),
            TileKind::Lever(circuit) => levers.pull_since(circuit, span.cell, span.from, *tick),
            _ => {}
        }
    }

    /// A hash by which a client checks its prediction. It has a fixed cost, so it leaves out what
    /// would soon show in the rest: the doors and levers, and all the fireballs but the last.
    pub fn checksum(&self) -> u32 {
        const FNV_PRIME: u32 = 16_777_619;
        let Racer { body, extra, .. } = &self.racer;
        let fireball = extra.fireballs.last().map(|last| last.position);
        let points = [body.position, body.velocity, fireball.unwrap_or_default()];
        let counts = [
            extra.collected.len() + usize::from(self.racer.flags),
            extra.fireballs.len(),
            usize::from(self.spans_seen),
            usize::from(body.boost),
        ];
        let coordinates = points.into_iter().flat_map(|point| [point.x, point.y]);
        let words = coordinates.map(i32::cast_unsigned);
        words
            .chain(counts.map(|count| count as u32))
            .fold(0, |hash, word| (hash ^ word).wrapping_mul(FNV_PRIME))
    }

    /// Whether the simulation can safely go on from here. Check any that comes from a server.
    pub fn is_valid_for(&self, map: &Map) -> bool {
        self.world.is_valid_for(map) && self.racer.is_valid_for(map)
    }
}
