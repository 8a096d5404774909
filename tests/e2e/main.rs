//! End-to-end tests, which run the two programs.

mod bench;
mod campaign;
mod check;
mod corpus;
mod hosting;
mod limits;
mod network;
mod programs;
mod raw_peer;
mod replays;
mod shot;
mod solo;
mod window;
mod xpm;
