//! `server check`: says whether maps can be played, and if not, why.

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, bail};
use cubrace_assets::bundle::AssetBundle;
use cubrace_assets::{Diagnostic, MapRef};
use cubrace_core::geometry::Cell;
use cubrace_core::map::{Map, TileKind};
use cubrace_core::text::pluralise;
use cubrace_native::maps::{self, MapArgs, TrackedLoadError, TrackedMap};
use cubrace_native::{files, program};
use serde_json::{Value, json};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  server check maps/                    every map in a folder
  server check --strict my.cub          by the rules of the 42 subject
  server check --tile 'X goal' my.cub   with a character of your own
  server check --plot my.png my.cub     draw the route, or the leak")]
pub struct CheckArgs {
    /// A .cub file, a folder of them, a bundled level, daily, or maze:SEED[:WxH]
    #[arg(value_name = "MAP", required = true)]
    maps: Vec<OsString>,
    #[command(flatten)]
    map_args: MapArgs,
    /// Print one JSON object for each map
    #[arg(long)]
    json: bool,
    /// Draw the one map from above, with its route or its errors, as a PNG
    #[arg(long, value_name = "FILE.png")]
    plot: Option<PathBuf>,
}

type LoadResult = Result<TrackedMap, TrackedLoadError>;

/// One map to check.
struct MapInput {
    /// Its file, or else the argument that named it.
    path: PathBuf,
    source: Result<MapRef, TrackedLoadError>,
}

impl CheckArgs {
    pub fn run(self, bundle: &AssetBundle) -> anyhow::Result<ExitCode> {
        let inputs = self.inputs(bundle);
        self.ensure_plottable(&inputs)?;
        let mut all_loaded = true;
        // Warnings are printed last, so that `Error` is the first line on standard error.
        let mut warnings = Vec::new();
        for MapInput { path, source } in inputs {
            let result = source
                .and_then(|source| maps::load(&source, &self.map_args.load_options(), bundle));
            if self.json {
                program::print_line(as_json(&path, &result));
            } else if let Ok(loaded) = &result {
                program::print_line(format_args!("{}: {}", MapRef::File(path), summary(loaded)));
                let text = loaded.warnings.to_string();
                if !text.is_empty() {
                    warnings.push(text);
                }
            }
            if let Err(error) = &result {
                let message = if self.json {
                    error.summary()
                } else {
                    format!("{error}\n")
                };
                program::print_error(&message);
                all_loaded = false;
            }
            if let Some(file) = &self.plot {
                save_plot(&result, file)?;
            }
        }
        for warning in warnings {
            // With standard error closed there is nobody left to tell.
            let _ = writeln!(io::stderr(), "{warning}\n");
        }
        Ok(if all_loaded {
            ExitCode::SUCCESS
        } else {
            ExitCode::FAILURE
        })
    }

    /// Fails if `--plot` was given with several maps, or would overwrite one of the map's own
    /// files.
    fn ensure_plottable(&self, inputs: &[MapInput]) -> anyhow::Result<()> {
        let Some(file) = &self.plot else {
            return Ok(());
        };
        if inputs.len() > 1 {
            bail!(
                "--plot draws one map, and {} were named; name just one",
                inputs.len()
            );
        }
        if let [input] = inputs
            && let Ok(source) = &input.source
        {
            maps::ensure_not_input(file, source, &self.map_args.load_options())?;
        }
        Ok(())
    }

    /// Expands the arguments into maps. One that names no map counts as a map that cannot be
    /// played.
    fn inputs(&self, bundle: &AssetBundle) -> Vec<MapInput> {
        let mut inputs = Vec::new();
        for argument in &self.maps {
            match maps::expand(argument, bundle) {
                Ok(sources) => {
                    for source in sources {
                        let path = source.file().unwrap_or(Path::new(argument)).to_owned();
                        inputs.push(MapInput {
                            path,
                            source: Ok(source),
                        });
                    }
                }
                Err(error) => inputs.push(MapInput {
                    path: argument.into(),
                    source: Err(error),
                }),
            }
        }
        inputs
    }
}

/// How many of each feature a map has.
struct FeatureCounts {
    doors: usize,
    keys: usize,
    portals: usize,
}

