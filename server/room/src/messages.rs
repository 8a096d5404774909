//! What a room does with each message from a member, and each command from a host or an admin.

use cubrace_core::protocol::{
    ClientMessage, DisconnectReason, HostCommand, InputPacket, RacerId, ServerMessage,
};
use cubrace_core::text::{self, MAX_LINE_CHARS};

use crate::Room;
use crate::racer_slot::Presence;
use crate::room::Phase;

impl Room {
    /// Takes a reliable message from a member.
    pub fn receive(&mut self, id: RacerId, message: ClientMessage) {
        let Some(seat) = self.roster.get_mut(id) else {
            return;
        };
        match message {
            ClientMessage::FetchLevel(digest) => self.send_level(id, digest),
            ClientMessage::Prefetched => {
                if let Some(connection) = seat.connection_mut() {
                    connection.download.note_prefetched();
                }
            }
            ClientMessage::Loaded(round) => {
                if round == self.round
                    && let Some(connection) = seat.connection_mut()
                {
                    connection.has_level = true;
                }
            }
            ClientMessage::Ready(is_ready) => {
                if is_ready != seat.is_ready
                    && let Some(seat) = self.roster.edit_and_announce(id)
                {
                    seat.is_ready = is_ready;
                }
            }
            ClientMessage::Chat(text) if text.is_empty() => {}
            ClientMessage::Chat(text) => self.relay_chat(id, text),
            ClientMessage::Vote(option) => self.cast_vote(id, option.into()),
            ClientMessage::Spectate(racer) => seat.watching = racer,
            ClientMessage::GiveUp => self.set_presence(id, Presence::Out),
            ClientMessage::Host(command) => {
                if seat.is_host {
                    self.apply_command(command);
                }
            }
            ClientMessage::Leave => self.remove_member(id, DisconnectReason::Goodbye),
        }
    }

    /// Takes an input packet from a member.
    pub fn receive_datagram(&mut self, id: RacerId, bytes: &[u8]) {
        let Ok(packet) = InputPacket::decode(bytes) else {
            self.remove_member(id, DisconnectReason::Malformed);
            return;
        };
        let Some(seat) = self.roster.get_mut(id) else {
            return;
        };
        if let Some(connection) = seat.connection_mut() {
            connection.note_packet(&packet, self.now);
        }
        if let Phase::Racing(race) = &mut self.phase
            && let Some(index) = seat.slot
            && packet.round == self.round
        {
            race.receive(index, self.rotation.current().course.map(), &packet);
        }
    }

    /// Carries out a command from the host or an admin.
    pub fn apply_command(&mut self, command: HostCommand) {
        match command {
            HostCommand::Hold(is_held) => self.is_held = is_held,
            HostCommand::NewSeries(format) => self.request_series(format),
            HostCommand::OfferVote(offers_vote) => {
                self.settings.offers_vote = offers_vote;
                self.broadcast(ServerMessage::OffersVote(offers_vote));
            }
            HostCommand::Mute(id, is_muted) => self.set_muted(id, is_muted),
            HostCommand::Kick(id) => self.remove_member(id, DisconnectReason::Kicked),
            HostCommand::Ban(id) => self.ban(id),
            HostCommand::Start => {
                if !matches!(self.phase, Phase::Racing(_)) {
                    self.is_start_requested = true;
                }
            }
            HostCommand::Skip => self.skip(),
            HostCommand::Restart => self.restart(),
        }
    }

    /// Sends a chat line from the server itself.
    pub fn say(&mut self, text: &str) {
        self.broadcast(ServerMessage::Chat {
            from: None,
            text: text::sanitise(text, MAX_LINE_CHARS),
        });
    }

    /// Ends the race as it stands, or outside a race goes on to the next map.
    fn skip(&mut self) {
        match &self.phase {
            Phase::Racing(race) if race.has_started => self.cut_race_short(),
            Phase::Lobby(_) | Phase::Racing(_) => self.begin_intermission(0),
            Phase::Verifying(_) => {}
            Phase::Intermission { .. } => self.phase = Phase::Intermission { until: self.now },
        }
    }
}
