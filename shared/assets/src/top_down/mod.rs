//! What a map shows when it is seen from above.
//!
//! Two things draw that view: [`plot()`], for map authors and the records board, and the game's
//! HUD. Each has its own colours and shapes, but neither reads a [`TileKind`]. A new kind of tile
//! is added to both in [`TopDownTile::of`].

mod plot;

use cubrace_core::geometry::Cell;
use cubrace_core::map::{Circuit, CircuitSet, FlagNumbers, KeyColour, Map, Surface, TileKind};
use cubrace_core::solver::{Route, StepAction};

pub use plot::plot;

/// How one kind of tile appears from above.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TopDownTile {
    pub fill: CellFill,
    pub marker: Option<MapMarker>,
}

/// What covers the whole of a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CellFill {
    Outside,
    Wall,
    /// A sprite that blocks the way.
    Obstacle,
    Door(KeyColour),
    Floor,
    Surface(Surface),
}

/// An icon in the middle of a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MapMarker {
    Goal,
    Key(KeyColour),
    Checkpoint,
    Lever(Circuit),
    Portal {
        opened_by: CircuitSet,
    },
    Firepit {
        harmless: bool,
    },
    /// Where a fireball is when the race starts.
    FireballStart,
    /// Where a wanderer is when the race starts.
    WandererStart,
    /// A tour's flag.
    Flag(FlagNumbers),
}

impl TopDownTile {
    #[inline]
    pub fn of(kind: TileKind) -> Self {
        let filled = |fill| Self { fill, marker: None };
        let marked = |marker| Self {
            fill: CellFill::Floor,
            marker: Some(marker),
        };
        match kind {
            TileKind::Void => filled(CellFill::Outside),
            TileKind::Wall => filled(CellFill::Wall),
            TileKind::Solid => filled(CellFill::Obstacle),
            TileKind::Door(colour) => filled(CellFill::Door(colour)),
            TileKind::Floor => filled(CellFill::Floor),
            TileKind::Surface(surface) => filled(CellFill::Surface(surface)),
            TileKind::Goal => marked(MapMarker::Goal),
            TileKind::Key(colour) => marked(MapMarker::Key(colour)),
            TileKind::Checkpoint => marked(MapMarker::Checkpoint),
            TileKind::Lever(circuit) => marked(MapMarker::Lever(circuit)),
            TileKind::Portal { opened_by, .. } => marked(MapMarker::Portal { opened_by }),
            TileKind::Firepit(fire) => marked(MapMarker::Firepit {
                harmless: fire.harmless,
            }),
            TileKind::Fireball(_) => marked(MapMarker::FireballStart),
            TileKind::Wanderer => marked(MapMarker::WandererStart),
            TileKind::Flag(numbers) => marked(MapMarker::Flag(numbers)),
        }
    }
}

/// The markers from `first_row` to `last_row` inclusive, in reading order. A binary search finds
/// the first, so a few rows of a huge map are cheap.
pub fn markers_in_rows(
    map: &Map,
    first_row: i32,
    last_row: i32,
) -> impl Iterator<Item = (Cell, MapMarker)> {
    let objects = map.objects();
    let first = objects.partition_point(|(cell, _)| cell.y < first_row);
    objects[first..]
        .iter()
        .take_while(move |(cell, _)| cell.y <= last_row)
        .filter_map(|&(cell, kind)| Some((cell, TopDownTile::of(kind).marker?)))
}

/// The line segments that draw a solver's route. Going through a portal leaves a gap.
pub fn route_segments(route: &Route) -> impl Iterator<Item = [Cell; 2]> {
    route
        .steps()
        .windows(2)
        .filter(|pair| pair[0].action != StepAction::Cross)
        .map(|pair| [pair[0].cell, pair[1].cell])
}
