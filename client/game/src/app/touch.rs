//! Touch input. Each finger keeps the role that it got when it came down.
//!
//! In a race, the left half of the screen is a stick that moves, and the right half turns. In a form, a
//! finger is the pointer, and clicks when it lifts.

use super::{App, Screen, WindowInput};
use crate::hud::touch_controls::TouchStick;
use crate::settings::Control;
use crate::ui::{InputDevice, UiEvent, UiPoint};

/// How far a finger may wander, in units, and still tap.
const TAP_SLOP: f32 = 12.0;

/// What has happened to a finger.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TouchPhase {
    Down,
    Moved,
    Up,
    /// The system has taken it, for a gesture of its own.
    Cancelled,
}

#[derive(Clone, Copy)]
pub(super) enum FingerRole {
    Pointer { start: UiPoint, is_dragging: bool },
    Button(Control),
    Stick(TouchStick),
    Turn { last_x: f32 },
}

impl App {
    pub(super) fn handle_touch(&mut self, finger: i32, phase: TouchPhase, position: [f32; 2]) {
        self.context.key_names.device = InputDevice::Touch;
        self.is_away = false;
        self.pointer = position;
        let scale = self.window_pixels_per_unit();
        let point = position.map(|axis| axis / scale);
        let role = self.fingers.remove(&finger);
        let role = match (phase, role) {
            (TouchPhase::Down, _) => Some(self.begin_touch(point)),
            (TouchPhase::Moved, Some(role)) => Some(self.continue_touch(role, point)),
            (TouchPhase::Up | TouchPhase::Cancelled, Some(role)) => {
                self.end_touch(role, phase == TouchPhase::Up);
                None
            }
            (_, None) => None,
        };
        if let Some(role) = role {
            self.fingers.insert(finger, role);
        }

        let stick = self.fingers.values().find_map(|role| match role {
            FingerRole::Stick(stick) => Some(*stick),
            _ => None,
        });
        if let Screen::Play(play) = &mut self.screen {
            play.set_touch_stick(stick);
        }
    }

    fn begin_touch(&mut self, point: UiPoint) -> FingerRole {
        let mut buttons = self.ui_resources.touch_buttons.iter().rev();
        if let Some(&(_, control)) = buttons.find(|(rect, _)| rect.contains(point)) {
            self.press_control(control);
            return FingerRole::Button(control);
        }
        if let Some(role) = self.steering_role(point) {
            return role;
        }
        self.handle_ui_event(UiEvent::PointerMoved(self.pointer_in_frame()));
        FingerRole::Pointer {
            start: point,
            is_dragging: false,
        }
    }

    /// The role of a thumb at `point`, if a race is on the screen.
    fn steering_role(&self, point: UiPoint) -> Option<FingerRole> {
        if self.shows_form() || self.play_screen().is_none() {
            return None;
        }
        let is_on_left = self.pointer_in_frame()[0] < self.frame_size[0] as f32 / 2.0;
        let has_stick = self
            .fingers
            .values()
            .any(|role| matches!(role, FingerRole::Stick(_)));
        Some(if is_on_left && !has_stick {
            FingerRole::Stick(TouchStick {
                centre: point,
                thumb: point,
            })
        } else {
            FingerRole::Turn { last_x: point[0] }
        })
    }

    fn continue_touch(&mut self, role: FingerRole, point: UiPoint) -> FingerRole {
        match role {
            FingerRole::Button(_) => role,
            FingerRole::Stick(mut stick) => {
                stick.move_thumb(point);
                FingerRole::Stick(stick)
            }
            FingerRole::Turn { last_x } => {
                if let Some(play) = self.play_screen() {
                    play.turn_by_thumb(point[0] - last_x, &self.context.settings);
                }
                FingerRole::Turn { last_x: point[0] }
            }
            FingerRole::Pointer { start, is_dragging } => {
                // A thumb that was put down in the lobby is ready for the race.
                if let Some(role) = self.steering_role(point) {
                    self.is_dragging = false;
                    return role;
                }
                let is_dragging =
                    is_dragging || (point[0] - start[0]).hypot(point[1] - start[1]) > TAP_SLOP;
                if is_dragging {
                    self.is_dragging = true;
                    self.handle_ui_event(UiEvent::Drag(self.pointer_in_frame()));
                }
                FingerRole::Pointer { start, is_dragging }
            }
        }
    }

    fn end_touch(&mut self, role: FingerRole, was_lifted: bool) {
        match role {
            FingerRole::Button(control) => self.release_control(control),
            FingerRole::Pointer {
                is_dragging: false, ..
            } if was_lifted => {
                self.handle_ui_event(UiEvent::Click(self.pointer_in_frame()));
            }
            FingerRole::Pointer { .. } => self.is_dragging = false,
            FingerRole::Stick(_) | FingerRole::Turn { .. } => {}
        }
        self.offer_to_editor(WindowInput::ButtonUp);
    }
}
