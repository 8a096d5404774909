//! Everything that can be wrong with a map's text, each with its message, its severity, a hint on
//! how to fix it, and the parser's fallback.

use super::key::HeaderKey;
use super::{Quoted, Severity, TileMeaning};
use crate::geometry::Compass;
use crate::map::limits;

/// What is wrong at some location in a file. It displays as the message.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum ParseIssueKind {
    #[error("{0} is not a header key")]
    UnknownKey(Quoted),
    #[error("{0} is a header key that Cubrace does not use")]
    IgnoredKey(Quoted),
    #[error("this key takes `yes` or `no`")]
    NotYesOrNo,
    /// A key or a tile is declared again. `first` is the line of the first declaration.
    #[error("{} is given twice, first on line {first}", .key)]
    RepeatedKey { key: Quoted, first: usize },
    #[error("{0} has no value")]
    NoValue(Quoted),
    /// A required key is absent. `name` is its spelling in the file's dialect.
    #[error("the header does not give {} (`{name}`)", .key.description())]
    MissingKey { key: HeaderKey, name: &'static str },
    #[error("this key takes an image, not a colour")]
    ColourForImage,
    #[error("this header line comes after the grid, which starts on line {0}")]
    HeaderAfterGrid(usize),
    #[error("this text follows the grid, and is no part of it")]
    TextAfterGrid,
    #[error("a colour has three numbers, and this has {0}")]
    ColourCount(usize),
    #[error("a number is missing from this colour")]
    ColourGap,
    #[error("this colour ends with a comma")]
    ColourComma,
    #[error("{0} is not a number from 0 to 255")]
    ColourNumber(Quoted),
    /// A malformed `TILE` line, with what was expected.
    #[error("this tile needs {0}")]
    Tile(&'static str),
    #[error(
        "a sprite may have at most {} frames, and this is one more",
        limits::MAX_SPRITE_FRAMES
    )]
    TooManyFrames,
    #[error("this text is not UTF-8, so some of its characters are lost")]
    NotUtf8,
    /// A malformed line of the legend dialect, with what was expected.
    #[error("this legend line needs {0}")]
    Legend(&'static str),
    #[error("no line gives an image the name {0}")]
    UnnamedImage(Quoted),
    #[error("the file is empty")]
    Empty,
    #[error("the file's lines end in a carriage return alone, so it reads as one line")]
    BareReturns,
    #[error("the file has no grid")]
    NoGrid,
    #[error("the grid has no start")]
    NoStart,
    #[error("this is a second start; the first is on line {0}")]
    SecondStart(usize),
    #[error("the grid has a tab, and editors disagree on how wide that is")]
    Tab,
    #[error("{} has no meaning in the grid{}", Quoted::from(*.symbol), cell_count_note(*.count))]
    UnknownCharacter {
        symbol: char,
        /// How many cells hold it.
        count: usize,
        guess: TileMeaning,
    },
    #[error("{} may not be a {usual}, because the grid has characters of its own", Quoted::from(*.symbol))]
    DoubtfulCharacter {
        symbol: char,
        usual: TileMeaning,
        guess: TileMeaning,
    },
    #[error("the walls are open: there is nothing to the {} of this cell", .0.name())]
    Leak(Compass),
    #[error(
        "this portal leads to {0}, and the grid has no such portal or floor, so it is only floor"
    )]
    PortalToNowhere(Quoted),
    #[error("this lever opens no portal that is in the grid")]
    IdleLever,
    #[error("{0} is not part of the 42 subject")]
    NotInSubject(DialectFeature),
    #[error("the map has more than {0}")]
    PastLimit(MapLimit),
}

impl ParseIssueKind {
    /// How serious the issue is.
    pub fn severity(&self) -> Severity {
        match self {
            Self::IgnoredKey(_)
            | Self::DoubtfulCharacter { .. }
            | Self::PortalToNowhere(_)
            | Self::IdleLever
            | Self::NotUtf8 => Severity::Warning,
            Self::Empty | Self::BareReturns | Self::NoGrid | Self::NoStart | Self::PastLimit(_) => {
                Severity::Fatal
            }
            _ => Severity::Recoverable,
        }
    }

    /// Whether it is a character that a `TILE` line could give a meaning.
    pub fn needs_meaning(&self) -> bool {
        matches!(self, Self::UnknownCharacter { symbol, .. } if is_declarable(*symbol))
    }

