//! The bundled art that a maze's regions use, and the characters that stand for it in the grid.

use std::fmt::{self, Write};

/// Each bundled sky's name, and the ambient light and the fog that go with it. Their order is part
/// of what a seed means.
pub const SKIES: [[&str; 3]; 6] = [
    ["day", "190,195,210", "150,180,205"],
    ["dusk", "185,165,180", "105,65,95"],
    ["night", "155,165,200", "18,26,58"],
    ["storm", "175,180,195", "80,90,102"],
    ["aurora", "155,175,195", "15,45,65"],
    ["ember", "195,160,145", "75,25,15"],
];

const TORCH: &str = "art:prop/torch-1 art:prop/torch-2 art:prop/torch-3 art:prop/torch-4";
const LAMP: &str = "art:prop/lamp";
const PLANT: &str = "art:prop/plant";
const FLAG: &str = "art:prop/flag";

/// Every theme. Their order is part of what a seed means.
pub const THEMES: [MazeTheme; 12] = [
    MazeTheme {
        name: "stone",
        ceiling: Some("stone"),
        centrepiece: "pillar",
        ornament: TORCH,
        light: "200,135,70",
    },
    MazeTheme {
        name: "brick",
        ceiling: None,
        centrepiece: "barrel",
        ornament: LAMP,
        light: "190,150,90",
    },
    MazeTheme {
        name: "hedge",
        ceiling: None,
        centrepiece: "tree",
        ornament: PLANT,
        light: "130,150,80",
    },
    MazeTheme {
        name: "sand",
        ceiling: None,
        centrepiece: "pillar",
        ornament: FLAG,
        light: "170,130,70",
    },
    MazeTheme {
        name: "ice",
        ceiling: None,
        centrepiece: "crystal",
        ornament: FLAG,
        light: "70,130,180",
    },
    MazeTheme {
        name: "lava",
        ceiling: Some("cave"),
        centrepiece: "rock",
        ornament: TORCH,
        light: "220,110,40",
    },
    MazeTheme {
        name: "tech",
        ceiling: Some("tech"),
        centrepiece: "crate",
        ornament: LAMP,
        light: "100,170,210",
    },
    MazeTheme {
        name: "wood",
        ceiling: Some("wood"),
        centrepiece: "barrel",
        ornament: LAMP,
        light: "200,150,80",
    },
    MazeTheme {
        name: "marble",
        ceiling: Some("glass"),
        centrepiece: "statue",
        ornament: PLANT,
        light: "160,135,100",
    },
    MazeTheme {
        name: "moss",
        ceiling: Some("lattice"),
        centrepiece: "statue",
        ornament: PLANT,
        light: "90,160,110",
    },
    MazeTheme {
        name: "crystal",
        ceiling: Some("cave"),
        centrepiece: "crystal",
        ornament: TORCH,
        light: "150,120,230",
    },
    MazeTheme {
        name: "neon",
        ceiling: None,
        centrepiece: "crate",
        ornament: LAMP,
        light: "200,90,200",
    },
];

/// A matching set of bundled art for one region.
pub struct MazeTheme {
    /// The name of its wall and floor art.
    pub name: &'static str,
    /// The name of its ceiling art, or `None` for the open sky.
    ceiling: Option<&'static str>,
    /// The name of the solid prop that stands in rooms.
    centrepiece: &'static str,
    /// The frames of a sprite that marks some dead ends.
    ornament: &'static str,
    /// The colour of the lights along its passages.
    light: &'static str,
}

// Each of these has one character for each region.
const WALLS: &[u8] = b"123456789";
const WORN_WALLS: &[u8] = b"ABCFRTUVX";
const LANDMARKS: &[u8] = b"!$%&*+=?^";
const FLOORS: &[u8] = b"0.,:;'`-_";
const CENTREPIECES: &[u8] = b"abcdefgkn";
const ORNAMENTS: &[u8] = b"rstuvwxyz";
const LIGHTS: &[u8] = b"()[]{}<>|";

/// The characters that one region is drawn with.
#[derive(Clone, Copy)]
pub struct ThemeSymbols {
    pub wall: u8,
    /// A wall with the theme's second texture.
    pub worn_wall: u8,
    /// A wall that stands out, at forks and doorways.
    pub landmark: u8,
    pub floor: u8,
    pub centrepiece: u8,
    pub ornament: u8,
    pub light: u8,
}

impl ThemeSymbols {
    pub const fn for_region(region: usize) -> Self {
        Self {
            wall: WALLS[region],
            worn_wall: WORN_WALLS[region],
            landmark: LANDMARKS[region],
            floor: FLOORS[region],
            centrepiece: CENTREPIECES[region],
            ornament: ORNAMENTS[region],
            light: LIGHTS[region],
        }
    }
}

/// Whether `symbol` is any kind of wall, in any region.
pub fn is_wall(symbol: u8) -> bool {
    [WALLS, WORN_WALLS, LANDMARKS]
        .iter()
        .any(|walls| walls.contains(&symbol))
}

impl MazeTheme {
    /// Writes the `TILE` lines that give this theme to the characters of a region.
    pub fn write_tiles(&self, region: usize, text: &mut String) -> fmt::Result {
        let symbols = ThemeSymbols::for_region(region);
        let name = self.name;
        let ceiling = match self.ceiling {
            Some(ceiling) => format!(" art:ceiling/{ceiling}"),
            None => String::new(),
        };
        let tiles = [
            (symbols.wall, format!("wall art:wall/{name}")),
            (symbols.worn_wall, format!("wall art:wall/{name}-b")),
            (symbols.landmark, format!("wall art:wall/{name}-mark")),
            (symbols.floor, format!("floor art:floor/{name}{ceiling}")),
            (
                symbols.centrepiece,
                format!("solid art:prop/{}", self.centrepiece),
            ),
            (symbols.ornament, format!("sprite {}", self.ornament)),
            (symbols.light, format!("light {}", self.light)),
        ];
        for (symbol, declaration) in tiles {
            writeln!(text, "TILE {} {declaration}", char::from(symbol))?;
        }
        Ok(())
    }
}
