//! The [`App`] is the whole game as the player meets it: the menu, a race or a replay, with perhaps
//! a dialog over it.
//!
//! It is sans-I/O. A platform's main loop does this:
//!
//! 1. passes on input with [`App::handle_input`];
//! 2. calls [`App::advance`], and [`App::draw`] if there is a new frame;
//! 3. carries out [`App::take_requests`], and answers them with [`App::handle_event`] or
//!    [`App::attach_session`];
//! 4. sleeps for up to [`App::idle_timeout`], or until there is input or an answer.
//!
//! Every `now` is the time since one fixed moment, which the platform chooses.

mod context;
mod dialogs;
mod drawing;
mod editing;
mod events;
mod full_screen;
mod gamepad;
mod input;
mod navigation;
mod own_map;
mod play;
mod replays;
mod speed_effect;
mod touch;
mod view_options;
mod viewport;
mod withheld_images;

#[cfg(test)]
mod tests;

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::time::Duration;

use cubrace_core::replay::Replay;
use cubrace_render::DebugView;

pub use context::AppConfig;
pub use gamepad::GamepadState;
pub use input::WindowInput;
pub use touch::TouchPhase;

use crate::hud::{Notices, PerfOverlay};
use crate::menu::Menu;
use crate::platform::{PlatformRequest, SessionFailure, SessionTarget};
use crate::replay_viewer::ReplayViewer;
use crate::settings::Settings;
use crate::sound::Sound;
use crate::ui::{Canvas, Colour, DisplayMetrics, InputDevice, KeyNames, ShownField, UiResources};
use crate::view::RaceView;
use context::AppContext;
use dialogs::OpenDialog;
use editing::Editing;
use full_screen::FullScreenState;
use own_map::OwnMap;
use play::PlayScreen;
use replays::ReplayUse;
use touch::FingerRole;
use viewport::Viewport;

/// How often a still screen looks for news from the server.
const POLL_INTERVAL: Duration = Duration::from_millis(100);
/// After a key or a click, the app looks for news on every frame for this long, so that the server's
/// answer shows at once.
const FAST_POLL_TIME: Duration = Duration::from_millis(400);
/// The longest step of time. After a longer gap, such as a sleep, held keys and replays do not leap.
const MAX_STEP: Duration = Duration::from_millis(250);

/// What the app first shows. On the desktop, leaving a race or a replay that it began with quits.
pub enum InitialScreen {
    Menu,
    Play(SessionTarget),
    Watch(Replay),
    /// The editor, on this file, which need not exist.
    Edit(PathBuf),
}

enum Screen {
    /// The menu, or an empty screen if the app has none.
    Menu,
    Play(Box<PlayScreen>),
    Watch(Box<ReplayViewer>),
}

/// The state of the whole client.
pub struct App {
    context: AppContext,
    screen: Screen,
    /// None if the app went straight to a race or a replay, so that leaving it quits.
    menu: Option<Menu>,
    dialog: Option<OpenDialog>,
    viewport: Viewport,
    ui_resources: UiResources,
    notices: Notices,
    /// The frame times, while they are on show.
    perf_overlay: Option<PerfOverlay>,

    /// How many sessions have been left but have not closed yet.
    closing_sessions: usize,
    /// The withheld images that the current session has given a notice of.
    announced_images: HashSet<String>,
    /// The replay that is being read, unless the player has since gone elsewhere.
    opening_replay: Option<(PathBuf, ReplayUse)>,
    /// The open editor, which covers every screen.
    editing: Option<Box<Editing>>,
    /// The player's own map, while it is read or its sheet is up. It takes the menu's place.
    own_map: Option<OwnMap>,
    /// Whether a guest has been asked for a name, so that one who gave none is not asked again.
    has_asked_name: bool,
    /// Whether to save the next frame.
    wants_screenshot: bool,
    is_saving_screenshot: bool,

    /// The last frame's width and height, in pixels.
    frame_size: [usize; 2],
    /// The pointer's position, in the window's pixels.
    pointer: [f32; 2],
    /// Whether the mouse button is down.
    is_dragging: bool,
    /// What each finger on the screen is doing, by its id.
    fingers: HashMap<i32, FingerRole>,
    /// The gamepad as it was last reported.
    gamepad: GamepadState,
    /// The screen, if it may be a phone's. Its pixels are the window's.
    display: Option<DisplayMetrics>,
    /// Whether the focus was lost, and there has been no key or click since.
    is_away: bool,

    /// The time that the app has been advanced to.
    now: Duration,
    fast_poll_until: Duration,
    needs_drawing: bool,
    quits_at: Option<Duration>,
    /// Why the game that the app began with failed, for [`Self::finish`] to report.
    failure: Option<SessionFailure>,

