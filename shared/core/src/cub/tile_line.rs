//! Parses `TILE c kind …`, which gives a character its [`TileSpec`]. A [`TileOverride`] is the same
//! declaration on the command line.

use std::str::FromStr;

use super::paint::{self, ImageList, ImageRole};
use super::span::TextSpan;
use super::tile_table::{InvalidTile, TileSpec};
use super::{ParseIssueKind, ParseIssues, ParseMode};
use crate::geometry::Compass;
use crate::map::{FireAim, FireSpec, ImageId, KeyColour, Paint, Rgb, Surface, TileKind, limits};

const EXPECTED_CHARACTER: &str = "one character, and then what that is";
const EXPECTED_KIND: &str = "a kind: wall, floor, door, key, goal, checkpoint, sprite, solid, portal, lever, firepit, \
                             fireball, wanderer, boost, ice, mud, light, start or nothing";
const EXPECTED_COLOUR: &str =
    "one of the colours gold, red, green, blue, purple, cyan, orange and white";
/// The image of a sprite that names none.
const DEFAULT_SPRITE: &str = "art:prop/barrel";

/// The floor of a surface that names none.
const fn default_floor(surface: Surface) -> &'static str {
    match surface {
        Surface::Boost => "art:floor/boost",
        Surface::Ice => "art:floor/sheet-ice",
        Surface::Mud => "art:floor/mud",
    }
}

/// The value of a `--tile` option: what would follow `TILE` in a file, known to be well formed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TileOverride(pub(super) String);

impl std::fmt::Display for TileOverride {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.0)
    }
}

impl FromStr for TileOverride {
    type Err = ParseIssueKind;

    fn from_str(text: &str) -> Result<Self, ParseIssueKind> {
        let mut issues = ParseIssues::new(ParseMode::Normal);
        // Only the issues matter here. The text is parsed again with each map.
        let _ = parse(
            TextSpan::detached(text),
            &mut ImageList::default(),
            &mut issues,
        );
        match issues.listed.pop() {
            Some(issue) => Err(issue.kind),
            None => Ok(Self(text.to_owned())),
        }
    }
}

/// The part of a line that is wrong, and what was expected there.
struct SyntaxError<'a> {
    span: TextSpan<'a>,
    expected: &'static str,
}

impl<'a> SyntaxError<'a> {
    fn new(span: TextSpan<'a>, expected: &'static str) -> Self {
        Self { span, expected }
    }
}

/// Parses what follows `TILE` into a character and what it stands for. A malformed line adds
/// exactly one issue, and no images.
pub fn parse(
    line: TextSpan,
    images: &mut ImageList,
    issues: &mut ParseIssues,
) -> Result<(char, TileSpec), InvalidTile> {
    let (symbol, rest) = line.split_word();
    let (kind, rest) = rest.split_word();
    let image_count = images.0.len();
    // Issues with single values are held back until the line is known to be well formed.
    let mut value_issues = ParseIssues::new(ParseMode::Normal);
    let parser = ArgumentParser {
        rest,
        images,
        issues: &mut value_issues,
    };
    let parsed = match symbol.as_char() {
        Some(symbol) => parser.parse(kind).map(|spec| (symbol, spec)),
        None => Err(SyntaxError::new(symbol, EXPECTED_CHARACTER)),
    };
    match parsed {
        Ok(declaration) => {
            for issue in value_issues.listed {
                issues.add(issue.location, issue.kind);
            }
            Ok(declaration)
        }
        Err(SyntaxError { span, expected }) => {
            images.0.truncate(image_count);
            issues.add(span.location(), ParseIssueKind::Tile(expected));
            let is_kind_unknown = expected == EXPECTED_KIND || expected == EXPECTED_CHARACTER;
            Err(InvalidTile {
                may_be_start: is_kind_unknown || kind.text.eq_ignore_ascii_case("start"),
            })
        }
    }
}

/// A cursor over the arguments that follow a tile's kind.
struct ArgumentParser<'a, 'b> {
    /// The text that is still to be read.
    rest: TextSpan<'a>,
    images: &'b mut ImageList,
    issues: &'b mut ParseIssues,
}

