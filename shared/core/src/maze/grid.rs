//! A [`MazeGrid`] holds the characters of a maze while it is generated.

use super::MazeSize;
use super::area::MazeArea;
use super::theme::is_wall;
use crate::geometry::{Cell, Compass};

/// The start's character until its heading is known.
pub const START: u8 = b'N';

/// The `.cub` character of each cell, in reading order.
pub struct MazeGrid {
    width: usize,
    symbols: Vec<u8>,
}

impl MazeGrid {
    /// A grid of solid wall.
    pub fn new(size: MazeSize) -> Self {
        Self {
            width: size.width as usize,
            symbols: vec![b'1'; size.width as usize * size.height as usize],
        }
    }

    /// The area of all the junctions. A side of even length leaves a thick wall at one edge.
    pub fn area(&self) -> MazeArea {
        let height = self.symbols.len() / self.width;
        MazeArea {
            origin: Cell::new(1, 1),
            columns: (self.width as i32 - 1) / 2,
            rows: (height as i32 - 1) / 2,
        }
    }

    fn index(&self, cell: Cell) -> usize {
        cell.y as usize * self.width + cell.x as usize
    }

    pub fn get(&self, cell: Cell) -> u8 {
        self.symbols[self.index(cell)]
    }

    pub fn set(&mut self, cell: Cell, symbol: u8) {
        let index = self.index(cell);
        self.symbols[index] = symbol;
    }

    /// Whether a cell is anything but a wall.
    pub fn is_open(&self, cell: Cell) -> bool {
        !is_wall(self.get(cell))
    }

    /// The sides on which a passage leaves a junction.
    pub fn exits(&self, junction: Cell) -> impl Iterator<Item = Compass> {
        Compass::ALL
            .into_iter()
            .filter(move |&side| self.is_open(junction.towards(side)))
    }

    pub fn flip_horizontally(&mut self) {
        for row in self.symbols.chunks_mut(self.width) {
            row.reverse();
        }
    }

    pub fn rotate_half_turn(&mut self) {
        self.symbols.reverse();
    }

    /// Turns the start to face its first exit.
    pub fn orient_start(&mut self) {
        let Some(index) = self.symbols.iter().position(|&symbol| symbol == START) else {
            return;
        };
        let start = Cell::new((index % self.width) as i32, (index / self.width) as i32);
        let side = self.exits(start).next().unwrap_or(Compass::North);
        self.set(start, b"NESW"[side as usize]);
    }

    /// Appends the rows to `text`, one on each line.
    pub fn write_rows(&self, text: &mut String) {
        for row in self.symbols.chunks(self.width) {
            text.extend(row.iter().map(|&symbol| char::from(symbol)));
            text.push('\n');
        }
    }
}
