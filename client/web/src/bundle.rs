//! The levels, which are built in, and the art and the ghosts, which are fetched when they are needed.

use std::borrow::Cow;
use std::sync::Arc;

use cubrace_assets::bundle::{ArtFiles, AssetBundle};
use cubrace_assets::{
    LoadError, MapRef, find_bundled, no_such_map, parse_daily_name, parse_maze_name,
};
use cubrace_core::digest::Digest;
use cubrace_core::map::Level;
use cubrace_core::replay::Replay;
use cubrace_core::time::Millis;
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

/// A course's key in the page's table of ghosts.
fn ghost_key(course: Digest) -> String {
    format!("{course:.16}")
}

/// The time of a bundled level's searched run.
pub fn searched_time(course: Digest) -> Option<Millis> {
    page::ghost_time(&ghost_key(course)).map(|time| Millis(time.into()))
}

pub async fn fetch_ghost(course: Digest) -> Result<Replay, String> {
    let file = page::fetch_ghost(&ghost_key(course))
        .await
        .map_err(page::describe)?;
    Replay::from_bytes(&page::to_bytes(file).unwrap_or_default()).map_err(|error| error.to_string())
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
