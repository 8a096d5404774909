//! One racer's state, and what a tick does to it.

use std::collections::BTreeSet;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::body::SPEED_TOLERANCE;
use super::{
    Body, FULL_BOOST, Fireball, Input, MAX_SPEED, OneShotAction, RADIUS, RaceEvent, World,
    collision, door_in_reach, fireball,
};
use crate::geometry::{CELL, Cell, Point};
use crate::map::{KeySet, Map, SpawnPoint, Surface, TileKind};
use crate::time::{Millis, seconds};

/// How long fire does no harm after a hit.
const IMMUNE_TICKS: u8 = seconds(1) as u8;
/// How near a key's centre a racer picks it up from the next cell. A key is taken from anywhere in
/// its own cell, but never across a wall.
const PICKUP_DISTANCE: i32 = RADIUS + 2 * CELL / 5;

/// One racer's own state, which no rival can change.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Racer {
    pub body: Body,
    pub keys: KeySet,
    /// How many of a tour's flags they have taken.
    pub flags: u8,
    /// Where a hit sends them: the last checkpoint or flag, or the start.
    pub respawn: SpawnPoint,
    /// Ticks left in which fire does no harm.
    pub immune_ticks: u8,
    /// Their time, once they have reached a goal.
    pub finish_time: Option<Millis>,
    pub extra: RacerExtraState,
}

/// The part of a racer that has no fixed size.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct RacerExtraState {
    /// The keys taken and the checkpoints passed. Shared, because looking ahead copies a racer
    /// often.
    pub collected: Arc<BTreeSet<Cell>>,
    pub fireballs: Vec<Fireball>,
}

impl RacerExtraState {
    fn is_valid_for(&self, map: &Map) -> bool {
        self.collected
            .iter()
            .all(|&cell| map.kind(cell).is_object())
            && self.fireballs.len() <= fireball::MAX_FIREBALLS
            && self
                .fireballs
                .iter()
                .all(|fireball| map.index(fireball.position.cell()).is_some())
    }

    /// Marks a key or a checkpoint as collected, and says whether it is new.
    fn collect(&mut self, cell: Cell) -> bool {
        // Checked first, because `make_mut` may copy the set.
        if self.collected.contains(&cell) {
            return false;
        }
        Arc::make_mut(&mut self.collected).insert(cell)
    }
}

impl Racer {
    pub fn at_start(map: &Map) -> Self {
        Self {
            body: Body::standing(map.start()),
            keys: KeySet::EMPTY,
            flags: 0,
            respawn: map.start(),
            immune_ticks: 0,
            finish_time: None,
            extra: RacerExtraState::default(),
        }
    }

    /// Whether a simulation on `map` could have made this state.
    pub(super) fn is_valid_for(&self, map: &Map) -> bool {
        let is_inside = |cell| !map.kind(cell).is_obstacle();
        let velocity = self.body.velocity;
        let speed = velocity.x.unsigned_abs().max(velocity.y.unsigned_abs());
        is_inside(self.body.position.cell())
            && is_inside(self.respawn.cell)
            && speed <= (MAX_SPEED + SPEED_TOLERANCE) as u32
            && self.body.boost <= FULL_BOOST
            && usize::from(self.flags) <= map.flags().len()
            && self.extra.is_valid_for(map)
    }

    /// How many keys they have picked up, counting each one of the same colour.
    pub fn keys_taken(&self, map: &Map) -> usize {
        self.extra
            .collected
            .iter()
            .filter(|&&cell| matches!(map.kind(cell), TileKind::Key(_)))
            .count()
    }

    /// The boost, ice or mud that they are on.
    pub fn surface(&self, map: &Map) -> Option<Surface> {
        map.kind(self.body.position.cell()).surface()
    }

    /// Moves the racer to the position and heading of `body`, as after the map is edited. It does
    /// nothing if that cell is now an obstacle, a door or a goal.
    pub fn move_to(&mut self, map: &Map, body: Body) {
        let kind = map.kind(body.position.cell());
        if !kind.is_obstacle() && !matches!(kind, TileKind::Door(_) | TileKind::Goal) {
            self.body.heading = body.heading;
            self.teleport_to(map, body.position);
        }
    }

