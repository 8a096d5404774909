//! The results of a race, as a server announces them.

use serde::{Deserialize, Serialize};

use super::{RacerId, RoundId};
use crate::mode::{GameMode, SeriesProgress};
use crate::replay::RacerPath;
use crate::standings::{DriverKind, RacerProfile, StandingLine};
use crate::text::pluralise;
use crate::time::Millis;

/// The results of one race.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RaceResults {
    pub round: RoundId,
    /// Best first.
    pub standings: Vec<Standing>,
    /// The leaders' paths, best first.
    pub paths: Vec<RacerPath>,
    /// People's ten best times on this map.
    pub records: Vec<BestTime>,
    /// Whether it scores. It does not if it was cut short before anyone finished.
    pub counts: bool,
    /// The series, this race included.
    pub series: SeriesTable,
}

impl RaceResults {
    /// Whether to show a podium: the series is over, and it had rivals or was a time attack.
    pub fn has_podium(&self) -> bool {
        let series = &self.series;
        let had_rivals = self.standings.len() > 1 || series.standings.len() > 1;
        let is_time_attack = series.progress.format.mode == GameMode::TimeAttack;
        series.is_final && !series.standings.is_empty() && (had_rivals || is_time_attack)
    }

    /// The standings, as they are printed.
    pub fn lines(&self) -> Vec<StandingLine<'_>> {
        self.standings.iter().map(Standing::line).collect()
    }

    /// The standings with their points, for JSON.
    pub fn result_lines(&self) -> Vec<ResultLine<'_>> {
        self.standings.iter().map(Standing::result_line).collect()
    }
}

/// A [`Standing`] in the `results` event.
#[derive(Debug, Serialize)]
pub struct ResultLine<'a> {
    #[serde(flatten)]
    line: StandingLine<'a>,
    points: u32,
}

/// The standings of a series or a knockout.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct SeriesTable {
    /// The race that it follows.
    pub progress: SeriesProgress,
    /// Whether that was the last, so that the leader is the champion.
    pub is_final: bool,
    /// Best first. Unranked racers are not in it.
    pub standings: Vec<SeriesStanding>,
}

impl SeriesTable {
    /// What a racer is ranked by, in words: their points, their time, or how far they came.
    pub fn score_of(&self, standing: &SeriesStanding) -> String {
        let format = self.progress.format;
        match format.mode {
            GameMode::Knockout if standing.is_out => {
                format!("out in race {}", standing.points.saturating_add(1))
            }
            GameMode::Knockout if self.is_final => "winner".into(),
            GameMode::Knockout => "still in".into(),
            GameMode::TimeAttack if format.races == 1 => standing
                .time
                .map_or("no time".into(), |time| time.to_string()),
            GameMode::Race | GameMode::TimeAttack => pluralise(standing.points as usize, "pt"),
        }
    }

    /// The standings, for JSON.
    pub fn lines(&self) -> Vec<SeriesLine<'_>> {
        self.standings.iter().map(SeriesStanding::line).collect()
    }
}

/// One racer's place in a series.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SeriesStanding {
    /// None if they have left.
    pub id: Option<RacerId>,
    pub profile: RacerProfile,
    pub place: u32,
    /// In a knockout, the races that they have come through.
    pub points: u32,
    /// Their time in the last race that they were ranked in.
    pub time: Option<Millis>,
    /// Whether they are out of a knockout.
    pub is_out: bool,
}

impl SeriesStanding {
    fn line(&self) -> SeriesLine<'_> {
        SeriesLine {
            name: &self.profile.name,
            driver: self.profile.driver,
            place: self.place,
            points: self.points,
        }
    }
}

/// A [`SeriesStanding`] in the `series` event.
#[derive(Debug, Serialize)]
pub struct SeriesLine<'a> {
    name: &'a str,
    driver: DriverKind,
    place: u32,
    points: u32,
}

/// What a race meant for a racer's series.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum RaceOutcome {
    /// They are not in the series, or were out of it already.
    #[default]
    Unranked,
    /// They got their points or, in a knockout, went through.
    Scored,
    KnockedOut,
}

/// One racer's result in a race.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Standing {
    pub id: RacerId,
    pub profile: RacerProfile,
    pub place: u32,
    pub time: Option<Millis>,
    /// Their points from this race.
    pub points: u32,
    /// Their points in the series, this race included.
    pub total_points: u32,
    pub outcome: RaceOutcome,
    /// What became of their time. None for a racer who did not finish.
    pub verdict: Option<RecordVerdict>,
}

impl Standing {
    pub fn line(&self) -> StandingLine<'_> {
        StandingLine::new(&self.profile, self.place, self.time)
    }

    fn result_line(&self) -> ResultLine<'_> {
        ResultLine {
            line: self.line(),
            points: self.points,
        }
    }
}

/// What became of a time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum RecordVerdict {
    /// Nobody has done better on this map.
    Record,
    /// The racer has not done better on this map.
    PersonalBest,
    /// Stored, or not needed because the racer has done better.
    Stored,
    /// Stored apart from the records, because the same inputs give another result without the rivals.
    Assisted,
    /// The map was edited during the run.
    MapChanged,
    /// The run is valid, but could not be stored.
    NotSaved,
}

impl RecordVerdict {
    /// What to tell the racer, if anything.
    pub const fn remark(self) -> Option<&'static str> {
        match self {
            Self::Record => Some("new record"),
            Self::PersonalBest => Some("personal best"),
            Self::Stored => None,
            Self::Assisted => Some("assisted: a rival's door or lever changed the run"),
            Self::MapChanged => Some("no record: the map was edited during the run"),
            Self::NotSaved => Some("no record: the records could not be saved"),
        }
    }

    /// Whether the records have this time, or a better one of the same racer.
    pub const fn is_stored(self) -> bool {
        self.is_ranked() || matches!(self, Self::Assisted)
    }

    /// Whether it is stored as a clean run, which counts for records and medals.
    pub const fn is_ranked(self) -> bool {
        self.is_best() || matches!(self, Self::Stored)
    }

    /// Whether it is a record or a personal best.
    pub const fn is_best(self) -> bool {
        matches!(self, Self::Record | Self::PersonalBest)
    }
}

/// One of a course's best times.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct BestTime {
    #[serde(deserialize_with = "crate::text::deserialize_name")]
    pub name: String,
    pub time: Millis,
}
