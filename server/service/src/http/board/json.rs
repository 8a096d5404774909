//! The formats of `/state.json` and `/results.json`, whose types for the page are in `page/types.d.ts`.

use cubrace_core::digest::Digest;
use cubrace_core::maze::MapTitle;
use cubrace_core::protocol::{Ballot, RacerId, SeriesStanding, SeriesTable, Standing};
use cubrace_core::standings::RacerProfile;
use cubrace_room::course::Course;
use cubrace_room::{FieldRow, RoomOverview};
use serde_json::{Value, json};

use super::records::RecordTables;
use crate::admin::ServerState;
use crate::records::RecordRow;
use crate::rooms::LatestResults;

/// What `/state.json` is made from.
pub struct BoardState<'a> {
    pub server: &'a ServerState,
    pub room: &'a str,
    /// None while the room is empty.
    pub overview: Option<&'a RoomOverview>,
    pub round_id: &'a str,
    /// How many cells `/explored.json` has.
    pub revealed: usize,
    /// Whose view `/view.jpg` is.
    pub followed: Option<RacerId>,
    /// The id of the latest results, which changes when `/results.json` does.
    pub results_id: Option<Digest>,
    pub records: &'a RecordTables,
}

impl BoardState<'_> {
    pub fn to_json(&self) -> Value {
        let field = self.overview.map_or(&[][..], |overview| &overview.field);
        let round = |overview: &RoomOverview| {
            json!({
                "id": self.round_id,
                "revealed": self.revealed,
                "progress": overview.progress.to_string(),
                "number": overview.progress.race,
                "mode": overview.progress.format.mode,
                "rule": overview.progress.format.mode.rule(),
                "survivors": overview.survivors,
                "followed": self.followed,
                "ballot": overview.vote.as_ref().map(|(ballot, count)| ballot_json(ballot, count)),
            })
        };
        json!({
            "server": self.server.name,
            "racers": self.server.rooms.seat_count(),
            "rooms": room_names(self.server),
            "room": self.room,
            "map": self.overview.map(|overview| course_json(&overview.course)),
            "race": self.overview.map(|overview| overview.stage),
            "round": self.overview.map(round),
            "standings": field.iter().map(field_row_json).collect::<Value>(),
            "results_id": self.results_id.map(|id| format!("{id:.12}")),
            "records_map": MapTitle::of(&self.records.map).title,
            "records": self.records.people.iter().map(record_json).collect::<Value>(),
            "autopilot_records": self.records.machines.iter().map(record_json).collect::<Value>(),
        })
    }
}

/// `/state.json` for a room that does not exist.
pub fn missing_room_json(server: &ServerState, room: &str) -> Value {
    json!({ "server": server.name, "rooms": room_names(server), "room": room })
}

pub fn results_json(latest: &LatestResults) -> Value {
    let results = &latest.results;
    json!({
        "id": format!("{:.12}", latest.id),
        "map": MapTitle::of(&latest.map).title,
        "counts": results.counts,
        "standings": results.standings.iter().map(standing_json).collect::<Value>(),
        "series": series_json(&results.series),
        "last_final": latest.last_final.as_ref().map(|results| series_json(&results.series)),
    })
}

fn room_names(server: &ServerState) -> Vec<String> {
    server.rooms.rooms().into_keys().collect()
}

fn course_json(course: &Course) -> Value {
    let MapTitle { title, seed } = MapTitle::of(&course.name);
    json!({
        "name": course.name,
        "title": title,
        "seed": seed,
        "width": course.map().width(),
        "height": course.map().height(),
        "start": course.map().start().cell.centre().in_cells(),
    "par_ms": course.par,
        "flags": course.map().flags().len(),
    })
}

fn ballot_json(ballot: &Ballot, count: &[u32]) -> Value {
    let options = ballot.options.iter().zip(count);
    options
        .map(|(option, votes)| json!({ "title": MapTitle::of(&option.name).title, "votes": votes }))
        .collect()
}

/// The fields of `row`, with the racer's name, driver and colour.
fn with_profile(profile: &RacerProfile, mut row: Value) -> Value {
    row["name"] = json!(profile.name);
    row["driver"] = json!(profile.driver);
    row["colour"] = json!(format!("#{:06x}", profile.colour.pixel()));
    row
}

fn field_row_json(row: &FieldRow) -> Value {
    let rounded = |value: f64| (value * 100.0).round() / 100.0;
    let fields = json!({
        "id": row.id,
        "place": row.place,
        "time_ms": row.time,
        "points": row.points,
        "flags": row.flags,
        "attendance": row.attendance,
        "ready": row.is_ready,
        "out": row.is_out,
        "below_cut": row.is_below_cut,
        "at": row.pose.map(|(position, _)| position.in_cells().map(rounded)),
        "heading": row.pose.map(|(_, heading)| heading.degrees().round()),
    });
    with_profile(&row.profile, fields)
}

fn standing_json(standing: &Standing) -> Value {
    let fields = json!({
        "place": standing.place,
        "time_ms": standing.time,
        "points": standing.points,
        "outcome": standing.outcome,
    });
    with_profile(&standing.profile, fields)
}

fn series_json(series: &SeriesTable) -> Value {
    let standing = |standing: &SeriesStanding| {
        let fields = json!({
            "place": standing.place,
            "time_ms": standing.time,
            "points": standing.points,
            "out": standing.is_out,
            "score": series.score_of(standing),
        });
        with_profile(&standing.profile, fields)
    };
    json!({
        "mode": series.progress.format.mode,
        "title": series.progress.format.mode.title(),
        "final": series.is_final,
        "standings": series.standings.iter().map(standing).collect::<Value>(),
    })
}

/// A record without the racer's key, which is only for admins.
fn record_json(record: &RecordRow) -> Value {
    json!({ "name": record.name, "driver": record.driver, "time_ms": record.time_ms })
}
