//! A session as the app sees it: how one is asked for, how it is steered, and why it failed.

use std::path::PathBuf;

use cubrace_assets::{Diagnostics, LoadError, LoadOptions};
use cubrace_core::digest::Digest;
use cubrace_core::map::Rgb;
use cubrace_core::mode::SeriesFormat;
use cubrace_core::protocol::DisconnectReason;
use cubrace_core::sim::Buttons;
use cubrace_room::PlaylistItem;

use crate::pace::ReplayGhost;
use crate::replica::{ButtonPress, GhostChoice, PlayerCommand};
use crate::session::SessionStatus;
use crate::view::{FeedbackEvent, RaceView};

/// A game to start or join.
#[derive(Clone, Debug, PartialEq)]
pub struct LaunchRequest {
    pub target: SessionTarget,
    pub racer: RacerOptions,
}

/// How the player appears in a race, and which ghost they chase.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct RacerOptions {
    pub name: String,
    /// With none, the room picks one.
    pub colour: Option<Rgb>,
    pub ghost: GhostChoice,
    /// On its own course, it takes the place of that ghost.
    pub replay_ghost: Option<ReplayGhost>,
}

/// Where a session's server is.
#[derive(Clone, Debug, PartialEq)]
pub enum SessionTarget {
    Local(LocalGame),
    Remote(RemoteGame),
}

/// A game whose server runs inside this program.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct LocalGame {
    /// The maps to race in turn. With none, the server's default list.
    pub maps: Vec<PlaylistItem>,
    /// The name under which it is listed. With none, the host's own.
    pub name: Option<String>,
    pub format: SeriesFormat,
    /// Whether racers vote on each next map.
    pub offers_vote: bool,
    pub bots: usize,
    pub load_options: LoadOptions,
    /// Whether the player has seen the map's warnings. A platform with no terminal shows them first.
    pub accepts_warnings: bool,
    /// Whether guests can join. If not, this is solo play.
    pub is_hosted: bool,
    /// The password that guests must give.
    pub password: Option<String>,
    /// Whether the last map leads to the campaign's ending.
    pub is_campaign: bool,
    /// Whether the first race waits until the host starts it.
    pub holds_lobby: bool,
    /// Whether to open the board in the system's browser, once the server is up.
    pub opens_board: bool,
}

/// A game on another server.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct RemoteGame {
    /// `HOST[:PORT]`, a LAN game's name, or its [address list](super::LanGame::address_list).
    pub address: String,
    /// With none, the server's main room.
    pub room: Option<String>,
    pub password: Option<String>,
    /// Whether to watch the races without running in them.
    pub spectate: bool,
    /// Whether to accept a server whose identity has changed.
    pub trust: bool,
}

/// A running session, which the platform drives on a clock of its own. No method waits.
pub trait SessionHandle {
    /// Sets the movement buttons that are held down.
    fn set_held_buttons(&self, buttons: Buttons);

    /// Turns the racer clockwise. The very next view shows it.
    fn turn(&self, degrees: f64);

    /// Sets whether running at a door opens it.
    fn set_opens_doors(&self, opens_doors: bool);

    /// Presses a button for one tick.
    fn press(&self, press: ButtonPress);

    fn command(&self, command: PlayerCommand);

    /// The race as it is to be drawn now.
    fn view(&self) -> RaceView;

    fn status(&self) -> SessionStatus;

    /// What has happened since the last call that the player should see or hear.
    fn take_feedback(&self) -> Vec<FeedbackEvent>;

    /// Records the host's consent to send these of [`SessionStatus::withheld_images`].
    fn share_images(&self, images: Vec<String>);

    /// As the host, makes this map the next to be raced.
    fn race_next(&self, map: PathBuf);

    /// What to call a remote server while connecting to it.
    fn server_label(&self) -> String;

    /// Leaves the game. The session closes in the background, and the platform then sends
    /// [`PlatformEvent::SessionClosed`](super::PlatformEvent::SessionClosed).
    fn leave(self: Box<Self>);

    /// How a session that [has ended](crate::session::ConnectionState::Ended) by itself went. No event follows.
    fn into_outcome(self: Box<Self>) -> Result<(), SessionFailure>;
}

/// Why a session failed.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct SessionFailure {
    pub kind: FailureKind,
    /// The whole error, as a terminal would show it.
    pub message: String,
}

/// The failures that have a dialog, or a way to retry, of their own.
#[derive(Clone, Debug)]
pub enum FailureKind {
    /// The map does not load.
    Map {
        /// Its path or name.
        file: String,
        /// Its errors and warnings, from [`list_diagnostics`].
        diagnostics: Vec<String>,
        lenient_would_open: bool,
        /// Whether its only errors are characters that need a meaning.
        lacks_only_meanings: bool,
    },
    /// The map loads, with these warnings, which the player has not seen.
    MapWarnings(Vec<String>),
    /// The page is from another release than the server.
    Outdated,
    /// The server's identity is not the one that it had last time.
    IdentityChanged {
        address: String,
        was: Digest,
        now: Digest,
    },
    /// The server turned the player away, or ended the connection.
    Disconnected {
        address: String,
        reason: DisconnectReason,
    },
    Other,
}

/// Each of a map's diagnostics on one line, with the place and the message of `server check --json`.
pub fn list_diagnostics(diagnostics: &Diagnostics) -> Vec<String> {
    let mut lines = Vec::new();
    for entry in diagnostics.entries() {
        let kind = if entry.is_error { "Error" } else { "Warning" };
        lines.push(match entry.location {
            Some(at) => format!(
                "{kind} at line {}, column {}: {}",
                at.line,
                at.column,
                entry.message()
            ),
            None => format!("{kind}: {}", entry.message()),
        });
    }
    lines
}

impl FailureKind {
    pub fn from_map<Inputs>(error: &LoadError<Inputs>) -> Self {
        Self::Map {
            file: error.diagnostics().origin().to_owned(),
            diagnostics: list_diagnostics(error.diagnostics()),
            lenient_would_open: error.lenient_would_open(),
            lacks_only_meanings: error.diagnostics().lacks_only_meanings(),
        }
    }
}
