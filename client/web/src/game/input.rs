//! The page's input, in the app's terms. The page gives positions in points.

use cubrace_game::app::{GamepadState, TouchPhase, WindowInput};
use cubrace_game::ui::KeyCode;
use serde::Serialize;
use wasm_bindgen::prelude::*;

use super::WebGame;
use crate::page;

/// A text field for the page to cover with an HTML one. `web/fields.js` has the same type.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct FieldJson {
    /// The left, top, width and height.
    rect: [f32; 4],
    label: String,
    text: String,
    placeholder: String,
    max_chars: usize,
    is_password: bool,
    is_focused: bool,
    is_transient: bool,
}

#[wasm_bindgen]
impl WebGame {
    /// Takes a `KeyboardEvent`'s `code`, and what it types.
    #[wasm_bindgen(js_name = keyDown)]
    pub fn key_down(&mut self, code: &str, typed: String, is_repeat: bool, has_modifier: bool) {
        let Some(key) = KeyCode::from_name(code) else {
            return;
        };
        if !has_modifier {
            self.app.key_names_mut().learn(key, &typed);
        }
        self.handle(WindowInput::KeyDown {
            key,
            typed,
            is_repeat,
        });
    }

    #[wasm_bindgen(js_name = keyUp)]
    pub fn key_up(&mut self, code: &str) {
        if let Some(key) = KeyCode::from_name(code) {
            self.handle(WindowInput::KeyUp(key));
        }
    }

    #[wasm_bindgen(js_name = mouseMoved)]
    pub fn mouse_moved(&mut self, x: f32, y: f32) {
        self.handle(WindowInput::Pointer(self.to_pixels(x, y)));
    }

    #[wasm_bindgen(js_name = mouseButton)]
    pub fn mouse_button(&mut self, is_down: bool) {
        self.handle(if is_down {
            WindowInput::ButtonDown
        } else {
            WindowInput::ButtonUp
        });
    }

    #[wasm_bindgen(js_name = panButton)]
    pub fn pan_button(&mut self, is_down: bool) {
        self.handle(WindowInput::PanButton(is_down));
    }

    /// Takes a letter that is pressed with Ctrl or Command. Returns whether it is the game's to handle.
    pub fn shortcut(&mut self, letter: char, has_shift: bool) -> bool {
        let is_ours = self.app.is_editing() && "acsvxyz".contains(letter.to_ascii_lowercase());
        if is_ours {
            self.handle(WindowInput::Shortcut { letter, has_shift });
        }
        is_ours
    }

    /// Takes a motion of the locked mouse to the right.
    pub fn look(&mut self, counts: f64) {
        self.handle(WindowInput::Look(counts));
    }

    pub fn wheel(&mut self, notches: i32) {
        self.handle(WindowInput::Wheel(notches));
    }

    #[wasm_bindgen(js_name = wantsMouse)]
    pub fn wants_mouse(&self) -> bool {
        self.app.wants_mouse()
    }

    #[wasm_bindgen(js_name = mouseReleased)]
    pub fn mouse_released(&mut self) {
        self.handle(WindowInput::MouseReleased);
    }

    #[wasm_bindgen(js_name = focusLost)]
    pub fn focus_lost(&mut self) {
        self.handle(WindowInput::FocusLost);
    }

    /// Takes one finger of a `TouchEvent`, with the event's `type`.
    pub fn touch(&mut self, finger: i32, event_type: &str, x: f32, y: f32) {
        let phase = match event_type {
            "touchstart" => TouchPhase::Down,
            "touchmove" => TouchPhase::Moved,
            "touchend" => TouchPhase::Up,
            _ => TouchPhase::Cancelled,
        };
        let position = self.to_pixels(x, y);
        self.handle(WindowInput::Touch {
            finger,
            phase,
            position,
        });
    }

    pub fn gamepad(&mut self, right: f32, down: f32, turn: f32, buttons: u32) {
        self.handle(WindowInput::Gamepad(GamepadState {
            movement: [right, down],
            turn,
            buttons,
        }));
    }

    /// The text fields in the last frame, as JSON.
    #[wasm_bindgen(js_name = textFields)]
    pub fn text_fields(&mut self) -> String {
        let mut fields = Vec::new();
        for field in self.app.text_fields() {
            let rect = field.rect.scaled(self.pixels_per_point.recip());
            fields.push(FieldJson {
                rect: [rect.x, rect.y, rect.width, rect.height],
                label: field.label,
                text: field.text,
                placeholder: field.placeholder,
                max_chars: field.max_chars,
                is_password: field.is_password,
                is_focused: field.is_focused,
                is_transient: field.is_transient,
            });
        }
        page::to_json(&fields)
    }

    /// Takes an HTML field's text, and any key that is the game's to handle.
    #[wasm_bindgen(js_name = fieldEdited)]
    pub fn field_edited(&mut self, index: usize, text: String, key: Option<String>) {
        let key = key.and_then(|name| KeyCode::from_name(&name));
        self.handle(WindowInput::FieldEdited { index, text, key });
    }
}

impl WebGame {
    fn to_pixels(&self, x: f32, y: f32) -> [f32; 2] {
        [x, y].map(|axis| axis * self.pixels_per_point)
    }

    /// Gives the app an input, and carries out its requests at once, because a browser grants some only
    /// during the input's event.
    fn handle(&mut self, input: WindowInput) {
        let may_fill_screen = match input {
            WindowInput::KeyDown { key, .. } => key != KeyCode::Escape,
            WindowInput::Touch { phase, .. } => phase == TouchPhase::Up,
            WindowInput::ButtonUp | WindowInput::Gamepad(GamepadState { buttons: 1.., .. }) => true,
            _ => false,
        };
        self.app.handle_input(input, page::now());
        if may_fill_screen && self.app.take_full_screen_request().is_some() {
            page::toggle_full_screen();
        }
        self.poll();
    }
}
