//! The [`Autopilot`] drives a racer to the goal with ordinary inputs. It sets the [`par_time`],
//! drives tests and load, and with a few wrong turns thrown in it is a [`Bot`].
//!
//! It has three layers. The solver gives it a route, `follower` steers along that route, and
//! `dodge` overrides the steering when a simulation of the next second ends in a hit.

mod bot;
mod budget;
mod detours;
mod dodge;
mod follower;

#[cfg(test)]
mod tests;

pub use bot::{Bot, BotSkill};
pub use budget::LookaheadBudget;

use crate::map::Map;
use crate::sim::{Input, OneShotAction, Racer, Timeline, World};
use crate::solver::{Route, RouteOrigin, RoutePlanner};
use crate::time::{Millis, seconds};
use dodge::FireDodger;
use follower::RouteFollower;

/// How many times a driver may lose its route before it gives up.
const MAX_RECOVERIES: u32 = 60;
/// The solver's work on new routes, after which an autopilot gives up rather than search again.
const MAX_REPLANNING_WORK: u64 = 4_000_000;
/// An autopilot's budget for dodging: several times what the bundled levels use.
const LOOKAHEAD: LookaheadBudget = LookaheadBudget::new(2_000_000, 1000);
/// The work after which [`par_time`] gives up: this much, and more for each step of the route.
const MAX_PAR_WORK: u64 = 6_000_000;
const MAX_PAR_WORK_PER_STEP: u64 = 2000;

/// Drives one racer along a route as fast as it can, and plans a new route when it loses its way.
#[derive(Clone, Debug)]
pub struct Autopilot {
    follower: RouteFollower,
    dodger: FireDodger,
    budget: LookaheadBudget,
    /// The last route that was planned. Hit after hit sends a racer back to the same origin.
    last_plan: Option<(RouteOrigin, Route)>,
    /// How many times it has lost its route.
    recoveries: u32,
    replanning_work: u64,
    has_given_up: bool,
}

impl Autopilot {
    pub fn new(route: Route) -> Self {
        Self {
            follower: RouteFollower::new(route),
            dodger: FireDodger::default(),
            budget: LOOKAHEAD,
            last_plan: None,
            recoveries: 0,
            replanning_work: 0,
            has_given_up: false,
        }
    }

    /// Whether it has stopped trying, and will only stand still.
    pub fn has_given_up(&self) -> bool {
        self.has_given_up
    }

    /// The input for the next tick. Call it once a tick.
    pub fn drive(&mut self, map: &Map, world: &World, racer: &Racer) -> Input {
        let standing = Input::standing(racer.body.heading);
        if racer.finish_time.is_some() || self.has_given_up {
            return standing;
        }
        self.budget.refill();
        self.budget.spend_tick(racer.extra.fireballs.len());
        if let Some(input) =
            self.dodger
                .drive(map, world, racer, &mut self.follower, &mut self.budget)
        {
            return input;
        }
        self.recoveries += 1;
        self.has_given_up = self.recoveries > MAX_RECOVERIES;
        self.dodger = FireDodger::after_recovery();
        match self.replan(map, RouteOrigin::of(racer, world)) {
            Some(route) => {
                self.follower = RouteFollower::new(route);
                standing
            }
            None => Input {
                action: Some(OneShotAction::Respawn),
                ..standing
            },
        }
    }

    /// A new route from `origin`, if there is one and the budget for planning allows.
    fn replan(&mut self, map: &Map, origin: RouteOrigin) -> Option<Route> {
        if let Some((last_origin, route)) = &self.last_plan
            && *last_origin == origin
        {
            return Some(route.clone());
        }
        if self.replanning_work > MAX_REPLANNING_WORK {
            self.has_given_up = true;
            return None;
        }
        let mut planner = RoutePlanner::new(map);
        let planned = planner.plan(origin);
        self.replanning_work += planner.work;
        let route = planned.ok()?;
        self.last_plan = Some((origin, route.clone()));
        Some(route)
    }
}

/// The par time, which is the autopilot's. None if it does not get to the goal.
pub fn par_time(map: &Map, route: &Route) -> Option<Millis> {
    let steps = route.steps().len() as u64;
    let max_ticks = seconds(300 + steps);
    let max_work = MAX_PAR_WORK + MAX_PAR_WORK_PER_STEP * steps;
    let mut timeline = Timeline::at_start(map, 0);
    let mut autopilot = Autopilot::new(route.clone());
    while timeline.racer.finish_time.is_none()
        && timeline.world.tick.0 < max_ticks
        && autopilot.budget.spent() < max_work
        && !autopilot.has_given_up()
    {
        let input = autopilot.drive(map, &timeline.world, &timeline.racer);
        timeline.step_alone(map, input, drop);
    }
    timeline.racer.finish_time
}
