//! Checking a race's times, by running each finisher's inputs again alone.

use std::collections::HashMap;
use std::sync::Arc;

use cubrace_core::protocol::{BestTime, RacerId, RecordVerdict};
use cubrace_core::replay::{RacerPath, Recording, TrackPlayback};
use cubrace_core::standings::{Placing, RacerProfile};
use cubrace_core::time::Millis;

use crate::course::Course;
use crate::{EntrantId, RaceScores};

/// The paths drawn in the results. More would be a tangle, and each racer knows their own.
const MAX_PATHS: usize = 4;

/// A race that is over, before its times have been checked.
pub struct FinishedRace {
    pub course: Arc<Course>,
    /// Indexed by [`Placing::racer`].
    pub participants: Vec<Participant>,
    /// Everyone's inputs and placings.
    pub recording: Arc<Recording>,
    pub scores: RaceScores,
    /// False if the race was too large for a replay. Its times are stored all the same.
    pub is_replayable: bool,
    /// Whether the map was edited during the race, so that its times belong to no course.
    pub(crate) was_edited: bool,
    /// The racers whose inputs were too many to keep, by index, with what is known of their runs.
    pub(crate) unrecorded: HashMap<usize, RunKind>,
}

/// Whether a finish depended on rivals.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RunKind {
    /// The same inputs give the same time alone.
    Clean,
    /// A rival's door or lever changed it. It is ranked apart from the course's record.
    Assisted,
}

/// Someone who took part in a race, however far they got.
pub struct Participant {
    pub id: RacerId,
    pub profile: RacerProfile,
    /// Their id in the series. Its key owns their records.
    pub entrant: EntrantId,
    /// Whether they were banned during the race, and so are unranked.
    pub is_banned: bool,
}

/// What checking and storing a race's times adds to its results.
#[derive(Default)]
pub struct RaceVerdicts {
    /// Indexed by [`Placing::racer`]. None for a racer who did not finish.
    pub verdicts: Vec<Option<RecordVerdict>>,
    /// The finishes to store, fastest first, each with its racer's index.
    pub runs: Vec<(usize, Millis, RunKind)>,
    /// The course's best times.
    pub records: Vec<BestTime>,
    /// The leaders' paths, best first.
    pub paths: Vec<RacerPath>,
}

impl FinishedRace {
    /// The placings, best first.
    pub fn placings(&self) -> &[Placing] {
        &self.recording.placings
    }

    /// Checks every time. Each is [`RecordVerdict::NotSaved`], until whoever stores it says otherwise.
    /// It is too slow for a tick.
    pub fn verify(&self) -> RaceVerdicts {
        let mut checked = RaceVerdicts {
            verdicts: vec![None; self.participants.len()],
            ..RaceVerdicts::default()
        };
        for &Placing { racer, time, .. } in self.placings() {
            let Some(time) = time else { continue };
            if self.was_edited {
                checked.verdicts[racer] = Some(RecordVerdict::MapChanged);
            } else {
                checked.verdicts[racer] = Some(RecordVerdict::NotSaved);
                checked.runs.push((racer, time, self.run_kind(racer, time)));
            }
        }
        if !self.was_edited {
            let map = self.course.map();
            let path = |placing: &Placing| {
                self.recording
                    .path(map, placing.racer, RacerPath::MAX_POINTS)
            };
            checked.paths = self.placings().iter().take(MAX_PATHS).map(path).collect();
        }
        checked
    }

    fn run_kind(&self, racer: usize, time: Millis) -> RunKind {
        if let Some(&kind) = self.unrecorded.get(&racer) {
            return kind;
        }
        let track = &self.recording.racers[racer].track;
        if TrackPlayback::run_alone(self.course.map(), track, drop) == Some(time) {
            RunKind::Clean
        } else {
            RunKind::Assisted
        }
    }
}
