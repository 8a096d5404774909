//! The state that a server sends in each datagram. The `delta` module encodes it.

use serde::{Deserialize, Serialize};

use super::{RacerId, RoundId, StintId};
use crate::geometry::{CELL, Heading, Point};
use crate::map::{KeySet, Map};
use crate::sim::World;
use crate::time::Tick;

/// A server's datagram: the room, as one client needs to know it. All of it is state, never events,
/// so any one snapshot makes up for all that were lost.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Snapshot {
    /// The room's clock.
    pub tick: Tick,
    /// Counts the snapshots sent on this connection, which shows the client its losses.
    pub sequence: u8,
    /// Acknowledges the client's input packets, once one has arrived.
    pub input_ack: Option<InputAck>,
    pub round: RoundId,
    /// The race, from the countdown until the results.
    pub race: Option<RaceSnapshot>,
}

impl Snapshot {
    /// The most bytes in an encoded snapshot. At 30 a second, with every header, that stays under
    /// 12 kB/s.
    pub const MAX_BYTES: usize = 300;
    /// The most rivals in a snapshot. A client is sent only the nearest (interest management).
    pub const MAX_RIVALS: usize = 24;
    /// The most doors in a spectator's snapshot, likewise the nearest.
    pub const MAX_DOORS: usize = 8;
}

/// Acknowledges the newest input packet to have arrived.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct InputAck {
    /// The low bits of its sequence number.
    pub sequence: u8,
    /// Ticks since it arrived, for the client to take off the round trip.
    pub held_ticks: u8,
    /// The low bits of the count of packets that have arrived, which shows the losses on the way
    /// up.
    pub received: u8,
}

/// The part of a race that one client is told about.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct RaceSnapshot {
    /// The room tick at which the race starts, or started.
    pub start: Tick,
    /// The race tick that the rivals are shown at. One whose inputs are late is shown earlier.
    pub tick: Tick,
    /// How far the client's own racer has got, if it has one.
    pub confirmation: Option<Confirmation>,
    /// The racer whom the client is spectating.
    pub watched: Option<Box<WatchedRacer>>,
    /// The nearest other racers, in order of id.
    pub rivals: Vec<RivalSnapshot>,
}

impl RaceSnapshot {
    /// Whether it can safely be shown on `map`. A server is not trusted to be ours.
    pub fn is_valid_for(&self, map: &Map) -> bool {
        let is_on_grid = |position: Point| map.index(position.cell()).is_some();
        let is_valid = |watched: &WatchedRacer| {
            is_on_grid(watched.position) && watched.world.is_valid_for(map)
        };
        self.rivals.iter().all(|rival| is_on_grid(rival.position()))
            && self.watched.as_deref().is_none_or(is_valid)
    }
}

/// How far the server has simulated a client's inputs. Prediction is exact, so a checksum stands in
/// for the authoritative state.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Confirmation {
    pub stint: StintId,
    /// The tick that the racer's timeline has reached, and its checksum there.
    pub tick: Tick,
    pub checksum: u32,
    /// The tick of the first input that has not come.
    pub received_until: Tick,
    /// The tick after the racer's last event. Events come by the reliable stream, and so may come
    /// later than the snapshot.
    pub events_until: Tick,
}

/// A racer through whose eyes a client sees.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct WatchedRacer {
    pub id: RacerId,
    pub position: Point,
    pub heading: Heading,
    pub keys: KeySet,
    /// How many of a tour's flags they have taken.
    pub flags: u8,
    /// The tick that they are shown at, with their levers and nearest doors. Those are the newest, so
    /// they may be ahead of that tick while the racer catches up.
    pub world: World,
}

/// Another racer, quantised to what drawing needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RivalSnapshot {
    pub id: RacerId,
    /// `[x, y]`, in units of [`Self::QUANTUM`].
    pub(super) coarse_position: [i32; 2],
    /// In 256ths of a turn.
    pub(super) coarse_heading: u8,
}

impl RivalSnapshot {
    /// The precision of a rival's position.
    const QUANTUM: i32 = CELL / 128;

    pub fn new(id: RacerId, position: Point, heading: Heading) -> Self {
        Self {
            id,
            coarse_position: [position.x / Self::QUANTUM, position.y / Self::QUANTUM],
            coarse_heading: (heading.0.wrapping_add(128) >> 8) as u8,
        }
    }

    pub fn position(&self) -> Point {
        let [x, y] = self
            .coarse_position
            .map(|quanta| quanta.wrapping_mul(Self::QUANTUM));
        Point::new(x, y)
    }

    pub fn heading(&self) -> Heading {
        Heading(u16::from(self.coarse_heading) << 8)
    }
}
