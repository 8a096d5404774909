//! What happens in the rooms, for the log and for `--json`.

use std::io::Write;

use cubrace_core::protocol::{RaceResults, RecordVerdict};
use cubrace_native::program::BackgroundWriter;
use cubrace_room::RoomEvent;
use serde_json::{Value, json};
use tracing::info;

/// Logs an event, and writes it to `json_output` if there is one.
pub fn log_event(room: &str, event: &RoomEvent, json_output: Option<BackgroundWriter>) {
    let line = match event {
        RoomEvent::Join(racer) => {
            info!(room, name = racer.name, driver = %racer.driver, "joined");
            json!({ "event": "join", "room": room, "name": racer.name, "driver": racer.driver })
        }
        RoomEvent::Leave(racer) => {
            info!(room, name = racer.name, "left");
            json!({ "event": "leave", "room": room, "name": racer.name })
        }
        RoomEvent::Start { map, racers } => {
            info!(room, map, racers, "race started");
            json!({ "event": "start", "room": room, "map": map, "racers": racers })
        }
        RoomEvent::Results { map, results } => log_results(room, map, results),
        RoomEvent::Series(results) => {
            let series = &results.series;
            let champion = series.standings.first().map(|first| &first.profile.name);
            let mode = series.progress.format.mode.name();
            info!(room, mode, champion, "series over");
            json!({ "event": "series", "room": room, "mode": mode, "standings": series.lines() })
        }
    };
    if let Some(mut output) = json_output {
        let _ = output.write_all(format!("{line}\n").as_bytes());
    }
}

fn log_results(room: &str, map: &str, results: &RaceResults) -> Value {
    let first = results
        .standings
        .first()
        .filter(|first| first.time.is_some());
    let winner = first.map(|first| &first.profile.name);
    let time_ms = first.and_then(|first| first.time).map(|time| time.0);
    info!(room, map, winner, time_ms, "race over");

    let lines = results.result_lines();
    let mut stored = Vec::new();
    for (line, standing) in lines.iter().zip(&results.standings) {
        if standing.verdict.is_some_and(RecordVerdict::is_stored) {
            stored.push(line);
        }
    }
    json!({ "event": "results", "room": room, "map": map, "standings": lines, "stored": stored })
}
