//! End-to-end tests, which run the two programs.

mod admin;
mod backup;
mod bench;
mod board;
mod campaign;
mod check;
mod corpus;
mod hard_maps;
mod hosting;
mod images;
mod joining;
mod limits;
mod network;
mod programs;
mod projects;
mod raw_peer;
mod replays;
mod results;
mod settings;
mod shot;
mod solo;
mod stored;
mod web;
mod web_peer;
mod window;
mod xpm;
