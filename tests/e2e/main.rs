//! End-to-end tests, which run the two programs.

mod check;
mod corpus;
mod xpm;
