//! A [`ClientRace`] is the client's part in one round: its level, its inputs, and what is known of
//! the race. This file holds its state.

mod confirming;
mod events;
mod ticking;
mod tries;

use std::sync::Arc;
use std::time::Duration;

use cubrace_core::map::Level;
use cubrace_core::protocol::{
    GhostRecording, LiveStandings, LobbyStatus, RaceResults, RacerId, RoundInfo, Welcome,
};
use cubrace_core::sim::{Body, Racer, SpanLog};
use cubrace_core::time::{Millis, Tick};

pub use ticking::LocalPlayer;

use super::interpolation::SnapshotBuffer;
use super::prediction::Prediction;
use super::world_watcher::WorldWatcher;
use crate::pace::{GhostRun, RunReport, RunTracker};
use crate::view::VoteView;
use events::RecentEvents;

pub struct ClientRace {
    pub round: Arc<RoundInfo>,
    pub own_id: RacerId,
    /// Whether the server waits for every input, as it does in solo play.
    pub lockstep: bool,
    /// None until the level is loaded.
    pub level: Option<Arc<Level>>,
    /// Whether `Loaded` has been sent on this connection.
    pub server_knows_loaded: bool,
    pub lobby: LobbyStatus,
    pub has_started: bool,
    pub standings: LiveStandings,
    /// The player's time and place, once the server has given them.
    pub placed: Option<(Millis, u32)>,
    pub has_given_up: bool,
    /// The racer whom the player last asked to watch.
    pub asked_to_watch: Option<RacerId>,
    pub results: Option<Arc<RaceResults>>,
    pub snapshots: SnapshotBuffer,
    /// None until the server sends the player's timeline.
    pub prediction: Option<Prediction>,
    /// How often the server has moved the player's racer from where they were predicted.
    pub corrections: u32,
    /// The spans in which rivals have doors open or circuits live, as the server has sent them.
    spans: SpanLog,
    /// The room tick at which the race starts, once the countdown has begun.
    start: Option<Tick>,
    /// The race tick at which the player's own clock reads zero. Only a try in time attack begins later
    /// than the race.
    pub origin: Tick,
    /// Whether the player has asked for another try, which the server has yet to begin.
    pub wants_retry: bool,
    /// The player's fastest finish in this round.
    pub best_time: Option<Millis>,
    /// The fastest ghost that the server has sent, for the next try.
    fastest_ghost: Option<Arc<GhostRecording>>,
    pub vote: Option<VoteView>,
    /// The player's run or try, measured against its ghost.
    pub run: RunTracker,
    /// In time attack, the fastest of the earlier tries.
    best_try: Option<RunTracker>,
    /// The player's best run, once there are results.
    pub run_report: Option<Arc<RunReport>>,
    /// The server's ghost, once it has been checked.
    server_ghost: Option<Arc<GhostRun>>,
    /// A ghost that has yet to be checked, which needs the level.
    pub pending_ghost: Option<Arc<GhostRecording>>,
    pub keys_taken: usize,
    /// Where the camera stays until a resumed race says where the racer is.
    pub resume_at: Option<Body>,
    /// The player's own clock, in ticks since `origin`. It is negative in the countdown, and minus infinity
    /// before that.
    pub own_time: f64,
    /// The race's clock for everyone else, who is shown in the past.
    pub rival_time: f64,
    /// In solo play, the local time at which the player's own clock read zero, in ticks.
    solo_origin: Option<f64>,
    /// When `own_time` was last moved on. None until the first time in this stint.
    own_time_set_at: Option<Duration>,
    /// The tick after the input provider's last input.
    input_end: Option<Tick>,
    /// The racer's body at `input_end`, once the server has confirmed that tick.
    body_at_input_end: Option<Body>,
    /// The events that the server has sent, which it may send again after a reconnect.
    confirmed_events: RecentEvents,
    /// The events that the player has been given feedback for.
    shown_events: RecentEvents,
    /// Watches the server's doors and levers, for confirmed events.
    confirmed_world: WorldWatcher,
    /// Watches the doors and levers on the screen, for feedback.
    shown_world: WorldWatcher,
}

