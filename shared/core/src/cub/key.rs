//! Header keys: their spellings in each [`Dialect`], and how a line is matched against them.

use std::cmp::Reverse;

use super::span::TextSpan;
use super::{legend, paint};
use crate::geometry::Compass::{self, East, North, South, West};

/// What a header line sets, however its key is spelt.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum HeaderKey {
    Wall(Compass),
    Floor,
    Ceiling,
    FloorImage,
    CeilingImage,
    Door,
    Sprite,
    Resolution,
    Name,
    Author,
    Sky,
    Tile,
    Tour,
    Ambient,
    Fog,
}

type Spellings = &'static [(&'static str, HeaderKey)];

/// The keys of the 42 subject, which every file without a legend must give.
pub const SUBJECT_KEYS: Spellings = &[
    ("NO", HeaderKey::Wall(North)),
    ("SO", HeaderKey::Wall(South)),
    ("WE", HeaderKey::Wall(West)),
    ("EA", HeaderKey::Wall(East)),
    ("F", HeaderKey::Floor),
    ("C", HeaderKey::Ceiling),
];
const SHORT_WALL_KEYS: Spellings = &[
    ("N", HeaderKey::Wall(North)),
    ("S", HeaderKey::Wall(South)),
    ("W", HeaderKey::Wall(West)),
    ("E", HeaderKey::Wall(East)),
];
/// Keys that other cub3D programs have added.
const BONUS_KEYS: Spellings = &[
    ("FT", HeaderKey::FloorImage),
    ("FL", HeaderKey::FloorImage),
    ("FLOOR", HeaderKey::FloorImage),
    ("CT", HeaderKey::CeilingImage),
    ("CE", HeaderKey::CeilingImage),
    ("DO", HeaderKey::Door),
    ("DR", HeaderKey::Door),
    ("D", HeaderKey::Door),
    ("DOOR", HeaderKey::Door),
    ("SP", HeaderKey::Sprite),
    ("S", HeaderKey::Sprite),
    ("R", HeaderKey::Resolution),
];
/// Keys that Cubrace adds.
const CUBRACE_KEYS: Spellings = &[
    ("NAME", HeaderKey::Name),
    ("AUTHOR", HeaderKey::Author),
    ("SKY", HeaderKey::Sky),
    ("SKYBOX", HeaderKey::Sky),
    ("TILE", HeaderKey::Tile),
    ("TOUR", HeaderKey::Tour),
    ("AMBIENT", HeaderKey::Ambient),
    ("FOG", HeaderKey::Fog),
];

impl HeaderKey {
    /// What a required key sets, for the message that it is missing.
    pub(super) fn description(self) -> String {
        match self {
            Self::Wall(side) => format!("the {} wall", side.name()),
            Self::Floor => "the floor".to_owned(),
            _ => "the ceiling".to_owned(),
        }
    }

    /// A value to suggest for a required key.
    pub(super) fn example_value(self) -> String {
        match self {
            Self::Wall(side) => format!("./{}.png", side.name()),
            _ => "90,90,110".to_owned(),
        }
    }
}

/// A family of `.cub` files that share a set of keys.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    /// The keys of the 42 subject, and the common additions to them.
    Standard,
    /// The walls are `N`, `S`, `W` and `E`, so `S` does not mean the sprite.
    ShortWalls,
    /// One-character keys declare every wall, floor and object. See [`legend`].
    Legend,
}

/// A header line, split into its key and value.
#[derive(Clone, Copy)]
pub struct HeaderEntry<'a> {
    pub key: HeaderKey,
    /// The key as it was written.
    pub key_span: TextSpan<'a>,
    pub value: TextSpan<'a>,
    /// The character straight after the key.
    pub after_key: Option<char>,
}

impl HeaderEntry<'_> {
    /// Whether the value follows the key with no space between them, as in `F1,2,3`.
    pub fn is_unspaced(&self) -> bool {
        self.after_key.is_some_and(|c| !c.is_whitespace())
    }
}

