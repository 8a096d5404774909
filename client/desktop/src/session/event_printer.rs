//! Printing a session's events on standard output.

use cubrace_core::protocol::{RaceResults, RecordVerdict, SeriesTable};
use cubrace_game::replica::{ConfirmedEvent, RacerSummary};
use cubrace_game::session::JsonEvent;
use cubrace_native::program;
use serde_json::json;

use super::SessionConfig;

/// How a session's events are printed.
#[derive(Clone, Copy, Default)]
pub enum EventPrinter {
    #[default]
    Silent,
    /// Each map's name and each race's results, for a person to read when there is no window.
    Text,
    /// Every event, as one JSON object a line.
    Json,
}

impl EventPrinter {
    pub fn for_config(config: &SessionConfig) -> Self {
        if config.json {
            Self::Json
        } else if config.headless {
            Self::Text
        } else {
            Self::Silent
        }
    }

    pub fn print(self, event: &ConfirmedEvent) {
        match (self, event) {
            (Self::Json, _) => print_json(event.into()),
            (Self::Text, ConfirmedEvent::Map { name, .. }) => program::print_line(name),
            (Self::Text, ConfirmedEvent::Results(results)) => print_results(results),
            (Self::Text, ConfirmedEvent::Series(results)) if results.has_podium() => {
                print_series(&results.series)
            }
            _ => {}
        }
    }

    /// Prints a session's last event.
    pub fn print_end(self, summary: RacerSummary) {
        if let Self::Json = self {
            print_json(summary.into());
        }
    }
}

fn print_json(event: JsonEvent) {
    program::print_line(json!(event));
}

fn print_results(results: &RaceResults) {
    for (line, standing) in results.lines().iter().zip(&results.standings) {
        let remark = standing
            .verdict
            .and_then(RecordVerdict::remark)
            .unwrap_or_default();
        program::print_line(format!("{line}  {remark}").trim_end());
    }
}

fn print_series(series: &SeriesTable) {
    program::print_line("Final standings");
    for standing in &series.standings {
        let score = series.score_of(standing);
        program::print_line(format_args!(
            "{:>3}. {score:>13}  {}",
            standing.place, standing.profile.name
        ));
    }
}
