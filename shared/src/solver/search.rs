//! Dijkstra's search over places in the race: a cell, the keys held, and the levers still live.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap, HashMap};

use super::{Duty, Route, Step};
use crate::geometry::Cell;
use crate::map::{Aim, Circuit, Circuits, Fire, KeyRing, Kind, Map};
use crate::sim::{CELLS_PER_SECOND, LEVER_TICKS, Racer, World};
use crate::time::TICKS_PER_SECOND;

/// Costs are in tenths of a cell run at top speed.
const STRAIGHT: u32 = 10;
const DIAGONAL: u32 = 14;
const PER_SECOND: u64 = STRAIGHT as u64 * CELLS_PER_SECOND as u64;
const DOOR_WAIT: u32 = 14;
/// A door straight behind another cannot be opened on the approach.
const NEXT_DOOR_WAIT: u32 = 20;
/// Not time but risk: a firepit may launch, and a portal that should be shut may be open.
const HAZARD: u32 = 100;
/// A firepit met head on may have a corridor with no room to dodge, so almost any way round is better.
const HEAD_ON: u32 = 3000;

/// Each set of keys can cost a visit to every cell. Within this many visits every order of keys is
/// tried; past it, only keys that take the search further than it has been.
const KEY_ORDER_BUDGET: usize = 8_000_000;
/// The most levers that a route counts on at once.
const MOST_LIVE_CIRCUITS: u32 = 3;
const MOST_TIMED_VISITS: usize = 4_000_000;

/// What the origin was reached from.
const NOWHERE: u32 = u32::MAX;

/// Where a search begins.
#[derive(Clone, Copy)]
pub struct Origin {
    cell: Cell,
    keys: KeyRing,
    timer: Timer,
}

impl Origin {
    pub fn start_of(map: &Map) -> Self {
        Self { cell: map.start().cell, keys: KeyRing::EMPTY, timer: Timer::default() }
    }

    pub fn of(racer: &Racer, world: &World) -> Self {
        let ticks_left = world.levers.iter().map(|(_, lever)| lever.until.since(world.tick)).min();
        let timer = Timer::new(world.levers.live(), ticks_left.unwrap_or(0));
        Self { cell: racer.body.position.cell(), keys: racer.keys, timer }
    }
}

/// Live circuits, and how far one can run before the first of them dies.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Timer {
    live: Circuits,
    left: u16,
}

impl Timer {
    fn new(live: Circuits, ticks: u64) -> Self {
        Self { live, left: (ticks.min(LEVER_TICKS) * PER_SECOND / TICKS_PER_SECOND) as u16 }
    }

    fn is_running(self) -> bool {
        self.live != Circuits::NONE
    }

