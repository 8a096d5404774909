//! Turns the grid's symbols into the map's tiles.
//!
//! A wall or floor symbol becomes one tile. Any other symbol has no floor of its own and takes that
//! of its neighbours, so it becomes one tile for each floor that it is found on. Boost, ice and
//! mud take only the ceiling in that way, and never lend their looks to a neighbour.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::MapBuilder;
use crate::cub::MapLimit;
use crate::cub::grid::SPACE;
use crate::cub::tile_table::{FloorSpec, TileSpec};
use crate::cub::wiring::PortalWiring;
use crate::geometry::Cell;
use crate::map::{Tile, TileAppearance, TileId, TileKind, limits};

/// The offsets to a cell's neighbours: the four sides, and then the four corners.
const NEIGHBOURS: [(i32, i32); 8] = [
    (0, -1),
    (1, 0),
    (0, 1),
    (-1, 0),
    (-1, -1),
    (1, -1),
    (1, 1),
    (-1, 1),
];

/// What the cells that share a tile have in common.
#[derive(PartialEq, Eq, Hash)]
struct TileKey {
    symbol: usize,
    kind: TileKind,
    floor_symbol: usize,
}

impl MapBuilder<'_> {
    /// Returns the tile id of each cell, and the tiles that those refer to.
    pub(super) fn build_tiles(
        &self,
        wiring: &PortalWiring,
    ) -> Result<(Vec<TileId>, Vec<Tile>), MapLimit> {
        let floors: Vec<_> = self
            .specs
            .iter()
            .map(|spec| self.table.resolve_floor(spec))
            .collect();
        let first_floor = floors
            .iter()
            .position(Option::is_some)
            .unwrap_or(SPACE.into());
        let has_one_floor = floors.iter().flatten().count() <= 1;

        let mut cells = Vec::with_capacity(self.grid.cells.len());
        let mut tiles = Vec::new();
        // For each tile that is a surface, the floor symbol that it took its ceiling from.
        let mut floors_under_surfaces = Vec::new();
        let mut tile_ids = HashMap::new();
        // The fast path: the tile of each symbol that has the same tile in every cell.
        let mut uniform_tiles: Vec<Option<TileId>> = vec![None; self.specs.len()];
        for (index, &symbol) in self.grid.cells.iter().enumerate() {
            let symbol = usize::from(symbol);
            if let Some(tile_id) = uniform_tiles[symbol] {
                cells.push(tile_id);
                continue;
            }

            let cell = Cell::new(
                (index % self.grid.width) as i32,
                (index / self.grid.width) as i32,
            );
            let spec = &self.specs[symbol];
            let is_terrain = matches!(
                spec,
                TileSpec::Void | TileSpec::Wall(_) | TileSpec::Floor { .. }
            );
            let floor_symbol = if is_terrain {
                symbol
            } else {
                // A cell deep in a surface has no floor around it. It takes the same floor as the
                // surface cell to its left or above it.
                let floor_under = |back: usize| {
                    let TileId(id) = cells[index.checked_sub(back)?];
                    floors_under_surfaces[usize::from(id)]
                };
                self.commonest_floor_around(cell, &floors)
                    .or_else(|| floor_under(1))
                    .or_else(|| floor_under(self.grid.width))
                    .unwrap_or(first_floor)
            };
            let kind = spec.kind().unwrap_or_else(|| wiring.kind(symbol, cell));
            let key = TileKey {
                symbol,
                kind,
                floor_symbol,
            };
            let tile_id = *tile_ids.entry(key).or_insert_with(|| {
                let floor = floors[floor_symbol].unwrap_or(self.table.floor);
                tiles.push(self.new_tile(spec, kind, floor));
                floors_under_surfaces.push(kind.surface().map(|_| floor_symbol));
                TileId(tiles.len() as u16 - 1)
            });
            if is_terrain || (has_one_floor && spec.kind().is_some()) {
                uniform_tiles[symbol] = Some(tile_id);
            }
            cells.push(tile_id);
            // One tile is reserved for the automatic goal.
            if tiles.len() >= limits::MAX_TILES {
                return Err(MapLimit::Tiles);
            }
        }
        Ok((cells, tiles))
    }

    /// The floor symbol that most of a cell's neighbours have. A tie goes to the first of them.
    fn commonest_floor_around(&self, cell: Cell, floors: &[Option<FloorSpec>]) -> Option<usize> {
        let neighbours = NEIGHBOURS.map(|(dx, dy)| self.grid.id_at(cell.offset(dx, dy)));
        let count = |id: usize| neighbours.iter().filter(|&&other| other == id).count();
        neighbours
            .into_iter()
            .filter(|&id| floors[id].is_some())
            .min_by_key(|&id| Reverse(count(id)))
    }

    fn new_tile(&self, spec: &TileSpec, kind: TileKind, floor: FloorSpec) -> Tile {
        let faces = match spec {
            TileSpec::Wall(faces) => Some(faces.unwrap_or(self.table.walls)),
            TileSpec::Door(_, paint) => paint.or(self.table.door).map(|paint| [paint; 4]),
            _ => None,
        };
        let mut appearance = TileAppearance {
            faces,
            floor: floor.floor,
            ceiling: floor.ceiling,
            sprite: Vec::new(),
            light: None,
        };
        match spec {
            TileSpec::Sprite { frames, .. } => appearance.sprite.clone_from(frames),
            TileSpec::Light { colour, frames } => {
                appearance.sprite.clone_from(frames);
                appearance.light = Some(*colour);
            }
            TileSpec::Surface { floor, ceiling, .. } => {
                appearance.floor = floor.unwrap_or(appearance.floor);
                appearance.ceiling = ceiling.or(appearance.ceiling);
            }
            _ => {}
        }
        Tile { kind, appearance }
    }
}
