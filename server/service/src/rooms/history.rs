//! Each room's latest results, for the board. They outlast the room, which closes as soon as it is empty.

use std::sync::Arc;

use cubrace_core::digest::Digest;
use cubrace_core::protocol::{RaceResults, RacerId};
use cubrace_room::course::Course;

use super::MAX_ROOMS;

/// The latest results of the rooms that raced last, oldest first.
#[derive(Default)]
pub struct ResultsHistory(Vec<(String, Arc<LatestResults>)>);

#[derive(Clone)]
pub struct LatestResults {
    /// It differs from that of any earlier results, of this server or the one before it.
    pub id: Digest,
    pub map: String,
    pub course: Digest,
    pub results: Arc<RaceResults>,
    /// The results that last ended a series, which may be these.
    pub last_final: Option<Arc<RaceResults>>,
}

impl ResultsHistory {
    pub fn get(&self, room: &str) -> Option<Arc<LatestResults>> {
        let (_, latest) = self.0.iter().find(|(name, _)| name == room)?;
        Some(latest.clone())
    }

    pub(super) fn add(&mut self, room: &str, course: &Course, results: &Arc<RaceResults>) {
        let last_final = if results.series.is_final {
            Some(results.clone())
        } else {
            self.get(room).and_then(|latest| latest.last_final.clone())
        };
        let latest = LatestResults {
            id: fresh_id(),
            map: course.name.clone(),
            course: course.digest,
            results: results.clone(),
            last_final,
        };
        self.0.retain(|(name, _)| name != room);
        if self.0.len() > MAX_ROOMS {
            self.0.remove(0);
        }
        self.0.push((room.into(), Arc::new(latest)));
    }

    /// Takes a banned racer's name out of a room's results.
    pub(super) fn erase(&mut self, room: &str, racer: RacerId) {
        let Some((_, latest)) = self.0.iter_mut().find(|(name, _)| name == room) else {
            return;
        };
        let latest = Arc::make_mut(latest);
        latest.id = fresh_id();
        for results in latest.last_final.iter_mut().chain([&mut latest.results]) {
            let results = Arc::make_mut(results);
            results.standings.retain(|standing| standing.id != racer);
            results
                .series
                .standings
                .retain(|standing| standing.id != Some(racer));
        }
    }
}

fn fresh_id() -> Digest {
    Digest(cubrace_native::net::fresh_entropy().0)
}
