//! Changes to a document's header. A line that is there keeps its key as it was spelt, and its indent.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use super::MapDocument;
use super::lines::DocumentLine;
use crate::cub::key::{Dialect, HeaderKey};
use crate::cub::span::TextSpan;
use crate::geometry::Compass;

/// Something that the header says about the whole map.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum HeaderField {
    Name,
    Wall(Compass),
    Floor,
    Ceiling,
    Sky,
    Ambient,
    Fog,
}

impl HeaderField {
    /// The keys that set it, of which the first overrides the rest and the last takes any value.
    fn keys(self) -> Vec<HeaderKey> {
        match self {
            Self::Name => vec![HeaderKey::Name],
            Self::Wall(side) => vec![HeaderKey::Wall(side)],
            Self::Floor => vec![HeaderKey::FloorImage, HeaderKey::Floor],
            Self::Ceiling => vec![HeaderKey::CeilingImage, HeaderKey::Ceiling],
            Self::Sky => vec![HeaderKey::Sky],
            Self::Ambient => vec![HeaderKey::Ambient],
            Self::Fog => vec![HeaderKey::Fog],
        }
    }
}

/// A header line of a document.
struct KeyedLine {
    index: usize,
    key: HeaderKey,
    text: String,
    /// The bytes of `text` that are the value.
    value: Range<usize>,
}

impl KeyedLine {
    fn value(&self) -> &str {
        &self.text[self.value.clone()]
    }

    /// The character that it declares, if it is a `TILE` line.
    fn symbol(&self) -> Option<char> {
        if self.key != HeaderKey::Tile {
            return None;
        }
        TextSpan::detached(self.value()).first_word().as_char()
    }
}

impl MapDocument {
    /// The text without the grid's rows, but for any with an `@`, by which a legend is recognised.
    pub(super) fn header_text(&self) -> String {
        let is_kept = |line: &&Arc<DocumentLine>| !line.is_row || line.columns().contains(&'@');
        self.lines
            .iter()
            .filter(is_kept)
            .map(|line| line.text() + "\n")
            .collect()
    }

    fn dialect(&self) -> Dialect {
        Dialect::detect(&self.header_text())
    }

    fn keyed_lines(&self) -> Vec<KeyedLine> {
        let dialect = self.dialect();
        let keyed = |(index, line): (usize, &Arc<DocumentLine>)| {
            let text = line.text().into_owned();
            let entry = dialect.parse_entry(TextSpan::detached(&text))?;
            let end = text.trim_end().len();
            Some(KeyedLine {
                index,
                key: entry.key,
                value: end - entry.value.text.len()..end,
                text,
            })
        };
        self.lines
            .iter()
            .enumerate()
            .filter(|(_, line)| !line.is_row)
            .filter_map(keyed)
            .collect()
    }

    /// Whether the dialect has a key for `field`. A legend declares each wall and floor by itself.
    pub fn has_field(&self, field: HeaderField) -> bool {
        self.dialect() != Dialect::Legend
            || !matches!(
                field,
                HeaderField::Wall(_) | HeaderField::Floor | HeaderField::Ceiling
            )
    }

    /// The field's value as it is written, if the header gives one.
    pub fn field(&self, field: HeaderField) -> Option<String> {
        let lines = self.keyed_lines();
        let line = field
            .keys()
            .into_iter()
            .find_map(|key| lines.iter().find(|line| line.key == key))?;
        Some(line.value().to_owned())
    }

    /// Sets a field. With no value, its lines are removed.
    pub fn set_field(&mut self, field: HeaderField, value: Option<&str>) {
        let keys = field.keys();
        let main_key = keys[keys.len() - 1];
        let mut is_set = false;
        for line in self
            .keyed_lines()
            .into_iter()
            .rev()
            .filter(|line| keys.contains(&line.key))
        {
            match value {
                Some(value) if line.key == main_key => {
                    self.replace_value(&line, value);
                    is_set = true;
                }
                _ => self.remove_line(line.index + 1),
            }
        }
        if let Some(value) = value
            && !is_set
        {
            self.add_header_line(&format!("{} {value}", self.dialect().name_of(main_key)));
        }
    }

    /// What the `TILE` line of `symbol` says after the character. None if it has no such line.
    pub fn declaration(&self, symbol: char) -> Option<String> {
        let lines = self.keyed_lines();
        let line = lines.iter().find(|line| line.symbol() == Some(symbol))?;
        let (_, declaration) = TextSpan::detached(line.value()).split_word();
        Some(declaration.text.to_owned())
    }

    /// Gives `symbol` this meaning, in a new `TILE` line or in the one that it has.
    pub fn declare(&mut self, symbol: char, declaration: &str) {
        let value = format!("{symbol} {declaration}");
        match self
            .keyed_lines()
            .into_iter()
            .find(|line| line.symbol() == Some(symbol))
        {
            Some(line) => self.replace_value(&line, &value),
            None => self.add_header_line(&format!("TILE {value}")),
        }
    }

    /// Adds the `TILE` lines of `other` whose characters have none here.
    pub fn copy_missing_declarations(&mut self, other: &Self) {
        let declared: BTreeSet<char> = self
            .keyed_lines()
            .iter()
            .filter_map(KeyedLine::symbol)
            .collect();
        for line in other.keyed_lines() {
            if line
                .symbol()
                .is_some_and(|symbol| !declared.contains(&symbol))
            {
                self.add_header_line(&line.text);
            }
        }
    }

    /// Removes each `TILE` line that was added since the file was read, and whose character is not `used`.
    pub fn remove_unused_declarations(&mut self, used: &BTreeSet<char>) {
        for line in self.keyed_lines().into_iter().rev() {
            if self.lines[line.index].is_added
                && line.symbol().is_some_and(|symbol| !used.contains(&symbol))
            {
                self.remove_line(line.index + 1);
            }
        }
    }

    fn replace_value(&mut self, line: &KeyedLine, value: &str) {
        if line.value() == value {
            return;
        }
        let before = &line.text[..line.value.start];
        let gap = if before.ends_with(char::is_whitespace) {
            ""
        } else {
            " "
        };
        Arc::make_mut(&mut self.lines[line.index])
            .set_text(&[before, gap, value, &line.text[line.value.end..]].concat());
    }

    /// Adds a line under the last one that is written above the grid.
    fn add_header_line(&mut self, text: &str) {
        let above_grid = &self.lines[..self.rows.first().copied().unwrap_or(self.lines.len())];
        let last_written = above_grid
            .iter()
            .rposition(|line| !line.text().trim().is_empty());
        self.insert_line(
            last_written.map_or(0, |index| index + 1),
            DocumentLine::added(text, false),
        );
    }
}
