//! How a replica handles the server's messages and snapshots.

use std::sync::Arc;
use std::time::Duration;

use cubrace_core::codec::DecodeError;
use cubrace_core::protocol::{
    Ballot, GhostRecording, MAX_CHAT_LINES, MAX_ROOM_MEMBERS, RaceResults, RacerId, RoomMember,
    RoundId, RoundInfo, ServerMessage, TimelineState, Welcome,
};
use cubrace_core::replay::{Recording, Replay};
use cubrace_core::sim::RaceEvent;
use cubrace_core::time::{Millis, Tick};

use super::clock::ClockSync;
use super::race::ClientRace;
use super::{ConfirmedEvent, DoorState, GhostChoice, PlayerCommand, Replica, ReplicaOutput};
use crate::view::{ChatLine, FeedbackEvent, VoteView};

impl Replica {
    /// Handles a reliable message.
    pub fn receive(&mut self, message: ServerMessage) {
        match message {
            ServerMessage::Welcome(welcome) => self.on_welcome(welcome),
            ServerMessage::Round(round) => self.on_round(round),
            ServerMessage::Roster { changed, left } => self.on_roster(&changed, &left),
            ServerMessage::Chat { from, text } => self.on_chat(from, text),
            ServerMessage::Started { racers } => self.on_started(racers),
            ServerMessage::Event(tick, event) => self.on_race_event(tick, event),
            ServerMessage::Placed { time, place } => self.on_placed(time, place),
            ServerMessage::Results(results) => self.on_results(results),
            ServerMessage::Ghosts { round, own, record } => self.on_ghosts(round, own, record),
            ServerMessage::Lobby(lobby) => {
                if let Some(race) = &mut self.race {
                    race.lobby = lobby;
                }
            }
            ServerMessage::LiveStandings(standings) => {
                if let Some(race) = &mut self.race {
                    race.standings = standings;
                }
            }
            ServerMessage::Timeline(state) => self.on_timeline(*state),
            ServerMessage::BestTry(run) => {
                if let Some(race) = &mut self.race
                    && self.ghost_choice != GhostChoice::None
                {
                    race.offer_ghost(run);
                }
            }
            ServerMessage::OffersVote(offers_vote) => self.offers_vote = offers_vote,
            ServerMessage::Ballot(ballot) => self.on_ballot(ballot),
            ServerMessage::Votes(count) => {
                if let Some(vote) = self.race.as_mut().and_then(|race| race.vote.as_mut()) {
                    vote.count = count;
                }
            }
            ServerMessage::EraseChat(authors) => self.erase_chat(&authors),
            ServerMessage::Spans { first, spans } => {
                if let Some(race) = &mut self.race {
                    race.add_spans(first, &spans);
                }
            }
            ServerMessage::NextLevel(level) => self.on_next_level(level),
            ServerMessage::Recording(round, recording) => {
                if let Some(replay) = self.replay_to_save(round, recording) {
                    self.outputs.push_back(ReplicaOutput::SaveRecording(replay));
                }
            }
            ServerMessage::PersonalBest(round, recording) => {
                if let Some(replay) = self.replay_to_save(round, recording) {
                    self.outputs
                        .push_back(ReplicaOutput::SavePersonalBest(replay));
                }
            }
            ServerMessage::Disconnect(reason) => {
                self.outputs.push_back(ReplicaOutput::Disconnected(reason));
            }
        }
    }

