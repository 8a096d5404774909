//! Clock synchronisation: an estimate of the room's tick from the local time.
//!
//! There are two estimates. One runs ahead of the server, so that inputs arrive about on their tick. The other
//! runs behind it, so that there are snapshots to interpolate rivals between.
//!
//! Each snapshot says when it left and when our newest packet arrived. That gives the clock offset
//! of each direction separately, so nothing assumes that the two take equally long. Offsets are in
//! ticks, and the median of the recent ones is used.

use std::collections::VecDeque;
use std::time::Duration;

use cubrace_core::protocol::{InputAck, Snapshot, TICKS_PER_SNAPSHOT};
use cubrace_core::time::{TICKS_PER_SECOND, ticks_to_duration};

use super::link_samples::{LossEstimator, OffsetSamples};
use crate::view::NetworkStats;

/// Enough samples for a median to mean something.
const MIN_SAMPLES: usize = 10;
/// This long without a snapshot is an outage, not loss.
const SILENCE_TIMEOUT: Duration = Duration::from_secs(1);
/// During a race the estimates are slewed, not stepped: they run up to a tenth fast...
const MAX_SLEW_FAST: f64 = 0.1;
/// ...or a fiftieth slow.
const MAX_SLEW_SLOW: f64 = 0.02;
/// An error of more ticks than this (half a second) is stepped even in a race.
const MAX_SLEWED_ERROR: f64 = 30.0;
/// Rivals are shown late enough to have this many snapshots to interpolate between...
const BUFFERED_SNAPSHOTS: f64 = 2.0;
/// ...and one more for each twentieth of them that is lost...
const LOSS_PER_EXTRA_SNAPSHOT: f64 = 0.05;
/// ...up to this many more.
const MAX_EXTRA_SNAPSHOTS: f64 = 4.0;

pub fn in_ticks(time: Duration) -> f64 {
    time.as_secs_f64() * TICKS_PER_SECOND as f64
}

#[derive(Default)]
pub struct ClockSync {
    /// The server's clock when a packet arrives, less ours when it left.
    up_offset: OffsetSamples,
    /// The server's clock when a snapshot left, less ours when it arrived.
    down_offset: OffsetSamples,
    /// The shortest round trip that the transport has measured.
    pub min_round_trip: Duration,
    up_loss: LossEstimator,
    down_loss: LossEstimator,
    /// From the local time to [`Self::input_tick`].
    input_offset: f64,
    /// From the local time to [`Self::interpolation_tick`].
    interpolation_offset: f64,
    advanced_at: Duration,
    packets_sent: u64,
    /// When the latest packets left, newest first.
    send_times: VecDeque<Duration>,
    newest_snapshot: Option<ReceivedSnapshot>,
}

#[derive(Clone, Copy)]
struct ReceivedSnapshot {
    received_at: Duration,
    sequence: u8,
    ack: Option<InputAck>,
}

impl ClockSync {
    /// Records that a packet is being sent, and returns its sequence number.
    pub fn record_sent_packet(&mut self, now: Duration) -> u64 {
        self.send_times.truncate(u8::MAX.into());
        self.send_times.push_front(now);
        self.packets_sent += 1;
        self.packets_sent
    }

    /// Takes samples of the offsets and the loss from a snapshot.
    pub fn receive_snapshot(&mut self, snapshot: &Snapshot, now: Duration) {
        self.down_offset.add(snapshot.tick.0 as f64 - in_ticks(now));

        // After an outage the sequence numbers may have wrapped, so they are not compared.
        let previous = if self.is_silent(now) {
            None
        } else {
            self.newest_snapshot
        };
        let newer_by = match previous {
            Some(previous) => snapshot.sequence.wrapping_sub(previous.sequence) as i8,
            None => 1,
        };
        // A late snapshot was counted as sent when a newer one came. A duplicate counts for nothing.
        let is_duplicate = newer_by == 0;
        self.down_loss
            .add(newer_by.max(0) as u8, u8::from(!is_duplicate));
        if newer_by <= 0 {
            return;
        }
        self.newest_snapshot = Some(ReceivedSnapshot {
            received_at: now,
            sequence: snapshot.sequence,
            ack: snapshot.input_ack,
        });

        let Some(ack) = snapshot.input_ack else {
            return;
        };
        if let Some(previous_ack) = previous.and_then(|previous| previous.ack) {
            let sent = ack.sequence.wrapping_sub(previous_ack.sequence);
            let received = ack.received.wrapping_sub(previous_ack.received);
            self.up_loss.add(sent, received);
            if sent == 0 {
                // The packet that it acknowledges has been sampled already.
                return;
            }
        }
        let packets_ago = (self.packets_sent as u8).wrapping_sub(ack.sequence);
        if let Some(&sent_at) = self.send_times.get(packets_ago.into()) {
            let arrival_tick = snapshot.tick.saturating_sub(ack.held_ticks.into());
            self.up_offset
                .add(arrival_tick.0 as f64 - in_ticks(sent_at));
        }
    }

