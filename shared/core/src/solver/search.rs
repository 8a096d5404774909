//! Best-first search over the states of a race: a cell, the keys held, and the levers' timers.
//!
//! There are 256 sets of keys and far more orders of levers, so trying them all is too slow. Three
//! facts make that needless when any route will do:
//!
//! - A key never shuts a way. A cell that has been visited with more keys is not visited again with
//!   fewer, and the states with the most keys go first, so most cells are visited once for each
//!   key. If a key was a trap behind a one-way portal, the search carries on from the states
//!   without it.
//! - A racer can wait for levers to run out. So the states with no lever live cover all that can be
//!   reached on foot, and go first.
//! - A lever matters only while some portal leads where the search has not been.

use std::collections::{HashMap, HashSet};

use super::bucket_queue::BucketQueue;
use super::labels::{Label, LabelId, Labels, SearchState, StateId};
use super::layers::{ArrivalKind, Layers};
use super::lever_range::exits_in_range;
use super::query::{FoundPath, SearchBudget, SearchOrder, SearchOutcome, SearchQuery};
use super::terrain::{self, Cost, Direction, PackedCell, Passage, Terrain};
use super::timers::Timers;
use super::{RouteOrigin, RouteStep, StepAction};
use crate::map::{CircuitSet, KeySet, TileKind, limits};

/// A state's place in the queue. The lowest goes first, comparing the fields in order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Priority {
    live_levers: u8,
    missing_keys: u8,
    /// The state's cost, unless it has live levers and the order is greedy.
    distance: u64,
}

/// A state in the queue.
#[derive(Clone, Copy)]
struct QueueEntry {
    cell: PackedCell,
    keys: KeySet,
    source: EntrySource,
}

/// How a queued state was reached.
#[derive(Clone, Copy)]
enum EntrySource {
    /// A step within a layer, which is most of them, and needs no label.
    Step(Direction),
    Label(LabelId),
}

/// One search, from its query to its outcome.
pub struct Search<'a> {
    terrain: &'a Terrain<'a>,
    query: SearchQuery,
    queue: BucketQueue<Priority, QueueEntry>,
    /// The states that have been visited with no lever live.
    pub layers: Layers,
    labels: Labels,
    /// The label of each [`ArrivalKind::Jump`].
    jumps: HashMap<(PackedCell, KeySet), LabelId>,
    /// For each circuit, the exits of its portals that were seen shut, with the keys held there.
    portal_exits: [Vec<(PackedCell, KeySet)>; limits::MAX_CIRCUITS as usize],
    /// For each circuit, [`exits_in_range`], once it has been needed.
    exits_in_range: [Option<HashSet<PackedCell>>; limits::MAX_CIRCUITS as usize],
    /// The circuits that have been live in some state.
    pulled: CircuitSet,
    visits: u64,
}

impl<'a> Search<'a> {
    pub fn new(terrain: &'a Terrain<'a>, query: SearchQuery) -> Self {
        Self {
            terrain,
            query,
            queue: BucketQueue::new(),
            layers: Layers::new(terrain.map.width(), terrain.map.height()),
            labels: Labels::default(),
            jumps: HashMap::new(),
            portal_exits: Default::default(),
            exits_in_range: Default::default(),
            pulled: query.origin.timers.live(),
            visits: 0,
        }
    }

    /// The effort so far, in units of about the time that one visit to a layer takes.
    pub fn work(&self) -> u64 {
        self.visits + self.label_work()
    }

    fn label_work(&self) -> u64 {
        4 * self.labels.count() as u64 + self.labels.comparisons / 8
    }

    /// Whether it has met a key or a lever. If not, both orders are the same.
    pub fn has_met_key_or_lever(&self) -> bool {
        self.pulled != CircuitSet::EMPTY || self.layers.keys() != self.query.origin.keys
    }

