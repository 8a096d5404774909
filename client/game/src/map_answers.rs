//! What the player has said about a map of their own, which the platform remembers for next time.

use std::collections::BTreeMap;
use std::path::Path;

use cubrace_assets::LoadOptions;
use cubrace_core::cub::{self, TileMeaning};
use cubrace_core::digest::Digest;
use serde::{Deserialize, Serialize};

const VERSION: u32 = 1;

/// The meanings of a map's own characters, and whether its wall names are the other way round.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct MapAnswers {
    /// Whether it was last raced as a tour.
    pub is_tour: bool,
    pub swaps_walls: bool,
    pub tiles: BTreeMap<char, TileMeaning>,
}

#[derive(Serialize, Deserialize)]
struct StoredAnswers {
    version: u32,
    answers: MapAnswers,
}

impl MapAnswers {
    /// The name to store a map's answers under. It stays the same when only the grid is edited.
    pub fn key(path: &Path, text: &str) -> String {
        let identity = [
            path.as_os_str().as_encoded_bytes(),
            b"\0",
            cub::header_of(text).as_bytes(),
        ]
        .concat();
        format!("{:.32}", Digest::of(&identity))
    }

    pub fn to_toml(&self) -> String {
        let stored = StoredAnswers {
            version: VERSION,
            answers: self.clone(),
        };
        toml::to_string(&stored).expect("every key here is text")
    }

    /// None if the text is damaged, or from a newer release. The player is then asked again.
    pub fn from_toml(text: &str) -> Option<Self> {
        let stored: StoredAnswers = toml::from_str(text).ok()?;
        (stored.version == VERSION).then_some(stored.answers)
    }

    /// Fails if the `stored` text is one that this release cannot read, and so must not replace.
    pub fn ensure_replaceable(stored: &str) -> Result<(), String> {
        match Self::from_toml(stored) {
            Some(_) => Ok(()),
            None => Err("this map's stored answers are damaged, or from a newer Cubrace".into()),
        }
    }

    pub fn apply_to(&self, options: &mut LoadOptions) {
        options.swaps_walls = self.swaps_walls;
        options.tile_overrides.extend(
            self.tiles
                .iter()
                .map(|(&symbol, meaning)| meaning.for_symbol(symbol)),
        );
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn version_1_is_read_and_written() {
        let text = "version = 1\n\n[answers]\nis_tour = false\nswaps_walls = true\n\n[answers.tiles]\n2 = \"door\"\n\"|\" = \"marker\"\n";
        let tiles = [('2', TileMeaning::Door), ('|', TileMeaning::Marker)].into();
        let answers = MapAnswers {
            is_tour: false,
            swaps_walls: true,
            tiles,
        };
        assert_eq!(answers.to_toml(), text);
        assert_eq!(MapAnswers::from_toml(text), Some(answers));
        assert_eq!(MapAnswers::from_toml(&text.replacen('1', "2", 1)), None);
    }

    #[test]
    fn an_edit_to_the_grid_keeps_the_answers_and_another_header_does_not() {
        let key = |text| MapAnswers::key(Path::new("map.cub"), text);
        assert_eq!(
            key("NO a.png\n111\n1N1\n111"),
            key("NO a.png\n\n1111\n1N21\n1111")
        );
        assert_ne!(
            key("NO a.png\n111\n1N1\n111"),
            key("NO b.png\n111\n1N1\n111")
        );
    }
}
