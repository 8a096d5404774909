//! A [`TileMaterial`] has the textures of one tile, and says how rays treat it.

use cubrace_core::geometry::Cell;
use cubrace_core::map::{FireAim, FireSpec, Level, Paint, Rgb, Tile, TileKind, limits};

use crate::atlas::Texture;
use crate::atlas_builder::{Animation, AtlasBuilder, FlatTexture, TextureSource, bundled_name};
use crate::door_art::DoorArt;
use crate::light;

const DEFAULT_WALL_COLOUR: Rgb = Rgb([128; 3]);

/// What a cell is to a ray.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CellShape {
    /// Rays pass, and there is nothing to draw but the floor and ceiling.
    Empty,
    /// Rays pass, but there is a sprite or a decal to draw.
    Sprite,
    Wall,
    Door,
    /// A door with transparent parts. Rays pass, and it is drawn over what they meet.
    SeeThroughDoor,
    /// Outside the map. Rays end here without a hit.
    Void,
}

/// The textures of one tile, and how rays treat it.
#[derive(Clone)]
pub struct TileMaterial {
    pub shape: CellShape,
    /// The wall textures, indexed by the `Compass` direction in which one looks at them.
    pub faces: [Texture; 4],
    /// For a door, the texture of the walls on either side.
    pub jamb: Option<Texture>,
    /// The floor and ceiling textures, indexed by [`Plane`](super::Plane).
    pub flats: [FlatTexture; 2],
    /// The sprite that the map gives this tile.
    pub scenery: Option<Animation>,
    /// Whether that is a bundled prop, which has a shadow.
    pub is_prop: bool,
    /// Whether it gives light, on a lit map.
    pub is_lamp: bool,
    /// The bundled sprite of a key, a lever or the like: idle, then active.
    pub object: Option<[Animation; 2]>,
    /// The decal on the floor under the object: idle, then active.
    pub decal: Option<[FlatTexture; 2]>,
}

impl TileMaterial {
    /// The material beyond the grid, and the default for every tile. Its flats are the start's, so
    /// that a map with one floor texture counts as uniform.
    pub(super) fn outside(flats: [FlatTexture; 2], builder: &mut AtlasBuilder) -> Self {
        let faces = [builder.wall(TextureSource::Colour(DEFAULT_WALL_COLOUR)); 4];
        Self {
            shape: CellShape::Void,
            faces,
            flats,
            jamb: None,
            scenery: None,
            is_prop: false,
            is_lamp: false,
            object: None,
            decal: None,
        }
    }

    /// The material of `tile`, which `cell` has, with `self` supplying whatever it does not set.
    pub(super) fn for_tile(
        &self,
        tile: &Tile,
        cell: Cell,
        level: &Level,
        builder: &mut AtlasBuilder,
    ) -> Self {
        let faces = match (tile.kind, tile.appearance.faces) {
            (TileKind::Wall | TileKind::Door(_), Some(faces)) => {
                faces.map(|face| builder.wall(builder.source(face)))
            }
            (TileKind::Door(colour), None) => {
                [builder.wall(DoorArt::new(level, cell, colour).leaf); 4]
            }
            _ => self.faces,
        };
        match tile.kind {
            TileKind::Void => self.clone(),
            TileKind::Wall => Self {
                shape: CellShape::Wall,
                faces,
                ..self.clone()
            },
            TileKind::Door(colour) => Self {
                shape: if faces.iter().all(|face| face.opaque) {
                    CellShape::Door
                } else {
                    CellShape::SeeThroughDoor
                },
                faces,
                jamb: Some(builder.wall(DoorArt::new(level, cell, colour).jamb)),
                flats: flats(tile, builder),
                ..self.clone()
            },
            kind => {
                let scenery = scenery(tile, builder);
                let object =
                    object_art(kind).map(|names| names.map(|name| builder.sprite(bundled(&name))));
                let decal =
                    decal_art(kind).map(|names| names.map(|name| builder.flat(bundled(name))));
                let shape = if scenery.is_some() || object.is_some() {
                    CellShape::Sprite
                } else {
                    CellShape::Empty
                };
                let sprite_name = tile
                    .appearance
                    .sprite
                    .first()
                    .and_then(|&image| bundled_name(level, image));
                Self {
                    shape,
                    faces,
                    jamb: None,
                    is_prop: sprite_name.is_some_and(|name| name.starts_with("prop/")),
                    is_lamp: light::tile_lamp(level, tile).is_some(),
                    flats: flats(tile, builder),
                    scenery,
                    object,
                    decal,
                }
            }
        }
    }
}

pub(super) fn bundled(name: &str) -> TextureSource {
    TextureSource::Bundled(name.into())
}

/// A tile's floor and ceiling. A missing ceiling is transparent.
pub(super) fn flats(tile: &Tile, builder: &mut AtlasBuilder) -> [FlatTexture; 2] {
    let floor = builder.source(tile.appearance.floor);
    let ceiling = match tile.appearance.ceiling {
        Some(paint) => builder.source(paint),
        None => TextureSource::Transparent,
    };
    [builder.flat(floor), builder.flat(ceiling)]
}

/// The frames of all a tile's sprite images, as one animation.
fn scenery(tile: &Tile, builder: &mut AtlasBuilder) -> Option<Animation> {
    let mut frames = Vec::new();
    for &id in &tile.appearance.sprite {
        if frames.len() >= limits::MAX_SPRITE_FRAMES {
            break;
        }
        let source = builder.source(Paint::Image(id));
        frames.extend_from_slice(&builder.sprite(source));
    }
    frames.truncate(limits::MAX_SPRITE_FRAMES);
    if frames.is_empty() {
        None
    } else {
        Some(frames.into())
    }
}

/// The names of an object's bundled sprites: idle, then active.
fn object_art(kind: TileKind) -> Option<[String; 2]> {
    let names = match kind {
        TileKind::Key(colour) => {
            let name = format!("sprite/key-{colour}");
            return Some([name.clone(), name]);
        }
        TileKind::Goal => ["goal"; 2],
        TileKind::Checkpoint => ["checkpoint", "checkpoint-lit"],
        TileKind::Lever(_) => ["lever", "lever-on"],
        TileKind::Portal { .. } => ["portal-shut", "portal"],
        TileKind::Firepit(FireSpec {
            aim: FireAim::Homing,
            harmless: false,
        }) => ["firepit-homing"; 2],
        TileKind::Firepit(_) => ["firepit"; 2],
        TileKind::Flag(_) => ["flag"; 2],
        _ => return None,
    };
    Some(names.map(|name| format!("sprite/{name}")))
}

/// The names of an object's bundled floor decals: idle, then active.
fn decal_art(kind: TileKind) -> Option<[&'static str; 2]> {
    match kind {
        TileKind::Goal => Some(["plate/goal"; 2]),
        TileKind::Checkpoint => Some(["plate/checkpoint"; 2]),
        TileKind::Flag(_) => Some(["plate/flag"; 2]),
        TileKind::Lever(_) => Some(["plate/lever", "plate/lever-on"]),
        _ => None,
    }
}
