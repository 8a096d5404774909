//! A server's settings, and their defaults.

use std::net::{IpAddr, SocketAddr};
use std::path::PathBuf;
use std::time::Duration;

use cubrace_core::mode::SeriesFormat;
use cubrace_core::time::{duration_to_ticks, ticks_to_duration};
use cubrace_room::RoomSettings;

use crate::guest_link::PublicUrl;

/// The most that `max_racers` may be.
pub const MAX_RACERS: usize = 16_384;

/// A server's settings, whether it is dedicated, hosted or for solo play.
#[derive(Clone, Debug, PartialEq)]
pub struct ServerConfig {
    /// The address, for both UDP and TCP. None is every interface, on the default port.
    pub bind: Option<SocketAddr>,
    /// A race waits for this many racers, bots included.
    pub min_racers: usize,
    /// The most racers and spectators, over all rooms.
    pub max_racers: usize,
    pub max_per_address: Option<usize>,
    pub countdown: Duration,
    /// The least time that the rest get after the first finish.
    pub grace: Duration,
    /// Bots in each room.
    pub bots: usize,
    pub format: SeriesFormat,
    /// Whether racers vote on each next map.
    pub offers_vote: bool,
    /// A folder whose maps are raced too.
    pub extra_maps: Option<PathBuf>,
    /// The TCP address of the board, the health check and the metrics.
    pub http: Option<SocketAddr>,
    /// Whether browsers get the game and the board, on the game's own port number.
    pub serves_web: bool,
    pub public_url: Option<PublicUrl>,
    /// The reverse proxies whose `X-Forwarded-For` is believed.
    pub trusted_proxies: Vec<IpAddr>,
}

impl Default for ServerConfig {
    fn default() -> Self {
        let room = RoomSettings::default();
        Self {
            bind: None,
            min_racers: room.min_racers,
            max_racers: 1024,
            max_per_address: None,
            countdown: ticks_to_duration(room.countdown_ticks as f64),
            grace: ticks_to_duration(room.grace_ticks as f64),
            bots: room.bots,
            format: room.format,
            offers_vote: room.offers_vote,
            extra_maps: None,
            http: None,
            serves_web: true,
            public_url: None,
            trusted_proxies: Vec::new(),
        }
    }
}

impl ServerConfig {
    pub fn racers_per_address(&self) -> usize {
        self.max_per_address.unwrap_or(MAX_RACERS)
    }

    pub fn room_settings(&self, lockstep: bool) -> RoomSettings {
        RoomSettings {
            countdown_ticks: duration_to_ticks(self.countdown),
            grace_ticks: duration_to_ticks(self.grace),
            min_racers: if lockstep { 1 } else { self.min_racers },
            bots: self.bots,
            format: self.format,
            offers_vote: self.offers_vote,
            lockstep,
        }
    }
}
