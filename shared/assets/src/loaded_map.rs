//! [`LoadedMap`], the result of a load that succeeds.

use std::path::PathBuf;
use std::sync::Arc;

use cubrace_core::cub::TileGuess;
use cubrace_core::geometry::Cell;
use cubrace_core::map::Level;
use cubrace_core::solver::Route;
use cubrace_core::time::Millis;

use crate::{Diagnostics, printable_path};

/// A level that is ready to play, and what was learnt in loading it.
#[derive(Clone, Debug)]
pub struct LoadedMap<Inputs = ()> {
    /// The map's title, or else its file's stem, as plain text. A maze is `maze:SEED:WxH`. A tour
    /// adds ` (tour)`.
    pub name: String,
    /// The level that may leave this machine, with its automatic goal. Bundled art stands in for each
    /// image that may not.
    pub level: Level,
    /// The images that were left out of `level`. None if it has them all.
    pub withheld: Option<WithheldImages>,
    /// The solver's route to the goal. None if the map has no goal.
    pub route: Option<Route>,
    /// The autopilot's time over the route. None if there is no route, or it does not finish.
    pub par: Option<Millis>,
    /// What is wrong with the map but does not stop it from opening.
    pub warnings: Diagnostics,
    /// The cells that warnings are about.
    pub marked_cells: Vec<Cell>,
    /// What lenient mode took the map's own characters for.
    pub guesses: Vec<TileGuess>,
    /// The caller's record of what the load read. See [`Self::with_inputs`].
    pub inputs: Inputs,
}

impl<Inputs> LoadedMap<Inputs> {
    /// Attaches the caller's record of what was read, by which it can tell when to load the map again.
    pub fn with_inputs<New>(self, inputs: New) -> LoadedMap<New> {
        LoadedMap {
            name: self.name,
            level: self.level,
            withheld: self.withheld,
            route: self.route,
            par: self.par,
            warnings: self.warnings,
            marked_cells: self.marked_cells,
            guesses: self.guesses,
            inputs,
        }
    }
}

/// The images that stay on this machine, because they lie outside the map's project.
#[derive(Clone, Debug)]
pub struct WithheldImages {
    /// The same map with all its images. It is for this machine's screen: never send or save it.
    pub level: Arc<Level>,
    /// The images' files, as their source found them, and sorted. Never empty.
    pub files: Vec<PathBuf>,
}

impl WithheldImages {
    /// The files' paths, safe to print.
    pub fn file_names(&self) -> Vec<String> {
        self.files.iter().map(|file| printable_path(file)).collect()
    }

    /// Which files stay here, and how to send them, on one line.
    pub fn notice(&self) -> String {
        format!(
            "guests and replays get bundled art in place of {}. To send your own images, pass \
             --share-images, or put the map and its images in a folder of their own and name that folder",
            self.file_names().join(", ")
        )
    }
}
