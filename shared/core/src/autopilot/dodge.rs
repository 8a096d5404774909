//! Keeps clear of fire by running the simulation ahead, and trying sidesteps until one is safe.

use super::LookaheadBudget;
use super::follower::RouteFollower;
use crate::geometry::{CELL, Heading};
use crate::map::Map;
use crate::sim::{Buttons, Input, RaceEvent, Racer, Timeline, World};

/// How many ticks along the route a plan must stay safe.
const LOOKAHEAD_TICKS: u64 = 70;
/// How long a safe forecast is trusted.
const SAFE_RECHECK_TICKS: u64 = 10;
/// How near fire must be to matter. Any farther off cannot be met within the lookahead.
const DANGER_CELLS: u32 = 13;
/// The manoeuvres to try, as ticks of running and then of waiting. Quicker ones come first.
const MANOEUVRES: [(u64, u64); 10] = [
    (0, 6),
    (4, 0),
    (8, 0),
    (0, 20),
    (12, 6),
    (8, 30),
    (24, 10),
    (10, 80),
    (40, 30),
    (10, 170),
];
/// With no safe plan it runs on, in case a niche comes up, until a hit is this near.
const IMMINENT_HIT_TICKS: u64 = 24;
/// How often it looks again while it has no safe plan.
const UNSAFE_RECHECK_TICKS: u64 = 3;

/// Overrides a [`RouteFollower`]'s input when following it would lead into fire.
#[derive(Clone, Copy, Debug, Default)]
pub struct FireDodger {
    /// What is left of the manoeuvre under way.
    manoeuvre: Manoeuvre,
    /// Ticks until it next simulates ahead.
    ticks_until_check: u64,
    /// Whether it runs on when there is no safe plan, because putting off a hit has failed before.
    never_stalls: bool,
}

/// A sidestep: so many ticks of running in one direction, and then so many of waiting.
#[derive(Clone, Copy, Debug, Default)]
struct Manoeuvre {
    heading: Heading,
    run: u64,
    wait: u64,
}

impl Manoeuvre {
    fn ticks_to_forecast(self) -> u64 {
        self.run + self.wait + LOOKAHEAD_TICKS
    }

    /// The first `ticks` of it.
    fn truncated(self, ticks: u64) -> Self {
        let run = self.run.min(ticks);
        Self {
            run,
            wait: self.wait.min(ticks - run),
            ..self
        }
    }

    /// Takes one tick off it. None once it is over.
    fn next_input(&mut self) -> Option<Input> {
        if self.run > 0 {
            self.run -= 1;
            return Some(Input::holding(Buttons::FORWARD, self.heading));
        }
        self.wait = self.wait.checked_sub(1)?;
        Some(Input::standing(self.heading))
    }
}

impl FireDodger {
    /// A dodger for a racer who has just lost their route.
    pub fn after_recovery() -> Self {
        Self {
            never_stalls: true,
            ..Self::default()
        }
    }

    /// The follower's input, or a sidestep in its place. None once the follower has lost its route.
    pub fn drive(
        &mut self,
        map: &Map,
        world: &World,
        racer: &Racer,
        follower: &mut RouteFollower,
        budget: &mut LookaheadBudget,
    ) -> Option<Input> {
        let before = follower.clone();
        let planned = follower.drive(map, world, racer)?;
        let dodge = self.dodge_input(map, world, racer, &before, budget);
        Some(dodge.unwrap_or(planned))
    }

