//! The overview that Tab shows: the explored map, beside the live standings if there are rivals.

use super::explored::ExploredCells;
use super::{HudContext, TopDownMap, map_title, standings};
use crate::ui::{Canvas, Colour, ScreenShape, TextStyle};

/// The smallest side of a cell, in units. If more is explored than fits, the map follows the racer.
const MIN_CELL_SIZE: f64 = 3.0;

pub fn draw(canvas: &mut Canvas, context: HudContext, explored: &ExploredCells) {
    let HudContext { view, map, .. } = context;
    let shape = canvas.shape();
    let panel = canvas
        .page()
        .inset(8.0, 8.0)
        .centred_within(860.0, shape.pick(520.0, 520.0, 620.0));
    canvas.dim(0.45);
    canvas.panel(panel);
    let mut rest = panel.inset(22.0, 20.0);

    let heading = rest.cut_top(34.0, 12.0);
    let name = view.round.as_ref().map_or("", |round| &round.name);
    let name_style = TextStyle::display(shape.pick(26.0, 24.0, 20.0)).colour(Colour::GOLD);
    map_title::draw(
        canvas,
        name,
        heading.with_width(heading.width - 120.0),
        name_style,
    );
    canvas.label(
        &view.clock.to_string(),
        heading,
        TextStyle::bold(24.0).right_aligned(),
    );

    if view.standings.racers > 1 {
        let mut list = match shape {
            ScreenShape::Narrow => rest.cut_bottom(190.0, 12.0),
            ScreenShape::Full | ScreenShape::Short => rest.cut_right(280.0, 20.0),
        };
        canvas.label("STANDINGS", list.cut_top(16.0, 6.0), TextStyle::caption());
        for (line, is_highlighted) in standings::live_rows(view, shape.pick(15, 8, 5)) {
            standings::draw_row(canvas, list.cut_top(26.0, 1.0), line, is_highlighted);
        }
    }

    let pose = view.scene.camera.pose;
    let is_explored = |cell| explored.contains(map, cell);
    let top_down = TopDownMap::fitting(rest, explored.bounds, (MIN_CELL_SIZE, pose.position));
    top_down.draw(canvas, map, &view.scene, is_explored);
    top_down.draw_entities(canvas, &view.scene, is_explored);
    canvas.clipped(rest, |canvas| {
        top_down.draw_racer(canvas, pose, Colour::CREAM)
    });
}
