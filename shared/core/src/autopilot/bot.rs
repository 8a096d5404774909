//! An opponent who does not know the way: an autopilot that tries side passages and dawdles.

use super::detours::{DetourPlanner, IndexedStep};
use super::dodge::FireDodger;
use super::follower::RouteFollower;
use super::{LookaheadBudget, MAX_RECOVERIES};
use crate::geometry::Cell;
use crate::map::{CircuitSet, Map, TileKind};
use crate::rng::Rng;
use crate::sim::{Buttons, Input, OneShotAction, Racer, World};
use crate::solver::{Route, StepAction};
use crate::time::seconds;

/// Steps of the route that get their detours at once. It is more than a dodge looks ahead.
const SECTION_STEPS: usize = 48;
/// How many steps behind its target a bot may still be.
const RECENT_STEPS: usize = 12;
/// How far back along the route to look for a lever: more steps than fit in a lever's time.
const MAX_STEPS_TO_LEVER: usize = 100;

/// How well a bot races, from the slowest to the quickest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BotSkill {
    Lost,
    Novice,
    Steady,
    Quick,
}

/// The numbers behind a [`BotSkill`].
struct SkillParams {
    /// The chance, in percent, of trying each side passage.
    detour_percent: usize,
    max_detour_length: usize,
    /// The chance, in percent, of standing still in any half second.
    stand_percent: usize,
    /// The chance, in percent, of walking in any half second.
    walk_percent: usize,
}

impl BotSkill {
    pub const ALL: [Self; 4] = [Self::Lost, Self::Novice, Self::Steady, Self::Quick];

    const fn params(self) -> SkillParams {
        match self {
            Self::Lost => SkillParams {
                detour_percent: 70,
                max_detour_length: 24,
                stand_percent: 20,
                walk_percent: 60,
            },
            Self::Novice => SkillParams {
                detour_percent: 50,
                max_detour_length: 18,
                stand_percent: 12,
                walk_percent: 40,
            },
            Self::Steady => SkillParams {
                detour_percent: 35,
                max_detour_length: 12,
                stand_percent: 6,
                walk_percent: 20,
            },
            Self::Quick => SkillParams {
                detour_percent: 15,
                max_detour_length: 8,
                stand_percent: 2,
                walk_percent: 8,
            },
        }
    }
}

/// A computer opponent. It drives inside a room's tick, so it never runs the solver. When it loses
/// its way it goes back to a point of the route that it has already passed.
pub struct Bot {
    route: Route,
    skill: BotSkill,
    /// Follows the next few sections of the route, with their detours.
    follower: RouteFollower,
    /// For each of the follower's steps, its index in the route.
    route_indices: Vec<usize>,
    /// The first step of the route that the follower does not have yet.
    next_section: usize,
    /// The step of the route at which the racer respawns.
    respawn_index: usize,
    /// How many flags the racer had in the last tick.
    flags_taken: u8,
    /// How many times it has lost its route.
    recoveries: u32,
    dodger: FireDodger,
    detours: DetourPlanner,
    params: SkillParams,
    rng: Rng,
    /// A roll from 0 to 99 that sets the pace for half a second.
    pace_roll: usize,
}

impl Bot {
    /// Puts it back at the start of its route, for a run with other detours and pauses.
    pub fn begin_another_run(&mut self) {
        let seed = self.rng.below(u32::MAX as usize) as u64;
        *self = Self::new(self.route.clone(), self.skill, seed);
    }

    /// A bot at the start of `route`. The seed decides its detours and its pauses.
    pub fn new(route: Route, skill: BotSkill, seed: u64) -> Self {
        let params = skill.params();
        Self {
            route,
            skill,
            follower: RouteFollower::new(Vec::new().into()),
            route_indices: Vec::new(),
            next_section: 0,
            respawn_index: 0,
            flags_taken: 0,
            recoveries: 0,
            dodger: FireDodger::default(),
            detours: DetourPlanner::new(params.detour_percent, params.max_detour_length),
            params,
            rng: Rng::new(seed),
            pace_roll: 0,
        }
    }

    /// The input for the next tick. All the bots in a room share one `budget`.
    pub fn drive(
        &mut self,
        map: &Map,
        world: &World,
        racer: &Racer,
        budget: &mut LookaheadBudget,
    ) -> Input {
        if racer.finish_time.is_some() || self.recoveries > MAX_RECOVERIES {
            return Input::standing(racer.body.heading);
        }
        budget.spend_tick(racer.extra.fireballs.len());
        if world.tick.0.is_multiple_of(seconds(1) / 2) {
            self.pace_roll = self.rng.below(100);
        }
        self.extend_route(map);
        self.update_respawn_index(map, racer);
        let Some(input) = self
            .dodger
            .drive(map, world, racer, &mut self.follower, budget)
        else {
            return self.recover(map, racer);
        };
        let must_hurry =
            world.levers.live() != CircuitSet::EMPTY || !racer.extra.fireballs.is_empty();
        if must_hurry {
            return input;
        }
        let mut buttons = input.buttons;
        if self.pace_roll < self.params.stand_percent {
            buttons = Buttons::NONE;
        } else if self.pace_roll < self.params.stand_percent + self.params.walk_percent {
            buttons = buttons | Buttons::WALK;
        }
        Input { buttons, ..input }
    }

