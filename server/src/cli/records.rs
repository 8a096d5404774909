//! `server records [MAP]`

use std::ffi::OsString;
use std::process::ExitCode;

use cubrace_shared::time::Millis;
use serde_json::json;

use crate::bundle::Bundle;
use crate::folders::Folders;
use crate::maps::{self, ReadOptions};
use crate::program::print_line;
use crate::records::{Entry, Records};

#[derive(clap::Args)]
pub struct ListRecords {
    /// Only the records of this map, or of the maps in this folder, as they are now
    map: Option<OsString>,
    #[command(flatten)]
    read: ReadOptions,
    /// Print one JSON object for each record
    #[arg(long)]
    json: bool,
}

impl ListRecords {
    pub fn run(self, folders: &Folders, bundle: &Bundle) -> anyhow::Result<ExitCode> {
        let mut courses = Vec::new();
        match &self.map {
            Some(argument) => {
                for source in maps::expand(argument, bundle)? {
                    courses.push(Some(maps::load(&source, &self.read, bundle)?.level.map().course()));
                }
            }
            None => courses.push(None),
        }
        let mut entries = Vec::new();
        if let Some(records) = Records::open_existing(&folders.data)? {
            for course in courses {
                entries.extend(records.list(course)?);
            }
        }
        match self.json {
            true => entries.iter().for_each(|entry| print_line(json!(entry))),
            false if entries.is_empty() => print_line("No records yet."),
            false => print_tables(&entries),
        }
        Ok(ExitCode::SUCCESS)
    }
}

fn print_tables(entries: &[Entry]) {
    for table in entries.chunk_by(|a, b| (&a.course, a.rules, &a.driver) == (&b.course, b.rules, &b.driver)) {
        let Entry { map, course, rules, driver, .. } = &table[0];
        print_line(format_args!("{map} (course {course:.8}, rules {rules}), by {driver}"));
        for entry in table {
            let place = 1 + table.partition_point(|other| other.time_ms < entry.time_ms);
            let time = Millis(entry.time_ms as u64).to_string();
            print_line(format_args!("{place:>4}. {time:>10}  {}  (key {:.12})", entry.name, entry.key));
        }
    }
}