    requests: Vec<PlatformRequest>,
    sounds: Vec<Sound>,
    full_screen: FullScreenState,
}

impl App {
    pub fn new(screen: InitialScreen, config: AppConfig, now: Duration) -> Self {
        let mut app = Self {
            ui_resources: UiResources::new(config.bundle, config.typeface),
            fingers: HashMap::new(),
            gamepad: GamepadState::default(),
            display: None,
            viewport: Viewport::new(config.profiling_clock),
            context: AppContext::new(config),
            screen: Screen::Menu,
            menu: None,
            dialog: None,
            notices: Notices::default(),
            perf_overlay: None,
            closing_sessions: 0,
            announced_images: HashSet::new(),
            opening_replay: None,
            own_map: None,
            editing: None,
            has_asked_name: false,
            wants_screenshot: false,
            is_saving_screenshot: false,
            frame_size: [0, 0],
            pointer: [0.0; 2],
            is_dragging: false,
            is_away: false,
            now,
            fast_poll_until: now,
            needs_drawing: true,
            quits_at: None,
            failure: None,
            requests: Vec::new(),
            sounds: Vec::new(),
            full_screen: FullScreenState::default(),
        };
        if app.context.defaults.platform.is_browser() || matches!(screen, InitialScreen::Menu) {
            app.menu = Some(app.new_menu());
        }
        match screen {
            InitialScreen::Menu => {}
            InitialScreen::Play(target) => app.start_session(target),
            InitialScreen::Watch(replay) => app.show_replay(replay),
            InitialScreen::Edit(file) => app.open_editor(Some(file)),
        }
        app
    }

    /// Moves on to `now`, and returns whether there is a new frame to draw.
    pub fn advance(&mut self, now: Duration) -> bool {
        self.pass_time(now);
        let has_changed = match &mut self.screen {
            Screen::Menu => self.editing.is_none() && self.poll_menu(),
            Screen::Play(play) => {
                let (events, has_changed) = play.refresh(now);
                play.update_coach(&mut self.context.settings);
                self.requests.extend(play.update_ghost());
                self.requests
                    .extend(play.take_board_link().map(PlatformRequest::OpenLink));
                self.viewport
                    .update(&play.view, &events, now, &mut self.sounds);
                has_changed
            }
            Screen::Watch(_) => false,
        };
        if self.play_screen().is_some_and(PlayScreen::has_ended) {
            self.leave_screen();
        }
        self.poll_editor();
        self.announce_withheld_images();
        self.apply_settings();
        // One more frame follows each change, to show where a movement stopped, or where the focus went
        // when its widget was removed.
        let is_changing = has_changed || self.is_moving();
        let has_new_frame = self.needs_drawing || is_changing;
        self.needs_drawing = is_changing;
        has_new_frame
    }

    /// How long the app can go without being advanced. None is until the next input or event.
    pub fn idle_timeout(&self) -> Option<Duration> {
        if self.needs_drawing || self.now < self.fast_poll_until {
            Some(Duration::ZERO)
        } else if self.quits_at.is_some()
            || self.play_screen().is_some()
            || self
                .editing
                .as_ref()
                .is_some_and(|editing| editing.editor.needs_polling())
        {
            Some(POLL_INTERVAL)
        } else {
            None
        }
    }

    /// What the app has asked for since the last call, in order.
    pub fn take_requests(&mut self) -> Vec<PlatformRequest> {
        std::mem::take(&mut self.requests)
    }

    /// The sounds to play now.
    pub fn take_sounds(&mut self) -> Vec<Sound> {
        std::mem::take(&mut self.sounds)
    }

    /// Whether the mouse should be captured, for looking round.
    pub fn wants_mouse(&self) -> bool {
        let is_steering = if self.is_editing() {
            self.is_driving()
        } else {
            self.play_screen().is_some_and(PlayScreen::wants_mouse)
        };
        is_steering
            && !self.is_away
            && self.context.key_names.device == InputDevice::Keyboard
            && self.dialog.is_none()
    }

    /// Whether keys go to a text field or to the chat.
    pub fn is_typing(&self) -> bool {
        if let Some(open) = &self.dialog {
            return open.dialog.is_typing();
        }
        if let Some(editing) = &self.editing {
            return editing.editor.is_typing();
        }
        match &self.screen {
            Screen::Menu => {
                self.own_map.is_none() && self.menu.as_ref().is_some_and(Menu::is_typing)
            }
            Screen::Play(play) => play.is_typing(),
            Screen::Watch(_) => false,
        }
    }

    /// The time that the app has been advanced to.
    pub fn now(&self) -> Duration {
        self.now
    }

