//! A [`SymbolGrid`] holds the rows as a rectangle of interned characters, and [`CellLocations`]
//! leads from a cell back to the file.

use std::collections::HashMap;

use super::layout::{GridRow, GridRows};
use super::{DialectFeature, MapLimit, ParseIssueKind, ParseIssues, SourceLocation};
use crate::geometry::Cell;
use crate::map::limits;

pub const TAB_WIDTH: usize = 4;

/// An index into a grid's symbols.
pub type SymbolId = u16;
/// The id of the space, which also pads short rows and fills all that lies beyond the grid.
pub const SPACE: SymbolId = 0;

/// An issue that stops the grid from being read, with its location.
type FatalIssue = (SourceLocation, ParseIssueKind);

/// One of the distinct characters that a grid is drawn with.
pub struct Symbol {
    pub character: char,
    /// How many cells hold it.
    pub count: usize,
    /// The first of those cells, in reading order.
    pub first: Cell,
}

impl Symbol {
    /// A symbol whose cells are not counted.
    pub fn uncounted(character: char) -> Self {
        Self {
            character,
            count: 0,
            first: Cell::default(),
        }
    }
}

/// The grid's characters, before they are given a meaning.
pub struct SymbolGrid {
    pub width: usize,
    pub height: usize,
    /// The symbol in each cell, in reading order.
    pub cells: Vec<SymbolId>,
    /// The space, and then the other symbols in the order in which they first appear.
    pub symbols: Vec<Symbol>,
    pub locations: CellLocations,
}

/// Where in its file each cell of a map was written.
#[derive(Clone, Debug, Default)]
pub struct CellLocations {
    rows: Vec<RowLocation>,
    /// In a grid with every second column blank, the column of the first cell.
    spaced_from: Option<usize>,
    /// Where the file's top-left cell lies, once walls have been added round it.
    origin: Cell,
}

#[derive(Clone, Debug)]
struct RowLocation {
    line: usize,
    /// The column at which each tab starts, counted from 0 with tabs expanded.
    tabs: Vec<u16>,
}

impl CellLocations {
    /// Where the file's top-left cell lies in the map.
    pub fn origin(&self) -> Cell {
        self.origin
    }

    /// The location of a cell, or `None` for a wall that was added outside the file's rows.
    pub fn get(&self, cell: Cell) -> Option<SourceLocation> {
        let x = usize::try_from(cell.x - self.origin.x).ok()?;
        let y = usize::try_from(cell.y - self.origin.y).ok()?;
        let row = self.rows.get(y)?;
        let expanded_column = self.spaced_from.map_or(x, |first| first + 2 * x);
        // No cell lies within a tab, so each tab before it has its full width.
        let tabs_before = row
            .tabs
            .partition_point(|&tab| usize::from(tab) + TAB_WIDTH <= expanded_column);
        let column = expanded_column - (TAB_WIDTH - 1) * tabs_before;
        Some(SourceLocation::at(row.line, column + 1))
    }
}

impl SymbolGrid {
    /// Reads the rows into a rectangle. Fails if there are none, or if they exceed a limit.
    pub fn read(rows: &GridRows, issues: &mut ParseIssues) -> Result<Self, FatalIssue> {
        let spaced_from = detect_spacing(&rows.rows);
        let width = measure_width(&rows.rows, spaced_from.is_some())?;
        let height = rows.rows.len();
        if width == 0 {
            return Err((rows.start(), ParseIssueKind::NoGrid));
        }
        if spaced_from.is_some() {
            issues.add_if_strict(Some(rows.start()), DialectFeature::SpacedGrid);
        }
        let mut grid = Self {
            width,
            height,
            cells: vec![SPACE; width * height],
            symbols: vec![Symbol::uncounted(' ')],
            locations: CellLocations {
                spaced_from,
                ..CellLocations::default()
            },
        };
        let mut ids = SymbolIds {
            ascii: [SPACE; 128],
            others: HashMap::new(),
        };
        for (y, row) in rows.rows.iter().enumerate() {
            let tabs = if spaced_from.is_none() && ids.is_known_ascii(row.text) {
                grid.fill_known_ascii_row(y, row, &ids);
                Vec::new()
            } else {
                grid.fill_row(y, row, &mut ids, issues)?
            };
            grid.locations.rows.push(RowLocation {
                line: row.line,
                tabs,
            });
        }
        Ok(grid)
    }

