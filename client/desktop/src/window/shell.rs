//! The [`WindowShell`] is the main loop: it feeds the app with input and shows its frames.

use std::num::NonZeroU32;
use std::rc::Rc;
use std::time::{Duration, Instant};

use anyhow::{Context, anyhow};
use cubrace_assets::bundle::AssetBundle;
use cubrace_game::app::{App, WindowInput};
use cubrace_game::hud::FrameCost;
use cubrace_render::Frame;
use softbuffer::Surface;
use winit::application::ApplicationHandler;
use winit::dpi::{LogicalSize, PhysicalPosition, PhysicalSize, Size};
use winit::event::{DeviceEvent, DeviceId, ElementState, Ime, MouseButton, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow};
use winit::keyboard::ModifiersState;
use winit::window::{CursorGrabMode, Fullscreen, Icon, Window, WindowId};

use super::mouse::{Mouse, grab_modes};
use super::pacer::FramePacer;
use super::{display, frame_size, input};
use crate::audio::Speaker;
use crate::executor::RequestExecutor;

const DEFAULT_SIZE: LogicalSize<u32> = LogicalSize::new(1280, 720);
/// How often the app is advanced while the window cannot be seen, and so is not drawn.
const HIDDEN_INTERVAL: Duration = Duration::from_millis(100);
/// Wayland holds a redraw back until it wants a frame. After a longer delay than this, the app is
/// advanced again before it is drawn.
const MAX_DRAW_DELAY: Duration = Duration::from_millis(2);

/// What another thread can tell the event loop.
pub enum ShellEvent {
    /// The executor has an answer for the app.
    Wake,
    /// A signal has asked the program to stop.
    Stop,
}

pub struct WindowShell {
    app: App,
    executor: RequestExecutor,
    /// The moment at which the app's clock was zero.
    epoch: Instant,
    /// The size and the icon that the window is to open with.
    initial_size: Size,
    icon: Option<Icon>,
    opens_full_screen: bool,
    /// The window, while it is open.
    surface: Option<Surface<Rc<Window>, Rc<Window>>>,
    pacer: FramePacer,
    mouse: Mouse,
    speaker: Speaker,
    modifiers: ModifiersState,
    has_focus: bool,
    /// Whether the window is covered or minimised.
    is_hidden: bool,
    /// Whether the system stretches a smaller frame over the window.
    stretches_frames: bool,
    /// Whether keys go through the system's input method.
    allows_ime: bool,
    /// The error that ends the event loop.
    error: Option<anyhow::Error>,
}

impl WindowShell {
    pub fn new(
        mut app: App,
        mut executor: RequestExecutor,
        size: Option<(u32, u32)>,
        bundle: &AssetBundle,
    ) -> Self {
        let epoch = Instant::now();
        // The command line's session can connect while the window opens.
        executor.serve(&mut app, Duration::ZERO);
        let icon = bundle.art("ui/icon");
        // A size on the command line wins over the setting, and leaves it as it is.
        let opens_full_screen = app.take_full_screen_request() == Some(true) && size.is_none();
        Self {
            opens_full_screen,
            app,
            executor,
            epoch,
            initial_size: match size {
                Some(size) => PhysicalSize::<u32>::from(size).into(),
                None => DEFAULT_SIZE.into(),
            },
            icon: icon.and_then(|art| Icon::from_rgba(art.rgba, art.width, art.height).ok()),
            surface: None,
            pacer: FramePacer::new(epoch),
            mouse: Mouse::default(),
            speaker: Speaker::start(),
            modifiers: ModifiersState::empty(),
            has_focus: false,
            is_hidden: false,
            stretches_frames: false,
            allows_ime: false,
            error: None,
        }
    }

    /// Leaves any race and says how it all went. Call it once the event loop and the window have gone.
    pub fn into_outcome(mut self) -> anyhow::Result<()> {
        self.finish();
        self.error.map_or(Ok(()), Err)
    }

