//! The replay from above: the whole map with every racer's trail, beside the standings.

use super::{ReplayViewer, timeline_bar};
use crate::hud::{TopDownMap, standings};
use crate::ui::{Canvas, Colour, ScreenShape, TextStyle};

/// The smallest side of a cell, in units. A map that does not fit follows the racer instead.
const MIN_CELL_SIZE: f64 = 4.0;
/// The budget of trail points for one frame, which the racers share.
const TRAIL_POINTS_PER_FRAME: usize = 12_000;

impl ReplayViewer {
    /// Fills the screen with the top-down view, leaving room for the control bar.
    pub fn draw_top_down(&self, canvas: &mut Canvas) {
        let map = self.seeker.replay.level.map();
        let scene = &self.view.scene;
        let shape = canvas.shape();
        canvas.fill(canvas.screen(), Colour::INK);
        let mut area = canvas.safe_area();
        area.height = timeline_bar::bar_rect(canvas).y - area.y - 4.0;
        let list = match shape {
            ScreenShape::Narrow => area.cut_bottom(190.0, 0.0),
            ScreenShape::Full | ScreenShape::Short => area.cut_right(260.0, 0.0),
        };
        let mut list = list.inset(14.0, 16.0);

        let bounds = TopDownMap::corners_of(map);
        let pose = scene.camera.pose;
        let top_down = TopDownMap::fitting(area, bounds, (MIN_CELL_SIZE, pose.position));
        top_down.draw(canvas, map, scene, |_| true);
        self.draw_trails(canvas, top_down);
        top_down.draw_entities(canvas, scene, |_| true);
        top_down.draw_racer(canvas, pose, Colour::CREAM);

        let clock = self.view.clock.to_string();
        canvas.label(
            &clock,
            list.cut_top(36.0, 10.0),
            TextStyle::bold(24.0).right_aligned(),
        );
        for (line, is_highlighted) in standings::live_rows(&self.view, shape.pick(15, 7, 4)) {
            standings::draw_row(canvas, list.cut_top(24.0, 1.0), line, is_highlighted);
        }
    }

    /// Draws every trail. The followed racer's is the longest, and goes on top.
    fn draw_trails(&self, canvas: &mut Canvas, top_down: TopDownMap) {
        let racers = &self.seeker.replay.recording.racers;
        let followed = self.followed_racer();
        let mut draw_trail = |racer: usize, max_points: usize| {
            let points = self.seeker.trail(racer, max_points);
            top_down.draw_trail(canvas, points, racers[racer].profile.colour.into());
        };
        for racer in 0..racers.len() {
            if racer != followed {
                draw_trail(racer, TRAIL_POINTS_PER_FRAME / racers.len());
            }
        }
        draw_trail(followed, TRAIL_POINTS_PER_FRAME / 2);
    }
}
