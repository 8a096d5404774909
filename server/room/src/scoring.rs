//! What a race does to its series: points, or a knockout's cut.

use std::collections::HashSet;

use cubrace_core::mode::SeriesProgress;
use cubrace_core::protocol::RaceOutcome;
use cubrace_core::standings::Placing;

use crate::Participant;
use crate::series::{Entrant, Series};

/// Extra points for the first finishers.
const PODIUM_BONUS: [u32; 3] = [4, 2, 1];

/// What one racer got from a race.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct RacerScore {
    pub points: u32,
    pub outcome: RaceOutcome,
}

/// What a race did to its series.
pub struct RaceScores {
    /// Which race it was.
    pub progress: SeriesProgress,
    /// False if it was cut short before anyone finished, and so changed nothing.
    pub counts: bool,
    /// Indexed by [`Placing::racer`].
    pub racers: Vec<RacerScore>,
    /// The series afterwards.
    pub series: Series,
}

impl Series {
    /// The scores of a race that does not count.
    pub(crate) fn void_scores(&self, racers: usize) -> RaceScores {
        RaceScores {
            progress: self.progress(),
            counts: false,
            racers: vec![RacerScore::default(); racers],
            series: self.clone(),
        }
    }

    /// Scores a race, whose `placings` are best first.
    pub(crate) fn score(
        &mut self,
        participants: &[&Participant],
        placings: &[Placing],
    ) -> RaceScores {
        self.enter(participants);
        let progress = self.progress();
        let survivors = self.survivors();
        let ranked = self.rank_contenders(participants, placings);

        for entrant in self.contenders_mut() {
            entrant.recent_places = [None, entrant.recent_places[0]];
            entrant.last_time = None;
        }
        for placing in &ranked {
            if let Some(entrant) = self.entrants.get_mut(&participants[placing.racer].entrant) {
                entrant.recent_places[0] = Some(placing.place);
                entrant.last_time = placing.time;
            }
        }
        self.races += 1;
        self.is_over = self.races >= self.format.races;
        if self.is_knockout() {
            self.knock_out(survivors, ranked.len());
        }

        let is_knockout = self.is_knockout();
        let mut racers = vec![RacerScore::default(); participants.len()];
        for placing in &ranked {
            let Some(entrant) = self.entrants.get_mut(&participants[placing.racer].entrant) else {
                continue;
            };
            racers[placing.racer] = if entrant.is_out {
                RacerScore {
                    points: 0,
                    outcome: RaceOutcome::KnockedOut,
                }
            } else if is_knockout {
                RacerScore {
                    points: 1,
                    outcome: RaceOutcome::Scored,
                }
            } else {
                let points = points_for(placing, &ranked);
                entrant.points += points;
                RacerScore {
                    points,
                    outcome: RaceOutcome::Scored,
                }
            };
        }
        RaceScores {
            progress,
            counts: true,
            racers,
            series: self.clone(),
        }
    }

    /// The contenders' placings, with their places among themselves. Call [`Self::enter`] first.
    pub(crate) fn rank_contenders(
        &self,
        participants: &[&Participant],
        placings: &[Placing],
    ) -> Vec<Placing> {
        // Someone who left and came back has run twice, and their better place counts.
        let mut seen = HashSet::new();
        let counts = |placing: &&Placing| {
            let participant = participants[placing.racer];
            self.is_contender(participant) && seen.insert(participant.entrant)
        };
        let counted: Vec<&Placing> = placings.iter().filter(counts).collect();
        let among_counted = |placing: &&Placing| Placing {
            place: 1 + counted.partition_point(|other| other.place < placing.place) as u32,
            ..**placing
        };
        counted.iter().map(among_counted).collect()
    }

    /// How many of a knockout's contenders go through the coming race. The field shrinks by the same
    /// factor each time, so as to be down to one after the last.
    pub(crate) fn survivors(&self) -> usize {
        let contenders = self.contenders().count();
        let races_left = f64::from(self.format.races.saturating_sub(self.races).max(1));
        let share = (contenders as f64).powf((races_left - 1.0) / races_left);
        (share.round() as usize)
            .min(contenders.saturating_sub(1))
            .max(1)
    }

    /// Puts out all but the best `survivors`, and gives those a point. Any who tie with the last of them
    /// go through too. Nobody who missed the race does, unless all did, which ends the knockout.
    fn knock_out(&mut self, survivors: usize, starters: usize) {
        let mut keys: Vec<_> = self
            .contenders()
            .map(|(_, entrant)| entrant.rank_key())
            .collect();
        keys.sort_unstable();
        let last_through = keys.get(survivors.min(starters).saturating_sub(1)).copied();
        for entrant in self.contenders_mut() {
            if Some(entrant.rank_key()) <= last_through {
                entrant.points += 1;
            } else {
                entrant.is_out = true;
            }
        }
        self.is_over |= starters == 0 || self.contenders().count() <= 1;
    }

    fn contenders_mut(&mut self) -> impl Iterator<Item = &mut Entrant> {
        self.entrants.values_mut().filter(|entrant| !entrant.is_out)
    }
}

/// A point for each rival beaten, and for a finisher one more and any bonus. So each place is worth more
/// than the next in a field of any size, and those who never left the start get nothing.
fn points_for(placing: &Placing, ranked: &[Placing]) -> u32 {
    let beaten = ranked.len() - ranked.partition_point(|other| other.place <= placing.place);
    if placing.time.is_none() {
        return beaten as u32;
    }
    let bonus = PODIUM_BONUS
        .get(placing.place as usize - 1)
        .copied()
        .unwrap_or(0);
    beaten as u32 + 1 + bonus
}
