//! The parser for the `.cub` map format, in all its dialects.
//!
//! The format comes from cub3D, a project of the 42 schools, whose specification is called "the
//! subject". A file is a header of keys and values, followed by a grid of characters. [`parse`]
//! turns it into a [`ParsedMap`] in three steps:
//!
//! 1. `layout` sorts the lines into header lines, comments and grid rows.
//! 2. `header` turns the header lines into a table of what each character stands for.
//! 3. `assemble` applies the table to the rows, checks the walls and the start, and builds the map.
//!
//! The parser recovers from every error that has a reasonable fallback. The [`ParseMode`] only
//! decides whether that counts as an error or a warning, so one run finds every issue, and knows
//! whether `--lenient` would open the file.

mod assemble;
mod document;
mod grid;
mod header;
mod issue;
mod issue_kind;
mod key;
mod layout;
mod legend;
mod meaning;
mod mentions;
mod paint;
mod quoted;
mod rewrite;
mod sketch;
mod span;
#[cfg(test)]
mod tests;
mod tile_line;
mod tile_table;
mod wiring;
mod writer;

pub use document::{HeaderField, MapDocument, SymbolTable};
pub use grid::CellLocations;
pub use issue::{ParseIssue, ParseIssues, Severity};
pub use issue_kind::{DialectFeature, MapLimit, ParseIssueKind};
pub use meaning::{TileGuess, TileMeaning};
pub use mentions::mentioned_paths;
pub use paint::{ART_PREFIX, ImageRef, ImageRole, colour_of};
pub use quoted::Quoted;
pub use rewrite::{header_of, with_header_lines, with_walls_swapped};
pub use sketch::{corridor, sketch};
pub use span::SourceLocation;
pub use tile_line::TileOverride;
pub use tile_table::TileSpec;
pub use writer::write;

use crate::geometry::Cell;
use crate::map::Map;
use header::Header;
use key::Dialect;
use layout::GridRows;
use tile_table::TileTable;

/// How much the parser accepts. The mode changes which issues are errors, never the map.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ParseMode {
    /// Accepts only what the 42 subject defines.
    Strict,
    /// Accepts every dialect, but nothing broken or ambiguous.
    #[default]
    Normal,
    /// Treats recoverable errors as warnings.
    Lenient,
}

/// The result of [`parse`].
#[derive(Debug)]
pub struct ParsedMap {
    /// The map, or `None` after a fatal issue. Every fallback has been applied, so play it only if
    /// no issue is an error.
    pub map: Option<Map>,
    /// The images that the file names, indexed by `ImageId`. It includes those that no cell shows.
    pub images: Vec<ImageRef>,
    /// The errors and warnings.
    pub issues: ParseIssues,
    /// Where in the file each cell was written.
    pub locations: CellLocations,
    /// The cells that the walls left open to the outside.
    pub leaks: Vec<Cell>,
    /// What the characters that no line declares were taken for.
    pub guesses: Vec<TileGuess>,
    /// Whether the header asks for a tour.
    pub is_tour: bool,
}

impl ParsedMap {
    /// Whether it has errors, and they are all characters that need a meaning.
    pub fn lacks_only_meanings(&self) -> bool {
        let mut errors = self.issues.errors().peekable();
        errors.peek().is_some() && errors.all(|issue| issue.kind.needs_meaning())
    }

    fn without_map(images: Vec<ImageRef>, issues: ParseIssues) -> Self {
        Self {
            map: None,
            images,
            issues,
            locations: CellLocations::default(),
            leaks: Vec::new(),
            guesses: Vec::new(),
            is_tour: false,
        }
    }
}

/// Parses the text of a `.cub` file. `overrides` take precedence over the file's own `TILE` lines.
pub fn parse(text: &str, mode: ParseMode, overrides: &[TileOverride]) -> ParsedMap {
    let mut issues = ParseIssues::new(mode);
    if let Err(kind) = check_has_lines(text) {
        issues.add(Some(SourceLocation::at(1, 1)), kind);
        return ParsedMap::without_map(Vec::new(), issues);
    }
    let mut sections = read_sections(text, overrides, &mut issues);
    let assembled = assemble::assemble(
        &sections.rows,
        &sections.table,
        &mut sections.images,
        &mut issues,
    );
    issues.sort();
    let Some(assembled) = assembled else {
        return ParsedMap::without_map(sections.images.0, issues);
    };
    ParsedMap {
        map: Some(assembled.map),
        images: sections.images.0,
        guesses: assembled.guesses,
        is_tour: sections.table.is_tour,
        issues,
        locations: assembled.locations,
        leaks: assembled.leaks,
    }
}

/// Rejects a file that has no lines to read. Listing each key that it lacks would hide the cause.
fn check_has_lines(text: &str) -> Result<(), ParseIssueKind> {
    let text = text.trim();
    if text.is_empty() {
        return Err(ParseIssueKind::Empty);
    }
    if !text.contains('\n') && text.contains('\r') {
        return Err(ParseIssueKind::BareReturns);
    }
    Ok(())
}

/// A file whose header has been parsed, and whose grid is still text.
struct Sections<'a> {
    table: TileTable,
    images: paint::ImageList,
    rows: GridRows<'a>,
}

fn read_sections_ignoring_issues<'a>(text: &'a str, overrides: &[TileOverride]) -> Sections<'a> {
    read_sections(text, overrides, &mut ParseIssues::new(ParseMode::Lenient))
}

fn read_sections<'a>(
    text: &'a str,
    overrides: &[TileOverride],
    issues: &mut ParseIssues,
) -> Sections<'a> {
    let mut header = Header::new(Dialect::detect(text));
    for tile in overrides {
        header.add_override(tile, issues);
    }
    let rows = layout::split(text, &mut header, issues);
    let (table, images) = header.finish(rows.start(), issues);
    Sections {
        table,
        images,
        rows,
    }
}
