//! The bundled levels: listing them, finding one by name, and loading it.
//!
//! A level is identified by its file's stem. A stem that starts with a number, as `01-morning-garden`
//! does, is in the campaign, and `crowd-` after the number marks a level for many racers.

use crate::bundle::AssetBundle;
use crate::{LoadError, LoadIssue, LoadOptions, LoadedMap, MapRef, NoImageFiles, load_map};

/// The numbered levels, in order.
pub fn campaign(bundle: &AssetBundle) -> Vec<MapRef> {
    sorted_stems(bundle)
        .into_iter()
        .filter(|stem| strip_number(stem).is_some())
        .map(MapRef::Bundled)
        .collect()
}

/// The levels that were made for a crowd, in order.
pub fn crowd_levels(bundle: &AssetBundle) -> Vec<MapRef> {
    sorted_stems(bundle)
        .into_iter()
        .filter(|stem| strip_crowd_prefix(stem).is_some())
        .map(MapRef::Bundled)
        .collect()
}

/// Whether `name` is exactly the stem of a bundled level.
pub fn is_bundled_stem(name: &str, bundle: &AssetBundle) -> bool {
    sorted_stems(bundle).iter().any(|stem| stem == name)
}

/// The level that a user means by `name`: its stem with or without its prefixes, in any letter case.
/// A space counts as a hyphen, so a level's title names it too.
pub fn find_bundled(name: &str, bundle: &AssetBundle) -> Option<MapRef> {
    let name = name.replace(' ', "-");
    sorted_stems(bundle)
        .into_iter()
        .find(|stem| is_known_as(stem, &name))
        .map(MapRef::Bundled)
}

/// Loads the level with exactly this stem.
pub fn load_bundled(
    stem: &str,
    options: &LoadOptions,
    bundle: &AssetBundle,
) -> Result<LoadedMap, LoadError> {
    let origin = MapRef::Bundled(stem.to_owned());
    let Some(file) = bundle.maps.get_file(format!("{stem}.cub")) else {
        return Err(LoadError::from_issue(&origin, no_such_map(bundle)));
    };
    load_map(&origin, file.contents(), &mut NoImageFiles, options, bundle)
}

/// The issue for a name that means no map. It lists the names that would do.
pub fn no_such_map(bundle: &AssetBundle) -> LoadIssue {
    let stems = sorted_stems(bundle);
    let mut names: Vec<&str> = stems
        .iter()
        .map(|stem| strip_number(stem).unwrap_or(stem))
        .collect();
    names.extend(["maze", crate::DAILY]);
    LoadIssue::NoSuchMap {
        levels: names.join(", "),
    }
}

fn sorted_stems(bundle: &AssetBundle) -> Vec<String> {
    let mut stems: Vec<String> = bundle
        .maps
        .files()
        .filter_map(|file| file.path().to_str()?.strip_suffix(".cub"))
        .map(str::to_owned)
        .collect();
    stems.sort();
    stems
}

fn is_known_as(stem: &str, name: &str) -> bool {
    let aliases = [Some(stem), strip_number(stem), strip_crowd_prefix(stem)];
    aliases
        .into_iter()
        .flatten()
        .any(|alias| alias.eq_ignore_ascii_case(name))
}

/// What follows a stem's leading `NN-`, if it has one.
fn strip_number(stem: &str) -> Option<&str> {
    let (number, rest) = stem.split_once('-')?;
    number.parse::<u32>().is_ok().then_some(rest)
}

/// What follows a stem's leading `NN-crowd-`, if it has one.
fn strip_crowd_prefix(stem: &str) -> Option<&str> {
    strip_number(stem)?.strip_prefix("crowd-")
}
