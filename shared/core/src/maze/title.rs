//! Titles for mazes. A maze's name stays `maze:SEED:WxH`, which is how it is asked for and stored.

use crate::rng::Rng;

const ADJECTIVES: [&str; 32] = [
    "Amber",
    "Ancient",
    "Bitter",
    "Broken",
    "Crooked",
    "Dizzy",
    "Echoing",
    "Endless",
    "Forgotten",
    "Gilded",
    "Hidden",
    "Hollow",
    "Howling",
    "Knotted",
    "Lonely",
    "Lost",
    "Midnight",
    "Misty",
    "Narrow",
    "Painted",
    "Restless",
    "Secret",
    "Shifting",
    "Silent",
    "Sleeping",
    "Stubborn",
    "Sunken",
    "Tangled",
    "Twisted",
    "Wandering",
    "Whispering",
    "Winding",
];
const NOUNS: [&str; 24] = [
    "Alleys",
    "Arcade",
    "Bastion",
    "Burrow",
    "Chambers",
    "Citadel",
    "Cloister",
    "Coil",
    "Court",
    "Crossing",
    "Gallery",
    "Gauntlet",
    "Halls",
    "Keep",
    "Labyrinth",
    "Lanes",
    "Passage",
    "Quarter",
    "Riddle",
    "Ruins",
    "Sanctum",
    "Spiral",
    "Vaults",
    "Warren",
];

/// What to call a map on the screen.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MapTitle<'a> {
    pub title: String,
    /// A maze's name, with its seed. None for any other map, whose title is its name.
    pub seed: Option<&'a str>,
}

impl<'a> MapTitle<'a> {
    pub fn of(name: &'a str) -> Self {
        let Some(seed) = seed_in(name) else {
            return Self {
                title: name.into(),
                seed: None,
            };
        };
        let mut rng = Rng::new(seed);
        let adjective = ADJECTIVES[rng.below(ADJECTIVES.len())];
        let noun = NOUNS[rng.below(NOUNS.len())];
        Self {
            title: format!("{adjective} {noun}"),
            seed: Some(name),
        }
    }
}

fn seed_in(name: &str) -> Option<u64> {
    let (seed, _size) = name.strip_prefix("maze:")?.split_once(':')?;
    seed.parse().ok()
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn mazes_get_varied_titles_and_other_maps_keep_their_names() {
        let title = |seed| MapTitle::of(&format!("maze:{seed}:31x31")).title;
        assert!((0..100).map(title).collect::<HashSet<_>>().len() > 85);
        assert_eq!(MapTitle::of("maze:7:9x9").seed, Some("maze:7:9x9"));
        for name in ["Old Town", "maze:of:doom"] {
            assert_eq!(
                MapTitle::of(name),
                MapTitle {
                    title: name.into(),
                    seed: None
                }
            );
        }
    }
}
