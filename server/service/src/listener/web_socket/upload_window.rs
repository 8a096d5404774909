//! How many chunks of a level may be on their way. Snapshots queue behind them, so the window grows only
//! while it adds little delay, as in LEDBAT (RFC 6817).

use std::collections::VecDeque;
use std::time::Duration;

use tokio::time::Instant;

const MIN_CHUNKS: usize = 2;
const MAX_CHUNKS: usize = 32;
/// How much longer than the quickest a chunk may take, before the window shrinks.
const TARGET_DELAY: Duration = Duration::from_millis(60);

pub struct UploadWindow {
    chunks: usize,
    /// When each chunk that has not been acknowledged was sent, oldest first.
    sent_at: VecDeque<Instant>,
    min_delay: Duration,
}

impl UploadWindow {
    pub fn new() -> Self {
        Self {
            chunks: MIN_CHUNKS,
            sent_at: VecDeque::new(),
            min_delay: Duration::MAX,
        }
    }

    pub fn has_room(&self) -> bool {
        self.sent_at.len() < self.chunks
    }

    pub fn on_sent(&mut self, now: Instant) {
        self.sent_at.push_back(now);
    }

    /// Takes the oldest chunk's acknowledgement, and resizes the window. None if no chunk was on its way.
    pub fn on_ack(&mut self, now: Instant) -> Option<()> {
        let delay = now - self.sent_at.pop_front()?;
        self.min_delay = self.min_delay.min(delay);
        let chunks = if delay - self.min_delay <= TARGET_DELAY {
            self.chunks + 1
        } else {
            self.chunks - 1
        };
        self.chunks = chunks.clamp(MIN_CHUNKS, MAX_CHUNKS);
        Some(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The largest window, on a link with this round trip that takes so long over each chunk.
    fn largest_window(round_trip_ms: u64, chunk_ms: u64) -> usize {
        let mut window = UploadWindow::new();
        let mut now = Instant::now();
        let mut link_free_at = now;
        let mut acks = VecDeque::new();
        let mut largest = 0;
        for _ in 0..300 {
            while window.has_room() {
                window.on_sent(now);
                link_free_at = link_free_at.max(now) + Duration::from_millis(chunk_ms);
                acks.push_back(link_free_at + Duration::from_millis(round_trip_ms));
            }
            largest = largest.max(acks.len());
            now = acks.pop_front().unwrap();
            window.on_ack(now).unwrap();
        }
        largest
    }

    #[test]
    fn it_fills_a_long_fast_link_and_queues_little_on_a_slow_one() {
        assert_eq!(largest_window(200, 1), MAX_CHUNKS);
        assert!(largest_window(10, 130) <= 3);
    }
}
