//! Sorts a file's lines into header lines, comments and the grid's [`GridRows`].
//!
//! Nothing in the format marks where the header ends, and a row may hold any character, so each
//! line is classified by heuristics. They aim at the most useful error for a broken file.

use super::header::{Header, HeaderLine};
use super::key::{Dialect, HeaderKey};
use super::span::TextSpan;
use super::{DialectFeature, MapLimit, ParseIssueKind, ParseIssues, SourceLocation, paint};
use crate::map::limits;

/// One line of the grid.
#[derive(Clone, Copy)]
pub struct GridRow<'a> {
    /// The line number in the file.
    pub line: usize,
    /// The text, without trailing spaces.
    pub text: &'a str,
}

impl GridRow<'_> {
    fn is_blank(&self) -> bool {
        self.text.trim().is_empty()
    }
}

/// The lines that make up a file's grid.
pub struct GridRows<'a> {
    /// The rows, from the first that is not blank to the last, or to the first past the limit.
    pub rows: Vec<GridRow<'a>>,
    /// The number of the last line that was read.
    last_line: usize,
}

impl GridRows<'_> {
    /// Where the grid starts, or the last line if there is no grid.
    pub fn start(&self) -> SourceLocation {
        let line = self.rows.first().map_or(self.last_line, |row| row.line);
        SourceLocation::at(line, 1)
    }
}

enum LineKind<'a> {
    Blank,
    Comment,
    Header(HeaderLine<'a>),
    Row,
    /// A row with unknown characters if it is within the grid, and otherwise stray text.
    Ambiguous,
}

/// Passes each header line of `text` to `header`, and returns the rows of the grid.
pub fn split<'a>(text: &'a str, header: &mut Header<'a>, issues: &mut ParseIssues) -> GridRows<'a> {
    let mut rows: Vec<GridRow> = Vec::new();
    // Blank and ambiguous lines join the grid only if a definite row follows them. This counts the
    // rows up to the last definite one.
    let mut confirmed = 0;
    // Whether a blank line has come since that row.
    let mut has_gap = false;
    let mut last_line = 1;
    let mut lines = TextSpan::lines(text).peekable();
    while let Some(span) = lines.next() {
        last_line = span.line.unwrap_or(last_line);
        if last_line - rows.len() > limits::MAX_OTHER_LINES {
            let location = SourceLocation::at(last_line, 1);
            issues.add(
                Some(location),
                ParseIssueKind::PastLimit(MapLimit::OtherLines),
            );
            break;
        }
        let row = GridRow {
            line: last_line,
            text: span.text.trim_end_matches(' '),
        };
        let in_grid = !rows.is_empty();
        let is_definite = match classify(span, header, in_grid) {
            LineKind::Comment => {
                issues.add_if_strict(span.trim().location(), DialectFeature::Comment);
                continue;
            }
            LineKind::Header(line) => {
                if let Some(first_row) = rows.first() {
                    let kind = ParseIssueKind::HeaderAfterGrid(first_row.line);
                    issues.add(span.trim().location(), kind);
                }
                header.add_line(line, issues);
                continue;
            }
            LineKind::Blank if !in_grid || rows.len() > limits::MAX_SIDE as usize => continue,
            LineKind::Blank => {
                has_gap = true;
                false
            }
            LineKind::Ambiguous if in_grid => {
                !has_gap && (row.text.contains(['0', '1']) || looks_like_wall(span))
            }
            LineKind::Ambiguous if is_top_wall(span, lines.peek(), header) => true,
            LineKind::Ambiguous => {
                report_unknown_key(span, issues);
                continue;
            }
            LineKind::Row => true,
        };
        rows.push(row);
        if is_definite {
            confirmed = rows.len();
            has_gap = false;
        }
        if !row.is_blank() && rows.len() > limits::MAX_SIDE as usize + 1 {
            // The grid is too tall, which is reported when it is measured.
            confirmed = rows.len();
            break;
        }
    }
    report_stray_text(&rows[confirmed..], issues);
    rows.truncate(confirmed);
    GridRows { rows, last_line }
}

