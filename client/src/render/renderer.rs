//! The [`Renderer`] surveys a scene, has it painted, and remembers what the rays found.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use fearless_simd::Level;

use super::crew::Crew;
use super::eye::Eye;
use super::frame::{Frame, Style};
use super::paint::{Bands, Painter, SkyColumns};
use super::stage::Stage;
use super::view::{Seen, Survey, View};
use crate::scene::{Camera, Scene};

pub struct Renderer {
    simd: Level,
    crew: Crew,
    view: View,
    seen: Seen,
    sky: SkyColumns,
    anchors: Vec<Option<[f32; 3]>>,
    timings: Timings,
}

/// What the parts of a frame took.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Timings {
    /// Casting the rays and sorting the sprites.
    pub rays: Duration,
    /// Painting the walls, ground and sprites, which is done band by band.
    pub paint: Duration,
}

impl Renderer {
    /// With no count of `threads`, it shares out only the frames that are large enough to gain.
    pub fn new(threads: Option<usize>) -> Self {
        Self::with_simd(threads, Level::new())
    }

    /// Uses a given set of vector instructions, rather than the best that the machine has.
    pub fn with_simd(threads: Option<usize>, simd: Level) -> Self {
        Self {
            simd,
            crew: Crew::new(threads),
            view: View::new(Eye::new(Camera::default(), 0, 0, Style::default()), 0),
            seen: Seen::default(),
            sky: SkyColumns::default(),
            anchors: Vec::with_capacity(1024),
            timings: Timings::default(),
        }
    }

    /// Draws every pixel of `frame`.
    pub fn draw(&mut self, stage: &Stage, scene: &Scene, style: Style, frame: &mut Frame) {
        if frame.width == 0 || frame.height == 0 {
            return;
        }
        let began = Instant::now();
        let eye = Eye::new(scene.camera, style.scaled(frame.width), style.scaled(frame.height), style);
        if eye.width != self.view.eye.width {
            self.view = View::new(eye, 0);
        }
        self.view.survey(&mut Survey { stage, scene, simd: self.simd, seen: &mut self.seen }, eye);
        self.sky.aim(stage, &eye);
        self.place_labels(stage, scene, frame);

        let surveyed = Instant::now();
        let painter = Painter { stage, sky: &self.sky };
        let bands = Mutex::new(Bands::new(frame, &eye));
        self.crew.run(eye.width, eye.height, |palette| painter.paint(self.simd, &self.view, &bands, palette));
        self.timings = Timings { rays: surveyed - began, paint: surveyed.elapsed() };
    }

    fn place_labels(&mut self, stage: &Stage, scene: &Scene, frame: &Frame) {
        let (outlook, eye) = (self.view.outlook(stage, scene), &self.view.eye);
        let (wider, taller) =
            (frame.width as f64 / eye.width as f64, frame.height as f64 / eye.height as f64);
        let drawn = eye.style.lens.columns_drawn(frame.width) as f32;
        self.anchors.clear();
        self.anchors.extend(scene.figures.iter().map(|figure| {
            let [x, y, depth] = outlook.label_anchor(figure)?;
            Some([(x * wider) as f32, (y * taller) as f32, depth as f32]).filter(|&[x, ..]| x < drawn)
        }));
    }

    /// Where `count` evenly spread rays of the last frame ended, in cells, ignoring portals.
    pub fn rays(&self, count: usize) -> impl Iterator<Item = [f64; 2]> {
        let View { eye, columns, .. } = &self.view;
        (0..if eye.width == 0 { 0 } else { count }).map(move |index| {
            let x = if count == 1 { eye.width / 2 } else { index * (eye.width - 1) / (count - 1) };
            eye.reach(x, columns.depth[x].into())
        })
    }

    /// The frame's `x` and `y` just above the head of a figure in the last scene, and its distance
    /// in cells. None if it is hidden.
    pub fn label_anchor(&self, figure_index: usize) -> Option<[f32; 3]> {
        *self.anchors.get(figure_index)?
    }

    pub fn timings(&self) -> Timings {
        self.timings
    }
}
