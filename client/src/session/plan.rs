use std::ffi::OsString;
use std::path::PathBuf;

use cubrace_server::folders::Folders;
use cubrace_server::maps::ReadOptions;
use cubrace_server::options::ServeOptions;
use cubrace_shared::map::Rgb;

use crate::replica::{GhostChoice, Pilot};

/// What a session is to do.
#[derive(Clone, Debug)]
pub struct Plan {
    pub venue: Venue,
    pub name: String,
    pub colour: Option<Rgb>,
    pub pilot: Pilot,
    pub ghost: GhostChoice,
    pub folders: Folders,
    /// There is nobody to press Enter, so it is always ready.
    pub headless: bool,
    /// End after the results of this many races that it ran in.
    pub races: Option<u32>,
    /// Save each race here, over the one before.
    pub record: Option<PathBuf>,
    /// Print events on standard output.
    pub json: bool,
}

#[derive(Clone, Debug)]
pub enum Venue {
    /// A server in this process. `serves_lan` is the difference between `--host` and `--solo`.
    Local { maps: Vec<OsString>, read: ReadOptions, serve: Box<ServeOptions>, serves_lan: bool },
    Remote(Remote),
}

#[derive(Clone, Debug, Default)]
pub struct Remote {
    /// `HOST[:PORT]`.
    pub address: String,
    pub room: Option<String>,
    pub password: Option<String>,
    pub spectate: bool,
    /// Accept a changed identity.
    pub trust: bool,
}
