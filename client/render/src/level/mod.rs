//! A level prepared for drawing: a [`TileMaterial`] for each tile, and an atlas of its textures.

mod light_job;
mod material;

use std::sync::Arc;

use cubrace_core::geometry::Cell;
use cubrace_core::map::{ArtSource, FireAim, FireSpec, KeyColour, Level, Map, Rgb, TileKind};

use crate::atlas::{Atlas, Texture};
use crate::atlas_builder::{Animation, AtlasBuilder, FlatTexture, TextureCache, TextureSource};
use crate::light::{Glows, Lighting, Lightmap};
use crate::projection::Projection;
use crate::racer_sheet;
use crate::sky::Sky;
pub use light_job::{BakedLight, LightJob};
pub use material::{CellShape, TileMaterial};
use material::{bundled, flats};

/// The fireballs' sprites, as [`fireball_index`] numbers them.
const FIREBALLS: [&str; 3] = [
    "sprite/fireball",
    "sprite/fireball-homing",
    "sprite/fireball-harmless",
];

/// A level with its textures prepared. It is costly to make, so keep it from frame to frame.
pub struct RenderLevel {
    level: Arc<Level>,
    pub(super) atlas: Atlas,
    cache: TextureCache,
    /// The material of each tile, indexed by `TileId`.
    materials: Vec<TileMaterial>,
    /// What lies beyond the grid.
    outside: TileMaterial,
    /// For each [`Plane`], its flat if that is the same in every cell.
    uniform_flats: [Option<FlatTexture>; 2],
    /// None if every ceiling is opaque.
    pub(super) sky: Option<Sky>,
    /// None unless the map asks for light.
    lightmap: Option<Lightmap>,
    /// Whether the map asks for light, and `lightmap` is not yet its own.
    needs_baking: bool,
    /// Every side of every stride of the racer.
    pub(super) racer: Animation,
    /// The shadow under a racer or a prop.
    pub(super) shadow: Texture,
    /// The sprites of [`FIREBALLS`].
    fireballs: [Animation; 3],
    /// The home cell of each wanderer, in reading order.
    pub(super) wanderers: Vec<Cell>,
    /// The lesser end of each portal, sorted. Its place here gives a pair its colour.
    portals: Vec<Cell>,
}

/// One of the two horizontal surfaces.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Plane {
    Floor,
    Ceiling,
}

impl RenderLevel {
    /// Decodes the bundled art that `level` uses, builds every texture's mipmaps, and bakes its light.
    pub fn new(level: Arc<Level>, bundle: &dyn ArtSource) -> Self {
        let mut prepared = Self::unbaked(level, bundle, None);
        prepared.bake_light();
        prepared
    }

    /// Prepares only the textures. That is much quicker if the `previous` level has the same images,
    /// as after most edits. A lit level then keeps that one's light until its own is baked.
    pub fn unbaked(level: Arc<Level>, bundle: &dyn ArtSource, previous: Option<Self>) -> Self {
        match previous.filter(|previous| previous.level.images() == level.images()) {
            Some(previous) => Self {
                lightmap: previous.lightmap.filter(|_| level.map().parts().is_lit()),
                ..Self::build(level, bundle, previous.atlas, previous.cache)
            },
            None => Self::build(level, bundle, Atlas::new(), TextureCache::default()),
        }
    }

    fn build(level: Arc<Level>, bundle: &dyn ArtSource, atlas: Atlas, cache: TextureCache) -> Self {
        let map = level.map();
        let mut builder = AtlasBuilder::new(&level, bundle, atlas, cache);
        let start_tile = map
            .tile(map.start().cell)
            .expect("the start is on the grid");
        let outside = TileMaterial::outside(flats(start_tile, &mut builder), &mut builder);
        let mut materials = Vec::with_capacity(map.parts().tiles.len());
        for (tile, first_cell) in map.parts().tiles.iter().zip(first_cells(map)) {
            materials.push(match first_cell {
                Some(cell) => outside.for_tile(tile, cell, &level, &mut builder),
                None => outside.clone(),
            });
        }
        let uniform_flats = [Plane::Floor, Plane::Ceiling].map(|plane| {
            let flat = outside.flats[plane as usize];
            let is_uniform = materials
                .iter()
                .all(|material| material.flats[plane as usize] == flat);
            is_uniform.then_some(flat)
        });

        // Art that the level cannot show is left out of the atlas.
        let shows_sky = materials
            .iter()
            .any(|material| !material.flats[Plane::Ceiling as usize].rows.opaque);
        let sky = if shows_sky {
            Some(Sky::new(map.parts().sky, &mut builder))
        } else {
            None
        };
        let racer = builder.sprite(bundled(racer_sheet::NAME));
        let shadow = builder.sprite(TextureSource::Shadow)[0];
        let fireballs = std::array::from_fn(|index| {
            let mut fires = map.parts().tiles.iter().filter_map(|tile| tile.kind.fire());
            builder.sprite(if fires.any(|fire| fireball_index(fire) == index) {
                bundled(FIREBALLS[index])
            } else {
                TextureSource::Transparent
            })
        });
        let (atlas, cache) = builder.finish();
        Self {
            cache,
            sky,
            lightmap: None,
            needs_baking: map.parts().is_lit(),
            racer,
            shadow,
            fireballs,
            wanderers: wanderer_homes(map),
            portals: portal_pairs(map),
            atlas,
            materials,
            outside,
            uniform_flats,
            level,
        }
    }

