//! Getting levels to members: the round's own on request, and the next one ahead of time.

use std::sync::Arc;

use cubrace_core::digest::Digest;
use cubrace_core::protocol::{DisconnectReason, RacerId, ServerMessage};
use cubrace_core::time::{Tick, seconds};

use crate::course::Course;
use crate::room::Phase;
use crate::seat::Seat;
use crate::{Room, RoomOutput};

/// Downloads of one level on one connection: the first, and a few tries after a damaged one.
const MAX_FETCHES: u8 = 4;
/// A download that has got nowhere for this long is not waited for. It allows for an outage, or for
/// unpacking a large level.
const STALL_TICKS: u64 = seconds(10);
/// During a race only this many fetch the next level at once, so that it does not crowd out snapshots.
const MAX_PREFETCHES: usize = 8;
/// After this long, a prefetch no longer keeps others waiting.
const PREFETCH_TURN_TICKS: u64 = seconds(5);
const OFFER_INTERVAL_TICKS: u64 = seconds(1) / 10;

/// What a room knows of one connection's downloads.
#[derive(Default)]
pub(crate) struct DownloadState {
    /// How often it has asked for this round's level.
    fetches: u8,
    /// How many bytes it last said that it had, and when that last changed.
    progress: Option<(u32, Tick)>,
    offer: Option<Offer>,
}

/// A level that a client has been told to fetch ahead of time.
struct Offer {
    course: Arc<Course>,
    fetches: u8,
    /// When it was made. None once the client has the level.
    pending_since: Option<Tick>,
}

impl DownloadState {
    pub fn begin_round(&mut self) {
        self.fetches = 0;
    }

    pub fn note_progress(&mut self, bytes: u32, now: Tick) {
        if bytes > 0 && self.progress.is_none_or(|(known, _)| known != bytes) {
            self.progress = Some((bytes, now));
        }
    }

    pub fn is_progressing(&self, now: Tick) -> bool {
        self.progress
            .is_some_and(|(_, changed_at)| now.since(changed_at) < STALL_TICKS)
    }

    pub fn note_prefetched(&mut self) {
        if let Some(offer) = &mut self.offer {
            offer.pending_since = None;
        }
    }

    fn is_prefetching(&self, now: Tick) -> bool {
        let since = self.offer.as_ref().and_then(|offer| offer.pending_since);
        since.is_some_and(|since| now.since(since) < PREFETCH_TURN_TICKS)
    }

    /// The offer, if it is of the level with this hash.
    fn offer_of(&mut self, level: Digest) -> Option<&mut Offer> {
        let offer = self.offer.as_mut();
        offer.filter(|offer| offer.course.package.digest() == level)
    }
}

impl Room {
    /// The answer to [`RoomOutput::PreloadMap`]. None if there is nothing worth fetching ahead.
    pub fn map_preloaded(&mut self, position: usize, course: Option<Arc<Course>>) {
        self.rotation.end_preload(position, course);
    }

    /// Tells members who have this round's level of the next.
    pub(crate) fn offer_next_level(&mut self) {
        if self.settings.lockstep || !self.now.0.is_multiple_of(OFFER_INTERVAL_TICKS) {
            return;
        }
        let Some(course) = self.rotation.likely_next() else {
            return;
        };
        let level = course.package.info();
        let connections = self.roster.iter().filter_map(Seat::connection);
        let under_way = connections
            .filter(|connection| connection.download.is_prefetching(self.now))
            .count();
        let mut offers_left = match self.phase {
            Phase::Lobby(_) | Phase::Racing(_) => MAX_PREFETCHES.saturating_sub(under_way),
            Phase::Verifying(_) | Phase::Intermission { .. } => usize::MAX,
        };
        for seat in self.roster.iter_mut() {
            if offers_left > 0
                && let Some(connection) = seat.connection_mut()
                && connection.has_level
                && connection.download.offer_of(level.digest).is_none()
            {
                offers_left -= 1;
                connection.download.offer = Some(Offer {
                    course: course.clone(),
                    fetches: 0,
                    pending_since: Some(self.now),
                });
                let message = ServerMessage::NextLevel(level);
                self.output.push(RoomOutput::Message(seat.id, message));
            }
        }
    }

    /// Answers a request for the round's level, or for the one that the member was offered.
    pub(crate) fn send_level(&mut self, id: RacerId, digest: Digest) {
        let current = &self.rotation.current().course;
        let Some(connection) = self.roster.get_mut(id).and_then(Seat::connection_mut) else {
            return;
        };
        let download = &mut connection.download;
        let (course, fetches) = if digest == current.package.digest() {
            (current, &mut download.fetches)
        } else if let Some(offer) = download.offer_of(digest) {
            (&offer.course, &mut offer.fetches)
        } else {
            // A request for an earlier level needs no answer: word of the new round is on its way.
            return;
        };
        *fetches += 1;
        if *fetches <= MAX_FETCHES {
            self.output.push(RoomOutput::SendLevel(id, course.clone()));
        } else {
            self.remove_member(id, DisconnectReason::Flooding);
        }
    }
}
