//! Which [`Key`] a header line starts with, which depends on the file's [`Dialect`].

use super::legend;
use super::span::Span;
use crate::geometry::Compass::{self, East, North, South, West};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Key {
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
}

type Spellings = &'static [(&'static str, Key)];

pub const SUBJECT: Spellings = &[
    ("NO", Key::Wall(North)),
    ("SO", Key::Wall(South)),
    ("WE", Key::Wall(West)),
    ("EA", Key::Wall(East)),
    ("F", Key::Floor),
    ("C", Key::Ceiling),
];
const SHORT_WALLS: Spellings =
    &[("N", Key::Wall(North)), ("S", Key::Wall(South)), ("W", Key::Wall(West)), ("E", Key::Wall(East))];
const BONUS: Spellings = &[
    ("FT", Key::FloorImage),
    ("FL", Key::FloorImage),
    ("CT", Key::CeilingImage),
    ("DO", Key::Door),
    ("DR", Key::Door),
    ("D", Key::Door),
    ("SP", Key::Sprite),
    ("S", Key::Sprite),
    ("R", Key::Resolution),
];
const OURS: Spellings =
    &[("NAME", Key::Name), ("AUTHOR", Key::Author), ("SKY", Key::Sky), ("TILE", Key::Tile)];

impl Key {
    pub(super) fn purpose(self) -> String {
        match self {
            Self::Wall(side) => format!("the {} wall", side.name()),
            Self::Floor => "the floor".to_owned(),
            _ => "the ceiling".to_owned(),
        }
    }

    pub(super) fn example(self) -> String {
        match self {
            Self::Wall(side) => format!("./{}.png", side.name()),
            _ => "90,90,110".to_owned(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    Usual,
    /// The walls are `N`, `S`, `W` and `E`, so `S` is no sprite.
    ShortWalls,
    Legend,
}

/// A header line, taken apart.
#[derive(Clone, Copy)]
pub struct Entry<'a> {
    pub key: Key,
    pub word: Span<'a>,
    pub value: Span<'a>,
    /// What stands straight after the key.
    pub next: Option<char>,
}

impl Entry<'_> {
    pub fn is_glued(&self) -> bool {
        self.next.is_some_and(|c| !c.is_whitespace())
    }
}

impl Dialect {
    pub fn of(text: &str) -> Self {
        if legend::is_used_in(text) {
            return Self::Legend;
        }
        let mut dialect = Self::Usual;
        for entry in Span::lines(text).filter_map(|line| Self::ShortWalls.entry(line)) {
            match (entry.key, entry.word.text.len()) {
                (Key::Wall(_), 2) => return Self::Usual,
                (Key::Wall(North | West | East), _) if entry.value.text.contains(['.', '/', '\\', ':']) => {
                    dialect = Self::ShortWalls;
                }
                _ => {}
            }
        }
        dialect
    }

    pub fn name_of(self, key: Key) -> &'static str {
        self.spellings().find(|spelling| spelling.1 == key).map_or("", |(name, _)| name)
    }

    /// Of two spellings that are alike, the first counts.
    fn spellings(self) -> impl DoubleEndedIterator<Item = (&'static str, Key)> {
        let lists: &[Spellings] = match self {
            Self::Usual => &[SUBJECT, BONUS, OURS],
            Self::ShortWalls => &[SHORT_WALLS, SUBJECT, BONUS, OURS],
            Self::Legend => &[OURS],
        };
        lists.iter().flat_map(|list| list.iter().copied())
    }

    pub fn entry(self, line: Span<'_>) -> Option<Entry<'_>> {
        let line = line.trimmed();
        if !line.text.starts_with(|c: char| c.is_ascii_alphabetic()) {
            return None;
        }
        let starts_line =
            |name: &str| line.text.get(..name.len()).is_some_and(|s| s.eq_ignore_ascii_case(name));
        // Of equals `max_by_key` takes the last, hence `rev`.
        let (name, key) = self
            .spellings()
            .rev()
            .filter(|(name, _)| starts_line(name))
            .max_by_key(|(name, _)| name.len())?;
        let (word, rest) = line.split_at(name.len());
        let entry = Entry { key, word, value: rest.trimmed(), next: rest.text.chars().next() };
        (!entry.is_glued() || is_stuck_to_value(&entry, name)).then_some(entry)
    }
}

/// Tells `NO./a.xpm` and `F1,2,3` from longer keys that we don't know, such as `NORTH` and `F2`.
fn is_stuck_to_value(entry: &Entry, name: &str) -> bool {
    let value = entry.value.text;
    let is_numbers = value.starts_with(|c: char| c.is_ascii_digit()) && !value.contains(char::is_alphabetic);
    let is_path = entry.value.first_word().0.text.contains(['.', '/', '\\']);
    match entry.key {
        Key::Name | Key::Author | Key::Tile => false,
        Key::Floor | Key::Ceiling | Key::Resolution if is_numbers => true,
        _ => is_path && (entry.word.text == name || !value.starts_with(char::is_alphanumeric)),
    }
}
