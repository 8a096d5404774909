//! The heads-up display: all that is drawn over a race.
//!
//! The [`Hud`] is given a [`HudContext`] for each frame. It keeps only what has been explored and
//! what has just happened. It reads no clock: every time is a `Duration` since any fixed moment.

mod banner;
pub mod chat;
mod dashboard;
mod explored;
mod flags;
pub mod help;
pub mod invitation;
mod key_icon;
mod layout;
pub mod map_title;
mod minimap;
mod name_tags;
mod notices;
mod overview;
mod perf_overlay;
pub mod standings;
mod still;
pub mod top_down_map;
pub mod touch_controls;

#[cfg(test)]
mod tests;

use std::time::Duration;

use cubrace_core::map::Map;
use cubrace_core::sim::RaceEvent;
use cubrace_render::Renderer;

pub use dashboard::{obstacle_hint, signed_gap};
pub use layout::HudLayout;
pub use notices::{Notices, describe_ghost_gap};
pub use perf_overlay::{FrameCost, PerfOverlay};
pub use still::StillHud;
pub use top_down_map::TopDownMap;

use crate::ui::{Canvas, Colour, ControlLabels};
use crate::view::{FeedbackEvent, PlayerRole, RaceView};
use explored::ExploredCells;

const FLASH_DURATION: Duration = Duration::from_millis(400);

/// What the HUD needs to draw one frame.
#[derive(Clone, Copy)]
pub struct HudContext<'a> {
    pub view: &'a RaceView,
    pub map: &'a Map,
    /// The renderer that has just drawn the frame, which knows its rays and where each racer
    /// appears.
    pub renderer: &'a Renderer,
    /// While the frame is drawn ray by ray: where the current ray crosses the grid.
    pub ray_steps: &'a [[f64; 2]],
    /// The names of the keys, for hints.
    pub labels: ControlLabels<'a>,
    /// The time since any fixed moment.
    pub now: Duration,
}

/// The HUD's state for one round.
pub struct Hud {
    explored: ExploredCells,
    notices: Notices,
    flash: Option<Flash>,
    /// When the countdown ended.
    started_at: Option<Duration>,
}

/// A tint over the whole frame, which fades out.
#[derive(Clone, Copy)]
struct Flash {
    colour: Colour,
    began_at: Duration,
}

impl Hud {
    pub fn new(map: &Map) -> Self {
        Self {
            explored: ExploredCells::new(map),
            notices: Notices::default(),
            flash: None,
            started_at: None,
        }
    }

    /// Fades the picture in from the dark.
    pub fn fade_in(&mut self, now: Duration) {
        self.start_flash(Colour::INK, now);
    }

    /// Starts the notice, flash or banner that `event` calls for.
    pub fn handle_event(&mut self, event: &FeedbackEvent, map: &Map, now: Duration) {
        self.notices.show_event(event, map, now);
        match event {
            FeedbackEvent::Go => self.started_at = Some(now),
            FeedbackEvent::Own(RaceEvent::Hit(_)) => {
                self.start_flash(Colour::hex(0xff_4a1f).faded(0.7), now)
            }
            FeedbackEvent::Own(RaceEvent::Portal(_)) => {
                self.start_flash(Colour::CYAN.faded(0.2), now)
            }
            FeedbackEvent::Own(RaceEvent::Respawn) => self.fade_in(now),
            _ => {}
        }
    }

    /// Draws the HUD, and marks what the frame shows as explored.
    pub fn draw(&mut self, canvas: &mut Canvas, context: HudContext) {
        self.explore(context);
        self.draw_flash(canvas, context.now);
        name_tags::draw(canvas, context);
        let has_finished = matches!(context.view.role, PlayerRole::Finished { .. });
        if !has_finished {
            flags::draw_pointer(canvas, context);
        }
        minimap::draw(canvas, context, &self.explored);
        dashboard::draw(canvas, context);
        banner::draw(canvas, context, self.started_at);
        // The finish's banner lies where the notices would.
        if !has_finished {
            self.notices.draw(canvas, 0.66, context.now);
        }
    }

    /// Draws the standings and the whole explored map. Call it in place of [`Self::draw`].
    pub fn draw_overview(&mut self, canvas: &mut Canvas, context: HudContext) {
        self.explore(context);
        overview::draw(canvas, context, &self.explored);
    }

    fn explore(&mut self, context: HudContext) {
        let camera = context.view.scene.camera.pose;
        self.explored.update(context.map, camera, context.renderer);
    }

    fn start_flash(&mut self, colour: Colour, now: Duration) {
        self.flash = Some(Flash {
            colour,
            began_at: now,
        });
    }

    fn draw_flash(&self, canvas: &mut Canvas, now: Duration) {
        let Some(flash) = self.flash else { return };
        let elapsed = now.saturating_sub(flash.began_at);
        if elapsed < FLASH_DURATION {
            let opacity = 1.0 - elapsed.div_duration_f32(FLASH_DURATION);
            canvas.fill(canvas.screen(), flash.colour.faded(opacity));
        }
    }
}