    /// Searches until it reaches a goal, runs out of states or goes over its budget.
    pub fn run(&mut self) -> SearchOutcome {
        let RouteOrigin {
            cell, keys, timers, ..
        } = self.query.origin;
        let state = SearchState {
            cell: terrain::pack(cell),
            keys,
            timers,
            cost: 0,
        };
        let origin = Label {
            state,
            parent: None,
            portal: None,
        };
        self.enqueue_with_and_without_timers(origin, keys);

        let mut batch = Vec::new();
        while let Some(priority) = self.queue.pop_into(&mut batch) {
            if priority.live_levers > 0 {
                let levers_may_help = self.prune_portal_exits(priority.live_levers);
                if !levers_may_help {
                    break;
                }
            }
            // Ties go to the top left, so that a map's route and par never vary.
            batch.sort_by_key(|entry| (entry.cell, entry.keys));
            for &entry in &batch {
                let Some((state, id)) = self.visit(entry, priority) else {
                    continue;
                };
                if self.is_target(state.cell) {
                    return SearchOutcome::Found(FoundPath {
                        steps: self.steps_to(id),
                        cost: state.cost,
                    });
                }
                self.expand(&state, id);
            }
            if self.is_over_budget() {
                return SearchOutcome::OverBudget;
            }
        }
        SearchOutcome::Impossible
    }

    fn is_target(&self, cell: PackedCell) -> bool {
        match self.query.flag {
            Some(flag) => cell == terrain::pack(flag),
            None => self.terrain.kind(cell) == TileKind::Goal,
        }
    }

    fn is_over_budget(&self) -> bool {
        let SearchBudget {
            layer_bytes,
            label_work,
            work,
        } = self.query.budget;
        self.layers.size() > layer_bytes || self.label_work() > label_work || self.work() > work
    }

    /// Drops the portal exits that have been visited or are out of range. Returns whether any is
    /// left, which means that a lever may still open a way to somewhere new.
    fn prune_portal_exits(&mut self, live_levers: u8) -> bool {
        for circuit in self.pulled.iter() {
            let index = usize::from(circuit.0);
            let in_range = &mut self.exits_in_range[index];
            // The bound costs as much as trying each lever alone, and knows nothing of timers at
            // the origin.
            if live_levers > 1
                && in_range.is_none()
                && !self.query.origin.timers.live().contains(circuit)
            {
                *in_range = Some(exits_in_range(self.terrain, circuit, self.query.lever_time));
            }
            let is_useless = |&mut (exit, keys): &mut _| {
                self.layers.dominates(exit, keys)
                    || in_range
                        .as_ref()
                        .is_some_and(|exits| !exits.contains(&exit))
            };
            while self.portal_exits[index].pop_if(is_useless).is_some() {}
            if !self.portal_exits[index].is_empty() {
                return true;
            }
        }
        false
    }

    /// Whether a state with no lever live need not be visited. The quickest order has so many
    /// layers that looking in the others would cost more than it saves.
    fn is_covered(&self, cell: PackedCell, keys: KeySet) -> bool {
        match self.query.order {
            SearchOrder::Greedy => self.layers.dominates(cell, keys),
            SearchOrder::Quickest => self.layers.arrival(cell, keys).is_some(),
        }
    }

    /// Marks a state as visited. None if one as good has been.
    fn visit(&mut self, entry: QueueEntry, priority: Priority) -> Option<(SearchState, StateId)> {
        let QueueEntry { cell, keys, source } = entry;
        let state = match source {
            EntrySource::Step(_) => SearchState {
                cell,
                keys,
                timers: Timers::NONE,
                cost: priority.distance,
            },
            EntrySource::Label(label) if self.labels.is_dominated(label) => return None,
            EntrySource::Label(label) => self.labels.get(label).state,
        };
        let arrival = match source {
            EntrySource::Label(label) if state.timers != Timers::NONE => {
                return Some((state, StateId::Label(label)));
            }
            _ if self.is_covered(cell, keys) => return None,
            EntrySource::Step(direction) => ArrivalKind::Step(direction),
            EntrySource::Label(label) => {
                self.jumps.insert((cell, keys), label);
                ArrivalKind::Jump
            }
        };
        self.layers.visit(cell, keys, arrival);
        self.visits += 1;
        if let TileKind::Portal { to, opened_by } = self.terrain.kind(cell) {
            for circuit in opened_by.iter() {
                self.portal_exits[usize::from(circuit.0)].push((terrain::pack(to), keys));
            }
        }
        Some((state, StateId::InLayer(cell, keys)))
    }