    /// Handles a snapshot. Returns the number of rivals in it, if the player is racing.
    pub fn receive_datagram(
        &mut self,
        bytes: &[u8],
        now: Duration,
    ) -> Result<Option<usize>, DecodeError> {
        let Some(snapshot) = self.snapshot_reader.read(bytes)? else {
            return Ok(None);
        };
        self.clock.receive_snapshot(&snapshot, now);
        let is_newest = self.newest_snapshot < Some(snapshot.tick);
        self.newest_snapshot = self.newest_snapshot.max(Some(snapshot.tick));

        let Some(race) = &mut self.race else {
            return Ok(None);
        };
        let Some(race_snapshot) = snapshot.race else {
            return Ok(None);
        };
        if race.round.id != snapshot.round {
            return Ok(None);
        }
        let rivals = race_snapshot.rivals.len();
        if is_newest {
            race.apply_snapshot(race_snapshot, snapshot.tick, now, &mut self.outputs);
        } else {
            race.add_late_snapshot(race_snapshot);
        }
        if self.input.has_given_up() && self.is_racing() {
            self.command(PlayerCommand::GiveUp);
        }
        Ok(self.is_racing().then_some(rivals))
    }

    fn on_welcome(&mut self, welcome: Welcome) {
        let is_new_seat = self.reconnect_token() != Some(welcome.token);
        if is_new_seat {
            self.end_race();
            // It may be another room, with another clock.
            self.clock = ClockSync::default();
            self.report(ConfirmedEvent::Joined {
                name: welcome.name.clone(),
                room: welcome.room.clone(),
            });
        }
        self.members = Arc::default();
        self.welcome = Some(welcome);
    }

    fn end_race(&mut self) -> Option<ClientRace> {
        let race = self.race.take()?;
        self.past_corrections += race.corrections;
        Some(race)
    }

    fn on_round(&mut self, round: Arc<RoundInfo>) {
        // After a reconnect, the server announces the current round again.
        if let Some(race) = &mut self.race
            && race.round.id == round.id
            && race.round.level == round.level
        {
            race.server_knows_loaded = false;
            if race.level.is_none() {
                self.outputs
                    .push_back(ReplicaOutput::WantLevel(round.level));
            }
            return;
        }

        let was_loading = self.race.as_ref().is_some_and(|race| race.level.is_none());
        let last_body = self.end_race().and_then(|race| race.predicted_body());
        let Some(welcome) = &self.welcome else { return };
        let resume_at = if round.resumes { last_body } else { None };
        self.race = Some(ClientRace::new(round.clone(), welcome, resume_at));
        self.load_or_request_level(round.level, was_loading);
    }

    fn on_roster(&mut self, changed: &[RoomMember], left: &[RacerId]) {
        let members = Arc::make_mut(&mut self.members);
        for id in left {
            members.remove(id);
        }
        for member in changed {
            if members.len() < MAX_ROOM_MEMBERS || members.contains_key(&member.id) {
                members.insert(member.id, member.clone());
            }
        }
    }

    fn on_chat(&mut self, author: Option<RacerId>, text: String) {
        let chat = Arc::make_mut(&mut self.chat);
        if chat.len() == MAX_CHAT_LINES {
            chat.pop_front();
        }
        let from = author.and_then(|id| self.members.get(&id).cloned());
        chat.push_back(ChatLine { author, from, text });
        self.feedback.push(FeedbackEvent::Chat);
    }

    fn erase_chat(&mut self, authors: &[RacerId]) {
        let is_erased =
            |line: &ChatLine| line.author.is_some_and(|author| authors.contains(&author));
        Arc::make_mut(&mut self.chat).retain(|line| !is_erased(line));
    }

    fn on_ballot(&mut self, ballot: Arc<Ballot>) {
        if let Some(race) = &mut self.race
            && race.round.id == ballot.round
            && race.vote.is_none()
            && ballot.options.len() <= Ballot::MAX_OPTIONS
        {
            race.vote = Some(VoteView {
                ballot,
                count: Default::default(),
                own: None,
            });
        }
    }

    fn on_timeline(&mut self, state: TimelineState) {
        let Some(race) = &mut self.race else { return };
        let had_body = race.predicted_body().is_some();
        let origin = race.origin;
        race.apply_timeline(state, &mut self.outputs);
        let is_new_try = race.origin != origin;
        if is_new_try && let Some(level) = &self.last_level {
            self.input.start_race(level);
        }
        // A new session may take over a racer who has long since turned from the start.
        if let Some(own) = &race.prediction {
            let is_taken_over = !had_body && own.confirmed.tick() > Tick(0);
            if is_new_try || is_taken_over {
                self.controls.look = own.racer().body.heading.degrees();
            }
        }
    }

