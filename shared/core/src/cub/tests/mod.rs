//! Tests of the parser, and their helpers. An expected issue is written `line:column Kind`.

mod dialects;
mod guesses;
mod issues;
mod light_and_surfaces;
mod properties;

use super::*;
use crate::map::{Paint, TileAppearance, TileKind};

/// Six lines, so that a grid below it starts on the seventh.
const HEADER: &str = "NO n.png\nSO s.png\nWE w.png\nEA e.png\nF 1,2,3\nC 4,5,6\n";
const ROOM: &str = "1111\n1N01\n1111\n";

/// Parses a file that must have no errors or warnings.
fn parse_clean(text: &str) -> ParsedMap {
    let parsed = parse(text, ParseMode::Normal, &[]);
    assert_eq!(parsed.issues.listed, [], "{text}");
    parsed
}

fn map_of(text: &str) -> Map {
    parse_clean(text).map.unwrap()
}

fn errors(text: &str, mode: ParseMode) -> Vec<String> {
    let parsed = parse(text, mode, &[]);
    let describe = |issue: &ParseIssue| {
        let SourceLocation { line, column, .. } = issue.location.unwrap();
        let kind = format!("{:?}", issue.kind);
        let variant = kind.split([' ', '(']).next().unwrap();
        format!("{line}:{column} {variant}")
    };
    parsed.issues.errors().map(describe).collect()
}

impl ParsedMap {
    fn kind(&self, x: i32, y: i32) -> TileKind {
        self.map.as_ref().unwrap().kind(Cell::new(x, y))
    }

    fn appearance(&self, x: i32, y: i32) -> &TileAppearance {
        &self
            .map
            .as_ref()
            .unwrap()
            .tile(Cell::new(x, y))
            .unwrap()
            .appearance
    }

    fn path(&self, paint: Paint) -> &str {
        &self.images[usize::from(paint.image().unwrap().0)].path
    }

    /// The paths of a wall's faces, as seen looking north, east, south and west.
    fn faces(&self, x: i32, y: i32) -> [&str; 4] {
        self.appearance(x, y)
            .faces
            .unwrap()
            .map(|paint| self.path(paint))
    }
}

#[test]
fn a_sketch_needs_no_header_and_keeps_its_shape() {
    let map = sketch(
        "TILE x goal
          111
         1Ex01
          111",
    );
    assert_eq!(
        (map.width(), map.height(), map.start().cell),
        (5, 3, Cell::new(1, 1))
    );
    assert_eq!(map.kind(Cell::new(2, 1)), TileKind::Goal);
}
