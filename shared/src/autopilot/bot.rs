//! An opponent who does not know the way: an autopilot that tries side passages and dawdles.

use std::collections::HashSet;

use super::Autopilot;
use crate::chance::Chance;
use crate::geometry::Cell;
use crate::map::{Circuits, Kind, Map};
use crate::sim::{Buttons, Input, Racer, World};
use crate::solver::{Duty, Route, Step};
use crate::time::seconds;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Skill {
    Lost,
    Novice,
    Steady,
    Quick,
}

struct Habits {
    /// The chance, in percent, of trying each side passage.
    curiosity: usize,
    longest_detour: usize,
    /// The chances, in percent, of standing and of walking in any half second.
    standing: usize,
    walking: usize,
}

impl Skill {
    pub const ALL: [Self; 4] = [Self::Lost, Self::Novice, Self::Steady, Self::Quick];

    const fn habits(self) -> Habits {
        match self {
            Self::Lost => Habits { curiosity: 70, longest_detour: 24, standing: 20, walking: 60 },
            Self::Novice => Habits { curiosity: 50, longest_detour: 18, standing: 12, walking: 40 },
            Self::Steady => Habits { curiosity: 35, longest_detour: 12, standing: 6, walking: 20 },
            Self::Quick => Habits { curiosity: 15, longest_detour: 8, standing: 2, walking: 8 },
        }
    }
}

pub struct Bot {
    autopilot: Autopilot,
    habits: Habits,
    chance: Chance,
    /// A roll from 0 to 99 that sets the pace for half a second.
    mood: usize,
}

impl Bot {
    pub fn new(map: &Map, route: &Route, skill: Skill, seed: u64) -> Self {
        let (mut chance, habits) = (Chance::new(seed), skill.habits());
        let autopilot = Autopilot {
            retraces: true,
            ..Autopilot::new(with_wrong_turns(map, route, &habits, &mut chance))
        };
        Self { autopilot, habits, chance, mood: 0 }
    }

    pub fn drive(&mut self, map: &Map, world: &World, racer: &Racer) -> Input {
        if world.tick.0.is_multiple_of(seconds(1) / 2) {
            self.mood = self.chance.below(100);
        }
        let input = self.autopilot.drive(map, world, racer);
        let must_hurry = world.levers.live() != Circuits::NONE || !racer.belongings.fireballs.is_empty();
        match self.mood {
            _ if must_hurry => input,
            mood if mood < self.habits.standing => Input { buttons: Buttons::NONE, ..input },
            mood if mood < self.habits.standing + self.habits.walking => {
                Input { buttons: input.buttons | Buttons::WALK, ..input }
            }
            _ => input,
        }
    }
}

fn with_wrong_turns(map: &Map, route: &Route, habits: &Habits, chance: &mut Chance) -> Route {
    /// Fewer steps than this are a glance into a corner, not a wrong turn.
    const SHORTEST_DETOUR: usize = 3;
    /// In the open every cell has a side passage.
    const STEPS_BETWEEN_DETOURS: usize = 5;

    let mut explored: HashSet<Cell> = route.cells().collect();
    let (mut steps, mut next_chance, mut against_the_clock) = (Vec::new(), 0, false);
    for (index, &step) in route.steps().iter().enumerate() {
        steps.push(step);
        against_the_clock = match map.kind(step.cell) {
            Kind::Lever(_) => true,
            _ => against_the_clock && step.duty != Duty::Cross,
        };
        if against_the_clock || index < next_chance || map.kind(step.cell) != Kind::Floor {
            continue;
        }
        let length = SHORTEST_DETOUR + chance.below(habits.longest_detour);
        let detour = wander(map, step.cell, length, &mut explored, chance);
        if detour.len() <= SHORTEST_DETOUR {
            continue;
        }
        next_chance = index + STEPS_BETWEEN_DETOURS;
        if let [way @ .., end] = &detour[..]
            && chance.percent(habits.curiosity)
        {
            let pass = |&cell: &Cell| Step { cell, duty: Duty::Pass };
            steps.extend(way[1..].iter().map(pass));
            steps.push(Step { cell: *end, duty: Duty::Enter });
            steps.extend(way.iter().rev().map(pass));
        }
    }
    steps.into()
}

/// A walk from `from` over plain floor that nobody has explored.
fn wander(
    map: &Map,
    from: Cell,
    length: usize,
    explored: &mut HashSet<Cell>,
    chance: &mut Chance,
) -> Vec<Cell> {
    let walk = std::iter::successors(Some(from), |cell| {
        let mut sides = cell.neighbours();
        chance.shuffle(&mut sides);
        sides.into_iter().find(|&side| map.kind(side) == Kind::Floor && explored.insert(side))
    });
    walk.take(length + 1).collect()
}
