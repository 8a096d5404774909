//! The [`Renderer`], which runs the cast and paint passes of a frame.

use std::sync::Mutex;
use std::time::Duration;

use fearless_simd::Level as SimdLevel;

use crate::frame::{Frame, RenderOptions};
use crate::level::RenderLevel;
use crate::paint::{BandQueue, Painter, SkyColumns};
use crate::pool::RenderPool;
use crate::projection::Projection;
use crate::scene::{Camera, Scene};
use crate::view::{CastContext, CastView, VisibleCells};

/// Draws frames. It keeps its buffers from one to the next, and can be asked what the last one saw.
pub struct Renderer {
    simd: SimdLevel,
    pool: RenderPool,
    view: CastView,
    visible_cells: VisibleCells,
    sky: SkyColumns,
    /// The result of [`Self::label_anchor`] for each entity in the last scene.
    label_anchors: Vec<Option<[f32; 3]>>,
    clock: fn() -> Duration,
    timings: FrameTimings,
}

/// How long each pass of a frame took.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct FrameTimings {
    /// Casting the rays and sorting the sprites.
    pub rays: Duration,
    /// Painting the walls, floors and sprites.
    pub paint: Duration,
}

impl Renderer {
    /// A renderer that paints on so many `threads`. With no count, it uses several only for frames
    /// that are large enough to gain. Without the `threads` feature it always paints on the
    /// caller's.
    pub fn new(threads: Option<usize>) -> Self {
        Self::with_simd(threads, SimdLevel::new())
    }

    /// Uses a given set of vector instructions, rather than the best that the machine has.
    pub fn with_simd(threads: Option<usize>, simd: SimdLevel) -> Self {
        Self {
            simd,
            pool: RenderPool::new(threads),
            view: CastView::new(
                Projection::new(Camera::default(), 0, 0, RenderOptions::default()),
                0,
            ),
            visible_cells: VisibleCells::default(),
            sky: SkyColumns::default(),
            label_anchors: Vec::with_capacity(1024),
            clock: || Duration::ZERO,
            timings: FrameTimings::default(),
        }
    }

    /// Sets the clock that [`Self::timings`] are measured with: a function that returns the time
    /// since any fixed moment. Until then they are zero.
    pub fn set_clock(&mut self, clock: fn() -> Duration) {
        self.clock = clock;
    }

    /// Draws every pixel of `frame`.
    pub fn draw(
        &mut self,
        level: &RenderLevel,
        scene: &Scene,
        options: RenderOptions,
        frame: &mut Frame,
    ) {
        if frame.width == 0 || frame.height == 0 {
            return;
        }
        let cast_start = (self.clock)();
        let projection = Projection::new(
            scene.camera,
            options.scaled(frame.width),
            options.scaled(frame.height),
            options,
        );
        if projection.width != self.view.projection.width {
            self.view = CastView::new(projection, 0);
        }
        let mut context = CastContext {
            level,
            scene,
            simd: self.simd,
            visible_cells: &mut self.visible_cells,
        };
        self.view.cast(&mut context, projection);
        self.sky.update(level, &projection);
        self.place_labels(level, scene, frame);

        let paint_start = (self.clock)();
        let painter = Painter {
            level,
            sky: &self.sky,
        };
        let bands = Mutex::new(BandQueue::new(frame, &projection));
        self.pool
            .run(projection.width, projection.height, |scratch| {
                painter.paint(self.simd, &self.view, &bands, scratch)
            });
        self.timings = FrameTimings {
            rays: paint_start.saturating_sub(cast_start),
            paint: (self.clock)().saturating_sub(paint_start),
        };
    }

    /// Works out where each entity's label goes, in the frame's pixels.
    fn place_labels(&mut self, level: &RenderLevel, scene: &Scene, frame: &Frame) {
        let context = self.view.label_context(level, scene);
        let projection = &self.view.projection;
        let x_scale = frame.width as f64 / projection.width as f64;
        let y_scale = frame.height as f64 / projection.height as f64;
        let columns_drawn = projection.options.debug_view.columns_drawn(frame.width) as f32;
        let anchor_in_frame = |entity| {
            let [x, y, depth] = context.label_anchor(entity)?;
            let x = (x * x_scale) as f32;
            let y = (y * y_scale) as f32;
            (x < columns_drawn).then_some([x, y, depth as f32])
        };
        self.label_anchors.clear();
        self.label_anchors
            .extend(scene.entities.iter().map(anchor_in_frame));
    }

    /// Where `count` evenly spread rays of the last frame ended, in cells, ignoring portals.
    pub fn ray_ends(&self, count: usize) -> impl Iterator<Item = [f64; 2]> {
        let CastView {
            projection,
            columns,
            ..
        } = &self.view;
        // Before the first frame there are no rays.
        let count = if projection.width == 0 { 0 } else { count };
        (0..count).map(move |index| {
            let x = if count == 1 {
                projection.width / 2
            } else {
                index * (projection.width - 1) / (count - 1)
            };
            projection.point_at(x, columns.depth[x].into())
        })
    }

    /// Where the label of an entity in the last scene goes: the frame's `x` and `y` just above its
    /// head, and its depth in cells. None if it is hidden.
    pub fn label_anchor(&self, entity_index: usize) -> Option<[f32; 3]> {
        *self.label_anchors.get(entity_index)?
    }

    /// Where a point `height` cells above the horizon was in the last frame, as shares of its width and
    /// height. None if it was behind the camera.
    pub fn point_in_frame(&self, position: [f64; 2], height: f64) -> Option<[f32; 2]> {
        let projection = &self.view.projection;
        let (x, depth) = projection.project(position);
        let y = f64::from(projection.horizon()) - height * projection.focal / depth;
        (depth > 0.0).then(|| {
            [
                (x / projection.width as f64) as f32,
                (y / projection.height as f64) as f32,
            ]
        })
    }

    /// How long the last frame took, by the clock given to [`Self::set_clock`].
    pub fn timings(&self) -> FrameTimings {
        self.timings
    }
}
