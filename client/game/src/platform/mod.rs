//! What the app asks of the platform that it runs on, and what the platform answers.
//!
//! The app never waits. It queues a [`PlatformRequest`] and carries on, and the answer comes later
//! as a [`PlatformEvent`]. Errors are text, because all that the app does with one is show it.

mod session;

use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use cubrace_core::digest::Digest;
use cubrace_core::replay::Replay;
use cubrace_core::text::{self, MAX_LINE_CHARS};
use cubrace_core::time::Millis;
use cubrace_render::{BakedLight, LightJob};
use cubrace_room::course::Course;
use serde::Serialize;

pub use session::{
    FailureKind, LaunchRequest, LocalGame, RacerOptions, RemoteGame, SessionFailure, SessionHandle,
    SessionTarget, list_diagnostics,
};

use crate::editor::{EditorEvent, EditorRequest};
use crate::map_answers::MapAnswers;
use crate::settings::Settings;

/// What the app runs on, which decides what its menu offers.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum PlatformKind {
    #[default]
    Desktop,
    /// A page, which cannot host, search the LAN or quit.
    Browser {
        /// The name of the game that the page came from. None on a static web host.
        game: Option<String>,
    },
}

impl PlatformKind {
    pub fn is_browser(&self) -> bool {
        matches!(self, Self::Browser { .. })
    }

    /// The name of the game that the page came from.
    pub fn game_name(&self) -> Option<&str> {
        match self {
            Self::Desktop => None,
            Self::Browser { game } => game.as_deref(),
        }
    }
}

/// What a file picker is to ask for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FilePicker {
    Files,
    Folder,
}

/// Something that the app needs the platform to do.
pub enum PlatformRequest {
    /// Start a session, which connects once every earlier one has closed. Hand it to
    /// [`App::attach_session`](crate::app::App::attach_session) before the app is next advanced.
    StartSession(LaunchRequest),
    /// Store these settings. If several saves are waiting, only the last matters. Only a failure is
    /// answered, with [`PlatformEvent::NotSaved`].
    SaveSettings(Settings),
    /// Answered by [`PlatformEvent::ScreenshotSaved`].
    SaveScreenshot(Screenshot),
    /// Read and solve the campaign's levels. Answered by [`PlatformEvent::CampaignLoaded`].
    LoadCampaign,
    /// Read the player's best time on each of these courses. Answered by
    /// [`PlatformEvent::BestTimesRead`].
    ReadBestTimes(Vec<Digest>),
    /// Look for games on the LAN, and send [`PlatformEvent::LanSearched`] from time to time.
    StartLanSearch,
    StopLanSearch,
    /// Answered by [`PlatformEvent::ReplaysListed`].
    ListReplays,
    /// Answered by [`PlatformEvent::ReplaysSummarised`].
    SummariseReplays(Vec<PathBuf>),
    /// Read a replay that was listed or dropped. Answered by [`PlatformEvent::ReplayOpened`].
    OpenReplay(PathBuf),
    /// Read the searched run of the bundled level that has this course. Answered by [`PlatformEvent::GhostOpened`].
    OpenGhost(Digest),
    /// Answered by [`PlatformEvent::Editor`].
    Editor(EditorRequest),
    /// Run this on another thread if there is one. Answered by [`PlatformEvent::LightBaked`].
    BakeLight(LightJob),
    /// Answered by [`PlatformEvent::MapRead`].
    ReadMap(PathBuf),
    /// Remember these under a [`MapAnswers::key`]. Only a failure is answered, with [`PlatformEvent::NotSaved`].
    SaveAnswers {
        key: String,
        answers: MapAnswers,
    },
    /// Save this text beside a map, under a new name. Answered by [`PlatformEvent::CopySaved`].
    SaveMapCopy {
        original: PathBuf,
        text: String,
    },
    /// Answered by [`PlatformEvent::FolderListed`].
    ListFolder(PathBuf),
    /// Open this link in the system's browser. Only a failure is answered, with [`PlatformEvent::NotOpened`].
    OpenLink(String),
    /// In a browser, ask the player for files. Any that they give come as [`PlatformEvent::FilesOpened`].
    PickFiles(FilePicker),
    /// In a browser, load the page again.
    Reload,
}

