//! A bot's wrong turns. They are added a section of the route at a time, as the bot gets there, so
//! the cost of a tick does not depend on the route's length.

use std::collections::HashSet;
use std::ops::Range;

use crate::geometry::Cell;
use crate::map::{Map, TileKind};
use crate::rng::Rng;
use crate::solver::{Route, RouteStep, StepAction};

/// The fewest steps in a detour. Fewer are a glance into a corner, not a wrong turn.
const MIN_DETOUR: usize = 3;
/// The fewest steps from one detour to the next. Without a gap, every cell in the open would have a
/// side passage.
const STEPS_BETWEEN_DETOURS: usize = 5;
/// How many steps on either side of a section its detours keep off.
const MARGIN: usize = 32;

/// A step for a bot to take, with its place on the solver's route.
#[derive(Clone, Copy)]
pub struct IndexedStep {
    pub step: RouteStep,
    /// An index into the route's steps. A detour's steps have that of the step where it began.
    pub route_index: usize,
}

impl IndexedStep {
    pub fn new(cell: Cell, action: StepAction, route_index: usize) -> Self {
        Self {
            step: RouteStep { cell, action },
            route_index,
        }
    }
}

/// Adds random walks, there and back, to a route.
pub struct DetourPlanner {
    /// The chance, in percent, of trying each side passage.
    detour_percent: usize,
    max_length: usize,
    /// Whether the route has pulled a lever and not yet reached its portal.
    is_lever_running: bool,
}

impl DetourPlanner {
    pub fn new(detour_percent: usize, max_length: usize) -> Self {
        Self {
            detour_percent,
            max_length,
            is_lever_running: false,
        }
    }

    /// The route's steps in `section`, with detours. It takes none between a lever and its portal.
    pub fn add_to(
        &mut self,
        map: &Map,
        route: &Route,
        section: Range<usize>,
        rng: &mut Rng,
    ) -> Vec<IndexedStep> {
        let nearby = route
            .steps()
            .iter()
            .take(section.end + MARGIN)
            .skip(section.start.saturating_sub(MARGIN));
        let mut explored: HashSet<Cell> = nearby.map(|step| step.cell).collect();
        let mut steps = Vec::new();
        let mut next_detour = 0;
        for index in section {
            let step = route.steps()[index];
            steps.push(IndexedStep {
                step,
                route_index: index,
            });
            let kind = map.kind(step.cell);
            if step.action == StepAction::Cross {
                self.is_lever_running = false;
            } else if matches!(kind, TileKind::Lever(_)) {
                self.is_lever_running = true;
            }
            if self.is_lever_running || index < next_detour || kind != TileKind::Floor {
                continue;
            }
            let length = MIN_DETOUR + rng.below(self.max_length);
            let detour = random_walk(map, step.cell, length, &mut explored, rng);
            if detour.len() <= MIN_DETOUR {
                continue;
            }
            next_detour = index + STEPS_BETWEEN_DETOURS;
            if let [way @ .., end] = &detour[..]
                && rng.percent_chance(self.detour_percent)
            {
                let pass = |&cell: &Cell| IndexedStep::new(cell, StepAction::Pass, index);
                steps.extend(way[1..].iter().map(pass));
                steps.push(IndexedStep::new(*end, StepAction::Enter, index));
                steps.extend(way.iter().rev().map(pass));
            }
        }
        steps
    }
}

/// A random walk from `from` over plain floor that has not been explored.
fn random_walk(
    map: &Map,
    from: Cell,
    length: usize,
    explored: &mut HashSet<Cell>,
    rng: &mut Rng,
) -> Vec<Cell> {
    let walk = std::iter::successors(Some(from), |cell| {
        let mut sides = cell.neighbours();
        rng.shuffle(&mut sides);
        sides
            .into_iter()
            .find(|&side| map.kind(side) == TileKind::Floor && explored.insert(side))
    });
    walk.take(length + 1).collect()
}
