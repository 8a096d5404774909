//! The editor within the app. It lies over whichever screen is up, so that a host's game goes on behind it.

use std::path::PathBuf;
use std::time::Duration;

use cubrace_render::{BakedLight, Frame, FrameTimings};

use super::play::{DEGREES_PER_COUNT, HeldKeys, PlayScreen, TURN_DEGREES_PER_SECOND};
use super::viewport::Viewport;
use super::{App, Screen, WindowInput};
use crate::editor::{Editor, EditorConfig, EditorEvent, EditorExit, TestDrive};
use crate::platform::PlatformRequest;
use crate::settings::Control;
use crate::ui::{Canvas, Colour, Hint, KeyCode, Picture, UiEvent};

/// The open editor, with any test drive.
pub(super) struct Editing {
    pub editor: Editor,
    /// The viewport of the live view and the test drive.
    pub viewport: Viewport,
    pub drive: Option<Box<TestDrive>>,
    held_keys: HeldKeys,
}

impl App {
    pub(super) fn open_editor(&mut self, file: Option<PathBuf>) {
        let defaults = &self.context.defaults;
        let config = EditorConfig {
            bundle: self.context.bundle,
            is_browser: defaults.platform.is_browser(),
            is_hosting: self.play_screen().is_some_and(PlayScreen::is_hosting),
            fresh_seed: defaults.fresh_seed,
        };
        self.editing = Some(Box::new(Editing {
            editor: Editor::new(config, file),
            viewport: Viewport::new(|| Duration::ZERO),
            drive: None,
            held_keys: HeldKeys::default(),
        }));
        if let Some(menu) = &mut self.menu {
            menu.suspend(&mut self.requests);
        }
        self.poll_editor();
    }

    pub fn is_editing(&self) -> bool {
        self.editing.is_some()
    }

    pub(super) fn is_driving(&self) -> bool {
        self.editing
            .as_ref()
            .is_some_and(|editing| editing.drive.is_some())
    }

    /// Stores the draft of any unsaved work at once, and returns whether there is any.
    pub fn keep_unsaved_work(&mut self) -> bool {
        let Some(editing) = &mut self.editing else {
            return false;
        };
        editing.editor.end_gesture();
        editing.editor.flush_draft();
        let has_unsaved_work = editing.editor.has_unsaved_work();
        self.poll_editor();
        has_unsaved_work
    }

    /// Quits, as the window's close button asks, unless there is unsaved work to ask about first.
    pub fn ask_to_quit(&mut self) {
        match &mut self.editing {
            Some(editing) => {
                editing.drive = None;
                editing.editor.ask_to_quit();
                self.needs_drawing = true;
                self.poll_editor();
            }
            None => self.quit(),
        }
    }

    /// Passes on the editor's requests, and does what it asks of the app.
    pub(super) fn poll_editor(&mut self) {
        let Some(editing) = &mut self.editing else {
            return;
        };
        let requests = editing.editor.poll(self.now);
        self.requests
            .extend(requests.into_iter().map(PlatformRequest::Editor));
        if editing.drive.is_none() {
            let (level, _) = editing.editor.live_scene().unzip();
            editing.viewport.prepare_edited(level, &self.context);
        }
        if let Some(job) = editing.viewport.take_light_job() {
            self.requests.push(PlatformRequest::BakeLight(job));
        }
        let Some(exit) = editing.editor.take_exit() else {
            return;
        };
        self.needs_drawing = true;
        match exit {
            EditorExit::Drive(drive) => {
                editing.viewport.clear();
                editing.held_keys.release_all();
                editing.drive = Some(drive);
                return;
            }
            EditorExit::Close if self.menu.is_some() || !matches!(self.screen, Screen::Menu) => {}
            EditorExit::Close | EditorExit::Quit => self.quit(),
            EditorExit::Host(map) => self.host_map(map),
        }
        self.editing = None;
    }

    /// Makes a map the next of the game that is being hosted, or else opens the host's page with it.
    fn host_map(&mut self, map: PathBuf) {
        if let Screen::Play(play) = &mut self.screen
            && play.is_hosting()
        {
            play.race_next(map);
            self.notices
                .show("Your map is next".into(), Colour::MINT, self.now);
        } else {
            let mut menu = self.menu.take().unwrap_or_else(|| self.new_menu());
            menu.open_host_page(map);
            self.menu = Some(menu);
        }
    }

    pub(super) fn on_editor_event(&mut self, event: EditorEvent) {
        if let Some(editing) = &mut self.editing {
            editing.editor.handle_event(event);
            self.needs_drawing = true;
            self.poll_editor();
        }
    }

    pub(super) fn on_light_baked(&mut self, baked: BakedLight) {
        if let Some(editing) = &mut self.editing {
            editing.viewport.set_light(baked);
            self.needs_drawing = true;
            self.poll_editor();
        }
    }

