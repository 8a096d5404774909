use cubrace_shared::protocol::RecordVerdict;
use cubrace_shared::replay::Playback;
use tracing::error;

use super::{Records, Run};
use crate::room::{Conclusion, Judgement};

const TOP_TIMES: u32 = 10;
/// More trails than this are a tangle.
const TRAILS: usize = 16;
/// Several minutes of running.
const TRAIL_CELLS: usize = 2000;

/// Checks a race's times and stores those that hold. It takes a while, and waits for the disk.
/// With no `records` to store them in, the race still has its results.
pub fn judge(conclusion: &Conclusion, mut records: Option<&mut Records>) -> Judgement {
    let Conclusion { course, participants, placings, recording } = conclusion;
    let mut verdicts = vec![None; participants.len()];
    let (mut racers, mut runs) = (Vec::new(), Vec::new());
    for (racer, time) in placings.iter().filter_map(|placing| Some((placing.racer, placing.time?))) {
        verdicts[racer] = Some(match recording.as_ref().map(|recording| &recording.entrants[racer]) {
            Err(&flaw) => flaw,
            Ok(entrant) if Playback::run_alone(course.map(), &entrant.track, drop) != Some(time) => {
                RecordVerdict::Helped
            }
            Ok(entrant) => {
                racers.push(racer);
                runs.push(Run {
                    key: participants[racer].key,
                    profile: &entrant.profile,
                    time,
                    track: &entrant.track,
                });
                RecordVerdict::NotSaved
            }
        });
    }
    if let Some(records) = records.as_mut().filter(|_| !runs.is_empty()) {
        match records.enter(course.digest, &course.name, &runs) {
            Ok(entered) => {
                racers.into_iter().zip(entered).for_each(|(racer, verdict)| verdicts[racer] = Some(verdict))
            }
            Err(error) => error!("{error}"),
        }
    }
    let top =
        records.map(|records| records.top(course.digest, TOP_TIMES).inspect_err(|error| error!("{error}")));
    Judgement {
        verdicts,
        records: top.and_then(Result::ok).unwrap_or_default(),
        trails: recording
            .as_ref()
            .map_or(Vec::new(), |recording| recording.trails(course.map(), TRAILS, TRAIL_CELLS)),
    }
}
