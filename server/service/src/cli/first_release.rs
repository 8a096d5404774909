//! The course that release 0.1.0 made of a map that it could open only with `--lenient`. Records from
//! then are kept under that course.

use cubrace_assets::bundle::AssetBundle;
use cubrace_assets::{LoadOptions, MapRef};
use cubrace_core::cub::{self, ParseMode, TileGuess, TileMeaning, TileOverride};
use cubrace_core::digest::Digest;
use cubrace_core::text;
use cubrace_native::maps;

/// The hash of that course. None if that release had no character to guess, or could not open the map.
pub fn course(source: &MapRef, options: &LoadOptions, bundle: &AssetBundle) -> Option<Digest> {
    let bytes = maps::read_map_file(source.file()?).ok()?;
    let text = without_door_lines(&text::decode(&bytes));
    let guesses = cub::parse(&text, ParseMode::Lenient, &options.tile_overrides).guesses;
    if guesses.is_empty() {
        return None;
    }
    let mut options = LoadOptions {
        strict: false,
        lenient: true,
        ..options.clone()
    };
    options.tile_overrides.extend(guesses.iter().map(old_guess));
    let loaded = maps::load_bytes(source, text.as_bytes(), &options, bundle).ok()?;
    Some(loaded.level.map().course_hash())
}

/// The text without its `DOOR` lines. That release skipped them, so they made no doors of `2` and `3`.
fn without_door_lines(text: &str) -> String {
    let is_door_line = |line: &str| {
        let key = line.split_whitespace().next();
        key.is_some_and(|key| key.eq_ignore_ascii_case("DOOR"))
    };
    let (header, grid) = text.split_at(cub::header_of(text).len());
    let lines = header.split_inclusive('\n');
    lines
        .filter(|line| !is_door_line(line))
        .chain([grid])
        .collect()
}

/// What that release took a character for.
fn old_guess(guess: &TileGuess) -> TileOverride {
    let meaning = match guess.symbol {
        'K' => TileMeaning::Key,
        'G' => TileMeaning::Goal,
        _ if guess.touches_outside => TileMeaning::Wall,
        _ => TileMeaning::Floor,
    };
    meaning.for_symbol(guess.symbol)
}