    fn finish(&mut self) {
        if let Err(error) = self.executor.finish(&mut self.app) {
            self.error.get_or_insert(error);
        }
    }

    fn open_window(&mut self, event_loop: &ActiveEventLoop) -> anyhow::Result<()> {
        let attributes = display::window_attributes()
            .with_inner_size(self.initial_size)
            .with_window_icon(self.icon.take())
            .with_fullscreen(
                self.opens_full_screen
                    .then_some(Fullscreen::Borderless(None)),
            );
        let window = Rc::new(event_loop.create_window(attributes)?);
        self.mouse = Mouse::new(display::x11_id(&window).is_some());
        let context = softbuffer::Context::new(window.clone()).map_err(to_anyhow)?;
        self.surface = Some(Surface::new(&context, window.clone()).map_err(to_anyhow)?);
        self.stretches_frames = frame_size::enable_stretching(&window);
        self.update_display_rate();
        Ok(())
    }

    fn window(&self) -> Option<Rc<Window>> {
        Some(self.surface.as_ref()?.window().clone())
    }

    fn update_display_rate(&mut self) {
        let monitor = self.window().and_then(|window| window.current_monitor());
        let millihertz = monitor.and_then(|monitor| monitor.refresh_rate_millihertz());
        self.pacer.set_display_rate(millihertz);
    }

    fn serve_requests(&mut self) {
        self.executor.serve(&mut self.app, self.epoch.elapsed());
    }

    /// Advances the app to the present. Returns whether it has a new frame to draw.
    fn advance(&mut self) -> bool {
        let has_frame = self.app.advance(self.epoch.elapsed());
        self.serve_requests();
        has_frame
    }

    fn draw(&mut self) -> anyhow::Result<()> {
        if self.epoch.elapsed() > self.app.now() + MAX_DRAW_DELAY {
            self.advance();
        }
        let Some(surface) = &mut self.surface else {
            return Ok(());
        };
        let window = surface.window().clone();
        let scale = if self.stretches_frames {
            let render_scale = self.app.settings().render_scale.factor();
            frame_size::frame_scale(render_scale, window.scale_factor())
        } else {
            1.0
        };
        self.app.set_frame_scale(scale);
        let size = frame_size::scaled(window.inner_size(), scale);
        // A minimised window has no size.
        let (Some(width), Some(height)) =
            (NonZeroU32::new(size.width), NonZeroU32::new(size.height))
        else {
            return Ok(());
        };
        surface.resize(width, height).map_err(to_anyhow)?;
        let mut buffer = surface.buffer_mut().map_err(to_anyhow)?;
        let began = self.epoch.elapsed();
        let timings = self.app.draw(&mut Frame {
            pixels: &mut buffer,
            width: size.width as usize,
            height: size.height as usize,
        });
        let drawn = self.epoch.elapsed();
        // Wayland never says that a window is hidden, but after this it asks for no frames while it is.
        window.pre_present_notify();
        buffer.present().map_err(to_anyhow)?;
        self.app.record_frame_cost(FrameCost {
            began_at: began,
            rays: timings.rays,
            paint: timings.paint,
            hud: (drawn - began).saturating_sub(timings.rays + timings.paint),
            present: self.epoch.elapsed() - drawn,
        });
        Ok(())
    }

