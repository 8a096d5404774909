//! What happens in the rooms, for the log and for `--json`.

use serde_json::json;
use tracing::info;

use crate::program;
use crate::room::Note;

pub fn note(room: &str, note: &Note, json: bool) {
    let event = match note {
        Note::Join(racer) => {
            info!(room, name = racer.name, driver = %racer.driver, "joined");
            json!({ "event": "join", "room": room, "name": racer.name, "driver": racer.driver })
        }
        Note::Leave(racer) => {
            info!(room, name = racer.name, "left");
            json!({ "event": "leave", "room": room, "name": racer.name })
        }
        Note::Start { map, racers } => {
            info!(room, map, racers, "race started");
            json!({ "event": "start", "room": room, "map": map, "racers": racers })
        }
        Note::Results { map, results } => {
            let winner = results.standings.first().filter(|first| first.time.is_some());
            let (winner, time_ms) =
                winner.map(|first| (&first.profile.name, first.time.map(|time| time.0))).unzip();
            info!(room, map, winner, time_ms = time_ms.flatten(), "race over");
            json!({ "event": "results", "room": room, "map": map, "standings": results.lines() })
        }
    };
    if json {
        program::print_line(event);
    }
}
