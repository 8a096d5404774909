//! The chat, and what a host can do about a troll: mute, kick or ban them.

use std::collections::{HashSet, VecDeque};

use cubrace_core::digest::Digest;
use cubrace_core::protocol::{DisconnectReason, MAX_CHAT_LINES, RacerId, ServerMessage};

use crate::room::Phase;
use crate::seat::Seat;
use crate::{Room, RoomOutput};

/// Who may not chat, and whose lines are on the members' screens.
#[derive(Default)]
pub(crate) struct Moderation {
    /// The keys that are muted. Leaving and coming back does not lift a mute.
    muted: HashSet<Digest>,
    /// The seat and the key of each recent line, oldest first.
    authors: VecDeque<(RacerId, Digest)>,
}

impl Moderation {
    pub fn is_muted(&self, key: Digest) -> bool {
        self.muted.contains(&key)
    }
}

impl Room {
    /// Sends a member's line to everyone, or tells them why not.
    pub(crate) fn relay_chat(&mut self, id: RacerId, text: String) {
        let Some(seat) = self.roster.get_mut(id) else {
            return;
        };
        let refusal = if seat.is_muted {
            "The host has muted you; that line was not sent."
        } else if !seat.chat_limiter.try_acquire(self.now) {
            "You are chatting too fast; that line was not sent."
        } else {
            let authors = &mut self.moderation.authors;
            if authors.len() == MAX_CHAT_LINES {
                authors.pop_front();
            }
            authors.push_back((id, seat.key()));
            self.broadcast(ServerMessage::Chat {
                from: Some(id),
                text,
            });
            return;
        };
        let message = ServerMessage::Chat {
            from: None,
            text: refusal.into(),
        };
        self.output.push(RoomOutput::Message(id, message));
    }

    /// Takes a guest's lines off every screen, those from their earlier seats included.
    pub(crate) fn erase_chat_of(&mut self, id: RacerId) {
        let Some(key) = self.guest_key(id) else {
            return;
        };
        let is_host = |id| self.roster.get(id).is_some_and(|seat| seat.is_host);
        let authors: Vec<RacerId> = self
            .moderation
            .authors
            .iter()
            .filter(|&&(author, author_key)| author_key == key && !is_host(author))
            .map(|&(author, _)| author)
            .collect();
        if !authors.is_empty() {
            self.broadcast(ServerMessage::EraseChat(authors));
        }
    }

    pub(crate) fn set_muted(&mut self, id: RacerId, is_muted: bool) {
        let Some(key) = self.guest_key(id) else {
            return;
        };
        if is_muted {
            self.moderation.muted.insert(key);
            self.erase_chat_of(id);
        } else {
            self.moderation.muted.remove(&key);
        }
        for id in self.guests_with(key) {
            if let Some(seat) = self.roster.edit_and_announce(id) {
                seat.is_muted = is_muted;
            }
        }
    }

    /// Removes a guest and any others with their key, and asks the server to keep it out.
    pub(crate) fn ban(&mut self, id: RacerId) {
        let Some(seat) = self.roster.get(id).filter(|seat| is_guest(seat)) else {
            return;
        };
        let key = seat.key();
        let name = seat.profile.name.clone();
        self.output.push(RoomOutput::Ban { key, name });
        for id in self.guests_with(key) {
            self.remove_member(id, DisconnectReason::Banned);
        }
    }

    /// Takes a member out of the series, so that their name is on no podium.
    pub(crate) fn disqualify(&mut self, id: RacerId) {
        let Some(entrant) = self.roster.get(id).map(|seat| seat.entrant) else {
            return;
        };
        self.roster.series.entrants.remove(&entrant);
        if let Phase::Racing(race) = &mut self.phase {
            for slot in &mut race.slots {
                slot.participant.is_banned |= slot.participant.entrant == entrant;
            }
        }
    }

    fn guest_key(&self, id: RacerId) -> Option<Digest> {
        self.roster
            .get(id)
            .filter(|seat| is_guest(seat))
            .map(Seat::key)
    }

    fn guests_with(&self, key: Digest) -> Vec<RacerId> {
        let guests = self.roster.iter().filter(|seat| is_guest(seat));
        guests
            .filter(|seat| seat.key() == key)
            .map(|seat| seat.id)
            .collect()
    }
}

fn is_guest(seat: &Seat) -> bool {
    !seat.is_host && !seat.is_bot()
}
