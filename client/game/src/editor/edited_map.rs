//! An [`EditedMap`] is a document with its history. Changes gather until [`EditedMap::commit`] makes them one
//! step to undo.

use std::collections::VecDeque;

use cubrace_core::cub::{MapDocument, SymbolTable, TileSpec};
use cubrace_core::geometry::Cell;

/// Past this much memory, the oldest steps can no longer be undone.
const MAX_HISTORY_BYTES: usize = 256 << 20;

/// A document, with the meanings of its characters and its undo history. The history holds whole documents,
/// which share their unchanged lines.
pub struct EditedMap {
    document: MapDocument,
    symbols: SymbolTable,
    /// The document as of the last commit.
    committed: MapDocument,
    /// The earlier documents, oldest first, each with the memory that it alone takes.
    undo: VecDeque<(MapDocument, usize)>,
    redo: Vec<MapDocument>,
    /// A counter that rises with every change.
    pub revision: u64,
}

impl EditedMap {
    pub fn new(document: MapDocument) -> Self {
        Self {
            symbols: SymbolTable::of(&document),
            committed: document.clone(),
            document,
            undo: VecDeque::new(),
            redo: Vec::new(),
            revision: 0,
        }
    }

    pub fn document(&self) -> &MapDocument {
        &self.document
    }

    pub fn symbols(&self) -> &SymbolTable {
        &self.symbols
    }

    pub fn spec_at(&self, cell: Cell) -> Option<TileSpec> {
        self.symbols.spec(self.document.get(cell))
    }

    /// Makes any change, and reads the header again.
    pub fn change<T>(&mut self, change: impl FnOnce(&mut MapDocument) -> T) -> T {
        let outcome = change(&mut self.document);
        self.symbols = SymbolTable::of(&self.document);
        self.revision += 1;
        outcome
    }

    /// Puts back a document that has the same header, to draw a shape afresh as it is dragged.
    pub fn restore_grid(&mut self, earlier: &MapDocument) {
        self.document = earlier.clone();
        self.revision += 1;
    }

    /// A character with this meaning. It is declared if the map has none.
    pub fn find_or_declare(&mut self, declaration: &str, preferred: &str) -> char {
        self.symbols
            .find(declaration)
            .unwrap_or_else(|| self.new_symbol(preferred, |_| declaration.into()))
    }

    /// Declares a character that nothing uses yet.
    pub fn new_symbol(
        &mut self,
        preferred: &str,
        declaration: impl FnOnce(char) -> String,
    ) -> char {
        let symbol = self.symbols.spare(preferred);
        self.change(|document| document.declare(symbol, &declaration(symbol)));
        symbol
    }

    /// Writes characters into cells. The start is never painted over, and a new one replaces the old.
    pub fn put(&mut self, cells: impl IntoIterator<Item = (Cell, char)>) {
        let starts = self
            .symbols
            .known()
            .filter(|(_, spec)| matches!(spec, TileSpec::Start(_)));
        let starts: Vec<char> = starts.map(|(symbol, _)| symbol).collect();
        let mut new_start = None;
        let mut over_old_start = Vec::new();
        for (cell, symbol) in cells {
            if starts.contains(&symbol) {
                if new_start.is_none() && self.document.contains(cell) {
                    new_start = Some((cell, symbol));
                }
            } else if starts.contains(&self.document.get(cell)) {
                over_old_start.push((cell, symbol));
            } else {
                self.document.set(cell, symbol);
            }
        }
        if let Some(new_start) = new_start {
            let floor = self.find_or_declare("floor", "");
            let cleared = self
                .document
                .cells_with(&starts)
                .into_iter()
                .map(|cell| (cell, floor));
            for (cell, symbol) in cleared.chain(over_old_start).chain([new_start]) {
                self.document.set(cell, symbol);
            }
        }
        self.revision += 1;
    }

    /// Makes the changes since the last commit one step to undo.
    pub fn commit(&mut self) {
        if self.document == self.committed {
            return;
        }
        self.change(|document| document.remove_unused_declarations(&document.used_symbols()));
        if self.document != self.committed {
            self.redo.clear();
            self.push_undo();
        }
    }

    fn push_undo(&mut self) {
        let before = std::mem::replace(&mut self.committed, self.document.clone());
        let bytes = before.bytes_apart_from(&self.document);
        self.undo.push_back((before, bytes));
        let mut total: usize = self.undo.iter().map(|(_, bytes)| bytes).sum();
        while total > MAX_HISTORY_BYTES && self.undo.len() > 1 {
            total -= self.undo.pop_front().map_or(0, |(_, bytes)| bytes);
        }
    }

    pub fn can_undo(&self) -> bool {
        !self.undo.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.redo.is_empty()
    }

    pub fn undo(&mut self) {
        self.commit();
        if let Some((before, _)) = self.undo.pop_back() {
            self.redo
                .push(std::mem::replace(&mut self.committed, before.clone()));
            self.change(|document| *document = before);
        }
    }

    pub fn redo(&mut self) {
        self.commit();
        if let Some(after) = self.redo.pop() {
            self.change(|document| *document = after);
            self.push_undo();
        }
    }
}