    /// A hint on how to fix the issue.
    pub fn hint(&self) -> String {
        let hint = match self {
            Self::MissingKey { key, name } => {
                return format!(
                    "add a line such as `{name} {}` above the grid",
                    key.example_value()
                );
            }
            Self::ColourForImage => {
                "name an image; for walls of one colour, add a line like `TILE 1 wall 200,40,40`"
            }
            Self::UnknownCharacter { symbol, guess, .. }
            | Self::DoubtfulCharacter { symbol, guess, .. } => {
                return unknown_character_hint(*symbol, *guess);
            }
            Self::NotYesOrNo => "write `TOUR yes`, or remove the line",
            Self::UnknownKey(_) | Self::IgnoredKey(_) => {
                "remove the line, or start it with `#`; the keys are NO SO WE EA F C, and FT CT DO S R NAME \
                 AUTHOR SKY TILE TOUR, and AMBIENT and FOG with a colour"
            }
            Self::RepeatedKey { .. } => "remove one of the two lines",
            Self::NoValue(_) => "write the value after the key, on the same line",
            Self::HeaderAfterGrid(_) => "move it above the grid",
            Self::TextAfterGrid => "remove the line, or start it with `#`",
            Self::ColourCount(_) | Self::ColourGap | Self::ColourComma | Self::ColourNumber(_) => {
                "write red, green and blue in digits alone, such as `220,100,0`"
            }
            Self::Tile(_) => {
                "write it like `TILE X goal`, `TILE 4 wall brick.png`, `TILE r key red` or `TILE ( portal )`"
            }
            Self::TooManyFrames => "remove this image and those after it",
            Self::NotUtf8 => "save the file as UTF-8",
            Self::Legend(_) => {
                "write it like `a wood.png`, `A abcd`, `0 floor.png ceiling.png` or `! 1/<`"
            }
            Self::UnnamedImage(_) => "name each image on a line such as `a wood.png`",
            Self::Empty => "write a header and a grid in it; `server maze` prints an example",
            Self::BareReturns => "save it with LF or CRLF line ends",
            Self::NoGrid => "draw one below the header: `1` is a wall, `0` floor and `N` the start",
            Self::NoStart => "put N, S, E or W on a floor cell, for the way that racers face",
            Self::SecondStart(_) => "keep one start, and make the others `0`",
            Self::Tab => "use spaces",
            Self::Leak(_) => "make this cell a wall, or put a wall on that side",
            Self::PortalToNowhere(_) => {
                "draw the far end in the grid, as a portal, floor, start or sprite"
            }
            Self::IdleLever => "give it the character of a portal, and draw that portal",
            Self::NotInSubject(feature) => feature.hint(),
            Self::PastLimit(_) => "make the map smaller, or split it in two",
        };
        hint.to_owned()
    }

    /// A description of the parser's fallback, for an issue that has one.
    pub fn fallback(&self) -> Option<&'static str> {
        Some(match self {
            Self::UnknownKey(_)
            | Self::IgnoredKey(_)
            | Self::NotYesOrNo
            | Self::TextAfterGrid
            | Self::Tile(_)
            | Self::Legend(_) => "the line is skipped",
            Self::RepeatedKey { .. } | Self::SecondStart(_) => "the first is used",
            Self::NoValue(_)
            | Self::MissingKey { .. }
            | Self::ColourForImage
            | Self::UnnamedImage(_) => "a default is used",
            Self::ColourCount(_) | Self::ColourGap | Self::ColourComma | Self::ColourNumber(_) => {
                "a default colour is used"
            }
            Self::TooManyFrames => "the frames past the limit are left out",
            Self::HeaderAfterGrid(_) => "it is read all the same",
            Self::Tab => "it counts as four spaces",
            Self::UnknownCharacter { guess, .. } | Self::DoubtfulCharacter { guess, .. } => {
                guess.as_fallback()
            }
            Self::Leak(_) => "a wall is added",
            _ => return None,
        })
    }
}

fn unknown_character_hint(symbol: char, guess: TileMeaning) -> String {
    if !is_declarable(symbol) {
        return "delete it, or type a plain space in its place".to_owned();
    }
    let likely = guess.declaration();
    let others = ["floor", "wall", "door", "key", "goal", "sprite"]
        .into_iter()
        .filter(|kind| !likely.starts_with(kind));
    let others = others.collect::<Vec<_>>().join(", ");
    // The suggested option has to survive the user's shell.
    let quote = if symbol == '\'' || cfg!(windows) {
        '"'
    } else {
        '\''
    };
    format!(
        "add `TILE {symbol} {likely}` above the grid (or: {others}), or pass --tile {quote}{symbol} {likely}{quote}"
    )
}

fn is_declarable(symbol: char) -> bool {
    !symbol.is_whitespace() && !Quoted::escapes(symbol)
}

fn cell_count_note(count: usize) -> String {
    if count > 1 {
        format!(" (it stands in {count} cells)")
    } else {
        String::new()
    }
}

/// A feature that is accepted by default, but not in strict mode.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum DialectFeature {
    #[error("the key {0}")]
    Key(Quoted),
    #[error("a lower-case key")]
    LowerCase,
    #[error("a key without a space after it")]
    NoSpace,
    #[error("a comment")]
    Comment,
    #[error("a colour without commas")]
    NoCommas,
    #[error("an image for the floor or ceiling")]
    ImageForColour,
    #[error("the character {0}")]
    Character(Quoted),
    #[error("a grid with every second column blank")]
    SpacedGrid,
    #[error("the legend dialect")]
    Legend,
}

impl DialectFeature {
    fn hint(&self) -> &'static str {
        match self {
            Self::Key(_) | Self::Legend => {
                "keep to the keys NO SO WE EA F C, or leave out --strict"
            }
            Self::LowerCase => "write it in capitals",
            Self::NoSpace => "put a space straight after the key",
            Self::Comment => "remove it, or leave out --strict",
            Self::NoCommas | Self::ImageForColour => "write a colour such as `220,100,0`",
            Self::Character(_) => "keep to 0 1 N S E W and spaces, or leave out --strict",
            Self::SpacedGrid => "take out the spaces between the cells",
        }
    }
}

/// Which of the [`limits`] a map exceeds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum MapLimit {
    #[error("{} cells on a side", limits::MAX_SIDE)]
    Side,
    #[error("{} cells", limits::MAX_CELLS)]
    Cells,
    #[error("{} different tiles", limits::MAX_TILES - 1)]
    Tiles,
    #[error("{} keys, goals, portals and other objects", limits::MAX_OBJECTS)]
    Objects,
    #[error("{} kinds of lever", limits::MAX_CIRCUITS)]
    Levers,
    #[error("{} images", limits::MAX_IMAGES)]
    Images,
    #[error("{} lines outside its grid", limits::MAX_OTHER_LINES)]
    OtherLines,
}
