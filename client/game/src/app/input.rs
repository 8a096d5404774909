//! Routing input. Each [`WindowInput`] goes to one place: a control of the race, or the topmost form.

use std::path::PathBuf;
use std::time::Duration;

use super::play::{PlayExit, PlayScreen};
use super::{App, FAST_POLL_TIME, GamepadState, Screen, TouchPhase};
use crate::hud::PerfOverlay;
use crate::menu::Menu;
use crate::replay_viewer::RACE_CONTROL;
use crate::settings::Control;
use crate::sound::SoundEffect;
use crate::ui::{Canvas, InputDevice, KeyCode, UiEvent};

/// Something that the player has done to the window.
#[derive(Clone, Debug)]
pub enum WindowInput {
    KeyDown {
        key: KeyCode,
        /// The text that the key types, if any.
        typed: String,
        /// Whether the key is repeating because it is held.
        is_repeat: bool,
    },
    KeyUp(KeyCode),
    /// Text that an input method has composed. No `KeyDown` types it too.
    Text(String),
    /// The pointer has moved here, in the window's pixels.
    Pointer([f32; 2]),
    /// The main mouse button has been pressed.
    ButtonDown,
    ButtonUp,
    /// The right or the middle button has gone down, or come up.
    PanButton(bool),
    /// While [editing](App::is_editing), a letter has been pressed with Ctrl or Command.
    Shortcut {
        letter: char,
        has_shift: bool,
    },
    /// The captured mouse has moved this many counts to the right.
    Look(f64),
    /// The wheel has turned this many notches away from the player.
    Wheel(i32),
    /// A finger on a touch screen, at a position in the window's pixels.
    Touch {
        finger: i32,
        phase: TouchPhase,
        position: [f32; 2],
    },
    /// The gamepad has changed.
    Gamepad(GamepadState),
    /// The platform's own editor for one of [`App::text_fields`] now holds this text. `key` is one that
    /// it has no use for itself, such as Enter.
    FieldEdited {
        index: usize,
        text: String,
        key: Option<KeyCode>,
    },
    /// The system has taken the captured mouse back, as a browser does on Esc.
    MouseReleased,
    FocusLost,
    /// A file has been dropped on the window.
    Dropped(PathBuf),
}

impl App {
    pub fn handle_input(&mut self, input: WindowInput, now: Duration) {
        // Motions can come a thousand times a second, and do not depend on the time.
        if !matches!(input, WindowInput::Look(_) | WindowInput::Pointer(_)) {
            self.pass_time(now);
            self.fast_poll_until = now + FAST_POLL_TIME;
        }
        if matches!(input, WindowInput::KeyDown { .. } | WindowInput::ButtonDown) {
            self.is_away = false;
            self.context.key_names.device = InputDevice::Keyboard;
        }
        self.needs_drawing = true;
        let Some(input) = self.offer_to_editor(input) else {
            return;
        };
        match input {
            WindowInput::PanButton(_) | WindowInput::Shortcut { .. } => {}
            WindowInput::KeyDown {
                key,
                typed,
                is_repeat,
            } => self.handle_key(key, typed, is_repeat),
            WindowInput::KeyUp(key) => self.release_key(key),
            WindowInput::Touch {
                finger,
                phase,
                position,
            } => self.handle_touch(finger, phase, position),
            WindowInput::Gamepad(state) => self.handle_gamepad(state),
            WindowInput::FieldEdited { index, text, key } => {
                self.handle_field_edit(index, text, key)
            }
            WindowInput::MouseReleased if self.wants_mouse() => {
                self.press_control(Control::Settings)
            }
            WindowInput::MouseReleased => {}
            WindowInput::Text(text) => self.handle_ui_event(UiEvent::Text(text)),
            WindowInput::Look(counts) => {
                if let Some(play) = self.play_screen() {
                    play.look(counts, &self.context.settings, &self.viewport.options);
                }
            }
            WindowInput::Wheel(notches) if self.wants_mouse() => {
                self.viewport.options.zoom_by_notches(notches);
            }
            WindowInput::Wheel(notches) => self.handle_ui_event(UiEvent::Scroll(notches)),
            WindowInput::Pointer(position) => {
                self.pointer = position;
                let event = if self.is_dragging {
                    UiEvent::Drag(self.pointer_in_frame())
                } else {
                    UiEvent::PointerMoved(self.pointer_in_frame())
                };
                self.handle_ui_event(event);
            }
            WindowInput::ButtonDown if self.is_pointing_at_race_button() => {
                self.race_watched_replay()
            }
            WindowInput::ButtonDown => {
                self.is_dragging = true;
                self.handle_ui_event(UiEvent::Click(self.pointer_in_frame()));
            }
            WindowInput::ButtonUp => self.is_dragging = false,
            WindowInput::FocusLost => {
                self.is_away = true;
                self.is_dragging = false;
                self.fingers.clear();
                if let Screen::Play(play) = &mut self.screen {
                    play.release_all_keys();
                }
            }
            WindowInput::Dropped(path) => self.open_dropped_file(path),
        }
    }

