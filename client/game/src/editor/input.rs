//! The editor's keys, and the pointer over its grid and its live view.

use super::Editor;
use super::files::NextStep;
use super::tools::EditorTool;
use super::ui::{EditorLayout, EditorPage};
use crate::ui::{Canvas, KeyCode, UiEvent, UiPoint};

/// How far an arrow key pans, in units.
const PAN_STEP: f32 = 60.0;
/// How far a key moves the camera, in cells, and turns it, in degrees.
const CAMERA_STEP: f64 = 0.25;
const CAMERA_TURN: f64 = 7.5;
const DEGREES_PER_UNIT: f64 = 0.4;

/// What a drag is doing.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PointerGesture {
    Tool,
    /// Aiming the camera at the pointer.
    Aim,
    /// Turning the camera by the live view.
    Turn,
    /// It began on a button, or on nothing.
    Idle,
}

impl Editor {
    /// Acts on a letter that is pressed with Ctrl or Command.
    pub fn handle_shortcut(&mut self, letter: char, has_shift: bool) {
        if self.page.is_some() {
            return;
        }
        self.end_gesture();
        match (letter.to_ascii_lowercase(), has_shift) {
            ('s', false) => self.save(None),
            ('s', true) => self.open_page(EditorPage::save_as(None)),
            ('z', false) => self.undo(),
            ('z', true) | ('y', _) => self.redo(),
            ('a', _) => self.tools.select_all(&self.map),
            ('c', _) => self.tools.copy(&self.map),
            ('x', _) => {
                self.tools.copy(&self.map);
                self.tools.delete(&mut self.map);
            }
            ('v', _) => self.tools.paste(&mut self.map, self.hovered),
            _ => {}
        }
    }

    pub(super) fn undo(&mut self) {
        self.tools.cancel();
        self.map.undo();
    }

    pub(super) fn redo(&mut self) {
        self.tools.cancel();
        self.map.redo();
    }

    /// Ends any drag, and commits what it drew.
    pub fn end_gesture(&mut self) {
        self.gesture = None;
        self.tools.release(&mut self.map);
    }

    pub(super) fn handle_key(&mut self, key: KeyCode) {
        use KeyCode::*;
        const DIGITS: [KeyCode; 8] = [
            Digit1, Digit2, Digit3, Digit4, Digit5, Digit6, Digit7, Digit8,
        ];
        if let Some(index) = DIGITS.iter().position(|&digit| digit == key) {
            self.end_gesture();
            self.tools.choose_tool(EditorTool::ALL[index].0);
        }
        match key {
            Enter | NumpadEnter => self.drive(None),
            Space => self.drive(self.hovered),
            Escape => {
                let has_cancelled = self.tools.cancel();
                if !has_cancelled {
                    self.ask_then(NextStep::Close);
                }
            }
            Delete | Backspace => self.tools.delete(&mut self.map),
            Home | Digit0 => self.grid_view = None,
            Equal | NumpadAdd => self.zoom(1, None),
            Minus | NumpadSubtract => self.zoom(-1, None),
            ArrowLeft => self.pan([PAN_STEP, 0.0]),
            ArrowRight => self.pan([-PAN_STEP, 0.0]),
            ArrowUp => self.pan([0.0, PAN_STEP]),
            ArrowDown => self.pan([0.0, -PAN_STEP]),
            KeyW => self.move_camera(CAMERA_STEP, 0.0),
            KeyS => self.move_camera(-CAMERA_STEP, 0.0),
            KeyA => self.move_camera(0.0, -CAMERA_TURN),
            KeyD => self.move_camera(0.0, CAMERA_TURN),
            _ => {}
        }
    }

    fn pan(&mut self, by: UiPoint) {
        if let Some(view) = &mut self.grid_view {
            view.pan(by);
        }
    }

    /// Zooms in by so many notches, about a point that is given from the middle of the grid's area.
    fn zoom(&mut self, notches: i32, about: Option<UiPoint>) {
        if let Some(view) = &mut self.grid_view {
            view.zoom(notches, about.unwrap_or_default());
        }
    }

    fn move_camera(&mut self, ahead: f64, turn: f64) {
        if let Some(camera) = &mut self.camera {
            camera.heading += turn;
            let (east, north) = camera.heading.to_radians().sin_cos();
            camera.position = [
                camera.position[0] + east * ahead,
                camera.position[1] - north * ahead,
            ];
        }
    }

    /// Follows the pointer, and acts on whatever it does over the grid or the live view.
    pub(super) fn handle_pointer(
        &mut self,
        canvas: &Canvas,
        layout: &EditorLayout,
        event: &UiEvent,
    ) {
        let previous = self.pointer;
        if let UiEvent::PointerMoved(pixel) | UiEvent::Click(pixel) | UiEvent::Drag(pixel) = *event
        {
            self.pointer = canvas.to_units(pixel);
        }
        let moved = [0, 1].map(|axis| self.pointer[axis] - previous[axis]);
        match event {
            UiEvent::Scroll(notches) if layout.grid.contains(self.pointer) => {
                self.zoom(
                    *notches,
                    Some([0, 1].map(|axis| self.pointer[axis] - layout.grid.centre()[axis])),
                );
            }
            _ if self.is_panning => self.pan(moved),
            UiEvent::Click(_) => self.begin_gesture(layout, self.pointer),
            UiEvent::Drag(_) => {
                // A finger has no click until it lifts.
                if self.gesture.is_none() {
                    self.begin_gesture(layout, previous);
                }
                self.continue_gesture(layout, moved);
            }
            _ => {}
        }
        let cell = self.top_down(layout).cell_at(self.pointer);
        self.hovered = (layout.grid.contains(self.pointer) && self.map.document().contains(cell))
            .then_some(cell);
    }

    fn begin_gesture(&mut self, layout: &EditorLayout, point: UiPoint) {
        self.end_gesture();
        self.status = None;
        let top_down = self.top_down(layout);
        self.gesture = Some(if layout.live_view.contains(point) {
            PointerGesture::Turn
        } else if !layout.grid.contains(point) {
            PointerGesture::Idle
        } else if self.tools.tool() == EditorTool::Camera {
            self.camera.get_or_insert_default().position = top_down.to_position(point);
            PointerGesture::Aim
        } else {
            self.tools.press(&mut self.map, top_down.cell_at(point));
            PointerGesture::Tool
        });
    }

    fn continue_gesture(&mut self, layout: &EditorLayout, moved: UiPoint) {
        let top_down = self.top_down(layout);
        match (self.gesture, &mut self.camera) {
            (Some(PointerGesture::Tool), _) => self
                .tools
                .drag(&mut self.map, top_down.cell_at(self.pointer)),
            (Some(PointerGesture::Turn), Some(camera)) => {
                camera.heading += f64::from(moved[0]) * DEGREES_PER_UNIT
            }
            (Some(PointerGesture::Aim), Some(camera)) => {
                let [x, y] = top_down.to_position(self.pointer);
                camera.heading = (x - camera.position[0])
                    .atan2(camera.position[1] - y)
                    .to_degrees();
            }
            _ => {}
        }
    }
}
