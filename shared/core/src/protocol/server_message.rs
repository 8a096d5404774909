//! What a server sends reliably.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Ballot, DisconnectReason, RaceResults, RacerId, ReconnectToken, RoundId, StintId};
use crate::digest::Digest;
use crate::mode::SeriesProgress;
use crate::replay::{InputTrack, Recording};
use crate::sim::{RaceEvent, Span, Timeline};
use crate::standings::{Placing, RacerProfile};
use crate::time::{Millis, Tick};

/// A reliable message from a server to a client.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ServerMessage {
    /// The client has a seat.
    Welcome(Welcome),
    /// A round has begun, or the client has just joined one.
    Round(Arc<RoundInfo>),
    /// Members who are new or have changed, and those who have left.
    Roster {
        changed: Arc<[RoomMember]>,
        left: Arc<[RacerId]>,
    },
    /// What the lobby is waiting for.
    Lobby(LobbyStatus),
    /// The race is on.
    Started {
        racers: u32,
    },
    /// Something happened to the client's own racer, in the step that began at this tick.
    Event(Tick, RaceEvent),
    /// The client's time and place. It follows `RaceEvent::Finish`, once nobody whose inputs are
    /// late could still beat that time.
    Placed {
        time: Millis,
        place: u32,
    },
    /// The live standings.
    LiveStandings(LiveStandings),
    /// The client's own timeline: when it enters the race, returns to it, or has it wrong.
    Timeline(Box<TimelineState>),
    /// More of the race's span log. The first has this index in it.
    Spans {
        first: u16,
        spans: Vec<Span>,
    },
    /// The level that is likely to be raced next, to fetch in the meantime.
    NextLevel(LevelInfo),
    /// In time attack, the client's best try so far, to race against in the next.
    BestTry(Arc<GhostRecording>),
    /// The runs to beat on this round's map.
    Ghosts {
        round: RoundId,
        own: Option<Arc<GhostRecording>>,
        record: Option<Arc<GhostRecording>>,
    },
    /// The whole race, before the results, for clients that asked.
    Recording(RoundId, Arc<Recording>),
    /// The client's own run, before the results, if it was their best.
    PersonalBest(RoundId, Arc<Recording>),
    Results(Arc<RaceResults>),
    /// Whether racers vote on each next map.
    OffersVote(bool),
    /// The vote has opened. It closes with the results.
    Ballot(Arc<Ballot>),
    /// The votes so far for each of the ballot's maps.
    Votes([u32; Ballot::MAX_OPTIONS]),
    /// The lines of chat from these members are to be taken off the screen.
    EraseChat(Vec<RacerId>),
    /// A line of chat. With no sender, it is from the server.
    Chat {
        from: Option<RacerId>,
        #[serde(deserialize_with = "crate::text::deserialize_line")]
        text: String,
    },
    /// The last message: why the connection is being closed.
    Disconnect(DisconnectReason),
}

impl ServerMessage {
    /// The most bytes in a frame from a server: room for the longest recording.
    pub const MAX_BYTES: usize = 48 << 20;
}

/// The first message to a client that has been given a seat.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Welcome {
    pub id: RacerId,
    /// The racer's name, with a number if someone else had it first.
    #[serde(deserialize_with = "crate::text::deserialize_name")]
    pub name: String,
    #[serde(deserialize_with = "crate::text::deserialize_name")]
    pub room: String,
    /// The token with which the client gets its seat back after a reconnect.
    pub token: ReconnectToken,
    pub is_host: bool,
    /// Whether the race waits for this client's inputs, however long they take.
    pub lockstep: bool,
}

/// The map that is raced next, or now.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RoundInfo {
    pub id: RoundId,
    #[serde(deserialize_with = "crate::text::deserialize_line")]
    pub name: String,
    pub level: LevelInfo,
    /// The hash that its records are kept under.
    pub course: Digest,
    pub par: Option<Millis>,
    /// Whether the server's playlist starts over after this map.
    pub is_last: bool,
    /// Whether it is the last round's map, edited, and racers carry on from where they stood.
    pub resumes: bool,
    pub series: SeriesProgress,
}

/// The hash and the size of a level's package.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LevelInfo {
    pub digest: Digest,
    pub bytes: u32,
}

/// A racer's timeline as the server has it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TimelineState {
    /// The room tick at which the race starts, or started.
    pub start: Tick,
    /// The race tick at which the timeline's own clock reads zero. Only a try in time attack begins later
    /// than the race.
    pub origin: Tick,
    pub stint: StintId,
    pub timeline: Timeline,
}

/// A racer, spectator or bot, as the others in the room see them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RoomMember {
    pub id: RacerId,
    pub profile: RacerProfile,
    pub is_spectator: bool,
    pub is_ready: bool,
    /// Whether their connection is down, and their seat is being kept.
    pub is_away: bool,
    /// Their points in this series.
    pub points: u32,
    /// Whether they race on unranked, in a knockout that they are out of or came too late for.
    pub is_out: bool,
    pub is_muted: bool,
}

/// What the lobby is waiting for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct LobbyStatus {
    /// Whether it waits for the host or an admin.
    pub is_held: bool,
    pub racers_missing: u32,
    /// How many racers are still downloading the level, and making progress.
    pub downloading: u32,
    /// The room tick at which it stops waiting for those who are not ready.
    pub deadline: Option<Tick>,
}

/// The standings during a race.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct LiveStandings {
    /// The leaders, best first.
    pub top: Arc<[Placing<RacerId>]>,
    /// The client's place. None for a spectator.
    pub own_place: Option<u32>,
    pub racers: u32,
    /// The race tick at which it ends for those still running.
    pub deadline: Option<Tick>,
    /// None unless it is a knockout.
    pub cut: Option<KnockoutCut>,
}

/// Who would go through, if a knockout's race ended now.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct KnockoutCut {
    /// How many go through.
    pub survivors: u32,
    /// The client's place among those who are still in. None if it is not one of them.
    pub own_place: Option<u32>,
}

/// An earlier run to race against.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct GhostRecording {
    #[serde(deserialize_with = "crate::text::deserialize_name")]
    pub name: String,
    pub time: Millis,
    pub track: InputTrack,
}

impl GhostRecording {
    /// The longest ghost: ten minutes. Everyone in the room is sent one, and runs it through for its splits.
    pub const MAX_TIME: Millis = Millis(600_000);
}
