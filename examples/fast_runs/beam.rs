//! A beam search over the real simulation: every tenth of a second it tries each [`Decision`] from
//! each run that it has, and keeps the most promising.
//!
//! A run follows the legs in order, is never hit, and never respawns.

use std::collections::{HashMap, HashSet};

use cubrace_core::geometry::{CELL, Heading, Point};
use cubrace_core::map::Map;
use cubrace_core::replay::InputTrack;
use cubrace_core::sim::{Buttons, FULL_BOOST, Handling, RADIUS, RaceEvent, TOP_SPEED, Timeline};
use cubrace_core::time::{Millis, TICKS_PER_SECOND, seconds};

use crate::decision::{Decision, HOLD_TICKS};
use crate::heuristic::Heuristic;
use crate::legs::{Leg, LegEnd};
use crate::middle::Middle;

/// The beam is shared among at least so many groups of similar runs, so that some survive when the
/// leaders are heading for a wall or a fireball.
const MIN_GROUPS: usize = 8;
/// It gives up after this long without progress, which is longer than a lever runs.
const MAX_STALLED_TICKS: u64 = seconds(20);
/// Small costs in ticks, by which a smooth run that faces forwards is preferred: for each full turn
/// of the view, for each decision that holds other keys than forwards, and for facing backwards.
const TURN_COST: f32 = 0.7;
const SIDESTEP_COST: f32 = 0.1;
const FACING_BACK_COST: f32 = 2.0;

/// A run that reaches the goal.
pub struct FoundRun {
    pub time: Millis,
    pub track: InputTrack,
}

/// The search for one map.
pub struct BeamSearch<'a> {
    map: &'a Map,
    legs: &'a [Leg],
    middle: Option<&'a Middle>,
    heuristic: Heuristic,
}

/// A run as far as it has got.
#[derive(Clone)]
struct PartialRun {
    timeline: Timeline,
    leg: usize,
    /// The costs so far besides time, in ticks.
    penalty: f32,
    /// Its last decision's index in the history.
    history: Option<usize>,
}

/// A run with one more decision, which has yet to be put in the history.
struct Candidate {
    run: PartialRun,
    decision: Decision,
    /// The ticks that the whole run should take, and its penalty.
    score: f32,
    /// The turn towards the way to go.
    wanted_turn: i16,
    waits_for_door: bool,
}

impl<'a> BeamSearch<'a> {
    /// A search for the fastest run or, with a `middle`, for the fastest along that.
    pub fn new(map: &'a Map, legs: &'a [Leg], middle: Option<&'a Middle>) -> Self {
        let heuristic = Heuristic::new(map, legs, middle);
        Self {
            map,
            legs,
            middle,
            heuristic,
        }
    }

    /// The best run that it finds by keeping `width` runs at a time. None if none finishes.
    pub fn run(&self, width: usize) -> Option<FoundRun> {
        let start = PartialRun {
            timeline: Timeline::at_start(self.map, 0),
            leg: 0,
            penalty: 0.0,
            history: None,
        };
        let standing = Decision {
            buttons: Buttons::NONE,
            turn: 0,
        };
        let mut beam = vec![self.evaluate(start, standing)?];
        let mut history: Vec<(Option<usize>, Decision)> = Vec::new();
        let mut min_left = f32::INFINITY;
        let mut stalled_ticks = 0;
        while !beam.first()?.run.timeline.has_finished() {
            let mut candidates = Vec::new();
            for parent in beam {
                if parent.run.timeline.has_finished() {
                    candidates.push(parent);
                    continue;
                }
                let options = Decision::options(parent.wanted_turn).into_iter();
                candidates
                    .extend(options.filter_map(|decision| self.extend(&parent.run, decision)));
            }
            beam = select(candidates, width);
            for candidate in &mut beam {
                history.push((candidate.run.history, candidate.decision));
                candidate.run.history = Some(history.len() - 1);
            }
            let best = beam.first()?;
            let left = best.score - best.run.penalty - best.run.timeline.tick().0 as f32;
            stalled_ticks = if left < min_left {
                0
            } else {
                stalled_ticks + HOLD_TICKS
            };
            min_left = min_left.min(left);
            if stalled_ticks > MAX_STALLED_TICKS {
                return None;
            }
        }
        let indices = std::iter::successors(beam[0].run.history, |&index| history[index].0);
        let decisions: Vec<_> = indices.map(|index| history[index].1).collect();
        self.record(decisions.into_iter().rev())
    }