    fn after(self, cost: u32) -> Option<Self> {
        let left = if self.is_running() { self.left.checked_sub(cost as u16)? } else { 0 };
        Some(Self { left, ..self })
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Place {
    cost: u32,
    cell: Cell,
    keys: KeyRing,
    timer: Timer,
    /// The entry in the trail that this place was reached from.
    from: u32,
}

/// Everywhere that a search got to without finding a goal.
pub struct Reach {
    /// For each set of keys, a bit for each cell.
    layers: BTreeMap<KeyRing, Vec<u64>>,
    pub gave_up: bool,
}

impl Reach {
    pub fn has(&self, map: &Map, cell: Cell) -> bool {
        map.index(cell).is_some_and(|index| self.layers.values().any(|layer| bit(layer, index)))
    }

    pub fn keys(&self) -> KeyRing {
        self.layers.keys().flat_map(|ring| ring.colours()).fold(KeyRing::EMPTY, KeyRing::with)
    }
}

fn bit(layer: &[u64], index: usize) -> bool {
    layer[index / 64] & 1 << (index % 64) != 0
}

/// The quickest way to any goal. It ignores fireballs.
pub fn search(map: &Map, origin: Origin) -> Result<Route, Reach> {
    let mut search = Search::new(map);
    search.has_layer(origin.keys);
    let Origin { cell, keys, timer } = origin;
    search.offer_with_and_without_timer(Place { cost: 0, cell, keys, timer, from: NOWHERE });
    while let Some(Reverse(place)) = search.frontier.pop() {
        if !search.visit(place) {
            continue;
        }
        let here = search.record(place.cell, place.from);
        if map.kind(place.cell) == Kind::Goal {
            return Ok(search.route_to(here));
        }
        search.expand(Place { from: here, ..place });
    }
    Err(search.reach)
}

struct Search<'a> {
    map: &'a Map,
    /// Keys that open nothing would only multiply the places.
    door_colours: KeyRing,
    frontier: BinaryHeap<Reverse<Place>>,
    reach: Reach,
    /// The most time left with which each place has been visited while levers were live.
    timed: HashMap<(Cell, KeyRing, Circuits), u16>,
    timed_visits: usize,
    /// Cell indices, each with the entry that it was reached from.
    trail: Vec<(u32, u32)>,
    /// Entries that are portals crossed, in order.
    crossings: Vec<u32>,
}

impl<'a> Search<'a> {
    fn new(map: &'a Map) -> Self {
        let door_colours = map.parts().tiles.iter().fold(KeyRing::EMPTY, |ring, tile| match tile.kind {
            Kind::Door(colour) => ring.with(colour),
            _ => ring,
        });
        Self {
            map,
            door_colours,
            frontier: BinaryHeap::new(),
            reach: Reach { layers: BTreeMap::new(), gave_up: false },
            timed: HashMap::new(),
            timed_visits: 0,
            trail: Vec::new(),
            crossings: Vec::new(),
        }
    }

    fn index(&self, cell: Cell) -> usize {
        self.map.index(cell).expect("walls enclose every cell that can be entered")
    }

    /// Whether the search goes on with these keys, making room for them if so.
    fn has_layer(&mut self, keys: KeyRing) -> bool {
        let (layers, cells) = (&mut self.reach.layers, self.map.parts().cells.len());
        let wanted = layers.contains_key(&keys)
            || layers.len() < KEY_ORDER_BUDGET / cells
            || layers.keys().all(|ring| ring.count() < keys.count());
        if wanted {
            layers.entry(keys).or_insert_with(|| vec![0; cells.div_ceil(64)]);
        }
        wanted
    }

    fn is_new(&self, place: Place) -> bool {
        if place.timer.is_running() {
            let best = self.timed.get(&(place.cell, place.keys, place.timer.live));
            best.is_none_or(|&left| left < place.timer.left)
        } else {
            !bit(&self.reach.layers[&place.keys], self.index(place.cell))
        }
    }

    fn visit(&mut self, place: Place) -> bool {
        if !self.is_new(place) {
            return false;
        }
        let index = self.index(place.cell);
        if place.timer.is_running() {
            self.timed_visits += 1;
            self.reach.gave_up = self.timed_visits > MOST_TIMED_VISITS;
            if self.reach.gave_up {
                return false;
            }
            self.timed.insert((place.cell, place.keys, place.timer.live), place.timer.left);
        } else if let Some(layer) = self.reach.layers.get_mut(&place.keys) {
            layer[index / 64] |= 1 << (index % 64);
        }
        true
    }

    fn record(&mut self, cell: Cell, from: u32) -> u32 {
        self.trail.push((self.index(cell) as u32, from));
        self.trail.len() as u32 - 1
    }

    fn offer(&mut self, place: Place) {
        if self.is_new(place) {
            self.frontier.push(Reverse(place));
        }
    }

    /// A racer can always wait for the levers to run out.
    fn offer_with_and_without_timer(&mut self, place: Place) {
        self.offer(place);
        if place.timer.is_running() {
            self.offer(Place { timer: Timer::default(), ..place });
        }
    }

