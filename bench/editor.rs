//! Times the editor at 1920×1080: from a move of the pencil to the frame that shows it, and the verdict.
//!
//!     cargo run --release --example editor

use std::time::{Duration, Instant};

use cubrace_core::maze::{MazeSize, MazeSpec};
use cubrace_core::standings::DriverKind;
use cubrace_game::app::{App, AppConfig, InitialScreen, WindowInput};
use cubrace_game::benchmark::Samples;
use cubrace_game::editor::{EditorEvent, EditorRequest};
use cubrace_game::platform::{PlatformEvent, PlatformRequest};
use cubrace_game::ui::Typeface;
use cubrace_render::Frame;

const WIDTH: usize = 1920;
const HEIGHT: usize = 1080;
const STROKES: u32 = 30;

struct EditorBench {
    app: App,
    text: String,
    pixels: Vec<u32>,
    /// The time that the app has spent on answers since the last frame, which holds up the next.
    answer_time: Duration,
}

impl EditorBench {
    fn new(text: String) -> Self {
        let config = AppConfig {
            platform: Default::default(),
            bundle: &cubrace::BUNDLE,
            typeface: Typeface::FULL,
            settings: Default::default(),
            key_names: Default::default(),
            racer: Default::default(),
            driver: DriverKind::Person,
            is_unattended: false,
            password: None,
            bots: 0,
            format: Default::default(),
            offers_vote: false,
            load_options: Default::default(),
            fresh_seed: || 0,
            searched_times: std::rc::Rc::new(|_| None),
            profiling_clock: || Duration::ZERO,
        };
        let app = App::new(
            InitialScreen::Edit("bench.cub".into()),
            config,
            Duration::ZERO,
        );
        let mut bench = Self {
            app,
            text,
            pixels: vec![0; WIDTH * HEIGHT],
            answer_time: Duration::ZERO,
        };
        bench.serve();
        bench.show([]);
        bench
    }

    /// Answers the editor's requests. Returns how long the last check took, which the window runs on a thread, as it does each bake.
    fn serve(&mut self) -> Duration {
        let mut check_time = Duration::ZERO;
        loop {
            let requests = self.app.take_requests();
            if requests.is_empty() {
                return check_time;
            }
            for request in requests {
                let began = Instant::now();
                let event = match request {
                    PlatformRequest::Editor(EditorRequest::ReadDrafts) => {
                        PlatformEvent::Editor(EditorEvent::DraftsRead(Vec::new()))
                    }
                    PlatformRequest::Editor(EditorRequest::ReadFile(path)) => {
                        PlatformEvent::Editor(EditorEvent::FileRead {
                            path,
                            contents: Ok(Some(self.text.clone().into())),
                        })
                    }
                    PlatformRequest::Editor(EditorRequest::Check(job)) => {
                        let verdict = job.run(&cubrace::BUNDLE);
                        check_time = began.elapsed();
                        PlatformEvent::Editor(EditorEvent::Checked(Box::new(verdict)))
                    }
                    PlatformRequest::BakeLight(job) => PlatformEvent::LightBaked(job.run()),
                    _ => continue,
                };
                let began = Instant::now();
                self.app.handle_event(event, Duration::ZERO);
                self.answer_time += began.elapsed();
            }
        }
    }

    /// How long it takes to handle the inputs and draw the next frame.
    fn show(&mut self, inputs: impl IntoIterator<Item = WindowInput>) -> Duration {
        let began = Instant::now();
        for input in inputs {
            self.app.handle_input(input, Duration::ZERO);
        }
        self.app.advance(Duration::ZERO);
        self.app.draw(&mut Frame {
            pixels: &mut self.pixels,
            width: WIDTH,
            height: HEIGHT,
        });
        began.elapsed() + std::mem::take(&mut self.answer_time)
    }

    /// Draws a short stroke, and undoes it. Returns its slowest frame, and the time of its verdict.
    fn stroke(&mut self, index: u32) -> (Duration, Duration) {
        let at = |step: f32| {
            WindowInput::Pointer([560.0 + 9.0 * index as f32 + step, 500.0 + 0.3 * step])
        };
        let frames = [
            self.show([at(0.0), WindowInput::ButtonDown]),
            self.show([at(60.0)]),
            self.show([WindowInput::ButtonUp]),
        ];
        self.serve();
        self.show([WindowInput::Shortcut {
            letter: 'z',
            has_shift: false,
        }]);
        (frames.into_iter().max().unwrap_or_default(), self.serve())
    }
}

fn main() {
    for side in [101, 1001] {
        let size = MazeSize::new(side, side).expect("the size is within the limits");
        let mut bench = EditorBench::new(
            MazeSpec {
                seed: 1,
                size,
                keys: None,
            }
            .generate()
            .text,
        );
        for (view, notches) in [("whole", 0), ("zoomed in", 14)] {
            bench.show([
                WindowInput::Pointer([800.0, 540.0]),
                WindowInput::Wheel(notches),
            ]);
            let times: Vec<_> = (0..STROKES).map(|index| bench.stroke(index)).collect();
            let frames = Samples::collect(STROKES, |index| times[index as usize].0);
            let verdicts = Samples::collect(STROKES, |index| times[index as usize].1);
            println!(
                "{side}x{side}, {view}: a stroke shows in {:.1} ms (worst {:.1}), {:.2} of a 60 Hz frame; the verdict takes {:.1} ms",
                frames.percentile_ms(50),
                frames.percentile_ms(99),
                frames.percentile_ms(50) * 0.06,
                verdicts.percentile_ms(50),
            );
        }
    }
}
