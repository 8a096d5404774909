//! Sorts a file's lines into header, comments and the grid's [`Rows`].

use super::header::{Header, HeaderLine};
use super::key::{Dialect, Key};
use super::span::Span;
use super::{Extension, Faults, Place, Problem};
use crate::map::limits;

#[derive(Clone, Copy)]
pub struct Row<'a> {
    pub line: usize,
    /// Without trailing spaces.
    pub text: &'a str,
}

pub struct Rows<'a> {
    /// From the first that is not blank to the last, or to the first that is past the limit.
    pub rows: Vec<Row<'a>>,
    last_line: usize,
}

impl Rows<'_> {
    /// Where the grid starts, or should have.
    pub fn first_place(&self) -> Place {
        Place::at(self.rows.first().map_or(self.last_line, |row| row.line), 1)
    }
}

enum Line<'a> {
    Blank,
    Comment,
    Header(HeaderLine<'a>),
    Row,
    /// A row with unknown characters if it is within the grid, and otherwise stray text.
    Doubtful,
}

pub fn split<'a>(text: &'a str, header: &mut Header<'a>, faults: &mut Faults) -> Rows<'a> {
    let mut rows: Vec<Row> = Vec::new();
    // How many of the rows are surely part of the grid.
    let mut certain = 0;
    let mut last_line = 1;
    for span in Span::lines(text) {
        last_line = span.line.unwrap_or(last_line);
        let grid_start = rows.first().map(|row| row.line);
        let row = Row { line: last_line, text: span.text.trim_end_matches(' ') };
        let is_certain = match (classify(span, header, grid_start.is_some()), grid_start) {
            (Line::Comment, _) => {
                faults.extension(span.trimmed().place(), Extension::Comment);
                continue;
            }
            (Line::Header(line), _) => {
                if let Some(start) = grid_start {
                    faults.add(span.trimmed().place(), Problem::HeaderAfterGrid(start));
                }
                header.add(line, faults);
                continue;
            }
            (Line::Doubtful, None) => {
                let (word, _) = span.first_word();
                faults.add(word.place(), stray_in_header(word.text, header));
                continue;
            }
            (Line::Blank, None) => continue,
            (Line::Blank, Some(_)) if rows.len() > limits::SIDE as usize => continue,
            (Line::Blank, Some(_)) => false,
            (Line::Doubtful, Some(_)) => certain == rows.len(),
            (Line::Row, _) => true,
        };
        rows.push(row);
        if is_certain {
            certain = rows.len();
        }
        if !row.text.trim().is_empty() && rows.len() > limits::SIDE as usize + 1 {
            certain = rows.len();
            break;
        }
    }
    for stray in rows.drain(certain..).filter(|row| !row.text.trim().is_empty()) {
        let place = Place { width: stray.text.chars().count(), ..Place::at(stray.line, 1) };
        faults.add(Some(place), Problem::TextAfterGrid);
    }
    Rows { rows, last_line }
}

fn classify<'a>(span: Span<'a>, header: &Header<'a>, in_grid: bool) -> Line<'a> {
    let text = span.text.trim();
    let Some(first) = text.chars().next() else { return Line::Blank };
    let only_cells = text.chars().all(|c| header.is_grid_character(c));
    match header.recognise(span) {
        Some(line) if outweighs_row(&line, only_cells, in_grid) => return Line::Header(line),
        _ => {}
    }
    if first == '#' || text.starts_with("//") {
        // A map may draw its walls with `#`.
        let is_drawn = header.declares(first) && only_cells && text.len() > 1;
        return if is_drawn { Line::Row } else { Line::Comment };
    }
    let begins_as_row = matches!(first, '0' | '1') || header.dialect == Dialect::Legend && text.contains('@');
    if only_cells || begins_as_row { Line::Row } else { Line::Doubtful }
}

/// No key has a character three times running, and the top wall of a grid nearly always does.
fn stray_in_header(word: &str, header: &Header) -> Problem {
    let has_a_run = word.as_bytes().windows(3).any(|run| run[0] == run[1] && run[1] == run[2]);
    match word.chars().find(|&c| !header.is_grid_character(c)) {
        Some(symbol) if has_a_run && !word.contains('/') => Problem::RowOfUnknowns(symbol),
        _ => Problem::UnknownKey(word.into()),
    }
}

/// Rows can look like header lines, as `S 0 1` and `C0001` do.
fn outweighs_row(line: &HeaderLine, only_cells: bool, in_grid: bool) -> bool {
    let HeaderLine::Keyed(entry) = line else { return true };
    match (entry.is_glued(), in_grid) {
        (false, false) => true,
        (false, true) => !only_cells || entry.key == Key::Tile,
        (true, false) => !only_cells,
        (true, true) => !only_cells && entry.value.text.contains([',', '/', '\\']),
    }
}
