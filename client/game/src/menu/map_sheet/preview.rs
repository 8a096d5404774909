//! What a map's text gives under some answers: its grid, and its times as a race and as a tour.

use cubrace_assets::{LoadOptions, TimedMap, TourChoice};
use cubrace_core::cub;
use cubrace_core::geometry::Cell;
use cubrace_core::map::Map;
use cubrace_core::solver;
use cubrace_core::text::capitalise;
use cubrace_core::time::Millis;
use cubrace_core::tour::SHORT_PAR;

/// A larger map is not solved here, because the sheet would stall at each click.
const MAX_SOLVED_CELLS: usize = 250_000;

#[derive(Default)]
pub struct MapPreview {
    pub map: Option<Map>,
    /// Where the file's top-left cell lies in the map.
    pub origin: Cell,
    pub par: Option<Millis>,
    pub tour: Option<TimedMap>,
    /// Why the map cannot be raced.
    pub error: Option<String>,
    pub is_unsolvable: bool,
}

impl MapPreview {
    pub fn new(text: &str, options: &LoadOptions) -> Self {
        let parsed = cub::parse(text, options.parse_mode(), &options.tile_overrides);
        let mut preview = Self {
            origin: parsed.locations.origin(),
            error: parsed
                .issues
                .errors()
                .next()
                .map(|issue| capitalise(&issue.kind)),
            ..Self::default()
        };
        preview.map = match parsed.map {
            Some(map) if preview.error.is_none() && map.parts().cells.len() <= MAX_SOLVED_CELLS => {
                Some(preview.solve(map, options))
            }
            map => map,
        };
        preview
    }

    fn solve(&mut self, map: Map, options: &LoadOptions) -> Map {
        match solver::solve(map) {
            Ok(solved) => {
                self.tour = TimedMap::tour(&solved.map);
                let timed = TimedMap::new(solved.map, solved.route, TourChoice::Never);
                self.par = timed.par;
                timed.map
            }
            Err(unsolvable) => {
                self.is_unsolvable = true;
                // Lenient mode leaves out what cannot be reached.
                self.error = (!options.lenient).then(|| capitalise(unsolvable.reason));
                unsolvable.map
            }
        }
    }

    /// Whether the map is so short that its tour is the better race.
    pub fn is_better_as_tour(&self) -> bool {
        self.tour.is_some() && self.par.is_some_and(|par| par < SHORT_PAR)
    }
}