impl ClientRace {
    pub fn new(round: Arc<RoundInfo>, welcome: &Welcome, resume_at: Option<Body>) -> Self {
        Self {
            round,
            own_id: welcome.id,
            lockstep: welcome.lockstep,
            level: None,
            server_knows_loaded: false,
            lobby: LobbyStatus::default(),
            has_started: false,
            standings: LiveStandings::default(),
            placed: None,
            has_given_up: false,
            asked_to_watch: None,
            results: None,
            snapshots: SnapshotBuffer::default(),
            prediction: None,
            corrections: 0,
            spans: SpanLog::default(),
            start: None,
            origin: Tick(0),
            wants_retry: false,
            best_time: None,
            fastest_ghost: None,
            vote: None,
            run: RunTracker::new(None),
            best_try: None,
            run_report: None,
            server_ghost: None,
            pending_ghost: None,
            keys_taken: 0,
            resume_at,
            own_time: f64::NEG_INFINITY,
            rival_time: 0.0,
            solo_origin: None,
            own_time_set_at: None,
            input_end: None,
            body_at_input_end: None,
            confirmed_events: RecentEvents::default(),
            shown_events: RecentEvents::default(),
            confirmed_world: WorldWatcher::default(),
            shown_world: WorldWatcher::default(),
        }
    }

    /// Whether the countdown or the race is running.
    pub fn is_under_way(&self) -> bool {
        self.start.is_some() && self.results.is_none()
    }

    /// Whether the player has a racer to make inputs for. That includes the countdown.
    pub fn is_driving(&self) -> bool {
        self.prediction.is_some()
            && self.placed.is_none()
            && !self.has_given_up
            && self.results.is_none()
    }

    /// Whether the player's racer is on the course.
    pub fn is_racing(&self) -> bool {
        self.is_driving() && self.has_started
    }

    /// The prediction, while inputs are being made for it.
    pub fn active_prediction(&self) -> Option<&Prediction> {
        if !self.is_driving() {
            return None;
        }
        self.prediction.as_ref()
    }

    /// The rival whose point of view the server is sending, if any.
    pub fn watched_racer(&self) -> Option<RacerId> {
        Some(self.snapshots.newest()?.watched.as_ref()?.id)
    }

    /// Whether the player has seen their racer reach the goal.
    pub fn has_finished(&self) -> bool {
        let prediction = self.prediction.as_ref();
        prediction.is_some_and(|prediction| prediction.predicted.has_finished())
    }

    /// Where the player sees their racer.
    pub fn predicted_body(&self) -> Option<Body> {
        match &self.prediction {
            Some(prediction) => Some(prediction.racer().body),
            None => self.resume_at,
        }
    }

    /// Where the server last had the player's racer, or had them when their inputs ran out.
    pub fn confirmed_body(&self) -> Option<Body> {
        if let Some(prediction) = &self.prediction {
            return Some(
                self.body_at_input_end
                    .unwrap_or(prediction.confirmed.racer.body),
            );
        }
        if self.resume_at.is_some() {
            return self.resume_at;
        }
        Some(Racer::at_start(self.level.as_ref()?.map()).body)
    }

    /// See `Replica::is_run_confirmed`.
    pub fn is_run_confirmed(&self) -> bool {
        if self.level.is_none() || !self.has_started {
            return false;
        }
        self.placed.is_some() || (self.body_at_input_end.is_some() && self.has_all_events())
    }

    /// Whether the reliable stream has caught up with the newest snapshot.
    fn has_all_events(&self) -> bool {
        let newest = self.snapshots.newest();
        let Some(confirmation) = newest.and_then(|newest| newest.confirmation) else {
            return false;
        };
        // After a finish, the message with the racer's place has yet to come.
        confirmation.events_until <= self.confirmed_events.end_tick() && !self.has_finished()
    }
}
