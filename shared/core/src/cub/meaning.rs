//! What a character that no line declares may be taken for.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::paint::ImageList;
use super::span::TextSpan;
use super::tile_table::TileSpec;
use super::{ParseIssues, ParseMode, TileOverride, tile_line};
use crate::geometry::Cell;

/// A kind of tile that needs no image and no other tile. Remembered answers store these names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum TileMeaning {
    Floor,
    /// A sprite that racers walk through.
    Marker,
    /// A sprite that blocks the way.
    Obstacle,
    Wall,
    Door,
    Key,
    Goal,
    Outside,
}

/// What the parser took a character for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TileGuess {
    pub symbol: char,
    pub meaning: TileMeaning,
    /// How many cells hold it.
    pub count: usize,
    /// The first [`Self::MAX_CELLS`] of them, counted from the file's top-left cell.
    pub cells: Vec<Cell>,
    pub touches_outside: bool,
}

impl TileGuess {
    pub const MAX_CELLS: usize = 4096;
}

impl TileMeaning {
    pub const ALL: [Self; 8] = [
        Self::Floor,
        Self::Marker,
        Self::Obstacle,
        Self::Wall,
        Self::Door,
        Self::Key,
        Self::Goal,
        Self::Outside,
    ];

    /// What follows the character in a `TILE` line.
    pub const fn declaration(self) -> &'static str {
        match self {
            Self::Floor => "floor",
            Self::Marker => "sprite art:prop/plant",
            Self::Obstacle => "solid",
            Self::Wall => "wall",
            Self::Door => "door",
            Self::Key => "key",
            Self::Goal => "goal",
            Self::Outside => "nothing",
        }
    }

    /// The `--tile` option that gives `symbol` this meaning.
    pub fn for_symbol(self, symbol: char) -> TileOverride {
        TileOverride(format!("{symbol} {}", self.declaration()))
    }

    pub(super) const fn as_fallback(self) -> &'static str {
        match self {
            Self::Floor => "it is taken for floor",
            Self::Marker => "it is taken for a marker to walk through",
            Self::Obstacle => "it is taken for an obstacle",
            Self::Wall => "it is taken for a wall",
            Self::Door => "it is taken for a door",
            Self::Key => "it is taken for a key",
            Self::Goal => "it is taken for a goal",
            Self::Outside => "it is taken for the outside",
        }
    }

    pub(super) fn to_spec(self, images: &mut ImageList) -> TileSpec {
        let line = self.for_symbol('?');
        let issues = &mut ParseIssues::new(ParseMode::Lenient);
        let (_, spec) = tile_line::parse(TextSpan::detached(&line.0), images, issues)
            .expect("each declaration is well formed");
        spec
    }
}

impl fmt::Display for TileMeaning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Marker => "marker",
            Self::Obstacle => "obstacle",
            Self::Outside => "outside",
            _ => self.declaration(),
        })
    }
}
