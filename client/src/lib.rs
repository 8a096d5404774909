//! The client: prediction, the renderer, the window and sound.

pub mod cli;
pub mod render;
pub mod scene;
pub mod settings;
pub mod view;