    /// Advances this racer by one tick. The order of the stages is part of the rules.
    pub(super) fn step(
        &mut self,
        map: &Map,
        world: &mut World,
        input: Input,
        on_event: &mut impl FnMut(RaceEvent),
    ) {
        if self.finish_time.is_some() {
            return;
        }
        self.body.accelerate(input, self.surface(map));
        match input.action {
            Some(OneShotAction::Respawn) => {
                self.body = Body::standing(self.respawn);
                on_event(RaceEvent::Respawn);
            }
            Some(action) => self.use_door(map, world, action, on_event),
            None => {}
        }
        let substeps = self.body.substeps();
        let mut midway = None;
        for substep in 0..substeps {
            let from = self.body.position;
            if substep > 0 {
                midway = Some(from);
            }
            self.walk(map, world, substeps);
            let to = self.body.position;
            if to.cell() != from.cell() {
                let thousandths =
                    (1000 * substep as u64 + crossing_point(from, to)) / substeps as u64;
                let time = Millis::from_subtick(world.tick, thousandths);
                self.enter_cell(map, world, time, on_event);
            }
            self.take_keys(map, on_event);
            self.take_flag(map, world, on_event);
            if self.finish_time.is_some() {
                return;
            }
            // A portal ends the tick's movement, so that a racer is always seen in its exit.
            if self.body.position != to {
                break;
            }
        }
        self.step_fireballs(map, world, midway, on_event);
    }

    /// Opens or closes the door in reach, if the racer has its key.
    fn use_door(
        &self,
        map: &Map,
        world: &mut World,
        action: OneShotAction,
        on_event: &mut impl FnMut(RaceEvent),
    ) {
        let Some(cell) = door_in_reach(map, &self.body) else {
            return;
        };
        match map.kind(cell) {
            TileKind::Door(colour) if !map.can_open_door(colour, self.keys) => {
                on_event(RaceEvent::Locked(cell, colour))
            }
            _ if action == OneShotAction::Open => world.doors.open(cell, world.tick),
            _ => world.doors.close(cell, world.tick),
        }
    }

    /// Takes one of the tick's `substeps`, and gains or loses boost by it. A locked door blocks a
    /// racer even while a rival has it open.
    fn walk(&mut self, map: &Map, world: &World, substeps: i32) {
        let from = self.body.position;
        let has_scraped = self
            .body
            .move_and_slide(substeps, |cell| match map.kind(cell) {
                TileKind::Door(colour) if map.can_open_door(colour, self.keys) => {
                    // A door can shut on a racer who is away. It must let them out when they return.
                    !world.doors.is_open(cell, world.tick) && !collision::overlaps(from, cell)
                }
                kind => kind.is_obstacle() || matches!(kind, TileKind::Door(_)),
            });
        if has_scraped {
            self.body.boost = 0;
        } else if self.surface(map) == Some(Surface::Boost) {
            self.body.boost = FULL_BOOST;
        }
    }

    /// Triggers the goal, checkpoint, lever or portal that the racer entered at `time`.
    fn enter_cell(
        &mut self,
        map: &Map,
        world: &mut World,
        time: Millis,
        on_event: &mut impl FnMut(RaceEvent),
    ) {
        let cell = self.body.position.cell();
        match map.kind(cell) {
            TileKind::Goal if map.next_flag(self.flags).is_some() => {}
            TileKind::Goal => {
                self.finish_time = Some(time);
                self.body.velocity = Point::ZERO;
                self.body.boost = 0;
                self.extra.fireballs.clear();
                on_event(RaceEvent::Finish(time));
            }
            TileKind::Checkpoint => {
                self.respawn = SpawnPoint {
                    cell,
                    heading: self.body.heading,
                };
                if self.extra.collect(cell) {
                    on_event(RaceEvent::Checkpoint(cell, time));
                }
            }
            TileKind::Lever(circuit) => world.levers.pull(circuit, cell, world.tick),
            _ => {
                if let Some(exit) = world.portal_exit(map, cell) {
                    self.teleport_to(map, self.body.position + (exit.corner() - cell.corner()));
                    on_event(RaceEvent::Portal(cell));
                }
            }
        }
    }

