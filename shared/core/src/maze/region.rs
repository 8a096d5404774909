//! A [`MazeRegion`] is one themed part of a maze: how it is carved, and where things go in it.
//!
//! The growing tree algorithm carves a spanning tree of the junctions. Rooms are then cleared, and
//! the maze is braided: some dead ends are opened into loops.

use std::collections::VecDeque;

use super::area::{MazeArea, is_junction, next_junction};
use super::grid::MazeGrid;
use super::theme::ThemeSymbols;
use crate::geometry::{Cell, Compass};
use crate::rng::Rng;

/// How often a passage goes straight on when it can. Straights let a racer reach top speed.
const STRAIGHT_PERCENT: usize = 35;
/// How often the tree grows from a random junction. That makes forks, where always growing from the
/// newest makes one long corridor.
const FORK_PERCENT: usize = 12;
/// The dead ends that are opened into a loop, so that there are several routes and a best one.
const LOOP_PERCENT: usize = 25;
/// The remaining dead ends that get an ornament.
const ORNAMENT_PERCENT: usize = 30;
/// The three-way forks that get a landmark.
const LANDMARK_PERCENT: usize = 45;
/// The walls that use the theme's second texture.
const WORN_PERCENT: usize = 14;

const JUNCTIONS_PER_ROOM: usize = 40;
/// Lights stand at one junction in so many, each a knight's move from the next.
const JUNCTIONS_PER_LIGHT: i32 = 5;

/// An area of the maze, and the characters that it is drawn with.
pub struct MazeRegion {
    pub area: MazeArea,
    symbols: ThemeSymbols,
}

impl MazeRegion {
    /// The region at position `index` in the maze's chain.
    pub fn new(index: usize, area: MazeArea) -> Self {
        Self {
            area,
            symbols: ThemeSymbols::for_region(index),
        }
    }

    /// Fills the region and its border with wall. Where two regions meet, the later one's wall
    /// overwrites the earlier one's, and so shows which way to go.
    pub fn fill_with_wall(&self, grid: &mut MazeGrid, rng: &mut Rng) {
        for cell in self.area.cells(1) {
            let wall = if rng.percent_chance(WORN_PERCENT) {
                self.symbols.worn_wall
            } else {
                self.symbols.wall
            };
            grid.set(cell, wall);
        }
    }

    /// Carves the passages and rooms, and decorates them.
    pub fn carve(&self, grid: &mut MazeGrid, rng: &mut Rng) {
        self.carve_spanning_tree(grid, rng);
        for _ in 0..self.area.junction_count() / JUNCTIONS_PER_ROOM {
            self.carve_room(grid, rng);
        }
        for junction in self.area.junctions() {
            self.braid(grid, junction, rng);
        }
        for junction in self.area.junctions() {
            self.decorate(grid, junction, rng);
        }
    }

    /// The growing tree algorithm: take an active junction, carve from it to an unvisited
    /// neighbour, which becomes active too, and retire it when it has no such neighbour left.
    fn carve_spanning_tree(&self, grid: &mut MazeGrid, rng: &mut Rng) {
        let root = self.random_junction(rng);
        grid.set(root, self.symbols.floor);
        // Each active junction, with the direction in which it was entered.
        let mut active = vec![(root, Compass::East)];
        while !active.is_empty() {
            let index = if rng.percent_chance(FORK_PERCENT) {
                rng.below(active.len())
            } else {
                active.len() - 1
            };
            let (junction, straight_on) = active[index];
            let unvisited: Vec<_> = self
                .inner_sides(junction)
                .filter(|&side| !grid.is_open(next_junction(junction, side)))
                .collect();
            let side = if unvisited.contains(&straight_on) && rng.percent_chance(STRAIGHT_PERCENT) {
                Some(straight_on)
            } else {
                rng.choose(&unvisited)
            };
            let Some(side) = side else {
                active.swap_remove(index);
                continue;
            };
            let next = next_junction(junction, side);
            grid.set(junction.towards(side), self.symbols.floor);
            grid.set(next, self.symbols.floor);
            active.push((next, side));
        }
    }

    /// Clears a room of two or three junctions each way, if it fits in the region.
    fn carve_room(&self, grid: &mut MazeGrid, rng: &mut Rng) {
        let wanted = self.random_junction(rng);
        let columns = 2 + rng.below(2) as i32;
        let rows = 2 + rng.below(2) as i32;
        let max_x = self.area.origin.x + 2 * (self.area.columns - columns);
        let max_y = self.area.origin.y + 2 * (self.area.rows - rows);
        let origin = Cell::new(wanted.x.min(max_x), wanted.y.min(max_y));
        if !self.area.contains(origin) {
            return;
        }
        let room = MazeArea {
            origin,
            columns,
            rows,
        };
        for cell in room.cells(0) {
            grid.set(cell, self.symbols.floor);
        }
        // The centrepiece stands between four junctions, where it is in nobody's way.
        let column = rng.below(columns as usize - 1) as i32;
        grid.set(origin.offset(1 + 2 * column, 1), self.symbols.centrepiece);
    }

