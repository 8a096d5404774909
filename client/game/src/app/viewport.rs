//! The [`Viewport`] presents a race, live or replayed: its 3D scene, its HUD and its sounds.

use std::sync::Arc;
use std::time::Duration;

use cubrace_core::map::Level;
use cubrace_core::protocol::RoundId;
use cubrace_render::scene::Scene;
use cubrace_render::{
    BakedLight, DebugView, Frame, FrameTimings, LightJob, RenderLevel, RenderOptions, Renderer,
    ray_steps,
};

use super::context::AppContext;
use super::speed_effect::SpeedEffect;
use super::view_options::ViewOptions;
use crate::hud::{Hud, HudContext};
use crate::level_art;
use crate::settings::Control;
use crate::sound::{Sound, SoundTriggers};
use crate::ui::{Canvas, Colour, ControlLabels, Hint};
use crate::view::{FeedbackEvent, RaceView};

/// The shape of frame that the field of view is set for.
const DEFAULT_ASPECT: f64 = 16.0 / 9.0;

/// The renderer, the HUD and the effects of the race that is on the screen.
pub struct Viewport {
    renderer: Renderer,
    /// The level that was last drawn, as prepared for the renderer.
    render_level: Option<RenderLevel>,
    /// Whether the level that was to be drawn lacked some art, and none has arrived since.
    pub awaits_art: bool,
    /// Whether a [`LightJob`] of its own is running.
    is_baking: bool,
    round_hud: Option<RoundHud>,
    sound_triggers: SoundTriggers,
    speed_effect: SpeedEffect,
    /// In the ray-by-ray view, the points at which the newest ray crosses the grid.
    ray_steps: Vec<[f64; 2]>,
    pub options: ViewOptions,
    /// The frame's size as a share of the window's. That much of the render scale is already applied.
    pub frame_scale: f32,
}

/// A HUD, with the level and the round that it was made for.
struct RoundHud {
    hud: Hud,
    level: Arc<Level>,
    round: Option<RoundId>,
}

impl Viewport {
    pub fn new(profiling_clock: fn() -> Duration) -> Self {
        let mut renderer = Renderer::new(None);
        renderer.set_clock(profiling_clock);
        Self {
            renderer,
            render_level: None,
            awaits_art: false,
            is_baking: false,
            round_hud: None,
            sound_triggers: SoundTriggers::default(),
            speed_effect: SpeedEffect::default(),
            ray_steps: Vec::new(),
            options: ViewOptions::default(),
            frame_scale: 1.0,
        }
    }

    /// Forgets the race that it was showing.
    pub fn clear(&mut self) {
        self.round_hud = None;
        self.speed_effect = SpeedEffect::default();
        self.options = ViewOptions::default();
    }

    /// Takes in a moment of a race, and adds its sounds to `sounds`.
    pub fn update(
        &mut self,
        view: &RaceView,
        events: &[FeedbackEvent],
        now: Duration,
        sounds: &mut Vec<Sound>,
    ) {
        let Some(level) = &view.level else {
            return;
        };
        let round = view.round.as_ref().map(|round| round.id);
        if let Some(shown) = &self.round_hud
            && (!Arc::ptr_eq(&shown.level, level) || shown.round != round)
        {
            self.round_hud = None;
        }
        let shown = self.round_hud.get_or_insert_with(|| {
            let mut hud = Hud::new(level.map());
            hud.fade_in(now);
            RoundHud {
                hud,
                level: level.clone(),
                round,
            }
        });
        for event in events {
            shown.hud.handle_event(event, level.map(), now);
        }
        self.speed_effect.update(view.body, now);
        sounds.extend(self.sound_triggers.update(view, events));
    }

