//! An estimate of the ticks from anywhere to the goal, which tells the search what is promising.
//!
//! For each leg it is a shortest-path search backwards over the [`Lattice`], from the estimates of
//! the next leg. It knows the surfaces and how boost fades, but not momentum, doors or fire.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use cubrace_core::geometry::{CELL, Cell, Point};
use cubrace_core::map::{Map, Surface};
use cubrace_core::sim::{FULL_BOOST, Handling};

use crate::lattice::{Lattice, MOVES, length_of};
use crate::legs::{Leg, LegEnd};
use crate::middle::Middle;

/// How many amounts of boost, from none to full, have an estimate of their own.
const BOOST_LEVELS: usize = 5;
/// A smaller gain, in ticks, is not passed on from a node that has been visited.
const MIN_GAIN: f32 = 0.3;
/// How many moves ahead [`Estimate::aim`] lies.
const MOVES_TO_AIM: usize = 4;
/// Marks a node with no move to make, such as one in the goal.
const NO_MOVE: u8 = u8::MAX;

/// The estimated ticks to the goal from each node, on each leg.
pub struct Heuristic {
    lattice: Lattice,
    /// How many levels of boost it tells apart. It is 1 if it ignores boost.
    levels: usize,
    /// One field for each leg, in order.
    fields: Vec<Field>,
}

/// One leg's estimates, for each node and then each level of boost.
struct Field {
    /// Infinite where there is no way on.
    ticks: Vec<f32>,
    /// An index into [`MOVES`].
    moves: Vec<u8>,
}

/// The ticks left from one position, and the direction to take.
pub struct Estimate {
    pub ticks: f32,
    /// The way to go. It is zero at the goal.
    pub aim: Point,
}

/// What a move of one cell does to a racer with some level of boost.
#[derive(Clone, Copy)]
struct MoveCost {
    ticks: f32,
    levels_lost: f32,
}

impl Heuristic {
    /// Computes the estimates. With a `middle`, they lead along that, and ignore boost.
    pub fn new(map: &Map, legs: &[Leg], middle: Option<&Middle>) -> Self {
        let seeks_boost = middle.is_none()
            && map
                .parts()
                .tiles
                .iter()
                .any(|tile| tile.kind.surface() == Some(Surface::Boost));
        let mut heuristic = Self {
            lattice: Lattice::over(map),
            levels: if seeks_boost { BOOST_LEVELS } else { 1 },
            fields: Vec::new(),
        };
        for leg in legs.iter().rev() {
            let field = heuristic.field_for(map, leg, middle);
            heuristic.fields.insert(0, field);
        }
        heuristic
    }

    /// The estimate at a position, interpolated between nodes. None where the leg has no way on.
    pub fn estimate(&self, leg: usize, position: Point, boost: u16) -> Option<Estimate> {
        let field = &self.fields[leg];
        let level = f32::from(boost) / f32::from(FULL_BOOST) * (self.levels - 1) as f32;
        let mut sum = 0.0;
        let mut total_weight = 0.0;
        let mut nearest = (0, 0.0);
        for (node, weight) in self.lattice.around(position) {
            let ticks = &field.ticks[node * self.levels..][..self.levels];
            if ticks[0].is_finite() {
                sum += weight * interpolate(ticks, level);
                total_weight += weight;
                if weight > nearest.1 {
                    nearest = (node, weight);
                }
            }
        }
        if total_weight == 0.0 {
            return None;
        }
        let mut aim = Point::ZERO;
        let mut node = nearest.0;
        for _ in 0..MOVES_TO_AIM {
            let index = field.moves[node * self.levels + level.round() as usize];
            let Some(&step) = MOVES.get(usize::from(index)) else {
                break;
            };
            aim += Point::new(step.0, step.1);
            node = self.lattice.offset(node, step);
        }
        Some(Estimate {
            ticks: sum / total_weight,
            aim,
        })
    }

