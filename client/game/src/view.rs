//! What the window is told about a race. A [`RaceView`] is the race at one instant, as the player
//! should see it, and a [`FeedbackEvent`] is something that has just happened.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;
use std::time::Duration;

use cubrace_core::geometry::Cell;
use cubrace_core::map::{KeySet, Level};
use cubrace_core::mode::GameMode;
use cubrace_core::protocol::{
    Ballot, LiveStandings, RaceResults, RacerId, RoomMember, RoundInfo, Welcome,
};
use cubrace_core::sim::{Body, RaceEvent, World};
use cubrace_core::time::{Millis, ticks_to_duration};
use cubrace_render::scene::{Pose, Scene};

use crate::medal::MedalTimes;
use crate::pace::{GhostGap, RunReport, Split};

/// Everything needed to draw one frame of a race, with its HUD and menus.
#[derive(Clone, Debug, Default)]
pub struct RaceView {
    /// The player's seat. None until the server has let them in.
    pub welcome: Option<Welcome>,
    pub round: Option<Arc<RoundInfo>>,
    /// The level to draw. A new `Arc` means a new level.
    pub level: Option<Arc<Level>>,
    pub phase: RacePhase,
    /// The camera and everything that moves, with the default field of view. It means nothing
    /// without a level.
    pub scene: Scene,
    pub role: PlayerRole,
    /// The race's clock, stopped at the finish.
    pub clock: Millis,
    /// The keys of the racer whom the camera follows.
    pub keys: KeySet,
    /// That racer's body. None for a rival over the network, of whom only the pose is known.
    pub body: Option<Body>,
    /// The time until the lever that was pulled last runs out.
    pub lever_left: Option<Duration>,
    /// The time until the race ends for those still running.
    pub time_left: Option<Duration>,
    /// The door that "use" would act on.
    pub door_in_reach: Option<Cell>,
    pub members: Arc<BTreeMap<RacerId, RoomMember>>,
    /// The standings of the race so far.
    pub standings: LiveStandings,
    /// The latest lines of chat, oldest first.
    pub chat: Arc<VecDeque<ChatLine>>,
    /// The finishing time of the ghost being raced.
    pub ghost_time: Option<Millis>,
    pub ghost_gap: Option<GhostGap>,
    /// The player's latest split in this run.
    pub last_split: Option<Split>,
    /// The player's run, once the race has its results.
    pub run_report: Option<Arc<RunReport>>,
    /// The time of a bundled level's searched run. The app fills it in, since no server knows it.
    pub searched_time: Option<Millis>,
    /// In time attack, the player's best time so far.
    pub best_time: Option<Millis>,
    /// Whether the player's try in time attack began later than the race.
    pub is_retry: bool,
    /// Whether racers vote on each next map.
    pub offers_vote: bool,
    pub vote: Option<VoteView>,
    /// The quality of the connection.
    pub network: NetworkStats,
}

impl RaceView {
    pub fn is_time_attack(&self) -> bool {
        let round = self.round.as_ref();
        round.is_some_and(|round| round.series.format.mode == GameMode::TimeAttack)
    }

    /// The times that earn medals on this map, if it has a par.
    pub fn medal_times(&self) -> Option<MedalTimes> {
        Some(MedalTimes {
            par: self.round.as_ref()?.par?,
            searched: self.searched_time,
        })
    }

    /// Sets the doors and levers. `time` is in ticks, and may lie between two.
    pub fn show_world(&mut self, world: &World, time: f64) {
        self.scene.set_world(world, time);
        let latest = world.levers.iter().map(|(_, lever)| lever.until).max();
        self.lever_left = latest.map(|until| ticks_to_duration(until.0 as f64 - time));
    }
}

/// The cell that lies `distance` cells straight ahead.
pub(crate) fn cell_ahead(pose: Pose, distance: f64) -> Cell {
    let [x, y] = pose.position;
    let (east, north) = pose.heading.to_radians().sin_cos();
    Cell::new((x + east * distance) as i32, (y - north * distance) as i32)
}

/// The vote on the next map.
#[derive(Clone, Debug, PartialEq)]
pub struct VoteView {
    pub ballot: Arc<Ballot>,
    pub count: [u32; Ballot::MAX_OPTIONS],
    /// The option that the player has chosen.
    pub own: Option<u8>,
}

/// How far the round has got.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum RacePhase {
    /// Waiting for the level.
    #[default]
    Loading,
    Lobby {
        /// Whether the race waits for the host to start it.
        held: bool,
        /// How many more racers must join.
        racers_missing: u32,
        /// How many racers it waits for, who are downloading the level.
        downloading: u32,
        /// The time until the race starts, whoever is ready.
        starts_in: Option<Duration>,
    },
    Countdown {
        left: Duration,
    },
    Racing,
    Results(Arc<RaceResults>),
}

/// The player's part in the race.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum PlayerRole {
    #[default]
    Racing,
    /// Over the line. The place follows from the server, once nobody can still beat the time.
    Finished { time: Millis, place: Option<u32> },
    /// Seeing through this racer's eyes.
    Watching(RacerId),
    /// Out of the race, with nobody to watch.
    Waiting,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ChatLine {
    /// Who said it. None is the server.
    pub author: Option<RacerId>,
    /// The author, as they were then. None too if the roster had yet to list them.
    pub from: Option<RoomMember>,
    pub text: String,
}

/// The client's measurements of its connection.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct NetworkStats {
    pub round_trip: Duration,
    pub jitter: Duration,
    /// The share of packets lost, from 0 to 1.
    pub loss: f64,
    /// How much of the player's run the server has yet to confirm.
    pub unconfirmed: Duration,
    /// How often the player's own position was mispredicted.
    pub corrections: u32,
    /// Whether nothing has come from the server for a second or more.
    pub is_silent: bool,
}

/// Something to play a sound or show a notice for. The player's own events come when they are
/// predicted, not when they are confirmed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FeedbackEvent {
    /// The countdown has ended.
    Go,
    /// Something happened to the player's racer.
    Own(RaceEvent),
    /// The milliseconds behind the ghost, or ahead if negative. It follows a checkpoint's event.
    GapToGhost(i64),
    DoorOpening(Cell),
    DoorClosing(Cell),
    LeverPulled(Cell),
    FireballLaunched(Cell),
    /// A line was added to the chat.
    Chat,
    /// A series has ended, with a champion.
    Podium,
}
