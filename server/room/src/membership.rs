//! Joining a room, dropping out of it, coming back, and leaving.

use cubrace_core::digest::Digest;
use cubrace_core::protocol::{
    DisconnectReason, Hello, MAX_ROOM_MEMBERS, RECONNECT_GRACE_SECONDS, RacerId, ReconnectToken,
    ServerMessage, Welcome,
};
use cubrace_core::standings::DriverKind;
use cubrace_core::time::seconds;

use crate::racer_slot::Presence;
use crate::room::Phase;
use crate::seat::{Occupant, Seat};
use crate::{Room, RoomEvent, RoomOutput};

/// A client that has passed the server's checks and asks for a seat.
pub struct JoinAttempt {
    pub hello: Hello,
    /// The fingerprint of their identity, which owns their records.
    pub key: Digest,
    /// A fresh reconnect token. Unused on a rejoin.
    pub token: ReconnectToken,
    pub is_host: bool,
}

impl Room {
    /// Gives back the seat that the client's token owns, or else a new one if the server has `capacity`.
    pub fn join(
        &mut self,
        attempt: JoinAttempt,
        capacity: Result<(), DisconnectReason>,
    ) -> Result<RacerId, DisconnectReason> {
        let JoinAttempt {
            hello,
            key,
            token,
            is_host,
        } = attempt;
        if let Some(token) = hello.token
            && let Some(id) = self.roster.seat_owned_by(key, token)
        {
            self.rejoin(id, token);
            return Ok(id);
        }
        capacity?;
        if self.roster.iter().count() >= MAX_ROOM_MEMBERS {
            return Err(DisconnectReason::RoomFull);
        }
        let seat = self.roster.add(
            &hello.name,
            hello.colour,
            hello.driver,
            key,
            Occupant::Connected(Box::default()),
        );
        seat.token = Some(token);
        seat.joined_at = self.now;
        seat.is_host = is_host;
        seat.is_muted = !is_host && self.moderation.is_muted(key);
        seat.is_spectator = hello.spectator;
        seat.wants_recordings = hello.wants_recordings;
        let id = seat.id;
        self.output
            .push(RoomOutput::Log(RoomEvent::Join(seat.profile.clone())));
        self.welcome(id, token);
        self.send_round(id);
        Ok(id)
    }

    /// Seats a returning member, and sends again what they may have missed of the last race.
    fn rejoin(&mut self, id: RacerId, token: ReconnectToken) {
        self.set_occupant(id, Occupant::Connected(Box::default()), Presence::Here);
        self.welcome(id, token);
        if let Some(seat) = self.roster.get(id) {
            for recording in &seat.last_recordings {
                self.output.push(RoomOutput::Message(id, recording.clone()));
            }
        }
        if let Some(results) = &self.last_results {
            self.output.push(RoomOutput::Message(
                id,
                ServerMessage::Results(results.clone()),
            ));
        }
        self.send_round(id);
    }

    /// Notes that a member's connection has failed. Their seat is kept for a while.
    pub fn disconnect(&mut self, id: RacerId) {
        self.set_occupant(id, Occupant::Away { since: self.now }, Presence::Away);
    }

    /// Removes a member, and tells them why. A kick or a ban takes their lines of chat too.
    pub fn remove_member(&mut self, id: RacerId, reason: DisconnectReason) {
        if matches!(reason, DisconnectReason::Kicked | DisconnectReason::Banned) {
            self.erase_chat_of(id);
        }
        if reason == DisconnectReason::Banned {
            self.disqualify(id);
        }
        if self.free_seat(id) {
            self.output.push(RoomOutput::Disconnect(id, reason));
        }
    }

    /// Takes a member out of the race and the roster. Returns whether there was such a seat.
    fn free_seat(&mut self, id: RacerId) -> bool {
        self.set_presence(id, Presence::Out);
        let Some(seat) = self.roster.remove(id) else {
            return false;
        };
        self.output.push(RoomOutput::SeatFreed(id));
        self.output
            .push(RoomOutput::Log(RoomEvent::Leave(seat.profile)));
        true
    }

    pub(crate) fn free_abandoned_seats(&mut self) {
        let is_abandoned = |seat: &&Seat| match seat.occupant {
            Occupant::Away { since } => self.now.since(since) >= seconds(RECONNECT_GRACE_SECONDS),
            Occupant::Connected(_) | Occupant::Bot(_) => false,
        };
        let abandoned: Vec<RacerId> = self
            .roster
            .iter()
            .filter(is_abandoned)
            .map(|seat| seat.id)
            .collect();
        for id in abandoned {
            self.free_seat(id);
        }
    }

    fn set_occupant(&mut self, id: RacerId, occupant: Occupant, presence: Presence) {
        if let Some(seat) = self.roster.edit_and_announce(id) {
            seat.occupant = occupant;
        }
        self.set_presence(id, presence);
    }

    /// Sets a member's presence in the current race, if they are in it.
    pub(crate) fn set_presence(&mut self, id: RacerId, presence: Presence) {
        if let Phase::Racing(race) = &mut self.phase
            && let Some(index) = self.roster.get(id).and_then(|seat| seat.slot)
        {
            race.slots[index].set_presence(presence, race.clock);
        }
    }

    fn welcome(&mut self, id: RacerId, token: ReconnectToken) {
        let Some(seat) = self.roster.get(id) else {
            return;
        };
        let welcome = Welcome {
            id,
            name: seat.profile.name.clone(),
            room: self.name.clone(),
            token,
            is_host: seat.is_host,
            lockstep: self.settings.lockstep,
        };
        self.output
            .push(RoomOutput::Message(id, ServerMessage::Welcome(welcome)));
        self.output
            .push(RoomOutput::Message(id, self.roster.full_roster()));
        self.output.push(RoomOutput::Message(
            id,
            ServerMessage::OffersVote(self.settings.offers_vote),
        ));
    }

    /// Tells a member of the current round and its lobby, and has their ghosts sent.
    pub(crate) fn send_round(&mut self, id: RacerId) {
        self.output
            .push(RoomOutput::Message(id, self.round_message()));
        if let Phase::Lobby(status) = self.phase {
            self.output
                .push(RoomOutput::Message(id, ServerMessage::Lobby(status)));
        }
        self.send_ballot(id);
        if let Some(seat) = self.roster.get(id)
            && seat.profile.driver == DriverKind::Person
            && !seat.is_spectator
        {
            self.output.push(RoomOutput::SendGhosts {
                to: id,
                key: seat.key(),
                round: self.round,
                course: self.course().digest,
            });
        }
    }
}
