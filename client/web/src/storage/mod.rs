//! What the browser keeps. Small things are text in Web Storage, and large ones are in IndexedDB.
//! Every format has a version, and nothing that cannot be read is written over.

pub mod answers;
pub mod best_runs;
pub mod identity;
pub mod levels;
pub mod replays;
pub mod seat;
pub mod settings;

/// The storage that lasts.
const LOCAL: &str = "local";
/// The storage of one tab, which outlasts a reload.
const SESSION: &str = "session";
