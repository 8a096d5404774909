//! What is kept of rooms that have closed. A room closes as soon as it is empty.

use std::time::Instant;

use cubrace_core::protocol::DEFAULT_ROOM;
use cubrace_room::{SavedRoom, Series};

use super::MAX_ROOMS;
use crate::records::SERIES_LIFETIME;

/// The state that rooms reopen with.
///
/// Every room keeps its series for a while. The default room also keeps its rotation and its hold for
/// good, so that a server that empties carries on where it was, and an admin can set things up before
/// anyone comes.
pub struct ClosedRooms {
    /// The default room's state, without its series.
    default_room: SavedRoom,
    /// Each closed room's series, oldest first.
    series: Vec<ClosedSeries>,
}

struct ClosedSeries {
    room: String,
    closed_at: Instant,
    series: Option<Series>,
}

impl ClosedRooms {
    /// The default room is to open at this position of the playlist.
    pub fn new(position: usize) -> Self {
        Self {
            default_room: SavedRoom {
                position,
                ..SavedRoom::default()
            },
            series: Vec::new(),
        }
    }

    pub fn save(&mut self, room: String, mut saved: SavedRoom) {
        let series = saved.series.take();
        if room == DEFAULT_ROOM {
            self.default_room = saved;
        }
        if self.series.len() == MAX_ROOMS {
            self.series.remove(0);
        }
        self.series.push(ClosedSeries {
            room,
            closed_at: Instant::now(),
            series,
        });
    }

    /// What a room of this name opens with.
    pub fn take(&mut self, room: &str) -> SavedRoom {
        let mut saved = SavedRoom::default();
        if room == DEFAULT_ROOM {
            saved.position = self.default_room.position;
            saved.is_held = self.default_room.is_held;
            saved.offers_vote = self.default_room.offers_vote;
            saved.requested = self.default_room.requested.take();
        }
        self.series
            .retain(|closed| closed.closed_at.elapsed() < SERIES_LIFETIME);
        if let Some(index) = self.series.iter().position(|closed| closed.room == room) {
            saved.series = self.series.remove(index).series;
        }
        saved
    }
}
