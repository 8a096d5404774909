//! A [`Room`] runs race after race for its members: lobby, countdown, race, results, next map.
//!
//! It is sans-I/O. Joins, messages and ticks go in, and [`RoomOutput`]s come out. It has no socket,
//! file or clock, and asks whoever drives it for slow work: loading the map that its rotation has come
//! to, and storing times. The server, solo play, the tests and the fuzzer all drive this one type.

// No clocks, files, sockets or threads: see clippy.toml.
#![cfg_attr(
    not(test),
    forbid(clippy::disallowed_methods, clippy::disallowed_types)
)]

mod announcements;
pub mod course;
mod downloads;
mod exploration;
mod input_queue;
mod kd_tree;
mod lobby;
mod membership;
mod messages;
mod moderation;
mod output;
mod overview;
mod playlist_item;
mod playout;
mod race;
mod racer_slot;
pub mod rate_limiter;
mod results;
mod room;
mod roster;
mod rotation;
mod rounds;
mod run_recorder;
mod scoring;
mod seat;
mod series;
mod settings;
mod snapshots;
mod span_logger;
mod verification;
mod vote;

pub use membership::JoinAttempt;
pub use output::{RoomEvent, RoomOutput};
pub use overview::{Attendance, FieldRow, GuestInfo, RacerView, RoomOverview, RoomStage};
pub use playlist_item::PlaylistItem;
pub use room::{Room, SavedRoom};
pub use rotation::PlaylistEntry;
pub use scoring::{RaceScores, RacerScore};
pub use series::{Entrant, EntrantId, Series};
pub use settings::RoomSettings;
pub use verification::{FinishedRace, Participant, RaceVerdicts, RunKind};
pub use vote::VoteCandidate;
