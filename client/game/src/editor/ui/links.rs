//! The lines over the grid: the solver's route, and the wires from portals and levers.

use cubrace_assets::top_down::{MapMarker, route_segments};
use cubrace_core::geometry::Cell;
use cubrace_core::map::TileKind;
use cubrace_render::scene::Scene;

use crate::editor::Editor;
use crate::editor::shapes::CellRect;
use crate::hud::TopDownMap;
use crate::ui::{Canvas, Colour, UiPoint};

const ROUTE: Colour = Colour::MINT.faded(0.5);
const PORTAL_WIRE: Colour = Colour::hex(0xff_4fb4);
const LEVER_WIRE: Colour = Colour::CYAN;
/// More wires than this would only hide the grid.
const MAX_WIRES: usize = 256;
/// The length of a dash and the gap after it, in units.
const DASH_PITCH: f32 = 9.0;
/// The most dashes that are drawn from each end of a wire. Zoomed in, the rest are far off the screen.
const MAX_DASHES: usize = 120;

impl Editor {
    pub(super) fn draw_route(&self, canvas: &mut Canvas, top_down: TopDownMap, in_view: CellRect) {
        let (Some(route), Some(level)) = (&self.verdict.route, &self.verdict.level) else {
            return;
        };
        let cell_size = top_down.cell_rect(in_view.first).width;
        for ends in route_segments(route) {
            let ends = ends.map(|cell| self.verdict.to_document(cell));
            let [from, to] = ends.map(|cell| top_down.cell_rect(cell).centre());
            if !in_view.contains(ends[0]) && !in_view.contains(ends[1]) {
                continue;
            }
            if cell_size < 6.0 {
                canvas.hairline(from, to, Colour::MINT);
            } else {
                canvas.line(from, to, 2.0, ROUTE);
            }
        }
        // The document has no character for an automatic goal or a tour's flags.
        for &(cell, kind) in level.map().objects() {
            let marker = match kind {
                TileKind::Goal if level.map().parts().goal_is_automatic => MapMarker::Goal,
                TileKind::Flag(index) => MapMarker::Flag(index),
                _ => continue,
            };
            top_down.draw_marker(
                canvas,
                &Scene::default(),
                self.verdict.to_document(cell),
                marker,
            );
        }
    }

    pub(super) fn draw_links(&self, canvas: &mut Canvas, top_down: TopDownMap, in_view: CellRect) {
        if let Some(from) = self.tools.loose_wire {
            draw_wire(
                canvas,
                top_down.cell_rect(from).centre(),
                self.pointer,
                Colour::CREAM,
            );
        }
        let Some(level) = &self.verdict.level else {
            return;
        };
        let objects = level.map().objects();
        let portals = objects
            .iter()
            .filter(|(_, kind)| kind.portal_exit().is_some())
            .take(MAX_WIRES);
        let levers: Vec<_> = objects
            .iter()
            .filter(|(_, kind)| matches!(kind, TileKind::Lever(_)))
            .take(MAX_WIRES)
            .collect();
        let mut wires: Vec<([Cell; 2], Colour)> = Vec::new();
        for &(portal, kind) in portals {
            let TileKind::Portal { to, opened_by } = kind else {
                continue;
            };
            wires.push(([portal, to], PORTAL_WIRE));
            for &&(lever, kind) in &levers {
                if let TileKind::Lever(circuit) = kind
                    && opened_by.contains(circuit)
                {
                    wires.push(([lever, portal], LEVER_WIRE));
                }
            }
        }
        for (ends, colour) in wires.into_iter().take(MAX_WIRES) {
            let ends = ends.map(|cell| self.verdict.to_document(cell));
            if ends.iter().any(|&end| in_view.contains(end)) {
                let [from, to] = ends.map(|cell| top_down.cell_rect(cell).centre());
                draw_wire(canvas, from, to, colour);
            }
        }
    }
}

/// A dashed line, with an arrowhead short of its end.
fn draw_wire(canvas: &mut Canvas, from: UiPoint, to: UiPoint, colour: Colour) {
    let [east, south] = [0, 1].map(|axis| to[axis] - from[axis]);
    let length = east.hypot(south).max(1.0);
    let at = |distance: f32| {
        [
            from[0] + east * distance / length,
            from[1] + south * distance / length,
        ]
    };
    let dashes = (length / DASH_PITCH).round().max(1.0) as usize;
    let pitch = length / dashes as f32;
    for dash in (0..dashes).filter(|dash| *dash < MAX_DASHES || dash + MAX_DASHES >= dashes) {
        let middle = (dash as f32 + 0.5) * pitch;
        canvas.line(
            at(middle - 0.22 * pitch),
            at(middle + 0.22 * pitch),
            1.6,
            colour,
        );
    }
    canvas.arrow(
        at((length - 18.0).max(length / 2.0)),
        east.atan2(-south).to_degrees(),
        7.0,
        colour,
    );
}
