//! Decodes users' text (files, names, chat, map titles), and sanitises it for display.

use std::borrow::Cow;
use std::fmt::Display;

use serde::{Deserialize, Deserializer};

/// The most characters in the name of a racer or a room.
pub const MAX_NAME_CHARS: usize = 24;
/// The most characters in a game's name.
pub const MAX_GAME_NAME_CHARS: usize = 48;
/// The most characters in a chat message, or any other line from a peer.
pub const MAX_LINE_CHARS: usize = 200;

/// The name of a racer who gives none. The login name would be shown to everyone on the network.
pub const DEFAULT_NAME: &str = "Racer";

/// Decodes a file as UTF-8, or as UTF-16 if its byte order mark says so. Invalid bytes become
/// replacement characters.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// A count with its noun in the singular or plural: "1 racer", "2 racers".
pub fn pluralise(count: usize, noun: &str) -> String {
    let suffix = if count == 1 { "" } else { "s" };
    format!("{count} {noun}{suffix}")
}

/// Formats a message with a capital first letter. It uses `{:#}`, so an error includes its causes.
pub fn capitalise(message: impl Display) -> String {
    let mut text = format!("{message:#}");
    if let Some(first) = text.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    text
}

/// Sanitises `text` into one trimmed line of at most `max_chars`. It drops the characters that
/// control a terminal, or that reorder or hide what is around them.
pub fn sanitise(text: &str, max_chars: usize) -> String {
    let spaced = text
        .chars()
        .map(|c| if c.is_whitespace() { ' ' } else { c });
    let visible = spaced.filter(|&c| !c.is_control() && !is_invisible(c));
    let kept: String = visible.skip_while(|&c| c == ' ').take(max_chars).collect();
    kept.trim_end().to_owned()
}

/// Deserialises and sanitises a name, for `deserialize_with`. Names are thus safe to show, whichever
/// peer or file they come from.
pub(crate) fn deserialize_name<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<String, D::Error> {
    String::deserialize(deserializer).map(|text| sanitise(&text, MAX_NAME_CHARS))
}

/// Deserialises and sanitises a line of text, for `deserialize_with`.
pub(crate) fn deserialize_line<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<String, D::Error> {
    String::deserialize(deserializer).map(|text| sanitise(&text, MAX_LINE_CHARS))
}

/// Whether `c` is a zero-width or bidirectional formatting character.
fn is_invisible(c: char) -> bool {
    let ranges = [
        '\u{200b}'..='\u{200f}',
        '\u{202a}'..='\u{202e}',
        '\u{2060}'..='\u{206f}',
    ];
    matches!(c, '\u{ad}' | '\u{61c}' | '\u{feff}') || ranges.iter().any(|range| range.contains(&c))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_characters_go_and_letters_stay() {
        assert_eq!(
            sanitise(" \u{1b}[2JZoë\u{202e}\n<b>\u{7} ", 20),
            "[2JZoë <b>"
        );
        assert_eq!(sanitise("ééééé", 3), "ééé");
    }
}
