//! A [`Replica`] is the client's copy of a room.
//!
//! Client-side prediction runs the player's own racer ahead of the server, which confirms it later.
//! Snapshot interpolation shows everyone else a little in the past.
//!
//! It is sans-I/O. Messages, snapshots, inputs and the time go in, and [`ReplicaOutput`]s and a view
//! come out. Times are durations since any fixed moment.

mod clock;
mod controls;
mod ghost;
mod input;
pub(crate) mod interpolation;
mod levels;
mod link_samples;
mod messages;
mod output;
mod prediction;
mod presentation;
mod race;
mod world_watcher;

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;
use std::time::Duration;

use cubrace_core::protocol::{
    ClientMessage, InputPacket, RacerId, ReconnectToken, RoomMember, SnapshotReader,
    TICKS_PER_INPUT_PACKET, TICKS_PER_SNAPSHOT, Welcome,
};
use cubrace_core::sim::Body;
use cubrace_core::time::Tick;

pub use controls::{ButtonPress, Controls, PlayerCommand};
pub use ghost::GhostChoice;
pub use input::{InputContext, InputProvider, PlayerInput};
pub use interpolation::interpolate_pose;
pub use levels::UnpackedLevel;
pub use output::{ConfirmedEvent, DoorState, ReplicaOutput};

use crate::pace::ReplayGhost;
use crate::view::{ChatLine, FeedbackEvent};
use clock::ClockSync;
use levels::PrefetchedLevel;
use prediction::Prediction;
use race::{ClientRace, LocalPlayer};

/// How many feedback events are kept. With no window, nobody takes them.
const MAX_FEEDBACK_EVENTS: usize = 256;

/// What the server has confirmed about the player's racer so far.
#[derive(Clone, Copy, Debug)]
pub struct RacerSummary {
    /// Where the server last had the racer, or where their inputs ran out. None without a level.
    pub body: Option<Body>,
    /// The keys picked up in this round.
    pub keys: usize,
    /// The mispredictions of the racer's position, in all rounds.
    pub corrections: u32,
    pub round_trip: Duration,
}

/// The client's copy of a room: its members, its chat and its current race.
pub struct Replica {
    /// The state of the keys and the mouse. Call [`Replica::advance`] before changing it.
    pub controls: Controls,
    /// Whether a level's art is still on its way. The lobby shows meanwhile, and the race waits.
    pub awaits_art: bool,
    input: Box<dyn InputProvider>,
    ghost_choice: GhostChoice,
    /// A ghost from a replay. On its own course, it replaces any ghost from the server.
    replay_ghost: Option<ReplayGhost>,
    welcome: Option<Welcome>,
    members: Arc<BTreeMap<RacerId, RoomMember>>,
    chat: Arc<VecDeque<ChatLine>>,
    offers_vote: bool,
    clock: ClockSync,
    snapshot_reader: SnapshotReader,
    /// The room tick of the newest snapshot on this connection.
    newest_snapshot: Option<Tick>,
    /// The level that was loaded last, which may be an earlier round's.
    last_level: Option<UnpackedLevel>,
    next_level: Option<PrefetchedLevel>,
    race: Option<ClientRace>,
    /// The mispredictions of earlier rounds.
    past_corrections: u32,
    outputs: VecDeque<ReplicaOutput>,
    feedback: Vec<FeedbackEvent>,
}

impl Replica {
    /// A replica whose racer is driven by `input`, and races against the chosen ghost.
    pub fn new(input: Box<dyn InputProvider>, ghost_choice: GhostChoice) -> Self {
        Self {
            controls: Controls::default(),
            awaits_art: false,
            input,
            ghost_choice,
            replay_ghost: None,
            welcome: None,
            members: Arc::default(),
            chat: Arc::default(),
            offers_vote: false,
            clock: ClockSync::default(),
            snapshot_reader: SnapshotReader::default(),
            newest_snapshot: None,
            last_level: None,
            next_level: None,
            race: None,
            past_corrections: 0,
            outputs: VecDeque::new(),
            feedback: Vec::new(),
        }
    }

    /// The player's id in the room. None until the server has let them in.
    pub fn own_id(&self) -> Option<RacerId> {
        Some(self.welcome.as_ref()?.id)
    }

    /// The token that claims the player's seat after a lost connection.
    pub fn reconnect_token(&self) -> Option<ReconnectToken> {
        Some(self.welcome.as_ref()?.token)
    }

    pub fn is_spectator(&self) -> bool {
        let member = self.own_id().and_then(|id| self.members.get(&id));
        member.is_some_and(|member| member.is_spectator)
    }

    /// Whether the player's racer is on the course.
    pub fn is_racing(&self) -> bool {
        self.race.as_ref().is_some_and(ClientRace::is_racing)
    }

    /// Whether the current round has ended with its results.
    pub fn has_results(&self) -> bool {
        self.race
            .as_ref()
            .is_some_and(|race| race.results.is_some())
    }

    /// Whether the server has confirmed the player's whole run: either the finish, or the last
    /// input that the [`InputProvider`] had and every event up to it.
    pub fn is_run_confirmed(&self) -> bool {
        self.race.as_ref().is_some_and(ClientRace::is_run_confirmed)
    }

