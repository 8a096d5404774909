//! Path following by string pulling: it steers for the farthest step of the route that is in line
//! of sight, and so cuts corners.

use crate::geometry::{CELL, Cell, Heading, Point};
use crate::map::{Map, Surface, TileKind};
use crate::sim::{
    Body, Buttons, Handling, Input, OneShotAction, RADIUS, Racer, World, door_in_reach,
};
use crate::solver::{Route, RouteStep, StepAction};
use crate::time::seconds;

/// How far ahead the target may be. Farther would straighten long diagonals a little, and cost more
/// each tick.
const MAX_TARGET_DISTANCE: i32 = 5 * CELL;
/// Steps behind the target that the racer may still be among.
const RECENT_STEPS: usize = 8;
/// Half the width of the lane that must be clear. It is a little narrower than the racer, who
/// slides round the corners that this clips.
const CLEARANCE: i32 = RADIUS * 3 / 4;
/// How long it may go without progress before the route counts as lost. It is long enough to wait
/// for a firepit's next launch.
const STUCK_TICKS: u64 = seconds(8);
/// A door with less than this to go is opened afresh, lest it shut on the way there.
const DOOR_MARGIN: u64 = seconds(1) / 2;

/// Turns a route into an input for each tick. It knows nothing of fire.
#[derive(Clone, Debug)]
pub struct RouteFollower {
    route: Route,
    /// The index of the step that it is heading for.
    target: usize,
    /// The index of the last step whose action was done. The target never falls back behind it.
    last_completed: usize,
    farthest_target: usize,
    /// Ticks since `farthest_target` last grew.
    ticks_stuck: u64,
    last_position: Option<Point>,
}

impl RouteFollower {
    pub fn new(route: Route) -> Self {
        Self {
            route,
            target: 0,
            last_completed: 0,
            farthest_target: 0,
            ticks_stuck: 0,
            last_position: None,
        }
    }

    /// The input for the next tick. None once the route is no use: after a respawn, a portal missed
    /// or entered by accident, or a jam.
    pub fn drive(&mut self, map: &Map, world: &World, racer: &Racer) -> Option<Input> {
        let position = racer.body.position;
        if !self.update_progress(map, racer) {
            return None;
        }
        self.update_target(map, world, position);

        let to_target = self.target_step().cell.centre() - position;
        if self.waits_for_portal_to_shut(map, world) && to_target.is_shorter_than(CELL / 2) {
            self.ticks_stuck = 0;
            return Some(Input::standing(racer.body.heading));
        }
        self.ticks_stuck = if self.target > self.farthest_target {
            0
        } else {
            self.ticks_stuck + 1
        };
        self.farthest_target = self.farthest_target.max(self.target);
        if self.ticks_stuck >= STUCK_TICKS {
            return None;
        }
        let mut input = Input::holding(Buttons::FORWARD, steer(map, racer, to_target));
        if self.needs_door(map, world, racer, input.heading) {
            input.action = Some(OneShotAction::Open);
        }
        Some(input)
    }

    /// The index of the step that it is heading for.
    pub fn target(&self) -> usize {
        self.target
    }

    /// Adds steps to the end of its route, and drops those that are well behind. Returns how many
    /// it dropped.
    pub fn extend(&mut self, more: impl Iterator<Item = RouteStep>) -> usize {
        let dropped = self.target.saturating_sub(2 * RECENT_STEPS);
        let kept = self.route.steps()[dropped..].iter().copied();
        self.route = kept.chain(more).collect::<Vec<_>>().into();
        self.target -= dropped;
        self.farthest_target -= dropped;
        self.last_completed = self.last_completed.saturating_sub(dropped);
        dropped
    }

    fn target_step(&self) -> RouteStep {
        self.route.steps()[self.target]
    }

    fn next_step(&self) -> Option<RouteStep> {
        self.route.steps().get(self.target + 1).copied()
    }

    /// Whether `cell` is among the steps around the racer.
    fn is_on_route(&self, cell: Cell) -> bool {
        let steps = self.route.steps();
        let nearby = self.earliest_step()..(self.target + 2).min(steps.len());
        steps[nearby].iter().any(|step| step.cell == cell)
    }

    /// Notes whether the target step's action has been done. Returns false if the route is lost.
    fn update_progress(&mut self, map: &Map, racer: &Racer) -> bool {
        let position = racer.body.position;
        let step = self.target_step();
        let has_teleported = self
            .last_position
            .is_some_and(|last| !(position - last).is_shorter_than(CELL / 2));
        self.last_position = Some(position);
        if has_teleported {
            let took_planned_portal = step.action == StepAction::Cross
                && self
                    .next_step()
                    .is_some_and(|exit| exit.cell == position.cell());
            if took_planned_portal {
                self.target += 1;
                self.last_completed = self.target;
            }
            return took_planned_portal;
        }
        let is_in_cell = step.cell == position.cell();
        let is_complete = match step.action {
            // The racer is in the portal and has not been moved, so it is shut.
            StepAction::Cross if is_in_cell => return false,
            StepAction::Cross | StepAction::Pass => false,
            StepAction::TakeKey => {
                matches!(map.kind(step.cell), TileKind::Key(colour) if racer.keys.contains(colour))
            }
            StepAction::TakeFlag => map.next_flag(racer.flags) != Some(step.cell),
            StepAction::Enter => is_in_cell,
        };
        if is_complete {
            self.last_completed = self.target;
        }
        true
    }

