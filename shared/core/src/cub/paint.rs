//! Parses the values that say how a surface looks: a colour, or an [`ImageRef`] for the loader to
//! find.

use super::span::TextSpan;
use super::{MapLimit, ParseIssueKind, ParseIssues, SourceLocation};
use crate::map::{ImageId, Paint, Rgb, limits};

/// The prefix that marks the name of bundled art, as opposed to a path.
pub const ART_PREFIX: &str = "art:";

/// An image that a map names, which has yet to be loaded.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ImageRef {
    /// The path as written, without any quotes round it.
    pub path: String,
    /// Where it is first named, or `None` if that is a `--tile` option.
    pub location: Option<SourceLocation>,
    /// What it is used for. Of several roles, this is the last in [`ImageRole`]'s order.
    pub role: ImageRole,
}

/// What an image is used for, which decides its size limit and its placeholder.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ImageRole {
    Sprite,
    /// A floor or a ceiling.
    Floor,
    /// A wall or a door.
    Wall,
    Sky,
}

/// The distinct images named so far, indexed by [`ImageId`].
#[derive(Default)]
pub struct ImageList(pub Vec<ImageRef>);

impl ImageList {
    /// Returns the id of the image at `path`, and adds it if it is new. `None` if the list is full.
    pub fn add(
        &mut self,
        path: TextSpan,
        role: ImageRole,
        issues: &mut ParseIssues,
    ) -> Option<ImageId> {
        let text = unquote(path.text);
        if let Some(index) = self.0.iter().position(|image| image.path == text) {
            let image = &mut self.0[index];
            image.role = image.role.max(role);
            return Some(ImageId(index as u16));
        }
        if self.0.len() >= limits::MAX_IMAGES {
            issues.add(path.location(), ParseIssueKind::PastLimit(MapLimit::Images));
            return None;
        }
        let id = ImageId(self.0.len() as u16);
        self.0.push(ImageRef {
            path: text.to_owned(),
            location: path.location(),
            role,
        });
        Some(id)
    }

    /// Parses a value that may be a colour or an image. An image is added to the list.
    pub fn parse_paint(
        &mut self,
        value: TextSpan,
        role: ImageRole,
        issues: &mut ParseIssues,
    ) -> Option<Paint> {
        if is_path(value.text) {
            return self.add(value, role, issues).map(Paint::Image);
        }
        match parse_colour(value) {
            Ok(colour) => Some(Paint::Colour(colour)),
            Err((span, kind)) => {
                issues.add(span.location(), kind);
                None
            }
        }
    }
}

/// Strips the quotes that a file manager or a word processor puts round a path.
pub fn unquote(path: &str) -> &str {
    for (open, close) in [('"', '"'), ('\'', '\''), ('“', '”')] {
        if let Some(rest) = path.strip_prefix(open)
            && let Some(inner) = rest.strip_suffix(close)
        {
            return inner;
        }
    }
    path
}

/// Whether a value was meant as a path and not as a colour, however badly it is written.
pub fn is_path(value: &str) -> bool {
    let after_number = value
        .trim_start_matches(|c: char| c.is_ascii_digit())
        .trim_start();
    if after_number.starts_with(',') {
        return false;
    }
    let has_extension = value
        .rsplit_once('.')
        .is_some_and(|(_, end)| end.starts_with(char::is_alphabetic));
    let is_word = value.starts_with(char::is_alphabetic) && !value.contains(',');
    value.contains(['/', '\\']) || has_extension || is_word
}

/// The colour that a value is, if it is one.
pub fn colour_of(value: &str) -> Option<Rgb> {
    parse_colour(TextSpan::detached(value)).ok()
}

/// Parses `220,100,0` or `220 100 0`. An error comes with the part of the value that is wrong.
pub fn parse_colour(value: TextSpan<'_>) -> Result<Rgb, (TextSpan<'_>, ParseIssueKind)> {
    let has_commas = value.text.contains(',');
    let count = if has_commas {
        value.text.split(',').count()
    } else {
        value.text.split_whitespace().count()
    };
    let mut rest = value;
    let mut channels = [0; 3];
    for channel in channels.iter_mut().take(count) {
        let (number, after) = match rest.text.find(',') {
            Some(comma) => (rest.up_to(comma).trim(), rest.starting_at(comma + 1)),
            None if has_commas => (rest.trim(), rest),
            None => rest.split_word(),
        };
        rest = after;
        *channel = parse_channel(number.text).map_err(|kind| (number, kind))?;
    }
    if count == 3 {
        Ok(Rgb(channels))
    } else if value.text.ends_with(',') {
        let comma = value.starting_at(value.text.len() - 1);
        Err((comma, ParseIssueKind::ColourComma))
    } else {
        Err((value, ParseIssueKind::ColourCount(count)))
    }
}

fn parse_channel(number: &str) -> Result<u8, ParseIssueKind> {
    if number.is_empty() {
        return Err(ParseIssueKind::ColourGap);
    }
    match number.parse() {
        // `parse` alone would accept a plus sign.
        Ok(level) if !number.starts_with('+') => Ok(level),
        _ => Err(ParseIssueKind::ColourNumber(number.into())),
    }
}
