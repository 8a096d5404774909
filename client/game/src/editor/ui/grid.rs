//! The grid from above. It is drawn from the document, so that an edit shows before any check has run.

use std::collections::HashMap;

use cubrace_assets::top_down::{MapMarker, TopDownTile};
use cubrace_core::cub::TileSpec;
use cubrace_core::geometry::Cell;
use cubrace_core::map::{Circuit, CircuitSet, FireAim, TileKind};
use cubrace_render::scene::Scene;

use super::EditorLayout;
use crate::editor::Editor;
use crate::editor::shapes::CellRect;
use crate::hud::TopDownMap;
use crate::hud::top_down_map::{FLOOR, OBSTACLE, WALL, surface_colour};
use crate::ui::{Canvas, Colour, Rect, TextStyle, UiPoint};

/// The sides of a cell, in units: the least, the least at which what stands in it is drawn, and the most.
const MIN_CELL: f64 = 0.02;
const MIN_DETAILED_CELL: f64 = 7.0;
const MAX_CELL: f64 = 64.0;
const ZOOM_PER_NOTCH: f64 = 1.25;
/// The outside of the map, within the grid's bounds.
const OUTSIDE: [Colour; 2] = [Colour::hex(0x1b_192d), Colour::hex(0x1e_1b32)];
const OWN_WALLS: [Colour; 4] = [
    Colour::hex(0xb0_8fa8),
    Colour::hex(0x7f_a3b8),
    Colour::hex(0x9c_ad8c),
    Colour::hex(0xb8_a080),
];
const OWN_FLOORS: [Colour; 3] = [
    Colour::hex(0x41_3550),
    Colour::hex(0x2b_4256),
    Colour::hex(0x35_4445),
];

/// Which part of the grid is on the screen.
#[derive(Clone, Copy)]
pub struct GridView {
    /// The position in the middle, in cells.
    centre: [f64; 2],
    cell_size: f64,
}

impl GridView {
    pub fn pan(&mut self, by: UiPoint) {
        self.centre = [0, 1].map(|axis| self.centre[axis] - f64::from(by[axis]) / self.cell_size);
    }

    /// Zooms in by so many notches. `about` is the point that stays put, counted from the middle.
    pub fn zoom(&mut self, notches: i32, about: UiPoint) {
        self.pan(about.map(|at| -at));
        self.cell_size = (self.cell_size * ZOOM_PER_NOTCH.powi(notches)).clamp(MIN_CELL, MAX_CELL);
        self.pan(about);
    }

    pub fn show_cell(&mut self, cell: Cell) {
        self.centre = cell.centre().in_cells();
        self.cell_size = self.cell_size.max(2.0 * MIN_DETAILED_CELL);
    }
}

/// How the cells with one character are drawn.
#[derive(Clone)]
struct SymbolLook {
    /// The two colours of a chequer.
    fill: [Colour; 2],
    spec: Option<TileSpec>,
}

impl SymbolLook {
    fn new(symbol: char, spec: Option<TileSpec>) -> Self {
        let fill = match &spec {
            None => [Colour::CORAL; 2],
            Some(TileSpec::Void) => OUTSIDE,
            Some(TileSpec::Wall(None)) => [WALL; 2],
            Some(TileSpec::Wall(Some(_))) => [OWN_WALLS[symbol as usize % OWN_WALLS.len()]; 2],
            Some(TileSpec::Floor { floor: Some(_), .. }) => {
                [OWN_FLOORS[symbol as usize % OWN_FLOORS.len()]; 2]
            }
            Some(TileSpec::Door(colour, _)) => [colour.rgb().into(); 2],
            Some(TileSpec::Sprite { solid: true, .. }) => [OBSTACLE; 2],
            Some(TileSpec::Surface { surface, .. }) => [surface_colour(*surface); 2],
            Some(_) => FLOOR,
        };
        Self { fill, spec }
    }
}

impl Editor {
    /// The grid's place on the canvas. It is fitted to its area if it has no view yet.
    pub(in crate::editor) fn top_down(&mut self, layout: &EditorLayout) -> TopDownMap {
        let document = self.map.document();
        let size = [document.width(), document.height()].map(f64::from);
        let fit = (f64::from(layout.grid.width) / (size[0] + 2.0))
            .min(f64::from(layout.grid.height) / (size[1] + 2.0));
        let view = self.grid_view.get_or_insert(GridView {
            centre: size.map(|side| side / 2.0),
            cell_size: fit.clamp(MIN_CELL, MAX_CELL / 2.0),
        });
        view.centre = [0, 1].map(|axis| view.centre[axis].clamp(0.0, size[axis]));
        TopDownMap::around(layout.grid, view.centre, view.cell_size)
    }