    /// The input that a window event is, if it is one.
    fn translate(&mut self, event: WindowEvent) -> Option<WindowInput> {
        match event {
            // Keys that were already down when the focus came, such as Alt and Tab, are not for the game.
            WindowEvent::KeyboardInput {
                event,
                is_synthetic: false,
                ..
            } => {
                if self.app.is_editing()
                    && let Some(shortcut) = input::translate_shortcut(&event, self.modifiers)
                {
                    return Some(shortcut);
                }
                input::translate_key(&event, self.modifiers, self.app.key_names_mut())
            }
            WindowEvent::Ime(Ime::Commit(text)) if self.allows_ime => Some(WindowInput::Text(text)),
            WindowEvent::CursorMoved { position, .. } => {
                Some(WindowInput::Pointer(position.cast::<f32>().into()))
            }
            WindowEvent::MouseInput {
                state,
                button: MouseButton::Left,
                ..
            } => match state {
                ElementState::Pressed => Some(WindowInput::ButtonDown),
                ElementState::Released => Some(WindowInput::ButtonUp),
            },
            WindowEvent::MouseInput {
                state,
                button: MouseButton::Right | MouseButton::Middle,
                ..
            } => Some(WindowInput::PanButton(state.is_pressed())),
            WindowEvent::MouseWheel { delta, .. } => {
                Some(WindowInput::Wheel(self.mouse.scroll(input::notches(delta))))
            }
            WindowEvent::Focused(has_focus) => {
                let had_focus = std::mem::replace(&mut self.has_focus, has_focus);
                (had_focus && !has_focus).then_some(WindowInput::FocusLost)
            }
            WindowEvent::DroppedFile(path) => Some(WindowInput::Dropped(path)),
            _ => None,
        }
    }

    fn handle_input(&mut self, input: WindowInput) {
        let is_press = matches!(
            input,
            WindowInput::KeyDown {
                is_repeat: false,
                ..
            } | WindowInput::ButtonDown
        );
        // X11 refuses a grab while the window manager still has its own, as it does after Alt+Tab.
        if is_press
            && self.mouse.has_failed_grab()
            && let Some(window) = self.window()
        {
            self.capture_mouse(&window);
        }
        self.app.handle_input(input, self.epoch.elapsed());
        self.serve_requests();
    }

    /// Plays the app's sounds, and sets full screen, the input method and the mouse as it wants.
    fn sync_with_app(&mut self, window: &Window) {
        let volume = self.app.settings().volume.factor();
        for sound in self.app.take_sounds() {
            self.speaker.play(sound, volume);
        }
        self.app.note_full_screen(window.fullscreen().is_some());
        if let Some(is_wanted) = self.app.take_full_screen_request() {
            window.set_fullscreen(is_wanted.then_some(Fullscreen::Borderless(None)));
        }
        // macOS composes dead keys only in its input method, which would swallow the keys of a race.
        // The other systems compose them in the key events.
        let wants_ime = cfg!(target_os = "macos") && self.app.is_typing();
        if wants_ime != self.allows_ime {
            self.allows_ime = wants_ime;
            window.set_ime_allowed(wants_ime);
        }
        let wants_mouse = self.has_focus && self.app.wants_mouse();
        if wants_mouse && !self.mouse.is_captured() {
            self.capture_mouse(window);
        } else if !wants_mouse && self.mouse.is_captured() {
            window.set_cursor_visible(true);
            let _ = window.set_cursor_grab(CursorGrabMode::None);
            self.mouse.release();
        }
    }

    fn capture_mouse(&mut self, window: &Window) {
        // macOS locks the pointer wherever it is, and outside the window a click would lose the focus.
        if cfg!(target_os = "macos") {
            let size = window.inner_size();
            let centre = PhysicalPosition::new(size.width / 2, size.height / 2);
            let _ = window.set_cursor_position(centre);
            self.mouse.skip_next_motion();
        }
        window.set_cursor_visible(false);
        self.mouse.capture(grab_modes(cfg!(windows)), |mode| {
            window.set_cursor_grab(mode).is_ok()
        });
    }

    /// Captures the mouse again after a move or a resize. Windows and macOS hold the pointer at a
    /// point of the screen, which the window may have left.
    fn recapture_mouse(&mut self) {
        if cfg!(any(windows, target_os = "macos"))
            && self.mouse.is_captured()
            && let Some(window) = self.window()
        {
            self.capture_mouse(&window);
        }
    }

