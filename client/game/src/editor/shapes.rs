//! The cells that a line, a rectangle or a fill covers, and blocks of cells to copy.

use cubrace_core::cub::MapDocument;
use cubrace_core::geometry::Cell;

/// A rectangle of cells. Both corners are in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CellRect {
    pub first: Cell,
    pub last: Cell,
}

impl CellRect {
    pub fn between(one: Cell, other: Cell) -> Self {
        Self {
            first: Cell::new(one.x.min(other.x), one.y.min(other.y)),
            last: Cell::new(one.x.max(other.x), one.y.max(other.y)),
        }
    }

    pub fn contains(self, cell: Cell) -> bool {
        (self.first.x..=self.last.x).contains(&cell.x)
            && (self.first.y..=self.last.y).contains(&cell.y)
    }

    pub fn cells(self) -> impl Iterator<Item = Cell> {
        (self.first.y..=self.last.y)
            .flat_map(move |y| (self.first.x..=self.last.x).map(move |x| Cell::new(x, y)))
    }

    pub fn outline(self) -> impl Iterator<Item = Cell> {
        let Self { first, last } = self;
        let across =
            (first.x..=last.x).flat_map(move |x| [Cell::new(x, first.y), Cell::new(x, last.y)]);
        across.chain(
            (first.y..=last.y).flat_map(move |y| [Cell::new(first.x, y), Cell::new(last.x, y)]),
        )
    }

    /// The same size, with its top-left corner at `first`.
    pub fn moved_to(self, first: Cell) -> Self {
        Self {
            first,
            last: first.offset(self.last.x - self.first.x, self.last.y - self.first.y),
        }
    }
}

/// A line in which each cell shares a side with the next, so that it neither leaks nor blocks the way.
pub fn line(from: Cell, to: Cell) -> impl Iterator<Item = Cell> {
    from.centre().cells_crossed_to(to.centre())
}

/// The cells that hold the same character as `seed`, and are joined to it by their sides.
///
/// It is a breadth-first flood fill, whose result is also its queue.
pub fn region(document: &MapDocument, seed: Cell) -> Vec<Cell> {
    let symbol = document.get(seed);
    let mut is_seen = vec![false; (document.width() * document.height()) as usize];
    let mut cells = Vec::new();
    let mut visit = |cell: Cell, cells: &mut Vec<Cell>| {
        if !document.contains(cell) || document.get(cell) != symbol {
            return;
        }
        let index = (cell.y * document.width() + cell.x) as usize;
        if !is_seen[index] {
            is_seen[index] = true;
            cells.push(cell);
        }
    };
    visit(seed, &mut cells);
    let mut next = 0;
    while let Some(cell) = cells.get(next) {
        for side in cell.neighbours() {
            visit(side, &mut cells);
        }
        next += 1;
    }
    cells
}

/// The characters of a rectangle of cells.
#[derive(Clone)]
pub struct CellBlock {
    pub area: CellRect,
    symbols: Vec<char>,
}

impl CellBlock {
    pub fn copy(document: &MapDocument, area: CellRect) -> Self {
        Self {
            area,
            symbols: area.cells().map(|cell| document.get(cell)).collect(),
        }
    }

    /// Each of its characters with the cell that it lands in, when its corner is at `first`.
    pub fn placed_at(&self, first: Cell) -> impl Iterator<Item = (Cell, char)> {
        self.area
            .moved_to(first)
            .cells()
            .zip(self.symbols.iter().copied())
    }
}