    /// If `junction` is a dead end, sometimes opens one of its walls to make a loop.
    fn braid(&self, grid: &mut MazeGrid, junction: Cell, rng: &mut Rng) {
        if grid.exits(junction).count() == 1 && rng.percent_chance(LOOP_PERCENT) {
            let walls: Vec<_> = self.inner_walls(grid, junction).collect();
            if let Some(wall) = rng.choose(&walls) {
                grid.set(wall, self.symbols.floor);
            }
        }
    }

    /// Marks places that a racer needs to recognise: dead ends, and the wall that faces a fork.
    fn decorate(&self, grid: &mut MazeGrid, junction: Cell, rng: &mut Rng) {
        let exits = grid.exits(junction).count();
        let wall = self.inner_walls(grid, junction).next();
        if exits == 1 && rng.percent_chance(ORNAMENT_PERCENT) {
            grid.set(junction, self.symbols.ornament);
        } else if exits == 3
            && let Some(wall) = wall
            && rng.percent_chance(LANDMARK_PERCENT)
        {
            grid.set(wall, self.symbols.landmark);
        }
    }

    /// Spreads lights over the junctions that have only plain floor around them. It draws no random
    /// numbers, and leaves the course as it is.
    pub fn add_lights(&self, grid: &mut MazeGrid) {
        for junction in self.area.junctions() {
            let is_floor = |cell| grid.get(cell) == self.symbols.floor;
            if (junction.x + 2 * junction.y) % JUNCTIONS_PER_LIGHT == 0
                && is_floor(junction)
                && grid
                    .exits(junction)
                    .all(|side| is_floor(junction.towards(side)))
            {
                grid.set(junction, self.symbols.light);
            }
        }
    }

    /// Opens the wall to `next` as far from `entry` as can be, between two landmarks. Returns the
    /// doorway and the junction beyond it.
    pub fn carve_doorway(&self, grid: &mut MazeGrid, entry: Cell, next: MazeArea) -> (Cell, Cell) {
        let distances = self.distances_from(grid, entry);
        let mut best = None;
        let mut best_distance = 0;
        for (junction, distance) in self.area.junctions().zip(distances) {
            // The next area always lies to the east or the south.
            for side in [Compass::East, Compass::South] {
                if distance >= best_distance && next.contains(next_junction(junction, side)) {
                    best = Some((junction, side));
                    best_distance = distance;
                }
            }
        }
        let (junction, side) = best.expect("each area of a chain touches the next");

        let doorway = junction.towards(side);
        let (dx, dy) = side.delta();
        grid.set(doorway, self.symbols.floor);
        grid.set(doorway.offset(dy, dx), self.symbols.landmark);
        grid.set(doorway.offset(-dy, -dx), self.symbols.landmark);
        (doorway, next_junction(junction, side))
    }

    /// The junction for a key: as far as can be from both the entry and the doorway.
    pub fn key_position(&self, grid: &MazeGrid, entry: Cell, doorway: Cell) -> Cell {
        let before_doorway = [doorway.offset(-1, 0), doorway.offset(0, -1)];
        let exit = before_doorway.into_iter().find(|&cell| is_junction(cell));
        let from_entry = self.distances_from(grid, entry);
        let from_exit = self.distances_from(grid, exit.unwrap_or(entry));
        self.best_junction(|index| (from_entry[index].min(from_exit[index]), from_entry[index]))
    }

    /// The junction that takes longest to walk to from `entry`.
    pub fn farthest_from(&self, grid: &MazeGrid, entry: Cell) -> Cell {
        let distances = self.distances_from(grid, entry);
        self.best_junction(|index| distances[index])
    }

    /// The junction whose index has the highest score. A tie goes to the last.
    fn best_junction<Score: Ord>(&self, score: impl Fn(usize) -> Score) -> Cell {
        let best = (0..self.area.junction_count()).max_by_key(|&index| score(index));
        self.area.junction(best.unwrap_or(0))
    }

    /// The walking distance from `origin` to each junction, in junctions, by breadth-first search.
    fn distances_from(&self, grid: &MazeGrid, origin: Cell) -> Vec<u32> {
        const UNVISITED: u32 = u32::MAX;
        let mut distances = vec![UNVISITED; self.area.junction_count()];
        let mut queue = VecDeque::from([(origin, 0)]);
        while let Some((junction, distance)) = queue.pop_front() {
            if let Some(index) = self.area.index(junction)
                && distances[index] == UNVISITED
            {
                distances[index] = distance;
                for side in grid.exits(junction) {
                    queue.push_back((next_junction(junction, side), distance + 1));
                }
            }
        }
        distances
    }

    fn random_junction(&self, rng: &mut Rng) -> Cell {
        self.area.junction(rng.below(self.area.junction_count()))
    }

    /// The sides of a junction on which the region has another.
    fn inner_sides(&self, junction: Cell) -> impl Iterator<Item = Compass> {
        Compass::ALL
            .into_iter()
            .filter(move |&side| self.area.contains(next_junction(junction, side)))
    }

    /// The walls between a junction and its neighbours in the region.
    fn inner_walls(&self, grid: &MazeGrid, junction: Cell) -> impl Iterator<Item = Cell> {
        self.inner_sides(junction)
            .map(move |side| junction.towards(side))
            .filter(|&cell| !grid.is_open(cell))
    }
}
