//! A tour's next flag: its number over it, or else an arrow at the side that it lies to.

use cubrace_core::geometry::Cell;

use super::HudContext;
use super::top_down_map::dim_unless;
use crate::ui::{Canvas, Colour, Rect, TextStyle, UiPoint};
use crate::view::RacePhase;

pub const FLAG_COLOUR: Colour = Colour::hex(0xff_9a2e);
/// Just above a flag's pole, in cells over the horizon.
const BADGE_HEIGHT: f64 = 0.62;
const BADGE_RADIUS: f32 = 15.0;

/// Draws the badge of the next flag, or after the last one that of the goal. It shows through walls.
pub fn draw_pointer(canvas: &mut Canvas, context: HudContext) {
    let HudContext {
        view,
        map,
        renderer,
        ..
    } = context;
    let taken = view.scene.flags_taken;
    if map.flags().is_empty() || matches!(view.phase, RacePhase::Results(_)) {
        return;
    }
    let Some(target) = map.next_flag(taken).or(map.goals().next()) else {
        return;
    };
    let screen = canvas.screen();
    let area = canvas.safe_area().inset(44.0, 0.0);
    let over_flag = renderer.point_in_frame(target.centre().in_cells(), BADGE_HEIGHT);
    let over_flag = over_flag.map(|[x, y]| {
        [
            x * screen.width,
            (y * screen.height - BADGE_RADIUS).max(0.24 * screen.height),
        ]
    });
    let centre = match over_flag {
        Some(point) if area.contains(point) => point,
        _ => {
            let side = side_of(context, target);
            let centre = [
                area.centre()[0] + side * 0.3 * area.width,
                screen.centre()[1],
            ];
            let tip = [centre[0] + side * (BADGE_RADIUS + 11.0), centre[1]];
            canvas.arrow(tip, side * 90.0, 15.0, Colour::INK);
            canvas.arrow(tip, side * 90.0, 11.5, FLAG_COLOUR);
            centre
        }
    };
    if map.next_flag(taken).is_some() {
        draw_badge(canvas, centre, BADGE_RADIUS, taken, true);
    } else {
        super::TopDownMap::draw_goal(canvas, centre, 1.6 * BADGE_RADIUS);
    }
}

/// 1 if it is nearer to turn right to face `target`, and otherwise -1.
fn side_of(context: HudContext, target: Cell) -> f32 {
    let pose = context.view.scene.camera.pose;
    let [east, south] = [0, 1].map(|axis| target.centre().in_cells()[axis] - pose.position[axis]);
    let (sin, cos) = pose.heading.to_radians().sin_cos();
    (east * cos + south * sin).signum() as f32
}

/// Draws the flag that is numbered `index` from 0, as a disc with its number from 1. Any but the next flag
/// has a dim disc, and so a light number.
pub fn draw_badge(canvas: &mut Canvas, centre: UiPoint, radius: f32, index: u8, is_next: bool) {
    canvas.disc(centre, radius + 1.5, Colour::INK);
    canvas.disc(centre, radius, dim_unless(is_next, FLAG_COLOUR));
    let number_colour = if is_next { Colour::INK } else { Colour::CREAM };
    let style = TextStyle::bold(1.2 * radius)
        .colour(number_colour)
        .centred();
    canvas.label(
        &(index + 1).to_string(),
        Rect::around(centre, 4.0 * radius, radius),
        style,
    );
}
