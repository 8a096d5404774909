//! Each room's latest results, for the board. They outlast the room, which closes as soon as it is empty.

use std::sync::Arc;

use cubrace_core::digest::Digest;
use cubrace_core::protocol::{RaceResults, RacerId};

use super::MAX_ROOMS;

/// The latest results of the rooms that raced last, oldest first.
#[derive(Default)]
pub struct ResultsHistory(Vec<HistoryEntry>);

struct HistoryEntry {
    room: String,
    latest: Arc<LatestResults>,
    /// Whether the latest results are from since the room last opened. The ids in earlier ones may now
    /// be other people's.
    are_results_current: bool,
    /// The same for the results that last ended a series.
    is_final_current: bool,
}

/// One room's latest results, and the map that they are from.
#[derive(Clone)]
pub struct LatestResults {
    /// A random id, which differs from that of any earlier results, even across a restart.
    pub id: Digest,
    pub map: String,
    pub course: Digest,
    pub results: Arc<RaceResults>,
    /// The results that last ended a series, which may be these.
    pub last_final: Option<Arc<RaceResults>>,
}

impl ResultsHistory {
    pub fn get(&self, room: &str) -> Option<Arc<LatestResults>> {
        let entry = self.0.iter().find(|entry| entry.room == room)?;
        Some(entry.latest.clone())
    }

    pub(super) fn add(
        &mut self,
        room: &str,
        map: &str,
        course: Digest,
        results: &Arc<RaceResults>,
    ) {
        let mut last_final = None;
        let mut is_final_current = false;
        if let Some(index) = self.0.iter().position(|entry| entry.room == room) {
            let previous = self.0.remove(index);
            last_final = previous.latest.last_final.clone();
            is_final_current = previous.is_final_current;
        }
        if results.series.is_final {
            last_final = Some(results.clone());
            is_final_current = true;
        }
        if self.0.len() > MAX_ROOMS {
            self.0.remove(0);
        }
        self.0.push(HistoryEntry {
            room: room.into(),
            latest: Arc::new(LatestResults {
                id: fresh_id(),
                map: map.into(),
                course,
                results: results.clone(),
                last_final,
            }),
            are_results_current: true,
            is_final_current,
        });
    }

    /// Notes that a room has opened, and so gives out its ids afresh.
    pub(super) fn note_opened(&mut self, room: &str) {
        if let Some(entry) = self.entry_mut(room) {
            entry.are_results_current = false;
            entry.is_final_current = false;
        }
    }

    /// Takes a banned racer's name out of the results that a room has had since it opened.
    pub(super) fn erase(&mut self, room: &str, racer: RacerId) {
        let Some(entry) = self.entry_mut(room) else {
            return;
        };
        if !entry.are_results_current {
            return;
        }
        let latest = Arc::make_mut(&mut entry.latest);
        latest.id = fresh_id();
        remove_racer(&mut latest.results, racer);
        if entry.is_final_current
            && let Some(last_final) = &mut latest.last_final
        {
            remove_racer(last_final, racer);
        }
    }

    fn entry_mut(&mut self, room: &str) -> Option<&mut HistoryEntry> {
        self.0.iter_mut().find(|entry| entry.room == room)
    }
}

fn remove_racer(results: &mut Arc<RaceResults>, racer: RacerId) {
    let results = Arc::make_mut(results);
    results.standings.retain(|standing| standing.id != racer);
    let series = &mut results.series.standings;
    series.retain(|standing| standing.id != Some(racer));
}

fn fresh_id() -> Digest {
    Digest(cubrace_native::net::fresh_entropy().0)
}

#[cfg(test)]
mod tests {
    use cubrace_core::map::Rgb;
    use cubrace_core::protocol::{RoundId, SeriesStanding, SeriesTable};
    use cubrace_core::standings::{DriverKind, RacerProfile};

    use super::*;

    const LEADER: RacerId = RacerId(1);

    /// Adds results in which [`LEADER`] is the series' only racer.
    fn add_race(history: &mut ResultsHistory, is_final: bool) {
        let standing = SeriesStanding {
            id: Some(LEADER),
            profile: RacerProfile {
                name: "leader".into(),
                colour: Rgb([0; 3]),
                driver: DriverKind::Person,
            },
            place: 1,
            points: 5,
            time: None,
            is_out: false,
        };
        let results = RaceResults {
            round: RoundId(1),
            standings: Vec::new(),
            paths: Vec::new(),
            records: Vec::new(),
            counts: true,
            series: SeriesTable {
                is_final,
                standings: vec![standing],
                ..SeriesTable::default()
            },
        };
        history.add("main", "yard", Digest::of(b"yard"), &Arc::new(results));
    }

    /// How many names the latest results and the last final have.
    fn names(history: &ResultsHistory) -> [usize; 2] {
        let latest = history.get("main").unwrap();
        [&latest.results, latest.last_final.as_ref().unwrap()]
            .map(|results| results.series.standings.len())
    }

    #[test]
    fn a_ban_erases_a_racer_but_not_whoever_had_that_id_before_the_room_closed() {
        let mut history = ResultsHistory::default();
        add_race(&mut history, true);
        history.note_opened("main");
        history.erase("main", LEADER);
        assert_eq!(names(&history), [1, 1]);

        add_race(&mut history, false);
        history.erase("main", LEADER);
        assert_eq!(names(&history), [0, 1]);

        add_race(&mut history, true);
        add_race(&mut history, false);
        history.erase("main", LEADER);
        assert_eq!(names(&history), [0, 0]);
    }
}
