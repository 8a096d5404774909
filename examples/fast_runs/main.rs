//! Searches for a fast run of each map, and saves it as that map's ghost.
//!
//!     cargo run --example fast_runs -- maps/*.cub
//!
//! The solver's route is cut into [`legs`], a [`heuristic`] estimates the time that is left from
//! anywhere, and a [`beam`] search drives the simulation with a person's controls. The same search,
//! held to the [`middle`] of the corridors, gives a time to compare with. Only this file does I/O.

mod beam;
mod decision;
mod heuristic;
mod lattice;
mod legs;
mod middle;
mod picture;
#[cfg(test)]
mod tests;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::{Context, anyhow, bail, ensure};
use clap::Parser;
use cubrace::BUNDLE;
use cubrace_assets::LoadOptions;
use cubrace_core::map::{Map, Rgb};
use cubrace_core::replay::{Recording, Replay};
use cubrace_core::standings::{DriverKind, RacerProfile};
use cubrace_core::time::Millis;
use cubrace_game::personal_best::{is_verified_finish, winning_time};
use cubrace_native::{maps, replay_file};

use beam::{BeamSearch, FoundRun};
use legs::Leg;
use middle::Middle;

/// The most cells times legs. The heuristic takes 400 bytes for each.
const MAX_HEURISTIC_CELLS: usize = 4_000_000;
/// The width of the search along the middle, which has few choices.
const MIDDLE_WIDTH: usize = 24;
/// A search in which no run finishes is made this much wider, once.
const RETRY_FACTOR: usize = 6;

/// Searches for a fast run of each map, and saves it as that map's ghost
#[derive(Parser)]
struct Options {
    /// The maps' files
    #[arg(required = true)]
    maps: Vec<PathBuf>,
    /// How many runs the search keeps at a time; more is slower, and finds a little more
    #[arg(long, default_value_t = 64, value_parser = clap::value_parser!(u16).range(1..=20_000))]
    width: u16,
    /// The folder for STEM.replay; a faster run of the same course that is there is kept
    #[arg(long, value_name = "FOLDER", default_value = "ghosts")]
    ghosts: PathBuf,
    /// Draw STEM.png in this folder: the middle in blue, the best in red, and green while it has boost
    #[arg(long, value_name = "FOLDER")]
    pictures: Option<PathBuf>,
}

fn main() -> ExitCode {
    let options = Options::parse();
    let mut status = ExitCode::SUCCESS;
    println!(
        "{:<28} {:>8} {:>8} {:>8} {:>7}",
        "map", "par", "middle", "best", "gain"
    );
    for path in &options.maps {
        if let Err(error) = search_map(path, &options) {
            eprintln!("{}: {error:#}", path.display());
            status = ExitCode::FAILURE;
        }
    }
    status
}

fn search_map(path: &Path, options: &Options) -> anyhow::Result<()> {
    let [source] =
        &maps::expand(path.as_os_str(), &BUNDLE).map_err(|error| anyhow!("{error}"))?[..]
    else {
        bail!("it is not one map");
    };
    let loaded =
        maps::load(source, &LoadOptions::default(), &BUNDLE).map_err(|error| anyhow!("{error}"))?;
    let level = Arc::new(loaded.level);
    let map = level.map();
    let legs = Leg::all_of(map, &loaded.route.context("it has no goal")?);
    ensure!(
        legs.len() * map.parts().cells.len() <= MAX_HEURISTIC_CELLS,
        "it is too large to search"
    );
    let search = |middle, width| {
        let search = BeamSearch::new(map, &legs, middle);
        let run = search
            .run(width)
            .or_else(|| search.run(RETRY_FACTOR * width));
        run.map(to_recording)
    };
    let middle = Middle::of(map);
    let middle = search(Some(&middle), MIDDLE_WIDTH);

    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let ghost_path = options.ghosts.join(format!("{stem}.replay"));
    let runs = [
        earlier_run(&ghost_path, map),
        search(None, options.width.into()),
        middle.clone(),
    ];
    let replays = runs.into_iter().flatten().map(|recording| Replay {
        map_name: loaded.name.clone(),
        level: level.clone(),
        recording,
    });
    let best = replays
        .filter(is_verified_finish)
        .min_by_key(winning_time)
        .context("no run was found that finishes without a hit")?;
    fs::create_dir_all(&options.ghosts)?;
    replay_file::write(&ghost_path, &best)?;
    if let Some(folder) = &options.pictures {
        fs::create_dir_all(folder)?;
        picture::draw(map, middle.as_deref(), &best.recording)
            .save(folder.join(format!("{stem}.png")))?;
    }
    print_row(
        &stem,
        [
            loaded.par,
            middle.and_then(|run| run.placings[0].time),
            winning_time(&best),
        ],
    );
    Ok(())
}

/// The run that is saved at `path`, if it is of this course.
fn earlier_run(path: &Path, map: &Map) -> Option<Arc<Recording>> {
    let replay = replay_file::read(path).ok()?;
    (replay.level.map().course_hash() == map.course_hash()).then_some(replay.recording)
}

fn to_recording(run: FoundRun) -> Arc<Recording> {
    let profile = RacerProfile {
        name: "Platinum".into(),
        colour: Rgb([214, 232, 240]),
        driver: DriverKind::Script,
    };
    Arc::new(Recording::solo(profile, run.track, run.time))
}

/// Prints one map's times: par, the middle's and the best. The gain is the share of the middle's
/// time that the best saves.
fn print_row(stem: &str, times: [Option<Millis>; 3]) {
    let seconds = times.map(|time| time.map(|Millis(time)| time as f64 / 1000.0));
    let gain = seconds[1]
        .zip(seconds[2])
        .map(|(middle, best)| format!("{:.1}%", 100.0 * (1.0 - best / middle)));
    let [par, middle, best] =
        seconds.map(|time| time.map_or("-".into(), |time| format!("{time:.3}")));
    println!(
        "{stem:<28} {par:>8} {middle:>8} {best:>8} {:>7}",
        gain.as_deref().unwrap_or("-")
    );
}
