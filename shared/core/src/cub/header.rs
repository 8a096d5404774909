//! A [`Header`] collects a file's header lines one at a time, and then becomes a [`TileTable`].

use std::collections::HashMap;

use super::key::{Dialect, HeaderEntry, HeaderKey, SUBJECT_KEYS};
use super::legend::{self, LegendHeader, LegendLine};
use super::paint::{self, ImageList, ImageRole};
use super::span::TextSpan;
use super::tile_table::{
    DEFAULT_FLOOR, DEFAULT_WALLS, FloorSpec, InvalidTile, TileSpec, TileTable,
};
use super::{
    DialectFeature, MapLimit, ParseIssueKind, ParseIssues, SourceLocation, TileOverride, tile_line,
};
use crate::geometry::Compass;
use crate::map::{Paint, limits};
use crate::text;

/// What the header lines have said so far.
pub struct Header<'a> {
    pub dialect: Dialect,
    /// The first value given for each key, valid or not.
    values: HashMap<HeaderKey, TextSpan<'a>>,
    /// The values that are valid colours or images.
    paints: HashMap<HeaderKey, Paint>,
    /// The characters declared by `TILE` lines and `--tile` options.
    tiles: HashMap<char, TileSpec>,
    /// The characters whose `TILE` line is malformed.
    invalid_tiles: HashMap<char, InvalidTile>,
    /// Which ASCII characters are in `tiles` or `invalid_tiles`. It saves hashing each cell.
    declared_ascii: [bool; 128],
    /// The line on which the file declares each character.
    tile_lines: HashMap<char, usize>,
    legend: LegendHeader<'a>,
    images: ImageList,
}