/// The platform's answer to a [`PlatformRequest`].
pub enum PlatformEvent {
    /// A session has finished closing, after [`SessionHandle::leave`].
    SessionClosed(Result<(), SessionFailure>),
    NotSaved(String),
    NotOpened(String),
    FolderListed(Result<FolderListing, String>),
    /// The source is None if the path is no map's file. Racing it will then say why.
    MapRead {
        path: PathBuf,
        source: Option<MapSource>,
    },
    Editor(EditorEvent),
    LightBaked(BakedLight),
    /// Where the copy went, or why it was not saved.
    CopySaved(Result<String, String>),
    /// All the art that was pending has arrived.
    ArtArrived,
    /// The maps and replays among the files that a page was given, or why they cannot be read.
    FilesOpened(Result<Vec<PathBuf>, String>),
    /// Where the screenshot went, or why it was not saved.
    ScreenshotSaved(Result<String, String>),
    /// The campaign's levels, in order.
    CampaignLoaded(Vec<Arc<Course>>),
    /// A time for each course that was asked about, in the same order.
    BestTimesRead(Result<Vec<Option<Millis>>, String>),
    /// Every game that is known now, or why the LAN cannot be searched.
    LanSearched(Result<Vec<LanGame>, String>),
    /// The saved replays, newest first.
    ReplaysListed(Vec<PathBuf>),
    /// A summary of each replay that was asked about.
    ReplaysSummarised(Vec<ReplaySummary>),
    ReplayOpened {
        path: PathBuf,
        replay: Result<Replay, String>,
    },
    GhostOpened(Result<Replay, String>),
}

/// A map's file, and what the player said about it last time.
pub struct MapSource {
    pub text: String,
    /// From [`MapAnswers::key`].
    pub answers_key: String,
    pub answers: Option<MapAnswers>,
}

/// The name of a map's copy with `TILE` lines. `attempt` counts from 1, for when a name is taken.
pub fn name_of_copy(original: &Path, attempt: u32) -> PathBuf {
    let mut name = original.file_stem().unwrap_or_default().to_owned();
    name.push(if attempt == 1 {
        "-cubrace.cub".into()
    } else {
        format!("-cubrace-{attempt}.cub")
    });
    name.into()
}

/// What is in a folder.
pub struct FolderListing {
    /// Its absolute path.
    pub path: PathBuf,
    pub folders: Vec<PathBuf>,
    /// How many `.cub` files it has.
    pub maps: usize,
}

/// A copy of a frame.
pub struct Screenshot {
    pub pixels: Vec<u32>,
    pub width: usize,
    pub height: usize,
}

/// A game that is announced on the LAN.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct LanGame {
    pub name: String,
    /// The first of `addresses`.
    pub address: SocketAddr,
    /// Every address that it announces, the likeliest to work first.
    #[serde(skip)]
    pub addresses: Vec<SocketAddr>,
    /// The name of the map that is being raced.
    pub map: String,
    /// How many racers are in the game.
    pub racers: u32,
}

impl LanGame {
    /// All its addresses as one text, which can be joined as a typed address can.
    pub fn address_list(&self) -> String {
        let addresses: Vec<_> = self.addresses.iter().map(SocketAddr::to_string).collect();
        addresses.join(", ")
    }
}

/// A replay's row in the list of replays.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ReplaySummary {
    pub path: PathBuf,
    /// The map that was raced.
    pub title: String,
    /// Who won, and in what time. Empty if nobody finished.
    pub detail: String,
    /// Whether anybody finished, so that it can be raced.
    pub has_finish: bool,
}

impl ReplaySummary {
    pub fn new(path: PathBuf, replay: &Replay) -> Self {
        let recording = &replay.recording;
        let mut detail = String::new();
        if let Some(winner) = recording
            .standing_lines(&recording.placings)
            .into_iter()
            .next()
            && let Some(time) = winner.time
        {
            detail = format!("{}   {time}", winner.profile.name);
        }
        Self {
            path,
            title: replay.map_name.clone(),
            has_finish: !detail.is_empty(),
            detail,
        }
    }

    /// The row for a replay that cannot be read.
    pub fn unreadable(path: PathBuf) -> Self {
        let file_name = path.file_name().unwrap_or_default().to_string_lossy();
        Self {
            title: text::sanitise(&file_name, MAX_LINE_CHARS),
            detail: "cannot be read".into(),
            has_finish: false,
            path,
        }
    }
}

/// Whether a file is a replay, going by its extension.
pub fn is_replay(path: &Path) -> bool {
    path.extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case("replay"))
}
