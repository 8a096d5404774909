//! Drawing one frame: the 3D scene, then the screen's UI, then any dialog and notices.

use cubrace_render::scene::Scene;
use cubrace_render::{Frame, FrameTimings};

use super::{App, Screen};
use crate::hud::FrameCost;
use crate::platform::{PlatformRequest, Screenshot};
use crate::ui::{Canvas, DisplayMetrics};

/// Where notices appear, as a share of the screen's height from the top.
const NOTICES_Y: f32 = 0.28;
/// Where they appear over the lobby or the results, clear of the rows at the top.
const NOTICES_Y_OVER_PANEL: f32 = 0.68;

impl App {
    /// Draws every pixel of the frame, and returns how long the renderer took.
    pub fn draw(&mut self, frame: &mut Frame) -> FrameTimings {
        self.frame_size = [frame.width, frame.height];
        self.ui_resources.metrics = self.display.map(|display| DisplayMetrics {
            pixels_per_point: display.pixels_per_point * self.viewport.frame_scale,
            ..display
        });
        let timings = self.draw_editor(frame).unwrap_or_else(|| {
            let timings = self.draw_scene(frame);
            self.draw_ui(frame);
            timings
        });
        self.draw_dialog_and_notices(frame);
        if std::mem::take(&mut self.wants_screenshot) && !self.is_saving_screenshot {
            self.is_saving_screenshot = true;
            let screenshot = Screenshot {
                pixels: frame.pixels.to_vec(),
                width: frame.width,
                height: frame.height,
            };
            self.requests
                .push(PlatformRequest::SaveScreenshot(screenshot));
        }
        timings
    }

    /// Takes in how long a frame took, for the performance overlay.
    pub fn record_frame_cost(&mut self, cost: FrameCost) {
        if let Some(overlay) = &mut self.perf_overlay {
            overlay.record(cost);
        }
    }

    fn draw_scene(&mut self, frame: &mut Frame) -> FrameTimings {
        let view = match &self.screen {
            Screen::Menu => {
                let level = self.menu.as_ref().and_then(|menu| menu.backdrop());
                let scene = match level {
                    Some(level) => Scene::at_start(level.map()),
                    None => Scene::default(),
                };
                return self
                    .viewport
                    .draw_scene(level, &scene, &self.context, frame);
            }
            Screen::Play(play) => &play.view,
            // The top-down map covers the whole frame.
            Screen::Watch(viewer) if viewer.is_top_down => return FrameTimings::default(),
            Screen::Watch(viewer) => &viewer.view,
        };
        self.viewport
            .draw_scene(view.level.as_ref(), &view.scene, &self.context, frame)
    }

    fn draw_ui(&mut self, frame: &mut Frame) {
        let canvas = &mut Canvas::new(frame, &mut self.ui_resources);
        canvas.begin_layer();
        let context = &mut self.context;
        if let Some(overlay) = &self.perf_overlay {
            let network_stats = match &self.screen {
                Screen::Play(play) if !play.is_solo() => Some(play.view.network),
                _ => None,
            };
            overlay.draw(canvas, network_stats);
        }
        match &mut self.screen {
            Screen::Menu => {
                if let Some(own) = &mut self.own_map {
                    if let Some(sheet) = &mut own.sheet {
                        sheet.show(canvas, None);
                    }
                } else if self.dialog.is_none()
                    && let Some(menu) = &mut self.menu
                {
                    menu.show(canvas, None, &mut context.settings, &context.key_names);
                }
            }
            Screen::Play(play) => play.draw(canvas, &mut self.viewport, context),
            Screen::Watch(viewer) => {
                if viewer.is_top_down {
                    viewer.draw_top_down(canvas);
                } else {
                    self.viewport
                        .draw_hud(canvas, &viewer.view, context, false, self.now);
                }
                viewer.show_timeline_bar(canvas, None, context.control_labels());
            }
        }
    }

    fn draw_dialog_and_notices(&mut self, frame: &mut Frame) {
        let canvas = &mut Canvas::new(frame, &mut self.ui_resources);
        if let Some(open) = &mut self.dialog {
            canvas.begin_layer();
            open.dialog.show(canvas, None);
        }
        let notices_y = match &self.screen {
            Screen::Play(play) if play.is_still() => NOTICES_Y_OVER_PANEL,
            _ => NOTICES_Y,
        };
        self.notices.draw(canvas, notices_y, self.now);
    }
}