    /// Fills in any row, and interns its new characters. Returns the columns of its tabs.
    fn fill_row(
        &mut self,
        y: usize,
        row: &GridRow,
        ids: &mut SymbolIds,
        issues: &mut ParseIssues,
    ) -> Result<Vec<u16>, FatalIssue> {
        let is_spaced = self.locations.spaced_from.is_some();
        let mut tabs = Vec::new();
        for (column, character) in non_spaces(row) {
            if character == '\t' {
                if tabs.is_empty() {
                    let location = SourceLocation::at(row.line, column + 1);
                    issues.add(Some(location), ParseIssueKind::Tab);
                }
                // A tab that is too far to the right to fit has no cell after it.
                if let Ok(column) = u16::try_from(column) {
                    tabs.push(column);
                }
                continue;
            }
            let x = if is_spaced { column / 2 } else { column };
            let id = ids.slot(character);
            if *id == SPACE {
                if self.symbols.len() >= limits::MAX_TILES {
                    return Err(past_limit(row, MapLimit::Tiles));
                }
                *id = self.symbols.len() as SymbolId;
                self.symbols.push(Symbol {
                    character,
                    count: 0,
                    first: Cell::new(x as i32, y as i32),
                });
            }
            self.symbols[usize::from(*id)].count += 1;
            self.cells[y * self.width + x] = *id;
        }
        Ok(tabs)
    }

    /// The fast path, for a row of ASCII characters that have all been seen before. It fills a run
    /// of equal characters at a time.
    fn fill_known_ascii_row(&mut self, y: usize, row: &GridRow, ids: &SymbolIds) {
        let mut rest = &mut self.cells[y * self.width..];
        for run in row.text.as_bytes().chunk_by(|left, right| left == right) {
            let id = ids.ascii[usize::from(run[0])];
            let (cells, after) = rest.split_at_mut(run.len());
            rest = after;
            if id != SPACE {
                cells.fill(id);
                self.symbols[usize::from(id)].count += run.len();
            }
        }
    }

    /// The symbols of one row. A row beyond the grid is empty.
    pub fn row(&self, y: i32) -> &[SymbolId] {
        match self.index(Cell::new(0, y)) {
            Some(start) => &self.cells[start..start + self.width],
            None => &[],
        }
    }

    /// The index of a cell in `cells`, if it is on the grid.
    pub fn index(&self, cell: Cell) -> Option<usize> {
        // A negative coordinate wraps to a large one, and fails the same comparison.
        let x = cell.x as usize;
        let y = cell.y as usize;
        (x < self.width && y < self.height).then(|| y * self.width + x)
    }

    /// The id of the symbol in a cell, which is [`SPACE`] beyond the grid.
    pub fn id_at(&self, cell: Cell) -> usize {
        self.index(cell)
            .map_or(SPACE, |index| self.cells[index])
            .into()
    }

    /// Every cell in reading order, with the id of its symbol.
    pub fn iter(&self) -> impl Iterator<Item = (Cell, usize)> {
        let rows = (0..).zip(self.cells.chunks(self.width));
        rows.flat_map(|(y, row)| {
            (0..)
                .zip(row)
                .map(move |(x, &id)| (Cell::new(x, y), usize::from(id)))
        })
    }

