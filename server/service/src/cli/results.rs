//! `server results`: exports every racer's result in every race.

use std::borrow::Cow;
use std::io::{self, BufWriter, Write};
use std::ops::ControlFlow;
use std::path::Path;
use std::process::ExitCode;

use anyhow::Context;
use cubrace_core::time::Millis;
use cubrace_native::program::ignore_broken_pipe;

use crate::records::{RecordStore, ResultRow};

const CSV_HEADER: [&str; 7] = [
    "race", "map", "name", "driver", "place", "time_ms", "points",
];
/// What a formula begins with, in ASCII and at full width.
const FORMULA_SIGNS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];

#[derive(clap::Args)]
pub struct ResultsArgs {
    /// Print one JSON object for each result
    #[arg(long)]
    json: bool,

    /// Print CSV with a header row, for a spreadsheet
    #[arg(long, conflicts_with = "json")]
    csv: bool,
}

impl ResultsArgs {
    pub fn run(self, data: &Path) -> anyhow::Result<ExitCode> {
        let records = RecordStore::open_existing(data)?;
        if let Some(records) = &records {
            records.check()?;
        }
        let records = records.as_ref();
        let out = BufWriter::new(io::stdout().lock());
        let printed = if self.csv {
            print_csv(records, out)
        } else if self.json {
            print_json(records, out)
        } else {
            print_tables(records, out)
        };

        ignore_broken_pipe(printed).context("the results cannot be printed")?;
        Ok(ExitCode::SUCCESS)
    }
}

/// Calls `print` with each result, until it fails.
fn print_each(
    records: Option<&RecordStore>,
    mut print: impl FnMut(ResultRow) -> io::Result<()>,
) -> anyhow::Result<()> {
    let Some(records) = records else {
        return Ok(());
    };
    let mut printed = Ok(());
    records.for_each_result(|result| {
        printed = print(result);
        if printed.is_ok() {
            ControlFlow::Continue(())
        } else {
            ControlFlow::Break(())
        }
    })?;
    Ok(printed?)
}

fn print_json(records: Option<&RecordStore>, mut out: impl Write) -> anyhow::Result<()> {
    print_each(records, |result| {
        serde_json::to_writer(&mut out, &result)?;
        writeln!(out)
    })?;
    Ok(out.flush()?)
}

fn print_tables(records: Option<&RecordStore>, mut out: impl Write) -> anyhow::Result<()> {
    let mut last_race = None;
    print_each(records, |result| {
        let ResultRow {
            race,
            map,
            name,
            driver,
            place,
            points,
            mode,
            room,
            ..
        } = &result;
        if last_race.replace(*race) != Some(*race) {
            writeln!(out, "Race {race}: {map} ({mode}, room {room})")?;
        }
        let time = result
            .time_ms
            .map_or("unfinished".into(), |time| Millis(time as u64).to_string());
        write!(out, "{place:>4}. {time:>10} {points:>+5}  {name}")?;
        if driver != "person" {
            write!(out, " ({driver})")?;
        }
        if result.final_place == Some(1) {
            write!(out, ", champion")?;
        }
        writeln!(out)
    })?;
    if last_race.is_none() {
        writeln!(out, "No results yet.")?;
    }
    Ok(out.flush()?)
}

fn print_csv(records: Option<&RecordStore>, out: impl Write) -> anyhow::Result<()> {
    let mut writer = csv::Writer::from_writer(out);
    writer.write_record(CSV_HEADER)?;
    print_each(records, |result| {
        let [map, name, driver] =
            [&result.map, &result.name, &result.driver].map(|text| as_spreadsheet_text(text));
        let row = (
            result.race,
            map,
            name,
            driver,
            result.place,
            result.time_ms,
            result.points,
        );
        writer
            .serialize(row)
            .map_err(|error| match error.into_kind() {
                csv::ErrorKind::Io(error) => error,
                other => io::Error::other(format!("{other:?}")),
            })
    })?;
    Ok(writer.flush()?)
}

/// Puts an apostrophe before whatever a spreadsheet would take for a formula, a number or a date. Where the
/// locale separates cells by semicolons, one begins after each of those too.
fn as_spreadsheet_text(text: &str) -> String {
    let protect = |cell| -> Cow<str> {
        let cell: &str = cell;
        let start = cell.trim_start_matches([' ', '"']);
        let has_digits = cell.contains(|c: char| c.is_ascii_digit());
        let has_words = cell.contains(|c: char| c.is_alphabetic() && !matches!(c, 'e' | 'E'));
        if start.starts_with(FORMULA_SIGNS) || has_digits && !has_words {
            format!("'{cell}").into()
        } else {
            cell.into()
        }
    };
    text.split(';').map(protect).collect::<Vec<_>>().join(";")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn formulas_numbers_and_dates_stay_text_and_words_are_left_alone() {
        for text in [
            "=1+1", "+a", "-a", "@SUM(A1)", "＝1", "007", "1/2", "1e5", "12:30",
        ] {
            assert_eq!(as_spreadsheet_text(text), format!("'{text}"));
        }
        assert_eq!(as_spreadsheet_text("a;=B1; \"=C1"), "a;'=B1;' \"=C1");
        for text in [
            "Zoë",
            "a=b",
            "Swarm 12",
            "maze:7:41x41",
            "01-garden",
            "\"a\", b",
        ] {
            assert_eq!(as_spreadsheet_text(text), text);
        }
    }
}