    fn set_hidden(&mut self, is_hidden: bool) {
        self.is_hidden = is_hidden;
        if !is_hidden && let Some(window) = self.window() {
            window.request_redraw();
            if !self.has_focus {
                display::take_unmanaged_focus(&window);
            }
        }
    }

    /// When the app is next to be advanced. None means not until an event comes.
    fn next_frame(&self) -> Option<Instant> {
        let timeouts = [self.app.idle_timeout(), self.executor.idle_timeout()];
        let mut idle_time = timeouts.into_iter().flatten().min()?;
        if self.is_hidden {
            idle_time = idle_time.max(HIDDEN_INTERVAL);
        }
        Some(self.pacer.due(self.frame_cap(), idle_time))
    }

    fn frame_cap(&self) -> Option<i64> {
        self.app.settings().frame_cap.map(|cap| cap.get())
    }
}

impl ApplicationHandler<ShellEvent> for WindowShell {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.surface.is_none() {
            let opened = self.open_window(event_loop);
            self.error = opened.context("cannot open a window").err();
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        if matches!(event, WindowEvent::Moved(_) | WindowEvent::Resized(_)) {
            self.recapture_mouse();
        }
        match event {
            WindowEvent::CloseRequested => self.app.ask_to_quit(),
            WindowEvent::Destroyed => event_loop.exit(),
            WindowEvent::RedrawRequested if event_loop.exiting() => {}
            WindowEvent::RedrawRequested => {
                self.error = self.draw().context("cannot draw in the window").err();
            }
            WindowEvent::Moved(_) | WindowEvent::ScaleFactorChanged { .. } => {
                self.update_display_rate();
            }
            WindowEvent::ModifiersChanged(modifiers) => self.modifiers = modifiers.state(),
            WindowEvent::Occluded(is_hidden) => self.set_hidden(is_hidden),
            // That is how Windows tells of minimising.
            WindowEvent::Resized(size) => self.set_hidden(size.width == 0 || size.height == 0),
            event => {
                if let Some(input) = self.translate(event) {
                    self.handle_input(input);
                }
            }
        }
    }

    fn user_event(&mut self, event_loop: &ActiveEventLoop, event: ShellEvent) {
        match event {
            // `about_to_wait` follows, and serves the app.
            ShellEvent::Wake => {}
            ShellEvent::Stop => event_loop.exit(),
        }
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        if let DeviceEvent::MouseMotion { delta } = event
            && let Some(counts) = self.mouse.look(delta)
        {
            self.handle_input(WindowInput::Look(counts));
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        let is_running = self.error.is_none() && !event_loop.exiting();
        let window = match self.window() {
            Some(window) if is_running => window,
            _ => {
                event_loop.exit();
                return;
            }
        };
        self.serve_requests();
        let now = Instant::now();
        if self.next_frame().is_some_and(|due| due <= now) {
            // Wayland names a window's monitor only after its first frame, and winit has no event for
            // that or for a move to another. Asking costs no round trip.
            if display::is_wayland(&window) {
                self.update_display_rate();
            }
            self.pacer.begin_frame(self.frame_cap(), now);
            if self.advance() && !self.is_hidden {
                window.request_redraw();
            }
        }
        if self.app.has_quit() {
            event_loop.exit();
            return;
        }
        self.sync_with_app(&window);
        event_loop.set_control_flow(match self.next_frame() {
            Some(due) => ControlFlow::WaitUntil(due),
            None => ControlFlow::Wait,
        });
    }

    /// Hides the window first, because leaving a race can take seconds.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        if let Some(surface) = self.surface.take() {
            surface.window().set_visible(false);
        }
        // After Cmd+Q the event loop never returns.
        if cfg!(target_os = "macos") {
            self.finish();
        }
    }
}

/// Keeps only the text of softbuffer's error, which cannot be sent between threads as anyhow's must.
fn to_anyhow(error: softbuffer::SoftBufferError) -> anyhow::Error {
    anyhow!("{error}")
}