    /// Computes a leg's field. Call it for the last leg first, since each starts from the next one's.
    ///
    /// It is a label-correcting shortest-path search backwards from the leg's end. The queue is
    /// ordered by the time with no boost, so a node is queued again if another level improves.
    fn field_for(&self, map: &Map, leg: &Leg, middle: Option<&Middle>) -> Field {
        let Self {
            lattice, levels, ..
        } = *self;
        let mut field = Field {
            ticks: vec![f32::INFINITY; lattice.len() * levels],
            moves: vec![NO_MOVE; lattice.len() * levels],
        };
        let is_free = lattice.free_nodes(map, |cell| leg.allows(map, cell));
        let mut is_end = vec![false; lattice.len()];
        let mut is_queued = vec![false; lattice.len()];
        // Floats that are not negative sort as their bits do.
        let mut queue = BinaryHeap::new();
        for &(cell, _) in map
            .objects()
            .iter()
            .filter(|&&(cell, _)| leg.ends_in(map, cell))
        {
            for node in lattice.nodes_of(cell).filter(|&node| is_free[node]) {
                let ticks = self.ticks_beyond(leg, cell, node);
                if ticks[0].is_finite() {
                    field.ticks[node * levels..][..levels].copy_from_slice(ticks);
                    is_end[node] = true;
                    is_queued[node] = true;
                    queue.push(Reverse((ticks[0].to_bits(), node)));
                }
            }
        }

        let surfaces = [
            None,
            Some(Surface::Boost),
            Some(Surface::Ice),
            Some(Surface::Mud),
        ];
        let costs = surfaces.map(|surface| (surface, self.move_costs_on(surface)));
        let lengths = MOVES.map(length_of);
        while let Some(Reverse((_, to))) = queue.pop() {
            if !std::mem::take(&mut is_queued[to]) {
                continue;
            }
            let surface = map.kind(lattice.position(to).cell()).surface();
            let (_, costs) = costs
                .iter()
                .find(|(other, _)| *other == surface)
                .expect("all are listed");
            let weight = 1.0 + middle.map_or(0.0, |middle| middle.penalty_at_node(to));
            let mut ahead = [0.0; BOOST_LEVELS];
            ahead[..levels].copy_from_slice(&field.ticks[to * levels..][..levels]);
            for (index, &(dx, dy)) in MOVES.iter().enumerate() {
                let from = lattice.offset(to, (-dx, -dy));
                // A long move passes between two nodes.
                let passed = [(dx / 2, dy / 2), (dx - dx / 2, dy - dy / 2)];
                if !is_free[from]
                    || is_end[from]
                    || !is_free[lattice.offset(from, passed[0])]
                    || !is_free[lattice.offset(from, passed[1])]
                {
                    continue;
                }
                let mut gain = 0.0f32;
                for (level, cost) in costs.iter().enumerate() {
                    let level_after = level as f32 - cost.levels_lost * lengths[index];
                    let ticks = cost.ticks * lengths[index] * weight
                        + interpolate(&ahead[..levels], level_after);
                    let slot = from * levels + level;
                    if ticks < field.ticks[slot] {
                        gain = gain.max(field.ticks[slot] - ticks);
                        field.ticks[slot] = ticks;
                        field.moves[slot] = index as u8;
                    }
                }
                if gain > MIN_GAIN || (gain > 0.0 && is_queued[from]) {
                    is_queued[from] = true;
                    queue.push(Reverse((field.ticks[from * levels].to_bits(), from)));
                }
            }
        }
        field
    }

    /// The estimates for a racer who ends a leg in `cell`, at `node`.
    fn ticks_beyond(&self, leg: &Leg, cell: Cell, node: usize) -> &[f32] {
        let Some(next) = self.fields.first() else {
            return &[0.0; BOOST_LEVELS][..self.levels];
        };
        let ticks_at =
            |position| &next.ticks[self.lattice.node_at(position) * self.levels..][..self.levels];
        let position = self.lattice.position(node);
        let LegEnd::Portal { exit } = leg.end else {
            return ticks_at(position);
        };
        // A racer who would come out in a wall is moved into the exit.
        let offset = position - cell.centre();
        let inside = Point::new(
            offset.x.clamp(-CELL / 4, CELL / 4),
            offset.y.clamp(-CELL / 4, CELL / 4),
        );
        let ticks = ticks_at(exit.centre() + offset);
        if ticks[0].is_finite() {
            ticks
        } else {
            ticks_at(exit.centre() + inside)
        }
    }

    /// The cost of each level of boost on a surface.
    fn move_costs_on(&self, surface: Option<Surface>) -> Vec<MoveCost> {
        let boost_per_level = f32::from(FULL_BOOST) / (BOOST_LEVELS - 1) as f32;
        let cost = |level: usize| {
            if surface == Some(Surface::Boost) && self.levels > 1 {
                return MoveCost {
                    ticks: CELL as f32 / Handling::new(surface, FULL_BOOST).top_speed as f32,
                    levels_lost: f32::NEG_INFINITY,
                };
            }
            // A level stands for the time that it takes to fade to the next.
            let boost = (level as f32 - 0.5).max(0.0) * boost_per_level;
            let handling = Handling::new(surface, boost as u16);
            let ticks = CELL as f32 / handling.top_speed as f32;
            MoveCost {
                ticks,
                levels_lost: ticks * f32::from(handling.boost_fade) / boost_per_level,
            }
        };
        (0..self.levels).map(cost).collect()
    }
}

/// The value between two levels. Beyond either end it is that end's.
#[inline]
fn interpolate(values: &[f32], level: f32) -> f32 {
    let last = values.len() - 1;
    if level <= 0.0 {
        return values[0];
    }
    if level >= last as f32 {
        return values[last];
    }
    let below = level as usize;
    values[below] + (values[below + 1] - values[below]) * (level - below as f32)
}