    /// The step of the route that it is heading for.
    fn route_index(&self) -> usize {
        self.route_indices[self.follower.target()]
    }

    /// Gives the follower another section of the route when it is running short.
    fn extend_route(&mut self, map: &Map) {
        let end = self
            .route
            .steps()
            .len()
            .min(self.next_section + SECTION_STEPS);
        if self.next_section < end
            && self.route_indices.len() - self.follower.target() < SECTION_STEPS
        {
            let section =
                self.detours
                    .add_to(map, &self.route, self.next_section..end, &mut self.rng);
            self.next_section = end;
            self.append(section);
        }
    }

    fn append(&mut self, steps: Vec<IndexedStep>) {
        let dropped = self
            .follower
            .extend(steps.iter().map(|indexed| indexed.step));
        self.route_indices.drain(..dropped);
        self.route_indices
            .extend(steps.iter().map(|indexed| indexed.route_index));
    }

    /// Keeps track of where on the route the racer would respawn. A cut corner or a dodge can take
    /// it over a checkpoint that lies beside the route.
    fn update_respawn_index(&mut self, map: &Map, racer: &Racer) {
        let cell = racer.body.position.cell();
        if map.kind(cell) == TileKind::Checkpoint && racer.immune_ticks == 0 {
            self.respawn_index = self.nearest_recent_step(cell);
        }
        if racer.flags > self.flags_taken {
            let steps = self.route.steps().iter().enumerate();
            let mut flag_steps = steps.filter(|(_, step)| step.action == StepAction::TakeFlag);
            if let Some((index, _)) = flag_steps.nth(usize::from(racer.flags) - 1) {
                self.respawn_index = index;
            }
        }
        self.flags_taken = racer.flags;
    }

    fn nearest_recent_step(&self, cell: Cell) -> usize {
        let latest = self.route_index();
        let recent = (latest.saturating_sub(RECENT_STEPS)..=latest).rev();
        recent
            .min_by_key(|&index| self.route.steps()[index].cell.chebyshev_distance(cell))
            .unwrap_or(latest)
    }

    /// Gets back onto the route. After a hit, a jam or a wrong portal it starts again from its
    /// checkpoint. After a portal that shut too soon it walks back to the lever.
    fn recover(&mut self, map: &Map, racer: &Racer) -> Input {
        self.recoveries += 1;
        self.dodger = FireDodger::after_recovery();
        let standing = Input::standing(racer.body.heading);
        let cell = racer.body.position.cell();
        if let Some(way_back) = self.way_back_to_lever(map, cell) {
            self.restart(way_back);
            return standing;
        }
        let mut steps = vec![IndexedStep::new(
            racer.respawn.cell,
            StepAction::Pass,
            self.respawn_index,
        )];
        let on_route = self.route.steps()[self.respawn_index];
        if on_route.cell != racer.respawn.cell {
            steps.push(IndexedStep {
                step: on_route,
                route_index: self.respawn_index,
            });
        }
        self.restart(steps);
        if cell == racer.respawn.cell {
            standing
        } else {
            Input {
                action: Some(OneShotAction::Respawn),
                ..standing
            }
        }
    }

    /// The route in reverse, from the shut portal that it stands in to that portal's lever.
    fn way_back_to_lever(&self, map: &Map, cell: Cell) -> Option<Vec<IndexedStep>> {
        let portal_index = self.route_index();
        let portal = self.route.steps()[portal_index];
        let TileKind::Portal { opened_by, .. } = map.kind(portal.cell) else {
            return None;
        };
        if portal.action != StepAction::Cross || portal.cell != cell {
            return None;
        }
        let mut way_back = vec![IndexedStep::new(cell, StepAction::Pass, portal_index)];
        for route_index in (0..portal_index).rev().take(MAX_STEPS_TO_LEVER) {
            let step = self.route.steps()[route_index];
            if step.action == StepAction::Cross {
                return None;
            }
            if let TileKind::Lever(circuit) = map.kind(step.cell)
                && opened_by.contains(circuit)
            {
                way_back.push(IndexedStep { step, route_index });
                return Some(way_back);
            }
            way_back.push(IndexedStep::new(step.cell, StepAction::Pass, route_index));
        }
        None
    }

    /// Follows `steps`, and then the route from where they end.
    fn restart(&mut self, steps: Vec<IndexedStep>) {
        self.next_section = steps.last().map_or(0, |last| last.route_index + 1);
        self.follower = RouteFollower::new(Vec::new().into());
        self.route_indices.clear();
        self.append(steps);
    }
}