    fn expand(&mut self, place: Place) {
        let sides = place.cell.neighbours();
        let is_roomy = |cell| {
            let kind = self.map.kind(cell);
            !kind.is_obstacle() && !matches!(kind, Kind::Door(_) | Kind::Portal { .. } | Kind::Firepit(_))
        };
        let roomy = sides.map(is_roomy);
        for (turn, side) in sides.into_iter().enumerate() {
            self.enter(place, side, STRAIGHT);
            let next = (turn + 1) % 4;
            let corner = side.offset(sides[next].x - place.cell.x, sides[next].y - place.cell.y);
            if roomy[turn] && roomy[next] && !matches!(self.map.kind(corner), Kind::Door(_)) {
                self.enter(place, corner, DIAGONAL);
            }
        }
    }

    fn enter(&mut self, from: Place, cell: Cell, distance: u32) {
        let kind = self.map.kind(cell);
        let time = match kind {
            Kind::Door(colour) if !self.map.admits(colour, from.keys) => return,
            Kind::Door(_) if matches!(self.map.kind(from.cell), Kind::Door(_)) => distance + NEXT_DOOR_WAIT,
            Kind::Door(_) => distance + DOOR_WAIT,
            _ if kind.is_obstacle() => return,
            _ => distance,
        };
        let Some(timer) = from.timer.after(time) else { return };
        let place = Place { cost: from.cost.saturating_add(time), cell, timer, ..from };
        match kind {
            Kind::Key(colour) if self.door_colours.has(colour) && self.has_layer(place.keys.with(colour)) => {
                self.offer_with_and_without_timer(Place { keys: place.keys.with(colour), ..place });
            }
            Kind::Lever(circuit) => self.pull_lever(place, circuit),
            Kind::Portal { to, opened_by } if timer.live.open(opened_by) => {
                let crossing = self.record(cell, place.from);
                self.crossings.push(crossing);
                self.offer_with_and_without_timer(Place { cell: to, from: crossing, ..place });
            }
            Kind::Firepit(Fire { aim: Aim::Straight(side), harmless: false })
                if cell.towards(side) == from.cell =>
            {
                self.offer(Place { cost: place.cost.saturating_add(HEAD_ON), ..place });
            }
            Kind::Portal { .. } | Kind::Firepit(_) => {
                self.offer(Place { cost: place.cost.saturating_add(HAZARD), ..place });
            }
            _ => self.offer(place),
        }
    }

    fn pull_lever(&mut self, place: Place, circuit: Circuit) {
        let fresh = Timer::new(Circuits::NONE.with(circuit), LEVER_TICKS);
        self.offer_with_and_without_timer(Place { timer: fresh, ..place });
        let live = place.timer.live.with(circuit);
        if live != fresh.live && live.count() <= MOST_LIVE_CIRCUITS {
            self.offer(Place { timer: Timer { live, ..place.timer }, ..place });
        }
    }

    fn route_to(&self, goal: u32) -> Route {
        let width = self.map.width();
        let mut entries: Vec<u32> = std::iter::successors(Some(goal), |&entry| {
            Some(self.trail[entry as usize].1).filter(|&from| from != NOWHERE)
        })
        .collect();
        entries.reverse();
        let step = |(position, entry): (usize, u32)| {
            let index = self.trail[entry as usize].0;
            let cell = Cell::new((index % width) as i32, (index / width) as i32);
            let duty = match self.map.kind(cell) {
                _ if position == 0 => Duty::Pass,
                Kind::Key(colour) if self.door_colours.has(colour) => Duty::TakeKey,
                Kind::Lever(_) | Kind::Goal => Duty::Enter,
                _ if self.crossings.binary_search(&entry).is_ok() => Duty::Cross,
                _ => Duty::Pass,
            };
            Step { cell, duty }
        };
        entries.into_iter().enumerate().map(step).collect::<Vec<_>>().into()
    }
}