    /// Fills the frame with the scene, or with plain dark if there is no level or its art has not come.
    pub fn draw_scene(
        &mut self,
        level: Option<&Arc<Level>>,
        scene: &Scene,
        context: &AppContext,
        frame: &mut Frame,
    ) -> FrameTimings {
        if let Some(prepared) = self.prepare(level, context) {
            prepared.bake_light();
        }
        let (Some(_), Some(render_level)) = (level, &self.render_level) else {
            frame.pixels.fill(Colour::INK.pixel());
            return FrameTimings::default();
        };
        let mut scene = scene.clone();
        let field_of_view = context.settings.field_of_view.get() as f64;
        // On a phone's side, the view widens rather than lose the floor.
        let aspect = frame.width as f64 / frame.height as f64;
        let mut widening = if context.defaults.platform.is_browser() {
            (aspect / DEFAULT_ASPECT).clamp(1.0, 1.4)
        } else {
            1.0
        };
        if !context.settings.reduce_motion {
            widening *= self.speed_effect.widening();
        }
        scene.camera.fov = self.options.zoomed_field_of_view(field_of_view, widening);
        let options = RenderOptions {
            scale: context.settings.render_scale.factor() / self.frame_scale,
            debug_view: self.options.debug_view,
            ..RenderOptions::default()
        };
        self.renderer.draw(render_level, &scene, options, frame);
        self.ray_steps = match self.options.debug_view {
            DebugView::Columns(share) => ray_steps(render_level, &scene, share),
            DebugView::Off | DebugView::SingleRow => Vec::new(),
        };
        self.renderer.timings()
    }

    /// Prepares a level that is being edited. Baking takes longer than a frame, so the level keeps the
    /// light that it had before the edit, until [`Self::take_light_job`] has been answered.
    pub fn prepare_edited(&mut self, level: Option<&Arc<Level>>, context: &AppContext) {
        if let Some(prepared) = self.prepare(level, context)
            && !prepared.has_light()
        {
            prepared.bake_light();
        }
    }

    /// The job that brings the light up to date, unless one is running. Answer with [`Self::set_light`].
    pub fn take_light_job(&mut self) -> Option<LightJob> {
        if self.is_baking {
            return None;
        }
        let job = self.render_level.as_ref()?.light_job()?;
        self.is_baking = true;
        Some(job)
    }

    pub fn set_light(&mut self, baked: BakedLight) {
        self.is_baking = false;
        if let Some(render_level) = &mut self.render_level {
            render_level.set_light(baked);
        }
    }

    /// Prepares the textures of `render_level`, which is None while any of the art is pending. Returns
    /// it only if it is new, and so not yet baked.
    fn prepare(
        &mut self,
        level: Option<&Arc<Level>>,
        context: &AppContext,
    ) -> Option<&mut RenderLevel> {
        let level = level?;
        let previous = self
            .render_level
            .take_if(|prepared| !Arc::ptr_eq(prepared.level(), level));
        if self.render_level.is_some() || self.awaits_art {
            return None;
        }
        self.render_level = level_art::prepare(level, context.bundle, previous);
        self.awaits_art = self.render_level.is_none();
        self.render_level.as_mut()
    }

    /// Draws the HUD over the scene of the same view, or else the overview of the map and standings.
    pub fn draw_hud(
        &mut self,
        canvas: &mut Canvas,
        view: &RaceView,
        context: &AppContext,
        shows_overview: bool,
        now: Duration,
    ) {
        let Some(RoundHud { hud, level, .. }) = &mut self.round_hud else {
            return;
        };
        let hud_context = HudContext {
            view,
            map: level.map(),
            renderer: &self.renderer,
            ray_steps: &self.ray_steps,
            labels: context.control_labels(),
            now,
        };
        if shows_overview {
            hud.draw_overview(canvas, hud_context);
            return;
        }
        if !context.settings.reduce_motion {
            self.speed_effect.draw_streaks(canvas, view.scene.seconds);
        }
        hud.draw(canvas, hud_context);
        let hints = self.view_option_hints(context.control_labels());
        if !hints.is_empty() {
            let screen = canvas.screen();
            canvas.hint_strip(&hints, [screen.centre()[0], screen.bottom() - 132.0]);
        }
    }

    /// Hints that say which view options are on, and how to undo them.
    fn view_option_hints(&self, labels: ControlLabels) -> Vec<Hint> {
        let mut hints = match self.options.debug_view {
            DebugView::Off => Vec::new(),
            DebugView::SingleRow => {
                vec![labels.hint(&[Control::SingleRow], "The one row that the rays measure")]
            }
            DebugView::Columns(_) => {
                let speed = format!("{} s a frame", self.options.sweep_seconds());
                vec![
                    labels.hint(&[Control::RayByRay], "Ray by ray"),
                    labels.hint(&[Control::Slower, Control::Faster], speed),
                ]
            }
        };
        let magnification = self.options.magnification();
        if magnification != 1.0 {
            hints.push(Hint::fixed(&[], &format!("Zoom {magnification:.2}×")));
        }
        hints
    }
}