    /// Whether nothing remains to be done at the target step.
    fn may_advance(&self) -> bool {
        self.target_step().action == StepAction::Pass || self.last_completed == self.target
    }

    /// The first step that the racer may still be at.
    fn earliest_step(&self) -> usize {
        self.target
            .saturating_sub(RECENT_STEPS)
            .max(self.last_completed)
    }

    /// Moves the target on by a step if that is in sight, or back if it is itself out of sight.
    fn update_target(&mut self, map: &Map, world: &World, position: Point) {
        let is_visible = |step: RouteStep| self.has_line_of_sight(map, world, position, step);
        let crosses_boost = |step: RouteStep| {
            let mut cells = position.cells_crossed_to(step.cell.centre());
            cells.any(|cell| map.kind(cell) == TileKind::Surface(Surface::Boost))
        };
        // No corner is cut at the price of a boost.
        let is_better_target =
            |next| is_visible(next) && (!crosses_boost(self.target_step()) || crosses_boost(next));
        if self.may_advance() && self.next_step().is_some_and(is_better_target) {
            self.target += 1;
        } else if world.tick.0.is_multiple_of(4)
            && self.target > self.last_completed
            && !is_visible(self.target_step())
        {
            // Momentum or a dodge has put a corner in the way.
            self.target = (self.earliest_step()..self.target)
                .rfind(|&index| is_visible(self.route.steps()[index]))
                .unwrap_or(self.target);
        }
    }

    /// Whether the racer can run straight from `from` to the step.
    fn has_line_of_sight(&self, map: &Map, world: &World, from: Point, step: RouteStep) -> bool {
        let here = from.cell();
        let to = step.cell.centre();
        if step.cell == here {
            // Levers and portals act on the way in, so one has to step off first.
            return matches!(
                step.action,
                StepAction::Pass | StepAction::TakeKey | StepAction::TakeFlag
            );
        }
        let is_clear = |cell: Cell| match map.kind(cell) {
            _ if cell == here => true,
            TileKind::Portal { .. } if cell == step.cell && step.action == StepAction::Cross => {
                true
            }
            TileKind::Portal { .. } => {
                world.portal_exit(map, cell).is_none() && self.is_on_route(cell)
            }
            TileKind::Door(_) | TileKind::Firepit(_) => self.is_on_route(cell),
            mud @ TileKind::Surface(Surface::Mud) => {
                map.kind(here) == mud || self.is_on_route(cell)
            }
            kind => !kind.is_obstacle(),
        };
        let way = to - from;
        if !way.is_shorter_than(MAX_TARGET_DISTANCE) {
            return false;
        }
        if step.cell.neighbours().contains(&here) {
            return is_clear(step.cell);
        }
        // One ray along each side of the racer.
        let side = Point::new(-way.y, way.x).with_length(CLEARANCE);
        [side, Point::ZERO - side]
            .iter()
            .all(|&side| (from + side).cells_crossed_to(to + side).all(is_clear))
    }

    /// Whether the route goes on foot through a portal that is still open.
    fn waits_for_portal_to_shut(&self, map: &Map, world: &World) -> bool {
        self.may_advance()
            && self.next_step().is_some_and(|next| {
                next.action == StepAction::Pass && world.portal_exit(map, next.cell).is_some()
            })
    }

    /// Whether to press "open" in this tick, facing `heading`.
    fn needs_door(&self, map: &Map, world: &World, racer: &Racer, heading: Heading) -> bool {
        let is_in_the_way = |cell| {
            world
                .doors
                .get(cell)
                .is_none_or(|door| door.closes_at.since(world.tick) < DOOR_MARGIN)
        };
        let recent = &self.route.steps()[self.target.saturating_sub(RECENT_STEPS)..=self.target];
        let has_door_ahead = recent.iter().any(|step| {
            matches!(map.kind(step.cell), TileKind::Door(_)) && is_in_the_way(step.cell)
        });
        if !has_door_ahead {
            return false;
        }
        let body = Body {
            heading,
            ..racer.body
        };
        door_in_reach(map, &body).is_some_and(|door| self.is_on_route(door) && is_in_the_way(door))
    }
}

/// The heading that leads to a target. On ice or with boost a racer drifts wide of it, so the
/// sideways part of their velocity is subtracted twice: once to cancel it, and once to steer back.
fn steer(map: &Map, racer: &Racer, to_target: Point) -> Heading {
    let Body {
        velocity, boost, ..
    } = racer.body;
    let surface = racer.surface(map);
    if boost == 0 && surface != Some(Surface::Ice) {
        return Heading::from_vector(to_target);
    }
    let speed = Handling::new(surface, boost).top_speed;
    let wanted = to_target.with_length(speed);
    let along = wanted.scaled((velocity.dot(wanted) / i64::from(speed)) as i32, speed);
    let drift = velocity - along;
    Heading::from_vector(wanted - drift - drift)
}
