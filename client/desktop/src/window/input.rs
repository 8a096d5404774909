//! Translating winit's keys and wheel into the app's terms.

use cubrace_game::app::WindowInput;
use cubrace_game::ui::{KeyCode, KeyNames};
use winit::event::{KeyEvent, MouseScrollDelta};
use winit::keyboard::{ModifiersState, PhysicalKey};
use winit::platform::modifier_supplement::KeyEventExtModifierSupplement;

/// How far a touchpad scrolls for one notch of a wheel.
const PIXELS_PER_NOTCH: f64 = 40.0;

/// The game's code for one of winit's keys. Their variants have the same names.
pub fn key_code(key: PhysicalKey) -> Option<KeyCode> {
    match key {
        PhysicalKey::Code(code) => KeyCode::from_name(&format!("{code:?}")),
        PhysicalKey::Unidentified(_) => None,
    }
}

/// Translates a key event, and adds what is printed on the key to `key_names`.
pub fn translate_key(
    event: &KeyEvent,
    modifiers: ModifiersState,
    key_names: &mut KeyNames,
) -> Option<WindowInput> {
    let key = key_code(event.physical_key)?;
    if !event.state.is_pressed() {
        return Some(WindowInput::KeyUp(key));
    }
    let unmodified = event.key_without_modifiers();
    key_names.learn(key, unmodified.to_text().unwrap_or_default());
    // winit gives Ctrl+V the text "v".
    let is_shortcut = modifiers.intersects(ModifiersState::CONTROL | ModifiersState::SUPER);
    let typed = match &event.text {
        Some(text) if !is_shortcut => text.to_string(),
        _ => String::new(),
    };
    Some(WindowInput::KeyDown {
        key,
        typed,
        is_repeat: event.repeat,
    })
}

/// How far a wheel or a touchpad has scrolled, in notches away from the player.
pub fn notches(delta: MouseScrollDelta) -> f64 {
    match delta {
        MouseScrollDelta::LineDelta(_, lines) => lines.into(),
        MouseScrollDelta::PixelDelta(pixels) => pixels.y / PIXELS_PER_NOTCH,
    }
}

/// The shortcut that a key event is, if it is a letter that is pressed with Ctrl or Command.
pub fn translate_shortcut(event: &KeyEvent, modifiers: ModifiersState) -> Option<WindowInput> {
    // Windows reports AltGr as Ctrl and Alt.
    let is_shortcut = modifiers.intersects(ModifiersState::CONTROL | ModifiersState::SUPER)
        && !modifiers.alt_key();
    let letter = event.key_without_modifiers().to_text()?.parse().ok()?;
    (is_shortcut && event.state.is_pressed()).then(|| WindowInput::Shortcut {
        letter,
        has_shift: modifiers.shift_key(),
    })
}
