//! Writes a [`Map`] as a `.cub` file that gives the same course with no options, whatever dialect and
//! guesses it came from.

use std::collections::{HashMap, HashSet};

use crate::geometry::{Cell, Compass};
use crate::map::{FireAim, FireSpec, ImageId, KeyColour, Map, Paint, Rgb, Tile, TileKind};

/// The characters for tiles that have no usual one, before those beyond ASCII. None begins
/// a key or a comment.
const SPARE_CHARACTERS: &str = "23456789bghijklmopquvxyzBHIJLMOPQUVXYZ!$%&*+-:;<=>?^_~()[]{}|";

/// An endless supply of characters for new tiles.
pub fn spare_characters() -> impl Iterator<Item = char> {
    SPARE_CHARACTERS.chars().chain('\u{4e00}'..)
}

/// The text of `map`. `path_of` gives the path to write for an image. A tour's flags are left out, as an
/// automatic goal is, because they follow from the rest.
pub fn write(map: &Map, path_of: impl Fn(ImageId) -> String) -> String {
    let writer = MapWriter::new(map, &path_of);
    let parts = map.parts();
    let mut lines = Vec::new();
    lines.extend(parts.title.iter().map(|title| format!("NAME {title}")));
    lines.extend(parts.author.iter().map(|author| format!("AUTHOR {author}")));
    if !map.flags().is_empty() {
        lines.push("TOUR yes".to_owned());
    }
    lines.extend(writer.default_lines());
    lines.extend(writer.tile_lines());
    lines.push(String::new());
    lines.extend((0..map.height() as i32).map(|y| writer.row(y)));
    lines.join("\n") + "\n"
}

/// What the cells that are drawn with one character have in common.
#[derive(Clone, PartialEq, Eq, Hash)]
enum SymbolKey {
    /// The rest of their `TILE` line.
    Declaration(String),
    /// A floor, by its tile's index. Two that look alike stay apart, since an object takes the floor
    /// that is commonest around it.
    Floor(usize),
    Lever(u8),
    /// A portal or a portal's exit, which needs a character to itself.
    Single(Cell),
}

/// A map, with a character assigned to each of its cells.
struct MapWriter<'a> {
    map: &'a Map,
    path_of: &'a dyn Fn(ImageId) -> String,
    exits: HashSet<Cell>,
    /// The key of each tile, by its id. None if it depends on the cell.
    tile_keys: Vec<Option<SymbolKey>>,
    symbols: HashMap<SymbolKey, char>,
    /// Each key in the order of its first cell, with that cell.
    keys: Vec<(SymbolKey, Cell)>,
}

impl<'a> MapWriter<'a> {
    fn new(map: &'a Map, path_of: &'a dyn Fn(ImageId) -> String) -> Self {
        let exits = map
            .objects()
            .iter()
            .filter_map(|(_, kind)| kind.portal_exit())
            .collect();
        let mut writer = Self {
            map,
            path_of,
            exits,
            tile_keys: Vec::new(),
            symbols: HashMap::new(),
            keys: Vec::new(),
        };
        writer.tile_keys = map
            .parts()
            .tiles
            .iter()
            .enumerate()
            .map(|(index, tile)| writer.key_of_tile(index, tile))
            .collect();
        let mut usual = vec![
            ('1', "wall"),
            ('0', "floor"),
            ('D', "door gold"),
            ('K', "key gold"),
            ('G', "goal"),
        ];
        let mut spare = spare_characters();
        for (cell, kind) in map.parts().kinds() {
            // A first row of spaces would not count as part of the grid.
            if cell == map.start().cell
                || (kind == TileKind::Void && !writer.is_in_empty_top_row(cell))
            {
                continue;
            }
            let key = writer.key_at(cell);
            if writer.symbols.contains_key(&key) {
                continue;
            }
            let fits = |(_, kind): &(char, &str)| match &key {
                SymbolKey::Declaration(text) => text.starts_with(kind),
                SymbolKey::Floor(_) => *kind == "floor",
                SymbolKey::Lever(_) | SymbolKey::Single(_) => false,
            };
            let symbol = match usual.iter().position(fits) {
                Some(index) => usual.remove(index).0,
                None => spare
                    .next()
                    .expect("Unicode has more characters than a map has objects"),
            };
            writer.symbols.insert(key.clone(), symbol);
            writer.keys.push((key, cell));
        }
        writer
    }

    fn is_in_empty_top_row(&self, cell: Cell) -> bool {
        cell == Cell::new(0, 0)
            && (0..self.map.width() as i32)
                .all(|x| self.map.kind(Cell::new(x, 0)) == TileKind::Void)
    }

    fn key_of_tile(&self, index: usize, tile: &Tile) -> Option<SymbolKey> {
        match tile.kind {
            TileKind::Portal { .. } => None,
            TileKind::Lever(circuit) => Some(SymbolKey::Lever(circuit.0)),
            _ => Some(match self.declaration(tile) {
                text if text.starts_with("floor") => SymbolKey::Floor(index),
                text => SymbolKey::Declaration(text),
            }),
        }
    }

    fn key_at(&self, cell: Cell) -> SymbolKey {
        let parts = self.map.parts();
        let id = parts.cells[parts.index(cell).expect("the cell is on the grid")];
        match &self.tile_keys[usize::from(id.0)] {
            Some(key) if !self.exits.contains(&cell) => key.clone(),
            _ => SymbolKey::Single(cell),
        }
    }

    fn symbol_at(&self, cell: Cell) -> char {
        let start = self.map.start();
        if cell == start.cell {
            let facing = Compass::ALL
                .iter()
                .position(|side| side.heading() == start.heading);
            return ['N', 'E', 'S', 'W'][facing.unwrap_or(0)];
        }
        if self.map.kind(cell) == TileKind::Void && !self.is_in_empty_top_row(cell) {
            return ' ';
        }
        self.symbols[&self.key_at(cell)]
    }