    /// An input to make instead of the follower's. `follower` is as it was before this tick.
    fn dodge_input(
        &mut self,
        map: &Map,
        world: &World,
        racer: &Racer,
        follower: &RouteFollower,
        budget: &mut LookaheadBudget,
    ) -> Option<Input> {
        if let Some(input) = self.manoeuvre.next_input() {
            return Some(input);
        }
        if self.ticks_until_check > 0 {
            self.ticks_until_check -= 1;
            return None;
        }
        let fireballs = racer.extra.fireballs.len();
        if !budget.can_afford(LOOKAHEAD_TICKS, fireballs) {
            return None;
        }
        self.ticks_until_check = SAFE_RECHECK_TICKS;
        if !is_fire_near(map, racer) {
            return None;
        }
        // If following the route leads to no hit, there is nothing to do.
        let hit_in = simulate_until_hit(map, world, racer, follower, Manoeuvre::default(), budget)?;
        let mut best = Manoeuvre::default();
        let mut best_hit_in = hit_in;
        for manoeuvre in candidates(racer.body.heading) {
            if !budget.can_afford(manoeuvre.ticks_to_forecast(), fireballs) {
                break;
            }
            let Some(ticks) = simulate_until_hit(map, world, racer, follower, manoeuvre, budget)
            else {
                return self.start(manoeuvre);
            };
            if ticks > best_hit_in {
                best = manoeuvre;
                best_hit_in = ticks;
            }
        }
        // Nothing is safe, so put the hit off for as long as possible once it is near.
        if hit_in <= IMMINENT_HIT_TICKS && !self.never_stalls {
            return self.start(best.truncated(2 * UNSAFE_RECHECK_TICKS));
        }
        self.ticks_until_check = UNSAFE_RECHECK_TICKS;
        None
    }

    /// Begins a manoeuvre, and returns its first input. The next check comes as soon as it ends.
    fn start(&mut self, manoeuvre: Manoeuvre) -> Option<Input> {
        self.manoeuvre = manoeuvre;
        self.ticks_until_check = 0;
        self.manoeuvre.next_input()
    }
}

fn is_fire_near(map: &Map, racer: &Racer) -> bool {
    let position = racer.body.position;
    let pits = map
        .fires_around(position.cell(), DANGER_CELLS)
        .filter_map(|(cell, kind)| Some((cell.centre(), kind.fire()?)));
    let fireballs = racer
        .extra
        .fireballs
        .iter()
        .map(|fireball| (fireball.position, fireball.fire));
    fireballs.chain(pits).any(|(at, fire)| {
        !fire.harmless && (at - position).is_shorter_than(DANGER_CELLS as i32 * CELL)
    })
}

/// Each manoeuvre in each of eight directions, the smallest turns first and straight on last.
fn candidates(facing: Heading) -> impl Iterator<Item = Manoeuvre> {
    MANOEUVRES.into_iter().flat_map(move |(run, wait)| {
        let turns: &[i16] = if run == 0 {
            &[0]
        } else {
            &[1, -1, 2, -2, 3, -3, -4, 0]
        };
        turns.iter().map(move |eighths| Manoeuvre {
            heading: facing.turned(eighths * Heading::EIGHTH),
            run,
            wait,
        })
    })
}

/// Simulates a manoeuvre and then the route, at a cost to `budget`, and returns the ticks until the
/// racer is hit. None if they are not. Losing the route, as by backing into a portal, counts as a hit.
fn simulate_until_hit(
    map: &Map,
    world: &World,
    racer: &Racer,
    follower: &RouteFollower,
    mut manoeuvre: Manoeuvre,
    budget: &mut LookaheadBudget,
) -> Option<u64> {
    let mut timeline = Timeline::alone(world.clone(), racer.clone());
    let mut follower = follower.clone();
    for tick in 1..=manoeuvre.ticks_to_forecast() {
        budget.spend_tick(timeline.racer.extra.fireballs.len());
        let Some(planned) = follower.drive(map, &timeline.world, &timeline.racer) else {
            return Some(tick);
        };
        let input = manoeuvre.next_input().unwrap_or(planned);
        let mut is_hit = false;
        timeline.step_alone(map, input, |event| {
            is_hit |= matches!(event, RaceEvent::Hit(_));
        });
        if is_hit {
            return Some(tick);
        }
    }
    None
}