    /// Queues the successors of a state.
    fn expand(&mut self, from: &SearchState, id: StateId) {
        let is_in_layer = matches!(id, StateId::InLayer(..));
        for (direction, passage) in (0..).map(Direction).zip(self.terrain.steps_from(from.cell)) {
            match passage {
                Passage::Blocked => {}
                Passage::Plain | Passage::Surface(_) if is_in_layer => {
                    let to = direction.step_from(from.cell);
                    if self.layers.try_queue(to, from.keys, direction) {
                        let time = match passage {
                            Passage::Surface(surface) => direction.time_on(surface),
                            _ => direction.distance(),
                        };
                        self.enqueue_step(from, direction, time);
                    }
                }
                _ => self.enter(from, id, direction),
            }
        }
    }

    /// Queues every state that one step can lead to.
    fn enter(&mut self, from: &SearchState, id: StateId, direction: Direction) {
        let cell = direction.step_from(from.cell);
        let kind = self.terrain.kind(cell);
        let time = self.terrain.time(from.cell, direction);
        let timers = from.timers.after(time);
        let state = SearchState {
            cell,
            keys: from.keys,
            timers,
            cost: from.cost + u64::from(time),
        };
        let label = |state| Label {
            state,
            parent: Some(id),
            portal: None,
        };
        // The timers of a racer who ends the step in `cell` as if it were floor.
        let mut timers_on_foot = timers;
        match kind {
            TileKind::Door(colour) if !self.terrain.map.can_open_door(colour, from.keys) => return,
            TileKind::Key(colour)
                if self.query.wanted_keys.contains(colour) && !from.keys.contains(colour) =>
            {
                let with_key = SearchState {
                    keys: from.keys.with(colour),
                    ..state
                };
                self.enqueue_with_and_without_timers(label(with_key), from.keys);
                return;
            }
            TileKind::Lever(circuit) => {
                self.pulled = self.pulled.with(circuit);
                // Waiting first lets older levers run out, and shut their portals.
                for wait in timers.running().map(|(_, left)| left).chain([0]) {
                    let timers = timers.after(wait).with(circuit, self.query.lever_time);
                    self.enqueue(label(SearchState { timers, ..state }), from.keys);
                }
                timers_on_foot = Timers::NONE;
            }
            TileKind::Portal { to, opened_by } if timers.live().opens_portal(opened_by) => {
                let beyond = SearchState {
                    cell: terrain::pack(to),
                    ..state
                };
                let crossed = Label {
                    portal: Some(cell),
                    ..label(beyond)
                };
                self.enqueue_with_and_without_timers(crossed, from.keys);
                if opened_by == CircuitSet::EMPTY {
                    return;
                }
                // To walk through the portal's cell, a racer must wait for it to shut.
                timers_on_foot = timers.after(timers.time_until_shut(opened_by));
            }
            _ => {}
        }
        let penalty = terrain::penalty(kind, direction);
        if from.timers == Timers::NONE {
            self.enqueue_step(from, direction, time + penalty);
        } else if timers_on_foot != Timers::NONE {
            // A state whose last lever has run out is not queued, because the layers cover it.
            let cost = state.cost + u64::from(penalty);
            self.enqueue(
                label(SearchState {
                    timers: timers_on_foot,
                    cost,
                    ..state
                }),
                from.keys,
            );
        }
    }

