//! The maze generator. A [`MazeSpec`] gives the same `.cub` text on every platform.
//!
//! A maze is a chain of rectangular regions, each with its own theme, loops, rooms and landmarks.
//! One doorway leads from each region to the next. If it is locked, the key lies in the region
//! before it, so every maze can be finished.
//!
//! People share seeds, so a seed must give the same maze in every release. Adding, removing or
//! reordering a random draw anywhere in this module changes the mazes.

mod area;
mod grid;
mod region;
mod size;
#[cfg(test)]
mod tests;
mod theme;
mod title;

use std::fmt::{self, Write};

pub use size::{MazeSize, MazeSizeError};
pub use title::MapTitle;

use crate::geometry::Cell;
use crate::map::KeyColour;
use crate::rng::Rng;
use area::MazeArea;
use grid::{MazeGrid, START};
use region::MazeRegion;
use theme::{SKIES, THEMES};

/// The most keys that a maze can have: one of each colour.
pub const MAX_KEYS: usize = KeyColour::ALL.len();
/// The characters of the keys, in the order in which they are found. Each door is its key's capital
/// letter, so letters that have other meanings in either case are left out.
const KEY_SYMBOLS: &[u8; MAX_KEYS] = b"hijlmopq";
const CHECKPOINT: u8 = b'~';
const GOAL: u8 = b'G';
/// A region of about this many junctions takes some ten seconds.
const JUNCTIONS_PER_REGION: usize = 64;
/// The most regions that a maze has, unless its keys need more.
const MAX_DEFAULT_REGIONS: usize = 4;

/// The parameters that determine a maze. It displays as `maze:SEED:SIZE`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MazeSpec {
    pub seed: u64,
    pub size: MazeSize,
    /// The number of keys, or `None` for as many as suit the size.
    pub keys: Option<usize>,
}

/// A generated maze.
pub struct Maze {
    /// The contents of its `.cub` file.
    pub text: String,
    /// The number of keys. It is fewer than were asked for if the maze is too small to hold them.
    pub keys: usize,
}

impl fmt::Display for MazeSpec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "maze:{}:{}", self.seed, self.size)
    }
}

impl MazeSpec {
    pub fn generate(&self) -> Maze {
        let mut rng = Rng::new(self.seed);
        let mut grid = MazeGrid::new(self.size);
        let whole = grid.area();
        let default_regions =
            (whole.junction_count() / JUNCTIONS_PER_REGION).clamp(1, MAX_DEFAULT_REGIONS);
        let wanted_keys = self.keys.unwrap_or(default_regions - 1).min(MAX_KEYS);
        let areas = whole.split(default_regions.max(wanted_keys + 1));
        let keys = wanted_keys.min(areas.len() - 1);

        let regions = carve_regions(&mut grid, &areas, &mut rng);
        connect_regions(&mut grid, &regions, keys);
        for region in &regions {
            region.add_lights(&mut grid);
        }
        // The start is in the top-left corner so far. These move it to any of the four.
        if rng.percent_chance(50) {
            grid.flip_horizontally();
        }
        if rng.percent_chance(50) {
            grid.rotate_half_turn();
        }
        grid.orient_start();

        let mut text = String::new();
        self.write_header(&mut text, regions.len(), keys, &mut rng)
            .expect("a string takes any text");
        grid.write_rows(&mut text);
        Maze { text, keys }
    }

    /// Chooses the themes, the sky and the keys' colours, and declares them.
    fn write_header(
        &self,
        text: &mut String,
        regions: usize,
        keys: usize,
        rng: &mut Rng,
    ) -> fmt::Result {
        let mut themes = THEMES;
        let mut colours = KeyColour::ALL;
        let mut skies = SKIES;
        rng.shuffle(&mut themes);
        rng.shuffle(&mut colours);
        rng.shuffle(&mut skies);

        writeln!(text, "NAME {self}")?;
        for key in ["NO", "SO", "WE", "EA"] {
            writeln!(text, "{key} art:wall/{}", themes[0].name)?;
        }
        writeln!(text, "F art:floor/{}", themes[0].name)?;
        let [sky, ambient, fog] = skies[0];
        writeln!(text, "SKY art:sky/{sky}\nAMBIENT {ambient}\nFOG {fog}\n")?;
        for (region, theme) in themes[..regions].iter().enumerate() {
            theme.write_tiles(region, text)?;
        }
        for (&symbol, colour) in KEY_SYMBOLS[..keys].iter().zip(colours) {
            let key = char::from(symbol);
            let door = key.to_ascii_uppercase();
            writeln!(text, "TILE {key} key {colour}")?;
            writeln!(text, "TILE {door} door {colour}")?;
        }
        writeln!(text, "TILE {} checkpoint\n", char::from(CHECKPOINT))
    }
}

/// Makes a separate maze in each area.
fn carve_regions(grid: &mut MazeGrid, areas: &[MazeArea], rng: &mut Rng) -> Vec<MazeRegion> {
    let regions: Vec<_> = areas
        .iter()
        .enumerate()
        .map(|(index, &area)| MazeRegion::new(index, area))
        .collect();
    for region in &regions {
        region.fill_with_wall(grid, rng);
    }
    for region in &regions {
        region.carve(grid, rng);
    }
    regions
}

/// Joins each region to the next, and places the start, the checkpoints and the goal. The last
/// `keys` doorways are locked.
fn connect_regions(grid: &mut MazeGrid, regions: &[MazeRegion], keys: usize) {
    let mut entry = Cell::new(1, 1);
    grid.set(entry, START);
    let first_locked = regions.len() - 1 - keys;
    for (index, pair) in regions.windows(2).enumerate() {
        let region = &pair[0];
        let (doorway, next_entry) = region.carve_doorway(grid, entry, pair[1].area);
        if index >= first_locked {
            let key = KEY_SYMBOLS[index - first_locked];
            grid.set(region.key_position(grid, entry, doorway), key);
            grid.set(doorway, key.to_ascii_uppercase());
        }
        grid.set(next_entry, CHECKPOINT);
        entry = next_entry;
    }
    if let Some(last) = regions.last() {
        grid.set(last.farthest_from(grid, entry), GOAL);
    }
}