/// Reports a line above the grid that has no known key. Another program's key, with its value, is only a
/// warning. `N`, `E` and `W` are more likely a slip for a wall's key.
fn report_unknown_key(line: TextSpan, issues: &mut ParseIssues) {
    let (key, value) = line.split_word();
    let is_wall_letter = matches!(key.text, "N" | "E" | "W" | "n" | "e" | "w");
    let is_other_key =
        key.text.starts_with(char::is_alphabetic) && !value.text.is_empty() && !is_wall_letter;
    let kind = if is_other_key && !issues.is_strict() {
        ParseIssueKind::IgnoredKey(key.text.into())
    } else {
        ParseIssueKind::UnknownKey(key.text.into())
    };
    issues.add(key.location(), kind);
}

fn report_stray_text(after_grid: &[GridRow], issues: &mut ParseIssues) {
    for row in after_grid.iter().filter(|row| !row.is_blank()) {
        let location = SourceLocation {
            line: row.line,
            column: 1,
            width: row.text.chars().count(),
        };
        issues.add(Some(location), ParseIssueKind::TextAfterGrid);
    }
}

fn classify<'a>(span: TextSpan<'a>, header: &Header<'a>, in_grid: bool) -> LineKind<'a> {
    let text = span.text.trim();
    let Some(first) = text.chars().next() else {
        return LineKind::Blank;
    };
    let only_cells = text.chars().all(|c| header.is_grid_character(c));
    if let Some(line) = header.recognise(span)
        && is_more_likely_header(&line, only_cells, in_grid)
    {
        return LineKind::Header(line);
    }
    if first == '#' || text.starts_with("//") {
        // A map may draw its walls with `#`. Within the grid, such a row must not vanish as a
        // comment for lack of a `TILE` line.
        let is_declared_row = header.declares(first) && only_cells;
        let is_undeclared_row = || {
            in_grid
                && text.contains(['0', '1'])
                && !text.starts_with("# ")
                && text
                    .chars()
                    .all(|c| c == '#' || header.is_grid_character(c))
        };
        if text.len() > 1 && (is_declared_row || is_undeclared_row()) {
            return LineKind::Row;
        }
        return LineKind::Comment;
    }
    let starts_like_row = matches!(first, '0' | '1') && (in_grid || !looks_like_value(span));
    let has_legend_start = header.dialect == Dialect::Legend && text.contains('@');
    if only_cells || starts_like_row || has_legend_start {
        LineKind::Row
    } else {
        LineKind::Ambiguous
    }
}

/// Whether a line is a path or a colour that has lost its key.
fn looks_like_value(span: TextSpan) -> bool {
    let is_path = span.text.contains('/') && span.text.contains('.');
    is_path || paint::parse_colour(span.trim()).is_ok()
}

/// Whether a line of undeclared characters starts the grid: it must look like a wall, and another
/// row must follow at once.
fn is_top_wall<'a>(span: TextSpan<'a>, next: Option<&TextSpan<'a>>, header: &Header<'a>) -> bool {
    let Some(&next) = next else {
        return false;
    };
    looks_like_wall(span)
        && matches!(
            classify(next, header, false),
            LineKind::Row | LineKind::Ambiguous
        )
}

/// Whether the first word has three digits or three equal characters in a row. No key does, and a
/// grid's outer wall nearly always does.
fn looks_like_wall(span: TextSpan) -> bool {
    let is_run =
        |run: &[u8]| run.iter().all(u8::is_ascii_digit) || run.iter().all(|&byte| byte == run[0]);
    let word = span.first_word().text.as_bytes();
    word.windows(3).any(is_run) && !span.text.contains(['/', ','])
}

/// Decides about a line that parses as a header line but could be a row, as `S 0 1` and `C0001`
/// could. `only_cells` says that all its characters are valid in the grid.
fn is_more_likely_header(line: &HeaderLine, only_cells: bool, in_grid: bool) -> bool {
    let HeaderLine::Keyed(entry) = line else {
        return true;
    };
    if entry.is_unspaced() {
        !only_cells && (!in_grid || entry.value.text.contains([',', '/', '\\']))
    } else {
        !in_grid || !only_cells || entry.key == HeaderKey::Tile
    }
}
