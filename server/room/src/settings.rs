//! A room's settings, and their defaults.

use cubrace_core::mode::SeriesFormat;
use cubrace_core::time::seconds;

/// How a room runs its races.
#[derive(Clone, Copy, Debug)]
pub struct RoomSettings {
    pub countdown_ticks: u64,
    /// The least that the rest get after the first finish.
    pub grace_ticks: u64,
    /// A race waits for this many racers, bots included.
    pub min_racers: usize,
    pub bots: usize,
    /// The format of its series, until a host or an admin chooses another.
    pub format: SeriesFormat,
    /// Whether racers vote on each next map.
    pub offers_vote: bool,
    /// For solo play: the race steps only once it has the player's input. A busy machine then causes
    /// no misprediction, and pausing comes free.
    pub lockstep: bool,
}

impl Default for RoomSettings {
    fn default() -> Self {
        Self {
            countdown_ticks: seconds(3),
            grace_ticks: seconds(30),
            min_racers: 1,
            bots: 0,
            format: SeriesFormat::default(),
            offers_vote: false,
            lockstep: false,
        }
    }
}
