//! `--ghost FILE`.

use std::path::Path;

use anyhow::{Context, bail};
use cubrace_assets::LoadOptions;
use cubrace_assets::bundle::AssetBundle;
use cubrace_core::digest::Digest;
use cubrace_game::pace::{ReplayGhost, course_of};
use cubrace_native::{maps, replay_file};
use cubrace_room::PlaylistItem;

use crate::session::{ServerTarget, SessionConfig};

/// Makes the fastest run in a replay the session's ghost. A local game with no maps is given the replay's level,
/// and one with maps must have its course among them.
pub fn apply(path: &Path, config: &mut SessionConfig, bundle: &AssetBundle) -> anyhow::Result<()> {
    let replay = replay_file::read(path)?;
    let ghost = ReplayGhost::new(&replay, None)
        .with_context(|| format!("{path:?} has no ghost to race"))?;
    if let ServerTarget::Local {
        maps, load_options, ..
    } = &mut config.target
    {
        if maps.is_empty() {
            maps.push(PlaylistItem::Loaded(course_of(&replay)));
        } else if !has_course(maps, ghost.course, load_options, bundle)? {
            bail!(
                "{path:?} was raced on {}, and the map that you named is another course; \
                 leave the map out to race the replay's own",
                replay.map_name
            );
        }
    }
    config.replay_ghost = Some(ghost);
    Ok(())
}

/// Whether any of the maps is this course. If none is and one does not load, it gives that error.
fn has_course(
    items: &[PlaylistItem],
    course: Digest,
    options: &LoadOptions,
    bundle: &AssetBundle,
) -> anyhow::Result<bool> {
    let mut outcome = Ok(false);
    for item in items {
        let PlaylistItem::Argument(argument) = item else {
            continue;
        };
        for source in maps::expand(argument, bundle)? {
            let options = if source.file().is_some() {
                options
            } else {
                &options.for_built_in()
            };
            match maps::load(&source, options, bundle) {
                Ok(loaded) if loaded.level.map().course_hash() == course => return Ok(true),
                Ok(_) => {}
                Err(error) => outcome = outcome.and(Err(error.into())),
            }
        }
    }
    outcome
}