impl Dialect {
    /// Works out which dialect a file is written in.
    pub fn detect(text: &str) -> Self {
        if legend::is_used_in(text) {
            return Self::Legend;
        }
        let mut dialect = Self::Standard;
        for line in TextSpan::lines(text) {
            let Some(entry) = Self::ShortWalls.parse_entry(line) else {
                continue;
            };
            let HeaderKey::Wall(side) = entry.key else {
                continue;
            };
            if entry.key_span.text.len() == 2 {
                return Self::Standard;
            }
            // `S` proves nothing, because it is also the standard dialect's key for the sprite.
            if side != South && entry.value.text.contains(['.', '/', '\\', ':']) {
                dialect = Self::ShortWalls;
            }
        }
        dialect
    }

    /// The preferred spelling of `key`.
    pub fn name_of(self, key: HeaderKey) -> &'static str {
        self.spellings()
            .find(|&(_, other)| other == key)
            .map_or("", |(name, _)| name)
    }

    /// Every key of the dialect. Where two keys share a spelling, the first takes precedence.
    fn spellings(self) -> impl Iterator<Item = (&'static str, HeaderKey)> {
        let lists: &[Spellings] = match self {
            Self::Standard => &[SUBJECT_KEYS, BONUS_KEYS, CUBRACE_KEYS],
            Self::ShortWalls => &[SHORT_WALL_KEYS, SUBJECT_KEYS, BONUS_KEYS, CUBRACE_KEYS],
            Self::Legend => &[CUBRACE_KEYS],
        };
        lists.iter().flat_map(|list| list.iter().copied())
    }

    /// Splits a line at the longest key that it starts with, in any letter case.
    pub fn parse_entry(self, line: TextSpan<'_>) -> Option<HeaderEntry<'_>> {
        let line = line.trim();
        if !line.text.starts_with(|c: char| c.is_ascii_alphabetic()) {
            return None;
        }
        let starts_line = |name: &str| {
            let prefix = line.text.get(..name.len());
            prefix.is_some_and(|prefix| prefix.eq_ignore_ascii_case(name))
        };
        // Other programs have keys with these names and other values, which stay unknown keys.
        let takes_value = |name: &str, key| {
            let rest = &line.text[name.len()..];
            !matches!(key, HeaderKey::Ambient | HeaderKey::Fog)
                || (rest.starts_with(char::is_whitespace)
                    && paint::colour_of(rest.trim()).is_some())
        };
        // In a tie `min_by_key` takes the first, where `max_by_key` would take the last.
        let (name, key) = self
            .spellings()
            .filter(|&(name, key)| starts_line(name) && takes_value(name, key))
            .min_by_key(|(name, _)| Reverse(name.len()))?;
        let (key_span, rest) = line.split_at(name.len());
        let entry = HeaderEntry {
            key,
            key_span,
            value: rest.trim(),
            after_key: rest.text.chars().next(),
        };
        if entry.is_unspaced() && !is_plausible_unspaced(&entry, name) {
            return None;
        }
        Some(entry)
    }
}

/// Tells `NO./a.xpm` and `F1,2,3` from longer, unknown keys, such as `NORTH` and `F2`.
fn is_plausible_unspaced(entry: &HeaderEntry, name: &str) -> bool {
    let value = entry.value.text;
    let is_numbers =
        value.starts_with(|c: char| c.is_ascii_digit()) && !value.contains(char::is_alphabetic);
    let is_path = entry.value.first_word().text.contains(['.', '/', '\\']);
    match entry.key {
        HeaderKey::Name | HeaderKey::Author | HeaderKey::Tile | HeaderKey::Tour => false,
        HeaderKey::Floor | HeaderKey::Ceiling | HeaderKey::Resolution if is_numbers => true,

        _ => is_path && (entry.key_span.text == name || !value.starts_with(char::is_alphanumeric)),
    }
}
