//! Gamepad input. In a race the sticks steer and the buttons work controls. In a form they are keys.

use super::{App, Screen};
use crate::settings::Control;
use crate::settings::gamepad::BUTTONS;
use crate::ui::{InputDevice, KeyCode, UiEvent};

/// How far a stick must be pushed to count as an arrow key, or as a sign that the gamepad is in use.
const PUSHED: f32 = 0.6;

/// The sticks and the buttons at one moment.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct GamepadState {
    /// How far the left stick is pushed right and down, from -1 to 1.
    pub movement: [f32; 2],
    /// How far the right stick is pushed right.
    pub turn: f32,
    /// A bit for each button that is held, by its index.
    pub buttons: u32,
}

impl GamepadState {
    /// The arrow key that the left stick stands for.
    fn arrow(self) -> Option<KeyCode> {
        let [x, y] = self.movement;
        if x.abs().max(y.abs()) < PUSHED {
            None
        } else if x.abs() > y.abs() {
            Some(if x > 0.0 {
                KeyCode::ArrowRight
            } else {
                KeyCode::ArrowLeft
            })
        } else {
            Some(if y > 0.0 {
                KeyCode::ArrowDown
            } else {
                KeyCode::ArrowUp
            })
        }
    }
}

impl App {
    pub(super) fn handle_gamepad(&mut self, state: GamepadState) {
        let before = std::mem::replace(&mut self.gamepad, state);
        if state.buttons != 0 || state.arrow().is_some() || state.turn.abs() > PUSHED {
            self.context.key_names.device = InputDevice::Gamepad;
            self.is_away = false;
        }
        if let Screen::Play(play) = &mut self.screen {
            play.set_gamepad(state);
        }
        if self.shows_form()
            && state.arrow() != before.arrow()
            && let Some(key) = state.arrow()
        {
            self.handle_ui_event(UiEvent::Key(key, String::new()));
        }
        for button in &BUTTONS {
            let bit = 1 << button.index;
            if (state.buttons ^ before.buttons) & bit == 0 {
                continue;
            }
            if state.buttons & bit == 0 {
                self.release_control(button.control);
            } else if self.shows_form() {
                if let Some(key) = button.menu_key {
                    self.handle_ui_event(UiEvent::Key(key, String::new()));
                }
            } else if !self.is_risky_in_race(button.control) {
                self.press_control(button.control);
            }
        }
    }

    /// Whether a control would end the race, or open a chat that a gamepad cannot type in. A thumb
    /// brushes buttons too easily for that.
    fn is_risky_in_race(&self, control: Control) -> bool {
        let Some(play) = self.play_screen() else {
            return false;
        };
        match control {
            Control::Leave => play.view.level.is_some(),
            Control::Ready => !play.is_solo() && !play.enter_retries(),
            _ => false,
        }
    }
}