    pub fn settings(&self) -> &Settings {
        &self.context.settings
    }

    /// The names of the keys, for the platform to add to as it learns the keyboard's layout.
    pub fn key_names_mut(&mut self) -> &mut KeyNames {
        &mut self.context.key_names
    }

    /// Sets the size of the frames to come, as a share of the window's.
    pub fn set_frame_scale(&mut self, scale: f32) {
        self.viewport.frame_scale = scale;
    }

    /// Describes the screen, so that a phone gets a layout of its own. Call it when the window is resized.
    pub fn set_display(&mut self, display: DisplayMetrics) {
        self.display = Some(display);
        self.needs_drawing = true;
    }

    /// The text fields in the last frame, with their rectangles in the window's pixels.
    pub fn text_fields(&mut self) -> Vec<ShownField> {
        let scale = self.window_pixels_per_unit();
        let in_pixels = |field: &ShownField| ShownField {
            rect: field.rect.scaled(scale),
            ..field.clone()
        };
        self.ui_resources.fields.iter().map(in_pixels).collect()
    }

    fn window_pixels_per_unit(&mut self) -> f32 {
        let canvas = Canvas::layout_only(self.frame_size, &mut self.ui_resources);
        canvas.scale() / self.viewport.frame_scale
    }

    /// Whether the scene moves by itself, so that a slow frame would show.
    pub fn is_animating(&self) -> bool {
        match &self.screen {
            _ if self.is_editing() => self.is_driving(),
            Screen::Menu => false,
            Screen::Play(play) => !play.is_still(),
            Screen::Watch(viewer) => {
                let is_sweeping = matches!(self.viewport.options.debug_view, DebugView::Columns(_));
                viewer.is_animating() || is_sweeping
            }
        }
    }

    pub fn has_dialog(&self) -> bool {
        self.dialog.is_some()
    }

    /// The live race that is on the screen, if one is.
    pub fn race(&self) -> Option<&RaceView> {
        self.play_screen().map(|play| &play.view)
    }

    /// Whether the platform should now call [`Self::finish`] and exit.
    pub fn has_quit(&self) -> bool {
        self.quits_at.is_some_and(|at| at <= self.now)
    }

    /// Leaves any race, and says whether the game that the app began with failed. The platform must
    /// then carry out the last requests, and wait for its sessions to close.
    pub fn finish(&mut self) -> Result<(), SessionFailure> {
        self.keep_unsaved_work();
        let failed_session = self.close_screen();
        self.context.apply_settings(&mut self.requests);
        let failure = self.failure.take();
        match failure.or(failed_session.map(|failed| failed.failure)) {
            Some(failure) => Err(failure),
            None => Ok(()),
        }
    }

    fn play_screen(&self) -> Option<&PlayScreen> {
        match &self.screen {
            Screen::Play(play) => Some(play),
            Screen::Menu | Screen::Watch(_) => None,
        }
    }

    /// Applies held keys and plays a replay, up to `now`. It is also called before each key, so that
    /// a key counts for just as long as it was held.
    fn pass_time(&mut self, now: Duration) {
        let elapsed = now.saturating_sub(self.now).min(MAX_STEP);
        self.now = now;
        self.advance_test_drive(elapsed);
        match &mut self.screen {
            Screen::Menu => {}
            Screen::Play(play) => {
                play.set_device(self.context.key_names.device);
                play.apply_held_keys(elapsed, &self.context.settings, &mut self.viewport.options);
            }
            Screen::Watch(viewer) => {
                let events = viewer.advance(elapsed);
                self.viewport.options.advance(elapsed, 0.0);
                self.viewport
                    .update(&viewer.view, &events, now, &mut self.sounds);
            }
        }
    }

    /// Returns whether the menu has anything new to show.
    fn poll_menu(&mut self) -> bool {
        let Some(menu) = &mut self.menu else {
            return false;
        };
        let has_changed = menu.poll(&mut self.requests);
        // A session that is still closing may have a time to save.
        if self.closing_sessions == 0 {
            menu.request_best_times(&mut self.requests);
        }
        if let Some(choice) = menu.take_choice() {
            self.choose(choice);
        }
        has_changed
    }

    /// Whether the screen changes from frame to frame by itself.
    fn is_moving(&self) -> bool {
        self.notices.any_showing(self.now) || self.is_animating()
    }

    /// Applies and saves changed settings, but not while a slider may be being dragged.
    fn apply_settings(&mut self) {
        if !self.is_dragging {
            self.context.apply_settings(&mut self.requests);
        }
    }

    /// Shows a notice of something that is wrong.
    fn warn(&mut self, text: String) {
        self.notices.show(text, Colour::CORAL, self.now);
        self.needs_drawing = true;
    }
}
