use std::time::Instant;

use cubrace_server::bundle::Bundle;
use cubrace_shared::map::Map;
use cubrace_shared::time::Millis;

use super::{Hud, Sight};
use crate::render::{Frame, Renderer};
use crate::scene::Scene;
use crate::settings::Bindings;
use crate::ui::{Canvas, KeyNames, Kit, Legend};
use crate::view::{Phase, View};

/// The HUD of a racer alone, for frames that are drawn with no race behind them.
pub struct StillHud<'a> {
    map: &'a Map,
    hud: Hud,
    kit: Kit,
    view: View,
    bindings: Bindings,
}

impl<'a> StillHud<'a> {
    pub fn new(map: &'a Map, bundle: &'static Bundle) -> Self {
        let view = View { phase: Phase::Racing, ..View::default() };
        Self { map, hud: Hud::new(map), kit: Kit::new(bundle), view, bindings: Bindings::default() }
    }

    /// Over the `frame` in which `renderer` has just drawn `scene`.
    pub fn draw(&mut self, renderer: &Renderer, scene: &Scene, frame: &mut Frame) {
        (self.view.clock, self.view.scene) = (Millis((1000.0 * scene.seconds) as u64), scene.clone());
        let legend = Legend { bindings: &self.bindings, names: &KeyNames::default() };
        let sight =
            Sight { view: &self.view, map: self.map, renderer, ray_steps: &[], legend, now: Instant::now() };
        self.hud.draw(&mut Canvas::new(frame, &mut self.kit), sight);
    }
}