    fn row(&self, y: i32) -> String {
        let row: String = (0..self.map.width() as i32)
            .map(|x| self.symbol_at(Cell::new(x, y)))
            .collect();
        row.trim_end().to_owned()
    }

    /// The lines for the required keys, the sky and the light. Only the start takes its floor from
    /// them, because every other cell has a `TILE` line.
    fn default_lines(&self) -> Vec<String> {
        let parts = self.map.parts();
        let walls = parts
            .tiles
            .iter()
            .filter(|tile| tile.kind == TileKind::Wall);
        let faces = walls.filter_map(|tile| tile.appearance.faces).next();
        let mut lines = Vec::new();
        for (key, side) in [
            ("NO", Compass::North),
            ("SO", Compass::South),
            ("WE", Compass::West),
            ("EA", Compass::East),
        ] {
            let image = faces.and_then(|faces| faces[side as usize].image());
            lines.push(format!(
                "{key} {}",
                image.map_or("art:wall/stone".into(), self.path_of)
            ));
        }
        let start = &parts
            .tile(parts.start.cell)
            .expect("the start is on the grid")
            .appearance;
        lines.push(format!("F {}", self.paint(start.floor)));
        lines.extend(
            start
                .ceiling
                .map(|paint| format!("C {}", self.paint(paint))),
        );
        lines.extend(parts.sky.map(|paint| format!("SKY {}", self.paint(paint))));
        for (key, colour) in [("AMBIENT", parts.ambient), ("FOG", parts.fog)] {
            lines.extend(
                colour.map(|colour| format!("{key} {}", self.paint(Paint::Colour(colour)))),
            );
        }
        lines
    }

    fn tile_lines(&self) -> impl Iterator<Item = String> {
        self.keys.iter().map(|(key, cell)| {
            let tile = self.map.tile(*cell).expect("the cell is on the grid");
            format!("TILE {} {}", self.symbols[key], self.declaration(tile))
        })
    }

    /// What follows the character in a tile's `TILE` line. For a lever or a portal, call it only
    /// once every character has been assigned.
    fn declaration(&self, tile: &Tile) -> String {
        let appearance = &tile.appearance;
        let frames = || {
            appearance
                .sprite
                .iter()
                .map(|&id| (self.path_of)(id))
                .collect::<Vec<_>>()
                .join(" ")
        };
        let with_floor = |kind: &str| {
            let paints = [Some(appearance.floor), appearance.ceiling]
                .into_iter()
                .flatten();
            paints.fold(kind.to_owned(), |text, paint| {
                text + " " + &self.paint(paint)
            })
        };
        match tile.kind {
            TileKind::Void => "nothing".into(),
            TileKind::Wall => format!("wall {}", self.faces(appearance.faces))
                .trim_end()
                .into(),
            TileKind::Goal if !self.map.parts().goal_is_automatic => "goal".into(),
            TileKind::Floor | TileKind::Goal | TileKind::Flag(_) => match appearance.light {
                Some(colour) => format!("light {} {}", self.paint(Paint::Colour(colour)), frames())
                    .trim_end()
                    .into(),
                None if appearance.sprite.is_empty() => with_floor("floor"),
                None => format!("sprite {}", frames()),
            },
            TileKind::Surface(surface) => with_floor(surface.name()),
            TileKind::Solid => format!("solid {}", frames()),
            TileKind::Door(colour) => self.door(colour, appearance.faces),
            TileKind::Key(colour) => format!("key {colour}"),
            TileKind::Checkpoint => "checkpoint".into(),
            TileKind::Lever(circuit) => {
                let is_opened = |kind| matches!(kind, TileKind::Portal { opened_by, .. } if opened_by.contains(circuit));
                let portals = self
                    .map
                    .objects()
                    .iter()
                    .filter(|&&(_, kind)| is_opened(kind));
                let symbols: Vec<String> = portals
                    .map(|&(cell, _)| self.symbol_at(cell).into())
                    .collect();
                // A lever must name some character, and no portal is a `1`.
                if symbols.is_empty() {
                    "lever 1".into()
                } else {
                    format!("lever {}", symbols.join(" "))
                }
            }
            TileKind::Portal { to, .. } => format!("portal {}", self.symbol_at(to)),
            TileKind::Firepit(fire) => format!("firepit {}", aim(fire)),
            TileKind::Fireball(fire) => format!("fireball {}", aim(fire)),
            TileKind::Wanderer => "wanderer".into(),
        }
    }

    fn door(&self, colour: KeyColour, faces: Option<[Paint; 4]>) -> String {
        match faces {
            Some([paint, ..]) => format!("door {colour} {}", self.paint(paint)),
            None => format!("door {colour}"),
        }
    }

    fn faces(&self, faces: Option<[Paint; 4]>) -> String {
        match faces {
            None => String::new(),
            Some(faces) if faces == [faces[0]; 4] => self.paint(faces[0]),
            Some([north, east, south, west]) => [north, south, west, east]
                .map(|paint| self.paint(paint))
                .join(" "),
        }
    }

    fn paint(&self, paint: Paint) -> String {
        match paint {
            Paint::Colour(Rgb([red, green, blue])) => format!("{red},{green},{blue}"),
            Paint::Image(id) => (self.path_of)(id),
        }
    }
}

fn aim(fire: FireSpec) -> String {
    let aim = match fire.aim {
        FireAim::Straight(side) => side.name(),
        FireAim::Homing => "homing",
    };
    if fire.harmless {
        format!("{aim} harmless")
    } else {
        aim.to_owned()
    }
}