    /// Queues a step that stays within its layer.
    #[inline]
    fn enqueue_step(&mut self, from: &SearchState, direction: Direction, cost: Cost) {
        let cell = direction.step_from(from.cell);
        let priority = self.priority(from.keys, from.cost + u64::from(cost));
        self.queue.push(
            priority,
            QueueEntry {
                cell,
                keys: from.keys,
                source: EntrySource::Step(direction),
            },
        );
    }

    /// Queues a state both as it is and after waiting for every lever to run out.
    fn enqueue_with_and_without_timers(&mut self, label: Label, keys_before: KeySet) {
        let mut after_waiting = label;
        after_waiting.state.timers = Timers::NONE;
        self.enqueue(after_waiting, keys_before);
        if label.state.timers != Timers::NONE {
            self.enqueue(label, keys_before);
        }
    }

    /// Queues a labelled state, unless it is dominated. A step onto a key is queued by the keys
    /// held before it, so that the nearest key is taken.
    fn enqueue(&mut self, label: Label, keys_before: KeySet) {
        let SearchState {
            cell,
            keys,
            timers,
            cost,
        } = label.state;
        let is_greedy = self.query.order == SearchOrder::Greedy;
        // A cheaper way to a jump's exit shortens the route in either order.
        let cost_matters = !is_greedy || timers == Timers::NONE;
        if timers == Timers::NONE && self.is_covered(cell, keys) {
            return;
        }
        let Some(id) = self.labels.insert(label, cost_matters) else {
            return;
        };
        let mut priority = self.priority(keys_before, cost);
        if is_greedy && let Some(least_left) = timers.running().map(|(_, left)| left).min() {
            // With the most time left first, one lever's states visit each cell once.
            priority.live_levers = timers.live().count() as u8;
            priority.distance = u64::from(Cost::MAX - least_left);
        }
        self.queue.push(
            priority,
            QueueEntry {
                cell,
                keys,
                source: EntrySource::Label(id),
            },
        );
    }

    fn priority(&self, keys: KeySet, cost: u64) -> Priority {
        let missing_keys = match self.query.order {
            SearchOrder::Greedy => keys.bits().count_zeros() as u8,
            SearchOrder::Quickest => 0,
        };
        Priority {
            live_levers: 0,
            missing_keys,
            distance: cost,
        }
    }

    /// Follows the parents back to the origin.
    fn steps_to(&self, goal: StateId) -> Vec<RouteStep> {
        let mut steps = Vec::new();
        let mut next = Some(goal);
        while let Some(id) = next {
            let label = match id {
                StateId::Label(label) => label,
                StateId::InLayer(cell, keys) => match self.layers.arrival(cell, keys) {
                    Some(ArrivalKind::Step(direction)) => {
                        steps.push(self.step_at(cell));
                        next = Some(StateId::InLayer(direction.opposite().step_from(cell), keys));
                        continue;
                    }
                    _ => self.jumps[&(cell, keys)],
                },
            };
            let Label {
                state,
                parent,
                portal,
            } = *self.labels.get(label);
            steps.push(self.step_at(state.cell));
            steps.extend(portal.map(|portal| RouteStep {
                cell: terrain::unpack(portal),
                action: StepAction::Cross,
            }));
            next = parent;
        }
        steps.reverse();
        steps[0].action = StepAction::Pass;
        steps
    }

    fn step_at(&self, cell: PackedCell) -> RouteStep {
        let action = match self.terrain.kind(cell) {
            TileKind::Key(colour) if self.query.wanted_keys.contains(colour) => StepAction::TakeKey,
            TileKind::Flag(_) if self.is_target(cell) => StepAction::TakeFlag,
            TileKind::Goal if self.is_target(cell) => StepAction::Enter,
            TileKind::Lever(_) => StepAction::Enter,
            _ => StepAction::Pass,
        };
        RouteStep {
            cell: terrain::unpack(cell),
            action,
        }
    }
}
