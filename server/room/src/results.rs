//! Announcing the results of a race.

use std::collections::HashMap;
use std::sync::Arc;

use cubrace_core::protocol::{RaceResults, RecordVerdict, SeriesTable, ServerMessage, Standing};
use cubrace_core::replay::Recording;
use cubrace_core::standings::Placing;
use cubrace_core::time::seconds;

use crate::room::Phase;
use crate::{FinishedRace, RaceVerdicts, Room, RoomEvent, RoomOutput};

/// How long the results stay up, unless everyone is ready sooner.
const RESULTS_TICKS: u64 = seconds(12);
/// What a podium, or a vote, adds to that.
const PODIUM_TICKS: u64 = seconds(12);
const VOTE_TICKS: u64 = seconds(6);

impl Room {
    /// Sends the race's results. It is the answer to [`RoomOutput::StoreResults`], so by now they must be
    /// safely stored, with every record in `verdicts`.
    pub fn publish_results(&mut self, verdicts: RaceVerdicts) {
        let Phase::Verifying(race) = &self.phase else {
            return;
        };
        let race = race.clone();
        self.roster.sync_with_series();

        let standing = |placing: &Placing| {
            let participant = &race.participants[placing.racer];
            let score = race.scores.racers[placing.racer];
            Standing {
                id: participant.id,
                profile: participant.profile.clone(),
                place: placing.place,
                time: placing.time,
                points: score.points,
                total_points: self.roster.series.points_of(participant.entrant),
                outcome: score.outcome,
                verdict: verdicts.verdicts.get(placing.racer).copied().flatten(),
            }
        };
        let standings = race.placings().iter().map(standing).collect();
        let results = Arc::new(RaceResults {
            standings,
            round: self.round,
            paths: verdicts.paths,
            records: verdicts.records,
            counts: race.scores.counts,
            series: self.series_table(&race),
        });

        // Recordings go first, because a client that is done exits on the results.
        self.send_recordings(&race, &results.standings);
        self.broadcast(ServerMessage::Results(results.clone()));
        self.output.push(RoomOutput::Log(RoomEvent::Results {
            map: race.course.name.clone(),
            results: results.clone(),
        }));
        let mut ticks = RESULTS_TICKS;
        if results.series.is_final {
            self.output
                .push(RoomOutput::Log(RoomEvent::Series(results.clone())));
            ticks += PODIUM_TICKS;
        }
        self.last_results = Some(results);
        if self.settings.offers_vote {
            self.begin_intermission_with_vote(ticks + VOTE_TICKS);
        } else {
            self.begin_intermission(ticks);
        }
    }

    fn series_table(&self, race: &FinishedRace) -> SeriesTable {
        // Of two seats of one entrant, the one that is connected comes last, and so stays in the map.
        let mut seats: Vec<_> = self
            .roster
            .iter()
            .filter(|seat| !seat.is_spectator)
            .collect();
        seats.sort_by_key(|seat| seat.connection().is_some());
        let seats: HashMap<_, _> = seats.iter().map(|seat| (seat.entrant, seat.id)).collect();
        self.roster
            .series
            .table(race.scores.progress, |id| seats.get(&id).copied())
    }

    /// Sends the whole race to those who asked for it, and each personal best to its racer.
    fn send_recordings(&mut self, race: &FinishedRace, standings: &[Standing]) {
        for seat in self.roster.iter_mut() {
            seat.last_recordings.clear();
        }
        let recording = &race.recording;

        let whole = ServerMessage::Recording(self.round, recording.clone());
        let mut recipients = Vec::new();
        for seat in self.roster.iter_mut() {
            if seat.wants_recordings && race.is_replayable {
                seat.last_recordings.push(whole.clone());
                recipients.push(seat.id);
            }
        }
        if !recipients.is_empty() {
            self.output.push(RoomOutput::Broadcast(recipients, whole));
        }

        for (placing, standing) in race.placings().iter().zip(standings) {
            if standing.verdict.is_some_and(RecordVerdict::is_best)
                && let Some(time) = standing.time
                && !race.unrecorded.contains_key(&placing.racer)
                && let Some(seat) = self.roster.get_mut(standing.id)
            {
                let racer = &recording.racers[placing.racer];
                let run = Recording::solo(racer.profile.clone(), racer.track.clone(), time);
                let best = ServerMessage::PersonalBest(self.round, Arc::new(run));
                seat.last_recordings.push(best.clone());
                self.output.push(RoomOutput::Message(seat.id, best));
            }
        }
    }
}
