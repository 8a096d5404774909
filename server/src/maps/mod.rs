//! From a `MAP` argument to a level. [`expand`] gives each [`MapSource`], and [`load`] reads one as
//! [`Loaded`], or gives a [`Refusal`] that says exactly why not.

mod decode;
mod fault;
mod gallery;
mod options;
mod plot;
mod report;
mod search;
mod source;
mod verdict;

use std::path::Path;

use cubrace_shared::geometry::Cell;
use cubrace_shared::map::{Level, Map};
use cubrace_shared::solver::Route;
use cubrace_shared::time::Millis;
use cubrace_shared::{autopilot, cub, maze, text};

pub use decode::{ImageFault, decode_image};
pub use options::ReadOptions;
pub use plot::plot;
pub use report::{Finding, Refusal, Report};
pub use source::{MapSource, campaign, crowd_levels, expand, fresh_seed};

use crate::bundle::Bundle;
use fault::LoadFault;
use gallery::Gallery;

/// A fresh maze is drawn again, a few times at most, until its par is in this range.
const FRESH_PAR: std::ops::RangeInclusive<Millis> = Millis(40_000)..=Millis(50_000);
const FRESH_TRIES: usize = 12;

#[derive(Clone, Debug)]
pub struct Loaded {
    /// Plain text: the title, or else the file's stem. A maze is `maze:SEED:WxH`.
    pub name: String,
    /// With its automatic goal.
    pub level: Level,
    /// None for a free walk, as is `par`.
    pub route: Option<Route>,
    /// Also None if the autopilot does not finish.
    pub par: Option<Millis>,
    /// Prints as a compiler's warnings do, and as nothing if there are none.
    pub warnings: Report,
    /// The cells that warnings are about.
    pub marks: Vec<Cell>,
}

pub fn load(source: &MapSource, options: &ReadOptions, bundle: &Bundle) -> Result<Loaded, Refusal> {
    let mut report = Report::new(source, options.mode());
    match source {
        MapSource::File(path) => {
            let bytes = source::read_file(path).map_err(|fault| Refusal::of(source, fault))?;
            if !source::is_cub(path) {
                report.add(None, LoadFault::NotCub);
            }
            read(&text::decode(&bytes), Some(path), report, options, bundle)
        }
        MapSource::Bundled(name) => {
            let bytes = source::read_bundled(name, bundle).map_err(|fault| Refusal::of(source, fault))?;
            read(&text::decode(bytes), None, report, options, bundle)
        }
        MapSource::Maze(recipe) => read(&recipe.generate().text, None, report, options, bundle),
        MapSource::FreshMaze => fresh_maze(options, bundle),
    }
}

fn fresh_maze(options: &ReadOptions, bundle: &Bundle) -> Result<Loaded, Refusal> {
    let draw = || {
        let recipe = maze::Recipe { seed: fresh_seed(), size: maze::Size::USUAL, keys: None };
        load(&MapSource::Maze(recipe), options, bundle)
    };
    for _ in 1..FRESH_TRIES {
        let maze = draw()?;
        if maze.par.is_some_and(|par| FRESH_PAR.contains(&par)) {
            return Ok(maze);
        }
    }
    draw()
}

/// `file` is where the text came from, if it can have images beside it.
fn read(
    text: &str,
    file: Option<&Path>,
    mut report: Report,
    options: &ReadOptions,
    bundle: &Bundle,
) -> Result<Loaded, Refusal> {
    let parsed = cub::parse(text, options.mode(), &options.tiles);
    let is_as_written = parsed.faults.errors().next().is_none();
    report.add_all(&parsed.faults);
    let gallery = Gallery::collect(&parsed.images, file, bundle, &mut report);
    let mut marks = parsed.leaks;
    let (map, route) = match parsed.map {
        // The solver's verdict on a map that is partly guessed would only mislead.
        Some(map) if is_as_written => verdict::settle(map, &parsed.places, &mut marks, &mut report),
        map => return Err(Refusal::new(report.quoting(text), map, marks)),
    };
    if report.has_errors() {
        return Err(Refusal::new(report.quoting(text), Some(map), marks));
    }
    let par = route.as_ref().and_then(|route| autopilot::par(&map, route));
    if route.is_some() && par.is_none() {
        report.add(parsed.places.of(map.start().cell), LoadFault::NoPar);
    }
    let name = name_of(&map, report.origin());
    Ok(Loaded { name, level: gallery.furnish(map), route, par, warnings: report.quoting(text), marks })
}

fn name_of(map: &Map, origin: &str) -> String {
    let stem = || Path::new(origin).file_stem().unwrap_or_default().to_string_lossy();
    map.parts().title.clone().unwrap_or_else(|| text::plain(&stem(), cubrace_shared::map::limits::TITLE))
}
