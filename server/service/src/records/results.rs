//! Every racer's result in every race.

use std::collections::HashMap;
use std::ops::ControlFlow;

use cubrace_core::text::{self, MAX_LINE_CHARS};
use cubrace_room::FinishedRace;
use rusqlite::{Row, Transaction, params};
use serde::Serialize;

use super::{RecordStore, RecordsError, queries};

/// One result, as `server results` lists it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct ResultRow {
    /// The race's number in this data folder, from 1.
    pub race: i64,
    pub map: String,
    pub name: String,
    pub driver: String,
    pub place: u32,
    /// None if they did not finish.
    pub time_ms: Option<i64>,
    pub points: u32,
    /// Their place in the series, if this race ended it and they were ranked.
    pub final_place: Option<u32>,
    pub mode: String,
    pub room: String,
    /// In seconds since 1970.
    pub ended_at: i64,
}

impl ResultRow {
    /// Reads a row, and sanitises its text, since users can edit the file.
    fn from_sql(row: &Row) -> rusqlite::Result<Self> {
        let plain = |column| -> rusqlite::Result<String> {
            Ok(text::sanitise(
                row.get_ref(column)?.as_str()?,
                MAX_LINE_CHARS,
            ))
        };
        Ok(Self {
            race: row.get(0)?,
            map: plain(1)?,
            name: plain(2)?,
            driver: plain(3)?,
            place: row.get(4)?,
            time_ms: row.get(5)?,
            points: row.get(6)?,
            final_place: row.get(7)?,
            mode: plain(8)?,
            room: plain(9)?,
            ended_at: row.get(10)?,
        })
    }
}

impl RecordStore {
    /// Streams every result: oldest race first, and then by place.
    pub fn for_each_result(
        &self,
        mut visit: impl FnMut(ResultRow) -> ControlFlow<()>,
    ) -> Result<(), RecordsError> {
        let mut query = || -> rusqlite::Result<()> {
            let mut statement = self.connection.prepare(queries::LIST_RESULTS)?;
            for result in statement.query_map([], ResultRow::from_sql)? {
                if visit(result?).is_break() {
                    break;
                }
            }
            Ok(())
        };
        query().map_err(|error| self.classify_error(error))
    }
}

pub(super) fn insert(
    transaction: &Transaction,
    room: &str,
    race: &FinishedRace,
) -> rusqlite::Result<()> {
    let course = &race.course;
    let mode = race.recording.mode.name();
    transaction.execute(
        queries::INSERT_RACE,
        params![room, mode, course.name, course.digest.to_string()],
    )?;
    let race_id = transaction.last_insert_rowid();

    let series = &race.scores.series;
    let mut final_places = HashMap::new();
    if series.is_over {
        final_places.extend(
            series
                .ranking()
                .into_iter()
                .map(|(place, id, _)| (id, place)),
        );
    }
    let mut statement = transaction.prepare_cached(queries::INSERT_RESULT)?;
    for placing in race.placings() {
        let participant = &race.participants[placing.racer];
        statement.execute(params![
            race_id,
            participant.entrant.key.to_string(),
            participant.profile.name,
            participant.profile.driver.name(),
            placing.place,
            placing.time.map(|time| time.0 as i64),
            race.scores.racers[placing.racer].points,
            final_places.remove(&participant.entrant),
        ])?;
    }
    Ok(())
}