    /// Puts the racer at `position`, or wholly inside its cell if they would overlap something. The
    /// far side of a portal may have walls, or doors, where the near side had none.
    fn teleport_to(&mut self, map: &Map, position: Point) {
        let is_cramped = collision::cells_around(position).into_iter().any(|beside| {
            let kind = map.kind(beside);
            (kind.is_obstacle() || matches!(kind, TileKind::Door(_)))
                && collision::overlaps(position, beside)
        });
        self.body.position = position;
        if is_cramped {
            let cell = position.cell();
            let margin = Point::new(RADIUS, RADIUS);
            let low = cell.corner() + margin;
            let high = cell.offset(1, 1).corner() - margin;
            self.body.position = Point::new(
                position.x.clamp(low.x, high.x),
                position.y.clamp(low.y, high.y),
            );
        }
    }

    /// The cells from which the racer picks up a key or a flag.
    fn cells_in_reach(&self) -> impl Iterator<Item = Cell> + use<> {
        let position = self.body.position;
        let [own, beside, above, _] = collision::cells_around(position);
        let is_near = move |cell: &Cell| {
            *cell == own || (cell.centre() - position).is_shorter_than(PICKUP_DISTANCE)
        };
        [own, beside, above].into_iter().filter(is_near)
    }

    fn take_keys(&mut self, map: &Map, on_event: &mut impl FnMut(RaceEvent)) {
        for cell in self.cells_in_reach() {
            if let TileKind::Key(colour) = map.kind(cell)
                && self.extra.collect(cell)
            {
                self.keys = self.keys.with(colour);
                on_event(RaceEvent::Key(cell, colour));
            }
        }
    }

    /// Takes the next flag if it is in reach. A flag is also a checkpoint.
    fn take_flag(&mut self, map: &Map, world: &World, on_event: &mut impl FnMut(RaceEvent)) {
        if let Some(cell) = map.next_flag(self.flags)
            && self.cells_in_reach().any(|near| near == cell)
        {
            self.flags += 1;
            self.respawn = SpawnPoint {
                cell,
                heading: self.body.heading,
            };
            on_event(RaceEvent::Checkpoint(
                cell,
                Millis::from_tick(world.tick + 1),
            ));
        }
    }

    /// Launches and moves this racer's fireballs, and respawns the racer if one hits. `midway` is
    /// where they were between two substeps.
    fn step_fireballs(
        &mut self,
        map: &Map,
        world: &World,
        midway: Option<Point>,
        on_event: &mut impl FnMut(RaceEvent),
    ) {
        let position = self.body.position;
        let fireballs = &mut self.extra.fireballs;
        fireball::launch(map, world, position, fireballs);
        fireballs.retain_mut(|fireball| fireball.fly(map, world, position));
        if self.immune_ticks > 0 {
            self.immune_ticks -= 1;
        } else if let Some(index) = fireballs.iter().position(|fireball| {
            fireball.hits(position) || midway.is_some_and(|at| fireball.hits(at))
        }) {
            fireballs.remove(index);
            self.body = Body::standing(self.respawn);
            self.immune_ticks = IMMUNE_TICKS;
            on_event(RaceEvent::Hit(position.cell()));
        }
    }
}

/// How far along a step from `from` it crossed into the cell of `to`, in thousandths.
fn crossing_point(from: Point, to: Point) -> u64 {
    let to_edge = to.cell().closest_point(from) - from;
    let step = to - from;
    let thousandths = |gap: i32, length: i32| {
        u64::from(gap.unsigned_abs()) * 1000 / u64::from(length.unsigned_abs().max(1))
    };
    // The racer is in the cell once they have crossed its edge on both axes.
    thousandths(to_edge.x, step.x).max(thousandths(to_edge.y, step.y))
}