impl<'a> ArgumentParser<'a, '_> {
    fn parse(mut self, kind: TextSpan<'a>) -> Result<TileSpec, SyntaxError<'a>> {
        let spec = match kind.text.to_ascii_lowercase().as_str() {
            "nothing" => TileSpec::Void,
            "wall" => TileSpec::Wall(self.take_faces()?),
            "floor" => TileSpec::Floor {
                floor: self.take_paint(ImageRole::Floor),
                ceiling: self.take_paint(ImageRole::Floor),
            },
            "boost" => self.take_surface(Surface::Boost),
            "ice" => self.take_surface(Surface::Ice),
            "mud" => self.take_surface(Surface::Mud),
            "light" => TileSpec::Light {
                colour: self.take_light_colour()?,
                frames: self.take_frames(None),
            },
            "start" => TileSpec::Start(self.take_word(parse_compass)),
            "door" => self.take_door()?,
            "key" => TileSpec::Object(TileKind::Key(self.take_key_colour()?)),
            "goal" => TileSpec::Object(TileKind::Goal),
            "checkpoint" => TileSpec::Object(TileKind::Checkpoint),
            "wanderer" => TileSpec::Object(TileKind::Wanderer),
            "sprite" => TileSpec::Sprite {
                frames: self.take_frames(Some(DEFAULT_SPRITE)),
                solid: false,
            },
            "solid" => TileSpec::Sprite {
                frames: self.take_frames(Some(DEFAULT_SPRITE)),
                solid: true,
            },
            "portal" => TileSpec::Portal(self.take_portal()?),
            "lever" => TileSpec::Lever(self.take_portals()?),
            "firepit" => TileSpec::Object(TileKind::Firepit(self.take_fire()?)),
            "fireball" => TileSpec::Object(TileKind::Fireball(self.take_fire()?)),
            _ => return Err(SyntaxError::new(kind, EXPECTED_KIND)),
        };
        if !self.rest.text.is_empty() {
            let expected = "nothing more, and a comment needs a line of its own";
            return Err(SyntaxError::new(self.rest, expected));
        }
        Ok(spec)
    }

    /// Takes the next word, but only if `parse` accepts it.
    fn take_word<T>(&mut self, parse: impl Fn(&str) -> Option<T>) -> Option<T> {
        let (word, rest) = self.rest.split_word();
        let parsed = parse(word.text)?;
        self.rest = rest;
        Some(parsed)
    }

    /// Takes the text of the next colour or path. It stops at the start of a comment.
    fn take_value(&mut self) -> Option<TextSpan<'a>> {
        if matches!(self.rest.first_word().text, "#" | "//") {
            return None;
        }
        let is_spaced_colour = self
            .rest
            .text
            .chars()
            .all(|c| c.is_ascii_digit() || c.is_whitespace());
        let (value, rest) = if is_spaced_colour {
            self.rest.split_at(self.rest.text.len())
        } else {
            self.rest.split_value()
        };
        self.rest = rest;
        if value.text.is_empty() {
            None
        } else {
            Some(value)
        }
    }

    fn take_values(&mut self, max: usize) -> Vec<TextSpan<'a>> {
        std::iter::from_fn(|| self.take_value()).take(max).collect()
    }

    fn take_paint(&mut self, role: ImageRole) -> Option<Paint> {
        let value = self.take_value()?;
        self.images.parse_paint(value, role, self.issues)
    }

    /// Takes a wall's faces, indexed by [`Compass`]. `None` means the map's default walls.
    fn take_faces(&mut self) -> Result<Option<[Paint; 4]>, SyntaxError<'a>> {
        let arguments = self.rest;
        let values = self.take_values(4);
        if !matches!(values.len(), 0 | 1 | 4) {
            let expected =
                "one image or four (north, south, west, east), in quotes if a path has spaces";
            return Err(SyntaxError::new(arguments, expected));
        }
        let mut paints = Vec::new();
        for value in values {
            paints.push(self.images.parse_paint(value, ImageRole::Wall, self.issues));
        }
        Ok(match paints[..] {
            [Some(paint)] => Some([paint; 4]),
            [Some(north), Some(south), Some(west), Some(east)] => Some([north, east, south, west]),
            _ => None,
        })
    }

    /// Takes a door's key colour and its paint, both of which are optional.
    fn take_door(&mut self) -> Result<TileSpec, SyntaxError<'a>> {
        let starts_with_paint = !self.rest.first_word().text.chars().all(char::is_alphabetic);
        let colour = if starts_with_paint {
            KeyColour::Gold
        } else {
            self.take_key_colour()?
        };
        Ok(TileSpec::Door(colour, self.take_paint(ImageRole::Wall)))
    }

    /// Takes the name of a key colour. At the end of the line, the default is gold.
    fn take_key_colour(&mut self) -> Result<KeyColour, SyntaxError<'a>> {
        let word = self.rest.first_word();
        if word.text.is_empty() {
            return Ok(KeyColour::Gold);
        }
        self.take_word(parse_key_colour)
            .ok_or(SyntaxError::new(word, EXPECTED_COLOUR))
    }

    /// Takes a surface's floor and ceiling, both of which are optional.
    fn take_surface(&mut self, surface: Surface) -> TileSpec {
        let default = TextSpan::detached(default_floor(surface));
        let floor = self.take_value().unwrap_or(default);
        TileSpec::Surface {
            surface,
            floor: self
                .images
                .parse_paint(floor, ImageRole::Floor, self.issues),
            ceiling: self.take_paint(ImageRole::Floor),
        }
    }

    fn take_light_colour(&mut self) -> Result<Rgb, SyntaxError<'a>> {
        let value = self.take_value().unwrap_or(self.rest);
        paint::colour_of(value.text).ok_or(SyntaxError::new(
            value,
            "the light's colour, such as 255,200,120",
        ))
    }

    /// Takes a sprite's images. If there are none, it has the `default` one.
    fn take_frames(&mut self, default: Option<&'static str>) -> Vec<ImageId> {
        let mut paths = self.take_values(limits::MAX_SPRITE_FRAMES);
        if let Some(extra) = self.take_value() {
            self.issues
                .add(extra.location(), ParseIssueKind::TooManyFrames);
            self.rest.text = "";
        }
        if paths.is_empty() {
            paths.extend(default.map(TextSpan::detached));
        }
        let mut frames = Vec::new();
        for path in paths {
            if let Some(id) = self.images.add(path, ImageRole::Sprite, self.issues) {
                frames.push(id);
            }
        }
        frames
    }

    fn take_portal(&mut self) -> Result<char, SyntaxError<'a>> {
        let portal = self.take_word(|word| word.parse().ok());
        portal.ok_or(SyntaxError::new(self.rest, "the character of a portal"))
    }

    /// Takes the characters of one or more portals.
    fn take_portals(&mut self) -> Result<Vec<char>, SyntaxError<'a>> {
        let mut portals = vec![self.take_portal()?];
        while portals.len() < limits::MAX_TILES
            && let Ok(portal) = self.take_portal()
        {
            portals.push(portal);
        }
        Ok(portals)
    }

    fn take_fire(&mut self) -> Result<FireSpec, SyntaxError<'a>> {
        let aim = if let Some(side) = self.take_word(parse_compass) {
            FireAim::Straight(side)
        } else if self.take_keyword("homing") {
            FireAim::Homing
        } else {
            let expected = "an aim: north, east, south, west or homing";
            return Err(SyntaxError::new(self.rest, expected));
        };
        let harmless = self.take_keyword("harmless");
        Ok(FireSpec { aim, harmless })
    }

    /// Takes the next word if it is `keyword`, and returns whether it was.
    fn take_keyword(&mut self, keyword: &str) -> bool {
        let (word, rest) = self.rest.split_word();
        let is_match = word.text.eq_ignore_ascii_case(keyword);
        if is_match {
            self.rest = rest;
        }
        is_match
    }
}

fn parse_compass(word: &str) -> Option<Compass> {
    Compass::ALL
        .into_iter()
        .find(|&side| side.name().eq_ignore_ascii_case(word))
}

fn parse_key_colour(word: &str) -> Option<KeyColour> {
    if word.eq_ignore_ascii_case("yellow") {
        return Some(KeyColour::Gold);
    }
    KeyColour::ALL
        .into_iter()
        .find(|colour| colour.name().eq_ignore_ascii_case(word))
}