/// A line that belongs in a header.
pub enum HeaderLine<'a> {
    Keyed(HeaderEntry<'a>),
    Legend(LegendLine<'a>),
}

impl<'a> Header<'a> {
    pub fn new(dialect: Dialect) -> Self {
        Self {
            dialect,
            values: HashMap::new(),
            paints: HashMap::new(),
            tiles: HashMap::new(),
            invalid_tiles: HashMap::new(),
            declared_ascii: [false; 128],
            tile_lines: HashMap::new(),
            legend: LegendHeader::default(),
            images: ImageList::default(),
        }
    }

    /// Whether a `TILE` line or a `--tile` option names `symbol`, even a malformed one.
    pub fn declares(&self, symbol: char) -> bool {
        match self.declared_ascii.get(symbol as usize) {
            Some(&is_declared) => is_declared,
            None => self.tiles.contains_key(&symbol) || self.invalid_tiles.contains_key(&symbol),
        }
    }

    fn mark_declared(&mut self, symbol: char) {
        if let Some(is_declared) = self.declared_ascii.get_mut(symbol as usize) {
            *is_declared = true;
        }
    }

    /// Whether `c` is expected in a row of the grid.
    pub fn is_grid_character(&self, c: char) -> bool {
        let is_built_in = match self.dialect {
            Dialect::Legend => legend::is_grid_character(c),
            _ => matches!(
                c,
                '0'..='3' | ' ' | '\t' | 'N' | 'S' | 'E' | 'W' | 'D' | 'K' | 'G'
            ),
        };
        is_built_in || self.declares(c)
    }

    /// Splits `line` as a header line of this dialect, if it has the form of one.
    pub fn recognise(&self, line: TextSpan<'a>) -> Option<HeaderLine<'a>> {
        if let Some(entry) = self.dialect.parse_entry(line) {
            Some(HeaderLine::Keyed(entry))
        } else if self.dialect == Dialect::Legend {
            LegendLine::parse(line).map(HeaderLine::Legend)
        } else {
            None
        }
    }

    /// Declares a tile from a `--tile` option. Call it before adding the file's own lines.
    pub fn add_override(&mut self, tile: &TileOverride, issues: &mut ParseIssues) {
        let line = TextSpan::detached(&tile.0);
        if let Ok((symbol, spec)) = tile_line::parse(line, &mut self.images, issues) {
            self.mark_declared(symbol);
            self.tiles.insert(symbol, spec);
        }
    }

    pub fn add_line(&mut self, line: HeaderLine<'a>, issues: &mut ParseIssues) {
        match line {
            HeaderLine::Keyed(entry) => {
                check_encoding(entry.value, issues);
                self.add_entry(entry, issues);
            }
            HeaderLine::Legend(line) => {
                check_encoding(line.value, issues);
                self.legend.add(line, issues);
            }
        }
    }

    fn add_entry(&mut self, entry: HeaderEntry<'a>, issues: &mut ParseIssues) {
        let HeaderEntry {
            key,
            key_span,
            value,
            ..
        } = entry;
        if let Some(feature) = departure_from_subject(&entry) {
            issues.add_if_strict(key_span.location(), feature);
        }
        if key == HeaderKey::Tile {
            self.add_tile(value, issues);
            return;
        }
        if let Some(first) = self.values.get(&key).and_then(|first| first.line) {
            let key = key_span.text.into();
            issues.add(
                key_span.location(),
                ParseIssueKind::RepeatedKey { key, first },
            );
            return;
        }
        self.values.insert(key, value);
        if value.text.is_empty() && key != HeaderKey::Resolution {
            issues.add(
                key_span.location(),
                ParseIssueKind::NoValue(key_span.text.into()),
            );
        } else if let Some(paint) = self.parse_paint(key, value, issues) {
            self.paints.insert(key, paint);
        }
    }

    /// Parses the value of a key that takes a colour or an image, and registers the image.
    fn parse_paint(
        &mut self,
        key: HeaderKey,
        value: TextSpan,
        issues: &mut ParseIssues,
    ) -> Option<Paint> {
        let role = match key {
            HeaderKey::Floor | HeaderKey::Ceiling => {
                if paint::is_path(value.text) {
                    issues.add_if_strict(value.location(), DialectFeature::ImageForColour);
                } else if !value.text.contains(',') {
                    issues.add_if_strict(value.location(), DialectFeature::NoCommas);
                }
                return self.images.parse_paint(value, ImageRole::Floor, issues);
            }
            HeaderKey::Sky => return self.images.parse_paint(value, ImageRole::Sky, issues),
            HeaderKey::Wall(_) | HeaderKey::Door => ImageRole::Wall,
            HeaderKey::FloorImage | HeaderKey::CeilingImage => ImageRole::Floor,
            HeaderKey::Sprite => ImageRole::Sprite,
            HeaderKey::Tour if parse_switch(value.text).is_none() => {
                issues.add(value.location(), ParseIssueKind::NotYesOrNo);
                return None;
            }
            HeaderKey::Resolution
            | HeaderKey::Name
            | HeaderKey::Author
            | HeaderKey::Tile
            | HeaderKey::Tour
            | HeaderKey::Ambient
            | HeaderKey::Fog => {
                return None;
            }
        };
        // The remaining keys take only images.
        if paint::parse_colour(value).is_ok() {
            issues.add(value.location(), ParseIssueKind::ColourForImage);
            return None;
        }
        self.images.add(value, role, issues).map(Paint::Image)
    }

    /// Declares a tile from what follows `TILE`.
    fn add_tile(&mut self, value: TextSpan, issues: &mut ParseIssues) {
        let word = value.first_word();
        if let Some(symbol) = word.as_char()
            && let Some(&first) = self.tile_lines.get(&symbol)
        {
            let key = word.text.into();
            issues.add(word.location(), ParseIssueKind::RepeatedKey { key, first });
            return;
        }
        if self.tiles.len() + self.invalid_tiles.len() >= limits::MAX_TILES {
            issues.add(word.location(), ParseIssueKind::PastLimit(MapLimit::Tiles));
            return;
        }
        match tile_line::parse(value, &mut self.images, issues) {
            Ok((symbol, spec)) => {
                self.mark_declared(symbol);
                if let Some(line) = value.line {
                    self.tile_lines.insert(symbol, line);
                }
                // A `--tile` option for the same character takes precedence.
                self.tiles.entry(symbol).or_insert(spec);
            }
            Err(invalid) => {
                // Guess which character was meant, so that its cells cause no further errors.
                let unquoted = word.text.trim_start_matches(['\'', '"']);
                if let Some(symbol) = unquoted.chars().next().or(word.as_char()) {
                    self.mark_declared(symbol);
                    self.invalid_tiles.insert(symbol, invalid);
                }
            }
        }
    }

    /// Applies the defaults, and returns the tile table and the images. `end` is where the header
    /// ends, and so where a missing key is reported.
    pub fn finish(
        mut self,
        end: SourceLocation,
        issues: &mut ParseIssues,
    ) -> (TileTable, ImageList) {
        let is_legend = self.dialect == Dialect::Legend;
        if is_legend {
            issues.add_if_strict(Some(SourceLocation::at(1, 1)), DialectFeature::Legend);
        } else {
            self.check_required_keys(end, issues);
        }

        let (mut declared, legend_sky) = self.legend.finish(&mut self.images, issues);
        declared.extend(self.tiles);
        // A character is invalid if some line names it, and yet it has ended up with no meaning.
        let mut invalid = self.invalid_tiles;
        for symbol in self.legend.symbols() {
            invalid.insert(symbol, InvalidTile::default());
        }
        invalid.retain(|symbol, _| !declared.contains_key(symbol));

        let paint = |key| self.paints.get(&key).copied();
        let sky = paint(HeaderKey::Sky).or(legend_sky);
        let floor = paint(HeaderKey::FloorImage).or(paint(HeaderKey::Floor));
        let mut ceiling = paint(HeaderKey::CeilingImage).or(paint(HeaderKey::Ceiling));
        if ceiling.is_none() && sky.is_none() {
            ceiling = DEFAULT_FLOOR.ceiling;
        }
        let wall = |side| paint(HeaderKey::Wall(side)).unwrap_or(DEFAULT_WALLS[side as usize]);
        let colour = |key| paint::colour_of(self.values.get(&key)?.text);
        let table = TileTable {
            title: self.values.get(&HeaderKey::Name).and_then(title_text),
            author: self.values.get(&HeaderKey::Author).and_then(title_text),
            sky,
            ambient: colour(HeaderKey::Ambient),
            fog: colour(HeaderKey::Fog),
            walls: Compass::ALL.map(wall),
            floor: FloorSpec {
                floor: floor.unwrap_or(DEFAULT_FLOOR.floor),
                ceiling,
            },
            door: paint(HeaderKey::Door),
            sprite: paint(HeaderKey::Sprite).and_then(Paint::image),
            declared,
            invalid,
            is_legend,
            is_tour: self
                .values
                .get(&HeaderKey::Tour)
                .is_some_and(|value| parse_switch(value.text) == Some(true)),
        };
        (table, self.images)
    }

    fn check_required_keys(&self, end: SourceLocation, issues: &mut ParseIssues) {
        let is_given = |key: &HeaderKey| self.values.contains_key(key);
        for &(_, key) in SUBJECT_KEYS {
            let alternatives: &[HeaderKey] = match key {
                HeaderKey::Floor => &[HeaderKey::FloorImage],
                HeaderKey::Ceiling => &[HeaderKey::CeilingImage, HeaderKey::Sky],
                _ => &[],
            };
            if !is_given(&key) && !alternatives.iter().any(is_given) {
                let name = self.dialect.name_of(key);
                issues.add(Some(end), ParseIssueKind::MissingKey { key, name });
            }
        }
    }
}

/// Reports bytes that were not UTF-8, which decoding has turned into replacement characters.
fn check_encoding(value: TextSpan, issues: &mut ParseIssues) {
    if let Some(offset) = value.text.find(char::REPLACEMENT_CHARACTER) {
        issues.add(
            value.starting_at(offset).location(),
            ParseIssueKind::NotUtf8,
        );
    }
}

/// A title or an author's name, sanitised. `None` if nothing is left of it.
fn title_text(value: &TextSpan) -> Option<String> {
    let title = text::sanitise(value.text, limits::MAX_TITLE_CHARS);
    if title.is_empty() { None } else { Some(title) }
}

/// How the key of an entry differs from what the 42 subject allows, if it does.
fn departure_from_subject(entry: &HeaderEntry) -> Option<DialectFeature> {
    let written = entry.key_span.text;
    let spelling = SUBJECT_KEYS
        .iter()
        .find(|(name, _)| name.eq_ignore_ascii_case(written));
    let Some(&(name, _)) = spelling else {
        return Some(DialectFeature::Key(written.into()));
    };
    if name != written {
        Some(DialectFeature::LowerCase)
    } else if entry.after_key.is_some_and(|c| c != ' ') {
        Some(DialectFeature::NoSpace)
    } else {
        None
    }
}

fn parse_switch(value: &str) -> Option<bool> {
    match value.to_ascii_lowercase().as_str() {
        "yes" => Some(true),
        "no" => Some(false),
        _ => None,
    }
}
