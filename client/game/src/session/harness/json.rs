//! The events of `--json`. Scripts rely on these names, so they are kept apart from the replica's.

use cubrace_core::geometry::Cell;
use cubrace_core::protocol::{ResultLine, SeriesLine};
use cubrace_core::time::Millis;
use serde::Serialize;

use crate::replica::{ConfirmedEvent, DoorState, RacerSummary};

/// One line of `--json`: a [`ConfirmedEvent`], or the summary that ends a session.
#[derive(Debug, Serialize)]
#[serde(tag = "event", rename_all = "lowercase")]
pub enum JsonEvent<'a> {
    Joined {
        name: &'a str,
        room: &'a str,
    },
    Map {
        name: &'a str,
        downloaded_bytes: usize,
    },
    Start {
        racers: u32,
    },
    Key(Cell),
    Door {
        #[serde(flatten)]
        cell: Cell,
        state: &'static str,
    },
    Lever(Cell),
    Portal(Cell),
    Checkpoint(Cell),
    Hit(Cell),
    Finish {
        time_ms: Millis,
        place: u32,
    },
    Results {
        standings: Vec<ResultLine<'a>>,
    },
    Series {
        standings: Vec<SeriesLine<'a>>,
    },
    /// The last event. The position and the heading are None if no map was ever loaded.
    End {
        x: Option<f64>,
        y: Option<f64>,
        heading: Option<f64>,
        keys: usize,
        corrections: u32,
        rtt_ms: f64,
    },
}

impl<'a> From<&'a ConfirmedEvent> for JsonEvent<'a> {
    fn from(event: &'a ConfirmedEvent) -> Self {
        match event {
            ConfirmedEvent::Joined { name, room } => Self::Joined { name, room },
            ConfirmedEvent::Map {
                name,
                downloaded_bytes,
            } => Self::Map {
                name,
                downloaded_bytes: *downloaded_bytes,
            },
            &ConfirmedEvent::Start { racers } => Self::Start { racers },
            &ConfirmedEvent::Key(cell) => Self::Key(cell),
            &ConfirmedEvent::Door { cell, state } => Self::Door {
                cell,
                state: match state {
                    DoorState::Opening => "opening",
                    DoorState::Closing => "closing",
                    DoorState::Locked => "locked",
                },
            },
            &ConfirmedEvent::Lever(cell) => Self::Lever(cell),
            &ConfirmedEvent::Portal(cell) => Self::Portal(cell),
            &ConfirmedEvent::Checkpoint(cell) => Self::Checkpoint(cell),
            &ConfirmedEvent::Hit(cell) => Self::Hit(cell),
            &ConfirmedEvent::Finish { time, place } => Self::Finish {
                time_ms: time,
                place,
            },
            ConfirmedEvent::Results(results) => Self::Results {
                standings: results.result_lines(),
            },
            ConfirmedEvent::Series(results) => Self::Series {
                standings: results.series.lines(),
            },
        }
    }
}

impl From<RacerSummary> for JsonEvent<'_> {
    fn from(summary: RacerSummary) -> Self {
        let body = summary.body;
        Self::End {
            x: body.map(|body| round_to_thousandths(body.position.in_cells()[0])),
            y: body.map(|body| round_to_thousandths(body.position.in_cells()[1])),
            heading: body.map(|body| round_to_thousandths(body.heading.degrees())),
            keys: summary.keys,
            corrections: summary.corrections,
            rtt_ms: round_to_thousandths(summary.round_trip.as_secs_f64() * 1000.0),
        }
    }
}

fn round_to_thousandths(number: f64) -> f64 {
    (number * 1000.0).round() / 1000.0
}