impl FeatureCounts {
    fn of(map: &Map) -> Self {
        let parts = map.parts();
        let is_door: Vec<_> = parts
            .tiles
            .iter()
            .map(|tile| matches!(tile.kind, TileKind::Door(_)))
            .collect();
        let door_cells = parts.cells.iter().filter(|id| is_door[usize::from(id.0)]);
        let mut counts = Self {
            doors: door_cells.count(),
            keys: 0,
            portals: 0,
        };
        for (_, kind) in map.objects().iter() {
            match kind {
                TileKind::Key(_) => counts.keys += 1,
                TileKind::Portal { .. } => counts.portals += 1,
                _ => {}
            }
        }
        counts
    }
}

/// The goal that the route leads to. None for a map with no route.
fn goal(loaded: &TrackedMap) -> Option<Cell> {
    loaded.route.as_ref()?.cells().last()
}

/// The one-line description of a map that loaded.
fn summary(loaded: &TrackedMap) -> String {
    let map = loaded.level.map();
    let mut facts = vec![format!("ok, {}x{}", map.width(), map.height())];
    let counts = FeatureCounts::of(map);
    for (count, noun) in [
        (counts.doors, "door"),
        (counts.keys, "key"),
        (counts.portals, "portal"),
        (map.flags().len(), "flag"),
    ] {
        if count > 0 {
            facts.push(pluralise(count, noun));
        }
    }
    facts.push(match goal(loaded) {
        Some(goal) if map.parts().goal_is_automatic => format!("automatic goal at {goal}"),
        Some(goal) => format!("goal at {goal}"),
        None => "a free walk".to_owned(),
    });
    if let Some(par) = loaded.par {
        facts.push(format!("par {par}"));
    }
    if let Some(withheld) = &loaded.withheld {
        facts.push(format!(
            "not sent to guests without --share-images: {}",
            withheld.file_names().join(", ")
        ));
    }
    facts.join(", ")
}

/// One map's line of `--json`.
fn as_json(path: &Path, result: &LoadResult) -> Value {
    let diagnostics = match result {
        Ok(loaded) => &loaded.warnings,
        Err(error) => error.diagnostics(),
    };
    let mut errors = Vec::new();
    let mut warnings = Vec::new();
    for diagnostic in diagnostics.entries() {
        if diagnostic.is_error {
            errors.push(diagnostic_json(diagnostic));
        } else {
            warnings.push(diagnostic_json(diagnostic));
        }
    }
    let mut line = json!({
        "path": path.to_string_lossy(),
        "ok": result.is_ok(),
        "errors": errors,
        "warnings": warnings,
    });
    match result {
        Ok(loaded) => {
            let map = loaded.level.map();
            let pair = |cell: Cell| [cell.x, cell.y];
            let FeatureCounts {
                doors,
                keys,
                portals,
            } = FeatureCounts::of(map);
            line["name"] = json!(loaded.name);
            line["width"] = json!(map.width());
            line["height"] = json!(map.height());
            line["start"] = json!(pair(map.start().cell));
            line["goal"] = json!(goal(loaded).map(pair));
            line["doors"] = json!(doors);
            line["keys"] = json!(keys);
            line["portals"] = json!(portals);
            if !map.flags().is_empty() {
                line["flags"] = map.flags().iter().map(|&flag| json!(pair(flag))).collect();
            }
            line["par_ms"] = json!(loaded.par);
            if let Some(withheld) = &loaded.withheld {
                line["withheld_images"] = json!(withheld.file_names());
            }
        }
        Err(error) => line["lenient_would_open"] = json!(error.lenient_would_open()),
    }
    line
}

fn diagnostic_json(diagnostic: &Diagnostic) -> Value {
    json!({
        "line": diagnostic.location.map(|place| place.line),
        "column": diagnostic.location.map(|place| place.column),
        "message": diagnostic.message(),
    })
}

/// Draws the map from above, or as much as could be read of one that failed to load.
fn save_plot(result: &LoadResult, file: &Path) -> anyhow::Result<()> {
    files::ensure_png_name(file)?;
    let image = match result {
        Ok(loaded) => cubrace_assets::top_down::plot(
            loaded.level.map(),
            loaded.route.as_ref(),
            &loaded.marked_cells,
        ),
        Err(error) => {
            let (map, marks) = error
                .partial_map()
                .context("there is no plot, because too little of the map could be read")?;
            cubrace_assets::top_down::plot(map, None, marks)
        }
    };
    image
        .save(file)
        .with_context(|| format!("the plot cannot be written to {file:?}"))
}