    /// The level that this was made from.
    pub fn level(&self) -> &Arc<Level> {
        &self.level
    }

    #[inline]
    pub(super) fn map(&self) -> &Map {
        self.level.map()
    }

    #[inline]
    pub(super) fn material(&self, cell: Cell) -> &TileMaterial {
        let parts = self.map().parts();
        match parts.index(cell) {
            Some(index) => &self.materials[usize::from(parts.cells[index].0)],
            None => &self.outside,
        }
    }

    /// The plane's flat, if it is the same in every cell.
    #[inline]
    pub(super) fn uniform_flat(&self, plane: Plane) -> Option<FlatTexture> {
        self.uniform_flats[plane as usize]
    }

    /// The plane's colour, if it is one opaque colour everywhere.
    #[inline]
    pub(super) fn solid_colour(&self, plane: Plane) -> Option<u32> {
        let texture = self.uniform_flat(plane)?.rows;
        if texture.width == 1 && texture.height == 1 && texture.opaque {
            Some(self.atlas.mean(texture))
        } else {
            None
        }
    }

    /// The colour of a portal's ring, which both ends of a pair share.
    pub(super) fn portal_colour(&self, from: Cell, to: Cell) -> Rgb {
        portal_colour(&self.portals, from, to)
    }

    pub(super) fn fireball(&self, fire: FireSpec) -> &Animation {
        &self.fireballs[fireball_index(fire)]
    }

    /// The light in a view that has these `glows`. None if it is unlit, or drawn without shading.
    #[inline(always)]
    pub(super) fn lighting<'a>(
        &'a self,
        projection: &Projection,
        glows: &'a Glows,
    ) -> Option<Lighting<'a>> {
        let lightmap = self.lightmap.as_ref()?;
        projection
            .options
            .shading
            .then_some(Lighting { lightmap, glows })
    }
}

fn fireball_index(fire: FireSpec) -> usize {
    match fire.aim {
        _ if fire.harmless => 2,
        FireAim::Homing => 1,
        FireAim::Straight(_) => 0,
    }
}

/// For each tile, the first cell that has it, if any.
fn first_cells(map: &Map) -> Vec<Option<Cell>> {
    let mut first = vec![None; map.parts().tiles.len()];
    for (row, y) in map.parts().cells.chunks(map.width() as usize).zip(0..) {
        for (id, x) in row.iter().zip(0..) {
            first[usize::from(id.0)].get_or_insert(Cell::new(x, y));
        }
    }
    first
}

fn wanderer_homes(map: &Map) -> Vec<Cell> {
    map.objects()
        .iter()
        .filter(|(_, kind)| *kind == TileKind::Wanderer)
        .map(|&(cell, _)| cell)
        .collect()
}

/// The lesser end of each pair of portals, sorted.
fn portal_pairs(map: &Map) -> Vec<Cell> {
    let mut ends = Vec::new();
    for &(cell, kind) in map.objects() {
        if let TileKind::Portal { to, .. } = kind {
            ends.push(cell.min(to));
        }
    }
    ends.sort_unstable();
    ends.dedup();
    ends
}

/// The colour of the pair that has these ends, given all the [`portal_pairs`].
fn portal_colour(pairs: &[Cell], from: Cell, to: Cell) -> Rgb {
    use KeyColour::*;
    const COLOURS: [KeyColour; 8] = [Cyan, Orange, Purple, Green, Red, Blue, Gold, White];
    let pair = pairs.partition_point(|&end| end < from.min(to));
    COLOURS[pair % COLOURS.len()].rgb()
}