    pub(super) fn draw_grid(&mut self, canvas: &mut Canvas, layout: &EditorLayout) {
        let top_down = self.top_down(layout);
        let is_detailed = self
            .grid_view
            .is_some_and(|view| view.cell_size >= MIN_DETAILED_CELL);
        let document = self.map.document();
        let symbols = self.map.symbols();
        let look_of = |symbol| SymbolLook::new(symbol, symbols.spec(symbol));
        let ascii: Vec<_> = ('\0'..='\x7f').map(look_of).collect();
        let others: HashMap<_, _> = symbols
            .known()
            .map(|(symbol, _)| (symbol, look_of(symbol)))
            .collect();
        let unknown = SymbolLook::new('?', None);
        let look_at = |cell| {
            let symbol = document.get(cell);
            ascii
                .get(symbol as usize)
                .or_else(|| others.get(&symbol))
                .unwrap_or(&unknown)
        };
        top_down.fill_cells(canvas, |cell| {
            if document.contains(cell) {
                look_at(cell).fill[((cell.x ^ cell.y) & 1) as usize]
            } else {
                Colour::INK
            }
        });
        let area = layout.grid;
        let in_view = CellRect::between(
            top_down.cell_at([area.x, area.y]),
            top_down.cell_at([area.right(), area.bottom()]),
        );
        canvas.clipped(area, |canvas| {
            self.draw_route(canvas, top_down, in_view);
            if is_detailed {
                let scene = Scene {
                    live_circuits: CircuitSet::EMPTY.with(Circuit(0)),
                    ..Scene::default()
                };
                for cell in in_view.cells() {
                    draw_contents(
                        canvas,
                        top_down,
                        &scene,
                        cell,
                        document.get(cell),
                        &look_at(cell).spec,
                    );
                }
            }
            self.draw_links(canvas, top_down, in_view);
            self.draw_marks(canvas, top_down, in_view);
        });
    }

    /// Draws the faults, the camera, the selection and the cell under the pointer.
    fn draw_marks(&self, canvas: &mut Canvas, top_down: TopDownMap, in_view: CellRect) {
        for (cells, colour) in [
            (&self.verdict.leaks, Colour::CORAL),
            (&self.verdict.unreachable, Colour::GOLD),
        ] {
            for &cell in cells.iter().filter(|&&cell| in_view.contains(cell)) {
                // In a vast map it must still catch the eye.
                let rect = top_down.cell_rect(cell);
                let rect = rect.centred(rect.width.max(7.0), rect.width.max(7.0));
                canvas.fill(rect, colour.faded(0.3));
                canvas.border(rect.inset(1.5, 1.5), 1.5, colour);
            }
        }
        if let Some(camera) = self.camera {
            let eye = top_down.to_canvas(camera.position);
            for side in [-33.0, 33.0] {
                let (east, north) = (camera.heading as f32 + side).to_radians().sin_cos();
                canvas.line(
                    eye,
                    [eye[0] + 30.0 * east, eye[1] - 30.0 * north],
                    1.2,
                    Colour::CREAM.faded(0.6),
                );
            }
            canvas.disc(eye, 3.0, Colour::CREAM);
        }
        if let Some(CellRect { first, last }) = self.tools.selection {
            let first = top_down.cell_rect(first);
            let last = top_down.cell_rect(last);
            let rect = Rect::new(
                first.x,
                first.y,
                last.right() - first.x,
                last.bottom() - first.y,
            );
            canvas.fill(rect, Colour::CYAN.faded(0.15));
            canvas.border(rect, 1.5, Colour::CYAN);
        }
        if let Some(cell) = self.hovered {
            canvas.border(top_down.cell_rect(cell), 1.2, Colour::CREAM);
        }
    }
}

/// Draws what stands in a cell.
fn draw_contents(
    canvas: &mut Canvas,
    top_down: TopDownMap,
    scene: &Scene,
    cell: Cell,
    symbol: char,
    spec: &Option<TileSpec>,
) {
    let rect = top_down.cell_rect(cell);
    let letter = |canvas: &mut Canvas, colour| {
        canvas.label(
            &symbol.to_string(),
            rect.inset(-4.0, 0.0),
            TextStyle::bold(0.6 * rect.height).colour(colour).centred(),
        );
    };
    let marker = match spec {
        None => return letter(canvas, Colour::INK),
        Some(TileSpec::Sprite { .. } | TileSpec::Object(TileKind::Wanderer)) => {
            return letter(canvas, Colour::CREAM);
        }
        Some(TileSpec::Light { colour, .. }) => {
            let colour = Colour::from(*colour);
            canvas.disc(rect.centre(), 0.42 * rect.width, colour.faded(0.3));
            return canvas.disc(rect.centre(), 0.18 * rect.width, colour);
        }
        Some(TileSpec::Start(facing)) => {
            let heading = facing.map_or(0.0, |side| side.heading().degrees() as f32);
            return canvas.arrow(rect.centre(), heading, 0.45 * rect.width, Colour::MINT);
        }
        Some(TileSpec::Portal(_)) => Some(MapMarker::Portal {
            opened_by: CircuitSet::EMPTY,
        }),
        Some(TileSpec::Lever(_)) => Some(MapMarker::Lever(Circuit(0))),
        Some(TileSpec::Object(kind)) => match kind.fire() {
            Some(fire) => {
                top_down.draw_marker(
                    canvas,
                    scene,
                    cell,
                    MapMarker::Firepit {
                        harmless: fire.harmless,
                    },
                );
                if let FireAim::Straight(side) = fire.aim {
                    canvas.arrow(
                        rect.centre(),
                        side.heading().degrees() as f32,
                        0.22 * rect.width,
                        Colour::INK,
                    );
                }
                None
            }
            None => TopDownTile::of(*kind).marker,
        },
        Some(_) => None,
    };
    if let Some(marker) = marker {
        top_down.draw_marker(canvas, scene, cell, marker);
    }
}
