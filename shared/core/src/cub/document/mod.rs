//! A [`MapDocument`] is a `.cub` file that is being edited. It holds the text, and not the parsed map, so
//! whatever is not edited keeps its bytes: comments, order, spelling, encoding and line ends.
//!
//! A copy shares its lines with the original, so copies are cheap enough to keep for undo.

mod header_edits;
mod lines;
mod symbols;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;
use std::sync::Arc;

pub use header_edits::HeaderField;
pub use symbols::SymbolTable;

use super::{MapLimit, grid, read_sections_ignoring_issues};
use crate::geometry::{Cell, Compass};
use lines::{DocumentLine, FileEncoding};

/// The text of a `.cub` file, with access to its grid by cell.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MapDocument {
    encoding: FileEncoding,
    lines: Vec<Arc<DocumentLine>>,
    /// The index in `lines` of each row of the grid.
    rows: Vec<usize>,
    /// The width in cells. Every row may be shorter.
    width: usize,
    /// In a grid with every second column blank, the column of the first cell.
    spaced_from: Option<usize>,
}

impl MapDocument {
    /// Opens a file, however broken. It fails only if the file is past a limit.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, MapLimit> {
        let text = crate::text::decode(bytes);
        let sections = read_sections_ignoring_issues(&text, &[]);
        let rows = &sections.rows.rows;
        if text.lines().count() > rows.len() + crate::map::limits::MAX_OTHER_LINES {
            return Err(MapLimit::OtherLines);
        }
        let spaced_from = grid::detect_spacing(rows);
        let (encoding, mut lines) = lines::split(bytes);
        let mut width = 0;
        for row in rows {
            let line = &mut lines[row.line - 1];
            line.is_row = true;
            let length = line
                .columns()
                .iter()
                .rposition(|&symbol| symbol != ' ')
                .map_or(0, |last| last + 1);
            width = width.max(if spaced_from.is_some() {
                length.div_ceil(2)
            } else {
                length
            });
        }
        grid::check_size(width, rows.len())?;
        let mut document = Self {
            encoding,
            lines: lines.into_iter().map(Arc::new).collect(),
            rows: Vec::new(),
            width,
            spaced_from,
        };
        document.index_rows();
        Ok(document)
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        lines::join(self.encoding, &self.lines)
    }

    pub fn width(&self) -> i32 {
        self.width as i32
    }

    pub fn height(&self) -> i32 {
        self.rows.len() as i32
    }

    pub fn contains(&self, cell: Cell) -> bool {
        (0..self.width()).contains(&cell.x) && (0..self.height()).contains(&cell.y)
    }

    /// The row of the grid that a line of the file is, counting lines from 1.
    pub fn row_of_line(&self, number: usize) -> Option<i32> {
        self.rows
            .binary_search(&number.checked_sub(1)?)
            .ok()
            .map(|row| row as i32)
    }

    /// The cell at a line and a column of the file, both counted from 1.
    pub fn cell_at(&self, line: usize, column: usize) -> Option<Cell> {
        let y = self.row_of_line(line)?;
        let tabs = self.lines[line - 1]
            .text()
            .chars()
            .take(column - 1)
            .filter(|&symbol| symbol == '\t')
            .count();
        Some(Cell::new(
            ((column - 1 + tabs * (grid::TAB_WIDTH - 1)) / self.columns_per_cell()) as i32,
            y,
        ))
    }

    fn columns_per_cell(&self) -> usize {
        1 + usize::from(self.spaced_from.is_some())
    }

    fn column_of(&self, x: usize) -> usize {
        self.spaced_from.unwrap_or(0) + x * self.columns_per_cell()
    }

    /// The character in a cell, which is a space beyond the grid.
    #[inline]
    pub fn get(&self, cell: Cell) -> char {
        if !self.contains(cell) {
            return ' ';
        }
        let columns = self.lines[self.rows[cell.y as usize]].columns();
        columns
            .get(self.column_of(cell.x as usize))
            .copied()
            .unwrap_or(' ')
    }

    /// Writes a character in a cell. It does nothing beyond the grid.
    pub fn set(&mut self, cell: Cell, symbol: char) {
        if !self.contains(cell) || self.get(cell) == symbol {
            return;
        }
        let column = self.column_of(cell.x as usize);
        let columns = Arc::make_mut(&mut self.lines[self.rows[cell.y as usize]]).columns_mut();
        let was_last = column + 1 == columns.len();
        columns.resize(columns.len().max(column + 1), ' ');
        columns[column] = symbol;
        // Erasing a row's last cell leaves no trailing spaces.
        if was_last {
            while columns.last() == Some(&' ') {
                columns.pop();
            }
        }
    }

    /// The cells that hold any of `symbols`, in reading order.
    pub fn cells_with(&self, symbols: &[char]) -> Vec<Cell> {
        let mut cells = Vec::new();
        for (y, row) in (0..).zip(self.row_columns()) {
            let found = row
                .iter()
                .enumerate()
                .filter(|(_, symbol)| symbols.contains(symbol));
            cells.extend(
                found.map(|(column, _)| Cell::new((column / self.columns_per_cell()) as i32, y)),
            );
        }
        cells
    }

    /// Every character in the grid.
    pub fn used_symbols(&self) -> BTreeSet<char> {
        let mut has_ascii = [false; 128];
        let mut used = BTreeSet::new();
        for &symbol in self.row_columns().flatten() {
            if let Some(is_used) = has_ascii.get_mut(symbol as usize) {
                *is_used = true;
            } else {
                used.insert(symbol);
            }
        }
        used.extend(('\0'..='\x7f').filter(|&symbol| has_ascii[symbol as usize]));
        used
    }

    fn row_columns(&self) -> impl Iterator<Item = &[char]> {
        self.rows.iter().map(|&index| self.lines[index].columns())
    }

    /// Adds so many empty rows or columns on one side or, if `change` is negative, cuts them off.
    pub fn resize(&mut self, side: Compass, change: i32) -> Result<(), MapLimit> {
        let is_vertical = matches!(side, Compass::North | Compass::South);
        let length = if is_vertical {
            self.height()
        } else {
            self.width()
        };
        let change = change.max(1 - length.max(1));
        let new_length = (length + change) as usize;
        if is_vertical {
            grid::check_size(self.width, new_length)?;
            self.resize_rows(side == Compass::North, change);
        } else {
            grid::check_size(new_length, self.rows.len())?;
            self.resize_columns(side == Compass::West, change);
            self.width = new_length;
        }
        Ok(())
    }

    fn resize_rows(&mut self, is_top: bool, change: i32) {
        for _ in 0..change.abs() {
            let edge = if is_top {
                self.rows.first()
            } else {
                self.rows.last()
            };
            match edge.copied() {
                Some(index) if change < 0 => self.remove_line(index + 1),
                Some(index) => {
                    self.insert_line(index + usize::from(!is_top), DocumentLine::added("", true))
                }
                None => self.insert_line(self.lines.len(), DocumentLine::added("", true)),
            }
        }
    }

    fn resize_columns(&mut self, is_left: bool, change: i32) {
        let count = change.unsigned_abs() as usize * self.columns_per_cell();
        let kept = (self.width as i32 + change) as usize * self.columns_per_cell();
        for &index in &self.rows {
            let length = self.lines[index].columns().len();
            if length == 0 || change == 0 || (!is_left && (change > 0 || length <= kept)) {
                continue;
            }
            let columns = Arc::make_mut(&mut self.lines[index]).columns_mut();
            if !is_left {
                columns.truncate(kept);
            } else if change > 0 {
                columns.splice(0..0, std::iter::repeat_n(' ', count));
            } else {
                columns.drain(..count.min(length));
            }
        }
    }

    /// Inserts a line that ends as the file's first does. A file with no final line end stays so.
    fn insert_line(&mut self, index: usize, mut line: DocumentLine) {
        let is_crlf = self
            .lines
            .first()
            .is_some_and(|first| first.end.starts_with('\r'));
        line.end = if is_crlf { "\r\n" } else { "\n" }.into();
        if let Some(previous) = index.checked_sub(1).map(|index| &mut self.lines[index])
            && !previous.end.ends_with('\n')
        {
            std::mem::swap(&mut Arc::make_mut(previous).end, &mut line.end);
        }
        self.lines.insert(index, Arc::new(line));
        self.index_rows();
    }

    /// Removes a line, counted from 1.
    pub fn remove_line(&mut self, number: usize) {
        if (1..=self.lines.len()).contains(&number) {
            self.lines.remove(number - 1);
            self.index_rows();
        }
    }

    fn index_rows(&mut self) {
        self.rows = (0..self.lines.len())
            .filter(|&index| self.lines[index].is_row)
            .collect();
    }

    /// Roughly the memory that it takes besides what it shares with `other`.
    pub fn bytes_apart_from(&self, other: &Self) -> usize {
        let shared: BTreeSet<_> = other.lines.iter().map(Arc::as_ptr).collect();
        let own = self
            .lines
            .iter()
            .filter(|line| !shared.contains(&Arc::as_ptr(line)));
        2 * size_of_val(&self.lines[..])
            + own.map(|line| size_of_val(line.columns())).sum::<usize>()
    }
}
