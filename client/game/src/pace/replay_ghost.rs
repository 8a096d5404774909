//! Racing against a replay, which brings its own level.

use std::sync::Arc;

use cubrace_core::autopilot::par_time;
use cubrace_core::digest::Digest;
use cubrace_core::map::Level;
use cubrace_core::protocol::GhostRecording;
use cubrace_core::replay::Replay;
use cubrace_core::solver::find_route;
use cubrace_room::course::Course;

use super::GhostRun;

/// A run from a replay, which is the ghost whenever its course is raced.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ReplayGhost {
    pub course: Digest,
    pub run: Arc<GhostRun>,
}

/// Why a replay gives no ghost.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum GhostError {
    #[error("nobody in it finished; choose a replay of a run that reaches the goal")]
    NoFinish,
    #[error("its run takes over ten minutes, which is too long for a ghost")]
    TooLong,
    #[error("its inputs do not give the time that it claims; ask for the replay again")]
    WrongTime,
}

impl ReplayGhost {
    /// The run of the racer with this index if they finished, and otherwise the fastest.
    pub fn new(replay: &Replay, racer: Option<usize>) -> Result<Self, GhostError> {
        let placings = replay.recording.placings.iter();
        let finishes = placings.filter_map(|placing| Some((placing.racer, placing.time?)));
        let (racer, time) = finishes
            .min_by_key(|&(index, time)| (Some(index) != racer, time))
            .ok_or(GhostError::NoFinish)?;
        if time > GhostRecording::MAX_TIME {
            return Err(GhostError::TooLong);
        }
        let map = replay.level.map();
        let run =
            GhostRun::simulate(map, &replay.recording, racer, time).ok_or(GhostError::WrongTime)?;
        Ok(Self {
            course: map.course_hash(),
            run: Arc::new(run),
        })
    }

    /// The same run under another name.
    pub fn named(mut self, name: &str) -> Self {
        if let Some(run) = Arc::get_mut(&mut self.run) {
            run.name = name.into();
        }
        self
    }
}

/// Solves a replay's level, so that it can be raced. A tour has its flags already.
pub fn course_of(replay: &Replay) -> Arc<Course> {
    let map = replay.level.map();
    let route = find_route(map);
    let par = route.as_ref().and_then(|route| par_time(map, route));
    let level = Level::clone(&replay.level);
    Arc::new(Course::new(replay.map_name.clone(), level, route, par))
}
