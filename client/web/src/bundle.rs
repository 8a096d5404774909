//! The levels, which are built in, and the art, which is fetched when it is needed.

use std::borrow::Cow;
use std::sync::Arc;

use cubrace_assets::bundle::{ArtFiles, AssetBundle};
use cubrace_assets::{
    LoadError, MapRef, find_bundled, no_such_map, parse_daily_name, parse_maze_name,
};
use cubrace_core::map::Level;
use cubrace_game::level_art;
use include_dir::include_dir;

use crate::page;

pub static BUNDLE: AssetBundle = AssetBundle {
    maps: include_dir!("$CARGO_MANIFEST_DIR/../../maps"),
    textures: &FetchedArt,
    ..AssetBundle::EMPTY
};

struct FetchedArt;

impl ArtFiles for FetchedArt {
    fn names(&self) -> Vec<String> {
        page::art_names()
    }

    fn contains(&self, name: &str) -> bool {
        page::has_art(name)
    }

    fn png(&self, name: &str) -> Option<Cow<'_, [u8]>> {
        page::art_bytes(name).map(Cow::Owned)
    }
}

/// Waits until a level can be drawn.
pub async fn fetch_art(level: &Arc<Level>) {
    level_art::request(level, &BUNDLE);
    page::art_settled().await;
}

/// The maze or the bundled level that a URL names.
pub fn find_map(name: &str) -> Result<MapRef, LoadError> {
    let maze = match parse_maze_name(name) {
        Ok(None) => parse_daily_name(name, page::today()),
        parsed => parsed,
    };
    let found = match maze {
        Ok(Some(maze)) => Ok(maze),
        Ok(None) => find_bundled(name, &BUNDLE).ok_or_else(|| no_such_map(&BUNDLE)),
        Err(issue) => Err(issue),
    };
    found.map_err(|issue| LoadError::from_issue(&MapRef::File(name.into()), issue))
}