    pub fn summary(&self) -> RacerSummary {
        let race = self.race.as_ref();
        RacerSummary {
            body: race.and_then(ClientRace::confirmed_body),
            keys: race.map_or(0, |race| race.keys_taken),
            corrections: self.total_corrections(),
            round_trip: self.clock.round_trip(),
        }
    }

    fn total_corrections(&self) -> u32 {
        self.past_corrections + self.race.as_ref().map_or(0, |race| race.corrections)
    }

    /// Forgets the packet counters and the delta-compression state. Call it for each new connection, before
    /// anything that arrives on it.
    pub fn reset_connection(&mut self) {
        self.clock.reset_connection();
        self.snapshot_reader = SnapshotReader::default();
        self.newest_snapshot = None;
    }

    /// Records the shortest round trip that the transport has measured.
    pub fn set_min_round_trip(&mut self, round_trip: Duration) {
        self.clock.min_round_trip = round_trip;
    }

    /// Takes the oldest output that is waiting.
    pub fn poll_output(&mut self) -> Option<ReplicaOutput> {
        self.outputs.pop_front()
    }

    /// Takes the events to play sounds and show notices for.
    pub fn take_feedback(&mut self) -> Vec<FeedbackEvent> {
        std::mem::take(&mut self.feedback)
    }

    fn send(&mut self, message: ClientMessage) {
        self.outputs.push_back(ReplicaOutput::Send(message));
    }

    fn report(&mut self, event: ConfirmedEvent) {
        self.outputs.push_back(ReplicaOutput::Report(event));
    }

    /// Makes and predicts the inputs that are due by `now`. Call it before changing the controls,
    /// and before taking a view.
    pub fn advance(&mut self, now: Duration) {
        let is_under_way = self.race.as_ref().is_some_and(ClientRace::is_under_way);
        self.clock.advance(now, is_under_way);
        let mut racers = self.members.values().filter(|member| !member.is_spectator);
        let has_rivals = racers.nth(1).is_some();
        if let Some(race) = &mut self.race {
            let mut player = LocalPlayer {
                input: self.input.as_mut(),
                controls: &mut self.controls,
                feedback: &mut self.feedback,
                has_rivals,
                replay_ghost: self.replay_ghost.as_ref(),
            };
            race.advance(now, &self.clock, &mut player);
        }
        let excess = self.feedback.len().saturating_sub(MAX_FEEDBACK_EVENTS);
        self.feedback.drain(..excess);
    }

    /// Tells the server, once, that the level is loaded and the clock is synchronised. Returns
    /// whether it did so in this call.
    pub fn announce_loaded(&mut self) -> bool {
        let Some(race) = &mut self.race else {
            return false;
        };
        let can_race = race.level.is_some() && (race.lockstep || self.clock.is_synchronised());
        if race.server_knows_loaded || !can_race || self.awaits_art {
            return false;
        }
        race.server_knows_loaded = true;
        let round = race.round.id;
        self.send(ClientMessage::Loaded(round));
        true
    }

    /// How many ticks from one input packet to the next. Packets are a server's main cost, so they go
    /// often only when that makes up for loss, or when someone is waiting.
    pub fn ticks_per_packet(&self, now: Duration) -> u64 {
        let race = self.race.as_ref();
        let prediction = race.and_then(ClientRace::active_prediction);
        let is_solo = race.is_some_and(|race| race.lockstep);
        let is_about_to_announce =
            race.is_none_or(|race| race.level.is_some() && !race.server_knows_loaded);
        let is_urgent = is_solo
            || race.is_some_and(|race| race.wants_retry)
            || is_about_to_announce
            || !self.clock.is_synchronised()
            || self.clock.is_uplink_lossy()
            || prediction.is_some_and(Prediction::has_backlog);
        if is_urgent && !self.clock.is_silent(now) {
            TICKS_PER_SNAPSHOT
        } else {
            TICKS_PER_INPUT_PACKET
        }
    }

    /// Sends a packet of the unacknowledged inputs. An empty one still synchronises the clock, so
    /// call it at a steady rate while connected, after [`Replica::advance`].
    pub fn send_inputs(&mut self, now: Duration, downloaded_bytes: usize) {
        let Some(race) = &mut self.race else { return };
        let mut packet = InputPacket {
            sequence: self.clock.record_sent_packet(now),
            snapshot_ack: self.newest_snapshot,
            downloaded_bytes: downloaded_bytes as u32,
            round: race.round.id,
            ..InputPacket::default()
        };
        if race.is_driving()
            && let Some(prediction) = &mut race.prediction
        {
            packet.needs_timeline = prediction.needs_timeline;
            packet.stint = prediction.stint;
            (packet.first_tick, packet.inputs) = prediction.inputs_to_send();
        }
        if let Some(stint) = race.stint_to_retry() {
            packet.stint = stint;
            packet.wants_retry = true;
        }
        self.outputs
            .push_back(ReplicaOutput::Datagram(packet.encode()));
    }
}
