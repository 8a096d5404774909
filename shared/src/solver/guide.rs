use std::collections::HashMap;

use super::flood::Distances;
use super::{Duty, Route};
use crate::geometry::Cell;
use crate::map::{KeyColour, KeyRing, Kind, Map};

/// How far anyone has left to go, by way of the keys that the solver's route takes. It ranks
/// racers who have not finished, and takes every portal for open.
pub struct Guide {
    legs: Vec<Leg>,
}

struct Leg {
    /// The key that ends this leg. The last leg ends at the goal.
    key: Option<KeyColour>,
    distances: Distances,
    /// The length of the legs that follow.
    beyond: u32,
}

impl Guide {
    pub fn new(map: &Map, route: &Route) -> Self {
        let mut entrances: HashMap<Cell, Vec<Cell>> = HashMap::new();
        for &(cell, kind) in map.objects() {
            if let Some(exit) = kind.portal_exit() {
                entrances.entry(exit).or_default().push(cell);
            }
        }
        let distances_to = |end: Kind, held: KeyRing| {
            let ends = map.objects().iter().filter(|&&(_, kind)| kind == end).map(|&(cell, _)| cell);
            Distances::flood(map, ends, |cell, before| {
                before.extend(cell.neighbours());
                before.extend(entrances.get(&cell).into_iter().flatten());
                before.retain(|&cell| match map.kind(cell) {
                    Kind::Door(colour) => map.admits(colour, held),
                    kind => !kind.is_obstacle(),
                });
            })
        };

        let (mut legs, mut held, mut from) = (Vec::<Leg>::new(), KeyRing::EMPTY, map.start().cell);
        for step in route.steps() {
            let key = match map.kind(step.cell) {
                Kind::Key(colour) if step.duty == Duty::TakeKey && !held.has(colour) => Some(colour),
                Kind::Goal => None,
                _ => continue,
            };
            let distances = distances_to(map.kind(step.cell), held);
            let length = distances.to(map, from).unwrap_or(0);
            legs.iter_mut().for_each(|earlier| earlier.beyond += length);
            legs.push(Leg { key, distances, beyond: 0 });
            (held, from) = (key.map_or(held, |colour| held.with(colour)), step.cell);
        }
        Self { legs }
    }

    /// In cells; `u32::MAX` from where there is no way on.
    pub fn distance_left(&self, map: &Map, cell: Cell, held: KeyRing) -> u32 {
        (self.legs.iter())
            .filter(|leg| leg.key.is_none_or(|colour| !held.has(colour)))
            .find_map(|leg| Some(leg.distances.to(map, cell)? + leg.beyond))
            .unwrap_or(u32::MAX)
    }
}
