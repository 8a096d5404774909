//! The [`Shell`] is the only code that touches the window: it feeds the app and shows its frames.

use std::num::NonZeroU32;
use std::rc::Rc;
use std::time::{Duration, Instant};

use anyhow::{Context, anyhow};
use cubrace_server::bundle::Bundle;
use softbuffer::Surface;
use winit::application::ApplicationHandler;
use winit::dpi::{LogicalSize, PhysicalSize, Size};
use winit::event::{DeviceEvent, DeviceId, KeyEvent, MouseButton, MouseScrollDelta, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow};
use winit::keyboard::PhysicalKey;
use winit::platform::modifier_supplement::KeyEventExtModifierSupplement;
use winit::raw_window_handle::{HasWindowHandle, RawWindowHandle};
use winit::window::{CursorGrabMode, Fullscreen, Icon, Window, WindowId};

use super::app::{App, Input};
use super::mouse::Mouse;
use super::pacer::Pacer;
use crate::hud::FrameCost;
use crate::render::Frame;
use crate::sound::Speaker;

const USUAL_SIZE: LogicalSize<u32> = LogicalSize::new(1280, 720);
/// A window that cannot be seen is not drawn, and its game is looked at only this often.
const HIDDEN_REST: Duration = Duration::from_millis(100);
/// Of a touchpad's scrolling.
const PIXELS_EACH_NOTCH: f64 = 40.0;

pub struct Shell {
    app: App,
    size: Size,
    icon: Option<Icon>,
    surface: Option<Surface<Rc<Window>, Rc<Window>>>,
    pacer: Pacer,
    mouse: Mouse,
    speaker: Speaker,
    has_focus: bool,
    is_covered: bool,
    fault: Option<anyhow::Error>,
}

impl Shell {
    pub fn new(app: App, size: Option<(u32, u32)>, bundle: &Bundle) -> Self {
        Self {
            app,
            size: size.map_or(USUAL_SIZE.into(), |size| PhysicalSize::<u32>::from(size).into()),
            icon: bundle.art("ui/icon").and_then(|art| Icon::from_rgba(art.rgba, art.width, art.height).ok()),
            surface: None,
            pacer: Pacer::new(Instant::now()),
            mouse: Mouse::default(),
            speaker: Speaker::start(),
            has_focus: false,
            is_covered: false,
            fault: None,
        }
    }

    pub fn finish(self) -> anyhow::Result<()> {
        let outcome = self.app.finish();
        self.fault.map_or(outcome, Err)
    }

    fn open(&mut self, event_loop: &ActiveEventLoop) -> anyhow::Result<()> {
        let attributes = Window::default_attributes().with_title("Cubrace").with_inner_size(self.size);
        let window = Rc::new(event_loop.create_window(attributes.with_window_icon(self.icon.take()))?);
        self.mouse = Mouse::new(matches!(window.window_handle()?.as_raw(), RawWindowHandle::Xlib(_)));
        let context = softbuffer::Context::new(window.clone()).map_err(unshared)?;
        self.surface = Some(Surface::new(&context, window).map_err(unshared)?);
        self.follow_display();
        Ok(())
    }

    fn window(&self) -> Option<Rc<Window>> {
        self.surface.as_ref().map(|surface| surface.window().clone())
    }

    fn follow_display(&mut self) {
        let monitor = self.window().and_then(|window| window.current_monitor());
        self.pacer.set_display_rate(monitor.and_then(|monitor| monitor.refresh_rate_millihertz()));
    }

    fn draw(&mut self) -> anyhow::Result<()> {
        let Some(surface) = &mut self.surface else { return Ok(()) };
        let size = surface.window().inner_size();
        // A minimised window has no size.
        let (Some(width), Some(height)) = (NonZeroU32::new(size.width), NonZeroU32::new(size.height)) else {
            return Ok(());
        };
        surface.resize(width, height).map_err(unshared)?;
        let mut buffer = surface.buffer_mut().map_err(unshared)?;
        let began = Instant::now();
        let frame =
            &mut Frame { pixels: &mut buffer, width: size.width as usize, height: size.height as usize };
        let timings = self.app.draw(frame);
        let drawing = began.elapsed();
        buffer.present().map_err(unshared)?;
        let (rays, paint, present) = (timings.rays, timings.paint, began.elapsed() - drawing);
        self.app.note_cost(FrameCost {
            began,
            rays,
            paint,
            hud: drawing.saturating_sub(rays + paint),
            present,
        });
        Ok(())
    }

