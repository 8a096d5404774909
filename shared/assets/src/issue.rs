//! What can be wrong with a map besides its syntax, with the message and the fix for each.

use std::io;

use cubrace_core::cub::{Quoted, Severity};
use cubrace_core::map::KeyColour;
use cubrace_core::maze::MazeSizeError;
use cubrace_core::solver::UnsolvableReason;

use crate::{ImageLoadError, MAX_MAP_BYTES};

/// A problem with a map's name, its file, its images or its route.
#[derive(Debug, thiserror::Error)]
pub enum LoadIssue {
    #[error("the map cannot be read: {0}")]
    Unreadable(#[from] io::Error),
    #[error("there is no file, folder or bundled level of this name")]
    NoSuchMap {
        /// The names that would do, as a list in prose.
        levels: String,
    },
    #[error("this folder has no .cub files")]
    EmptyFolder,
    #[error("this is not a regular file")]
    NotAFile,
    #[error("the file is larger than {} MiB", MAX_MAP_BYTES >> 20)]
    FileTooLarge,
    #[error("the file's name does not end in .cub")]
    NotCub,
    #[error("a maze's seed is a whole number")]
    MazeSeed,
    #[error("a daily maze needs a date from 1970 to 9999")]
    DailyDate,
    #[error(transparent)]
    MazeSize(#[from] MazeSizeError),

    #[error("the image {path} was not found")]
    ImageNotFound {
        path: Quoted,
        /// The folders that were searched.
        folders: Vec<String>,
    },
    #[error("the image {0} was not found")]
    ImageNotGiven(Quoted),
    #[error("the image {path} lies outside {root}, and a map may read nothing there")]
    ImageOutside {
        path: Quoted,
        /// The highest folder that is searched.
        root: String,
    },
    #[error("the image {path} was not found, so {found} is used, whose path ends alike")]
    ImageElsewhere { path: Quoted, found: String },
    #[error("{0} is not the name of any bundled art")]
    NoSuchArt(Quoted),
    #[error("the image {0} cannot be used: {1}")]
    BadImage(Quoted, ImageLoadError),
    #[error("the image {0} is cut off or damaged, so part of it may be grey or blurred")]
    IncompleteImage(Quoted),

    #[error("{}: {}", unsolvable_headline(*.0), .0)]
    Unsolvable(UnsolvableReason),
    #[error(
        "a way leads to the goal, but the autopilot did not get there, so the map has no par time"
    )]
    NoPar,
    #[error("the way to the goal needs none of the map's keys")]
    UnusedKeys,
    #[error("the map has no room for a tour, so it is raced as it is")]
    NoRoomForTour,
}

impl LoadIssue {
    /// How serious it is, which with the mode decides whether it is an error.
    pub fn severity(&self) -> Severity {
        match self {
            Self::NoPar
            | Self::IncompleteImage(_)
            | Self::ImageElsewhere { .. }
            | Self::UnusedKeys
            | Self::NoRoomForTour => Severity::Warning,
            _ if self.fallback().is_some() => Severity::Recoverable,
            _ => Severity::Fatal,
        }
    }

    /// A hint on how to fix it.
    pub fn hint(&self) -> String {
        let hint = match self {
            Self::NoSuchMap { levels } => {
                return format!("name a .cub file, a folder of them, or one of: {levels}");
            }
            Self::ImageNotFound { folders, .. } => {
                return format!(
                    "correct the path, which is all the rest of the line, or put the image where it leads from \
                     one of the folders searched:\n  {}",
                    folders.join("\n  ")
                );
            }
            Self::ImageNotGiven(_) => {
                "correct the path, or open the folder or zip that holds both the map and its images"
            }
            Self::Unreadable(_) => "check the path, and that you may read the file",
            Self::EmptyFolder => "name the folder that holds the maps themselves",
            Self::NotAFile => "name a .cub file, or a folder of them",
            Self::FileTooLarge => "make the map smaller, or split it in two",
            Self::NotCub => "rename it",
            Self::ImageElsewhere { .. } => "correct the path",
            Self::UnusedKeys => {
                "put a door of this key's colour on the way, or say what else it is, as in `TILE K sprite`"
            }
            Self::NoRoomForTour => "give it more floor",
            Self::MazeSeed | Self::MazeSize(_) => "write it like maze:7 or maze:7:41x31",
            Self::DailyDate => "write it like daily:2027-01-31, or daily for today's",
            Self::ImageOutside { .. } => "copy the image to the map's folder, and name it there",
            Self::NoSuchArt(_) => {
                "use a name such as `art:wall/stone`, `art:floor/sand` or `art:sky/day`"
            }
            Self::BadImage(_, ImageLoadError::TooMuchMemory) => {
                "scale it down to 2048 pixels a side, or save it as PNG"
            }
            Self::IncompleteImage(_) => "copy or download the whole file again",
            Self::BadImage(..) => "save it again as PNG, XPM, BMP or JPEG",
            Self::Unsolvable(reason) if unreachable_key(*reason).is_some() => {
                "put a key of that colour where it can be reached before the door"
            }
            Self::Unsolvable(UnsolvableReason::Undecided) => {
                "use fewer kinds of lever within reach of each other, or fewer one-way portals"
            }
            Self::Unsolvable(_) => {
                "open a way to the goal, or move it; `server check --plot` draws the map"
            }
            Self::NoPar => {
                "try it yourself. Fire cannot be dodged in a corridor one cell wide, so widen it or add \
                 niches; or move a lever nearer its portal"
            }
        };
        hint.to_owned()
    }

    /// A description of lenient mode's fallback, for an issue that has one.
    pub fn fallback(&self) -> Option<&'static str> {
        match self {
            Self::NotCub => Some("it is read as a map all the same"),
            Self::ImageNotFound { .. }
            | Self::ImageNotGiven(_)
            | Self::ImageOutside { .. }
            | Self::NoSuchArt(_)
            | Self::BadImage(..) => Some("bundled art stands in for it"),
            Self::Unsolvable(reason) if unreachable_key(*reason).is_some() => {
                Some("the keys of that colour are left out, which unlocks their doors")
            }
            Self::Unsolvable(_) => Some("it is left out"),
            _ => None,
        }
    }
}

/// The colour of the key that cannot be collected, if that is the reason.
pub fn unreachable_key(reason: UnsolvableReason) -> Option<KeyColour> {
    match reason {
        UnsolvableReason::KeyBehindItsDoor { colour, .. }
        | UnsolvableReason::KeyOutOfReach { colour, .. } => Some(colour),
        _ => None,
    }
}

/// The start of the message for an unsolvable map. A search that was cut short has not shown
/// that there is no way.
fn unsolvable_headline(reason: UnsolvableReason) -> &'static str {
    match reason {
        UnsolvableReason::Undecided => {
            "the map is past the solver's limit, so it is not known whether it can be finished"
        }
        _ => "the goal cannot be reached",
    }
}
