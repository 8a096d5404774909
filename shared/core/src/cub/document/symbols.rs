//! What each character means in a document, and which to use for a new kind of tile.

use std::collections::BTreeSet;
use std::mem::discriminant;

use super::MapDocument;
use crate::cub::paint::ImageList;
use crate::cub::span::TextSpan;
use crate::cub::tile_table::{TileSpec, TileTable};
use crate::cub::writer::spare_characters;
use crate::cub::{ImageRef, ParseIssues, ParseMode, read_sections_ignoring_issues, tile_line};

const BUILT_IN_SYMBOLS: &str = " 01NESWDKG@";

/// The meanings of a document's characters. It does not follow later edits.
pub struct SymbolTable {
    table: TileTable,
    images: ImageList,
    used: BTreeSet<char>,
}

impl SymbolTable {
    pub fn of(document: &MapDocument) -> Self {
        let text = document.header_text();
        let sections = read_sections_ignoring_issues(&text, &[]);
        Self {
            table: sections.table,
            images: sections.images,
            used: document.used_symbols(),
        }
    }

    /// The characters that are in the grid.
    pub fn used(&self) -> &BTreeSet<char> {
        &self.used
    }

    /// The images that the header names.
    pub fn images(&self) -> &[ImageRef] {
        &self.images.0
    }

    pub fn spec(&self, symbol: char) -> Option<TileSpec> {
        self.table.lookup(symbol, self.used.contains(&'D'))
    }

    /// Every character that has a meaning, beginning with those in the grid.
    pub fn known(&self) -> impl Iterator<Item = (char, TileSpec)> {
        let declared: BTreeSet<char> = self.table.declared.keys().copied().collect();
        let symbols = self
            .used
            .iter()
            .copied()
            .chain(BUILT_IN_SYMBOLS.chars())
            .chain(declared);
        symbols.filter_map(|symbol| Some((symbol, self.spec(symbol)?)))
    }

    /// A character that means what a `TILE` line with this `declaration` would say.
    pub fn find(&self, declaration: &str) -> Option<char> {
        let line = format!("? {declaration}");
        let images = &mut ImageList(self.images.0.clone());
        let (_, wanted) = tile_line::parse(
            TextSpan::detached(&line),
            images,
            &mut ParseIssues::new(ParseMode::Lenient),
        )
        .ok()?;
        // A legend has no plain wall or floor, and its start must be `@`. Any of the same kind will do.
        let is_loose = matches!(declaration, "wall" | "floor")
            || (self.table.is_legend && declaration.starts_with("start"));
        // A second cell of a portal's exit could take the portal over. A start is never painted twice.
        let mut exits = BTreeSet::new();
        for spec in self.table.declared.values() {
            if let TileSpec::Portal(exit) = spec {
                exits.insert(*exit);
            }
        }
        let reusable = || {
            self.known().filter(|(symbol, spec)| {
                !exits.contains(symbol) || matches!(spec, TileSpec::Start(_) | TileSpec::Portal(_))
            })
        };
        let exact = reusable().find(|(_, spec)| *spec == wanted);
        let alike =
            || reusable().find(|(_, spec)| is_loose && discriminant(spec) == discriminant(&wanted));
        exact.or_else(alike).map(|(symbol, _)| symbol)
    }

    /// A character that nothing uses or refers to: one of `preferred`, if that can be.
    pub fn spare(&self, preferred: &str) -> char {
        let mut referred = BTreeSet::new();
        for spec in self.table.declared.values() {
            match spec {
                TileSpec::Portal(exit) => referred.extend([*exit]),
                TileSpec::Lever(portals) => referred.extend(portals),
                _ => {}
            }
        }
        let is_spare = |symbol: &char| {
            self.spec(*symbol).is_none()
                && !self.used.contains(symbol)
                && !referred.contains(symbol)
                && !self.table.invalid.contains_key(symbol)
        };
        preferred
            .chars()
            .chain(spare_characters())
            .find(is_spare)
            .expect("Unicode has more characters than a map has tiles")
    }
}
