//! Finds a route in up to three searches: any route, then the quickest if that is cheap to prove,
//! or else one without needless keys. Only the first decides whether there is one.

use super::query::{SearchBudget, SearchOrder, SearchOutcome, SearchQuery};
use super::search::Search;
use super::terrain::{Cost, Terrain};
use super::timers::Timers;
use super::{Route, RouteStep, StepAction};
use crate::geometry::Cell;
use crate::map::{KeySet, Map, TileKind, limits};
use crate::sim::{LEVER_TICKS, Racer, World};

/// The budget for deciding whether there is a route. Keys alone cost at most nine layers of the
/// largest map, unless one-way portals force a choice among them.
const SOLVABILITY_BUDGET: SearchBudget = SearchBudget {
    layer_bytes: 10 * limits::MAX_CELLS,
    label_work: 8_000_000,
    work: u64::MAX,
};
/// The budget for proving a route the quickest: a few hundredths of a second.
const MAX_QUICKEST_WORK: u64 = 600_000;

/// Where a route begins.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RouteOrigin {
    pub(super) cell: Cell,
    pub(super) keys: KeySet,
    /// How many flags have been taken.
    pub(super) flags: u8,
    pub(super) timers: Timers,
}

impl RouteOrigin {
    pub fn start_of(map: &Map) -> Self {
        Self {
            cell: map.start().cell,
            keys: KeySet::EMPTY,
            flags: 0,
            timers: Timers::NONE,
        }
    }

    /// Where a racer is now.
    pub fn of(racer: &Racer, world: &World) -> Self {
        Self {
            cell: racer.body.position.cell(),
            keys: racer.keys,
            flags: racer.flags,
            timers: Timers::of(world),
        }
    }
}

/// Everywhere that a search got to without finding a goal.
pub struct ReachableCells {
    cells: Vec<bool>,
    /// Every key that could be picked up.
    pub keys: KeySet,
    /// False if the search ran out of budget, so that more may be reachable.
    pub is_complete: bool,
}

impl ReachableCells {
    pub fn contains(&self, map: &Map, cell: Cell) -> bool {
        map.index(cell).is_some_and(|index| self.cells[index])
    }
}

/// Finds routes on one map. It ignores fireballs.
pub struct RoutePlanner<'a> {
    terrain: Terrain<'a>,
    /// What a pull sets a lever's timer to. Tests change this and the two budgets.
    pub(super) lever_time: Cost,
    pub(super) budget: SearchBudget,
    pub(super) max_quickest_work: u64,
    /// The effort of all its searches, in units of about one cell visited.
    pub work: u64,
}

impl<'a> RoutePlanner<'a> {
    pub fn new(map: &'a Map) -> Self {
        let lever_time = Timers::lasting(LEVER_TICKS);
        Self {
            terrain: Terrain::new(map),
            lever_time,
            budget: SOLVABILITY_BUDGET,
            max_quickest_work: MAX_QUICKEST_WORK,
            work: 0,
        }
    }

    /// A way from `origin` by the flags that are left to any goal, or else everywhere that can be reached.
    pub fn plan(&mut self, mut origin: RouteOrigin) -> Result<Route, ReachableCells> {
        let map = self.terrain.map;
        if map.flags().is_empty() {
            return self.plan_leg(origin);
        }
        let mut steps = vec![RouteStep {
            cell: origin.cell,
            action: StepAction::Pass,
        }];
        loop {
            for &step in &self.plan_leg(origin)?.steps()[1..] {
                if let TileKind::Key(colour) = map.kind(step.cell) {
                    origin.keys = origin.keys.with(colour);
                }
                steps.push(step);
            }
            let Some(flag) = map.next_flag(origin.flags) else {
                return Ok(steps.into());
            };
            origin = RouteOrigin {
                cell: flag,
                keys: origin.keys,
                flags: origin.flags + 1,
                timers: Timers::NONE,
            };
        }
    }

    /// Everywhere that can be reached from `origin`. None if the search runs out of budget.
    pub fn explore(&mut self, origin: RouteOrigin) -> Option<ReachableCells> {
        // A corner of the grid is never floor, so a search for it covers the whole map.
        let reachable = self.plan_to(origin, Some(Cell::new(0, 0))).err()?;
        reachable.is_complete.then_some(reachable)
    }

    /// A way to the next flag, or with none left to any goal.
    fn plan_leg(&mut self, origin: RouteOrigin) -> Result<Route, ReachableCells> {
        self.plan_to(origin, self.terrain.map.next_flag(origin.flags))
    }

    /// A way to `flag`, or with none to any goal, by the three searches that this module describes.
    fn plan_to(
        &mut self,
        origin: RouteOrigin,
        flag: Option<Cell>,
    ) -> Result<Route, ReachableCells> {
        let map = self.terrain.map;
        let query = SearchQuery {
            origin,
            flag,
            order: SearchOrder::Greedy,
            wanted_keys: door_colours(map.parts().tiles.iter().map(|tile| tile.kind)),
            lever_time: self.lever_time,
            budget: self.budget,
        };
        let mut search = Search::new(&self.terrain, query);
        let outcome = search.run();
        self.work += search.work();
        let SearchOutcome::Found(mut path) = outcome else {
            let is_complete = matches!(outcome, SearchOutcome::Impossible);
            return Err(ReachableCells {
                cells: search.layers.flatten(),
                keys: search.layers.keys(),
                is_complete,
            });
        };
        if !search.has_met_key_or_lever() {
            return Ok(Route::quickest(path.steps));
        }
        let keys_taken = search.layers.keys();
        drop(search);

        // Try to prove a route the quickest, within a small budget.
        let budget = SearchBudget {
            work: self.max_quickest_work,
            ..self.budget
        };
        let quickest = SearchQuery {
            order: SearchOrder::Quickest,
            budget,
            ..query
        };
        if let SearchOutcome::Found(quickest) = self.run(quickest) {
            return Ok(Route::quickest(quickest.steps));
        }
        // Failing that, the greedy route may have fetched keys for doors that it never passes.
        let keys_used = door_colours(path.steps.iter().map(|step| map.kind(step.cell)));
        if !keys_used.is_superset(keys_taken)
            && let SearchOutcome::Found(direct) = self.run(SearchQuery {
                wanted_keys: keys_used,
                ..query
            })
            && direct.cost < path.cost
        {
            path = direct;
        }
        Ok(path.steps.into())
    }

    fn run(&mut self, query: SearchQuery) -> SearchOutcome {
        let mut search = Search::new(&self.terrain, query);
        let outcome = search.run();
        self.work += search.work();
        outcome
    }
}

fn door_colours(kinds: impl Iterator<Item = TileKind>) -> KeySet {
    let mut colours = KeySet::EMPTY;
    for kind in kinds {
        if let TileKind::Door(colour) = kind {
            colours = colours.with(colour);
        }
    }
    colours
}
