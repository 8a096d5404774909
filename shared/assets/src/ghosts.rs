//! The searched runs that ship with the bundled levels, and set their Platinum medals.

use cubrace_core::digest::Digest;
use cubrace_core::replay::Replay;
use cubrace_core::time::Millis;

use crate::bundle::AssetBundle;

/// One level's searched run. It goes with a course and not with a name, so a tour or an edited copy has none.
pub struct BundledGhost {
    pub course: Digest,
    pub time: Millis,
    /// Its replay's file.
    pub file: &'static [u8],
}

/// Reads every searched run in the bundle, for its course and its time.
pub fn bundled_ghosts(bundle: &'static AssetBundle) -> Vec<BundledGhost> {
    let read = |file: &'static [u8]| {
        let replay = Replay::from_bytes(file).ok()?;
        Some(BundledGhost {
            course: replay.level.map().course_hash(),
            time: replay.recording.placings.first()?.time?,
            file,
        })
    };
    bundle
        .ghosts
        .files()
        .filter_map(|file| read(file.contents()))
        .collect()
}
