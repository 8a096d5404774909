//! Storing a finished race: its verified times, its results and its series, all or none.

use cubrace_room::{FinishedRace, RaceVerdicts};
use tracing::error;

use super::{RecordStore, SeriesKey, VerifiedRun, results, saved_series, write};

/// How many of the course's best times the results show.
const TOP_TIMES: u32 = 10;
/// The room that the results of solo play are listed under.
const SOLO_ROOM: &str = "solo";

impl RecordStore {
    /// Stores a race with the runs that [`FinishedRace::verify`] listed, and updates `verdicts` with what
    /// became of them and with the course's best times. With no `key`, it is solo play, whose series is not
    /// kept. Blocks. A failure is logged, and the race keeps its results.
    pub fn store_race(
        &mut self,
        race: &FinishedRace,
        key: Option<&SeriesKey>,
        verdicts: &mut RaceVerdicts,
    ) {
        let mut runs = Vec::new();
        for &(racer, time, kind) in &verdicts.runs {
            let entrant = &race.recording.racers[racer];
            runs.push(VerifiedRun {
                key: race.participants[racer].entrant.key,
                profile: &entrant.profile,
                time,
                kind,
                track: &entrant.track,
            });
        }
        let course = &race.course;
        let stored = self.write(|transaction| {
            results::insert(transaction, key.map_or(SOLO_ROOM, |key| &key.room), race)?;
            if let Some(key) = key {
                saved_series::save(transaction, key, &race.scores.series)?;
            }
            write::store_runs(transaction, course.digest, &course.name, &runs)
        });
        match stored {
            Ok(stored) => {
                for (&(racer, ..), verdict) in verdicts.runs.iter().zip(stored) {
                    verdicts.verdicts[racer] = Some(verdict);
                }
            }
            Err(error) => error!("{error}"),
        }
        match self.top_times(course.digest, TOP_TIMES) {
            Ok(best_times) => verdicts.records = best_times,
            Err(error) => error!("{error}"),
        }
    }
}
