//! Finds the paths that a map's text mentions, however broken the map is.

use std::collections::BTreeSet;

use super::key::Dialect;
use super::span::TextSpan;
use super::{TileOverride, paint, read_sections_ignoring_issues};

/// The most paths that are collected besides the images that the parser reads.
const MAX_MENTIONS: usize = 4096;

/// Every image that the map names, and whatever looks like a path on lines that the parser would
/// skip, such as a repeated key or a malformed `TILE` line. Comments do not count.
pub fn mentioned_paths(text: &str, overrides: &[TileOverride]) -> BTreeSet<String> {
    let images = read_sections_ignoring_issues(text, overrides).images.0;
    let mut paths: BTreeSet<_> = images.into_iter().map(|image| image.path).collect();

    let mentions = text
        .split(['\n', '\r'])
        .map(|line| TextSpan::detached(line).trim())
        .filter(|line| line.text.contains('.') && !is_comment(line.text))
        .flat_map(paths_on_line);
    paths.extend(mentions.take(MAX_MENTIONS));
    paths
}

fn is_comment(line: &str) -> bool {
    line.starts_with("//") || line.starts_with('#')
}

fn paths_on_line(line: TextSpan) -> impl Iterator<Item = String> {
    // All that follows the key may be one path with spaces in it.
    let whole_value = match Dialect::Standard.parse_entry(line) {
        Some(entry) => entry.value,
        None => line.split_word().1,
    };
    line.values()
        .chain([whole_value])
        .filter(|value| value.text.contains('.') && paint::is_path(value.text))
        .map(|value| paint::unquote(value.text).to_owned())
}
