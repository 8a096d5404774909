//! Small changes to a map's header, which leave the rest of its text as it is.

use super::key::{Dialect, HeaderKey};
use super::read_sections_ignoring_issues;
use super::span::TextSpan;
use crate::geometry::Compass;

/// The text with north swapped for south in its wall keys, and west for east. Every line and column stays
/// where it was. Some authors name a wall by the way that it faces, and not the way that one looks at it.
pub fn with_walls_swapped(text: &str) -> String {
    let dialect = Dialect::detect(text);
    let header_lines = header_length(text);
    let mut swapped = String::with_capacity(text.len());
    for (index, line) in text.split_inclusive('\n').enumerate() {
        if index < header_lines
            && let Some(entry) = dialect.parse_entry(TextSpan::detached(line))
            && let HeaderKey::Wall(side) = entry.key
        {
            let opposite = match side {
                Compass::North => "SO",
                Compass::East => "WE",
                Compass::South => "NO",
                Compass::West => "EA",
            };
            let key = entry.key_span.text;
            swapped += &line.replacen(key, &opposite[..key.len()], 1);
        } else {
            swapped += line;
        }
    }
    swapped
}

/// The text with `lines` added at the end of its header.
pub fn with_header_lines(text: &str, lines: &[String]) -> String {
    let line_end = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let (header, rest) = text.split_at(header_of(text).len());
    let added: String = lines.iter().flat_map(|line| [line, line_end]).collect();
    [header, &added, rest].concat()
}

/// The text up to the end of the header's last line.
pub fn header_of(text: &str) -> &str {
    let lines = text.split_inclusive('\n').take(header_length(text));
    let end: usize = lines.map(str::len).sum();
    &text[..end]
}

/// How many lines come before the grid, without the blank ones just above it.
fn header_length(text: &str) -> usize {
    let sections = read_sections_ignoring_issues(text, &[]);
    let above_grid = (1..sections.rows.start().line).zip(text.lines());
    let written = above_grid.filter(|(_, line)| !line.trim().is_empty());
    written.last().map_or(0, |(number, _)| number)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_wall_keys_are_swapped() {
        let text =
            "NO a.png\r\n  so NO.png\r\nWE./c.png\r\nEA d.png\r\nS e.png\r\n\r\n111\r\n1N1\r\n111";
        let swapped =
            "SO a.png\r\n  NO NO.png\r\nEA./c.png\r\nWE d.png\r\nS e.png\r\n\r\n111\r\n1N1\r\n111";
        assert_eq!(with_walls_swapped(text), swapped);
        assert_eq!(
            with_walls_swapped("N a.png\nS b.png\n111\n"),
            "S a.png\nN b.png\n111\n"
        );
    }

    #[test]
    fn lines_go_under_the_header_with_the_files_own_line_ends() {
        let lines = ["TILE 2 door".to_owned()];
        assert_eq!(
            with_header_lines("F 1,2,3\r\n\r\n111\r\n", &lines),
            "F 1,2,3\r\nTILE 2 door\r\n\r\n111\r\n"
        );
        assert_eq!(with_header_lines("111\n", &lines), "TILE 2 door\n111\n");
    }
}