    /// Takes the input that the editor treats in its own way, and returns any other.
    pub(super) fn offer_to_editor(&mut self, input: WindowInput) -> Option<WindowInput> {
        if self.dialog.is_some() {
            return Some(input);
        }
        let Some(editing) = &mut self.editing else {
            return Some(input);
        };
        let Editing {
            editor,
            drive,
            held_keys,
            ..
        } = &mut **editing;
        let settings = &self.context.settings;
        let mut rest = None;
        match (input, drive.as_mut()) {
            (WindowInput::Shortcut { letter, has_shift }, None) => {
                editor.handle_shortcut(letter, has_shift)
            }
            (WindowInput::PanButton(is_down), None) => editor.is_panning = is_down,
            (WindowInput::Dropped(path), None) => {
                editor.handle_event(EditorEvent::FilesGiven(vec![path]))
            }
            (input @ (WindowInput::ButtonUp | WindowInput::FocusLost), _) => {
                editor.end_gesture();
                if matches!(input, WindowInput::FocusLost) {
                    editor.is_panning = false;
                    held_keys.release_all();
                }
                rest = Some(input);
            }
            (
                WindowInput::KeyDown {
                    is_repeat: true, ..
                },
                Some(_),
            ) => {}
            (
                WindowInput::KeyDown {
                    key: KeyCode::Escape | KeyCode::Enter,
                    ..
                }
                | WindowInput::MouseReleased,
                Some(_),
            ) => *drive = None,
            (input @ WindowInput::KeyDown { key, .. }, Some(drive)) => {
                match settings.keys.control(key) {
                    Some(Control::Use) => drive.use_door(),
                    Some(Control::Respawn) => drive.respawn(),
                    Some(Control::FullScreen | Control::Screenshot) => rest = Some(input),
                    Some(control) => held_keys.press(key, control, settings.arrows_move),
                    None => {}
                }
            }
            (WindowInput::KeyUp(key), _) => held_keys.release(key),
            (WindowInput::Look(counts), Some(drive)) => {
                drive.turn(counts * DEGREES_PER_COUNT * f64::from(settings.sensitivity.factor()))
            }
            (WindowInput::Dropped(_) | WindowInput::Wheel(_), Some(_)) => {}
            (input, _) => rest = Some(input),
        }
        self.poll_editor();
        rest
    }

    pub(super) fn handle_editor_ui_event(&mut self, event: UiEvent) {
        let canvas = &mut Canvas::layout_only(self.frame_size, &mut self.ui_resources);
        if let Some(editing) = &mut self.editing
            && editing.drive.is_none()
        {
            editing.editor.show(canvas, Some(event));
        }
        self.poll_editor();
    }

    pub(super) fn advance_test_drive(&mut self, elapsed: Duration) {
        if let Some(Editing {
            drive: Some(drive),
            held_keys,
            viewport,
            ..
        }) = self.editing.as_deref_mut()
        {
            drive.turn(
                held_keys.axis(Control::TurnLeft, Control::TurnRight)
                    * TURN_DEGREES_PER_SECOND
                    * elapsed.as_secs_f64(),
            );
            let events = drive.advance(elapsed, held_keys.buttons());
            viewport.update(&drive.view(), &events, self.now, &mut self.sounds);
        }
    }

    /// Draws the editor or its test drive over the whole frame. None if there is no editor.
    pub(super) fn draw_editor(&mut self, frame: &mut Frame) -> Option<FrameTimings> {
        let Editing {
            editor,
            viewport,
            drive,
            ..
        } = self.editing.as_deref_mut()?;
        viewport.frame_scale = self.viewport.frame_scale;
        if let Some(drive) = drive {
            let view = drive.view();
            let timings =
                viewport.draw_scene(view.level.as_ref(), &view.scene, &self.context, frame);
            let canvas = &mut Canvas::new(frame, &mut self.ui_resources);
            viewport.draw_hud(canvas, &view, &self.context, false, self.now);
            let screen = canvas.screen();
            canvas.hint_strip(
                &[Hint::fixed(&["Esc"], "Back to the editor")],
                [screen.centre()[0], screen.bottom() - 40.0],
            );
            return Some(timings);
        }
        // A test drive may have ended at speed, with the view widened.
        viewport.clear();
        let [width, height] = Editor::live_view_size(&Canvas::layout_only(
            self.frame_size,
            &mut self.ui_resources,
        ));
        let mut pixels = vec![0; width * height];
        let (level, scene) = editor.live_scene().unzip();
        let timings = viewport.draw_scene(
            level,
            &scene.unwrap_or_default(),
            &self.context,
            &mut Frame {
                pixels: &mut pixels,
                width,
                height,
            },
        );
        editor.live_view = Picture::from_frame(width, pixels);
        let canvas = &mut Canvas::new(frame, &mut self.ui_resources);
        canvas.begin_layer();
        editor.show(canvas, None);
        Some(timings)
    }
}