    pub fn is_synchronised(&self) -> bool {
        self.up_offset.count() >= MIN_SAMPLES
    }

    /// Whether input packets are being lost.
    pub fn is_uplink_lossy(&self) -> bool {
        self.up_loss.is_lossy()
    }

    /// Forgets the counters of a connection that is gone. The two clocks are as they were.
    pub fn reset_connection(&mut self) {
        self.newest_snapshot = None;
    }

    /// Whether snapshots have stopped coming.
    pub fn is_silent(&self, now: Duration) -> bool {
        self.newest_snapshot
            .is_some_and(|newest| now.saturating_sub(newest.received_at) >= SILENCE_TIMEOUT)
    }

    /// The jitter of the worse direction, in ticks.
    fn jitter(&self) -> f64 {
        // The server reads packets once a tick, which by itself spreads the uplink samples by half a tick.
        self.down_offset.spread.max(self.up_offset.spread - 0.5)
    }

    /// How many ticks behind the newest snapshot rivals are shown.
    fn interpolation_delay(&self) -> f64 {
        let for_loss = self.down_loss.fraction_lost() / LOSS_PER_EXTRA_SNAPSHOT;
        let snapshots = BUFFERED_SNAPSHOTS + for_loss.min(MAX_EXTRA_SNAPSHOTS);
        self.down_offset.spread + snapshots * TICKS_PER_SNAPSHOT as f64
    }

    /// Moves both estimates towards what the samples say.
    pub fn advance(&mut self, now: Duration, is_racing: bool) {
        let elapsed = in_ticks(now.saturating_sub(self.advanced_at));
        self.advanced_at = self.advanced_at.max(now);

        let input_target = self.up_offset.median;
        let interpolation_target = self.down_offset.median - self.interpolation_delay();
        if is_racing {
            self.input_offset = slew(self.input_offset, input_target, elapsed);
            self.interpolation_offset =
                slew(self.interpolation_offset, interpolation_target, elapsed);
        } else {
            self.input_offset = input_target;
            self.interpolation_offset = interpolation_target;
        }
    }

    /// The room tick that inputs are being made for.
    pub fn input_tick(&self, now: Duration) -> f64 {
        in_ticks(now) + self.input_offset
    }

    /// The room tick at which rivals are shown.
    pub fn interpolation_tick(&self, now: Duration) -> f64 {
        in_ticks(now) + self.interpolation_offset
    }

    pub fn round_trip(&self) -> Duration {
        if !self.is_synchronised() {
            return self.min_round_trip;
        }
        // This can be up to a tick too low, because the server times packets by the tick.
        let measured = ticks_to_duration(self.up_offset.median - self.down_offset.median);
        measured.max(self.min_round_trip)
    }

    pub fn network_stats(&self, now: Duration) -> NetworkStats {
        let up_loss = self.up_loss.fraction_lost();
        NetworkStats {
            round_trip: self.round_trip(),
            jitter: ticks_to_duration(self.jitter()),
            loss: up_loss.max(self.down_loss.fraction_lost()),
            is_silent: self.is_silent(now),
            ..NetworkStats::default()
        }
    }
}

/// Moves `offset` as far towards `target` as `elapsed` ticks allow.
fn slew(offset: f64, target: f64, elapsed: f64) -> f64 {
    let error = target - offset;
    if error.abs() > MAX_SLEWED_ERROR {
        return target;
    }
    offset + error.clamp(-MAX_SLEW_SLOW * elapsed, MAX_SLEW_FAST * elapsed)
}
