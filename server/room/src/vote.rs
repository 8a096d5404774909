//! The vote on the next map, which is open while the results are up.

use std::cmp::Reverse;
use std::sync::Arc;

use cubrace_core::protocol::{Ballot, BallotOption, RacerId, ServerMessage};
use cubrace_core::time::seconds;

use crate::room::Phase;
use crate::{PlaylistEntry, Room, RoomOutput};

/// The count is batched, or a crowd voting would send every member a message for every other.
const COUNT_INTERVAL_TICKS: u64 = seconds(1) / 6;

/// A map that can be voted for.
pub struct VoteCandidate {
    pub entry: PlaylistEntry,
    /// See [`BallotOption::picture`].
    pub picture: Vec<u8>,
}

pub(crate) struct OpenVote {
    pub ballot: Arc<Ballot>,
    /// The map of each of the ballot's options.
    entries: Vec<PlaylistEntry>,
    /// The count as it was last announced.
    pub count: [u32; Ballot::MAX_OPTIONS],
}

impl Room {
    pub(crate) fn begin_intermission_with_vote(&mut self, ticks: u64) {
        self.phase = Phase::Intermission {
            until: self.now + ticks,
        };
        if let Some(position) = self.rotation.begin_load() {
            self.output.push(RoomOutput::LoadCandidates { position });
        }
    }

    /// The answer to [`RoomOutput::LoadCandidates`], in the playlist's order. With fewer than two there
    /// is no vote.
    pub fn candidates_loaded(&mut self, mut candidates: Vec<VoteCandidate>) {
        candidates.truncate(Ballot::MAX_OPTIONS);
        self.map_loaded(candidates.first().map(|first| first.entry.clone()));
        if candidates.len() < 2 || !matches!(self.phase, Phase::Intermission { .. }) {
            return;
        }
        let mut options = Vec::new();
        let mut entries = Vec::new();
        for VoteCandidate { entry, picture } in candidates {
            options.push(BallotOption {
                name: entry.course.name.clone(),
                par: entry.course.par,
                picture,
            });
            entries.push(entry);
        }
        let ballot = Arc::new(Ballot {
            round: self.round,
            options,
        });
        self.broadcast(ServerMessage::Ballot(ballot.clone()));
        self.vote = Some(OpenVote {
            ballot,
            entries,
            count: Default::default(),
        });
    }

    /// Tells a member who has just connected of the vote, if one is open.
    pub(crate) fn send_ballot(&mut self, id: RacerId) {
        if let Some(vote) = &self.vote {
            let messages = [
                ServerMessage::Ballot(vote.ballot.clone()),
                ServerMessage::Votes(vote.count),
            ];
            self.output
                .extend(messages.map(|message| RoomOutput::Message(id, message)));
        }
    }

    pub(crate) fn cast_vote(&mut self, id: RacerId, option: usize) {
        if self
            .vote
            .as_ref()
            .is_some_and(|vote| option < vote.entries.len())
            && let Some(seat) = self.roster.get_mut(id)
        {
            seat.vote = Some(option);
        }
    }

    fn count_votes(&self) -> [u32; Ballot::MAX_OPTIONS] {
        let mut count = [0; Ballot::MAX_OPTIONS];
        for option in self.roster.iter().filter_map(|seat| seat.vote) {
            count[option] += 1;
        }
        count
    }

    pub(crate) fn announce_votes(&mut self) {
        if self.vote.is_none() || !self.now.0.is_multiple_of(COUNT_INTERVAL_TICKS) {
            return;
        }
        let count = self.count_votes();
        if let Some(vote) = &mut self.vote
            && vote.count != count
        {
            vote.count = count;
            self.broadcast(ServerMessage::Votes(count));
        }
    }

    /// Makes the map with the most votes the playlist's next. Of those that tie, it is the first.
    pub(crate) fn close_vote(&mut self) {
        let Some(vote) = self.vote.take() else { return };
        let tally = vote.entries.into_iter().zip(self.count_votes());
        if let Some((winner, _)) = tally.min_by_key(|&(_, votes)| Reverse(votes)) {
            self.rotation.set_next(winner);
        }
    }
}