    pub(super) fn pointer_in_frame(&self) -> [f32; 2] {
        self.pointer.map(|axis| axis * self.viewport.frame_scale)
    }

    fn is_pointing_at_race_button(&mut self) -> bool {
        let scale = self.window_pixels_per_unit();
        let mut buttons = self.ui_resources.touch_buttons.iter();
        matches!(self.screen, Screen::Watch(_))
            && self.dialog.is_none()
            && buttons.any(|&(rect, control)| {
                control == RACE_CONTROL && rect.scaled(scale).contains(self.pointer)
            })
    }

    fn handle_field_edit(&mut self, index: usize, text: String, key: Option<KeyCode>) {
        let Some(field) = self.text_fields().into_iter().nth(index) else {
            return;
        };
        if !field.is_transient {
            self.pointer = field.rect.centre();
            self.handle_ui_event(UiEvent::PointerMoved(self.pointer_in_frame()));
        }
        self.handle_ui_event(UiEvent::SetText(text));
        if let Some(key) = key {
            self.handle_ui_event(UiEvent::Key(key, String::new()));
        }
    }

    /// Works a control as its key would, for a touch or a gamepad.
    pub(super) fn press_control(&mut self, control: Control) {
        self.handle_control(self.context.settings.keys.key(control), control);
    }

    pub(super) fn release_control(&mut self, control: Control) {
        self.release_key(self.context.settings.keys.key(control));
    }

    fn release_key(&mut self, key: KeyCode) {
        if let Screen::Play(play) = &mut self.screen {
            play.release_key(key);
        }
    }

    /// Whether a menu, a panel or a dialog covers the screen.
    pub(super) fn shows_form(&self) -> bool {
        self.dialog.is_some()
            || self.is_editing()
            || matches!(self.screen, Screen::Menu)
            || self.play_screen().is_some_and(PlayScreen::shows_form)
    }

    fn handle_key(&mut self, key: KeyCode, typed: String, is_repeat: bool) {
        let control = self.context.settings.keys.control(key);
        let is_for_form = self.is_key_for_form(key);
        let is_text = is_for_form && !typed.is_empty();
        if !is_repeat
            && !is_text
            && !self.is_binding()
            && let Some(control) = control
            && self.handle_global_control(control)
        {
            return;
        }
        // A key that is still down from the last screen must not answer the next.
        let changes_screen = matches!(key, KeyCode::Enter | KeyCode::NumpadEnter | KeyCode::Escape)
            || (control == Some(Control::Settings) && self.play_screen().is_some());
        // Nor must one that was down for the race be typed into the chat.
        let is_stale = self
            .play_screen()
            .is_some_and(|play| play.was_held_before_chat(key));
        if is_repeat && (changes_screen || is_stale) {
            return;
        }
        if is_for_form {
            self.handle_ui_event(UiEvent::Key(key, typed));
        } else if let Some(control) = control {
            let seeks_replay = matches!(self.screen, Screen::Watch(_))
                && matches!(control, Control::TurnLeft | Control::TurnRight);
            if !is_repeat || seeks_replay {
                self.handle_control(key, control);
            }
        }
    }

