//! [`HeldKeys`] are the keys that are down, and what they ask of the racer.

use cubrace_core::sim::Buttons;

use crate::settings::Control;
use crate::ui::KeyCode;

/// Each key that is down, with the control that it had when it was pressed.
#[derive(Default)]
pub struct HeldKeys(Vec<(KeyCode, Control)>);

impl HeldKeys {
    /// With `arrows_move`, the zoom keys count as forward and back.
    pub fn press(&mut self, key: KeyCode, control: Control, arrows_move: bool) {
        let control = match control {
            Control::ZoomIn if arrows_move => Control::Forward,
            Control::ZoomOut if arrows_move => Control::Back,
            control => control,
        };
        self.release(key);
        self.0.push((key, control));
    }

    pub fn release(&mut self, key: KeyCode) {
        self.0.retain(|&(held, _)| held != key);
    }

    pub fn release_all(&mut self) {
        self.0.clear();
    }

    pub fn keys(&self) -> Vec<KeyCode> {
        self.0.iter().map(|&(key, _)| key).collect()
    }

    pub fn contains(&self, control: Control) -> bool {
        self.0.iter().any(|&(_, held)| held == control)
    }

    /// The direction that two opposite controls give: -1, 0 or 1.
    pub fn axis(&self, minus: Control, plus: Control) -> f64 {
        f64::from(i8::from(self.contains(plus)) - i8::from(self.contains(minus)))
    }

    /// The movement buttons that are held.
    pub fn buttons(&self) -> Buttons {
        let mut buttons = Buttons::NONE;
        for (_, control) in &self.0 {
            let button = match control {
                Control::Forward => Buttons::FORWARD,
                Control::Back => Buttons::BACK,
                Control::Left => Buttons::LEFT,
                Control::Right => Buttons::RIGHT,
                Control::Walk => Buttons::WALK,
                _ => continue,
            };
            buttons = buttons | button;
        }
        buttons
    }
}
