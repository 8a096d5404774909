//! The browser client: the same game as the desktop's, behind a small interface for the page.
//!
//! The JavaScript in `web/` passes input and the display's frames to a [`WebGame`](game::WebGame), and
//! lends it what only a page has, through the imports in [`page`]. The [`executor`] carries out the
//! app's requests with those. It all runs on the page's one thread.
//!
//! The `build` script beside this crate writes `web/built/`, which the two programs embed.

// Clocks, files, sockets and threads compile here, and then fail when they run: see clippy.toml.
#![deny(clippy::disallowed_methods, clippy::disallowed_types)]

mod bench;
mod bundle;
mod editor;
mod executor;
mod files;
mod game;
mod options;
mod page;
mod session;
mod speaker;
mod storage;