    /// Pads the grid with spaces until it holds both corners. Returns how far every cell has moved.
    pub fn grow_to(&mut self, top_left: Cell, bottom_right: Cell) -> Result<Cell, MapLimit> {
        let shift = Cell::new(-top_left.x.min(0), -top_left.y.min(0));
        let width = self.width.max(bottom_right.x as usize + 1) + shift.x as usize;
        let height = self.height.max(bottom_right.y as usize + 1) + shift.y as usize;
        check_size(width, height)?;
        let mut cells = vec![SPACE; width * height];
        let new_rows = cells.chunks_mut(width).skip(shift.y as usize);
        for (new_row, old_row) in new_rows.zip(self.cells.chunks(self.width)) {
            new_row[shift.x as usize..][..old_row.len()].copy_from_slice(old_row);
        }
        for symbol in &mut self.symbols {
            symbol.first = symbol.first.offset(shift.x, shift.y);
        }
        self.width = width;
        self.height = height;
        self.cells = cells;
        self.locations.origin = shift;
        Ok(shift)
    }
}

/// The id of each character seen so far. A new character has the id [`SPACE`].
struct SymbolIds {
    ascii: [SymbolId; 128],
    others: HashMap<char, SymbolId>,
}

impl SymbolIds {
    fn slot(&mut self, character: char) -> &mut SymbolId {
        match self.ascii.get_mut(character as usize) {
            Some(id) => id,
            None => self.others.entry(character).or_insert(SPACE),
        }
    }

    /// Whether `text` has only spaces, and ASCII characters that already have an id.
    fn is_known_ascii(&self, text: &str) -> bool {
        let has_id = |byte| {
            self.ascii
                .get(usize::from(byte))
                .is_some_and(|&id| id != SPACE)
        };
        text.bytes().all(|byte| byte == b' ' || has_id(byte))
    }
}

/// The characters of a row other than spaces, each with its column once tabs are expanded.
fn non_spaces(row: &GridRow) -> impl Iterator<Item = (usize, char)> {
    let with_columns = row.text.chars().scan(0, |next_column, character| {
        let column = *next_column;
        *next_column += if character == '\t' { TAB_WIDTH } else { 1 };
        Some((column, character))
    });
    with_columns.filter(|&(_, character)| character != ' ')
}

/// The columns of a row that hold neither a space nor a tab.
fn cell_columns(row: &GridRow) -> impl Iterator<Item = usize> {
    non_spaces(row)
        .filter(|&(_, character)| character != '\t')
        .map(|(column, _)| column)
}

fn last_cell_column(row: &GridRow) -> Option<usize> {
    // The fast path: each byte is one column.
    if row.text.is_ascii() && !row.text.contains('\t') {
        return row.text.len().checked_sub(1);
    }
    cell_columns(row).last()
}

/// If every second column is blank in every row, as in `1 0 0 1`, the first column that is not.
pub fn detect_spacing(rows: &[GridRow]) -> Option<usize> {
    let mut columns = rows.iter().flat_map(cell_columns);
    let parity = columns.next()? % 2;
    let has_two_cells = |row| cell_columns(row).nth(1).is_some();
    let is_spaced = columns.all(|column| column % 2 == parity) && rows.iter().any(has_two_cells);
    is_spaced.then_some(parity)
}

/// The width of the grid in cells. Fails at the first row that takes the grid past a limit.
fn measure_width(rows: &[GridRow], is_spaced: bool) -> Result<usize, FatalIssue> {
    let columns_per_cell = if is_spaced { 2 } else { 1 };
    let mut width = 0;
    for (y, row) in rows.iter().enumerate() {
        if let Some(column) = last_cell_column(row) {
            width = width.max(column / columns_per_cell + 1);
        }
        check_size(width, y + 1).map_err(|limit| past_limit(row, limit))?;
    }
    Ok(width)
}

pub fn check_size(width: usize, height: usize) -> Result<(), MapLimit> {
    if width.max(height) > limits::MAX_SIDE as usize {
        Err(MapLimit::Side)
    } else if width * height > limits::MAX_CELLS {
        Err(MapLimit::Cells)
    } else {
        Ok(())
    }
}

fn past_limit(row: &GridRow, limit: MapLimit) -> FatalIssue {
    (
        SourceLocation::at(row.line, 1),
        ParseIssueKind::PastLimit(limit),
    )
}
