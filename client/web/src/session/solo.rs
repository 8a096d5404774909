//! Opening a solo game in the page.

use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use cubrace_assets::{LoadError, LoadOptions, LoadedMap, MapRef, campaign, load_built_in};
use cubrace_game::platform::{FailureKind, LocalGame, SessionFailure, list_diagnostics};
use cubrace_game::session::SoloRoom;
use cubrace_room::course::Course;
use cubrace_room::{PlaylistEntry, PlaylistItem};

use crate::bundle::{self, BUNDLE};
use crate::executor::Inbox;
use crate::files::OpenedFiles;
use crate::page;
use crate::storage::best_runs::BestRuns;

/// Loads the first map and the player's bests, and opens a room on them.
pub async fn open(
    game: LocalGame,
    files: Rc<OpenedFiles>,
    inbox: Inbox,
) -> Result<SoloRoom<BestRuns>, SessionFailure> {
    // The loading screen is drawn first, since a large map holds the page up.
    page::next_task().await;
    let mut playlist = Vec::new();
    for item in &game.maps {
        playlist.push(match item {
            PlaylistItem::Argument(path) if files.contains(Path::new(path)) => {
                let map = files
                    .load_map(Path::new(path), &game.load_options)
                    .await
                    .map_err(load_failure)?;
                check_warnings(&map, game.accepts_warnings)?;
                PlaylistItem::Loaded(Arc::new(map.into()))
            }
            _ => item.clone(),
        });
    }
    if playlist.is_empty() {
        playlist.extend(campaign(&BUNDLE).into_iter().map(PlaylistItem::Map));
    }
    let options = game.load_options.for_built_in();
    let first = load_entry(&playlist, 0, &options).map_err(load_failure)?;
    let load_map = Box::new(move |position| load_entry(&playlist, position, &options).ok());
    Ok(SoloRoom::new(
        first,
        load_map,
        game.bots,
        BestRuns::read(inbox).await,
    ))
}

fn load_entry(
    playlist: &[PlaylistItem],
    position: usize,
    options: &LoadOptions,
) -> Result<PlaylistEntry, LoadError> {
    let position = position % playlist.len();
    let load = |map: &MapRef| {
        let loaded = load_built_in(map, page::fresh_seed, options, &BUNDLE);
        loaded.map(|loaded| Arc::new(Course::from(loaded)))
    };
    let course = match &playlist[position] {
        PlaylistItem::Loaded(course) => course.clone(),
        PlaylistItem::Map(map) => load(map)?,
        // It is looked up for each race, because `daily` changes at midnight.
        PlaylistItem::Argument(name) => load(&bundle::find_map(&name.to_string_lossy())?)?,
    };
    Ok(PlaylistEntry {
        position,
        is_last: position + 1 == playlist.len(),
        source: None,
        course,
    })
}

fn load_failure(error: LoadError) -> SessionFailure {
    SessionFailure {
        kind: FailureKind::from_map(&error),
        message: error.summary(),
    }
}

/// Fails with a map's warnings, unless the player has accepted them. A page has no terminal to print them in.
fn check_warnings(map: &LoadedMap, are_accepted: bool) -> Result<(), SessionFailure> {
    if are_accepted || map.warnings.is_empty() {
        return Ok(());
    }
    Err(SessionFailure {
        kind: FailureKind::MapWarnings(list_diagnostics(&map.warnings)),
        message: map.name.clone(),
    })
}
