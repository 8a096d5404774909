//! The paint pass. A [`Painter`] turns a view into pixels one [`Band`] of rows at a time. A band
//! stays in the cache while it is painted, so each pixel goes out to memory once.
//!
//! Within a band:
//!
//! 1. `plan.rs` works out what shows in each block.
//! 2. `floor.rs` paints the floor, ceiling and sky, where no wall or sprite hides a whole block,
//!    and `decals.rs` what lies on the floor.
//! 3. `walls.rs` paints the walls over them.
//! 4. `sprites.rs` blends the sprites and the views through portals, and `panes.rs` the
//!    see-through doors among them, from back to front.
//!
//! The kernels are generic over the instruction set. Each runs inside `dispatch!` or
//! `Simd::vectorize`, which compile it with that set's target features. Whatever it calls, closures
//! included, is `#[inline(always)]`, since a call that was not inlined would lose those features.

mod band;
mod band_queue;
mod decals;
mod floor;
mod light;
mod panes;
mod plan;
mod sampler;
mod sky;
mod sprite_block;
mod sprites;
mod wall_starts;
mod walls;

use std::sync::Mutex;

use fearless_simd::{Level as SimdLevel, dispatch, prelude::*};

#[cfg(test)]
pub use band::MIN_STREAMED_PIXELS;
pub use band_queue::BandQueue;
pub use sky::SkyColumns;

use crate::columns::WallColumns;
use crate::frame::PixelBuffer;
use crate::lanes::{MAX_LANES, MIN_LANES};
use crate::level::RenderLevel;
use crate::view::CastView;
use band::{Band, ROWS};
use band_queue::FramePart;
use floor::FloorScratch;
use plan::{BandPlan, PendingSpan};
use sprite_block::ShadedRows;

/// One thread's working space.
#[derive(Default)]
pub struct ThreadScratch {
    /// For a band that cannot be painted straight into the frame.
    band_buffer: PixelBuffer,
    /// One for each level of nesting: the player's view, the views through its portals, and the
    /// views through theirs.
    views: [ViewScratch; 3],
}

/// The working space for one view of a band.
#[derive(Default)]
struct ViewScratch {
    plan: BandPlan,
    floor: FloorScratch,
    /// The block of a billboard that is being painted.
    shaded: ShadedRows,
    /// The band of a view through one of its portals, before it is copied into the opening.
    portal_buffer: PixelBuffer,
    /// The slices of the see-through door that is being painted.
    pane_columns: WallColumns,
}

impl ThreadScratch {
    /// Makes room for a picture `width` pixels wide.
    pub fn resize(&mut self, width: usize) {
        let stride = width.next_multiple_of(MAX_LANES);
        self.band_buffer.resize(stride * ROWS);
        for view in &mut self.views {
            view.plan.reset(stride / MIN_LANES);
            view.floor.resize(stride);
            view.portal_buffer.resize(stride * ROWS);
            if view.pane_columns.depth.len() != stride {
                view.pane_columns = WallColumns::new(stride);
            }
        }
    }
}

/// What every thread needs to paint a frame, besides the view.
#[derive(Clone, Copy)]
pub struct Painter<'a> {
    pub level: &'a RenderLevel,
    pub sky: &'a SkyColumns,
}

impl Painter<'_> {
    /// Takes bands from the queue and paints them, until there are none left.
    pub fn paint(
        self,
        simd: SimdLevel,
        view: &CastView,
        bands: &Mutex<BandQueue>,
        scratch: &mut ThreadScratch,
    ) {
        // A closure, so that the lock is released before the band is painted.
        let next = || bands.lock().ok()?.next();
        while let Some(part) = next() {
            dispatch!(simd, simd => self.paint_part(simd, view, part, scratch));
        }
    }

    /// Paints straight into the frame if the part has a band's shape, and otherwise by way of a
    /// buffer.
    #[inline(always)]
    fn paint_part<S: Simd>(
        self,
        simd: S,
        view: &CastView,
        mut part: FramePart,
        scratch: &mut ThreadScratch,
    ) {
        if let Some(mut band) = part.as_band(&view.projection) {
            self.paint_view(simd, view, &mut band, &mut scratch.views);
        } else {
            let mut band = Band::new(&view.projection, part.top, scratch.band_buffer.pixels());
            self.paint_view(simd, view, &mut band, &mut scratch.views);
            part.copy_from(simd, &view.projection, &band);
        }
        part.blank_undrawn(view.projection.options.debug_view);
    }

    /// Paints one band of `view`, and recursively the views through its portals.
    fn paint_view<S: Simd>(
        self,
        simd: S,
        view: &CastView,
        band: &mut Band,
        views: &mut [ViewScratch],
    ) {
        let [own, deeper @ ..] = views else {
            return;
        };
        let plan = &mut own.plan;
        let shaded = &mut own.shaded;
        let portal_buffer = &mut own.portal_buffer;
        let pane_columns = &mut own.pane_columns;
        let atlas = &self.level.atlas;
        simd.vectorize(
            #[inline(always)]
            || plan.build(simd, atlas, view, band),
        );
        self.paint_background(simd, view, band, plan, &mut own.floor);
        simd.vectorize(
            #[inline(always)]
            || {
                for &span in plan.spans.iter().rev() {
                    match span {
                        PendingSpan::Billboard { index, blocks } => {
                            let billboard = &view.sprites.billboards[index];
                            sprites::paint_billboard(
                                simd, atlas, view, band, billboard, blocks, shaded,
                            );
                        }
                        PendingSpan::Pane { index } => {
                            panes::paint(
                                simd,
                                self.level,
                                view,
                                band,
                                &view.sprites.panes[index],
                                pane_columns,
                            );
                        }
                        PendingSpan::Opening { index } => {
                            let pixels = portal_buffer.pixels();
                            let mut portal_band = Band::new(&view.projection, band.top, pixels);
                            let portal_view = &view.portal_views[index];
                            self.paint_view(simd, portal_view, &mut portal_band, deeper);
                            sprites::paint_opening(simd, portal_view, &portal_band, band);
                        }
                    }
                }
            },
        );
    }

    /// Paints the floor and the walls. They are streamed only if nothing is to be blended over
    /// them, which would have to fetch them back from memory.
    #[allow(unsafe_code, reason = "there is no safe streaming store")]
    fn paint_background<S: Simd>(
        self,
        simd: S,
        view: &CastView,
        band: &mut Band,
        plan: &BandPlan,
        scratch: &mut FloorScratch,
    ) {
        let mut paint = |band: &mut Band| {
            floor::paint(simd, self, view, band, plan, scratch);
            walls::paint(simd, &self.level.atlas, view, band, plan);
        };
        let decals = &view.sprites.decals;
        if plan.spans.is_empty() && !decals.iter().any(|decal| band.overlaps(&decal.rows)) {
            // SAFETY: each kernel fills a block once, the floor's only where the plan has no wall,
            // and there is no decal.
            unsafe { band.streaming(simd, paint) };
        } else {
            paint(band);
        }
    }
}