    fn key(&mut self, event: KeyEvent) -> Option<Input> {
        let PhysicalKey::Code(key) = event.physical_key else { return None };
        if !event.state.is_pressed() {
            return Some(Input::KeyUp(key));
        }
        self.app.desk.names.learn(key, event.key_without_modifiers().to_text().unwrap_or_default());
        Some(Input::KeyDown { key, typed: event.text.unwrap_or_default().into(), is_repeat: event.repeat })
    }

    fn translate(&mut self, event: WindowEvent) -> Option<Input> {
        match event {
            // Keys that were already down when the focus came, such as Alt and Tab, are not for the game.
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. } => self.key(event),
            WindowEvent::CursorMoved { position, .. } => Some(Input::Pointer(position.cast::<f32>().into())),
            WindowEvent::MouseInput { state, button: MouseButton::Left, .. } => {
                Some(if state.is_pressed() { Input::ButtonDown } else { Input::ButtonUp })
            }
            WindowEvent::MouseWheel { delta, .. } => Some(Input::Wheel(self.mouse.scroll(match delta {
                MouseScrollDelta::LineDelta(_, lines) => lines.into(),
                MouseScrollDelta::PixelDelta(pixels) => pixels.y / PIXELS_EACH_NOTCH,
            }))),
            WindowEvent::Focused(has_focus) => {
                (std::mem::replace(&mut self.has_focus, has_focus) && !has_focus).then_some(Input::FocusLost)
            }
            WindowEvent::DroppedFile(path) => Some(Input::Dropped(path)),
            _ => None,
        }
    }

    fn carry_out_wishes(&mut self, window: &Window) {
        let volume = self.app.desk.settings.volume.factor();
        self.app.sounds.drain(..).for_each(|sound| self.speaker.play(sound, volume));
        if std::mem::take(&mut self.app.toggles_full_screen) {
            window.set_fullscreen(window.fullscreen().xor(Some(Fullscreen::Borderless(None))));
        }
        let wants_mouse = self.has_focus && self.app.wants_mouse();
        if wants_mouse != self.mouse.is_captured() {
            let grab = |mode| window.set_cursor_grab(mode).is_ok();
            window.set_cursor_visible(!wants_mouse);
            if wants_mouse {
                self.mouse.capture(grab);
            } else {
                grab(CursorGrabMode::None);
                self.mouse.free();
            }
        }
    }

    fn next_frame(&self) -> Option<Instant> {
        let rest = self.app.patience()?.max(if self.is_covered { HIDDEN_REST } else { Duration::ZERO });
        Some(self.pacer.due(self.frame_cap(), rest))
    }

    fn frame_cap(&self) -> Option<i64> {
        self.app.desk.settings.frame_cap.map(|cap| cap.get())
    }
}

impl ApplicationHandler for Shell {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.surface.is_none() {
            self.fault = self.open(event_loop).context("cannot open a window").err();
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => event_loop.exit(),
            WindowEvent::RedrawRequested if event_loop.exiting() => {}
            WindowEvent::RedrawRequested => {
                self.fault = self.draw().context("cannot draw in the window").err()
            }
            WindowEvent::Moved(_) | WindowEvent::ScaleFactorChanged { .. } => self.follow_display(),
            WindowEvent::Occluded(true) => self.is_covered = true,
            WindowEvent::Occluded(false) | WindowEvent::Resized(_) => {
                self.is_covered = false;
                self.window().iter().for_each(|window| window.request_redraw());
            }
            event => {
                self.translate(event).into_iter().for_each(|input| self.app.handle(input, Instant::now()))
            }
        }
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        if let DeviceEvent::MouseMotion { delta } = event
            && let Some(counts) = self.mouse.look(delta)
        {
            self.app.handle(Input::Look(counts), Instant::now());
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        let Some(window) = self.window().filter(|_| self.fault.is_none() && !event_loop.exiting()) else {
            return event_loop.exit();
        };
        let now = Instant::now();
        if self.next_frame().is_some_and(|due| due <= now) {
            self.pacer.begin_frame(self.frame_cap(), now);
            if self.app.advance(now) && !self.is_covered {
                window.request_redraw();
            }
        }
        if self.app.has_quit() {
            return event_loop.exit();
        }
        self.carry_out_wishes(&window);
        event_loop.set_control_flow(self.next_frame().map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.surface = None;
    }
}

/// softbuffer's errors cannot be sent between threads, as anyhow's must.
fn unshared(error: softbuffer::SoftBufferError) -> anyhow::Error {
    anyhow!("{error}")
}
