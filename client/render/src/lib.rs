//! A software raycaster. A [`Renderer`] draws a [`scene::Scene`] (the camera and whatever moves) in
//! a [`RenderLevel`] (a level with its textures prepared) into a [`Frame`].
//!
//! A frame is made in two passes:
//!
//! 1. **Cast** (`view.rs`). Rays walk the grid by DDA (`ray.rs`) and give each column its slice of
//!    wall (`columns.rs`). The sprites in the cells that they crossed are sorted by depth
//!    (`sprites/`), and each open portal gets a view of its own.
//! 2. **Paint** (`paint/`). SIMD kernels fill the picture in *bands* of 16 rows. A band is divided
//!    into *blocks*, each one vector wide, and whatever is hidden in a block is not painted.
//!
//! Bundled art is smoothed where it is magnified (`filter.rs`), and a map that asks for it has baked,
//! coloured light (`light/`).
//!
//! The *picture* is what is rendered. It is the size of the frame unless [`RenderOptions::scale`]
//! makes it smaller.
//!
//! Start with `reference.rs`, which says what colour one pixel has with no thought for speed. The
//! tests hold the fast path to it, pixel for pixel.
//!
//! The crate does no I/O and reads no clock (see [`Renderer::set_clock`]). It starts threads only
//! with the `threads` feature.

// No clocks, files, sockets or threads: see clippy.toml.
#![cfg_attr(
    not(test),
    forbid(clippy::disallowed_methods, clippy::disallowed_types)
)]

mod atlas;
mod atlas_builder;
mod billboard;
mod blocks;
mod column_bounds;
mod columns;
mod door_art;
mod door_pane;
mod filter;
mod floor;
mod frame;
mod images;
#[cfg(feature = "jpeg")]
mod jpeg;
mod lanes;
mod level;
mod light;
mod opacity;
mod paint;
mod pixel;
mod pool;
mod projection;
mod racer_sheet;
mod ray;
mod renderer;
pub mod scene;
mod sky;
mod sprites;
pub mod surface;
mod view;

#[cfg(test)]
mod reference;
#[cfg(test)]
mod tests;

pub use frame::{DebugView, Frame, PixelBuffer, RenderOptions};
pub use level::{BakedLight, LightJob, RenderLevel};
pub use ray::ray_steps;
pub use renderer::{FrameTimings, Renderer};
