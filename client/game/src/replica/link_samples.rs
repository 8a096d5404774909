//! Running measurements of a link: its loss, and the offset between the two clocks.

use std::collections::VecDeque;

/// Two seconds of snapshots, or up to six of input packets.
const SAMPLE_WINDOW: usize = 60;

/// A sample this many ticks from the median is an outlier, such as a packet that TCP held through an outage.
const MAX_DEVIATION: f64 = 30.0;
/// Past this many outliers in a row, it is the link or a clock that has changed.
const MAX_OUTLIERS_IN_A_ROW: u32 = 20;

/// Counts of packets with exponential decay, so that the last ten seconds or so weigh most.
#[derive(Default)]
pub struct LossEstimator {
    sent: f64,
    received: f64,
}

impl LossEstimator {
    pub fn add(&mut self, sent: u8, received: u8) {
        const DECAY: f64 = 0.997;
        self.sent = self.sent * DECAY + f64::from(sent);
        self.received = self.received * DECAY + f64::from(received);
    }

    /// Whether a packet has been lost in the last few seconds.
    pub fn is_lossy(&self) -> bool {
        self.lost() >= 0.5
    }

    fn lost(&self) -> f64 {
        (self.sent - self.received).max(0.0)
    }

    pub fn fraction_lost(&self) -> f64 {
        self.lost() / self.sent.max(1.0)
    }
}

/// A sliding window of samples of the offset between the server's clock and ours.
#[derive(Default)]
pub struct OffsetSamples {
    /// The samples, oldest first.
    recent: VecDeque<f64>,
    /// The same samples, least first.
    sorted: Vec<f64>,
    pub median: f64,
    /// Half the range from the 5th to the 95th percentile.
    pub spread: f64,
    /// How many of the latest samples were outliers.
    outliers_in_a_row: u32,
}

impl OffsetSamples {
    pub fn count(&self) -> usize {
        self.recent.len()
    }

    pub fn add(&mut self, sample: f64) {
        // The first few samples may themselves be the wrong ones.
        let is_settled = self.count() >= SAMPLE_WINDOW / 4;
        if !is_settled || (sample - self.median).abs() <= MAX_DEVIATION {
            self.outliers_in_a_row = 0;
        } else if self.outliers_in_a_row < MAX_OUTLIERS_IN_A_ROW {
            self.outliers_in_a_row += 1;
            return;
        }
        if self.recent.len() == SAMPLE_WINDOW
            && let Some(oldest) = self.recent.pop_front()
        {
            self.sorted.remove(self.sorted_index(oldest));
        }
        self.recent.push_back(sample);
        self.sorted.insert(self.sorted_index(sample), sample);

        let count = self.sorted.len();
        let trimmed = count / 20;
        self.median = self.sorted[count / 2];
        self.spread = (self.sorted[count - 1 - trimmed] - self.sorted[trimmed]) / 2.0;
    }

    fn sorted_index(&self, sample: f64) -> usize {
        self.sorted.partition_point(|&other| other < sample)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_burst_of_stale_samples_is_ignored_and_a_lasting_change_is_followed() {
        let mut samples = OffsetSamples::default();
        let mut add = |count, sample| {
            (0..count).for_each(|_| samples.add(sample));
            (samples.median, samples.spread)
        };
        add(60, 5.0);
        assert_eq!(add(15, -175.0), (5.0, 0.0));
        assert_eq!(add(1, 5.0), (5.0, 0.0));
        assert_eq!(add(80, 900.0), (900.0, 0.0));
    }
}
