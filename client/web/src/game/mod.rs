//! The [`WebGame`] is what the page holds: the app, with its executor and its frame.

mod input;
mod launch;

use std::time::Duration;

use cubrace_game::app::App;
use cubrace_game::frame_scaler::FrameScaler;
use cubrace_game::hud::FrameCost;
use cubrace_game::platform::PlatformEvent;
use cubrace_game::ui::{DisplayMetrics, Typeface};
use cubrace_render::{Frame, PixelBuffer};
use wasm_bindgen::prelude::*;

use crate::executor::WebExecutor;
use crate::options::UrlOptions;
use crate::page::{self, GivenFiles};
use crate::speaker::WebSpeaker;

/// The highest pixel ratio. Finer pixels cannot be told apart in a race, and the cost grows with its square.
const MAX_PIXELS_PER_POINT: f32 = 2.0;
/// The longest side of a frame.
const MAX_SIDE: f32 = 4096.0;
/// How early a display's frame may come and still count for the frame cap.
const FRAME_CAP_SLACK: Duration = Duration::from_millis(3);

#[wasm_bindgen]
pub struct WebGame {
    app: App,
    executor: WebExecutor,
    speaker: WebSpeaker,
    buffer: PixelBuffer,
    scaler: FrameScaler,
    /// The window's width and height in pixels, which is the size of a frame at full scale.
    size: [f32; 2],
    pixels_per_point: f32,
    /// When the last frame began, if it was one of a moving scene.
    animated_at: Option<Duration>,
}

#[wasm_bindgen]
impl WebGame {
    /// Takes the two font files. It throws a sentence for the player if the URL cannot be followed.
    #[wasm_bindgen(constructor)]
    pub fn new(upright: Vec<u8>, italic: Vec<u8>) -> Result<Self, String> {
        std::panic::set_hook(Box::new(|panic| page::print(&panic.to_string())));
        let options = UrlOptions::read()?;
        let typeface = Typeface {
            upright: upright.leak(),
            italic: italic.leak(),
        };
        let mut game = Self {
            app: launch::new_app(&options, typeface),
            executor: WebExecutor::new(options),
            speaker: WebSpeaker::default(),
            buffer: PixelBuffer::default(),
            scaler: FrameScaler::default(),
            size: [1.0; 2],
            pixels_per_point: 1.0,
            animated_at: None,
        };
        game.poll();
        Ok(game)
    }

    /// Takes the window's size and its four safe-area insets, in points.
    pub fn resize(&mut self, width: f32, height: f32, device_pixel_ratio: f32, insets: &[f32]) {
        let pixels_per_point = device_pixel_ratio
            .min(MAX_PIXELS_PER_POINT)
            .min(MAX_SIDE / width.max(height));
        self.pixels_per_point = pixels_per_point;
        self.size = [width, height].map(|side| side * pixels_per_point);
        self.app.set_display(DisplayMetrics {
            pixels_per_point,
            insets: insets.try_into().unwrap_or_default(),
        });
    }

    /// Does all that is due but the drawing. A hidden page gets only this.
    pub fn poll(&mut self) {
        self.executor.serve(&mut self.app, page::now());
    }

    /// Moves on to the present, and draws a frame if there is a new one. Returns whether it did.
    pub fn frame(&mut self) -> bool {
        let began = page::now();
        self.poll();
        if self.is_capped(began) {
            return false;
        }
        self.app.note_full_screen(page::is_full_screen());
        let has_frame = self.app.advance(page::now());
        if has_frame {
            self.draw(began);
        }
        self.poll();
        let volume = self.app.settings().volume.factor();
        for sound in self.app.take_sounds() {
            self.speaker.play(sound, volume);
        }
        has_frame
    }

    #[wasm_bindgen(js_name = artArrived)]
    pub fn art_arrived(&mut self) {
        self.executor.inbox.send(PlatformEvent::ArtArrived);
    }

    /// Takes the files that were dropped or picked.
    #[wasm_bindgen(js_name = openFiles)]
    pub fn open_files(&mut self, given: GivenFiles) {
        self.executor.open_files(given, self.app.is_editing());
    }

    /// Stores the editor's draft at once, and returns whether it has unsaved work.
    #[wasm_bindgen(js_name = keepUnsavedWork)]
    pub fn keep_unsaved_work(&mut self) -> bool {
        let has_unsaved_work = self.app.keep_unsaved_work();
        self.poll();
        has_unsaved_work
    }

    /// The camera's x, y and heading, for a script that plays by the screen. Empty outside a race.
    pub fn camera(&self) -> Vec<f64> {
        let Some(view) = self.app.race().filter(|view| view.level.is_some()) else {
            return Vec::new();
        };
        let pose = view.scene.camera.pose;
        vec![pose.position[0], pose.position[1], pose.heading]
    }
}

impl WebGame {
    fn is_capped(&self, now: Duration) -> bool {
        let (Some(cap), Some(last)) = (self.app.settings().frame_cap, self.animated_at) else {
            return false;
        };
        now + FRAME_CAP_SLACK < last + Duration::from_secs(1) / cap.get() as u32
    }

    fn draw(&mut self, began: Duration) {
        // A still screen is drawn once, so it can afford to be sharp.
        let is_animating = self.app.is_animating();
        let scale = if is_animating {
            self.scaler.scale()
        } else {
            1.0
        };
        self.app.set_frame_scale(scale);
        let [width, height] = self
            .size
            .map(|side| ((side * scale).round() as usize).max(1));
        self.buffer.resize(width * height);
        let mut frame = Frame {
            pixels: self.buffer.pixels(),
            width,
            height,
        };

        let timings = self.app.draw(&mut frame);
        let drawn = page::now();
        frame.convert_to_rgba();
        page::present(frame.pixels, width, height);
        let ended = page::now();

        self.app.record_frame_cost(FrameCost {
            began_at: began,
            rays: timings.rays,
            paint: timings.paint,
            hud: (drawn - began).saturating_sub(timings.rays + timings.paint),
            present: ended - drawn,
        });
        if is_animating && let Some(last) = self.animated_at {
            let is_paced_by_display = self.app.settings().frame_cap.is_none();
            let interval = if is_paced_by_display {
                began - last
            } else {
                Duration::ZERO
            };
            self.scaler.record(ended - began, interval);
        }
        self.animated_at = is_animating.then_some(began);
    }
}
