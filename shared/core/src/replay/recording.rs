//! Every racer's inputs for one race, and how to verify its result.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use super::{InputTrack, Playback, TrackPlayback};
use crate::map::Map;
use crate::mode::GameMode;
use crate::sim::SpanLog;
use crate::solver::DistanceField;
use crate::standings::{Placing, RacerProfile, StandingLine, rank};
use crate::time::{Millis, Tick};

/// A whole race, and the result that it claims.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Recording {
    /// The race's mode. In time attack, each racer's track is their best try.
    pub mode: GameMode,
    /// Everyone who took part, leavers included.
    pub racers: Vec<RecordedRacer>,
    /// The doors and levers that racers opened and pulled for each other. None for a solo run, and
    /// for a race in replay format 1, where everyone shared one world.
    pub spans: Option<SpanLog>,
    /// How long the race lasted.
    pub length: Tick,
    /// The claimed result, best first.
    pub placings: Vec<Placing>,
}

/// One racer in a [`Recording`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RecordedRacer {
    pub profile: RacerProfile,
    pub track: InputTrack,
    /// Each rise in the number of spans that they had seen, in order.
    pub seen: Vec<SeenCount>,
}

impl RecordedRacer {
    /// A racer who saw no spans.
    pub fn new(profile: RacerProfile, track: InputTrack) -> Self {
        Self {
            profile,
            track,
            seen: Vec::new(),
        }
    }

    /// How many changes of input and of [`SeenCount`] it holds. Each takes eight bytes of memory.
    pub fn change_count(&self) -> usize {
        self.track.run_count() + self.seen.len()
    }
}

/// How many of the log's spans a racer was simulated with, from one tick on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SeenCount {
    pub tick: u32,
    pub spans: u16,
}

impl Recording {
    /// The most racers in one race, leavers included.
    pub const MAX_RACERS: usize = 1024;
    /// The most ticks times racers, which is the work of verifying it: an hour of 256 racers, or
    /// days of one.
    pub const MAX_STEPS: u64 = 60_000_000;
    /// The most changes of all the racers together: four minutes of 256 who never hold still.
    pub const MAX_CHANGES: usize = 4_000_000;

    /// One racer's run to the finish, as a race of its own.
    pub fn solo(profile: RacerProfile, track: InputTrack, time: Millis) -> Self {
        let placings = vec![Placing {
            racer: 0,
            place: 1,
            time: Some(time),
        }];
        Self {
            mode: GameMode::Race,
            length: Tick(track.ticks()),
            racers: vec![RecordedRacer::new(profile, track)],
            spans: None,
            placings,
        }
    }

    /// Whether it is consistent, and small enough to simulate. Check any that comes from outside.
    pub fn is_within_limits(&self) -> bool {
        (1..=Self::MAX_RACERS).contains(&self.racers.len())
            && self.length.0.saturating_mul(self.racers.len() as u64) <= Self::MAX_STEPS
            && self.spans.as_ref().is_none_or(SpanLog::is_valid)
            && self.placings.len() == self.racers.len()
            && self
                .placings
                .iter()
                .all(|placing| placing.racer < self.racers.len())
    }

    /// The lines of a results table for `placings`, with this recording's names.
    pub fn standing_lines(&self, placings: &[Placing]) -> Vec<StandingLine<'_>> {
        let line = |placing: &Placing| {
            StandingLine::new(
                &self.racers[placing.racer].profile,
                placing.place,
                placing.time,
            )
        };
        placings.iter().map(line).collect()
    }

    /// Simulates the race, and returns the placings that the inputs really give. None if it has a
    /// span that no racer's inputs make.
    pub fn resimulate(&self, map: &Map, distances: Option<&DistanceField>) -> Option<Vec<Placing>> {
        let Some(log) = &self.spans else {
            let mut playback = Playback::new(map, self);
            while playback.tick() < self.length {
                playback.step(map, self, |_, _| {});
            }
            return Some(rank(map, distances, playback.racers()));
        };
        // Each span is struck off when its racer opens that door, or pulls that lever, in that tick.
        let spans = log.spans().iter();
        let mut unconfirmed: HashSet<_> = spans
            .map(|span| (usize::from(span.racer), span.from, span.cell))
            .collect();
        let mut racers = Vec::new();
        for index in 0..self.racers.len() {
            let mut playback = TrackPlayback::new(map, index);
            for tick in (0..self.length.0).map(Tick) {
                playback.step(map, self, drop, |cell| {
                    unconfirmed.remove(&(index, tick, cell));
                });
            }
            racers.push(playback.timeline.racer);
        }
        unconfirmed
            .is_empty()
            .then(|| rank(map, distances, &racers))
    }
}