    fn on_started(&mut self, racers: u32) {
        if let Some(race) = &mut self.race
            && !race.has_started
        {
            race.has_started = true;
            self.report(ConfirmedEvent::Start { racers });
        }
    }

    fn on_race_event(&mut self, tick: Tick, event: RaceEvent) {
        let Some(race) = &mut self.race else { return };
        let is_new = race.confirm_event(tick, event, &mut self.controls, &mut self.feedback);
        if !is_new {
            return;
        }
        let confirmed = match event {
            RaceEvent::Key(cell, _) => ConfirmedEvent::Key(cell),
            RaceEvent::Locked(cell, _) => ConfirmedEvent::Door {
                cell,
                state: DoorState::Locked,
            },
            RaceEvent::Portal(cell) => ConfirmedEvent::Portal(cell),
            RaceEvent::Checkpoint(cell, _) => ConfirmedEvent::Checkpoint(cell),
            RaceEvent::Hit(cell) => ConfirmedEvent::Hit(cell),
            // A finish is reported when its place is known.
            RaceEvent::Respawn | RaceEvent::Finish(_) => return,
        };
        self.report(confirmed);
    }

    fn on_placed(&mut self, time: Millis, place: u32) {
        if let Some(race) = &mut self.race
            && race.placed.is_none()
        {
            race.placed = Some((time, place));
            race.confirm_finish(time, &mut self.outputs);
            race.best_time = Some(race.best_time.map_or(time, |best| best.min(time)));
            race.wants_retry |= race.is_time_attack() && self.input.retries();
            self.report(ConfirmedEvent::Finish { time, place });
        }
    }

    fn on_results(&mut self, results: Arc<RaceResults>) {
        let Some(race) = &mut self.race else { return };
        if race.round.id != results.round || race.results.is_some() {
            return;
        }
        race.results = Some(results.clone());
        race.run_report = race.best_run().map(|run| Arc::new(run.report()));
        // The message with the player's place may have been lost with a connection.
        let own_id = race.own_id;
        if !race.is_time_attack()
            && let Some(own) = results.standings.iter().find(|line| line.id == own_id)
            && let Some(time) = own.time
        {
            self.on_placed(time, own.place);
        }
        if results.has_podium() {
            self.feedback.push(FeedbackEvent::Podium);
        }
        self.report(ConfirmedEvent::Results(results.clone()));
        if results.series.is_final {
            self.report(ConfirmedEvent::Series(results));
        }
    }

    fn on_ghosts(
        &mut self,
        round: RoundId,
        own: Option<Arc<GhostRecording>>,
        record: Option<Arc<GhostRecording>>,
    ) {
        if let Some(race) = &mut self.race
            && race.round.id == round
            && !race.round.resumes
        {
            race.pending_ghost = match self.ghost_choice {
                GhostChoice::None => None,
                GhostChoice::Own | GhostChoice::Platinum => own,
                GhostChoice::Record => record,
            };
            if let Some(ghost) = race.pending_ghost.clone() {
                race.offer_ghost(ghost);
            }
        }
    }

    /// Makes a replay of a recording, if it is within limits and ends a race that this client saw.
    /// So a server cannot fill the disk.
    fn replay_to_save(&self, round: RoundId, recording: Arc<Recording>) -> Option<Replay> {
        let race = self.race.as_ref()?;
        let level = race.level.as_ref()?;
        let is_expected = race.round.id == round && race.has_started && race.results.is_none();
        if !is_expected || !recording.is_within_limits() {
            return None;
        }
        Some(Replay {
            map_name: race.round.name.clone(),
            level: level.clone(),
            recording,
        })
    }
}
