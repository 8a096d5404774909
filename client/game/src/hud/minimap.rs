//! The minimap: the cells round the racer, with the fan of rays and the direction of the goal or
//! the next flag.

use super::explored::{ExploredCells, clamp_distance};
use super::flags::draw_badge;
use super::{HudContext, HudLayout, TopDownMap};
use crate::settings::Control;
use crate::ui::{Canvas, Colour, Rect, UiPoint};

const CELLS_ACROSS: f64 = 10.0;
const RAY_COUNT: usize = 17;
/// Cells from the middle to a corner. No more of a ray than this can be seen.
const MAX_RAY_LENGTH: f64 = 7.1;
const GOAL_SIDE: f32 = 8.5;
const FLAG_RADIUS: f32 = 7.5;

pub fn draw(canvas: &mut Canvas, context: HudContext, explored: &ExploredCells) {
    let scene = &context.view.scene;
    let camera = scene.camera.pose;
    let rect = HudLayout::new(canvas).minimap;
    canvas.touch_button(rect, Control::Standings);
    let top_down = TopDownMap::around(rect, camera.position, f64::from(rect.width) / CELLS_ACROSS);
    let is_explored = |cell| explored.contains(context.map, cell);
    canvas.border(rect, 2.0, Colour::LINE);
    top_down.draw(canvas, context.map, scene, is_explored);

    let ray_end = |end| top_down.to_canvas(clamp_distance(camera.position, end, MAX_RAY_LENGTH));
    canvas.clipped(rect, |canvas| {
        for end in context.renderer.ray_ends(RAY_COUNT) {
            canvas.hairline(rect.centre(), ray_end(end), Colour::GOLD.faded(0.5));
        }
        if let Some(&end) = context.ray_steps.last() {
            canvas.line(rect.centre(), ray_end(end), 1.5, Colour::CYAN);
        }
        for &step in context.ray_steps {
            canvas.disc(top_down.to_canvas(step), 2.0, Colour::CREAM);
        }
    });

    top_down.draw_entities(canvas, scene, is_explored);
    top_down.draw_racer(canvas, camera, Colour::CREAM);
    if let Some(flag) = context.map.next_flag(scene.flags_taken) {
        let point = draw_edge_arrow(canvas, rect, top_down.to_canvas(flag.centre().in_cells()));
        draw_badge(canvas, point, FLAG_RADIUS, scene.flags_taken, true);
    } else if let Some(goal) = explored.nearest_goal(camera.position) {
        let point = draw_edge_arrow(canvas, rect, top_down.to_canvas(goal));
        TopDownMap::draw_goal(canvas, point, GOAL_SIDE);
    }
}

/// Draws an arrow at the minimap's edge if `goal` lies beyond it. Returns where the goal's icon goes.
fn draw_edge_arrow(canvas: &mut Canvas, rect: Rect, goal: UiPoint) -> UiPoint {
    let [x, y] = rect.centre();
    let east = goal[0] - x;
    let south = goal[1] - y;
    // The fraction of the way to the goal at which the edge is met.
    let to_edge = (rect.width / 2.0 - 9.0) / east.abs().max(south.abs());
    if to_edge >= 1.0 {
        return goal;
    }
    let edge = [x + east * to_edge, y + south * to_edge];
    let to_arrow = 12.0 / east.hypot(south);
    let arrow = [edge[0] + east * to_arrow, edge[1] + south * to_arrow];
    let heading = east.atan2(-south).to_degrees();
    canvas.arrow(arrow, heading, 8.0, Colour::INK);
    canvas.arrow(arrow, heading, 6.0, Colour::GOLD);
    edge
}