    /// The run after one more decision. None if that ends in fire or off the route.
    fn extend(&self, run: &PartialRun, decision: Decision) -> Option<Candidate> {
        let mut run = run.clone();
        for _ in 0..HOLD_TICKS {
            let input = decision.input(self.map, &run.timeline);
            let mut is_lost = false;
            run.timeline
                .step_alone(self.map, input, |event| match event {
                    RaceEvent::Hit(_) => is_lost = true,
                    RaceEvent::Portal(cell) => {
                        let leg = &self.legs[run.leg];
                        if matches!(leg.end, LegEnd::Portal { .. }) && leg.ends_in(self.map, cell) {
                            run.leg += 1;
                        } else {
                            is_lost = true;
                        }
                    }
                    _ => {}
                });
            if is_lost {
                return None;
            }
            if run.timeline.has_finished() {
                break;
            }
            let racer = &run.timeline.racer;
            while self.legs[run.leg].is_done_by(racer) {
                run.leg += 1;
            }
            run.penalty += self
                .middle
                .map_or(0.0, |middle| middle.penalty_at(racer.body.position));
        }
        let turns = f32::from(decision.turn.abs()) * HOLD_TICKS as f32
            / (4.0 * f32::from(Heading::QUARTER));
        run.penalty += TURN_COST * turns;
        if decision.buttons != Buttons::FORWARD {
            run.penalty += SIDESTEP_COST;
        }
        self.evaluate(run, decision)
    }

    /// Scores a run by its time so far and its estimated time left. None if it has no way on.
    fn evaluate(&self, run: PartialRun, decision: Decision) -> Option<Candidate> {
        let Timeline { world, racer, .. } = &run.timeline;
        if let Some(Millis(time)) = racer.finish_time {
            let score = (time * TICKS_PER_SECOND) as f32 / 1000.0 + run.penalty;
            return Some(Candidate {
                run,
                decision,
                score,
                wanted_turn: 0,
                waits_for_door: false,
            });
        }
        let body = racer.body;
        let estimate = self
            .heuristic
            .estimate(run.leg, body.position, body.boost)?;
        let mut ticks_left = estimate.ticks;
        let mut wanted_turn = 0;
        if estimate.aim != Point::ZERO {
            let way = Heading::from_vector(estimate.aim);
            wanted_turn = body.heading.turn_to(way);
            ticks_left += ticks_lost_turning(
                body.velocity,
                way,
                Handling::new(racer.surface(self.map), body.boost),
            );
            ticks_left += FACING_BACK_COST * (f32::from(wanted_turn) / f32::from(i16::MAX)).powi(2);
        }
        // A run cannot be past a door ahead before that door has opened.
        let mut waits_for_door = false;
        for (cell, door) in world
            .doors
            .iter()
            .filter(|(_, door)| door.open_at > world.tick)
        {
            if let Some(beyond) = self.heuristic.estimate(run.leg, cell.centre(), 0)
                && beyond.ticks < estimate.ticks
            {
                let to_centre = (CELL / 2 + RADIUS) as f32 / TOP_SPEED as f32;
                ticks_left = ticks_left
                    .max(door.open_at.since(world.tick) as f32 + to_centre + beyond.ticks);
                waits_for_door = true;
            }
        }
        let score = world.tick.0 as f32 + run.penalty + ticks_left;
        Some(Candidate {
            run,
            decision,
            score,
            wanted_turn,
            waits_for_door,
        })
    }

    /// Plays the decisions from the start, as far as the finish.
    fn record(&self, decisions: impl Iterator<Item = Decision>) -> Option<FoundRun> {
        let mut timeline = Timeline::at_start(self.map, 0);
        let mut track = InputTrack::default();
        for decision in decisions.flat_map(|decision| [decision; HOLD_TICKS as usize]) {
            let input = decision.input(self.map, &timeline);
            timeline.step_alone(self.map, input, drop);
            track.push(Some(input));
            if let Some(time) = timeline.racer.finish_time {
                return Some(FoundRun { time, track });
            }
        }
        None
    }
}

/// The time that is lost in changing `velocity` to a run at top speed along `way`.
fn ticks_lost_turning(velocity: Point, way: Heading, handling: Handling) -> f32 {
    let wanted = way.vector(handling.top_speed);
    let ticks = (wanted - velocity).length() as f32 / handling.acceleration as f32;
    let shortfall = 1.0 - velocity.dot(wanted) as f32 / wanted.length_squared() as f32;
    ticks * shortfall / 2.0
}

/// The best `width` candidates, best first, without near repeats or too many from one group.
fn select(candidates: Vec<Candidate>, width: usize) -> Vec<Candidate> {
    let mut order: Vec<_> = (0..candidates.len()).collect();
    order.sort_by(|&a, &b| candidates[a].score.total_cmp(&candidates[b].score));
    let mut candidates: Vec<_> = candidates.into_iter().map(Some).collect();
    let mut seen = HashSet::new();
    let mut group_sizes = HashMap::new();
    let is_kept = |candidate: &Candidate| {
        let body = candidate.run.timeline.racer.body;
        let coarse = |point: Point, unit: i32| (point.x.div_euclid(unit), point.y.div_euclid(unit));
        let group = (
            candidate.run.leg,
            body.position.cell(),
            body.boost.div_ceil(FULL_BOOST / 3),
            candidate.waits_for_door,
        );
        let state = (
            group,
            coarse(body.position, CELL / 8),
            coarse(body.velocity, TOP_SPEED / 4),
            body.heading.0 >> 12,
        );
        let size = group_sizes.entry(group).or_insert(0);
        let is_kept = *size < width.div_ceil(MIN_GROUPS) && seen.insert(state);
        *size += usize::from(is_kept);
        is_kept
    };
    let in_order = order
        .into_iter()
        .filter_map(|index| candidates[index].take());
    in_order.filter(is_kept).take(width).collect()
}
