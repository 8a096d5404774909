//! End-to-end tests, which run the two programs.

mod check;
mod corpus;
#[cfg(feature = "client")]
mod window;
mod xpm;
