//! `server records`: lists the best times.

use std::collections::HashSet;
use std::ffi::OsString;
use std::io::{self, BufWriter, Write};
use std::ops::ControlFlow;
use std::process::ExitCode;

use anyhow::Context;
use cubrace_assets::bundle::AssetBundle;

use cubrace_core::digest::Digest;
use cubrace_core::time::Millis;
use cubrace_native::app_dirs::AppDirs;
use cubrace_native::maps::{self, MapArgs};
use cubrace_native::program::ignore_broken_pipe;

use super::first_release;
use crate::records::{RecordRow, RecordStore};

#[derive(clap::Args)]
pub struct RecordsArgs {
    /// Only the records of this map, or of the maps in this folder, as they are now
    map: Option<OsString>,
    #[command(flatten)]
    map_args: MapArgs,
    /// Print one JSON object for each record
    #[arg(long)]
    json: bool,
}

impl RecordsArgs {
    pub fn run(self, dirs: &AppDirs, bundle: &AssetBundle) -> anyhow::Result<ExitCode> {
        let courses = self.courses(bundle)?;
        let mut printer = RecordPrinter::new(BufWriter::new(io::stdout().lock()), self.json);
        if let Some(records) = RecordStore::open_existing(&dirs.data)? {
            records.check()?;
            for course in courses {
                records.for_each(course, |record| printer.print(record))?;
            }
        }
        ignore_broken_pipe(printer.finish()).context("the records cannot be printed")?;
        Ok(ExitCode::SUCCESS)
    }

    /// The courses to list, as filters for [`RecordStore::for_each`], in which None is every
    /// course.
    fn courses(&self, bundle: &AssetBundle) -> anyhow::Result<Vec<Option<Digest>>> {
        let Some(argument) = &self.map else {
            return Ok(vec![None]);
        };
        let options = self.map_args.load_options();
        let mut courses = Vec::new();
        for source in maps::expand(argument, bundle)? {
            let loaded = maps::load(&source, &options, bundle)?;
            courses.push(loaded.level.map().course_hash());
            courses.extend(first_release::course(&source, &options, bundle));
        }
        // Several maps may have the same course.
        let mut seen = HashSet::new();
        courses.retain(|&course| seen.insert(course));
        Ok(courses.into_iter().map(Some).collect())
    }
}

/// Prints records as they come: as JSON, or in a table for each course, version of the rules and driver.
/// Assisted times have tables of their own.
struct RecordPrinter<Out> {
    out: Out,
    json: bool,
    previous: Option<RecordRow>,
    /// The rows so far in the current table.
    rows: usize,
    /// The place of the previous row. Equal times share one.
    place: usize,
    /// The error that stopped the printing, if any.
    result: io::Result<()>,
}

impl<Out: Write> RecordPrinter<Out> {
    fn new(out: Out, json: bool) -> Self {
        Self {
            out,
            json,
            previous: None,
            rows: 0,
            place: 0,
            result: Ok(()),
        }
    }

    fn print(&mut self, record: RecordRow) -> ControlFlow<()> {
        let printed = if self.json {
            self.print_json(&record)
        } else {
            self.print_row(&record)
        };
        self.previous = Some(record);
        if printed.is_err() {
            self.result = printed;
            return ControlFlow::Break(());
        }
        ControlFlow::Continue(())
    }

    fn print_json(&mut self, record: &RecordRow) -> io::Result<()> {
        serde_json::to_writer(&mut self.out, record)?;
        writeln!(self.out)
    }

    fn print_row(&mut self, record: &RecordRow) -> io::Result<()> {
        let RecordRow {
            map,
            name,
            driver,
            time_ms,
            course,
            key,
            rules,
            assisted,
        } = record;
        let is_same_table = |above: &&RecordRow| {
            above.course == *course
                && above.rules == *rules
                && above.driver == *driver
                && above.assisted == *assisted
        };
        let above = self.previous.as_ref().filter(is_same_table);
        if above.is_none() {
            let kind = if *assisted { ", assisted" } else { "" };
            writeln!(
                self.out,
                "{map} (course {course:.8}, rules {rules}), by {driver}{kind}"
            )?;
            self.rows = 0;
        }
        self.rows += 1;
        if above.is_none_or(|above| above.time_ms != *time_ms) {
            self.place = self.rows;
        }
        let time = Millis(*time_ms as u64).to_string();
        writeln!(
            self.out,
            "{:>4}. {time:>10}  {name}  (key {key:.12})",
            self.place
        )
    }

    fn finish(mut self) -> io::Result<()> {
        self.result?;
        if self.previous.is_none() && !self.json {
            writeln!(self.out, "No records yet.")?;
        }
        self.out.flush()
    }
}
