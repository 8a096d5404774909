//! What gives light: a map's own light tiles, its objects, and some of the bundled art.

use cubrace_core::map::{FireAim, FireSpec, ImageId, Level, Map, Paint, Rgb, Tile, TileKind};

use crate::atlas_builder::bundled_name;

/// The ambient light of a map that has light tiles, and no `AMBIENT`.
const DIM_AMBIENT: Rgb = Rgb([150, 150, 160]);
/// How far a light tile reaches, in cells.
const LIGHT_TILE_RADIUS: f32 = 5.0;

/// A light in the middle of a cell, which walls stop.
#[derive(Clone, Copy)]
pub struct Lamp {
    pub colour: Rgb,
    /// How far it reaches, in cells.
    pub radius: f32,
}

/// The sun or the moon of a bundled sky.
#[derive(Clone, Copy)]
pub struct Sun {
    pub colour: Rgb,
    /// How far east and south a ray goes towards it, in cells, from the floor to the ceiling.
    pub offset: [f32; 2],
}

/// Bundled sprites that are lamps, by the start of their names.
const LAMPS: [(&str, Lamp); 3] = [
    ("prop/torch", lamp([255, 165, 75], 4.0)),
    ("prop/lamp", lamp([255, 210, 130], 4.5)),
    ("prop/crystal", lamp([130, 150, 255], 3.5)),
];

/// Bundled floors and walls that light what is next to them, by the start of their names.
const GLOWING_SURFACES: [(&str, [u8; 3]); 11] = [
    ("floor/boost", [110, 150, 70]),
    ("floor/lit-cyan", [50, 130, 150]),
    ("floor/lit-gold", [150, 120, 40]),
    ("floor/lit-orange", [150, 85, 30]),
    ("floor/lit-pink", [150, 50, 120]),
    ("wall/brick-mark", [170, 125, 50]),
    ("wall/lava-mark", [200, 90, 20]),
    ("wall/lava", [90, 35, 5]),
    ("wall/neon", [70, 60, 110]),
    ("wall/crystal-mark", [110, 90, 190]),
    ("wall/tech-mark", [50, 120, 140]),
];

/// Each lies in the direction in which its sky shows it.
const SUNS: [(&str, Sun); 6] = [
    ("sky/day", sun([175, 150, 95], [-0.42, 0.8])),
    ("sky/dusk", sun([190, 110, 55], [-1.5, 0.15])),
    ("sky/night", sun([55, 75, 120], [-0.17, 1.1])),
    ("sky/storm", sun([70, 80, 95], [-0.55, 0.42])),
    ("sky/aurora", sun([45, 110, 95], [0.4, 0.7])),
    ("sky/ember", sun([170, 75, 30], [1.4, 0.0])),
];

const fn lamp(colour: [u8; 3], radius: f32) -> Lamp {
    Lamp {
        colour: Rgb(colour),
        radius,
    }
}

const fn sun(colour: [u8; 3], offset: [f32; 2]) -> Sun {
    Sun {
        colour: Rgb(colour),
        offset,
    }
}

/// The light where nothing else reaches.
pub fn ambient(map: &Map) -> Rgb {
    let mut tiles = map.parts().tiles.iter();
    let default = if tiles.any(|tile| tile.appearance.light.is_some()) {
        DIM_AMBIENT
    } else {
        Rgb::WHITE
    };
    map.parts().ambient.unwrap_or(default)
}

pub fn sun_of(level: &Level) -> Option<Sun> {
    find(&SUNS, level, level.map().parts().sky?.image()?)
}

/// The lamp that a tile has. A portal's is white, and takes the colour of its ring.
pub fn tile_lamp(level: &Level, tile: &Tile) -> Option<Lamp> {
    if let Some(colour) = tile.appearance.light {
        return Some(lamp(colour.0, LIGHT_TILE_RADIUS));
    }
    match tile.kind {
        TileKind::Goal => Some(lamp([255, 225, 130], 3.5)),
        TileKind::Portal { .. } => Some(lamp(Rgb::WHITE.0, 3.0)),
        TileKind::Firepit(fire) => Some(lamp(fire_colour(fire).0, 3.0)),
        _ => find(&LAMPS, level, *tile.appearance.sprite.first()?),
    }
}

/// The colour with which a tile's wall or floor glows.
pub fn surface_glow(level: &Level, tile: &Tile) -> Option<Rgb> {
    let surface: Paint = match tile.kind {
        TileKind::Void => return None,
        TileKind::Wall => tile.appearance.faces?[0],
        _ => tile.appearance.floor,
    };
    find(&GLOWING_SURFACES, level, surface.image()?).map(Rgb)
}

pub fn fire_colour(fire: FireSpec) -> Rgb {
    Rgb(match fire.aim {
        _ if fire.harmless => [80, 200, 255],
        FireAim::Homing => [190, 90, 255],
        FireAim::Straight(_) => [255, 130, 40],
    })
}

/// The entry of `table` for an image, if that is bundled art.
fn find<T: Copy>(table: &[(&str, T)], level: &Level, image: ImageId) -> Option<T> {
    let name = bundled_name(level, image)?;
    let entry = table.iter().find(|(start, _)| name.starts_with(start))?;
    Some(entry.1)
}
