//! Each room's series, as it was after its last race, so that it survives a restart.
//!
//! It is stored as JSON, in the schema of the types here. That is part of the database's format, so a
//! change to them needs a migration.

use std::time::Duration;

use cubrace_core::map::Rgb;
use cubrace_core::mode::SeriesFormat;
use cubrace_core::standings::{DriverKind, RacerProfile};
use cubrace_core::text::{self, MAX_NAME_CHARS};
use cubrace_core::time::Millis;
use cubrace_room::{Entrant, EntrantId, Series};
use rusqlite::{OptionalExtension, Transaction, params};
use serde::{Deserialize, Serialize};

use super::{RecordStore, RecordsError, queries};

/// How long a series waits for its racers to come back: a break for dinner, but not the next evening.
pub const SERIES_LIFETIME: Duration = Duration::from_secs(3600);

/// Which series is a room's own.
#[derive(Clone, Debug)]
pub struct SeriesKey {
    /// The game's name, since several servers may share a data folder.
    pub game: String,
    pub room: String,
    /// The format that the server was started with.
    pub configured: SeriesFormat,
}

#[derive(Serialize, Deserialize)]
struct StoredSeries {
    configured: StoredFormat,
    format: StoredFormat,
    races: u32,
    is_over: bool,
    entrants: Vec<StoredEntrant>,
}

#[derive(PartialEq, Serialize, Deserialize)]
struct StoredFormat {
    mode: String,
    races: u32,
    time_limit_ms: u64,
}

#[derive(Serialize, Deserialize)]
struct StoredEntrant {
    key: String,
    number: u16,
    name: String,
    colour: [u8; 3],
    driver: String,
    points: u32,
    recent_places: [Option<u32>; 2],
    last_time_ms: Option<u64>,
    is_out: bool,
}

impl RecordStore {
    /// The series that a room is to go on with. None if there is none, if it is over or too old, or if the
    /// server has since been started with another mode or length.
    pub fn unfinished_series(&self, key: &SeriesKey) -> Result<Option<Series>, RecordsError> {
        let parameters = params![key.game, key.room, SERIES_LIFETIME.as_secs() as i64];
        let state: Option<String> = self
            .connection
            .query_row(queries::RECENT_SERIES, parameters, |row| row.get(0))
            .optional()
            .map_err(|error| self.classify_error(error))?;
        let Some(stored) =
            state.and_then(|state| serde_json::from_str::<StoredSeries>(&state).ok())
        else {
            return Ok(None);
        };
        let configured = StoredFormat::from_live(key.configured);
        if stored.is_over || stored.configured != configured && stored.format != configured {
            return Ok(None);
        }
        Ok(stored.into_live())
    }
}

pub(super) fn save(
    transaction: &Transaction,
    key: &SeriesKey,
    series: &Series,
) -> rusqlite::Result<()> {
    // Nobody goes on with a series that is over, so its names are not kept.
    let mut entrants = Vec::new();
    if !series.is_over {
        entrants.extend(series.entrants.iter().map(StoredEntrant::from_live));
    }
    let stored = StoredSeries {
        configured: StoredFormat::from_live(key.configured),
        format: StoredFormat::from_live(series.format),
        races: series.races,
        is_over: series.is_over,
        entrants,
    };
    transaction.execute(
        queries::DELETE_OLD_SERIES,
        [SERIES_LIFETIME.as_secs() as i64],
    )?;
    transaction.execute(
        queries::UPSERT_SERIES,
        params![key.game, key.room, stored.to_json()],
    )?;
    Ok(())
}

/// Takes the racer with this key out of every saved series.
pub(super) fn remove_racer(transaction: &Transaction, key: &str) -> rusqlite::Result<()> {
    let rows: Vec<(i64, String)> = transaction
        .prepare(queries::SERIES_WITH_RACER)?
        .query_map([key], |row| Ok((row.get(0)?, row.get(1)?)))?
        .collect::<Result<_, _>>()?;
    for (row, state) in rows {
        if let Ok(mut stored) = serde_json::from_str::<StoredSeries>(&state) {
            stored.entrants.retain(|entrant| entrant.key != key);
            transaction.execute(queries::UPDATE_SERIES, params![row, stored.to_json()])?;
        }
    }
    Ok(())
}

impl StoredSeries {
    fn to_json(&self) -> String {
        serde_json::to_string(self).expect("it holds no map, so JSON can write it")
    }

    fn into_live(self) -> Option<Series> {
        let format = SeriesFormat {
            mode: self.format.mode.parse().ok()?,
            races: self.format.races,
            time_limit: Millis(self.format.time_limit_ms),
        };
        let entrants = self.entrants.into_iter().map(StoredEntrant::into_live);
        Some(Series {
            races: self.races.min(SeriesFormat::MAX_RACES),
            entrants: entrants.collect::<Option<_>>()?,
            ..Series::new(format)
        })
    }
}

impl StoredFormat {
    fn from_live(format: SeriesFormat) -> Self {
        Self {
            mode: format.mode.name().into(),
            races: format.races,
            time_limit_ms: format.time_limit.0,
        }
    }
}

impl StoredEntrant {
    fn from_live((id, entrant): (&EntrantId, &Entrant)) -> Self {
        Self {
            key: id.key.to_string(),
            number: id.number,
            name: entrant.profile.name.clone(),
            colour: entrant.profile.colour.0,
            driver: entrant.profile.driver.name().into(),
            points: entrant.points,
            recent_places: entrant.recent_places,
            last_time_ms: entrant.last_time.map(|time| time.0),
            is_out: entrant.is_out,
        }
    }

    fn into_live(self) -> Option<(EntrantId, Entrant)> {
        let id = EntrantId {
            key: self.key.parse().ok()?,
            number: self.number,
        };
        let mut drivers = DriverKind::ALL.into_iter();
        let entrant = Entrant {
            profile: RacerProfile {
                name: text::sanitise(&self.name, MAX_NAME_CHARS),
                colour: Rgb(self.colour),
                driver: drivers.find(|driver| driver.name() == self.driver)?,
            },
            points: self.points,
            recent_places: self.recent_places,
            last_time: self.last_time_ms.map(Millis),
            is_out: self.is_out,
        };
        Some((id, entrant))
    }
}