    /// Whether the key goes to a form or to the chat, and not to the control that it is bound to.
    fn is_key_for_form(&self, key: KeyCode) -> bool {
        match &self.screen {
            _ if self.dialog.is_some() || self.is_editing() => true,
            Screen::Menu => true,
            Screen::Play(play) => play.is_key_for_form(key),
            Screen::Watch(_) => false,
        }
    }

    /// Whether the next key is to be bound to a control.
    fn is_binding(&self) -> bool {
        match &self.screen {
            _ if self.dialog.is_some() => false,
            Screen::Menu => self.menu.as_ref().is_some_and(Menu::is_binding),
            Screen::Play(play) => play.is_binding(),
            Screen::Watch(_) => false,
        }
    }

    /// Acts on a control that works on every screen. Returns whether this is one.
    fn handle_global_control(&mut self, control: Control) -> bool {
        match control {
            Control::FullScreen => self.toggle_full_screen(),
            Control::Screenshot => self.wants_screenshot = true,
            Control::PerfOverlay if self.perf_overlay.is_some() => self.perf_overlay = None,
            Control::PerfOverlay => self.perf_overlay = Some(PerfOverlay::default()),
            _ => return false,
        }
        true
    }

    fn handle_control(&mut self, key: KeyCode, control: Control) {
        if self.viewport.options.handle_control(control) {
            return;
        }
        let exit = match &mut self.screen {
            Screen::Menu => None,
            Screen::Play(play) => play.press_key(key, control, &mut self.context.settings),
            Screen::Watch(_) if control == RACE_CONTROL => return self.race_watched_replay(),
            Screen::Watch(viewer) => {
                viewer.handle_control(control);
                (control == Control::Leave).then_some(PlayExit::Leave)
            }
        };
        if let Some(exit) = exit {
            self.handle_exit(exit);
        }
    }

    /// Runs the topmost form with `event`, on a canvas that lays it out but draws nothing.
    pub(super) fn handle_ui_event(&mut self, event: UiEvent) {
        if self.is_editing() && self.dialog.is_none() {
            return self.handle_editor_ui_event(event);
        }
        let shows_buttons = self.dialog.is_some()
            || matches!(self.screen, Screen::Menu)
            || self.play_screen().is_some_and(PlayScreen::is_still);
        if shows_buttons && let Some(effect) = sound_of(&event) {
            self.sounds.push(effect.into());
        }
        let canvas = &mut Canvas::layout_only(self.frame_size, &mut self.ui_resources);
        let context = &mut self.context;
        if let Some(open) = &mut self.dialog {
            if let Some(answer) = open.dialog.show(canvas, Some(event)) {
                self.handle_answer(answer);
            }
            return;
        }
        match &mut self.screen {
            Screen::Menu => {
                if let Some(own) = &mut self.own_map {
                    if let Some(action) = own
                        .sheet
                        .as_mut()
                        .and_then(|sheet| sheet.show(canvas, Some(event)))
                    {
                        self.handle_sheet_action(action);
                    }
                } else if let Some(menu) = &mut self.menu
                    && let Some(choice) = menu.show(
                        canvas,
                        Some(event),
                        &mut context.settings,
                        &context.key_names,
                    )
                {
                    self.choose(choice);
                }
            }
            Screen::Play(play) => {
                if let Some(exit) = play.handle_ui_event(canvas, event, context) {
                    self.handle_exit(exit);
                }
            }
            Screen::Watch(viewer) => {
                viewer.show_timeline_bar(canvas, Some(event), context.control_labels());
            }
        }
    }
}

/// The sound that an event makes in a form.
fn sound_of(event: &UiEvent) -> Option<SoundEffect> {
    use KeyCode::{ArrowDown, ArrowLeft, ArrowRight, ArrowUp, Enter, NumpadEnter, Tab};
    match event {
        UiEvent::Click(_) | UiEvent::Key(Enter | NumpadEnter, _) => Some(SoundEffect::MenuSelect),
        UiEvent::Key(ArrowUp | ArrowDown | ArrowLeft | ArrowRight | Tab, _) => {
            Some(SoundEffect::MenuMove)
        }
        _ => None,
    }
}
