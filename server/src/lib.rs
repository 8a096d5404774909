//! The authoritative server, and everything that reads a map from disk.

pub mod bundle;
pub mod cli;
pub mod folders;
pub mod maps;
pub mod program;
